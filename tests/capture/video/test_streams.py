"""The real OpenCV, reading a stream on loopback."""

import time
from contextlib import closing

import numpy as np
import pytest

from snapref.capture import DeviceFailed, LiveSource, public_name
from snapref.capture.video.streams import Stream
from tests.capture.rigs import (
    STILL,
    STREAM_FAULTS,
    PhoneCamera,
    grainy,
    jpeg,
    until,
    wait_for,
    wait_for_fault,
    wait_for_recovery,
)
from tests.capture.videos import Kind, chart, write_video
from vision.frame import Frame


def first_frame(live):
    return wait_for(live, lambda event: isinstance(event, Frame))


def test_a_stream_is_measured_and_let_go(phone):
    with LiveSource(phone.host + "/video", mics=()) as live:
        assert first_frame(live).image.shape == (180, 320, 3)
        until(lambda: live.status().fps == pytest.approx(30, abs=2))
        assert live.status().camera == phone.url
    until(lambda: phone.viewers == 0)


def test_a_busy_computer_drops_pictures_rather_than_fall_behind_the_sound(phone):
    phone.picture = lambda n: jpeg(np.full((16, 16, 3), min(n, 250), np.uint8), 100)
    with closing(Stream(phone.url).open(time.perf_counter)) as taker:
        until(lambda: taker._dropped >= 10)
        _, image, dropped = taker.take()
    assert dropped >= 10
    assert image.mean() == pytest.approx(min(dropped, 250), abs=2)


def test_a_still_table_in_h264_joined_between_key_frames_is_not_frozen(phone, tmp_path):
    kind = Kind("a.ts", sound=None, options={"g": "90"})
    video = write_video(tmp_path / "a.ts", kind, [(t, chart(0)) for t in kind.times(40)], None).read_bytes()
    pieces = np.array_split(np.frombuffer(video, np.uint8).reshape(-1, 188), 40 * 30)[60:]
    phone.multipart, phone.picture = False, lambda n: pieces[n % len(pieces)].tobytes()
    with LiveSource(phone.url, mics=()) as live:
        began = first_frame(live).t
        event = wait_for(live, lambda event: event.t > began + 2.5 or isinstance(event, DeviceFailed))
        assert isinstance(event, Frame)
        assert np.abs(event.image.astype(int) - chart(0)).mean() < 5


@pytest.mark.parametrize("fault", STREAM_FAULTS)
def test_a_fault_is_named_and_the_stream_comes_back(phone, fault):
    kind, setting, broken = STREAM_FAULTS[fault]
    whole = getattr(phone, setting)
    with LiveSource(phone.url, mics=()) as live:
        first_frame(live)
        setattr(phone, setting, broken)
        problem = wait_for_fault(live, kind)
        assert problem.part == "camera"
        assert phone.url in problem.message
        setattr(phone, setting, whole)
        assert wait_for_recovery(live).device == "camera"
        assert first_frame(live)


@pytest.mark.parametrize(("kind", "setting", "broken"), [("missing", "plugged", False), ("busy", "status", 503)])
def test_a_stream_that_is_not_there_yet_is_waited_for(phone, kind, setting, broken):
    whole = getattr(phone, setting)
    setattr(phone, setting, broken)
    with LiveSource(phone.url, mics=()) as live:
        problem = wait_for_fault(live, kind)
        assert live.status().problems == (problem,)
        setattr(phone, setting, whole)
        wait_for_recovery(live)


def test_the_apps_own_page_is_not_its_video(phone):
    with LiveSource(f"http://{phone.host}/", mics=()) as live:
        assert "/video" in wait_for_fault(live, "missing").remedy


def test_a_password_is_used_but_never_shown(phone, capfd):
    phone.login = "family:other"
    with LiveSource(f"http://family:s3cret@{phone.host}/video?token=s3cret", mics=()) as live:
        problem = wait_for_fault(live, "refused")
        phone.login = "family:s3cret"
        first_frame(live)
        assert "s3cret" not in f"{problem} {live.status()} {capfd.readouterr()}"


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("rtsp://me:p@ss/w#rd@phone:554/live", "rtsp://phone:554/live"),
        ("HTTP://phone/video?user=me&pwd=secret", "HTTP://phone/video"),
        ("rtsp://cam/user=me_password=secret_channel=1", "rtsp://cam/user=me_password=..."),
        ("me:secret@phone:8080/video", "http://phone:8080/video"),
        ("Integrated Camera: Integrated C", "Integrated Camera: Integrated C"),
    ],
)
def test_public_names(typed, shown):
    assert public_name(typed) == shown


def test_one_broken_picture_is_passed_over(phone):
    whole = phone.picture
    phone.picture = lambda n: STILL[:200] if n == 10 else whole(n)
    with LiveSource(phone.url, mics=()) as live:
        for _ in range(25):
            first_frame(live)
        assert phone.viewers == 1


def test_a_picture_past_the_limit_is_refused(phone):
    wide = jpeg(grainy(0, (8200, 16)))
    phone.picture = lambda n: wide
    with LiveSource(phone.url, mics=()) as live:
        assert "8192" in wait_for_fault(live, "refused").message


def test_a_phone_turned_on_its_side_is_not_stretched(phone):
    upright = jpeg(np.full((360, 180, 3), 200, np.uint8))
    with LiveSource(phone.url, mics=()) as live:
        first_frame(live)
        phone.picture = lambda n: upright
        turned = wait_for(live, lambda event: isinstance(event, Frame) and not event.image[0, 0].any())
    assert turned.image.shape == (180, 320, 3)
    assert np.count_nonzero(turned.image[90, :, 0]) == 90


def test_switching_camera_keeps_the_clock_and_reduces_a_large_picture(phone):
    with closing(PhoneCamera()) as other, LiveSource(phone.url, mics=()) as live:
        large = jpeg(np.full((1440, 2560, 3), 90, np.uint8))
        other.picture = lambda n: large
        before = first_frame(live)
        live.use_camera(other.url)
        after = wait_for(live, lambda event: isinstance(event, Frame) and event.width != before.width)
        assert after.image.shape == (1080, 1920, 3)
        assert after.t > before.t
        until(lambda: phone.viewers == 0)
