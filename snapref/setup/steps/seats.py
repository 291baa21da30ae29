"""The seats step: each player in turn lays a card in front of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from calibration.seats import MIDDLE, seat_behind
from calibration.table import PicturePoint, Table
from snapref.setup.device_loop import SeeingStep
from snapref.setup.table_cards import CardInPicture, LoadReader, TableCards, was_laid
from vision.evidence import Landing
from vision.frame import Frame

APART = 0.9
"""In card widths. A card any nearer to a pile lies on it."""


@dataclass(frozen=True)
class FoundSeat:
    """A card that was laid in a new place, and where the player who laid it seems to sit."""

    card: CardInPicture
    at: PicturePoint


class SeatsStep(SeeingStep):
    """Makes a seat of each card that is laid clear of the `piles` that are already somebody's."""

    def __init__(self, reader: LoadReader, piles: Sequence[PicturePoint], table: Table | None = None) -> None:
        self.found: tuple[FoundSeat, ...] = ()
        self.table = TableCards(reader, table)
        self._piles = list(piles)
        self._centre = (table and table.centre) or MIDDLE

    def see(self, frame: Frame) -> None:
        """Adds to `found` when a card lands in a new place."""
        for seen in self.table.see(frame):
            if isinstance(seen, Landing) and was_laid(seen):
                card = self.table.in_picture(seen.top)
                if all(card.widths_from(pile) > APART for pile in self._piles):
                    self._piles.append(card.centre)
                    arm = self.table.to_picture([seen.arm])[0] if seen.arm else None
                    at = seat_behind(card.centre, arm, self._centre, frame.width / frame.height)
                    self.found += (FoundSeat(card, at),)
