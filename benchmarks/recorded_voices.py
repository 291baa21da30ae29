"""Real people's recorded words, as the hearing benchmarks use them."""

import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from snapref.hearing.frontend.ring_buffer import RATE
from snapref.sound import Block, Samples, load_sound

_FRAME = 80
_ROOM_NOISE = 0.001


@dataclass(frozen=True)
class Chorus:
    """People from one collection who each said the same word at least four times."""

    word: str
    children: bool
    takes: dict[str, list[Samples]]


def labels(folder: Path, *kinds: str) -> list[dict[str, str]]:
    rows = map(json.loads, (folder / "labels.jsonl").read_text("utf-8").splitlines())
    return [row for row in rows if row["kind"] in kinds]


def choruses(folder: Path) -> list[Chorus]:
    takes: dict[tuple[str, bool], dict[str, list[Samples]]] = defaultdict(lambda: defaultdict(list))
    for row in labels(folder, "speaker_set"):
        takes[row["text"], "age" in row][row["speaker"]].append(
            from_onset(load_sound(folder / row["file"]).samples[:, 0])
        )
    return [Chorus(word, children, dict(people)) for (word, children), people in takes.items() if len(people) > 1]


def from_onset(clip: Samples) -> Samples:
    """The word from its first sound, without rumble, and as loud as every other."""
    spectrum = np.fft.rfft(clip) * np.clip(np.fft.rfftfreq(len(clip), 1 / RATE) / 100 - 0.5, 0, 1) ** 2
    clip = np.fft.irfft(spectrum, len(clip)).astype(np.float32)
    slope = np.r_[0, clip[1:] - 0.8 * clip[:-1]][: len(clip) // _FRAME * _FRAME]
    power = np.convolve(np.mean(slope.reshape(-1, _FRAME) ** 2, axis=1), np.ones(3) / 3, "same")
    threshold = min(max(power.max() / 500, 6 * np.percentile(power, 15)), power.max() / 30)
    quiet = np.flatnonzero(np.convolve(power[: power.argmax()] < threshold, np.ones(10))[: power.argmax()] == 10)
    word = clip[(quiet[-1] if len(quiet) else 0) * _FRAME :]
    return np.asarray(0.08 * word / np.sqrt(np.convolve(word**2, np.ones(1600) / 1600).max()), np.float32)


def in_room(sound: Samples, echo: Samples, rng: np.random.Generator) -> Block:
    """With half a second of the room before it, and a second after."""
    sound = np.pad(sound, (RATE // 2, RATE))
    size = 1 << (len(sound) + len(echo)).bit_length()
    echoed = np.fft.irfft(np.fft.rfft(sound, size) * np.fft.rfft(echo, size))[: len(sound)]
    return Block(0.0, (echoed + rng.normal(0, _ROOM_NOISE, len(sound))).astype(np.float32)[:, None], RATE)


def random_echo(rng: np.random.Generator) -> Samples:
    """From none to a kitchen's: up to half the direct sound, dying away in 0.4 s."""
    echo = rng.normal(0, 1, RATE // 3) * np.exp(-18 * np.arange(RATE // 3) / RATE)
    echo *= rng.uniform(0, 0.5) / np.linalg.norm(echo)
    echo[0] = 1
    return echo.astype(np.float32)
