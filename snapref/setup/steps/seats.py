"""Finds the seats: each player in turn lays a card in front of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.table import PicturePoint
from snapref.setup.device_loop import Step
from snapref.setup.movement import SIZE, Thumbnail, changed, thumbnail
from snapref.setup.new_cards import Eyes, NewCards, Seen
from vision.frame import Frame

APART = 0.9
"""In card widths. A card any nearer to a pile lies on it."""
RIM_PX = 3
ARM_PX = 9
"""About a sleeve's width on a thumbnail."""
LEAST_ARM = 25.0
"""Changed pixels on one stretch of the rim, summed over frames: an arm for two frames."""
MOST_ASIDE = np.radians(35)
"""How far round the table from their pile a player's arm may come in."""


@dataclass(frozen=True)
class Laid:
    pile: PicturePoint
    at: PicturePoint | None
    """Where the arm came in, if it was seen."""
    card: Seen


class SeatsStep(Step):
    def __init__(self, eyes: Eyes, piles: Sequence[PicturePoint]) -> None:
        self.laid: tuple[Laid, ...] = ()
        self.cards = NewCards(eyes)
        self._piles = list(piles)
        self._before: Thumbnail | None = None
        self._rim = np.zeros(SIZE[::-1], np.float32)

    def see(self, frame: Frame) -> None:
        now = thumbnail(frame)
        if self._before is not None:
            moved = changed(now, self._before)
            moved[RIM_PX:-RIM_PX, RIM_PX:-RIM_PX] = False
            self._rim += moved
        self._before = now

    def look(self, frame: Frame) -> None:
        for card in self.cards.look(frame):
            self.cards.take(card)
            if all(card.widths_from(pile) > APART for pile in self._piles):
                self._piles.append(card.centre)
                self.laid += (Laid(card.centre, self._arm_entry(card.centre), card),)
                self._rim[:] = 0

    def _arm_entry(self, pile: PicturePoint) -> PicturePoint | None:
        """The busiest stretch of the rim on the pile's side, as other people fidget too."""
        width, height = SIZE
        rows, columns = np.indices((height, width))
        bearings = np.arctan2(rows - height / 2, columns - width / 2)
        aside = bearings - np.arctan2((pile[1] - 0.5) * height, (pile[0] - 0.5) * width)
        busy = cv2.boxFilter(self._rim, -1, (ARM_PX, ARM_PX), normalize=False, borderType=cv2.BORDER_CONSTANT)
        busy[np.cos(aside) < np.cos(MOST_ASIDE)] = 0
        busy[1:-1, 1:-1] = 0
        _, most, _, (x, y) = cv2.minMaxLoc(busy)
        return PicturePoint(x / (width - 1), y / (height - 1)) if most >= LEAST_ARM else None
