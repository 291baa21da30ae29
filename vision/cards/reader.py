"""Finds the top cards in a picture or on one pile, and names them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from vision.cards.finder import find_outlines, overlap
from vision.cards.glance import Glance, glance, sigmoid, softmax
from vision.cards.learned import LearnedDeck
from vision.cards.reading import RANKS, SUITS, Floats, Outline, Reading
from vision.frame import Image

SURE_RANK, SURE_SUIT, SURE_TOP = 0.8, 0.8, 0.5
TEMPERATURE = 1.0
# An outline this unlikely to be a top card gets no second glance, and is not reported from a whole picture.
HOPELESS_TOP = 0.01
# How far a glance moves the corners, in card widths: no more are needed below the first; it counts below the second.
STAYS_PUT, WELL_AIMED = 0.04, 0.08
MOST_GLANCES = 4
# Shares of an outline: neighbours' outlines may overlap by the first, and two of one card overlap by the second.
TOUCHING, SAME_CARD = 0.08, 0.8
# In card widths: the side of the crop round a pile, and how far its top card's middle may be from the pile's.
PILE_CROP, PILE_REACH = 3.7, 1.25
MOST_OUTLINES_OF_PILE = 3
SMALLEST_CARD_PX, SCALE_STEP = 42, 1.45
# Summed logits; one card gives at most MIRROR_VOTE, so that no one odd card decides.
MIRROR_VOTE, MIRROR_PROOF = 4.0, 7.0


class CardReader:
    """`deck` is a file made by `learn_deck`. Coordinates are always those of the picture given, mirrored or not."""

    def __init__(self, deck: Path | None = None, mirrored: bool | None = None) -> None:
        self.mirrored = mirrored
        """None until a few cards have shown which way round the picture is; then it stays."""
        self._mirror_votes: dict[str, float] = {}
        self._deck = LearnedDeck.load(deck) if deck else None

    def for_another_camera(self) -> "CardReader":
        """A reader of the same deck that has yet to see which way round its pictures are."""
        reader = CardReader()
        reader._deck = self._deck
        return reader

    @property
    def seems_mirrored(self) -> bool:
        """The best guess so far."""
        return sum(self._mirror_votes.values()) > 0 if self.mirrored is None else self.mirrored

    def find(self, image: Image, card_px: float) -> list[Outline]:
        """Likely top cards, surest first, by the finder alone."""
        kept: list[Outline] = []
        for outline in find_outlines(image, card_px):
            if all(overlap(outline.corners, other.corners) < SAME_CARD for other in kept):
                kept.append(outline)
        return kept

    def name(self, image: Image, outline: Outline | Floats) -> Reading:
        """Reads the card within an outline, which may be a little off, and mends the outline."""
        corners = np.asarray(outline.corners if isinstance(outline, Outline) else outline, np.float32)
        glances = self._home_in(image, corners)
        reading = self._reading(glances)
        if self.mirrored is None and reading.top and reading.card:
            self._note_mirroring(reading.card, float(np.mean([each.mirrored for each in glances])))
        return reading

    def read_pile(self, image: Image, centre_xy: Iterable[float], card_px: float) -> list[Reading]:
        """The likely top cards near one place, surest first."""
        centre = np.array(tuple(centre_xy), np.float32)
        side = round(PILE_CROP * card_px)
        left, top = np.clip(centre - side / 2, 0, np.maximum(0, np.array(image.shape[1::-1]) - side)).astype(int)
        found = self.find(image[top : top + side, left : left + side], card_px)
        outlines = [Outline(each.corners + np.array([left, top], np.float32), each.score) for each in found]
        near = [each for each in outlines if np.linalg.norm(each.centre - centre) < PILE_REACH * card_px]
        return settled([self.name(image, outline) for outline in near[:MOST_OUTLINES_OF_PILE]])

    def read_picture(self, image: Image) -> list[Reading]:
        """Cards of any size from about 35 px wide to filling the picture, surest top card first."""
        outlines = [outline for card_px in _card_widths(image) for outline in self.find(image, card_px)]
        readings: list[Reading] = []
        for outline in sorted(outlines, key=lambda each: -each.score):
            if not any(_already_read(outline, reading) for reading in readings):
                readings.append(self.name(image, outline))
        return settled([reading for reading in readings if reading.top_prob > HOPELESS_TOP])

    def _home_in(self, image: Image, corners: Floats) -> list[Glance]:
        """Glances again within each mended outline until it stays put, and returns the glances that were well aimed."""
        glances = [glance(image, corners, bool(self.mirrored))]
        while len(glances) < MOST_GLANCES and sigmoid(glances[-1].top) > HOPELESS_TOP:
            last = glances[-1]
            backwards = last.mirrored > 0 if self.mirrored is None else self.mirrored
            # Each glance is from the card's other end, so that its errors differ from the last one's.
            glances.append(glance(image, np.roll(last.corners, 2, axis=0), backwards))
            if glances[-1].moved < STAYS_PUT:
                break
        return [each for each in glances[-2:-1] if each.moved < WELL_AIMED] + glances[-1:]

    def _reading(self, glances: list[Glance]) -> Reading:
        corners = (glances[-1].corners + np.roll(glances[0].corners, 2 * (len(glances) - 1), axis=0)) / 2
        votes = [self._deck.adapt(each) for each in glances] if self._deck else glances
        ranks = softmax(np.mean([each.rank for each in votes], axis=0) / TEMPERATURE)
        suit_probs = softmax(np.mean([each.suit for each in votes], axis=0) / TEMPERATURE)
        rank_probs = ranks[:-1] + ranks[-1] / len(RANKS)
        suit = SUITS[suit_probs.argmax()] if suit_probs.max() >= SURE_SUIT else "?"
        card = RANKS[rank_probs.argmax()] + suit if rank_probs.max() >= SURE_RANK else None
        top_prob = sigmoid(float(np.mean([each.top for each in glances])))
        confidence = float(rank_probs.max())
        return Reading(
            corners, rank_probs, suit_probs, top_prob, card, top_prob >= SURE_TOP, confidence, float(ranks[-1])
        )

    def _note_mirroring(self, card: str, logit: float) -> None:
        self._mirror_votes[card[:-1]] = float(np.clip(logit, -MIRROR_VOTE, MIRROR_VOTE))
        if abs(sum(self._mirror_votes.values())) >= MIRROR_PROOF:
            self.mirrored = self.seems_mirrored


def _card_widths(image: Image) -> Iterator[float]:
    width: float = SMALLEST_CARD_PX
    while width < 1.2 * min(image.shape[:2]):
        yield width
        width *= SCALE_STEP


def _already_read(outline: Outline, reading: Reading) -> bool:
    alike = 0.85 < outline.width / reading.width < 1.18
    return reading.top and alike and overlap(outline.corners, reading.outline) > SAME_CARD


def settled(readings: list[Reading]) -> list[Reading]:
    """Keeps one reading of each card, and of cards that overlap calls at most one the top."""
    kept: list[Reading] = []
    for reading in sorted(readings, key=lambda each: -each.top_prob):
        shares = [overlap(reading.outline, other.outline) for other in kept if other.top]
        if max(shares, default=0) <= TOUCHING:
            kept.append(reading)
        elif max(shares) < SAME_CARD:
            kept.append(replace(reading, top=False, top_prob=reading.top_prob * (1 - kept[0].top_prob)))
    return sorted(kept, key=lambda each: -each.top_prob)
