import shutil
import threading
from contextlib import closing

import numpy as np
import pytest

from snapref.recording import video
from snapref.recording.segments import Planes, Segments, SegmentWriter, SoundFormat, to_planes
from snapref.recording.video import VideoWriter
from snapref.sound import Block
from tests.recording.media import FPS, RATE, click_times, clock_frame, stream, time_shown
from vision.frame import Frame


def write(folder, *streams):
    with closing(VideoWriter(folder, pytest.fail)) as writer:
        for events in streams:
            for event in events:
                writer.add(event)
    return Segments(sorted(folder.glob("*.mkv")))


def test_picture_and_sound_keep_their_times_across_gaps(tmp_path):
    kept = write(tmp_path / "ví deo: 映像", stream(3, 5, [3.5]), stream(9, 10, [9.25]))
    frames = list(kept.frames())
    assert len(frames) == 3 * FPS
    assert [frame.t for frame in frames] == pytest.approx([time_shown(frame.image) for frame in frames], abs=0.001)
    assert click_times(kept.blocks()) == pytest.approx([3.5, 9.25], abs=0.001)
    assert time_shown(kept.frame_at(9.5).image) == 9.48
    assert kept.duration == pytest.approx(10, abs=0.05)
    assert not kept.warnings


def test_colours_survive_at_a_large_size(tmp_path):
    red = np.full((720, 1280, 3), (40, 30, 200), np.uint8)
    kept = write(tmp_path, [Frame.of(t, red) for t in (0.0, 0.6)])
    assert kept.frame_at(0).image[300, 300] == pytest.approx(red[0, 0], abs=4)


def test_a_device_that_comes_back_different_starts_a_new_segment(tmp_path):
    kept = write(
        tmp_path,
        stream(0, 1, sound=False),
        stream(1, 2, [1.5]),
        stream(2, 3, [2.5], channels=3),
        stream(3, 4, [3.5], channels=3, width=481, height=271),
    )
    assert len(list(tmp_path.glob("*.mkv"))) == 4
    assert [time_shown(frame.image) for frame in kept.frames()] == [n / FPS for n in range(4 * FPS)]
    assert click_times(kept.blocks()) == pytest.approx([1.5, 2.5, 3.5], abs=0.001)
    assert [block.samples.shape[1] for block in kept.blocks(3.9)][-1] == 3


def test_sound_that_starts_a_little_late_shares_the_first_segment(tmp_path):
    kept = write(tmp_path, stream(0, 0.2, sound=False), stream(0.2, 1, [0.5]))
    assert len(list(tmp_path.glob("*.mkv"))) == 1
    assert click_times(kept.blocks()) == pytest.approx([0.5], abs=0.001)


def test_a_clip_shorter_than_the_wait_for_sound_is_kept(tmp_path):
    assert len(list(write(tmp_path, stream(0, 0.2, sound=False)).frames())) == 5


def test_a_long_game_is_cut_into_segments_with_nothing_lost(tmp_path, monkeypatch):
    monkeypatch.setattr(video, "MAX_SEGMENT_S", 1.0)
    kept = write(tmp_path, stream(0, 3.5))
    assert len(list(tmp_path.glob("*.mkv"))) == 4
    assert len(list(kept.frames())) == 88
    assert sum(len(block.samples) for block in kept.blocks()) == 3.5 * RATE


@pytest.mark.parametrize("sound_until", [4.0, 1.0])
def test_a_segment_that_was_never_closed_lacks_under_a_second(tmp_path, sound_until):
    with closing(SegmentWriter(tmp_path / "open", 0, to_planes(clock_frame(0).image), SoundFormat(RATE, 1))) as segment:
        for event in [*stream(0, sound_until), *stream(sound_until, 4, sound=False)]:
            segment.add(event if isinstance(event, Block) else Planes(event.t, to_planes(event.image)))
        shutil.copytree(tmp_path / "open", tmp_path / "killed")
    kept = Segments((tmp_path / "killed").iterdir())
    assert list(kept.frames())[-1].t > 3
    assert 3 < kept.duration <= 4


def test_a_segment_that_cannot_be_read_is_left_out_with_a_warning(tmp_path):
    (tmp_path / "000005000.mkv").touch()
    kept = write(tmp_path, stream(0, 1))
    assert len(list(kept.frames())) == FPS
    assert ["000005000.mkv" in warning for warning in kept.warnings] == [True]


def test_a_slow_encoder_never_holds_up_the_game(tmp_path, monkeypatch):
    monkeypatch.setattr(video, "MAX_WAITING_FRAMES", 3)
    go_on, image = threading.Event(), clock_frame(0).image
    with closing(VideoWriter(tmp_path, pytest.fail)) as writer:
        for number in range(50):
            writer.add(Frame(number / FPS, 320, 180, lambda: go_on.wait() and image))
        go_on.set()
    assert len(list(Segments(tmp_path.glob("*.mkv")).frames())) == 3
    assert writer.frames_left_out == 47
