"""Drawing for the dealer under the camera: the highest card deals, and those who are level draw again."""

from calibration.table import Table
from snapref.capture import needs_sharp
from snapref.rules import Card, draw_for_dealer
from snapref.setup.device_loop import DeviceLoop, Step
from snapref.setup.new_cards import Eyes, NewCards, Seen
from vision.frame import Frame


class Drawing(Step):
    """A card is the nearest seat's. Where the seats are not known, the players lay theirs in turn."""

    def __init__(self, players: tuple[str, ...], table: Table | None, eyes: Eyes) -> None:
        self.cards: dict[str, Card] = {}
        self.waiting = players
        self.again = False
        self.dealer: str | None = None
        self.new_cards = NewCards(eyes)
        self._contenders = players
        self._places = {seat.name: seat.pile or seat.at for seat in table.seats} if table else {}

    def look(self, frame: Frame) -> None:
        for seen in self.new_cards.look(frame) if self.waiting else ():
            if seen.reading.card and self.waiting:
                self.new_cards.take(seen)
                self._draw(self._owner(seen), Card.parse(seen.reading.card))

    def _owner(self, seen: Seen) -> str:
        if not self._places:
            return self.waiting[0]
        return min(self._places, key=lambda name: seen.widths_from(self._places[name]))

    def _draw(self, player: str, card: Card) -> None:
        if player not in self.waiting:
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


class DealerDraw:
    """A drawing, with the camera open for it."""

    def __init__(self, players: tuple[str, ...], table: Table | None, camera: str | None) -> None:
        self.drawing = Drawing(players, table, Eyes(table.deck, table.mirrored) if table else Eyes())
        self.bench = DeviceLoop(camera, (), needs_sharp(table, len(players)))
        self.bench.take_up(self.drawing)
