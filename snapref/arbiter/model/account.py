"""An account of the table: one way in which all the evidence so far may have come about."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Literal, NamedTuple

from snapref.arbiter.model.heaps import Heap, PlayedCard
from snapref.arbiter.model.ledger import Ledger, inferred_id
from snapref.arbiter.model.seating import Seating
from snapref.rules import Answer, Call, Card, Claim, Event, Flip, Id, Pause, Pile, Resume, Slap, State
from vision.evidence import Touch

ActionKind = Literal[
    "flip",
    "unseen_flip",
    "slap",
    "call",
    "misread",
    "unseen_match",
    "reach",
    "take",
    "lift",
    "move",
    "bare",
    "pot",
    "turn_over",
    "ignored_ruling",
    "miscount",
    "clutter",
]

Packet = tuple[str, ...]
"""The names of cards that went into a deck together. An unread one has an empty name."""

MOST_DOUBT = 0.4
"""Errors in a count go both ways, so the chance that it is too low, or too high, stays below a half."""
TAKEN_KEPT = 3
"""Heaps that are remembered after they were taken, in case the players put them back."""
ACTIONS_KEPT = 24
"""More than any one ruling rests on."""


class Action(NamedTuple):
    """What an account takes to have happened."""

    kind: ActionKind
    t: float
    player: str | None = None
    card: Card | None = None


class Claims(NamedTuple):
    """Those of one race: all since the last flip."""

    t: float
    on_match: bool
    """There really was a match, whether or not the camera saw it."""
    claims: tuple[Call | Slap, ...]
    claimant: Mapping[str, float]
    """The probability that each player made the first claim."""
    touches: tuple[Touch, ...] = ()
    """Those behind the slaps."""


class Laying(NamedTuple):
    """A hand that came to the centre pile to flip a card which the camera has yet to see."""

    flip: Flip
    touch: Touch
    due: float | None
    """The time by which the card should have been seen; None once that has passed."""


@dataclass(frozen=True, slots=True, eq=False)
class Account:
    """The log that should be kept if this account is true, and the table as it then lies."""

    ledger: Ledger
    heaps: tuple[Heap, ...]
    seating: Seating
    disorder: float
    """How often these players have been flipping out of turn."""
    decks: Mapping[str, tuple[Packet, ...]] = field(default_factory=dict)
    """What each player was seen to take and has not flipped since, the latest last."""
    doubts: Mapping[str, float] = field(default_factory=dict)
    """For each player, the probability that something which no camera sees has put their count out."""
    false_decks: frozenset[str] = frozenset()
    """The players at whose place something lies that only looks like a deck."""
    race: Claims | None = None
    laying: Laying | None = None
    untouched_flip: Flip | None = None
    """The last flip, if no touch has been put down to it."""
    tempo: float | None = None
    """The usual time between these players' flips."""
    actions: tuple[Action, ...] = ()
    """The latest, oldest first."""
    robot_done: Id | None = None
    """The robot's latest claim that has fallen due. It is not made again if the players take it back."""

    @property
    def state(self) -> State:
        return self.ledger.state

    @property
    def robot_claim(self) -> Claim | None:
        """The claim that the robot has yet to make on the last card."""
        planned = self.state.robot_claim
        claim = planned and replace(planned, id=inferred_id(f"Robot@{self.ledger.flips}"))
        return claim if claim and claim.id != self.robot_done else None

    @property
    def deadlines(self) -> tuple[float, ...]:
        """The times by which the camera should have reported what this account expects, or the rules act."""
        dues = (self.laying.due if self.laying else None, *(heap.due for heap in self.heaps))
        dues += (self.ledger.wait_ends_at, claim.t if (claim := self.robot_claim) else None)
        return tuple(due for due in dues if due is not None)

    @property
    def signature(self) -> Hashable:
        """Equal for accounts that differ only in what no later evidence is likely to tell apart."""
        state, race = self.state, self.race
        return (
            tuple(state.draw.values()),
            tuple((len(pile), *pile[-1:]) for pile in (*state.piles.values(), *state.pots, state.centre)),
            (state.turn, state.ask, state.players_in, state.challenge, len(self.seating.seats)),
            tuple((heap.kind, heap.owner, heap.track, heap.on_table) for heap in self.heaps if heap.runs),
            (race.on_match, race.claims) if race else None,
            (self.laying is None, self.deadlines, self.false_decks),
        )

    @property
    def has_seen_a_card(self) -> bool:
        """Whether the camera has seen any card face up."""
        return any(heap.top for heap in self.heaps)

    def pile(self, owner: str | None) -> Heap | None:
        """The heap that a player flips onto, or with None the centre pile."""
        return next((heap for heap in self.heaps if heap.kind == "pile" and heap.owner == owner), None)

    def tracked(self, *tracks: int) -> list[Heap]:
        """The heaps whose top cards have these tracks."""
        return [heap for heap in self.heaps if heap.track in tracks]

    def ruled_pile(self, owner: str | None) -> Pile:
        """A player's own pile, or with None the centre pile, as the rules have it."""
        return self.state.centre if owner is None else self.state.piles[owner]

    def idle_reaches(self, since: float) -> int:
        """How often a hand has come to the centre pile since a time, with no card to lay and no race to settle."""
        recent = [each.kind for each in takewhile(lambda each: each.t >= since, reversed(self.actions))]
        return 0 if self.race or "take" in recent else recent.count("reach")

    def with_heaps(self, *new: Heap, without: tuple[Heap | None, ...] = ()) -> "Account":
        """With some heaps gone and others added."""
        heaps = [*(heap for heap in self.heaps if heap not in without), *new]
        forgotten = [heap for heap in heaps if heap.kind == "taken"][:-TAKEN_KEPT]
        return replace(self, heaps=tuple(heap for heap in heaps if heap not in forgotten))

    def with_card(self, old: PlayedCard, new: PlayedCard) -> "Account":
        """With a card known differently, both in its heap and in the ledger."""
        heaps = tuple(heap.with_card(old, new) if any(each is old for each in heap) else heap for heap in self.heaps)
        if old.flip and new.flip and new.flip != old.flip:
            return replace(self, heaps=heaps, ledger=self.ledger.edit([old.flip], [new.flip]))
        return replace(self, heaps=heaps)

    def logging(self, event: Event) -> "Account":
        """With an event that follows all in the ledger. It is put just after the last if it would come before it."""
        earlier = (each for _, each in self.ledger.history())
        ignored = (
            (Pause, Resume) if isinstance(event, Answer) else ()
        )  # an answer dates a ruling, which no pause may move
        last = next((each for each in earlier if not isinstance(each, ignored)), None)
        ms = max(event.ms, last.ms + 1) if last else event.ms
        event = replace(event, t=ms / 1000, id=inferred_id(f"{type(event).__name__}@{ms}"))
        return replace(self, ledger=self.ledger.add(event))

    def doubting(self, chance: float, *players: str | None) -> "Account":
        """With this much more doubt about these players' counts. None stands for everybody."""
        names = self.state.players if None in players else filter(None, players)
        more = {name: min(MOST_DOUBT, self.doubts.get(name, 0.0) + chance) for name in names}
        return replace(self, doubts={**self.doubts, **more})

    def did(self, kind: ActionKind, t: float, player: str | None = None, card: Card | None = None) -> "Account":
        """With one more action on record, for explaining the account."""
        return replace(self, actions=(*self.actions[-ACTIONS_KEPT:], Action(kind, t, player, card)))


class Option(NamedTuple):
    """One way for an account to explain a piece of evidence. It is only worked out if its weight earns it a place."""

    weight: float
    """The probability of the action in that account, times the likelihood of the evidence given the action."""
    outcome: Callable[[], Account]


class Fork(NamedTuple):
    """Options that take work even to list. They are only listed if the most that any could weigh earns a place."""

    weight: float
    options: Callable[[], Iterable[Option]]


Situation = tuple[float, Account]
"""An account as it would have to be for an action to take place, with the probability that it is so."""
