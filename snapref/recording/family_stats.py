"""The family's records, worked out from the games that are kept."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from snapref.recording.summary import GameSummary
from snapref.rules import fold

QUICKEST_REACTION_MS = 100
"""A claim any sooner after the card was a guess, as in a sprinter's false start, and sets no record."""


class Record(NamedTuple):
    """Who holds a record, and with what figure."""

    player: str
    value: int
    started: datetime
    """When the game began."""


@dataclass(frozen=True)
class FamilyRecords:
    """The totals and the bests over every game that is kept."""

    games_won: Mapping[str, int]
    games_played: Mapping[str, int]
    """Games that were played to their end."""
    fastest: Record | None
    """The quickest winning claim, in milliseconds from the card."""
    biggest_pile: Record | None
    """The most cards won at once."""


def family_records(games: Sequence[GameSummary]) -> FamilyRecords:
    """Whoever set a record first keeps it until it is beaten."""
    won: Counter[str] = Counter()
    played: Counter[str] = Counter()
    reactions, piles = [], []
    names, left_out = usual_names(games), superseded(games)
    for game in sorted((each for each in games if each.name not in left_out), key=lambda each: each.started):
        played.update(names[player] for player in game.players if game.finished)
        won.update(names[player] for player in game.players if player == game.winner)
        for player, cards, reaction_ms in game.wins:
            piles.append(Record(names.get(player, player), cards, game.started))
            if reaction_ms is not None and reaction_ms >= QUICKEST_REACTION_MS:
                reactions.append(Record(names.get(player, player), reaction_ms, game.started))
    return FamilyRecords(
        dict(won.most_common()),
        dict(played.most_common()),
        min(reactions, key=lambda record: record.value, default=None),
        max(piles, key=lambda record: record.value, default=None),
    )


def usual_names(games: Sequence[GameSummary]) -> dict[str, str]:
    """For each name, the way it was last typed. Names that differ only in letter case or spacing are one player's."""
    typed = [name for game in sorted(games, key=lambda each: each.started) for name in game.players]
    folded = {name: fold(name) for name in set(typed)}
    latest = {folded[name]: name for name in typed}
    return {name: latest[key] for name, key in folded.items()}


def superseded(games: Sequence[GameSummary]) -> set[str]:
    """The names of the games that were replayed and kept again. Only the newest of each counts in the records."""
    oldest_first = sorted(games, key=lambda each: (each.replay_of is not None, each.started))
    newest = {game.replay_of or game.name: game.name for game in oldest_first}
    return {game.name for game in games} - set(newest.values())
