"""Players' names: which are allowed, and when two are the same."""

import unicodedata
from collections.abc import Sequence

from snapref.rules.errors import RuleError

MIN_PLAYERS, MAX_PLAYERS = 1, 8
"""One player needs the robot to play against."""
MAX_NAME_LENGTH = 100


def fold(name: str) -> str:
    """Returns the form in which names are compared, which ignores letter case, spacing and how letters are coded."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def check_players(players: Sequence[str]) -> None:
    """Raises `RuleError` unless a game can be played by players with these names."""
    if not MIN_PLAYERS <= len(players) <= MAX_PLAYERS:
        raise RuleError(
            f"a game takes 2 to {MAX_PLAYERS} players, or one and the robot, not {len(players)}; change the players"
        )
    for seat, name in enumerate(players):
        if not name.strip() or len(name) > MAX_NAME_LENGTH:
            raise RuleError(f"player {seat + 1} needs a name of 1 to {MAX_NAME_LENGTH} characters")
        if any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in name):
            raise RuleError(f"the name {name!r} holds a control character; take it out")
        if fold(name) in map(fold, players[:seat]):
            raise RuleError(f"two players are called {name!r}; give each a name of their own")
