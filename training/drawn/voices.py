"""Eight synthetic voices. `python -m training.drawn.voices` speaks them afresh with espeak-ng into spoken/."""

import subprocess
import tempfile
from functools import cache
from pathlib import Path

import av
import numpy as np

from training.drawn.paint import Floats, floats
from training.drawn.sounds import RATE, read_sound, to_peak

Voice = dict[str, list[Floats]]
"""The takes of each word or phrase; each starts at its first sample."""

FOLDER = Path(__file__).parent / "spoken"
VOICES = (
    ("en-us+m3", 35),
    ("en-us+f2", 60),
    ("en-us+klatt", 60),
    ("en-us+f4", 85),
    ("en-us+m7", 15),
    ("en-us+Andy", 55),
    ("en-us+linda", 60),
    ("en-us+edward", 45),
)
"""espeak-ng's voice and pitch. Neighbours sound least alike."""
ANIMALS = ("cow", "dog", "cat", "duck", "sheep", "pig", "horse", "owl")
NOISES = ("moo", "woof", "meow", "quack", "baa", "oink", "neigh", "hoot")
TALK = ("your turn", "oh come on", "that was mine")
PHRASES = ("snap",) * 7 + ("snap pot",) * 2 + ANIMALS + NOISES + TALK
SLOT_S = 1.5
"""A voice's file holds each phrase in a slot of this length."""
AUDIBLE = 0.015
"""Of a take's peak."""


@cache
def load_voice(number: int) -> Voice:
    sound = read_sound(FOLDER / f"voice-{number + 1}.opus")
    slot = int(SLOT_S * RATE)
    voice: Voice = {}
    for n, phrase in enumerate(PHRASES):
        voice.setdefault(phrase, []).append(trimmed(sound[n * slot : (n + 1) * slot]))
    return voice


def trimmed(take: Floats) -> Floats:
    take = to_peak(take)
    audible = np.flatnonzero(np.abs(take) > AUDIBLE)
    return take[audible[0] : audible[-1] + 1]


def speak(phrase: str, voice: str, pitch: int, words_a_minute: int) -> Floats:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "take.wav"
        settings = ["-v", voice, "-p", str(pitch), "-s", str(words_a_minute), "-w", str(path)]
        subprocess.run(["espeak-ng", *settings, f"{phrase}!"], check=True)
        return trimmed(read_sound(path))


def record_voice(number: int) -> None:
    rng = np.random.default_rng(number)
    voice, pitch = VOICES[number]
    slots = np.zeros((len(PHRASES), int(SLOT_S * RATE)), np.float32)
    lead_in = RATE // 10
    for slot, phrase in zip(slots, PHRASES, strict=True):
        take = speak(phrase, voice, pitch + int(rng.integers(-6, 7)), int(rng.integers(140, 180)))
        slot[lead_in : lead_in + len(take)] = 0.7 * take[: len(slot) - lead_in]
    with av.open(str(FOLDER / f"voice-{number + 1}.opus"), "w") as file:
        stream = file.add_stream("libopus", rate=RATE, layout="mono")
        stream.bit_rate = 20000
        frame = av.AudioFrame.from_ndarray(floats(slots).reshape(1, -1), "flt", "mono")
        frame.sample_rate, frame.pts = RATE, 0
        file.mux([*stream.encode(frame), *stream.encode(None)])


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for each in range(len(VOICES)):
        record_voice(each)
