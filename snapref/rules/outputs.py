"""What the referee says: rulings, retractions and notices.

The rules explain each with the codes `why` and `todo`. `snapref.messages.in_english` swaps those for words, and a
line that is read from a log has only the words.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from snapref.rules.codes import Message
from snapref.rules.observations import Id, to_ms

RulingKind = Literal["win", "tie", "miscall", "ask", "out", "redeal", "game_over"]
NoticeKind = Literal[
    "out_of_turn",
    "no_cards",
    "open",
    "late",
    "unsure",
    "warning",
    "turn_over",
    "early_turnover",
    "shuffle",
    "last_chance",
    "hover",
    "waiting",
    "pile_stays",
    "paused",
    "resumed",
    "recount",
    "deck",
    "back_in",
    "move_cards",
    "advice",
    "fault",
    "dropped",
]


@dataclass(frozen=True, slots=True)
class Ruling:
    """A decision. Two rulings are equal when they decide the same, however they are worded."""

    t: float
    kind: RulingKind
    player: str | None = None
    cards: int | None = None
    """Taken, lost, put in the pot or dealt."""
    players: tuple[str, ...] = ()
    """Those to choose from in an `ask`, in seat order."""
    reason: str = field(default="", compare=False)
    """Why it was ruled so, in words."""
    next: str = field(default="", compare=False)
    """What the players should do now, in words."""
    claims: tuple[Id, ...] = field(default=(), compare=False)
    """The ids of the calls, slaps and answer that decided it."""
    reaction_ms: int | None = field(default=None, compare=False)
    """From the flip that made the match to the first claim."""
    why: Message | None = field(default=None, compare=False, repr=False)
    """`reason` as a code, until it is put into words."""
    todo: Message | None = field(default=None, compare=False, repr=False)
    """`next` as a code, until it is put into words."""
    flips: tuple[Id, ...] = field(default=(), compare=False, repr=False)
    """For a pile that was earned with no race (T4): the ids of the earner's flip and of the last one."""

    @property
    def key(self) -> str:
        """Names this ruling within its game."""
        return f"{self.kind}@{to_ms(self.t)}:{self.player or ''}"


@dataclass(frozen=True, slots=True)
class Retract:
    """Withdraws, at `t`, a ruling that was already given."""

    t: float
    ruling: Ruling


@dataclass(frozen=True, slots=True)
class Notice:
    """A remark that moves no card."""

    t: float
    kind: NoticeKind
    text: str = ""
    player: str | None = None
    why: Message | None = None
    """`text` as a code, until it is put into words."""
    todo: Message | None = None
    """The code of a second sentence, if `text` has one."""


Output = Ruling | Retract | Notice


def standing_rulings(lines: Iterable[object]) -> list[Ruling]:
    """Returns the rulings among these lines that were not retracted, in order of time."""
    given: list[Ruling | None] = []
    places: dict[Ruling, list[int]] = {}
    for line in lines:
        if isinstance(line, Ruling):
            places.setdefault(line, []).append(len(given))
            given.append(line)
        elif isinstance(line, Retract) and places.get(line.ruling):
            given[places[line.ruling].pop()] = None
    return sorted(filter(None, given), key=lambda ruling: ruling.t)
