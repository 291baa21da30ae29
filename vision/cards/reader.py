"""Finds the top cards in a picture or on one pile, and names them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from vision.cards.adaptation import Example, LearnedDeck
from vision.cards.classifier import Classification, classify, sigmoid, softmax
from vision.cards.finder import FAINT_SCORE, LEAST_SCORE, find_outlines, in_each_corner, quarter_turns
from vision.cards.language import CourtLanguage
from vision.cards.occlusion import CLEAR_TOP, SAME_CARD, TOUCHING, settled
from vision.cards.picture_outlines import DeckShape, held_to_edges
from vision.cards.reading import GOOD_EDGE, RANKS, SUITS, SURE, SURE_TOP, Floats, FoundCard, Reading
from vision.frame import Image
from vision.geometry import overlap

# The net is too sure of ranks on decks that are new to it, and more so the more of the card is hidden.
TEMPERATURE, HIDDEN_TEMPERATURE = 1.2, 1.2
# The finder sees more of the pile than the reader does, so its score also counts, in logits, towards being on top.
# The weight is from a logistic fit on composed piles.
FINDER_WEIGHT, FINDER_EVEN, FINDER_SURE = 4.0, 0.45, 1.2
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
SEVERAL_CARDS = 1.2  # times the area of the last card on a pile, from which an outline takes in more than one
SMALLEST_CARD_PX, SCALE_STEP = 42, 1.45
# A picture up to 720p with no card in it is searched again enlarged, so that cards too small to read get advice.
MOST_PIXELS_ENLARGED = 1280 * 720
# Cards in one picture are of a size. Far below the surest card's width, an "Ace" is one pip of another card.
# Far above an ordinary card's, a "picture card" is a mat.
LEAST_RELATIVE_WIDTH = 0.45
# A doubtful outline with less of the clear cards' area than this is of the part of a buried card that shows.
PART_OF_A_CARD = 0.65
PANEL = 0.4  # the same for any outline; the panel of a card with giant indices has about a quarter
# Summed logits; one card gives at most MIRROR_VOTE, so that no one odd card decides.
MIRROR_VOTE, MIRROR_PROOF = 4.0, 7.0
MIRROR_RARITY = 1.2  # few cards are mirrored in training, so the net leans this far against it on an ace or an 8
# The index and the pips disagree when each is this sure of another number.
DISAGREEING = 0.7
NUMBERS = range(RANKS.index("J"))

AddsTable = Callable[[Floats, Floats], bool]
"""Whether what the first outline adds to the second is bare table, whose pattern can pass for a card's edges."""


class CardReader:
    """Finds and names cards, helped by the examples of a learned `deck`.

    Coordinates are always those of the picture given, mirrored or not.
    """

    def __init__(self, deck: list[Example] | None = None, mirrored: bool | None = None) -> None:
        self.mirrored = mirrored
        """None until a few cards have shown which way round the picture is; then it stays."""
        self._mirror_votes: dict[str, float] = {}
        self._deck = LearnedDeck(deck) if deck else None
        self._language, self._shape = CourtLanguage(), DeckShape()
        self._last_on_a_pile: Floats | None = None

    def for_another_camera(self) -> "CardReader":
        """A reader of the same deck that has yet to see which way round its pictures are."""
        reader = CardReader()
        reader._deck, reader._language, reader._shape = self._deck, self._language, self._shape
        return reader

    @property
    def seems_mirrored(self) -> bool:
        """The best guess so far."""
        return sum(self._mirror_votes.values()) > 0 if self.mirrored is None else self.mirrored

    def find(self, image: Image, card_px: float, least_score: float = LEAST_SCORE) -> list[FoundCard]:
        """Likely top cards, surest first, by the finder alone. A faint outline counts only where there is no other."""
        kept: list[FoundCard] = []
        for outline in find_outlines(image, card_px, least_score):
            rivals = _alike if outline.score > LEAST_SCORE else _touch
            if not any(rivals(outline.corners, other.corners) for other in kept):
                kept.append(outline)
        return kept

    def name(self, image: Image, outline: FoundCard | Floats) -> Reading:
        """Reads the card within an outline, which may be a little off, and corrects the outline."""
        corners = np.asarray(outline.corners if isinstance(outline, FoundCard) else outline, np.float32)
        classifications = self._refine(image, corners)
        finder_vote = FINDER_WEIGHT * (outline.score - FINDER_EVEN) if isinstance(outline, FoundCard) else 0
        reading = self._reading(_mean_outline(corners, classifications), classifications, finder_vote)
        if finder_vote > FINDER_SURE and not reading.top:  # the two nets disagree, so the other end gets a look too
            again = self._refine(image, np.roll(corners, 2, axis=0))
            second = self._reading(_mean_outline(corners, again), again, finder_vote)
            reading, classifications = (second, again) if second.top_prob > CLEAR_TOP else (reading, classifications)
        if reading.picture_prob > 0.5 and reading.top_prob > HOPELESS_TOP:
            reading = held_to_edges(image, reading)
        if _is_clear(reading):
            self._language.note(_mean_probs(each.letter for each in classifications))
        if self.mirrored is None and reading.top and reading.card:
            self._note_mirroring(reading.card, float(np.mean([each.mirrored for each in classifications])))
        return reading

    def read_pile(
        self,
        image: Image,
        centre_xy: Iterable[float],
        card_px: float,
        wanted: Callable[[Floats], bool] | None = None,
        adds_table: AddsTable | None = None,
    ) -> list[Reading]:
        """The likely top cards near one place, surest first. An outline that is not `wanted` is left unread."""
        centre = np.array(tuple(centre_xy), np.float32)
        side = round(PILE_CROP * card_px)
        corner = np.clip(centre - side / 2, 0, np.maximum(0, np.array(image.shape[1::-1]) - side)).astype(int)
        crop = image[corner[1] :, corner[0] :][:side, :side]
        found = self.find(crop, card_px, FAINT_SCORE if self._shape.known else LEAST_SCORE)
        outlines = [FoundCard(each.corners + corner.astype(np.float32), each.score) for each in found]
        near = [each for each in outlines if np.linalg.norm(each.centre - centre) < PILE_REACH * card_px]
        chosen = [each for each in near[:MOST_OUTLINES_OF_PILE] if wanted is None or wanted(each.corners)]
        readings = self._read_outlines(image, chosen, adds_table, self._last_on_a_pile)
        if readings and readings[0].card and _is_clear(readings[0]):
            self._last_on_a_pile = readings[0].outline
        return readings

    def read_table(self, image: Image, card_px: float) -> list[Reading]:
        """The cards of about one width in a whole picture, surest top card first."""
        return self._read_at(image, [card_px])

    def read_picture(self, image: Image) -> list[Reading]:
        """Cards of any size from about 35 px wide to filling the picture, surest top card first."""
        readings = self._read_at(image, _card_widths(image))
        if not any(each.top for each in readings) and image[..., 0].size <= MOST_PIXELS_ENLARGED:
            enlarged = self._read_at(image, [SMALLEST_CARD_PX / SCALE_STEP])
            readings = settled(readings + [each for each in enlarged if each.top_prob > CLEAR_TOP])
        clear = sorted(filter(_is_clear, readings), key=lambda each: each.card is None)
        if not clear:
            return readings
        least, most = clear[0].width * LEAST_RELATIVE_WIDTH, clear[0].width / LEAST_RELATIVE_WIDTH
        usual_area = float(np.median([cv2.contourArea(each.outline) for each in clear]))
        if any(each.top and cv2.contourArea(each.outline) < PANEL * usual_area for each in readings):
            # A panel that is printed on a card seems to lie on it, so the cards are read again at their own size.
            again = self._read_at(image, _card_widths(image), PANEL * usual_area)
            readings = [each for each in again if cv2.contourArea(each.outline) >= PANEL * usual_area]
        sized = (
            each for each in readings if each.width >= least and (each.card or not clear[0].card or each.width < most)
        )
        return [replace(each, top=False) if _is_a_part(each, usual_area) else each for each in sized]

    def _read_at(self, image: Image, widths: Iterable[float], least_area: float = 0) -> list[Reading]:
        found = (outline for card_px in widths for outline in self.find(image, card_px))
        outlines = [outline for outline in found if cv2.contourArea(outline.corners) >= least_area]
        return [each for each in self._read_outlines(image, outlines) if each.top_prob > HOPELESS_TOP]

    def _read_outlines(
        self, image: Image, outlines: list[FoundCard], adds_table: AddsTable | None = None, last: Floats | None = None
    ) -> list[Reading]:
        """The one way in which piles are read, in a photograph or in a game, where `last` outlines the card before."""
        readings: list[Reading] = []
        for outline in sorted(outlines, key=lambda each: -each.score):
            if not any(_already_read(outline, reading) for reading in readings):
                readings.append(self.name(image, outline))
        readings = settled(readings)
        for doubtful in [each for place, each in enumerate(readings) if self._is_worth_turning(each, readings[:place])]:
            turned = (self.name(image, corners) for corners in _other_outlines(doubtful.outline, last))
            if better := next((each for each in turned if each.top and each.confidence > TURNED_PROOF), None):
                readings = [better, *(each for each in readings if overlap(each.outline, better.outline) < TOUCHING)]
        mended = [self._shape.mended(image, each, partial(self.name, image)) for each in readings]
        readings = _adopted(readings, mended, adds_table)
        look = partial(self._look, image)
        mended = [
            each if _lies_under(each, readings[:place]) else self._shape.found_again(image, each, look)
            for place, each in enumerate(readings)
        ]
        readings = _adopted(readings, mended, adds_table)
        for reading in (each for each in readings if each.top):
            self._shape.note(reading)
        return sorted(readings, key=lambda each: -each.top_prob)

    def _is_worth_turning(self, reading: Reading, likelier: list[Reading]) -> bool:
        """Whether the likeliest top card of a pile is unsure. Seen sideways, a slanted card looks like a picture."""
        picture = reading.picture_prob > CLEAR_TOP and (self._shape.known or reading.is_round)
        unsure = reading.top_prob > WORTH_TURNING and reading.confidence < CLEAR_TOP and not picture
        return unsure and not _lies_under(reading, [each for each in likelier if each.top])

    def _look(self, image: Image, corners: Floats) -> Reading:
        """Reads within an outline, and leaves it as it is."""
        return self._reading(corners, [classify(image, corners, bool(self.mirrored))], 0)

    def _refine(self, image: Image, corners: Floats) -> list[Classification]:
        """Classifies within each corrected outline until it stays put. Returns the well-aimed passes."""
        classifications = [classify(image, corners, bool(self.mirrored))]
        while len(classifications) < MOST_PASSES and not self._settles_it(classifications[-1]):
            last = classifications[-1]
            backwards = last.mirrored > 0 > last.picture if self.mirrored is None else self.mirrored
            # Each pass is from the card's other end, so that its errors differ from the last one's.
            classifications.append(classify(image, np.roll(last.corners, 2, axis=0), backwards))
            if classifications[-1].moved < STAYS_PUT:
                break
        return [each for each in classifications[-2:-1] if each.moved < WELL_AIMED] + classifications[-1:]

    def _settles_it(self, seen: Classification) -> bool:
        top, rank, suit = sigmoid(seen.top), softmax(seen.rank)[:-1].max(), softmax(seen.suit).max()
        plain = self._deck is None and (seen.mirrored > 0) == bool(self.mirrored) and seen.moved < WELL_AIMED
        named = plain and min(rank, suit) > BEYOND_DOUBT
        picture = self._shape.known and sigmoid(seen.picture) > CLEAR_TOP and seen.moved < STAYS_PUT
        return bool(top <= HOPELESS_TOP or (top > CLEAR_TOP and (named or picture)))

    def _reading(self, corners: Floats, classifications: list[Classification], finder_vote: float) -> Reading:
        votes = [self._deck.adapt(each) for each in classifications] if self._deck else classifications
        is_round, shown = classifications[-1].round > 0, classifications[-1].shown
        temperature = 1 if self._deck else TEMPERATURE + HIDDEN_TEMPERATURE * (1 - shown.share(corners, is_round))
        ranks = softmax(np.mean([each.rank for each in votes], axis=0) / temperature)
        suit_probs = softmax(np.mean([each.suit for each in votes], axis=0))
        rank_probs = ranks[:-1] + ranks[-1] / len(RANKS)
        if self._deck is None:
            rank_probs = self._language.resolved(rank_probs, _mean_probs(each.letter for each in classifications))
            rank_probs = _unless_disputed(rank_probs, classifications)
        suit = SUITS[suit_probs.argmax()] if suit_probs.max() >= SURE else "?"
        card = RANKS[rank_probs.argmax()] + suit if rank_probs.max() >= SURE else None
        top_prob = sigmoid(float(np.mean([each.top for each in classifications])) + finder_vote)
        confidence = float(rank_probs.max())
        return Reading(
            *(corners, rank_probs, suit_probs, top_prob, card, top_prob >= SURE_TOP, confidence, float(ranks[-1])),
            # A card of a learned deck is known by its rank, however like a picture it looks.
            picture_prob=0.0 if self._deck and card else sigmoid(float(np.mean([each.picture for each in votes]))),
            is_round=is_round,
            shown=shown,
        )

    def _note_mirroring(self, card: str, log_odds: float) -> None:
        self._mirror_votes[card[:-1]] = float(np.clip(log_odds + MIRROR_RARITY, -MIRROR_VOTE, MIRROR_VOTE))
        if abs(sum(self._mirror_votes.values())) >= MIRROR_PROOF:
            self.mirrored = self.seems_mirrored


def _alike(first: Floats, second: Floats) -> bool:
    """Whether two outlines are of one card, and not of a card and of a panel on it."""
    smaller, larger = sorted(map(cv2.contourArea, (first, second)))
    return larger < 1.3 * smaller and overlap(first, second) > SAME_CARD


def _other_outlines(outline: Floats, last: Floats | None) -> list[Floats]:
    """Where a card may lie within a doubtful outline. Washed-out edges let the finder take in much of a pile."""
    too_large = last is not None and cv2.contourArea(outline) > SEVERAL_CARDS * cv2.contourArea(last)
    return quarter_turns(outline) + (in_each_corner(last, outline) if last is not None and too_large else [])


def _touch(first: Floats, second: Floats) -> bool:
    return overlap(first, second) >= TOUCHING


def _adopted(readings: list[Reading], mended: list[Reading], adds_table: AddsTable | None) -> list[Reading]:
    """The mended readings, but for those that have grown onto the table."""
    kept = [
        old if new is not old and adds_table and adds_table(new.outline, old.outline) else new
        for old, new in zip(readings, mended, strict=True)
    ]
    return readings if kept == readings else settled(kept)


def _lies_under(reading: Reading, likelier: list[Reading]) -> bool:
    return any(_touch(reading.outline, each.outline) for each in likelier)


def _mean_probs(logits: Iterable[Floats]) -> Floats:
    return softmax(np.mean(list(logits), axis=0))


def _unless_disputed(rank_probs: Floats, classifications: list[Classification]) -> Floats:
    """A card whose index says one number and whose pips say another is as likely to be either."""
    seen = min(classifications, key=lambda each: each.moved)
    index, pips = softmax(seen.index_rank), softmax(seen.rank - seen.index_rank)
    said = [int(index.argmax()), int(pips.argmax())]
    if said[0] == said[1] or min(index.max(), pips.max()) < DISAGREEING or not all(each in NUMBERS for each in said):
        return rank_probs
    either = (index + pips)[:-1]
    return np.asarray(either / either.sum(), np.float32)


def _mean_outline(given: Floats, classifications: list[Classification]) -> Floats:
    """The mean of the passes' outlines, starting from the same end as the one given."""
    both_ways = [(each.corners, np.roll(each.corners, 2, axis=0)) for each in classifications]
    aligned = [min(ways, key=lambda corners: float(np.abs(corners - given).sum())) for ways in both_ways]
    return np.asarray(np.mean(aligned, axis=0), np.float32)


def _is_clear(reading: Reading) -> bool:
    return (reading.card is not None or reading.picture_prob > CLEAR_TOP) and reading.top_prob > CLEAR_TOP


def _is_a_part(reading: Reading, usual_area: float) -> bool:
    return reading.top_prob <= CLEAR_TOP and cv2.contourArea(reading.outline) < PART_OF_A_CARD * usual_area


def _card_widths(image: Image) -> Iterator[float]:
    width: float = SMALLEST_CARD_PX
    while width < 1.2 * min(image.shape[:2]):
        yield width
        width *= SCALE_STEP


def _already_read(outline: FoundCard, reading: Reading) -> bool:
    alike = 0.85 < outline.width / reading.width < 1.18 and _alike(outline.corners, reading.outline)
    return reading.top and alike and (reading.edge_support or 1) > GOOD_EDGE
