"""An error in vision is a pause with a name, never the end of a game, and never a replay that looks complete."""

import pytest

import snapref
from snapref.errors import VisionError
from snapref.rules import Pause, Resume
from tests.recording.media import stream
from tests.session.commands import run
from tests.session.rig import SLAPJACK, Late, jack, notices, outcome, write_video


def fail(frame):
    raise ZeroDivisionError("no card has a width")


def pauses(session):
    return [(type(line), line.reason) for line in session.lines if isinstance(line, Pause | Resume)]


@pytest.fixture
def video(tmp_path):
    return write_video(tmp_path, stream(0, 6, sound=False), sound=False)


def test_an_error_pauses_the_game_until_perception_has_started_again(rig, caplog):
    session = rig.play(SLAPJACK, (*jack(0.2), Late(2.0, IndexError("off the edge")), *jack(4, "south")))
    rig.perceptions[0].next_track = 7
    rig.devices.run(2.2)
    lost = session.snapshot()
    assert (lost.paused, [(each.kind, each.pauses) for each in lost.problems]) == ({"view"}, [("lost", True)])
    assert "IndexError: off the edge" in caplog.text
    rig.devices.run(4)
    now = session.snapshot()
    assert (now.paused, now.problems, now.ended, now.error) == (set(), (), False, None)
    assert outcome(session.rulings) == [("win", "north"), ("win", "south")]
    assert [perception.next_track for perception in rig.perceptions] == [7, 7]


@pytest.mark.parametrize("every_s", [0.04, 0.8], ids=["at once", "soon after each start"])
def test_an_error_that_keeps_coming_is_one_pause_and_one_diagnostic(rig, caplog, every_s):
    session = rig.play(SLAPJACK, [Late(0.5 + n * every_s, ZeroDivisionError()) for n in range(200)])
    rig.devices.run(6)
    assert pauses(session) == [(Pause, "view")]
    assert (len(notices(session, "fault")), len(caplog.records)) == (1, 1)
    assert ([each.kind for each in session.snapshot().problems], session.snapshot().ended) == (["lost"], False)


def test_a_replay_warns_of_one_error(rig, video):
    rig.stage([Late(1.0, IndexError()), *jack(4)])
    with pytest.warns(UserWarning, match="vision failed at 1.0 s"):
        result = snapref.replay(video, SLAPJACK, engine="builtin")
    assert outcome(result.rulings) == [("win", "north")]


def test_a_replay_whose_vision_keeps_failing_is_an_error(rig, video, capsys):
    rig.before_frame = fail
    with pytest.raises(VisionError):
        snapref.replay(video, SLAPJACK, engine="builtin")
    status, out, err = run(capsys, "replay", video, "--players=north,south", "--game=slapjack", "--json")
    assert (status, '"state"' in out.splitlines()[-1]) == (1, True)
    assert err.splitlines()[-1].startswith("snapref: vision failed from 0.0 s on (ZeroDivisionError)")
