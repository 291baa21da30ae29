"""One account's game log with the rules' verdict on it, as a linked list that accounts share until they differ."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from snapref.rules import Correction, Event, Flip, Game, Id, Notice, Observation, Output, Ruling, State
from snapref.rules.lookahead import reach_ms
from snapref.rules.observations import to_ms
from snapref.rules.position import Position
from snapref.rules.step import describe, step
from snapref.rules.timeline import Corrections

_INFERRED = "\0"  # no id that a player or a file gives can start with it


def inferred_id(name: object) -> str:
    """The id of an event that an account infers. The publisher swaps it for a number in the log."""
    return f"{_INFERRED}{name}"


def is_inferred(event: Event) -> bool:
    """Whether an account inferred this event, as against being told of it."""
    return isinstance(event.id, str) and event.id.startswith(_INFERRED)


class Verdict(NamedTuple):
    """What matters of a ruling when accounts are compared. A warning counts as a miscall."""

    kind: str
    player: str | None
    claim: Id | None


class Ledger:
    """The last event of a log, what the rules made of it, and the ledger before it. It is never changed."""

    def __init__(
        self,
        position: Position,
        corrections: Corrections,
        parent: "Ledger | None" = None,
        event: Event | None = None,
        said: tuple[Output, ...] = (),
    ) -> None:
        self._position, self._corrections, self._said = position, corrections, said
        self.parent = parent
        self.event = event
        """As it was inferred or told, without the players' corrections. None before the first."""
        self.depth: int = parent.depth + 1 if parent else 0

    @staticmethod
    def of(game: Game, observations: Iterable[Observation] = ()) -> "Ledger":
        """The ledger of a new game, or of one that is resumed from these observations."""
        corrections, events = Corrections(), []
        for place, observation in enumerate(observations):
            if isinstance(observation, Correction):
                corrections.add((observation.ms, place), observation)
            else:
                events.append(observation)
        return Ledger(Position(game), corrections)._judged(events, corrections)

    @cached_property
    def state(self) -> State:
        """As if every open window had closed."""
        return describe(self._position)

    @property
    def rulings(self) -> list[Ruling]:
        """Those that the last event led to."""
        return [each for each in self._said if isinstance(each, Ruling)]

    @cached_property
    def verdicts(self) -> tuple[Verdict, ...]:
        """Those rulings, and any warning, as accounts compare them."""
        warnings = (each for each in self._said if isinstance(each, Notice) and each.kind == "warning")
        return (
            *(Verdict(each.kind, each.player, next(iter(each.claims), None)) for each in self.rulings),
            *(Verdict("miscall", each.player, self.event.id if self.event else None) for each in warnings),
        )

    @property
    def t(self) -> float:
        """The time of the last event."""
        return self.event.t if self.event else 0.0

    def in_race(self, t: float) -> bool:
        """Whether a flip at `t` was already on its way when the last race began, and no robot has won that."""
        position = self._position
        return to_ms(t) <= position.race_until and (position.variant.own_piles or not position.robot_won)

    @property
    def flips(self) -> int:
        """How many flips have counted."""
        return self._position.flips

    @property
    def earning_flip(self) -> Flip | None:
        """The last event as corrected, if it is a flip whose card was won with the pile as it landed (T5)."""
        flip = self.as_corrected(self.event) if isinstance(self.event, Flip) else None
        return flip if isinstance(flip, Flip) and any(flip.id in each.flips for each in self.rulings) else None

    @property
    def wait_ends_at(self) -> float | None:
        """When an earned pile that can still be slapped will be awarded."""
        limit = self._position.wait_ends_at
        return None if limit is None else (limit + 1) / 1000

    def history(self, since: float = float("-inf")) -> Iterator[tuple["Ledger", Event]]:
        """Each event from a time on with the ledger that it ends, the newest first."""
        ledger = self
        while ledger.event and ledger.parent and ledger.event.t >= since:
            yield ledger, ledger.event
            ledger = ledger.parent

    def add(self, *events: Event) -> "Ledger":
        """With more events, each at its own time."""
        return self.edit((), events)

    def edit(self, remove: Collection[Event], add: Collection[Event]) -> "Ledger":
        """With some events taken out and others put in, judged again from the earliest that could be affected."""
        base, later = self._rewound(min(event.ms for event in (*remove, *add)))
        gone = {event.id for event in remove}
        replacements = {event.id: event for event in add if event.id in gone}
        kept = [replacements.get(event.id) if event.id in gone else event for event in later]
        new = [event for event in add if event.id not in gone]
        return base._judged([*filter(None, kept), *new], self._corrections)

    def corrected(self, correction: Correction, place: int) -> "Ledger":
        """With a correction by the players, whose `place` puts it after all that came before."""
        corrections = self._corrections.copy()
        touched = corrections.add((correction.ms, place), correction)
        earliest = min((event.ms for _, event in self.history() if event.id in touched), default=to_ms(self.t))
        base, later = self._rewound(earliest)
        if not later:
            return Ledger(self._position, corrections, self.parent, self.event, self._said)
        return base._judged(later, corrections)

    def as_corrected(self, event: Event) -> Event | None:
        """An event as the players have corrected it; None if they have cancelled it."""
        return self._corrections.apply(event)

    def _rewound(self, ms: int) -> tuple["Ledger", list[Event]]:
        """The ledger that a change at this time leaves sound, and the events after it in order."""
        ledger, later, sound_until = self, [], ms - reach_ms(self._position.game)
        while ledger.event and ledger.parent and ledger.event.ms >= sound_until:
            later.append(ledger.event)
            ledger = ledger.parent
        return ledger, later[::-1]

    def _judged(self, events: list[Event], corrections: Corrections) -> "Ledger":
        events = sorted(events, key=lambda event: event.ms)
        judged = [corrections.apply(event) for event in events]
        ledger = self
        for index, event in enumerate(events):
            position = ledger._position.copy()
            ledger = Ledger(position, corrections, ledger, event, step(position, judged, index))
        return ledger
