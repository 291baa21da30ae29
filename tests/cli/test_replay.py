import os
import signal

import pytest

from snapref.recording import recordings, resumable
from snapref.recording.family_stats import superseded
from snapref.recording.summary import summaries
from tests.recording.media import keep_game
from tests.session.commands import (
    DEMO,
    SETTINGS,
    TRUTH,
    posix_only,
    read_until,
    records,
    rulings,
    run,
    started,
    write_opening,
)

VIDEO, TABLE = DEMO / "game.mp4", DEMO / "table.toml"
TRUE_RULINGS = [(ruling.kind, ruling.player, ruling.cards) for ruling in TRUTH.ruled]


@pytest.fixture
def opening(tmp_path):
    return write_opening(tmp_path / "a game [bold] 遊び.mkv")


def test_the_demo_is_ruled_rightly_and_its_log_judges_the_same(capsys, tmp_path):
    status, out, _ = run(capsys, "demo", "--json", "--timing")
    log = records(out)
    assert (status, log[0]["type"], log[-1]["type"]) == (0, "game", "state")
    assert rulings(log) == TRUE_RULINGS
    assert not [line for line in log if line["type"] in ("pause", "recount") or line.get("kind") == "fault"]
    assert {"frames", "frame_ms_p50", "frame_ms_p99", "ruling_ms_p50", "ruling_ms_p95"} <= log[-1]["timing"].keys()
    (tmp_path / "demo.jsonl").write_text(out)
    assert rulings(records(run(capsys, "judge", tmp_path / "demo.jsonl", "--json")[1])) == TRUE_RULINGS
    assert recordings() == []


def test_a_replay_prints_the_same_log_every_time(capsys, opening):
    first, second = (run(capsys, "replay", opening, *SETTINGS, "--json") for _ in range(2))
    assert first == second
    assert rulings(records(first[1])) == TRUE_RULINGS[:1]


def test_a_replay_that_is_kept_counts_once_and_is_not_offered_to_be_resumed(capsys, opening):
    *lines, state = records(run(capsys, "replay", opening, *SETTINGS, "--keep", "--json")[1])
    [kept] = recordings()
    assert (state.pop("kept"), resumable()) == (kept.name, None)
    assert records((kept.folder / "game.jsonl").read_text()) == [*lines, state]
    assert kept.photo_finish(kept.log.ruled[0]).stills
    again = run(capsys, "replay", kept.name, "--keep")[1]
    assert "from its evidence, as it has no video: the same rulings" in again
    assert f"Kept as {recordings()[0].name}" in again
    assert (superseded(summaries()), len(recordings())) == ({kept.name}, 2)


def test_with_no_terminal_a_cut_off_video_gets_a_transcript_and_a_warning_and_no_page(capsys, opening):
    opening.write_bytes(opening.read_bytes()[: opening.stat().st_size * 3 // 4])
    status, out, err = run(capsys, "replay", opening, *SETTINGS)
    assert status == 0
    assert " flips " in out
    assert out.splitlines()[-1].startswith("Cards: ")
    assert "cut off" in err
    assert "http" not in out + err


def test_a_clip_from_the_middle_of_a_game_has_no_counts(capsys, opening):
    log = records(run(capsys, "replay", opening, *SETTINGS, "--mid-game", "--json")[1])
    assert set(log[-1]["cards"].values()) == {None}


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["nowhere.mp4", "--table", TABLE], "nowhere.mp4: no such file"),
        (["nowhere.mp4"], "nowhere.mp4: no such file"),
        ([TABLE, "--players", "north,south"], "table.toml: cannot be decoded"),
        ([DEMO], "not a recording"),
        ([VIDEO], "--players"),
        ([VIDEO, "--players", "north"], "2 to 8 players"),
        ([VIDEO, "--table", "nowhere.toml"], "nowhere.toml"),
        ([VIDEO, "--table", TABLE, "--players", "up,down"], "give one of --players and --table"),
        ([VIDEO, "--table", TABLE, "--rule", "dubles=true"], "doubles"),
        ([VIDEO, "--table", TABLE, "--dealer", "nobody"], "--dealer"),
        ([VIDEO, "--table", TABLE, "--engine", "steam"], "steam"),
    ],
)
def test_bad_input_gets_one_line_and_no_log(capsys, arguments, named):
    status, out, err = run(capsys, "replay", *arguments, "--json")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert named in err


def test_a_missing_sample_call_gets_one_line_and_no_log(capsys, tmp_path):
    (table := tmp_path / "table.toml").write_text(TABLE.read_text() + 'voice = ["gone.wav"]\n')
    status, out, err = run(capsys, "replay", VIDEO, "--table", table, "--json")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "gone.wav" in err


def test_a_recording_is_found_by_name_and_its_differences_are_shown(capsys):
    name = keep_game().name
    assert "the same rulings" in run(capsys, "replay", name)[1]
    assert "was win, north, 2 cards; now ask, north or south" in run(capsys, "replay", name, "--rule=tie_ms=200")[1]
    [difference] = records(run(capsys, "replay", name, "--rule=tie_ms=200", "--json")[1])[-1]["differences"]
    assert (difference["then"]["kind"], difference["now"]["kind"]) == ("win", "ask")


@pytest.mark.parametrize("content", [b"", b"junk" * 100], ids=["empty", "junk"])
def test_a_recording_whose_video_cannot_be_read_gets_a_warning_and_no_claim_to_have_seen_it(capsys, content):
    folder = keep_game().folder
    (folder / "video").mkdir()
    (folder / "video" / "000000000.mkv").write_bytes(content)
    status, out, err = run(capsys, "replay", folder)
    assert (status, "000000000.mkv" in err) == (0, True)
    assert "from its log, as its video cannot be read" in out


@posix_only
def test_ctrl_c_ends_the_log_and_says_that_the_video_was_not_finished():
    with started("demo", "--json") as demo:
        read_until(demo, type="game")
        os.killpg(demo.pid, signal.SIGINT)
        assert records(demo.stdout.read())[-1]["type"] == "state"
        assert (demo.wait(), demo.stderr.read()) == (130, "")


@posix_only
def test_a_reader_that_goes_away_causes_no_traceback():
    with started("demo", "--json") as demo:
        read_until(demo, type="game")
        demo.stdout.close()
        assert demo.stderr.read() == ""
