"""Pictures that tell their own time, and sound with a click where one is asked for."""

from datetime import UTC, datetime, timedelta

import cv2
import numpy as np

from snapref.recording.folder import Manifest
from snapref.recording.recorder import Recorder
from snapref.rules import Card, Flip, Game, Slap, judge
from snapref.sound import Block
from vision.frame import Frame

FPS, RATE, BLOCK = 25, 48_000, 960
BITS = 16
SLAPJACK = Game("slapjack", ("north", "south"))
A_RACE = (
    Flip(0.5, "north", Card("4", "H"), id=1),
    Flip(1.0, "south", Card("J", "S"), id=2),
    Slap(1.4, "north", sigma_ms=3.0, id=3),
    Slap(1.52, "south", sigma_ms=4.0, id=4),
)


def clock_frame(t, width=320, height=180):
    """Its number is written across it in black and white bars."""
    bits = (round(t * FPS) >> np.arange(BITS)) & 1
    row = (bits * 200 + 20)[np.arange(width) * BITS // width]
    return Frame.of(t, np.ascontiguousarray(np.broadcast_to(row[None, :, None], (height, width, 3)), np.uint8))


def time_shown(picture):
    image = cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_COLOR) if isinstance(picture, bytes) else picture
    columns = ((np.arange(BITS) + 0.5) * image.shape[1] / BITS).astype(int)
    return int(((image[image.shape[0] // 2, columns, 1] > 120) << np.arange(BITS)).sum()) / FPS


def stream(start, end, clicks=(), *, sound=True, pictures=True, channels=1, **size):
    """Frames and blocks as a live source would give them."""
    rng = np.random.default_rng(round(start * 1000))
    for step in range(round(start * 50), round(end * 50)):
        t = step / 50
        if pictures and step % 2 == 0:
            yield clock_frame(t, **size)
        if sound:
            samples = rng.normal(0, 0.002, (BLOCK, channels)).astype(np.float32)
            for click in clicks:
                if 0 <= (at := round((click - t) * RATE)) < BLOCK:
                    samples[at : at + 48] = 0.9
            yield Block(t, samples, RATE)


def click_times(blocks):
    times = np.concatenate([block.t + np.flatnonzero(block.samples[:, 0] > 0.4) / block.rate for block in blocks])
    return [float(t) for t, gap in zip(times, np.diff(times, prepend=-1), strict=True) if gap > 0.01]


def record(recorder, events):
    """Into a Recorder or a RaceBuffer, as a live game does."""
    races = recorder.race_buffer if isinstance(recorder, Recorder) else recorder
    for event in events:
        races.see(event) if isinstance(event, Frame) else races.hear(event)
        if isinstance(recorder, Recorder):
            recorder.add_to_video(event)


def keep_game(game=SLAPJACK, observations=A_RACE, day=0):
    """A recording of a log alone."""
    recorder = Recorder(0.0)
    recorder.begin(game, Manifest(started=datetime(2026, 1, 1, tzinfo=UTC) + timedelta(day)))
    recorder.append((), judge(game, observations).lines[1:])
    recorder.close()
    return recorder.recording
