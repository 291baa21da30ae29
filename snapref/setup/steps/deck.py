"""The deck step: asks for one card after another, and keeps a picture of each to learn the deck from."""

import threading
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from calibration.table import Table
from snapref.errors import BadInput
from snapref.formats.deck_file import learn_deck
from snapref.setup.device_loop import SeeingStep
from snapref.setup.table_cards import LoadReader, TableCards
from vision.cards import RANKS, Reading, Shown
from vision.frame import Frame

NEW = 0.02
"""Share of a card's face that must differ from what lay there before: less than one pip."""
STILL = 0.01
"""Share of a card's face that may change between two looks while it lies still."""
CHANGED = 40
"""Levels out of 255 by which a pixel must differ to count: well above a webcam's noise."""
_FACE_PX = (40, 56)


class DeckStep(SeeingStep):
    """Takes a picture of each card that it asks for, once that card lies still.

    Perception says where the top cards are. Whether one is new is told from its pixels and not from its name, because
    a deck that needs learning is one whose cards the reader mixes up.
    """

    def __init__(self, reader: LoadReader, suits: Sequence[str], table: Table | None = None) -> None:
        self.wanted = tuple(rank + suit for suit in suits for rank in RANKS)
        self.shown: tuple[Shown | None, ...] = ()
        """For each card asked for so far; None if it was skipped."""
        self.problem: str | None = None
        """Why the deck could not be learned."""
        self._reader = reader
        self.table = TableCards(reader, table)
        self._lock = threading.Lock()
        self._taken: Frame | None = None
        self._before: Frame | None = None

    @property
    def ready(self) -> bool:
        """Whether a card that is laid now will be noticed."""
        return self._taken is not None and self.table.ready

    @property
    def asked(self) -> str | None:
        """The card that is wanted next, or None when all have been shown."""
        shown = len(self.shown)
        return self.wanted[shown] if shown < len(self.wanted) else None

    def see(self, frame: Frame) -> None:
        """Follows the cards."""
        self.table.see(frame)

    def look(self, frame: Frame) -> None:
        """Takes the card that has changed most since the last one was taken, if it lies still."""
        before, self._before = self._before, frame
        if before is None or self._taken is None or before.width != frame.width:
            self._taken = frame
            return
        taken, cards = self._taken, self.table.cards if self.asked else []
        tops = [each for card in cards if (each := self._reader().name(frame.image, card.corners_px)).top]
        changes = {top: _differs(top, frame, taken) for top in tops if _differs(top, frame, before) < STILL}
        with self._lock:
            top, asked = max(changes, key=changes.__getitem__, default=None), self.asked
            if top and changes[top] > NEW and asked and not self._is_last_again(top):
                self.shown, self._taken = (*self.shown, _cut_out(asked, top, frame)), frame

    def skip(self) -> None:
        """Passes over the card that is asked for, which this deck lacks."""
        with self._lock:
            self.shown += (None,) if self.asked else ()

    def go_back(self) -> None:
        """Asks for the last card again."""
        with self._lock:
            self.shown, self.problem = self.shown[:-1], None

    def learn(self, path: Path) -> bool:
        """Writes the deck's file and returns True, or says in `problem` why not."""
        try:
            learn_deck([card for card in self.shown if card], path, mirrored=bool(self._reader().mirrored))
        except BadInput as error:
            self.problem = str(error)
        return self.problem is None

    def _is_last_again(self, top: Reading) -> bool:
        """It was only nudged, if it is read as the very card that was asked for before."""
        return bool(self.shown) and top.card == self.wanted[len(self.shown) - 1]


def _cut_out(name: str, top: Reading, frame: Frame) -> Shown:
    """Only the card and its surroundings, as 52 whole pictures would fill the memory."""
    outline, margin = top.outline, top.width / 2
    left, upper = (outline.min(axis=0) - margin).clip(0).astype(int)
    right, lower = (outline.max(axis=0) + margin).astype(int)
    return Shown(name, frame.image[upper:lower, left:right].copy(), outline - np.array([left, upper], np.float32))


def _differs(top: Reading, *frames: Frame) -> float:
    """The share of a card's place that differs between two frames."""
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32) * np.array(_FACE_PX, np.float32)
    onto = cv2.getPerspectiveTransform(top.outline.astype(np.float32), corners)
    now, then = (cv2.blur(cv2.warpPerspective(frame.image, onto, _FACE_PX), (3, 3)) for frame in frames)
    return float((cv2.absdiff(now, then).max(axis=2) > CHANGED).mean())
