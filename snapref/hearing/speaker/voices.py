"""The players' sample calls, and the speaker model's scores of a sound against them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import median

import numpy as np

from snapref.hearing.frontend.ring_buffer import RingBuffer
from snapref.hearing.speaker.attribution import Attribution, attribute
from snapref.hearing.speaker.direction_tracker import DirectionTracker
from snapref.hearing.speaker.features import SAMPLE_S, WINDOW_S
from snapref.hearing.speaker.model import Part, Scores, score_window
from snapref.hearing.speaker.samples import Sample, call_spectra

TAKES_USED = 6
"""The latest of each player and word, so that shouts from play take over from calmer samples."""
MOST_PARTS = 6
"""The most that the model was trained on. Of more, the likeliest are scored again by themselves."""
LEAD_S = 0.2
"""A window starts this long before the sound. The model was trained on 0.06 to 0.38 s."""
LOOK_LEADS_S = (0.28, 0.31, 0.25)
"""The same for the three looks that name a caller. They leave room for an "s" that is too faint to hear."""
ONSET_SLACK_S = 0.07
"""Those looks are placed by the start of the sound, but no further than this from the model's own onset."""
BY_VOICE = 0.95
"""The probability from which a call that its voice alone names teaches that player's direction."""
OTHER_VOICE, ALONE_S = 0.3, 0.12
"""Only the part of that call counts that comes before any other voice this probable, and it must be this long."""


@dataclass(frozen=True)
class Match:
    """A sound that is like the players' sample calls of a word."""

    word: str
    probability: float
    onset: float
    level: bool
    """Two voices start it together."""
    voices: float
    """The expected number of players who call."""


class Voices:
    """Each player's sample calls of each word."""

    def __init__(self, players: Sequence[str], *, directional: bool = True) -> None:
        """`players` are all who may call, with samples or without. Unless `directional`, channels are mixed first."""
        self._players = players
        self._directional = directional
        self._samples: list[tuple[str, str, Sample]] = []
        self._doublings: dict[tuple[str, str], float] = {}
        self.directions = DirectionTracker()

    @property
    def words(self) -> list[str]:
        """The words of which there are samples."""
        return list(dict.fromkeys(word for _, word, _ in self._samples))

    def add(self, player: str, word: str, sample: Sample) -> None:
        """Takes one more sample."""
        self._samples.append((player, word, sample))
        self._doublings.clear()
        self.directions.add_sample(player, sample.spectra)

    def remove(self, player: str, word: str, sample: Sample) -> None:
        """Forgets a sample that was added."""
        self._samples.remove((player, word, sample))
        self._doublings.clear()
        self.directions.remove_sample(sample.spectra)

    def length_s(self, word: str) -> float:
        """How long the samples of a word usually last."""
        return median(sample.length_s for _, said, sample in self._samples if said == word)

    def match(self, audio: RingBuffer, onset: float) -> Match | None:
        """The word that the sound starting near `onset` is most like. None if there are no samples."""
        if not (parts := self._parts(audio, self.words)):
            return None
        scores = self._score(audio, onset - LEAD_S, parts)
        if len(parts) > MOST_PARTS:
            parts = [parts[place] for place in np.argsort(-scores.called)[:MOST_PARTS]]
            scores = self._score(audio, onset - LEAD_S, parts)
        shares = {word: float(scores.first[[part.word == word for part in parts]].sum()) for word in self.words}
        word = max(shares, key=shares.__getitem__)
        level = bool(scores.level.sum() > scores.clear.sum())
        return Match(word, scores.any_call * shares[word], scores.onset, level, float(scores.called.sum()))

    def callers(self, audio: RingBuffer, word: str, onset: float) -> Attribution | None:
        """Who called the word in the sound that starts near `onset`. None if there are no samples of it.

        Three looks are averaged: at all the samples, at them whatever their loudness, and at each player's likest one.
        """
        if not (parts := self._parts(audio, [word])):
            return None
        first = self._score(audio, onset - LEAD_S, parts).onset
        onset = min(max(onset, first - ONSET_SLACK_S), first + ONSET_SLACK_S)
        plain, levelled, likest = (onset - lead_s for lead_s in LOOK_LEADS_S)
        looks = [self._score(audio, plain, parts), self._score(audio, levelled, parts, levelled=True)]
        looks.append(self._score(audio, likest, self._likest_samples(audio, likest, parts)))
        players = [part.player for part in parts]
        return attribute(Scores.mean(looks), players, self._unsampled(parts), partial(self._doubling, parts))

    def follow_directions(self, audio: RingBuffer, word: str, onset: float) -> None:
        """Learns what a finished call shows of where the players now are.

        Direction multiplies each player's odds by some factor. The mean factor is how much likelier the sound would be
        if direction had nothing to do with who called.
        """
        if self._channels(audio) < 2 or not (parts := self._parts(audio, [word])):
            return
        by_voice = self._score(audio, onset - LEAD_S, [replace(part, signature=None) for part in parts])
        both = self._score(audio, onset - LEAD_S, parts)
        self.directions.weigh(float(np.log(np.mean((both.first + 0.01) / (by_voice.first + 0.01)))))
        place = int(by_voice.clear.argmax())
        others = (by_voice.called >= OTHER_VOICE) & (np.arange(len(parts)) != place)
        alone_s = float(by_voice.onsets[others].min(initial=SAMPLE_S))
        if by_voice.clear[place] >= BY_VOICE and alone_s >= ALONE_S:
            self.directions.add_call(parts[place].player, call_spectra(audio, by_voice.onset, alone_s))

    def _unsampled(self, parts: Sequence[Part]) -> list[str]:
        return [name for name in self._players if all(part.player != name for part in parts)]

    def _doubling(self, parts: Sequence[Part], place: int) -> float:
        """The usual odds of a dead heat that the model gives one of a part's samples, when that is left out of them."""
        own = parts[place]
        if (key := (own.player, own.word)) not in self._doublings:
            odds = []
            for sample in [each for *whose, each in self._samples if tuple(whose) == key][-TAKES_USED:]:
                rest = replace(own, samples=[each for each in own.samples if each is not sample.bands] or own.samples)
                sound = sample.sound.samples if self._directional else sample.mix[:, None]
                scores = score_window(sound, 0.0, [rest if each is own else each for each in parts], unsampled=False)
                odds.append(float(scores.level.sum() / scores.clear.sum()))
            self._doublings[key] = median(odds)
        return self._doublings[key]

    def _likest_samples(self, audio: RingBuffer, start: float, parts: Sequence[Part]) -> list[Part]:
        """Each part with only the sample that the sound is most like. A player may call in several very unlike ways."""
        singles = [[replace(part, samples=[sample]) for sample in part.samples] for part in parts]
        called = iter(self._score(audio, start, [each for own in singles for each in own], levelled=True).called)
        return [own[int(np.argmax([next(called) for _ in own]))] for own in singles]

    def _score(self, audio: RingBuffer, start: float, parts: Sequence[Part], *, levelled: bool = False) -> Scores:
        end = start + WINDOW_S
        sound = audio.channels(start, end) if self._directional else audio.mix(start, end)[:, None]
        return score_window(sound, start, parts, unsampled=bool(self._unsampled(parts)), levelled=levelled)

    def _channels(self, audio: RingBuffer) -> int:
        return audio.channels(0, 0).shape[1] if self._directional else 1

    def _parts(self, audio: RingBuffer, words: Sequence[str]) -> list[Part]:
        channels, signature = self._channels(audio), self.directions.signature
        takes: dict[tuple[str, str], list[Sample]] = {}
        for player, word, sample in self._samples:
            if word in words:
                takes.setdefault((player, word), []).append(sample)
        return [
            Part(player, word, [sample.bands for sample in own[-TAKES_USED:]], signature(player, channels))
            for (player, word), own in takes.items()
        ]
