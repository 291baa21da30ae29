"""Mixes short stretches of speech in simulated rooms, with the phones that are said in them."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
from scipy import fft

from snapref.hearing.words.dictionary import PHONES, pronunciations
from snapref.hearing.words.features import HOP, levelled
from training.drawn.paint import Floats, floats
from training.drawn.sounds import RATE, card_slide, card_tap, slap
from training.voices.cast import is_held_out
from training.voices.rooms import Room, ripple
from training.voices.takes import Take, faded, measured_speakers, stored
from training.voices.vocoder import Manner, shout

CORPUS_SHARES = {"sc": 0.18, "so": 0.15, "ar": 0.07, "ko": 0.07, "kw": 0.22, "pi": 0.23, "es": 0.08}
"""Speech Commands, children, Arabic Speech Commands, Kokoro's "snap" and its other words, Piper, and espeak-ng."""
SHOUTED = 0.4
"""The share of takes that the vocoder raises."""
ONE_WORD_S = 0.22
"""Voices that start the same words nearer together than this say them once."""
_ARABIC = {
    "zero": "S IH F R", "one": "W AA HH IH D", "two": "IH TH N AE N", "three": "TH AH L AE TH AH",
    "four": "AA R B AH AA", "five": "HH AA M S AH", "six": "S IH T AH", "seven": "S AE B AA",
    "eight": "TH AH M AE N Y AH", "nine": "T IH S AA", "right": "Y AH M IY N", "left": "Y AH S AA R",
    "yes": "N AE AA M", "no": "L AE", "start": "IH B D AH", "open": "F AE T HH", "send": "IH R S AE L",
}  # fmt: skip
"""The nearest English phones of the Arabic word that each label translates. They are model-labelled."""
_SIZE = 40960
_rng = np.random.default_rng(0)
_KNOCKS = [make(_rng) for make in (slap, slap, slap, card_tap, card_slide) for _ in range(20)]
_HERTZ = np.fft.rfftfreq(_SIZE, 1 / RATE) + 1
_MICROPHONES = [
    floats(ripple(_rng, len(_HERTZ), 3.5) / np.sqrt((1 + (low / _HERTZ) ** 4) * (1 + (_HERTZ / top) ** 60)))
    for low, top in zip(_rng.uniform(40, 300, 200), _rng.choice([3700, 5000, 7000, 9000, 9000, 9000], 200), strict=True)
]


@dataclass(frozen=True)
class Scene:
    """A stretch of sound as the recogniser gets it, and the truth."""

    sound: Floats
    text: str
    phones: list[int]
    """Counted from 1, as 0 is CTC's blank."""
    spoken: Floats
    """For each model step, 1 if it is inside a word."""


def phones_of(take: Take) -> list[int]:
    """What a take says; nothing if that is not known."""
    if take.speaker.startswith("ar"):
        sounds = [_ARABIC.get(take.word, "")]
    else:
        sounds = [next(iter(pronunciations(word)), "") for word in take.word.split()]
    return [1 + PHONES.index(phone) for sound in sounds for phone in sound.split()] if all(sounds) else []


class Scenes:
    """Draws scenes from the takes of either the training speakers or the held-out ones."""

    def __init__(self, *, held_out: bool = False) -> None:
        takes = [take for name in ("recorded", "synthetic", "kokoro", "piper", "espeak") for take in stored(name)]
        measured = measured_speakers()
        takes = [take for take in takes if is_held_out(take.speaker) == held_out and take.speaker not in measured]
        self._takes = [take for take in takes if phones_of(take)]
        self._sayers: dict[tuple[str, bool], list[Take]] = defaultdict(list)
        for take in self._takes:
            self._sayers[take.word, take.speaker.startswith("ar")].append(take)
        counts = Counter((take.speaker[:2], take.word) for take in self._takes)
        weights = np.array([counts[take.speaker[:2], take.word] ** -0.4 for take in self._takes])
        for corpus, share in CORPUS_SHARES.items():
            own = np.array([take.speaker.startswith(corpus) for take in self._takes])
            weights[own] *= share / weights[own].sum()
        self._cumulative = np.cumsum(weights / weights.sum())

    def draw(self, rng: np.random.Generator, room: Room, length: int) -> Scene:
        """So many samples of one word, a few words, a race, or noises alone."""
        voices, spoken = np.zeros(_SIZE, np.float32), np.zeros(length // (2 * HOP), np.float32)
        said: list[Take] = []
        at, dry = rng.uniform(0.03, 0.48), rng.random() < 0.2
        for place in range(rng.choice((0, 1, 2, 5), p=(0.04, 0.46, 0.25, 0.25))):
            take = self._next_take(rng, said[-1] if said else None, length / RATE - at)
            rivals = self._sayers[take.word, take.speaker.startswith("ar")]
            delays = rng.uniform(0, ONE_WORD_S, rng.choice(3, p=(0.85, 0.11, 0.04)) if not place else 0)
            racers = [(0.0, take), *((delay, rivals[rng.integers(len(rivals))]) for delay in delays)]
            parts = [(round((at + delay) * RATE), _spoken(rng, each)) for delay, each in racers]
            end = max(start + len(sound) for start, sound in parts)
            if end > length:
                continue
            unstressed_db = rng.uniform(0, 12) if said and rng.random() < 0.35 else 0.0
            for start, sound in parts:
                voices[start : start + len(sound)] += sound * 10 ** (rng.normal(-unstressed_db, 2.5) / 20)
            spoken[round(parts[0][0] / (2 * HOP)) : round(end / (2 * HOP))] = 1
            said.append(take)
            overlap = min(0.2, max(0.0, end / RATE - at - 0.3)) * rng.random()
            at = end / RATE + (rng.uniform(0, 0.35) if rng.random() < 0.45 else -overlap * (rng.random() < 0.4) - 0.02)
        sound = self._captured(rng, room, voices + self._distractions(rng, length, alone=not said), length, dry=dry)
        return Scene(sound, " ".join(take.word for take in said), [n for take in said for n in phones_of(take)], spoken)

    def _next_take(self, rng: np.random.Generator, last: Take | None, left_s: float) -> Take:
        if last and rng.random() < (0.7 if last.word == "snap" else 0.08):
            word = "pot" if last.word == "snap" and rng.random() < 0.65 else last.word
            if sayers := self._sayers[word, False]:
                return sayers[rng.integers(len(sayers))]
        takes = (self._any_take(rng) for _ in range(6))
        return next((take for take in takes if len(take.sound) < left_s * RATE), self._any_take(rng))

    def _any_take(self, rng: np.random.Generator) -> Take:
        return self._takes[int(np.searchsorted(self._cumulative, rng.random() * 0.999999))]

    def _distractions(self, rng: np.random.Generator, length: int, *, alone: bool) -> Floats:
        """Soft talk, slaps and cards, and a toy's tones."""
        sound = np.zeros(_SIZE, np.float32)
        pieces = [(_KNOCKS[rng.integers(len(_KNOCKS))], rng.uniform(-12, 14)) for _ in range(rng.poisson(0.3 + alone))]
        if not alone and rng.random() < 0.15:
            level_db = rng.uniform(-30, -17)
            pieces += [(_spoken(rng, self._any_take(rng)), level_db) for _ in range(3)]
        if rng.random() < (0.4 if alone else 0.02):
            t = np.arange(rng.integers(2000, 9000)) / RATE
            tones = np.sin(2 * np.pi * np.outer(t, rng.uniform(200, 2500, rng.integers(1, 4)))).sum(axis=1)
            pieces.append((floats(tones * np.exp(-t * rng.uniform(0, 8))), rng.uniform(-20, 0)))
        for piece, level_db in pieces:
            start = rng.integers(length)
            sound[start : start + len(piece)] += piece[: _SIZE - start] * 10 ** (level_db / 20)
        return sound

    @staticmethod
    def _captured(rng: np.random.Generator, room: Room, sound: Floats, length: int, *, dry: bool) -> Floats:
        """With an echo, noise, a microphone's colour and clipping."""
        spectrum = fft.rfft(sound)
        if not dry:
            spectrum *= fft.rfft(room.responses(room.seats(1)[0])[0], _SIZE)
        spectrum *= np.sqrt(np.sum(sound**2) / (2 * np.sum(np.abs(spectrum) ** 2) / _SIZE + 1e-9))
        noise = room.noise(length)[0] * 10 ** (rng.uniform(-14, 2) / 20)
        heard = fft.irfft(spectrum * _MICROPHONES[rng.integers(len(_MICROPHONES))])[:length] + noise
        ceiling = np.abs(heard).max() * (rng.uniform(0.2, 0.8) if rng.random() < 0.3 else 1)
        return levelled(np.clip(heard, -ceiling, ceiling))


def _spoken(rng: np.random.Generator, take: Take) -> Floats:
    """A take, calm or shouted, as a smaller or larger person would say it, with its loudest 100 ms at unit strength."""
    speed = rng.uniform(0.8, 1.12) if take.speaker.startswith("so") else rng.triangular(0.82, 1, 1.45)
    sound, pitch_hz = take.sound, take.analysis.pitch_hz
    if rng.random() < SHOUTED:
        manner = Manner.draw(rng, pitch_hz * speed).once(rng, rng.uniform(0.2, 1), 1)
        sound = faded(shout(rng, take.analysis, pitch_hz, manner))
    size = 256 * fft.next_fast_len(len(sound) // 256 + 2)
    played = fft.irfft(fft.rfft(sound, size), 32 * fft.next_fast_len(round(size / speed / 32)))
    played = played[: len(sound) * len(played) // size]
    energy = np.cumsum(np.pad(played, (1600, 0)) ** 2)
    return floats(played / np.sqrt((energy[1600:] - energy[:-1600]).max() / 1600 + 1e-12))
