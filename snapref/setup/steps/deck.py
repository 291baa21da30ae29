"""Learning a deck: asks for one card after another, and keeps a picture of each."""

import threading
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from snapref.errors import BadInput
from snapref.formats.deck_file import learn_deck
from snapref.setup.device_loop import Step
from snapref.setup.movement import CHANGED
from snapref.setup.new_cards import Eyes, Seen
from vision.cards import RANKS, Shown
from vision.frame import Frame

NEW = 0.02
"""Share of a card's face that must differ from what lay there before: less than one pip."""
STILL = 0.01


class DeckStep(Step):
    def __init__(self, eyes: Eyes, suits: Sequence[str]) -> None:
        self.wanted = tuple(rank + suit for suit in suits for rank in RANKS)
        self.shown: tuple[Shown | None, ...] = ()
        """For each card asked for so far; None if it was skipped."""
        self.problem: str | None = None
        self._eyes = eyes
        self._lock = threading.Lock()
        self._taken: Frame | None = None
        self._before: Frame | None = None

    @property
    def ready(self) -> bool:
        return self._taken is not None

    @property
    def asked(self) -> str | None:
        shown = len(self.shown)
        return self.wanted[shown] if shown < len(self.wanted) else None

    def look(self, frame: Frame) -> None:
        before, self._before = self._before, frame
        if before is None or self._taken is None or before.width != frame.width:
            self._taken = frame
            return
        taken = self._taken
        cards = self._eyes.cards(frame) if self.asked else []
        fresh = [card for card in cards if _differs(card, before) < STILL and _differs(card, taken) > NEW]
        with self._lock:
            card, asked = max(fresh, key=lambda card: _differs(card, taken), default=None), self.asked
            if card and asked and not self._is_last_again(card):
                self.shown, self._taken = (*self.shown, _cut_out(asked, card)), frame

    def skip(self) -> None:
        with self._lock:
            self.shown += (None,) if self.asked else ()

    def go_back(self) -> None:
        with self._lock:
            self.shown, self.problem = self.shown[:-1], None

    def learn(self, path: Path) -> bool:
        """Writes the deck's file, or says in `problem` why not."""
        try:
            learn_deck([card for card in self.shown if card], path, mirrored=bool(self._eyes.reader.mirrored))
        except BadInput as error:
            self.problem = str(error)
        return self.problem is None

    def _is_last_again(self, card: Seen) -> bool:
        """It was only nudged, if it is read as the very card that was asked for before."""
        return bool(self.shown) and card.reading.card == self.wanted[len(self.shown) - 1]


def _cut_out(name: str, card: Seen) -> Shown:
    """Only the card and its surroundings, as 52 whole pictures would fill the memory."""
    outline, margin = card.reading.outline, card.reading.width / 2
    left, top = (outline.min(axis=0) - margin).clip(0).astype(int)
    right, bottom = (outline.max(axis=0) + margin).astype(int)
    return Shown(name, card.frame.image[top:bottom, left:right].copy(), outline - np.array([left, top], np.float32))


def _differs(card: Seen, other: Frame) -> float:
    """The share of the card's face that is not as it was in another frame."""
    size = np.array([[0, 0], [40, 0], [40, 56], [0, 56]], np.float32)
    onto = cv2.getPerspectiveTransform(card.reading.outline.astype(np.float32), size)
    now, then = (cv2.blur(cv2.warpPerspective(frame.image, onto, (40, 56)), (3, 3)) for frame in (card.frame, other))
    return float((cv2.absdiff(now, then).max(axis=2) > 2 * CHANGED).mean())
