"""Notices each card that is laid during a step of set-up, even on one of its own rank."""

from dataclasses import dataclass, field

from calibration.table import PicturePoint
from snapref.setup.table_cards import CardInPicture, LoadReader, TableCards, was_laid
from vision.evidence import Landing, Resighting
from vision.frame import Frame

SAME_PLACE = 0.9
"""In card widths. A card any nearer to a pile lies on it."""


@dataclass(frozen=True)
class LaidCard:
    """A card that was laid, and where the arm that laid it came into the picture, if that was seen."""

    card: CardInPicture
    arm: PicturePoint | None = None


@dataclass
class _Pile:
    at: PicturePoint
    names: set[str] = field(default_factory=set)
    """Every card that has been read here."""
    is_counted: bool = True
    """Its top card is no news, whatever it is read as."""
    doubted: str | None = None
    """A new name that has been read once."""


class LaidCards:
    """Perception goes by rank, as games do, and takes a seven on a seven for the same card. So this reads suits too.

    With `named`, a card is reported only once its rank can be read, which may be when the hand has left it.
    """

    def __init__(self, table: TableCards, reader: LoadReader, *, named: bool) -> None:
        self._table, self._reader, self._named = table, reader, named
        self._piles: list[_Pile] = []
        self._unread: set[int] = set()

    def see(self, frame: Frame) -> list[LaidCard]:
        """Takes every frame, and returns the cards that perception saw land."""
        laid = []
        for seen in self._table.see(frame):
            if isinstance(seen, Landing) and was_laid(seen):
                self._unread.add(seen.top.track)
                self._pile_under(self._table.in_picture(seen.top)).is_counted = True
            if isinstance(seen, Landing | Resighting) and seen.top.track in self._unread:
                card = self._table.in_picture(seen.top)
                if card.name or not self._named:
                    self._unread.remove(seen.top.track)
                    arm = self._table.to_picture([seen.arm])[0] if isinstance(seen, Landing) and seen.arm else None
                    laid.append(LaidCard(card, arm))
        return laid

    def look(self, frame: Frame) -> list[LaidCard]:
        """Reads every top card afresh, and returns those that have twice running been new to their pile."""
        laid = []
        for card in self._table.cards:
            reading, pile = self._reader().name(frame.image, card.corners_px), self._pile_under(card)
            name = reading.card if reading.top and reading.card and "?" not in reading.card else None
            doubted, pile.doubted = pile.doubted, name
            if name and name == doubted:
                if name not in pile.names and not pile.is_counted:
                    laid.append(LaidCard(CardInPicture.of(reading, frame)))
                pile.names.add(name)
                pile.is_counted = False
        return laid

    def _pile_under(self, card: CardInPicture) -> _Pile:
        pile = next((pile for pile in self._piles if card.widths_from(pile.at) < SAME_PLACE), None)
        if pile is None:
            self._piles.append(pile := _Pile(card.centre))
        return pile
