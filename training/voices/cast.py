"""Draws the players of a training table from the recorded and synthetic takes."""

import zlib
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
from scipy import fft

from training.drawn.paint import Floats, floats
from training.drawn.sounds import RATE
from training.voices.rooms import ripple
from training.voices.takes import LEAD, Take, faded
from training.voices.vocoder import Manner, shout

CORPUS_SHARES = {"sc": 0.36, "ar": 0.24, "so": 0.29, "ko": 0.11}
"""Of tables: Speech Commands, Arabic Speech Commands, speechocean762's children, and Kokoro."""
HELD_OUT = 8
"""One speaker in so many is kept out of training, for checking thresholds."""
LOST_HISS, LOST_HISS_DB = 0.05, 25
"""In this share of calls the "s" is so much softer: swallowed, or taken out by the microphone's noise suppression."""
SIBLINGS, SIBLING_TAKES = 0.3, 8
"""Of tables whose first speaker has so many takes: two players are that speaker at two sizes, so only size tells."""
_HISS_BINS = 129


@dataclass(frozen=True, eq=False)
class Part:
    """One player's way of calling one word."""

    person: int
    speaker: str
    word: str
    takes: list[Take]
    speed: float
    """Playing a voice faster makes another, smaller person of it."""
    pitch_hz: float
    """Of calm speech, before the speed is applied."""
    manner: Manner
    fickleness: float
    hiss: Floats | None
    """The spectrum of an "s" that is put before the word, to make it more like "snap"."""
    hiss_s: float


def is_held_out(speaker: str) -> bool:
    """Whether a speaker is kept out of training."""
    return zlib.crc32(speaker.encode()) % HELD_OUT == 0


class Cast:
    """All the takes of either the training speakers or the held-out ones."""

    def __init__(self, takes: list[Take], *, held_out: bool = False) -> None:
        self.takes = [take for take in takes if is_held_out(take.speaker) == held_out]
        self._words: dict[str, dict[str, list[Take]]] = defaultdict(lambda: defaultdict(list))
        for take in self.takes:
            self._words[take.speaker][take.word].append(take)
        self._sayers: dict[tuple[str, str], list[str]] = defaultdict(list)
        for speaker, words in self._words.items():
            for word in (word for word in words if len(words[word]) > 1):
                self._sayers[speaker[:2], word].append(speaker)
        self._pitches_hz = {
            speaker: float(np.median([take.analysis.pitch_hz for takes in words.values() for take in takes]))
            for speaker, words in self._words.items()
        }
        self._hisses = [hiss for take in self.takes[::2] if (hiss := _hiss_in(take.sound)) is not None]

    def table(self, rng: np.random.Generator, count: int) -> list[Part]:
        """`count` parts and one more for a stranger. Most tables share one word; the rest have several, as animals."""
        corpus = str(rng.choice(list(CORPUS_SHARES), p=list(CORPUS_SHARES.values())))
        groups = [key for key, sayers in self._sayers.items() if key[0] == corpus and len(sayers) > 1]
        weights = np.sqrt([len(self._sayers[key]) - 1.5 for key in groups])
        word = groups[rng.choice(len(groups), p=weights / weights.sum())][1]
        speakers = [str(each) for each in rng.permutation(self._sayers[corpus, word])[: count + 1]]
        slowest, fastest = (0.88, 1.12) if corpus == "so" else (0.9, 1.15) if rng.random() < 0.6 else (1.1, 1.4)
        usual, mixed_ages = rng.uniform(slowest, fastest), corpus != "so" and rng.random() < 0.2
        hissed, hiss_s = corpus != "ko" and rng.random() < 0.5, rng.uniform(0.08, 0.17)
        usual_hiss, hiss_db = self._any_hiss(rng), rng.uniform(-22, -2)
        siblings = len(self._words[speakers[0]][word]) >= SIBLING_TAKES and rng.random() < SIBLINGS
        parts = []
        for person in range(count + 1):
            lap, place = divmod(person, len(speakers))  # A speaker who has to sit twice gets another size.
            speed = rng.uniform(0.9, 1.4) if mixed_ages else usual * np.exp(rng.normal(0, 0.025))
            speed = float(np.clip(speed * (1, 1.13, 0.88, 1.25)[lap % 4], 0.8, 1.55))
            hiss = np.sqrt(usual_hiss * self._any_hiss(rng)) * 10 ** (rng.normal(hiss_db, 3) / 20) if hissed else None
            speaker, own_hiss_s = speakers[place], hiss_s * np.exp(rng.normal(0, 0.18))
            takes, pitch_hz = self._words[speaker][word], self._pitches_hz[speaker] * np.exp(rng.normal(0, 0.04))
            manner, fickleness = Manner.draw(rng, pitch_hz * speed), rng.uniform(0.5, 1.5)
            parts.append(Part(person, speaker, word, takes, speed, pitch_hz, manner, fickleness, hiss, own_hiss_s))
        if siblings:
            elder, size = parts[0], float(np.exp(rng.choice((-1, 1)) * rng.uniform(0.05, 0.14)))
            other = replace(elder, person=1, speed=elder.speed * size, manner=parts[1].manner, hiss=parts[1].hiss)
            parts[:2] = replace(elder, takes=elder.takes[::2]), replace(other, takes=elder.takes[1::2])
        return self._with_other_words(rng, parts) if rng.random() < 0.14 else parts

    def other_word(self, rng: np.random.Generator, part: Part, avoided: set[str]) -> Take:
        """A take of some other word, by the same speaker if there is one."""
        words = self._words[part.speaker]
        own = [take for word in words if word not in avoided for take in words[word]]
        while (take := own[rng.integers(len(own))] if own else self.any_take(rng)).word in avoided:
            pass
        return take

    def any_take(self, rng: np.random.Generator) -> Take:
        """Any word by anybody."""
        return self.takes[rng.integers(len(self.takes))]

    def _any_hiss(self, rng: np.random.Generator) -> Floats:
        return self._hisses[rng.integers(len(self._hisses))]

    def _with_other_words(self, rng: np.random.Generator, parts: list[Part]) -> list[Part]:
        """Gives the later parts to the people of the earlier ones, with other words."""
        people = max(1, len(parts) // 2)
        changed = parts[:people]
        for place in range(people, len(parts) - 1):
            first = parts[place % people]
            used = {part.word for part in changed if part.person == first.person}
            words = self._words[first.speaker]
            free = [word for word in words if word not in used and len(words[word]) > 1]
            word = str(rng.choice(free)) if free else None
            changed.append(replace(first, word=word, takes=words[word], hiss=None) if word else parts[place])
        return [*changed, parts[-1]]


def spoken(rng: np.random.Generator, part: Part, take: Take, effort: float) -> Floats:
    """One take in the part's manner, before its speed is applied. The onset is LEAD samples in.

    With an `effort` of 0 it is the recording itself, and with 1 the part's loudest shout.
    """
    manner = part.manner.once(rng, effort, part.fickleness)
    sound = faded(shout(rng, take.analysis, part.pitch_hz, manner)) if effort else take.sound
    if part.hiss is None:
        return sound
    hiss_db = rng.normal(manner.consonant_db, 2) - LOST_HISS_DB * (rng.random() < LOST_HISS)
    length = min(4096, round(part.hiss_s * part.speed * np.exp(rng.normal(0.5 * manner.drawl, 0.15)) * RATE))
    shape = part.hiss * ripple(rng, _HISS_BINS, 2) * 10 ** (hiss_db / 20)
    shape = np.interp(np.linspace(0, _HISS_BINS - 1, 2049), np.arange(_HISS_BINS), shape)
    noise = fft.irfft(fft.rfft(rng.standard_normal(4096, np.float32)) * floats(shape))[:length]
    swell = np.interp(np.linspace(0, 1, length), (0, 0.04, rng.uniform(0.2, 0.55), 0.8, 1), (0, 0.2, 1, 1, 0))
    joined = np.zeros(length + len(sound), np.float32)
    joined[LEAD : LEAD + length] = noise * swell * np.sqrt(np.mean(sound**2)) * 1.5
    joined[length - LEAD :][: len(sound)] += sound
    return joined


def _hiss_in(sound: Floats) -> Floats | None:
    """The amplitude spectrum, at unit mean power, of at least 64 ms of "s" in a take."""
    frames = sound[: len(sound) // 256 * 256].reshape(-1, 256)
    power = np.abs(fft.rfft(frames * floats(np.hanning(256)))) ** 2
    high, total = power[:, 56:].sum(axis=1), power.sum(axis=1)
    hissing = (high > 0.75 * total) & (total > total.max() / 500)
    if hissing.sum() < 4:
        return None
    mean = np.convolve(power[hissing].mean(axis=0), np.ones(5), "same")
    return floats(np.sqrt(mean / mean.mean()))
