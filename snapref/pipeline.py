"""One game's way from frames and sounds to the lines of its log. Live play, replays and tests all go through it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import Literal, NamedTuple

import cv2

from calibration.table import Table
from snapref.arbiter import Arbiter, Seating
from snapref.arbiter.clerk import Clerk
from snapref.arbiter.stacks import Stack
from snapref.formats.deck_file import load_card_reader
from snapref.hearing import HeardCall, Report
from snapref.rules import Card, Game, Line, Notice, Observation, Referee
from snapref.timing import Timing
from vision.cards import CardReader
from vision.frame import Frame
from vision.geometry import Point
from vision.perception import TablePerception


@dataclass(frozen=True)
class PileView:
    outline: tuple[Point, ...]
    """Of the top card, as fractions of the picture."""
    card: Card | None
    owner: str | None
    kind: Literal["own", "centre", "pot"]


@dataclass(frozen=True)
class TableView:
    """What the camera has made of the table, for showing."""

    seats: Mapping[str, Point] = field(default_factory=dict)
    piles: tuple[PileView, ...] = ()
    card_px: float | None = None
    advice: tuple[str, ...] = ()


class _Parts(NamedTuple):
    """These need the size of the picture, so they are made at the first frame."""

    watcher: TablePerception
    seating: Seating
    arbiter: Arbiter


def words_to_hear(game: Game, table: Table | None) -> tuple[str, ...]:
    """Where everybody has a buzzer, children still shout as they press it, and only the buzzers count."""
    return () if table and game.own_piles and all(seat.key for seat in table.seats) else game.words


class Pipeline:
    """Not thread-safe. `see`, `hear`, `tell` and `finish` each return the log's new lines, in order.

    With no table, the seats are learned from the first round.
    """

    def __init__(self, referee: Referee, table: Table | None, *, listening: bool) -> None:
        cv2.setNumThreads(1)  # the pictures are small, and the other core is for hearing
        self.words = words_to_hear(referee.game, table)
        self.now = 0.0
        self._table, self._listening = table, listening
        self._clerk = Clerk(referee)
        self._reader = load_card_reader(table.deck, table.mirrored) if table else CardReader()
        self._timing = Timing()
        self._parts: _Parts | None = None
        self._frame_size = 1, 1
        self._advised: set[str] = set()

    def see(self, frame: Frame) -> list[Line]:
        began = perf_counter()
        watcher, seating, arbiter = self._parts = self._parts or self._begin(frame)
        self.now, self._frame_size = max(self.now, frame.t), (frame.width, frame.height)
        arbiter.see(watcher.see(frame, None if self._clerk.game.own_piles else seating.middle))
        arbiter.decide()
        self._timing.worked(perf_counter() - began)
        return self._lines(began) + self._new_advice(watcher)

    def hear(self, report: Report) -> list[Line]:
        """What is heard counts from the next frame on."""
        if not self._parts:
            return []
        report = _earlier_by(report, self._table.sound_delay_ms / 1000 if self._table else 0)
        for heard in report.heard:
            if isinstance(heard, HeardCall):
                self._timing.heard(heard.t, heard.end)
        self._parts.arbiter.hear(report)
        return []

    def tell(self, observation: Observation) -> list[Line]:
        """Takes the players' word, or a buzzer."""
        if self._parts:
            self._parts.arbiter.tell(observation)
        else:
            self._clerk.log(observation)
        return self._clerk.take_lines()

    def finish(self) -> list[Line]:
        if self._parts:
            self._parts.arbiter.decide(at_end=True)
        self._clerk.finish()
        return self._clerk.take_lines()

    def set_listening(self, listening: bool) -> None:
        """While there is no sound, rulings do not wait for any."""
        self._listening = listening
        if self._parts:
            self._parts.arbiter.listening = listening

    def view(self) -> TableView:
        if not self._parts:
            return TableView()
        watcher, seating, arbiter = self._parts
        seats = {name: seating.fraction(at) for name, at in seating.seats.items()}
        piles = tuple(self._pile_view(stack, watcher) for stack in arbiter.stacks)
        card_px = watcher.card_width * self._frame_size[0] / watcher.size[0] if watcher.card_measured else None
        return TableView(seats, piles, card_px, watcher.advice)

    def table(self) -> Table | None:
        """As it has been learned; None until everybody's seat is known."""
        if not self._parts:
            return self._table
        watcher, seating, _ = self._parts
        table = seating.table()
        if table and watcher.card_measured:
            return replace(table, card_width=round(watcher.card_width / watcher.size[0], 4))
        return table

    def timing(self) -> dict[str, float | None]:
        return self._timing.summary()

    def _begin(self, first: Frame) -> _Parts:
        watcher = TablePerception(first, self._reader, self._table.card_width if self._table else None)
        seating = Seating(self._clerk.game.players, watcher.size, self._table)
        arbiter = Arbiter(self._clerk, seating, watcher)
        arbiter.listening, arbiter.words = self._listening, self.words
        return _Parts(watcher, seating, arbiter)

    def _lines(self, began: float) -> list[Line]:
        lines = self._clerk.take_lines()
        self._timing.said(lines, self.now + perf_counter() - began)
        return lines

    def _new_advice(self, watcher: TablePerception) -> list[Line]:
        new = [advice for advice in watcher.advice if advice not in self._advised]
        self._advised.update(new)
        return [Notice(round(self.now, 3), "advice", advice) for advice in new]

    def _pile_view(self, stack: Stack, watcher: TablePerception) -> PileView:
        outline = tuple((float(x), float(y)) for x, y in watcher.in_picture(stack.top.outline) / self._frame_size)
        state = self._clerk.state
        cards = state.piles[stack.owner] if stack.owner else state.centre if stack.kind == "centre" else ()
        card = (cards or stack.cards)[-1]
        if stack.kind == "centre":
            return PileView(outline, card, None, "centre")
        if stack.owner and (cards or stack.won):
            return PileView(outline, card, stack.owner, "own")
        return PileView(outline, card, None, "pot")


def _earlier_by(report: Report, delay: float) -> Report:
    """Puts what was heard on the picture's clock."""
    heard = tuple(
        replace(each, t=each.t - delay, end=each.end - delay)
        if isinstance(each, HeardCall)
        else replace(each, t=each.t - delay)
        for each in report.heard
    )
    return Report(report.at - delay, heard, report.calls_until - delay, report.impacts_until - delay)
