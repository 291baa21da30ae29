from pathlib import Path

import numpy as np
import pytest

from snapref.capture import FileSource
from snapref.diagnostics.overlay import SLAP, SURE
from snapref.rules import Flip
from tests.diagnostics.games import clean_game, keep, wins_of
from tests.session.commands import SETTINGS, TRUTH, records, run, write_opening

OLD_RECORDING = Path(__file__).parents[2] / "fixtures" / "formats" / "recording-1"
GAME = clean_game()


@pytest.fixture
def opening(tmp_path):
    return write_opening(tmp_path / "a game [bold] 遊び.mkv")


def share_of(colour, frame):
    return (np.abs(frame.image.astype(int) - colour).max(axis=2) < 14).mean()


def test_the_json_holds_each_ruling_as_the_log_has_it(capsys, opening):
    status, out, _ = run(capsys, "explain", opening, *SETTINGS, "--json", "--no-browser")
    log = records(run(capsys, "replay", opening, *SETTINGS, "--json")[1])
    [line] = [each for each in records(out) if each["ruling"]]
    assert status == 0 and [line["ruling"]] == [each for each in log if each["type"] == "ruling"]
    assert {"landing", "touch"} <= {each["type"] for each in line["evidence"]}
    best = line["alternatives"][0]
    assert best["probability"] > 0.5 and best["rulings"][0]["kind"] == line["ruling"]["kind"]
    assert ("slap", line["ruling"]["player"]) in [(each["kind"], each["player"]) for each in best["actions"]]


def test_the_drawn_video_shows_the_card_and_then_the_slap_and_keeps_the_sound(capsys, opening, tmp_path):
    status, out, _ = run(capsys, "explain", opening, *SETTINGS, "--draw", tmp_path / "new" / "drawn.mp4")
    drawn, plain = FileSource(tmp_path / "new" / "drawn.mp4"), FileSource(opening)
    assert status == 0 and "What I think happened" in out
    assert drawn.has_sound and drawn.duration == pytest.approx(plain.duration, abs=0.3)
    flip_t, slap_t = next(line.t for line in TRUTH.lines if isinstance(line, Flip)), TRUTH.ruled[0].t
    for colour, t in ((SURE, flip_t + 0.35), (SLAP, slap_t + 0.2)):
        assert share_of(colour, drawn.frame_at(t)) > share_of(colour, plain.frame_at(t)) + 0.001
        assert share_of(colour, drawn.frame_at(flip_t - 1)) < 0.0005
    loudest = [max(each.blocks(), key=lambda block: np.abs(block.samples).max()).t for each in (drawn, plain)]
    assert loudest[0] == pytest.approx(loudest[1], abs=0.1)


def test_a_recording_is_explained_by_its_name_at_one_moment(capsys):
    second = wins_of(GAME)[1]
    status, out, err = run(capsys, "explain", keep(GAME).name, "--at", f"0:{second.t + 0.8:.1f}")
    assert (status, err) == (0, "") and out.count("At ") == 1
    assert f"{second.player} wins" in out.splitlines()[0]


def test_other_rules_are_laid_over_a_recording(capsys):
    out = run(capsys, "explain", keep(GAME).folder, "--game", "snap", "--rule", "piles=single", "--json")[1]
    assert records(out) and not [each for each in records(out) if each["ruling"]]


def test_a_recording_from_before_evidence_was_kept_is_explained_from_its_video(capsys):
    status, out, _ = run(capsys, "explain", OLD_RECORDING, "--json")
    ruled = [each["ruling"] for each in records(out) if each["ruling"]]
    replayed = records(run(capsys, "replay", OLD_RECORDING, "--json")[1])
    assert status == 0 and ruled == [each for each in replayed if each["type"] == "ruling"]


def test_where_nothing_was_claimed_it_tells_what_was_seen_and_keeps_the_json_clean(capsys):
    folder = keep(clean_game("snap", flips=4, missed_rate=1)).folder
    status, out, _ = run(capsys, "explain", folder, "--at", "4")
    assert status == 0 and out.startswith("Nothing was ruled within 5 s of 4.0 s") and "A new top card" in out
    assert run(capsys, "explain", folder, "--at", "4", "--json")[:2] == (0, "")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--at", "soon"], "is not a time"),
        (["--at", "nan"], "is not a time"),
        (["--at=-3"], "is not a time"),
        (["--at", "9000"], "the game is only"),
        (["--draw", "out.avi"], "end its name with .mp4"),
        (["--draw", "out.mp4"], "it has no video, which --draw needs"),
        (["--afresh"], "it has no video, which --afresh needs"),
    ],
)
def test_bad_flags_are_named(capsys, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    status, out, err = run(capsys, "explain", keep(GAME).folder, *arguments)
    assert (status, out) == (2, "") and cause in err and err.count("\n") == 1


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gone.mp4", None, "no such file"),
        ("gone.zip", None, "cannot be read"),
        ("notes.zip", b"PK junk", "not a whole bug report"),
        ("empty.jsonl", b"", "holds no evidence"),
        ("log.jsonl", b'{"type":"game","players":["a","b"]}\n', 'no "start" line'),
        ("noise.jsonl", b"\xff\xfe\x00\xd8ab", "not UTF-8"),
    ],
)
def test_a_bad_source_is_named(capsys, tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    status, _, err = run(capsys, "explain", tmp_path / name)
    assert status == 2 and name in err and cause in err


def test_a_video_needs_its_players(capsys, opening):
    assert "it is not known who plays" in run(capsys, "explain", opening)[2]


def test_no_video_is_overwritten_unasked_and_the_source_never(capsys, tmp_path):
    source, other = write_opening(tmp_path / "game.mp4"), tmp_path / "other.mp4"
    other.write_text("mine")
    before = source.read_bytes()
    assert "add --force" in run(capsys, "explain", source, *SETTINGS, "--draw", other)[2]
    assert "this is the source" in run(capsys, "explain", source, *SETTINGS, "--draw", source, "--force")[2]
    assert (source.read_bytes(), other.read_text()) == (before, "mine")
