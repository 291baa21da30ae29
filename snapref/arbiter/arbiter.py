"""The arbiter: evidence and the players' word in, the lines of the game log out."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from math import inf
from typing import Literal

from calibration.table import PicturePoint, Table
from snapref.arbiter.beam import Beam
from snapref.arbiter.deck_kind import DeckWatcher
from snapref.arbiter.inputs import End, Input, Sense, Watermark
from snapref.arbiter.instructions import after_correction, fitted
from snapref.arbiter.model.ledger import inferred_id
from snapref.arbiter.model.relocation import locate
from snapref.arbiter.publisher import Publisher
from snapref.arbiter.rates import RATES, Rates
from snapref.arbiter.sequencer import Sequencer
from snapref.hearing.reports import DOUBTFUL, HeardCall
from snapref.rules import Card, Correction, Game, Id, Line, Notice, Observation, Referee
from vision.evidence import TablePoint

PATIENCE_S: Mapping[Sense, float] = {"calls": 3.0, "impacts": 0.3, "buzzers": 2.0}
"""How far hearing may fall behind the camera before play is logged without it. What it reports later still counts."""


@dataclass(frozen=True)
class PileView:
    """A heap of cards, for showing on the page."""

    outline: tuple[TablePoint, ...]
    """Of its top card."""
    card: Card | None
    owner: str | None
    kind: Literal["own", "centre", "pot"]


@dataclass(frozen=True)
class TableView:
    """The table as the likeliest account has it."""

    seats: Mapping[str, PicturePoint] = field(default_factory=dict)
    piles: tuple[PileView, ...] = ()


class Arbiter:
    """A pure function of its inputs, with no clock, thread or file. Not safe to share between threads."""

    def __init__(
        self, game: Game, table: Table | None, observations: Iterable[Observation] = (), rates: Rates = RATES
    ) -> None:
        """With no table, the seats are learned from play. `observations` are the log of a game that is resumed."""
        self.referee = Referee(game, observations)
        self.beam = Beam.start(game, table, self.referee.observations, rates)
        """The accounts of all the evidence that has been explained so far."""
        self._deck = DeckWatcher(game, self.referee.state, resumed=bool(self.referee.observations))
        self._sequencer = Sequencer(self.beam)
        self._publisher = Publisher(self.referee, self.beam.best.ledger)
        self._watermarks: dict[Sense, float] = {"camera": -inf}
        self.explained_until = -inf
        """The time up to which the beam has taken in the evidence."""
        self._ended = False

    def take(self, item: Input) -> list[Line]:
        """Takes the next input, and returns the lines that it adds to the log."""
        before, game = self.beam.best, self.referee.game
        said = [line for pack in self._deck.news(item) for line in self._tell(pack)]
        lines = fitted(game, said + self._take(item), self.beam.best)
        if isinstance(item, Correction) and item.source == "tapped":
            lines += after_correction(game, lines, before, self.beam.best, round(item.t, 3))
        return lines

    def _tell(self, observation: Observation) -> list[Line]:
        lines, told = self._publisher.tell(observation)
        self._sequencer.add(told)
        return lines

    def _take(self, item: Input) -> list[Line]:
        lines: list[Line] = []
        match item:
            case Notice():
                return [item]
            case Watermark(sense, None):
                if sense != "camera":
                    self._watermarks.pop(sense, None)
            case Watermark(sense, float() | int() as until):
                self._watermarks[sense] = max(until, self._watermarks.get(sense, until))
            case End():
                return self._end()
            case _ if isinstance(item, Observation):
                lines, told = self._publisher.tell(item)
                self._sequencer.add(told)
                self.explained_until = max(self.explained_until, told.t)
            case _ if not isinstance(item, Watermark):
                self._sequencer.add(item)
                if not self._ended:
                    return []  # a watermark follows
        return lines + self._publish()

    def view(self) -> TableView:
        """Where the players sit and the cards lie."""
        account, piles = self.beam.best, []
        for heap in account.heaps:
            if (
                heap.top
                and heap.last
                and heap.on_table
                and (heap.kind == "pile" or locate(account, heap).kind == "pot")
            ):
                owner = heap.owner if heap.kind == "pile" else None
                kind: Literal["own", "centre", "pot"] = "pot" if heap.kind != "pile" else "own" if owner else "centre"
                piles.append(PileView(heap.top.outline, heap.last.card, owner, kind))
        seating = account.seating
        return TableView({name: seating.fraction(at) for name, at in seating.seats.items()}, tuple(piles))

    def table(self) -> Table | None:
        """The table with all that has been learned of it; None until everybody's seat is known."""
        seating, context = self.beam.best.seating, self.beam.context
        table = seating.learned(self.beam.table)
        if table and context.measured:
            return replace(table, card_width=round(context.card_width / seating.size[0], 4))
        return table

    def _end(self) -> list[Line]:
        self._ended, last = True, max(self._watermarks["camera"], 0.0)
        return [*self._publish(), *self.referee.advance(last), *self.referee.finish()]

    def _publish(self) -> list[Line]:
        camera = self._watermarks["camera"]
        heard = (max(self._watermarks.get(sense, inf), camera - patience) for sense, patience in PATIENCE_S.items())
        horizon = inf if self._ended else min(camera, *heard)
        self.explained_until = max(self.explained_until, horizon)
        self.beam = self._sequencer.beam_at(self.explained_until)
        if horizon == -inf:
            return []
        return self._publisher.publish(self.beam, horizon, self._unfinished(horizon))

    def _unfinished(self, horizon: float) -> list[Id]:
        """The calls that are not ruled on until they have been reported again."""
        recent = (each for each in self._sequencer.entries[-16:] if horizon - each.t < PATIENCE_S["calls"])
        calls = ((each.serial, each.item) for each in recent if isinstance(each.item, HeardCall))
        return [inferred_id(serial) for serial, call in calls if call.may_grow and self._may_change(call)]

    def _may_change(self, call: HeardCall) -> bool:
        """Whether the rest of a shout could change a call's ruling: by a second word, or by making it a miscall."""
        game, state = self.referee.game, self.referee.state
        if call.confidence <= DOUBTFUL and game.by_shout and not state.matches:
            return True
        only_a_pair = [match.kind for match in state.matches] == ["pair"]
        grows = any(words.startswith(f"{call.words} ") for words in game.words)
        return grows and bool(game.menagerie or (state.pots and not only_a_pair))
