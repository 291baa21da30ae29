"""Notices cards as they are laid on the table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from calibration.table import PicturePoint
from snapref.formats.deck_file import load_card_reader
from vision.cards import CardReader, Reading
from vision.frame import Frame

SAME_PLACE = 0.3
"""In card widths: how far a card may seem to move between two looks, and still be lying still."""


@dataclass(frozen=True, eq=False)
class Seen:
    """An uncovered face-up card."""

    reading: Reading
    frame: Frame

    @property
    def centre(self) -> PicturePoint:
        x, y = self.reading.centre
        return PicturePoint(float(x / self.frame.width), float(y / self.frame.height))

    @property
    def outline(self) -> list[tuple[float, float]]:
        return [
            (round(x / self.frame.width, 3), round(y / self.frame.height, 3)) for x, y in self.reading.outline.tolist()
        ]

    def widths_from(self, point: PicturePoint) -> float:
        x, y = self.centre
        return math.hypot((x - point[0]) * self.frame.width, (y - point[1]) * self.frame.height) / self.reading.width

    def is_among(self, others: Sequence["Seen"]) -> bool:
        """An unread card may be any card that lay just there."""
        here = [other.reading.card for other in others if self.widths_from(other.centre) < SAME_PLACE]
        mine = self.reading.card
        return any(card is None or mine is None or card[:-1] == mine[:-1] for card in here)


class Eyes:
    """A card reader that is loaded at its first look, on the thread that looks."""

    def __init__(self, deck: Path | None = None, mirrored: bool | None = None) -> None:
        self._deck = deck
        self._mirrored = mirrored

    @cached_property
    def reader(self) -> CardReader:
        return load_card_reader(self._deck, self._mirrored)

    def cards(self, frame: Frame) -> list[Seen]:
        return [Seen(reading, frame) for reading in self.reader.read_picture(frame.image) if reading.top]


class NewCards:
    """What lies there at the first look is old. A card is new once it has lain still for two looks."""

    def __init__(self, eyes: Eyes) -> None:
        self._eyes = eyes
        self._old: list[Seen] | None = None
        self._last: list[Seen] = []

    @property
    def ready(self) -> bool:
        return self._old is not None

    def look(self, frame: Frame) -> list[Seen]:
        """Keeps reporting a card until it is taken."""
        before, self._last = self._last, self._eyes.cards(frame)
        if self._old is None:
            self._old = list(self._last)
        return [card for card in self._last if card.is_among(before) and not card.is_among(self._old)]

    def take(self, card: Seen) -> None:
        self._old = [old for old in self._old or () if card.widths_from(old.centre) >= SAME_PLACE] + [card]
