"""The deck step: asks for one card after another, and keeps a picture of each to learn the deck from."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from calibration.table import Table
from snapref.errors import BadInput
from snapref.formats.deck_file import learn_deck
from snapref.setup.device_loop import SeeingStep
from snapref.setup.table_cards import LoadReader, TableCards
from vision.cards import RANKS, SUITS, CardReader, Reading, Shown
from vision.cards.deck_check import PLAINLY, misread_after_learning, plainly_another, shown_before
from vision.frame import Frame

NEW = 0.02
"""Share of a card's face that must differ from what lay there before: less than one pip."""
STILL = 0.01
"""Share of a card's face that may change between two looks while it lies still."""
CHANGED = 40
"""Levels out of 255 by which a pixel must differ to count: well above a webcam's noise."""
SOMETHING_LAID = 0.001
"""Share of the whole picture that the smallest card changes."""
PATIENCE_S = 2.5
"""Something that has lain still for so long without being taken for a card gets a remark."""
LEAST_CARDS = 5
_FACE_PX = (40, 56)


@dataclass(frozen=True)
class Doubt:
    """Why what lies on the table has not been taken as the card that is asked for."""

    why: Literal["another", "picture", "again", "no_card"]
    """It plainly reads as another card; it is of a picture deck; it was shown already; no whole face can be seen."""
    like: str | None = None
    """The card that it seems to be."""
    card: Shown | None = None
    """What is taken if the players say that it is the right card all the same."""


class DeckStep(SeeingStep):
    """Takes a picture of each card that it asks for, once that card lies still, and in the end checks them all.

    Perception says where the top cards are. Whether one is new is told from its pixels and not from its name, because
    a deck that needs learning is one whose cards the reader mixes up.
    """

    def __init__(self, reader: LoadReader, suits: Sequence[str], table: Table | None = None) -> None:
        self.wanted = tuple(rank + suit for suit in suits for rank in RANKS)
        self.taken: dict[str, Shown | None] = {}
        """In the order in which they were taken; None for a card that was skipped."""
        self.doubt: Doubt | None = None
        self.failed: tuple[str, ...] = ()
        """The cards that the last check could not read, and that are asked for again."""
        self.checked = False
        """Every card has been shown, and a reader that learned from them has read them all."""
        self.problem: str | None = None
        """Why the deck could not be learned."""
        self._reader, self._one_suit = reader, len(suits) == 1
        self.table = TableCards(reader, table)
        self._lock = threading.Lock()
        self._judged: Frame | None = None
        self._before: Frame | None = None
        self._still_since = 0.0

    @property
    def ready(self) -> bool:
        """Whether a card that is laid now will be noticed."""
        return self._judged is not None and self.table.ready

    @property
    def asked(self) -> str | None:
        """The card that is wanted next, or None when all have been shown."""
        return next((card for card in self.wanted if card not in self.taken), None)

    @property
    def shown(self) -> list[Shown]:
        """The cards that have been taken."""
        return [each for each in self.taken.values() if each]

    def see(self, frame: Frame) -> None:
        """Follows the cards."""
        self.table.see(frame)

    def look(self, frame: Frame) -> None:
        """Judges the card that has changed most since the last one was judged, if it lies still."""
        before, self._before = self._before, frame
        if before is None or self._judged is None or before.width != frame.width:
            self._judged, self._still_since = frame, frame.t
        elif asked := self.asked:
            self._look_for(asked, frame, before, self._judged)
        elif not (self.checked or self.problem):
            self._check()

    def insist(self) -> None:
        """Takes the card that was questioned."""
        with self._lock:
            if self.doubt and self.doubt.card:
                self._change({**self.taken, self.doubt.card.card: self.doubt.card})

    def skip(self) -> None:
        """Passes over the card that is asked for. From one suit, the same rank of another suit is then asked for."""
        with self._lock:
            if asked := self.asked:
                others = [asked[:-1] + suit for suit in SUITS if asked[:-1] + suit not in self.wanted]
                place = self.wanted.index(asked) + 1
                self.wanted = (*self.wanted[:place], *others[: self._one_suit], *self.wanted[place:])
                self._change({**self.taken, asked: None})

    def ask_again(self, card: str | None = None) -> None:
        """Forgets the picture of a card, by default the last."""
        with self._lock:
            card = card or next(reversed(self.taken), None)
            self._change({name: each for name, each in self.taken.items() if name != card})

    def learn(self, path: Path) -> bool:
        """Writes the deck's file and returns True, or says in `problem` why not."""
        lacking = {card[:-1] for card, each in self.taken.items() if each is None}
        try:
            learn_deck(self.shown, path, mirrored=bool(self._reader().mirrored), lacking=lacking)
        except BadInput as error:
            self.problem, self.checked = str(error), False
        return self.problem is None

    def _change(self, taken: dict[str, Shown | None]) -> None:
        self.taken, self.doubt, self.problem, self.checked = taken, None, None, False

    def _look_for(self, asked: str, frame: Frame, before: Frame, judged: Frame) -> None:
        # What was learned before may be what is wrong, so it has no say.
        reader = CardReader(mirrored=self._reader().mirrored)
        tops = [each for card in self.table.cards if (each := reader.name(frame.image, card.corners_px)).top]
        changes = {top: _differs(top, frame, judged) for top in tops if _differs(top, frame, before) < STILL}
        top = max(changes, key=changes.__getitem__, default=None)
        if top and changes[top] > NEW:
            card = _cut_out(asked, top, frame)
            doubt = self._doubt_about(card, top)
            with self._lock:
                if self.asked == asked:
                    self._change(self.taken if doubt else {**self.taken, asked: card})
                    self.doubt, self._judged = doubt, frame
        elif _changed_share(frame, before) > SOMETHING_LAID or _changed_share(frame, judged) < SOMETHING_LAID:
            self._still_since = frame.t
        elif frame.t - self._still_since > PATIENCE_S:
            self.doubt = Doubt("no_card")

    def _doubt_about(self, card: Shown, reading: Reading) -> Doubt | None:
        if reading.card == card.card:
            return None
        if earlier := shown_before(card, self.shown):
            return Doubt("again", earlier.card)
        if like := plainly_another(reading, card.card):
            return Doubt("another", like, card)
        return Doubt("picture", None, card) if reading.picture_prob >= PLAINLY else None

    def _check(self) -> None:
        taken, shown = self.taken, self.shown
        if len(shown) < LEAST_CARDS:
            self.problem = f"I need at least {LEAST_CARDS} cards to learn a deck. Go back, and show me some more."
            return
        failed = misread_after_learning(shown, bool(self._reader().mirrored))
        with self._lock:
            if self.taken is taken:
                self._change({name: each for name, each in taken.items() if name not in failed})
                self.failed, self.checked = tuple(failed), not failed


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


def _changed_share(now: Frame, then: Frame) -> float:
    return float((cv2.absdiff(now.thumbnail, then.thumbnail).max(axis=2) > CHANGED).mean())
