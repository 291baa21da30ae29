"""Each pair's head-to-head and each player's reactions over time, worked out from the games that are kept."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from itertools import combinations
from statistics import median
from typing import NamedTuple

from snapref.recording.family_stats import QUICKEST_REACTION_MS, superseded, usual_names
from snapref.recording.summary import GameSummary

GAMES_IN_A_TREND = 20


class HeadToHead(NamedTuple):
    """Two players' finished games together, and how many of them each won."""

    names: tuple[str, str]
    wins: tuple[int, int]
    games: int


def head_to_head(games: Sequence[GameSummary]) -> list[HeadToHead]:
    """The pairs with most wins between them come first. The robot is a rival only of those who played it alone."""
    names, winners = usual_names(games), defaultdict[tuple[str, str], list[str | None]](list)
    for game in (each for each in _counted(games) if each.finished):
        rivals = [names[name] for name in game.players] + ([game.robot] if game.robot and not game.players[1:] else [])
        for one, other in combinations(sorted(rivals), 2):
            winners[one, other].append(game.winner and names.get(game.winner, game.winner))
    pairs = (HeadToHead(pair, (won.count(pair[0]), won.count(pair[1])), len(won)) for pair, won in winners.items())
    return sorted(pairs, key=lambda pair: (-sum(pair.wins), -pair.games))


def reactions_over_time(games: Sequence[GameSummary]) -> dict[str, list[tuple[datetime, int]]]:
    """Each player's median reaction in the races that they won, for their latest games, oldest first."""
    names, trends = usual_names(games), defaultdict[str, list[tuple[datetime, int]]](list)
    for game in _counted(games):
        for player in game.players:
            won = (win.reaction_ms or 0 for win in game.wins if win.player == player)
            if times := [ms for ms in won if ms >= QUICKEST_REACTION_MS]:
                trends[names[player]].append((game.started, round(median(times))))
    return {name: trend[-GAMES_IN_A_TREND:] for name, trend in trends.items()}


def _counted(games: Sequence[GameSummary]) -> list[GameSummary]:
    left_out = superseded(games)
    return sorted((game for game in games if game.name not in left_out), key=lambda game: game.started)
