"""A few seconds of a game, saved as phones and webcams save it, are ruled as the clean video is."""

from dataclasses import replace
from functools import cache
from itertools import takewhile

import cv2
import numpy as np
import pytest

import snapref
from snapref.capture import FileSource
from snapref.formats.log import make_game
from tests.capture.games import SLAPJACK, SNAP, soundtrack, truth
from tests.capture.videos import Kind, write_video

HD = 1280, 720
CLEAN = Kind("clean.mp4", size=HD)
WAYS = [
    (SLAPJACK, Kind("hdr.mov", "libx265", "yuv420p10le", (960, 540), hlg=True, rotation=-90, layout="stereo")),
    (SLAPJACK, Kind("4k.mp4", size=(3840, 2160), fps=15, bt709=True, rotation=180)),
    (SLAPJACK, Kind("60 fps, no sound.mkv", size=HD, fps=60, sound=None)),
    (SLAPJACK, Kind("480p, variable rate.webm", "libvpx-vp9", size=(854, 480), slows_at=1.0, sound="libopus")),
    (SLAPJACK, Kind("hand-held, late sound.mp4", size=HD, sound_from=0.7)),
    (SNAP, Kind("15 fps.avi", "mjpeg", "yuvj422p", HD, fps=15, sound="pcm_s16le", rate=16000)),
    (SNAP, Kind("hand-held, late stereo.mkv", size=HD, sound_from=0.7, layout="stereo", rate=44100)),
    (SNAP, Kind("cut off, 切れた.mp4", size=HD, container={"movflags": "faststart"})),
]


def first_win(folder):
    """The true ruling, and the stretch of video from just before the cards that made it."""
    lines = truth(folder)
    win = next(line for line in lines if line.get("kind") == "win")
    flips = [line["t"] for line in lines if line["type"] == "flip" and line["t"] < win["t"]]
    return win, round(flips[-1] - 2.0, 1), win["t"] + 1.5


def pictures(folder, kind, start, end):
    frames = takewhile(lambda frame: frame.t < end + 0.1, FileSource(folder / "game.mp4").frames(start - 0.01))
    frame = next(frames)
    for t in kind.times(end - start):
        while frame.t < start + t - 0.02:
            frame = next(frames)
        image = drifted(frame.image, t) if "hand-held" in kind.name else frame.image
        yield t, cv2.resize(image, kind.size, interpolation=cv2.INTER_LINEAR)


def drifted(image, t):
    """By up to 12 px and half a degree, with a tremor."""
    motion = cv2.getRotationMatrix2D((640, 360), 0.5 * np.sin(0.9 * t), 1.0)
    motion[:, 2] += 12 * np.sin(0.8 * t) + 0.7 * np.sin(23 * t), 8 * np.sin(1.1 * t) + 0.7 * np.sin(29 * t)
    return cv2.warpAffine(image, motion, HD, borderMode=cv2.BORDER_REPLICATE)


def save(folder, kind, into):
    _, start, end = first_win(folder)
    samples, rate = soundtrack(folder)
    samples = np.interp(np.arange(start, end, 1 / kind.rate), np.arange(len(samples)) / rate, samples)
    return write_video(into / kind.name, kind, pictures(folder, kind, start, end), samples.astype(np.float32))


def rulings(folder, video):
    game = replace(make_game(truth(folder)[0]), mid_game=True)
    return snapref.replay(video, game, table=folder / "table.toml").rulings


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return cache(lambda folder: rulings(folder, save(folder, CLEAN, tmp_path_factory.mktemp("clean"))))


@pytest.mark.parametrize(("folder", "kind"), WAYS, ids=[kind.name for _, kind in WAYS])
def test_the_way_it_is_saved_changes_no_ruling(folder, kind, clean, tmp_path, recwarn):
    video = save(folder, kind, tmp_path)
    if is_cut := "cut off" in kind.name:
        video.write_bytes(video.read_bytes()[: round(video.stat().st_size * 0.9)])
    [ruling], [expected] = rulings(folder, video), clean(folder)
    assert (ruling.kind, ruling.player) == (expected.kind, expected.player) == ("win", first_win(folder)[0]["player"])
    assert ruling.t == pytest.approx(expected.t, abs=0.07)
    assert any("cut off at" in str(warning.message) for warning in recwarn) == is_cut
