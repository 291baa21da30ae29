"""Who tends to call first at what moment, as this game has shown so far."""

from collections.abc import Iterator, Mapping
from itertools import islice
from math import exp, log

from snapref.arbiter.model.ledger import Ledger
from snapref.rules import Call, Flip

WINS_KEPT = 16
SPREAD = 0.25
"""Of the logarithm of one player's reaction times. It is a judgement, as no real game has been recorded."""
HEAD_START = 1.5
"""Wins at any speed with which each player is credited, so that the first few prove little."""
MOST_ODDS = 4.0
"""The most by which quickness favours one player over another. A slow child's clear voice must still win."""


def with_quickness(voices: Mapping[str, float], ledger: Ledger, reaction_s: float) -> dict[str, float]:
    """The probability that each player made a first call so long after the flip, from their voices and their wins."""
    odds = dict.fromkeys(voices, HEAD_START)
    for player, seconds in islice(_winning_reactions(ledger), WINS_KEPT):
        odds[player] += exp(-((log(max(seconds, 0.05) / max(reaction_s, 0.05)) / SPREAD) ** 2) / 2)
    most = MOST_ODDS * min(odds.values())
    weights = {player: voices[player] * min(odds[player], most) for player in voices}
    return {player: weight / sum(weights.values()) for player, weight in weights.items()}


def _winning_reactions(ledger: Ledger) -> Iterator[tuple[str, float]]:
    """Each call that won, the newest first, as its player and the time since the flip before it."""
    call: tuple[str, float] | None = None
    for each, event in ledger.history():
        if isinstance(event, Call) and event.player and any(verdict.kind == "win" for verdict in each.verdicts):
            call = event.player, event.t
        elif isinstance(event, Flip) and call:
            yield call[0], call[1] - event.t
            call = None
