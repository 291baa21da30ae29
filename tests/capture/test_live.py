"""What every source promises, and what the live one adds."""

import time
from contextlib import contextmanager
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest

from snapref.capture import DeviceFailed, Dropped, FileSource, LiveSource, Slept, keep_awake
from snapref.capture import live as live_module
from snapref.capture.event_queue import EventQueue
from snapref.capture.files.file_reader import FileReader
from snapref.errors import BadInput
from snapref.sound import Block
from tests.capture.rigs import jpeg, until, wait_for
from tests.capture.videos import PATCHES, Kind, chart, colour_at, room, write_chart, write_video
from vision.frame import Frame


@contextmanager
def source_of_the_chart(kind, request, folder):
    if kind == "devices":
        phone = request.getfixturevalue("phone")
        phone.picture = lambda n: jpeg(chart(n / 30))
        request.getfixturevalue("sound_server").play(room(60))
        with LiveSource(phone.url) as live:
            yield live
    elif kind == "video as camera":
        with LiveSource(str(write_chart(folder, Kind("a.mp4")))) as live:
            yield live
    else:
        yield FileSource(write_chart(folder, Kind("a.mp4")))


@pytest.mark.parametrize("kind", ["file", "video as camera", "devices"])
def test_every_source_gives_the_same_sort_of_thing(kind, request, tmp_path):
    frames, blocks = [], []
    with source_of_the_chart(kind, request, tmp_path) as source:
        for event in source:
            if isinstance(event, Frame | Block):
                (frames if isinstance(event, Frame) else blocks).append(event)
            if len(frames) >= 30 and len(blocks) >= 40 and abs(frames[-1].t - blocks[-1].t) < 0.2:
                break
        else:
            pytest.fail("Picture and sound never met on one clock.")
    assert min(frames[0].t, blocks[0].t) >= 0
    assert (np.diff([frame.t for frame in frames]) > 0).all()
    assert all(later.t >= block.end - 1e-9 for block, later in pairwise(blocks))
    assert {(block.samples.dtype.name, block.samples.shape[1], block.rate) for block in blocks} == {
        ("float32", 2 if kind == "devices" else 1, 48000)  # The sound server is stereo, and both channels are kept.
    }
    for frame in frames:  # All are still good after the source is closed.
        assert (frame.image.shape, frame.image.dtype) == ((frame.height, frame.width, 3), np.uint8)
        for place, colour in PATCHES.items():
            assert colour_at(frame.image, *place) == pytest.approx(colour, abs=6)
            assert colour_at(frame.small(80, 45), *place) == pytest.approx(colour, abs=6)


def test_a_file_comes_in_time_order(tmp_path):
    times = [item.t for item in FileSource(write_chart(tmp_path, Kind("a.mp4", sound_from=0.3)))]
    assert times == sorted(times)


def test_a_video_as_camera_keeps_its_own_times_is_never_early_and_ends(tmp_path):
    path = write_chart(tmp_path, Kind("a.mp4"), 1.0)
    with LiveSource(str(path), start=100.0) as live:
        taken = [(event, live.now()) for event in live]
        assert live.ended
    assert sorted(event.t for event, _ in taken) == [100 + item.t for item in FileSource(path)]
    assert all(now >= event.t - 0.02 for event, now in taken)


def test_a_silent_video_has_no_microphone_but_its_pictures_come(tmp_path):
    with LiveSource(str(write_chart(tmp_path, Kind("a.mp4", sound=None), 1.0))) as live:
        events = list(live)
    [fault] = [event.problem for event in events if isinstance(event, DeviceFailed)]
    assert (fault.part, fault.kind) == ("microphone", "missing")
    assert sum(isinstance(event, Frame) for event in events) == 30


def test_a_video_whose_sound_ends_early_says_so_and_its_pictures_go_on(tmp_path):
    kind = Kind("a.mp4")
    pictures = ((t, chart(t, kind.size)) for t in kind.times(3.0))
    with LiveSource(str(write_video(tmp_path / kind.name, kind, pictures, room(0.3, kind.rate)))) as live:
        events = list(live)
    [fault] = [event.problem for event in events if isinstance(event, DeviceFailed)]
    assert (fault.part, fault.message) == ("microphone", 'The sound of "a.mp4" ends before its picture.')
    assert max(event.t for event in events if isinstance(event, Frame)) > 2.9


def test_sound_that_is_first_read_after_the_end_of_its_video_has_not_ended_early(tmp_path):
    video = FileSource(write_chart(tmp_path, Kind("a.mp4"), 3.0))
    reader = FileReader("microphone", video, 0.0, lambda: 10.0, lambda *_: None)
    reader.start()
    reader.wait()
    assert reader.is_done
    assert reader.problem(10.0) is None


def test_a_video_that_is_not_there_is_bad_input():
    with pytest.raises(BadInput, match="no such file"):
        LiveSource("our game.MP4")


def test_a_closed_lid_is_reported(phone, monkeypatch):
    with LiveSource(phone.url, mics=()) as live:
        wait_for(live, lambda event: isinstance(event, Frame))
        later = SimpleNamespace(perf_counter=time.perf_counter, time=lambda: time.time() + 600)
        monkeypatch.setattr(live_module, "time", later)
        assert wait_for(live, lambda event: isinstance(event, Slept)).seconds == pytest.approx(600, abs=30)


def test_a_full_queue_drops_the_oldest_and_counts_them():
    queue, picture, second = EventQueue(), np.zeros((720, 1280, 3), np.uint8), np.zeros((8000, 1), np.float32)
    queue.put(Slept(0, 9))
    for t in range(100):
        queue.put(Frame.of(t, picture))
        queue.put(Block(t, second, 8000))
    queue.close()
    dropped, slept, *kept = iter(lambda: queue.get(None), None)
    frames = [event.t for event in kept if isinstance(event, Frame)]
    assert dropped == Dropped(0, frames=100 - len(frames), sound_s=90)
    assert slept == Slept(0, 9)
    assert frames == list(range(queue.frames_dropped, 100))
    assert 30 < len(frames) < 60


def test_the_screen_is_kept_awake_for_as_long_as_asked(monkeypatch):
    from wakepy import keep

    held = []

    @contextmanager
    def presenting(on_fail):
        held.append(on_fail)
        yield
        held.clear()

    monkeypatch.setattr(keep, "presenting", presenting)
    with keep_awake():
        until(lambda: held)
    until(lambda: not held)
