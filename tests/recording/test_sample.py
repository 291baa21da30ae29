"""Every version of the folder that was ever released must go on opening."""

from pathlib import Path

from snapref.recording import Recording
from snapref.rules import judge
from snapref.session import differences
from snapref.session.rejudge import judge_evidence
from vision.evidence import Landing

FORMATS = Path(__file__).resolve().parents[2] / "fixtures" / "formats"


def test_version_1():
    recording = Recording(FORMATS / "recording-1")
    [ruling] = recording.log.ruled
    assert (ruling.t, ruling.kind, ruling.player, ruling.cards) == (3.15, "miscall", "west", 1)
    assert judge(recording.game, recording.log.observations).rulings == [ruling]
    assert (recording.started.year, recording.manifest.camera, recording.finished) == (2026, "Webcam", False)
    assert recording.table().players == recording.game.players == ("north", "south", "west")

    finish = recording.photo_finish(ruling)
    assert finish.start < 2.6 < 3.8 < finish.end
    waveform = finish.waveform(round((finish.end - finish.start) * 100))
    assert abs(finish.start + waveform.index(1) / 100 - ruling.t) < 0.03

    times = [frame.t for frame in recording.video().frames()]
    assert (round(times[0], 1), round(times[-1], 1)) == (1.2, 4.1)
    assert recording.evidence == ()


def test_version_1_with_an_evidence_log_of_version_1():
    recording = Recording(FORMATS / "recording-1-evidence")
    played, resumed = recording.evidence
    assert (len(played.inputs), len(resumed.inputs), played.table.centre) == (130, 10, (0.5, 0.5))
    assert next(each for each in played.inputs if isinstance(each, Landing)).top.probs == {"2H": 0.9944}
    judged, _ = judge_evidence(recording.evidence, first_time=recording.log.observations)
    assert [(ruling.kind, ruling.player) for ruling in recording.log.ruled][:2] == [
        ("miscall", "west"),
        ("win", "north"),
    ]
    assert differences(recording.log.ruled, judged.referee.rulings) == []
