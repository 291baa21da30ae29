"""Words for children: what was slapped, how close it was, and an award for everybody."""

from collections.abc import Callable, Mapping
from itertools import cycle
from statistics import median
from typing import NamedTuple

from snapref.messages.phrases import some_cards
from snapref.rules import Game, PlayerStatistics, Statistics
from snapref.rules.reactions import GUESS_MS

PATTERN_NAMES: Mapping[str, str] = {
    "double": "Double",
    "sandwich": "Sandwich",
    "top_bottom": "Top and bottom",
    "tens": "Tens",
    "marriage": "Marriage",
    "run": "Run",
    "count": "The count",
}
"""By the kind of match. The others need no name."""
_MARGINS = ((80, "by a whisker"), (200, "by a nose"), (450, "by a paw"))
"""Up to so many milliseconds."""


def margin_words(ms: float) -> str:
    """How far the winner of a race was ahead, such as "by a whisker"."""
    return next((words for most, words in _MARGINS if ms <= most), "by a mile")


class Award(NamedTuple):
    """Something true and good about one player's game."""

    kind: str
    title: str
    detail: str


_THANKS = (
    Award("heart", "Good sport", "Thank you for playing"),
    Award("star", "Table star", "It is more fun with you"),
    Award("eye", "Cool head", "Never got carried away"),
)
"""For those with neither a win nor a miscall."""


def awards(game: Game, stats: Statistics) -> dict[str, Award]:
    """Gives every player one award. An award for being best goes only to somebody who was, alone."""
    given: dict[str, Award] = {}
    if stats.winner in game.players and stats.winner:
        given[stats.winner] = Award("cup", "Champion", "Beat the robot" if game.solo else "Won the game")
    for kind, title, measure, detail in _BESTS:
        marks = {name: measure(stats.players[name]) for name in game.players}
        name, *others = sorted(marks, key=marks.__getitem__, reverse=True)
        if others and marks[name] > marks[others[0]] and name not in given:
            given[name] = Award(kind, title, detail(stats.players[name]))
    thanks = cycle(_THANKS)
    return {name: given.get(name) or _own_best(game, stats.players[name]) or next(thanks) for name in game.players}


def _quickest_ms(own: PlayerStatistics) -> int | None:
    return min((ms for ms in own.reactions_ms if ms >= GUESS_MS), default=None)


def _piles(count: int) -> str:
    return "once" if count == 1 else f"{count} times"


_BESTS: tuple[tuple[str, str, Callable[[PlayerStatistics], float], Callable[[PlayerStatistics], str]], ...] = (
    (
        "bolt",
        "Quickest paw",
        lambda own: 1 / ms if (ms := _quickest_ms(own)) else 0,
        lambda own: f"Won in {(_quickest_ms(own) or 0) / 1000:.2f} seconds",
    ),
    ("pile", "Biggest pile", lambda own: own.biggest_pile, lambda own: f"{some_cards(own.biggest_pile)} at once"),
    ("star", "Busy bee", lambda own: own.wins, lambda own: f"Won {_piles(own.wins)}"),
)


def _own_best(game: Game, own: PlayerStatistics) -> Award | None:
    """What can be said of a player without comparing them."""
    if own.wins and not own.miscalls and game.variant_rules.claim_types:
        return Award("eye", "Eagle eye", f"Won {_piles(own.wins)}, with no mistakes")
    if own.reactions_ms:
        return Award("bolt", "Speedy", f"Usually won in {median(own.reactions_ms) / 1000:.1f} seconds")
    if own.wins:
        return Award("pile", "Card catcher", f"Won {_piles(own.wins)}")
    return Award("heart", "Brave heart", "Was not afraid to have a go") if own.miscalls else None
