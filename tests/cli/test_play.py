import os
import shutil
import signal
from contextlib import closing

import pytest

from benchmarks.kills import MAX_VIDEO_LOST_S, kill_once
from snapref.capture import FileSource
from snapref.recording import Recording, recordings
from snapref.rules import Pause, judge
from tests.capture.rigs import PhoneCamera
from tests.session.commands import (
    DEMO,
    NO_HURRY,
    SETTINGS,
    posix_only,
    read_until,
    records,
    rulings,
    run,
    started,
    write_opening,
)
from tests.session.rig import until


@pytest.fixture
def opening(tmp_path):
    return write_opening(tmp_path / "opening.mp4")


def test_a_game_from_a_video_ends_with_it_and_its_recording_referees_the_same(capsys, opening, monkeypatch):
    for limit, value in NO_HURRY.items():
        monkeypatch.setattr(limit, value)
    status, out, _ = run(capsys, "play", "--camera", opening, *SETTINGS, "--record", "--json")
    [recording] = recordings()
    assert (status, (recording.folder / "game.jsonl").read_text()) == (0, out)
    assert judge(recording.game, recording.log.observations).rulings == list(recording.log.ruled)
    assert len(list(recording.video().frames())) == len(list(FileSource(opening).frames()))
    assert recording.photo_finish(recording.log.ruled[0]).stills
    assert records(run(capsys, "replay", recording.folder, "--json")[1])[-1]["differences"] == []
    shutil.rmtree(recording.folder / "video")
    *lines, state = records(run(capsys, "replay", recording.folder, "--json")[1])
    assert (state.pop("differences"), [*lines, state]) == ([], records(out))


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_leaves_everything_whole(name):
    with started("play", "--camera", DEMO / "game.mp4", *SETTINGS, "--record", "--json") as game:
        log = read_until(game, type="flip")
        for _ in range(2):
            os.killpg(game.pid, getattr(signal, name))
        log += records(game.stdout.read())
        assert (game.wait(), game.stderr.read()) == (0, "")
    [recording] = recordings()
    assert log[-1]["type"] == "state"
    assert records((recording.folder / "game.jsonl").read_text()) == log
    [segment] = (recording.folder / "video").iterdir()
    assert FileSource(segment).duration > 0  # Only a segment that was closed states its length.


def test_a_kill_loses_no_ruling_and_the_game_can_be_resumed(capsys, data_folder, opening):
    left = kill_once(DEMO / "game.mp4", data_folder, 0.0, after_a_ruling=True)
    before = Recording(left.folder).log
    assert left.shown > left.lost == 0
    assert left.video_until > before.ruled[0].t - MAX_VIDEO_LOST_S
    status, out, _ = run(capsys, "play", "--resume", "--camera", opening, "--json")
    [recording] = recordings()
    assert (status, rulings(records(out))[0][0]) == (0, before.ruled[0].kind)
    assert recording.log.lines[: len(before.lines)] == before.lines
    assert [line.reason for line in recording.log.lines if isinstance(line, Pause)] == ["restart"]
    assert judge(recording.game, recording.log.observations).rulings == list(recording.log.ruled)


@posix_only
def test_the_game_goes_on_while_the_terminal_is_stopped_with_ctrl_s(opening, data_folder):
    import pty
    import termios

    keyboard, terminal = pty.openpty()
    termios.tcflow(terminal, termios.TCOOFF)
    with started("play", "--camera", opening, *SETTINGS, "--json", stdout=terminal, stderr=terminal) as game:
        log = until(lambda: next(data_folder.glob("recordings/2*/game.jsonl"), None))
        until(lambda: '"type":"state"' in log.read_text())
        assert '"type":"flip"' in log.read_text()
        assert game.poll() is None
        termios.tcflow(terminal, termios.TCOON)
        shown = b""
        while b'"type":"state"' not in shown:
            shown += os.read(keyboard, 4096)
        assert game.wait() == 0
    os.close(keyboard)
    os.close(terminal)


def test_a_kill_in_the_first_moment_leaves_a_recording_that_opens(capsys, data_folder):
    left = kill_once(DEMO / "game.mp4", data_folder, 0.05, after_a_ruling=False)
    assert run(capsys, "replay", left.folder, "--json")[0] == 0


@posix_only
def test_a_full_disk_stops_the_recording_and_not_the_game(opening):
    import resource

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (350, 350))  # Room for the manifest, the table and a line or two.

    with started("play", "--camera", opening, *SETTINGS, "--record", "--json", preexec_fn=fill_the_disk) as game:
        log, warned = records(game.stdout.read()), game.stderr.read()
        assert (game.wait(), log[-1]["type"]) == (0, "state")
    assert "The recording has stopped" in warned
    assert "Traceback" not in warned
    assert any(line["type"] == "flip" for line in log)
    assert len(recordings()) == 1


@posix_only
def test_slapjack_needs_no_microphone_but_waits_for_its_camera():
    with (
        closing(PhoneCamera()) as phone,
        started("play", "--camera", phone.url, "--mic", "no such microphone", *SETTINGS, "--json") as game,
    ):
        log = read_until(game, type="notice", kind="fault")
        picture, phone.picture = phone.picture, lambda _: None
        if not any(line["type"] == "pause" for line in log):  # On a busy machine it is slow to start.
            log += read_until(game, type="pause", reason="camera")
        phone.picture = picture
        log += read_until(game, type="resume", reason="camera")
        game.send_signal(signal.SIGINT)
        log += records(game.stdout.read())
        warned = game.stderr.read()
    assert {line["reason"] for line in log if line["type"] == "pause"} == {"camera"}
    assert "The game goes on" in warned


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["--camera", "nowhere.mp4", *SETTINGS], "nowhere.mp4"),
        (["--camera", DEMO / "game.mp4"], "--table FILE or --players"),
        (["--camera", DEMO / "game.mp4", "--resume"], "no game was cut short"),
        (["--camera", DEMO / "game.mp4", "--players", "north,north"], "two players"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_no_recording(capsys, arguments, named):
    status, out, err = run(capsys, "play", *arguments, "--json")
    assert (status, out, err.count("\n"), recordings()) == (2, "", 1, [])
    assert named in err
