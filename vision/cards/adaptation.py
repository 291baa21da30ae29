"""Learn my deck: a linear correction to the reader net's votes, fitted to variations of the cards that were shown."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.cards.classifier import MIRROR_ORDER, Classification, classify, softmax
from vision.cards.patches import CARD_CORNERS, PAPER_LEVEL, PATCH_HEIGHT, PATCH_WIDTH, flatten
from vision.cards.reading import RANKS, SUITS, Floats
from vision.frame import Image

VARIATIONS = 1300
FIT_STEPS, FIT_RATE, WEIGHT_DECAY = 300, 0.3, 0.003
NO_RANK = len(RANKS)
COURTS = slice(RANKS.index("J"), NO_RANK)
PICTURED_RANKS = ("A", "J", "Q", "K")


@dataclass(frozen=True, eq=False)
class Shown:
    """A card that the family showed, such as "QH", with the outline that the reader found for it."""

    card: str
    image: Image
    outline: Floats


@dataclass(frozen=True, eq=False)
class Example:
    """One card of a learned deck."""

    card: str
    patch: Image
    """The card flattened, the right way round."""

    @staticmethod
    def of(shown: Shown, mirrored: bool) -> "Example":
        """The example for a card that was shown to a camera which may be `mirrored`."""
        order = MIRROR_ORDER if mirrored else [0, 1, 2, 3]
        return Example(shown.card, flatten(shown.image, np.asarray(shown.outline, np.float32)[order]))


class LearnedDeck:
    """A correction to the reader net's scores for one deck. Fitting it takes some seconds."""

    def __init__(self, examples: list[Example]) -> None:
        rng = np.random.default_rng(0)
        one_suit = len({each.card[-1] for each in examples}) < len(SUITS)
        # Number cards that are read without any learning show that this is no picture deck.
        self._indices_only = one_suit and _mostly_read(examples, RANKS[1:10])
        cards, classifications = zip(*self._variations(rng, examples, one_suit), strict=True)
        self._trust = 1.0 if _mostly_read(examples, RANKS[RANKS.index("J") :]) else 0.15
        raw = np.array([self._raw_features(each) for each in classifications])
        self._mean, self._spread = raw.mean(axis=0), raw.std(axis=0).mean() * np.sqrt(raw.shape[1]) / 4
        features = (raw - self._mean) / self._spread
        ranks = np.array([RANKS.index(card[:-1]) if card else NO_RANK for card in cards])
        self._rank_weights = _fit(features, np.array([self._tempered(each.rank) for each in classifications]), ranks)
        self._suit_weights = np.zeros((features.shape[1], len(SUITS)), np.float32)
        if not one_suit:
            suits, named = np.array([SUITS.index(card[-1]) for card in cards if card]), ranks != NO_RANK
            self._suit_weights = _fit(features[named], np.array([each.suit for each in classifications])[named], suits)

    def adapt(self, seen: Classification) -> Classification:
        """The classification with its rank and suit scores corrected."""
        features = (self._raw_features(seen) - self._mean) / self._spread
        return replace(
            seen,
            rank=self._tempered(seen.rank) + features @ self._rank_weights,
            suit=seen.suit + features @ self._suit_weights,
        )

    def _tempered(self, logits: Floats) -> Floats:
        """Where the net mixes up this deck's courts, its own opinion of which is which counts for little."""
        tempered, likeliest = logits.copy(), logits[COURTS].max()
        tempered[COURTS] = likeliest + self._trust * (logits[COURTS] - likeliest)
        return tempered

    def _raw_features(self, seen: Classification) -> Floats:
        """The other suits' courts have other figures, so from one suit only the indices can be learned."""
        indices: Floats = seen.index_features.sum(axis=0)
        return indices if self._indices_only else np.concatenate([indices, seen.whole_features])

    def _variations(
        self, rng: np.random.Generator, examples: list[Example], one_suit: bool
    ) -> Iterator[tuple[str | None, Classification]]:
        pictured = [each for each in examples if each.card[:-1] in PICTURED_RANKS]
        pool = examples + pictured * 4
        for number in range(VARIATIONS):
            example = pool[number % len(pool)]
            patch, card = example.patch.copy(), example.card
            if self._indices_only and example in pictured:
                if rng.random() < 0.8:
                    patch = _on_another_figure(rng, patch, pictured[rng.integers(len(pictured))].patch)
                if rng.random() < 0.12:
                    yield None, _classify_shaken(rng, _without_indices(patch))
                    continue
            yield card, _classify_shaken(rng, _in_other_ink(patch, card) if one_suit and rng.random() < 0.5 else patch)


def _mostly_read(examples: list[Example], ranks: tuple[str, ...]) -> bool:
    chosen = [each for each in examples if each.card[:-1] in ranks]
    right = sum(classify(each.patch, CARD_CORNERS).rank.argmax() == RANKS.index(each.card[:-1]) for each in chosen)
    return bool(right > len(chosen) / 2)


def _on_another_figure(rng: np.random.Generator, patch: Image, other: Image) -> Image:
    """Keeps the card's letters, and changes all that may differ in another suit: the figure and the pips."""
    mixed = other[:, :: rng.choice([1, -1])].copy()
    rows, columns = rng.integers(33, 42), rng.integers(29, 35)
    for _ in range(2):
        for x, y in ((21, 44), (38, 30)):
            if rng.random() < 0.6:
                blot = np.array([(0, -8), (7, 0), (0, 8), (-7, 0)]) + rng.integers(-3, 4, (4, 2)) + (x, y)
                cv2.circle(mixed, (x, y), 8, (PAPER_LEVEL,) * 3, -1)
                cv2.fillPoly(mixed, [blot.astype(np.int32)], (40, 40, int(rng.choice([40, 200]))))
        mixed[:rows, :columns], mixed[:rows, -columns:] = patch[:rows, :columns], patch[:rows, -columns:]
        mixed, patch = mixed[::-1, ::-1].copy(), patch[::-1, ::-1]
    return mixed


def _without_indices(patch: Image) -> Image:
    """Like a Joker, which must not become a court card."""
    patch[14:-14, 14:31] = patch[14:-14, 81:-14] = PAPER_LEVEL
    return patch


def _in_other_ink(patch: Image, card: str) -> Image:
    """Red for black and black for red."""
    green = patch[..., 1]
    red = green if card[-1] in "HD" else cv2.convertScaleAbs(green, alpha=0.25, beta=0.75 * PAPER_LEVEL)
    return np.dstack([green, green, red]).astype(np.uint8)


def _classify_shaken(rng: np.random.Generator, patch: Image) -> Classification:
    """The card as it might be seen in play: smaller, a little off its outline, a finger on one corner."""
    if rng.random() < 0.25:
        skin = (np.array([0.6, 0.75, 1]) * rng.uniform(80, 220)).tolist()
        tip = (int(rng.integers(5, 30)), int(rng.integers(5, 35)))
        patch = np.asarray(cv2.circle(patch.copy(), tip, int(rng.integers(18, 32)), skin, -1), np.uint8)
    scale = rng.uniform(0.55, 1)
    size = (round(PATCH_WIDTH * scale), round(PATCH_HEIGHT * scale))
    small = np.asarray(cv2.resize(patch, size, interpolation=cv2.INTER_AREA), np.uint8)
    corners = (np.roll(CARD_CORNERS, 2 * rng.integers(2), axis=0) + rng.normal(0, 1.2, (4, 2))) * scale
    return classify(small, corners.astype(np.float32))


def _fit(features: Floats, logits: Floats, labels: NDArray[np.intp]) -> Floats:
    """Softmax regression on top of the net's own logits, by gradient descent with momentum."""
    wanted = np.eye(logits.shape[1], dtype=np.float32)[labels]
    weights = velocity = np.zeros((features.shape[1], logits.shape[1]), np.float32)
    for _ in range(FIT_STEPS):
        slope = features.T @ (softmax(logits + features @ weights) - wanted) / len(labels) + WEIGHT_DECAY * weights
        velocity = 0.9 * velocity - FIT_RATE * slope
        weights = weights + velocity
    return weights
