"""The players' sample calls, and the speaker model's scores of a sound against them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from snapref.hearing.frontend.ring_buffer import RingBuffer
from snapref.hearing.speaker.attribution import Attribution, attribute
from snapref.hearing.speaker.direction import Signature, signature_of
from snapref.hearing.speaker.features import WINDOW_S
from snapref.hearing.speaker.model import Part, Scores, score_window
from snapref.hearing.speaker.samples import Sample

TAKES_USED = 6
"""The latest of each player and word, so that shouts from play take over from calmer samples."""
MOST_PARTS = 6
"""The most that the model was trained on. Of more, the likeliest are scored again by themselves."""
LEAD_S = 0.2
"""A window starts this long before the sound. The model was trained on 0.06 to 0.38 s."""
OTHER_LEADS_S = (0.19, 0.13, 0.26)
"""Once the first onset is known, the scores of windows that start so long before it are averaged."""
FULL_TRUST = 4.0
"""The log odds, at the start and at most, that the players and the microphone are where the samples were taken."""
MOST_SURPRISE = 2.5
"""The most that one call takes from those log odds, so that it needs two to give up direction."""


@dataclass(frozen=True)
class Match:
    """A sound that is like the players' sample calls of a word."""

    word: str
    probability: float
    onset: float
    length_s: float
    """How long the samples of the word last."""
    level: bool
    """Two voices start it together."""


class Voices:
    """Each player's sample calls of each word."""

    def __init__(self, players: Sequence[str], *, directional: bool = True) -> None:
        """`players` are all who may call, with samples or without. Unless `directional`, channels are mixed first."""
        self._players = players
        self._directional = directional
        self._samples: list[tuple[str, str, Sample]] = []
        self._signatures: dict[tuple[str, int], Signature | None] = {}
        self.direction_trust = FULL_TRUST
        """Direction is used while this is positive. It falls when direction and voice disagree."""

    @property
    def words(self) -> list[str]:
        """The words of which there are samples."""
        return list(dict.fromkeys(word for _, word, _ in self._samples))

    def add(self, player: str, word: str, sample: Sample) -> None:
        """Takes one more sample."""
        self._samples.append((player, word, sample))
        self._signatures.clear()

    def remove(self, player: str, word: str, sample: Sample) -> None:
        """Forgets a sample that was added."""
        self._samples.remove((player, word, sample))
        self._signatures.clear()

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
        length_s = float(np.median([sample.length_s for _, said, sample in self._samples if said == word]))
        probability = scores.any_call * shares[word]
        return Match(word, probability, scores.onset, length_s, bool(scores.level.sum() > scores.clear.sum()))

    def callers(self, audio: RingBuffer, word: str, onset: float) -> Attribution | None:
        """Who called the word in the sound that starts near `onset`. None if there are no samples of it.

        Three looks are averaged: at all the samples, at them whatever their loudness, and at each player's likest one.
        """
        if not (parts := self._parts(audio, [word])):
            return None
        if sum(part.signature is not None for part in parts) > 1:
            self._weigh_direction(audio, onset - LEAD_S, parts)
        first = self._score(audio, onset - LEAD_S, parts).onset
        usual, shorter, longer = (first - lead_s for lead_s in OTHER_LEADS_S)
        looks = [self._score(audio, usual, parts), self._score(audio, shorter, parts, levelled=True)]
        looks.append(self._score(audio, longer, self._likest_samples(audio, usual, parts), levelled=True))
        scores = Scores.mean(looks)
        return attribute(scores, [part.player for part in parts], self._unsampled(parts))

    def _unsampled(self, parts: Sequence[Part]) -> list[str]:
        return [name for name in self._players if all(part.player != name for part in parts)]

    def _likest_samples(self, audio: RingBuffer, start: float, parts: Sequence[Part]) -> list[Part]:
        """Each part with only the sample that the sound is most like. A player may call in several very unlike ways."""
        singles = [[replace(part, samples=[sample]) for sample in part.samples] for part in parts]
        called = iter(self._score(audio, start, [each for own in singles for each in own], levelled=True).called)
        return [own[int(np.argmax([next(called) for _ in own]))] for own in singles]

    def _weigh_direction(self, audio: RingBuffer, start: float, parts: Sequence[Part]) -> None:
        """Notices players who have changed seats, or a microphone that has been turned.

        Direction multiplies each player's odds by some factor. The mean factor is how much likelier the sound would be
        if direction had nothing to do with who called.
        """
        both, by_voice = (self._score(audio, start, parts, directed=directed).first for directed in (True, False))
        surprise = float(np.log(np.mean((both + 0.01) / (by_voice + 0.01))))
        self.direction_trust = float(
            np.clip(self.direction_trust - min(surprise, MOST_SURPRISE), -FULL_TRUST, FULL_TRUST)
        )

    def _score(
        self,
        audio: RingBuffer,
        start: float,
        parts: Sequence[Part],
        *,
        directed: bool | None = None,
        levelled: bool = False,
    ) -> Scores:
        end = start + WINDOW_S
        sound = audio.channels(start, end) if self._directional else audio.mix(start, end)[:, None]
        if not (self.direction_trust > 0 if directed is None else directed):
            parts = [replace(part, signature=None) for part in parts]
        return score_window(sound, start, parts, unsampled=bool(self._unsampled(parts)), levelled=levelled)

    def _parts(self, audio: RingBuffer, words: Sequence[str]) -> list[Part]:
        channels = audio.channels(0, 0).shape[1] if self._directional else 1
        takes: dict[tuple[str, str], list[Sample]] = {}
        for player, word, sample in self._samples:
            if word in words:
                takes.setdefault((player, word), []).append(sample)
        return [
            Part(player, word, [sample.bands for sample in own[-TAKES_USED:]], self._signature(player, channels))
            for (player, word), own in takes.items()
        ]

    def _signature(self, player: str, channels: int) -> Signature | None:
        """A player's direction is the same whatever the word."""
        if (player, channels) not in self._signatures:
            own = [sample for name, _, sample in self._samples if name == player]
            self._signatures[player, channels] = direction_of(own, channels)
        return self._signatures[player, channels]


def direction_of(samples: Sequence[Sample], channels: int) -> Signature | None:
    """The signature of the latest samples that have so many channels, if there are any."""
    spectra = [sample.spectra for sample in samples if len(sample.spectra) == channels][-TAKES_USED:]
    return signature_of(np.stack(spectra)) if spectra else None
