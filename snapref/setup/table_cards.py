"""Gives set-up what the game's own perception sees, in fractions of the picture."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from statistics import fmean

import numpy as np

from calibration.table import PicturePoint, Table
from snapref.formats.deck_file import load_card_reader
from vision.cards import CardReader, PictureReader, Reading
from vision.cards.reading import SURE
from vision.evidence import (
    CardProbs,
    Clearing,
    Evidence,
    Found,
    Landing,
    Resighting,
    TablePoint,
    TopCard,
    ViewFault,
    Visibility,
)
from vision.frame import Frame
from vision.geometry import width_of
from vision.perception import TablePerception

LoadReader = Callable[[], CardReader]

PICTURE = "P"

_LEAST_LAID = 0.25
"""The probability, below which a landing is taken for a card that was only bared or is held in a hand. By judgement:
perception gives 0.5 when the picture says nothing either way."""


def lazy_reader(deck: Path | None = None, mirrored: bool | None = None) -> LoadReader:
    """A card reader that is loaded at its first use, since learning a deck takes too long for the page's thread."""
    return cache(partial(load_card_reader, deck, mirrored))


@dataclass(frozen=True)
class CardInPicture:
    """An uncovered face-up card, and where it lies in the picture."""

    outline: tuple[PicturePoint, ...]
    name: str | None
    """Like "10H"; "Q?" when only the rank is sure; PICTURE for any card of a picture deck; None when unread."""
    picture_size: tuple[int, int]

    @staticmethod
    def of(reading: Reading, frame: Frame) -> "CardInPicture":
        """The card that the reader found in this frame."""
        outline = tuple(PicturePoint(x / frame.width, y / frame.height) for x, y in reading.outline.tolist())
        name = PICTURE if reading.picture_prob >= SURE else reading.card
        return CardInPicture(outline, name, (frame.width, frame.height))

    @property
    def centre(self) -> PicturePoint:
        """The middle of the card."""
        return PicturePoint(fmean(x for x, _ in self.outline), fmean(y for _, y in self.outline))

    @property
    def corners_px(self) -> np.typing.NDArray[np.float32]:
        """The outline in pixels."""
        return np.asarray(np.multiply(self.outline, self.picture_size), np.float32)

    @property
    def width_px(self) -> float:
        """The card's short side in pixels, as it would be if the card faced the camera."""
        return width_of(self.corners_px)

    @property
    def width(self) -> float:
        """The card's short side as a fraction of the picture's width."""
        return self.width_px / self.picture_size[0]

    def widths_from(self, point: PicturePoint) -> float:
        """How far the card's middle is from a point, in card widths."""
        return math.hypot(*np.subtract(self.centre, point) * self.picture_size) / self.width_px


class TableCards:
    """Runs `TablePerception` for one step of set-up, and remembers which cards lie on top.

    It starts afresh when the picture changes size, as it does when the camera is asked for 1080p.
    """

    def __init__(self, reader: LoadReader, table: Table | None = None, *, watch_hands: bool = False) -> None:
        self._reader, self._watch_hands = reader, watch_hands
        self._centre = table.centre if table else None
        self.restart(table.card_width if table else None)

    def restart(self, card_width: float | None) -> None:
        """Forgets everything. From the next frame on it expects cards of this width, as a fraction of the picture's."""
        self.card_width = card_width
        self.ready = False
        """Whether a card that is laid now will be noticed."""
        self._perception: TablePerception | None = None
        self._size = (0, 0)
        self._tops: dict[int, TopCard] = {}
        self.fault: ViewFault | None = None
        """Why the table cannot be seen at present."""

    def see(self, frame: Frame) -> list[Evidence]:
        """Takes the next frame, and returns perception's evidence."""
        if self._perception is None or self._size != (frame.width, frame.height):
            self._perception = TablePerception(
                self._reader(),
                card_width=self.card_width,
                centre=self._centre,
                watch_hands=self._watch_hands,
                pictures=PictureReader(),
            )
            self._size, self._tops, self.fault = (frame.width, frame.height), {}, None
        evidence = self._perception.see(frame)
        for each in evidence:
            self._note(each)
        self.ready = self.fault is None
        return evidence

    @property
    def until(self) -> float:
        """The time before which everything has been reported."""
        return self._perception.until if self._perception else -math.inf

    @property
    def centre(self) -> PicturePoint | None:
        """Where hands are being watched for: on a card near the table's centre, or with none at the centre itself."""
        centre = self._perception.centre if self._perception else None
        return self.to_picture([centre])[0] if centre else None

    @property
    def cards(self) -> list[CardInPicture]:
        """The top cards as they were last seen, the oldest first."""
        return [self.in_picture(top) for top in self._tops.values()]

    def in_picture(self, top: TopCard) -> CardInPicture:
        """A card of the evidence, as it lies in the newest frame."""
        return CardInPicture(self.to_picture(top.outline), card_name(top.probs), self._size)

    def to_picture(self, points: Iterable[TablePoint]) -> tuple[PicturePoint, ...]:
        """Points of the evidence, as they lie in the newest frame."""
        return tuple(map(PicturePoint._make, self._perception.to_fractions(points))) if self._perception else ()

    def _note(self, evidence: Evidence) -> None:
        match evidence:
            case Landing(top=top, covers=covers):
                self._tops = {track: old for track, old in self._tops.items() if track not in covers} | {top.track: top}
            case Found(top=top) | Resighting(top=top):
                self._tops[top.track] = top
            case Clearing(track=track):
                self._tops.pop(track, None)
            case Visibility(fault=fault):
                self.fault = fault
                if fault:
                    self._tops = {}


def was_laid(landing: Landing) -> bool:
    """Whether somebody has put this card down on the table."""
    return min(landing.laid, landing.on_table) >= _LEAST_LAID


def card_name(probs: CardProbs) -> str | None:
    """Names a card as the reader does: like "10H", or "Q?" when only the rank is sure, or None."""
    if any(name.startswith(PICTURE) for name in probs):
        return PICTURE
    ranks: defaultdict[str, float] = defaultdict(float)
    for card, prob in probs.items():
        ranks[card[:-1]] += prob
    rank = max(ranks, key=ranks.__getitem__, default=None)
    if rank is None or ranks[rank] < SURE:
        return None
    card = max((card for card in probs if card[:-1] == rank), key=probs.__getitem__)
    return card if probs[card] >= SURE * ranks[rank] else f"{rank}?"
