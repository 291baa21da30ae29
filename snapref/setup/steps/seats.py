"""The seats step: each player in turn lays a card in front of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from calibration.seats import MIDDLE, seat_behind
from calibration.table import PicturePoint, Table
from snapref.setup.device_loop import SeeingStep
from snapref.setup.laid_cards import SAME_PLACE, LaidCard, LaidCards
from snapref.setup.table_cards import CardInPicture, LoadReader, TableCards
from vision.frame import Frame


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
        self._laid = LaidCards(self.table, reader, named=False)
        self._piles = list(piles)
        self._centre = (table and table.centre) or MIDDLE

    def see(self, frame: Frame) -> None:
        """Adds to `found` when a card lands in a new place."""
        self._seat(self._laid.see(frame), frame)

    def look(self, frame: Frame) -> None:
        """Does the same for a card that was laid on one of its own rank."""
        self._seat(self._laid.look(frame), frame)

    def _seat(self, cards: Sequence[LaidCard], frame: Frame) -> None:
        for laid in cards:
            if all(laid.card.widths_from(pile) > SAME_PLACE for pile in self._piles):
                self._piles.append(laid.card.centre)
                at = seat_behind(laid.card.centre, laid.arm, self._centre, frame.width / frame.height)
                self.found += (FoundSeat(laid.card, at),)
