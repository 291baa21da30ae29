"""Mixes sample calls and races round a simulated table, with the truth about each race."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import fft

from snapref.hearing.speaker.direction import direction_features, signature_of
from snapref.hearing.speaker.features import (
    MODEL_STEP_S,
    SAMPLE_LEAD_S,
    SAMPLE_S,
    SAMPLE_STEPS,
    WINDOW_S,
    WINDOW_STEPS,
    mel_bands,
    power_of,
    spectra_of,
)
from training.drawn.paint import Floats, floats
from training.drawn.sounds import RATE, card_slide, card_tap, slap
from training.voices.cast import Cast, Part, spoken
from training.voices.rooms import Room, microphone_response, ripple
from training.voices.takes import LEAD, Take

LEVEL_S = 0.035
"""Callers who start nearer together than this are level."""
_SIZE = 20480
"""Samples in the transform that applies speed, colour and echo at once."""
_STEP = round(MODEL_STEP_S * RATE)
_EFFORTS = (0.0, 0.5, 1.0)
"""Of the three styles: calm, raised and shouted."""
_STYLES: tuple[tuple[tuple[float, ...], tuple[float, ...]], ...] = (
    ((1, 0, 0), (1, 0, 0)),
    ((0, 0.6, 0.4), (0, 0.6, 0.4)),
    ((0.65, 0.3, 0.05), (0.2, 0.5, 0.3)),
    ((0.2, 0.42, 0.38), (0.04, 0.16, 0.8)),
)
"""The chance of each style in samples and in play: all calm, all shouted, wilder in play, and warming up."""
_STYLE_SHARES = (0.46, 0.14, 0.13, 0.27)
_rng = np.random.default_rng(0)
_KNOCKS = [make(_rng) for make in (slap, slap, slap, card_tap, card_slide) for _ in range(30)]
_COLOURS = [ripple(_rng, _SIZE // 2 + 1, 1.2) for _ in range(300)]
_STRONG_COLOURS = [ripple(_rng, _SIZE // 2 + 1, 6) for _ in range(300)]


@dataclass(frozen=True)
class Races:
    """One table's inputs to the model, and the truth."""

    windows: Floats
    """Race, frame, band."""
    samples: Floats
    """Part, sample, frame, band."""
    directions: Floats
    """Race, part, step, feature."""
    unsampled: Floats
    """1 if the stranger is a player who has no samples and calls as often as anybody; otherwise 0."""
    onsets: Floats
    """In seconds, for each race and part and lastly the stranger; infinite for those who do not call."""
    shares: Floats
    """Race, part, step: the part's share of the sound's power."""


class Table:
    """Some players in a room, with their sample calls."""

    def __init__(self, rng: np.random.Generator, cast: Cast, parts: int, channels: int) -> None:
        self._rng, self._cast, self._channels = rng, cast, channels
        self._parts = cast.table(rng, parts)
        self._room = Room(rng, channels)
        self._seats = self._room.seats(parts + 1) if rng.random() < 0.4 else self._room.seats(parts)
        self._seats = np.vstack([self._seats, self._room.seats(1)])
        self._levels_db = rng.normal(0, rng.uniform(1, 4), parts + 1)
        self._steady = rng.random() < 0.22
        """These players sound much the same every time: their calls are the takes of their samples."""
        colours = _COLOURS if rng.random() < (0.5 if self._steady else 0.9) else _STRONG_COLOURS
        self._colours = [colours[n] if rng.random() < 0.6 else 1 for n in rng.integers(len(colours), size=parts + 1)]
        self._ceiling = rng.uniform(0.8, 2.6) if rng.random() < 0.35 else 100
        self._compression = rng.uniform(0.2, 0.7) * (rng.random() < 0.12)
        styles = _STYLES[int(rng.choice(len(_STYLES), p=_STYLE_SHARES))]
        self._sample_styles, self._play_styles = styles
        self._unsampled = rng.random() < (0.14 if parts > 1 else 0.8)
        self._spare: list[list[Take]] = []
        self._calls: dict[tuple[int, int], tuple[Take, Floats]] = {}

    def races(self, count: int, samples: int) -> Races:
        """Records `samples` sample calls of each part, then `count` races of other takes."""
        rng, narrow = self._rng, self._rng.random() < 0.05
        recorded = spectra_of(np.stack([self._samples(part, samples) for part in self._parts[:-1]]), SAMPLE_STEPS)
        self._spare.append(self._parts[-1].takes)
        response = microphone_response(rng, narrow=narrow)
        sample_bands = mel_bands(power_of(recorded) * response)
        if rng.random() < 0.1:  # Since set-up, the microphone has been moved or changed.
            self._room = Room(rng, self._channels)
            self._seats = self._room.seats(len(self._seats))
            response = microphone_response(rng, narrow=rng.random() < 0.4) * 10 ** rng.uniform(-1.5, 1.5)
        if rng.random() < 0.4:  # People do not shout their samples as they shout in play.
            self._levels_db += rng.normal(rng.normal(0, 3), 4, len(self._levels_db))
        sounds, onsets, shares = map(np.stack, zip(*(self._race() for _ in range(count)), strict=True))
        played, forgotten = spectra_of(sounds, WINDOW_STEPS), 0.4 * (rng.random() < 0.08)
        directions = direction_features(
            played, [None if rng.random() < forgotten else signature_of(x) for x in recorded]
        )
        windows = mel_bands(power_of(played) * response)
        return Races(windows, sample_bands, directions, np.array(self._unsampled, np.float32), onsets, shares[:, :-1])

    def _samples(self, part: Part, count: int) -> Floats:
        rng, length = self._rng, round(SAMPLE_S * RATE)
        takes = [part.takes[n] for n in rng.permutation(len(part.takes))]
        used = min(count, len(takes) - 1)
        self._spare.append(takes[:used] if self._steady else takes[used:])
        sounds = []
        for n in range(count if self._steady or rng.random() < 0.9 else rng.integers(1, count + 1)):
            miscut_s = rng.normal(0, 0.01) if rng.random() < 0.88 else rng.uniform(-0.12, 0.06)
            # Now and then somebody else's word has been filed as this player's call.
            stray = n >= used and rng.random() < (0.3 if self._steady else 0.04)
            voice = self._voice(part, self._cast.any_take(rng) if stray else takes[n % used], self._sample_styles)
            sounds.append(self._captured(_placed(voice, SAMPLE_LEAD_S + miscut_s, length)))
        return np.stack([sounds[n % len(sounds)] for n in range(count)])

    def _race(self) -> tuple[Floats, Floats, Floats]:
        rng, length = self._rng, round(WINDOW_S * RATE)
        onsets = np.full(len(self._parts), np.inf, np.float32)
        voices = np.zeros((len(self._parts), self._channels, length), np.float32)
        first = at = rng.uniform(0.06, 0.38)
        callers, follow_on = self._callers(), rng.random() < 0.14
        for order, place in enumerate(callers):
            part, (take, voice) = self._parts[place], self._call(place)
            early = order == 0 and rng.random() < 0.06  # The end of a call that has been dealt with.
            start = rng.uniform(-0.35, -0.06) if early else at
            voices[place] = _placed(voice, start, length) * 10 ** (rng.normal(0, 1) / 20)
            if follow_on:
                after = start + len(take.sound) / RATE / part.speed + rng.uniform(0, 0.25)
                word = take if rng.random() < 0.2 and not early else self._other_word(part)
                voices[place] += _placed(self._voice(part, word, self._play_styles), after, length)
            if not early:
                onsets[place] = at
                at += rng.uniform(0, 0.028) if rng.random() < 0.23 else np.exp(rng.uniform(np.log(0.042), np.log(0.5)))
        mix = voices.sum(axis=0) + self._distractions(first, length, calling=bool(callers))
        sound = self._captured(mix)
        end = min(WINDOW_S, first + rng.uniform(0.35, 0.9)) if rng.random() < 0.45 else WINDOW_S
        sound[:, round(end * RATE) :] = 0  # In play, a window is judged before all of it has been heard.
        onsets[onsets > end - 0.06] = np.inf
        power = _step_power(voices[:, 0])
        shares = power / (power.sum(axis=0) + _step_power(sound[0] - mix[0]).min() + 0.003 * power.max() + 1e-9)
        return sound, onsets, floats(shares * (np.arange(WINDOW_STEPS) * MODEL_STEP_S < end))

    def _call(self, place: int) -> tuple[Take, Floats]:
        """One of a part's few calls in play. Races share them, as an echo costs more than the rest of a race."""
        key = place, int(self._rng.integers(3))
        if key not in self._calls:
            take = self._spare[place][self._rng.integers(len(self._spare[place]))]
            self._calls[key] = take, self._voice(self._parts[place], take, self._play_styles)
        return self._calls[key]

    def _callers(self) -> list[int]:
        """The places of those who call, in order. Nobody calls two words at once."""
        rng = self._rng
        order = rng.permutation(len(self._parts) - (not self._unsampled and rng.random() > 0.04)).tolist()
        by_person = {self._parts[place].person: place for place in order}
        return list(by_person.values())[: rng.choice(5, p=(0.12, 0.17, 0.49, 0.17, 0.05))]

    def _distractions(self, first: float, length: int, *, calling: bool) -> Floats:
        """Other words where a call would be, talk in the background, slaps and cards."""
        rng, sound = self._rng, np.zeros((self._channels, length), np.float32)
        if rng.random() < (0.05 if calling else 0.9):
            at = first + calling * rng.uniform(-0.3, 0.4)
            for _ in range(rng.choice((1, 2, 3), p=(0.65, 0.25, 0.1))):
                part = self._parts[rng.integers(len(self._parts))]
                sound += _placed(self._voice(part, self._other_word(part), self._play_styles), at, length)
                at += rng.uniform(0.05, 0.45)
        if rng.random() < 0.14:
            sound += _placed(self._talk, rng.uniform(-0.3, 0.3), length) * 10 ** (rng.uniform(-26, -9) / 20)
        for _ in range(rng.choice(4, p=(0.76, 0.14, 0.07, 0.03))):
            sound += _placed(self._knock, first + rng.uniform(-0.3, 0.5), length) * 10 ** (rng.uniform(-22, 5) / 20)
        return sound

    @cached_property
    def _talk(self) -> Floats:
        talk = np.concatenate([self._cast.any_take(self._rng).sound for _ in range(4)])
        return self._heard(talk, self._room.seats(1)[0], 0)

    @cached_property
    def _knock(self) -> Floats:
        return self._heard(_KNOCKS[self._rng.integers(len(_KNOCKS))], self._room.seats(1)[0], 0)

    def _other_word(self, part: Part) -> Take:
        return self._cast.other_word(self._rng, part, {each.word for each in self._parts})

    def _voice(self, part: Part, take: Take, styles: tuple[float, ...]) -> Floats:
        rng = self._rng
        style = int(np.searchsorted(np.cumsum(styles), rng.random() * 0.999))
        level_db = self._levels_db[part.person] + rng.normal(2 * (style - 1), 1.8)
        colour = self._colours[part.person] * _COLOURS[rng.integers(len(_COLOURS))]
        speed = part.speed * np.exp(rng.normal(0, 0.012))
        return self._heard(spoken(rng, part, take, _EFFORTS[style]), self._seats[part.person], level_db, speed, colour)

    def _heard(self, dry: Floats, seat: Floats, level_db: float, speed: float = 1, colour: Floats | int = 1) -> Floats:
        """A sound as it reaches the microphone, with its loudest 100 ms at the given level."""
        spectrum = np.zeros(_SIZE // 2 + 1, np.complex64)
        stretched = 128 * fft.next_fast_len(round(_SIZE * speed / 128))
        played = fft.rfft(dry[: round(0.75 * stretched)], stretched)[: len(spectrum)]
        spectrum[: len(played)] = played
        wet = fft.irfft(fft.rfft(self._room.responses(seat), _SIZE) * (spectrum * colour))
        loudest = np.convolve(np.mean(wet[0].reshape(-1, _STEP) ** 2, axis=1), np.ones(5) / 5).max()
        return floats(wet * float(10 ** (level_db / 20) / np.sqrt(loudest + 1e-20)))

    def _captured(self, sound: Floats) -> Floats:
        """With the room's noise, automatic gain and clipping."""
        sound = sound + self._room.noise(sound.shape[1])
        if self._compression:
            power = np.mean(sound[0].reshape(-1, _STEP) ** 2, axis=1)
            held = np.convolve(power, 0.15 * 0.85 ** np.arange(20))[: len(power)]
            gain = (1 + held / 0.03) ** (-self._compression / 2)
            sound = sound * floats(np.interp(np.arange(sound.shape[1]) / _STEP - 0.5, np.arange(len(gain)), gain))
        return floats(np.clip(sound, -self._ceiling, self._ceiling))


def _placed(sound: Floats, onset_s: float, length: int) -> Floats:
    shift, placed = round(onset_s * RATE) - LEAD, np.zeros((len(sound), length), np.float32)
    piece = sound[:, max(0, -shift) : max(0, length - shift)]
    placed[:, max(0, shift) :][:, : piece.shape[1]] = piece
    return placed


def _step_power(sound: Floats) -> Floats:
    """With the treble lifted, so that an "s" counts."""
    lifted = sound.copy()
    lifted[..., 1:] -= 0.9 * sound[..., :-1]
    return floats(np.mean(lifted.reshape(*sound.shape[:-1], -1, _STEP) ** 2, axis=-1))
