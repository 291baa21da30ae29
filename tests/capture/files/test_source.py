from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np
import pytest
from PIL import Image

from snapref.capture import FileSource
from snapref.errors import BadInput
from snapref.sound import Block
from tests.capture.videos import (
    CLICK_AT,
    PATCHES,
    Kind,
    chart,
    click_time,
    colour_at,
    room,
    time_shown,
    write_chart,
    write_video,
)
from vision.frame import Frame

INDEX_FIRST = {"movflags": "faststart"}
REORDERED = {"bf": "2"}
VIDEOS = [
    Kind("plain.mp4"),
    Kind("bt709 at 60.mp4", bt709=True, fps=60, layout="stereo", rate=44100, options=REORDERED),
    Kind("upright phone.mov", rotation=-90, size=(180, 320)),
    Kind("left.mp4", rotation=90),
    Kind("upside down.mp4", rotation=180, fps=15),
    *(Kind(f"mirrored {turn}.mp4", rotation=turn, mirrored=True) for turn in (0, 90, 180, -90)),
    Kind("ten bit.mov", "libx265", "yuv420p10le"),
    Kind("hdr.mov", "libx265", "yuv420p10le", hlg=True, rotation=-90),
    Kind("variable.mp4", slows_at=0.5),
    Kind("variable.mkv", slows_at=0.5, sound="flac"),
    Kind("late sound.mp4", sound_from=0.3),
    Kind("late sound.mkv", sound_from=0.3),
    Kind("browser.webm", "libvpx-vp9", sound="libopus", container={"live": "1"}),
    Kind("webcam.avi", "mjpeg", "yuvj422p", sound="pcm_s16le", rate=16000),
    Kind("variable.avi", "mjpeg", "yuvj420p", slows_at=0.5, sound="pcm_u8", rate=8000),
    Kind("reordered.avi", sound="pcm_s16le", options=REORDERED),
    Kind("silent.mp4", sound=None),
    Kind("starts at ten.mkv", origin=10.0, sound="flac"),
    Kind("lossless.mkv", "ffv1", "bgr0", size=(321, 181), sound="pcm_f32le"),
    Kind("camcorder.ts", origin=5.0, sound=None),
    Kind("Снэп: 家族 %d 🃏.mp4"),
]


def by_name(kind):
    return kind.name


@pytest.fixture(scope="module", params=VIDEOS, ids=by_name)
def video(request, tmp_path_factory):
    return request.param, FileSource(write_chart(tmp_path_factory.mktemp("video"), request.param))


def test_every_picture_has_its_own_time(video):
    kind, source = video
    frames = list(source.frames())
    assert [frame.t for frame in frames] == pytest.approx(kind.times(2.0), abs=0.025)
    if not kind.hlg:
        assert [time_shown(frame.image) for frame in frames] == pytest.approx(kind.times(2.0), abs=0.03)
    assert source.warnings == []
    assert source.duration == (None if kind.container.get("live") else pytest.approx(2.0, abs=0.1))


def test_pictures_are_upright_and_true_in_colour(video):
    kind, source = video
    frame = source.frame_at(1.0)
    assert (source.width, source.height) == (frame.width, frame.height) == (kind.size[0] & ~1, kind.size[1] & ~1)
    for place, colour in PATCHES.items():
        assert colour_at(frame.image, *place) == pytest.approx(colour, abs=40 if kind.hlg else 5)
        assert colour_at(frame.small(40, 24), *place) == pytest.approx(colour_at(frame.image, *place), abs=2)


def test_sound_shares_the_pictures_origin(video):
    kind, source = video
    assert source.has_sound == bool(kind.sound)
    if kind.sound:
        blocks = list(source.blocks())
        assert click_time(blocks) - source.frame_at(CLICK_AT + 0.01).t == pytest.approx(0, abs=0.003)
        assert {(block.rate, block.samples.shape[1]) for block in blocks} == {(kind.rate, 1 + (kind.layout != "mono"))}
        assert [block.t for block in blocks[1:]] == pytest.approx([block.end for block in blocks[:-1]], abs=1e-9)


def test_seeking_gives_what_reading_through_gives(video):
    _, source = video
    times = [frame.t for frame in source.frames()]
    assert [frame.t for frame in source.frames(1.25)] == [t for t in times if t >= 1.25]
    assert source.frame_at(1.25).t == max(t for t in times if t <= 1.25)
    assert (source.frame_at(-1).t, source.frame_at(99).t) == (times[0], times[-1])
    assert click_time(source.blocks(0.8)) == pytest.approx(click_time(source.blocks()), abs=0.002)


def test_hdr_is_not_washed_out(tmp_path):
    image = (
        FileSource(write_chart(tmp_path, Kind("hdr.mov", "libx265", "yuv420p10le", hlg=True), 0.1)).frame_at(0).image
    )
    blue, green, red = colour_at(image, 0.25, 0.25)
    assert red - max(blue, green) > 140
    assert colour_at(image, 0.75, 0.25) == pytest.approx((245, 245, 245), abs=6)


@pytest.mark.parametrize(
    ("size", "reduced"), [((640, 480), (640, 480)), ((3840, 2160), (1920, 1080)), ((2160, 3840), (1080, 1920))]
)
def test_pictures_above_1080p_are_reduced(tmp_path, size, reduced):
    frame = FileSource(write_chart(tmp_path, Kind("a.mp4", size=size, bt709=True), 0.07)).frame_at(0)
    assert frame.image.shape == (reduced[1], reduced[0], 3)
    assert colour_at(frame.image, 0.25, 0.25) == pytest.approx(PATCHES[0.25, 0.25], abs=5)


def test_oblong_pixels_are_made_square(tmp_path):
    source = FileSource(write_chart(tmp_path, Kind("a.mp4", size=(240, 180), options={"aspect": "4/3"}), 0.1))
    assert (source.width, source.height) == (320, 180)


@pytest.mark.parametrize("small", [(320, 180), (213, 120), (100, 56)])
def test_small_is_the_average_of_the_picture(tmp_path, small):
    grain = np.random.default_rng(1).integers(0, 256, (90, 160, 1), np.uint8).repeat(3, axis=2)
    kind = Kind("a.mp4", size=(1280, 720), sound=None)
    frame = FileSource(write_video(tmp_path / "a.mp4", kind, [(0, cv2.resize(grain, kind.size))], None)).frame_at(0)
    averaged = cv2.resize(frame.image, small, interpolation=cv2.INTER_AREA)
    assert np.abs(frame.small(*small).astype(int) - averaged).mean() < 6


SOUNDS = [
    Kind("a.wav", sound="pcm_s16le", rate=8000),
    Kind("24 bit.wav", sound="pcm_s24le", rate=96000, layout="stereo"),
    Kind("eight.wav", sound="pcm_s16le", layout="7.1"),
    Kind("a.flac", sound="flac", rate=44100, layout="stereo"),
    Kind("a.mp3", sound="libmp3lame", rate=44100),
    Kind("a.m4a", sound="aac", rate=22050),
    Kind("a.ogg", sound="libopus"),
]


@pytest.mark.parametrize("kind", SOUNDS, ids=by_name)
def test_sound_files(tmp_path, kind):
    source = FileSource(write_video(tmp_path / kind.name, kind, None, room(2, kind.rate)), pictures=False)
    blocks = list(source)
    assert click_time(blocks) == pytest.approx(CLICK_AT, abs=0.002)
    assert max(block.samples.max() for block in blocks) == pytest.approx(0.6, abs=0.15)
    assert blocks[-1].end == pytest.approx(2, abs=0.06)
    assert source.warnings == []


@pytest.mark.parametrize(
    ("stamps", "click", "gaps"),
    [
        (lambda t: t + 0.018 * np.sin(25 * t), 1.0, 0),
        (lambda t: t + 0.3 * (t > 0.9), 1.3, 1),
        (lambda t: t + 0.04 * (t > 0.3), 1.04, 1),
        (lambda t: t - 0.02 * (t > 0.3), 0.98, 0),
    ],
    ids=["uneven", "a hole", "a small hole", "an overlap"],
)
def test_sound_follows_its_stamps_but_not_their_jitter(tmp_path, stamps, click, gaps):
    kind = Kind("a.mkv", sound="pcm_f32le", sound_stamps=stamps)
    blocks = list(FileSource(write_video(tmp_path / "a.mkv", kind, None, room(2)), pictures=False))
    assert click_time(blocks) == pytest.approx(click, abs=0.002)
    assert sum(abs(later.t - block.end) > 1e-6 for block, later in pairwise(blocks)) == gaps


def test_a_videos_sound_can_be_read_alone(tmp_path):
    assert {type(item) for item in FileSource(write_chart(tmp_path, Kind("a.mp4")), pictures=False)} == {Block}


def test_sound_that_outlasts_the_picture_is_not_a_cut(tmp_path):
    kind = Kind("a.mkv")
    source = FileSource(write_video(tmp_path / "a.mkv", kind, [(t, chart(t)) for t in kind.times(1)], room(3)))
    assert list(source)[-1].t > 2.9
    assert source.warnings == []


def cut(path, share):
    path.write_bytes(path.read_bytes()[: round(path.stat().st_size * share)])
    return path


@pytest.mark.parametrize(
    "kind",
    [
        Kind("a.mp4", container=INDEX_FIRST),
        Kind("fragments.mp4", container={"movflags": "frag_keyframe+empty_moov"}),
        Kind("a.mkv"),
        Kind("a.webm", "libvpx-vp9", sound="libopus"),
        Kind("a.avi", "mjpeg", "yuvj420p", sound="pcm_s16le"),
    ],
    ids=by_name,
)
def test_a_cut_off_video_is_read_as_far_as_it_goes(tmp_path, kind):
    source = FileSource(cut(write_chart(tmp_path, kind, 4.0), 0.6))
    assert 1.5 < max(item.t for item in source if isinstance(item, Frame)) < 3
    [warning] = source.warnings
    assert kind.name in warning
    assert "cut off" in warning


@pytest.mark.parametrize("kind", [SOUNDS[0], SOUNDS[3], SOUNDS[4]], ids=by_name)
def test_a_cut_off_sound_is_read_as_far_as_it_goes(tmp_path, kind):
    source = FileSource(cut(write_video(tmp_path / kind.name, kind, None, room(4, kind.rate)), 0.6), pictures=False)
    assert click_time(list(source)) == pytest.approx(CLICK_AT, abs=0.002)
    assert "cut off" in source.warnings[0]


def test_damage_in_the_middle_is_skipped(tmp_path):
    path = write_chart(tmp_path, Kind("a.mp4", sound=None, container=INDEX_FIRST), 4.0)
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 300] = b"\xff" * 300
    path.write_bytes(data)
    source = FileSource(path)
    assert list(source)[-1].t > 3.9
    assert "damaged" in source.warnings[0]


@pytest.mark.parametrize("kind", [VIDEOS[1], VIDEOS[12], VIDEOS[16]], ids=by_name)
def test_random_damage_is_read_or_refused(tmp_path, kind):
    path = write_chart(tmp_path, replace(kind, size=(64, 48)), 0.5)
    whole, rng, read = np.frombuffer(path.read_bytes(), np.uint8), np.random.default_rng(2), 0
    for _ in range(40):
        data = whole.copy()
        data[rng.integers(0, len(data), 12)] = rng.integers(0, 256, 12)
        path.write_bytes(data.tobytes())
        try:
            read += all(item.small(8, 8).any() for item in FileSource(path) if isinstance(item, Frame))
        except BadInput as error:
            assert str(path) in str(error)
    assert read > 10


def written(path, data):
    path.write_bytes(data)
    return path


def photograph(path):
    Image.fromarray(chart(0)).save(path)
    return path


BAD = {
    "no such file": lambda folder: folder / "gone.mp4",
    "a folder": lambda folder: folder,
    "empty": lambda folder: written(folder / "a.mp4", b""),
    "cannot be decoded": lambda folder: written(folder / "a.mp4", np.random.default_rng(0).bytes(5000)),
    "use MP4": lambda folder: written(folder / "notes.txt", b"north won\n" * 500),
    "index": lambda folder: cut(write_chart(folder, Kind("a.mp4")), 0.6),
    "photograph": lambda folder: written(folder / "a.jpg", cv2.imencode(".jpg", chart(0))[1].tobytes()),
    "a photograph, not": lambda folder: photograph(folder / "a.avif"),
    "not a video": lambda folder: written(folder / "IMG_1.mov", b"\0\0\0\x18ftypheic\0\0\0\0mif1heic"),
    "no video": lambda folder: write_video(folder / "a.wav", SOUNDS[0], None, room(2, 8000)),
    "limit is 8192": lambda folder: write_chart(folder, Kind("a.mkv", "mjpeg", "yuvj420p", size=(8200, 16)), 0.1),
}


@pytest.mark.parametrize("cause", BAD)
def test_what_cannot_be_used_is_refused_in_one_line(tmp_path, cause, capfd):
    path = BAD[cause](tmp_path)
    with pytest.raises(BadInput, match=cause) as refusal:
        FileSource(path)
    assert str(refusal.value).startswith(f"{path}: ")
    assert "\n" not in str(refusal.value)
    assert capfd.readouterr().err == ""


def test_a_silent_video_is_refused_as_sound(tmp_path):
    with pytest.raises(BadInput, match="no sound"):
        FileSource(write_chart(tmp_path, Kind("a.mp4", sound=None), 0.1), pictures=False)
