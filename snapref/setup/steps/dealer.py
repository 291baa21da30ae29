"""Drawing for the dealer under the camera: the highest card deals, and those who are level draw again."""

from calibration.table import Table
from snapref.rules import Card, draw_for_dealer
from snapref.setup.device_loop import SeeingStep
from snapref.setup.laid_cards import LaidCard, LaidCards
from snapref.setup.table_cards import PICTURE, CardInPicture, LoadReader, TableCards
from vision.frame import Frame


class DealerStep(SeeingStep):
    """Gives each card that is laid to the nearest seat. Where the seats are not known, the players lay in turn."""

    def __init__(self, players: tuple[str, ...], table: Table | None, reader: LoadReader) -> None:
        self.cards: dict[str, Card] = {}
        """Each player's latest card."""
        self.waiting = players
        """Those who have yet to draw in this round."""
        self.again = False
        """Whether a round has ended level."""
        self.dealer: str | None = None
        self.table = TableCards(reader, table)
        self._contenders = players
        self._places = {seat.name: seat.pile or seat.at for seat in table.seats} if table else {}
        self._laid = LaidCards(self.table, reader, named=True)

    def see(self, frame: Frame) -> None:
        """Counts each new card as soon as its rank can be read."""
        if self.waiting:
            self._count(self._laid.see(frame))

    def look(self, frame: Frame) -> None:
        """Counts a card that was laid on one of its own rank."""
        if self.waiting:
            self._count(self._laid.look(frame))

    def _count(self, cards: list[LaidCard]) -> None:
        for laid in cards:
            if laid.card.name and laid.card.name != PICTURE and self.waiting:
                self._draw(self._owner(laid.card), Card.parse(laid.card.name))

    def _owner(self, card: CardInPicture) -> str:
        if not self._places:
            return self.waiting[0]
        return min(self._places, key=lambda name: card.widths_from(self._places[name]))

    def _draw(self, player: str, card: Card) -> None:
        only_moved = card.suit is not None and card == self.cards.get(player)
        if player not in self.waiting or only_moved:
            return
        self.cards = {**self.cards, player: card}
        self.waiting = tuple(name for name in self.waiting if name != player)
        if self.waiting:
            return
        self._contenders = draw_for_dealer({name: self.cards[name] for name in self._contenders})
        if len(self._contenders) == 1:
            self.dealer = self._contenders[0]
        else:
            self.waiting, self.again = self._contenders, True
