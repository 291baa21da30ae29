from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest

from snapref.capture import FileSource
from snapref.errors import BadInput
from snapref.recording import Footage, PhotoFinish, Recording, race_buffer, save_clip
from snapref.recording.clip import SLOW_MOTION
from snapref.recording.folder import Manifest
from snapref.recording.photo_finish import AFTER_S, BEFORE_S
from snapref.recording.race_buffer import RaceBuffer
from snapref.recording.recorder import Recorder
from snapref.rules import Call, Slap, judge
from tests.recording.media import A_RACE, FPS, SLAPJACK, click_times, record, stream, time_shown

NO_FOOTAGE = Footage((), None)


@pytest.fixture
def kept():
    """A race whose slaps are stamped in the sound 60 ms before the picture."""
    recorder, judged = Recorder(-0.06), judge(SLAPJACK, A_RACE)
    recorder.begin(SLAPJACK, Manifest(started=datetime.now(UTC)))
    recorder.append((), judged.lines[1:])
    record(recorder, stream(0, 1.6, [1.34, 1.46]))
    recorder.race_buffer.keep(1.4)
    record(recorder, stream(1.6, 6))
    fresh = recorder.footage(1.4)
    recorder.close()
    return fresh, Recording(recorder.recording.folder).photo_finish(judged.rulings[0])


def test_a_race_looks_the_same_at_once_and_from_the_recording(kept):
    for footage in kept:
        times = [still.t for still in footage.stills]
        assert (times[0], times[-1]) == pytest.approx((1.4 - BEFORE_S, 1.4 + AFTER_S), abs=1.01 / FPS)
        assert np.diff(times) == pytest.approx(1 / FPS, abs=0.001)
        assert [time_shown(still.jpeg) for still in footage.stills] == pytest.approx(times, abs=0.001)
        assert click_times([footage.sound]) == pytest.approx([1.4, 1.52], abs=0.001)


def test_the_margin_comes_with_its_uncertainty(kept):
    finish = kept[1]
    assert [(onset.player, onset.t) for onset in finish.onsets] == [("north", 1.4), ("south", 1.52)]
    assert (finish.margin_ms, finish.sigma_ms) == (120, 5)


def test_the_waveform_peaks_at_the_onsets(kept):
    finish = kept[1]
    loud = np.flatnonzero(np.array(finish.waveform(300)) > 0.9)
    times = finish.start + (loud + 0.5) / 300 * (finish.end - finish.start)
    assert {round(t / 0.04) * 40 for t in times} == {1400, 1520}


def test_each_player_has_one_onset_and_the_bottom_hand_leads():
    race = [Slap(2, "north"), Slap(2, "south", bottom=True), Slap(2.3, "north")]
    finish = PhotoFinish.of(race, NO_FOOTAGE)
    assert [onset.player for onset in finish.onsets] == ["south", "north"]
    assert (finish.margin_ms, finish.sigma_ms) == (0, None)


def test_unknown_callers_are_an_onset_each_and_a_lone_call_has_no_margin():
    assert len(PhotoFinish.of([Call(1, None), Call(1.1, None)], NO_FOOTAGE).onsets) == 2
    assert PhotoFinish.of([Call(1, "north")], NO_FOOTAGE).margin_ms is None


@pytest.mark.parametrize("with_sound", [True, False])
def test_a_clip_plays_at_real_speed_and_then_slowly(kept, tmp_path, with_sound):
    finish, path = kept[1] if with_sound else replace(kept[1], sound=None), tmp_path / "clips" / "fini: 決勝.mp4"
    path.parent.mkdir()
    save_clip(finish, path)
    kept = FileSource(path)
    frames, count = list(kept.frames()), len(finish.stills)
    assert [time_shown(frame.image) for frame in frames] == [time_shown(still.jpeg) for still in finish.stills] * 2
    assert frames[-1].t - frames[count].t == pytest.approx(SLOW_MOTION * frames[count - 1].t, abs=0.01)
    assert kept.has_sound == with_sound
    assert list(path.parent.iterdir()) == [path]


def test_a_clip_that_cannot_be_written_says_so(kept, tmp_path):
    (tmp_path / "a file").touch()
    with pytest.raises(BadInput, match="cannot be written"):
        save_clip(kept[1], tmp_path / "a file" / "clip.mp4")


def test_the_darkroom_forgets_what_is_old(monkeypatch):
    monkeypatch.setattr(race_buffer, "KEPT_RACES", 1)
    room = RaceBuffer(0.0, lambda *_: None)
    for second in range(10):
        record(room, stream(second, second + 1))
        room.keep(second + 0.5)
    room.keep(1.0)
    assert room.footage(1.0) is None
    assert room.footage(0.5) is None
    room.close()
    assert room.footage(9.5).stills[-1].t == 9.96


def test_a_race_is_finished_with_what_there_is_when_the_camera_stops():
    room = RaceBuffer(0.0, lambda *_: None)
    record(room, stream(0, 2))
    room.keep(1.9)
    record(room, stream(2, 8, pictures=False))
    assert room.footage(1.9).stills[-1].t == 1.96
    room.close()
