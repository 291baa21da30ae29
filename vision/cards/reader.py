"""Finds the top cards in a picture or on one pile, and names them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from vision.cards.adaptation import Example, LearnedDeck
from vision.cards.classifier import Classification, classify, sigmoid, softmax
from vision.cards.finder import find_outlines, quarter_turns
from vision.cards.giant_indices import is_false_four
from vision.cards.occlusion import CLEAR_TOP, SAME_CARD, TOUCHING, settled
from vision.cards.reading import RANKS, SUITS, SURE, Floats, FoundCard, Reading
from vision.frame import Image
from vision.geometry import overlap

# A card is covered below this probability. Set on real photographs, whose figures hardly change near it.
SURE_TOP = 0.6
# The net is too sure of ranks on decks that are new to it; this is set on composed piles of real cards.
TEMPERATURE = 1.5
# The finder sees more of the pile than the reader does, so its score also counts, in logits, towards being on top.
# The weight is from a logistic fit on composed piles.
FINDER_WEIGHT, FINDER_EVEN = 4.0, 0.45
# An outline this unlikely to be a top card gets no second pass, and is not reported from a whole picture.
HOPELESS_TOP = 0.01
# How far a pass moves the corners, in card widths: no more are needed below the first; it counts below the second.
STAYS_PUT, WELL_AIMED = 0.04, 0.08
MOST_PASSES = 4
# One well-aimed pass this sure of rank and suit needs no second.
BEYOND_DOUBT = 0.995
# In card widths: the side of the crop round a pile, and how far its top card's middle may be from the pile's.
PILE_CROP, PILE_REACH = 3.8, 1.3
MOST_OUTLINES_OF_PILE = 3
# An unsure card that is this likely to be on top is read again with its long and short sides exchanged.
WORTH_TURNING = 0.15
TURNED_PROOF = 0.98  # the probability of its rank at which that reading replaces the first
SMALLEST_CARD_PX, SCALE_STEP = 42, 1.45
# A picture up to 720p with no card in it is searched again enlarged, so that cards too small to read get advice.
MOST_PIXELS_ENLARGED = 1280 * 720
# Cards in one picture are of a size. Far below the surest card's width, an "Ace" is one pip of another card.
LEAST_RELATIVE_WIDTH = 0.45
# Summed logits; one card gives at most MIRROR_VOTE, so that no one odd card decides.
MIRROR_VOTE, MIRROR_PROOF = 4.0, 7.0


class CardReader:
    """Finds and names cards, helped by the examples of a learned `deck`.

    Coordinates are always those of the picture given, mirrored or not.
    """

    def __init__(self, deck: list[Example] | None = None, mirrored: bool | None = None) -> None:
        self.mirrored = mirrored
        """None until a few cards have shown which way round the picture is; then it stays."""
        self._mirror_votes: dict[str, float] = {}
        self._deck = LearnedDeck(deck) if deck else None

    def for_another_camera(self) -> "CardReader":
        """A reader of the same deck that has yet to see which way round its pictures are."""
        reader = CardReader()
        reader._deck = self._deck
        return reader

    @property
    def seems_mirrored(self) -> bool:
        """The best guess so far."""
        return sum(self._mirror_votes.values()) > 0 if self.mirrored is None else self.mirrored

    def find(self, image: Image, card_px: float) -> list[FoundCard]:
        """Likely top cards, surest first, by the finder alone."""
        kept: list[FoundCard] = []
        for outline in find_outlines(image, card_px):
            if all(overlap(outline.corners, other.corners) < SAME_CARD for other in kept):
                kept.append(outline)
        return kept

    def name(self, image: Image, outline: FoundCard | Floats) -> Reading:
        """Reads the card within an outline, which may be a little off, and corrects the outline."""
        corners = np.asarray(outline.corners if isinstance(outline, FoundCard) else outline, np.float32)
        classifications = self._refine(image, corners)
        finder_vote = FINDER_WEIGHT * (outline.score - FINDER_EVEN) if isinstance(outline, FoundCard) else 0
        reading = self._reading(_mean_outline(corners, classifications), classifications, finder_vote)
        if self._deck is None and is_false_four(image, reading.outline, reading.rank_probs):
            unread = np.full_like(reading.rank_probs, 1 / len(RANKS))
            reading = replace(reading, rank_probs=unread, card=None, confidence=float(unread[0]))
        if self.mirrored is None and reading.top and reading.card:
            self._note_mirroring(reading.card, float(np.mean([each.mirrored for each in classifications])))
        return reading

    def read_pile(
        self, image: Image, centre_xy: Iterable[float], card_px: float, wanted: Callable[[Floats], bool] | None = None
    ) -> list[Reading]:
        """The likely top cards near one place, surest first. An outline that is not `wanted` is left unread."""
        centre = np.array(tuple(centre_xy), np.float32)
        side = round(PILE_CROP * card_px)
        corner = np.clip(centre - side / 2, 0, np.maximum(0, np.array(image.shape[1::-1]) - side)).astype(int)
        found = self.find(image[corner[1] :, corner[0] :][:side, :side], card_px)
        outlines = [FoundCard(each.corners + corner.astype(np.float32), each.score) for each in found]
        near = [each for each in outlines if np.linalg.norm(each.centre - centre) < PILE_REACH * card_px]
        chosen = [each for each in near[:MOST_OUTLINES_OF_PILE] if wanted is None or wanted(each.corners)]
        readings = settled([self.name(image, outline) for outline in chosen])
        if readings and readings[0].top_prob > WORTH_TURNING and readings[0].confidence < CLEAR_TOP:
            turned = (self.name(image, corners) for corners in quarter_turns(readings[0].outline))
            if better := next((each for each in turned if each.top and each.confidence > TURNED_PROOF), None):
                return [better, *(each for each in readings if overlap(each.outline, better.outline) < TOUCHING)]
        return readings

    def read_picture(self, image: Image) -> list[Reading]:
        """Cards of any size from about 35 px wide to filling the picture, surest top card first."""
        readings = self._read_at(image, _card_widths(image))
        if not any(each.top for each in readings) and image[..., 0].size <= MOST_PIXELS_ENLARGED:
            enlarged = self._read_at(image, [SMALLEST_CARD_PX / SCALE_STEP])
            readings = settled(readings + [each for each in enlarged if each.top_prob > CLEAR_TOP])
        least_width = next((each.width * LEAST_RELATIVE_WIDTH for each in readings if _is_clear(each)), 0)
        return [each for each in readings if each.width >= least_width]

    def _read_at(self, image: Image, widths: Iterable[float]) -> list[Reading]:
        outlines = [outline for card_px in widths for outline in self.find(image, card_px)]
        readings: list[Reading] = []
        for outline in sorted(outlines, key=lambda each: -each.score):
            if not any(_already_read(outline, reading) for reading in readings):
                readings.append(self.name(image, outline))
        return settled([reading for reading in readings if reading.top_prob > HOPELESS_TOP])

    def _refine(self, image: Image, corners: Floats) -> list[Classification]:
        """Classifies within each corrected outline until it stays put. Returns the well-aimed passes."""
        classifications = [classify(image, corners, bool(self.mirrored))]
        while len(classifications) < MOST_PASSES and not self._settles_it(classifications[-1]):
            last = classifications[-1]
            backwards = last.mirrored > 0 if self.mirrored is None else self.mirrored
            # Each pass is from the card's other end, so that its errors differ from the last one's.
            classifications.append(classify(image, np.roll(last.corners, 2, axis=0), backwards))
            if classifications[-1].moved < STAYS_PUT:
                break
        return [each for each in classifications[-2:-1] if each.moved < WELL_AIMED] + classifications[-1:]

    def _settles_it(self, seen: Classification) -> bool:
        top, rank, suit = sigmoid(seen.top), softmax(seen.rank).max(), softmax(seen.suit).max()
        plain = self._deck is None and (seen.mirrored > 0) == bool(self.mirrored) and seen.moved < WELL_AIMED
        return bool(top <= HOPELESS_TOP or (plain and top > CLEAR_TOP and min(rank, suit) > BEYOND_DOUBT))

    def _reading(self, corners: Floats, classifications: list[Classification], finder_vote: float) -> Reading:
        votes = [self._deck.adapt(each) for each in classifications] if self._deck else classifications
        temperature = 1 if self._deck else TEMPERATURE
        ranks = softmax(np.mean([each.rank for each in votes], axis=0) / temperature)
        suit_probs = softmax(np.mean([each.suit for each in votes], axis=0))
        rank_probs = ranks[:-1] + ranks[-1] / len(RANKS)
        suit = SUITS[suit_probs.argmax()] if suit_probs.max() >= SURE else "?"
        card = RANKS[rank_probs.argmax()] + suit if rank_probs.max() >= SURE else None
        top_prob = sigmoid(float(np.mean([each.top for each in classifications])) + finder_vote)
        confidence = float(rank_probs.max())
        return Reading(
            corners, rank_probs, suit_probs, top_prob, card, top_prob >= SURE_TOP, confidence, float(ranks[-1])
        )

    def _note_mirroring(self, card: str, logit: float) -> None:
        self._mirror_votes[card[:-1]] = float(np.clip(logit, -MIRROR_VOTE, MIRROR_VOTE))
        if abs(sum(self._mirror_votes.values())) >= MIRROR_PROOF:
            self.mirrored = self.seems_mirrored


def _mean_outline(given: Floats, classifications: list[Classification]) -> Floats:
    """The mean of the passes' outlines, starting from the same end as the one given."""
    both_ways = [(each.corners, np.roll(each.corners, 2, axis=0)) for each in classifications]
    aligned = [min(ways, key=lambda corners: float(np.abs(corners - given).sum())) for ways in both_ways]
    return np.asarray(np.mean(aligned, axis=0), np.float32)


def _is_clear(reading: Reading) -> bool:
    return reading.card is not None and reading.top_prob > CLEAR_TOP


def _card_widths(image: Image) -> Iterator[float]:
    width: float = SMALLEST_CARD_PX
    while width < 1.2 * min(image.shape[:2]):
        yield width
        width *= SCALE_STEP


def _already_read(outline: FoundCard, reading: Reading) -> bool:
    alike = 0.85 < outline.width / reading.width < 1.18
    return reading.top and alike and overlap(outline.corners, reading.outline) > SAME_CARD
