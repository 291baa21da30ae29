"""The robot: a rival who holds no cards. Section B of docs/rules.md.

The rules only plan its claims. Whoever keeps the log writes each one in when its time comes, and it is then judged
like anybody's. So a log gives the same game whatever becomes of this module.
"""

from collections.abc import Mapping
from hashlib import sha256
from math import exp
from statistics import NormalDist
from typing import NamedTuple

from snapref.rules.observations import Call, Claim, Slap
from snapref.rules.position import Position
from snapref.rules.reactions import usual_reaction_ms


class Level(NamedTuple):
    """How well the robot plays."""

    reaction_ms: float
    """Its usual time from a card's landing to its claim."""
    miscalls: float
    """The share of cards that match nothing which it claims all the same."""


LEVELS: Mapping[str, Level] = {
    "sleepy": Level(2000, 0.03),
    "steady": Level(1250, 0.02),
    "quick": Level(800, 0.015),
    "lightning": Level(500, 0.01),
}
"""Chosen to run from slower than a small child to as quick as an alert grown-up. None is measured."""
SPREAD = 0.2
"""The standard deviation of the logarithm of its reaction."""
PER_MATCH_AHEAD, MOST_AHEAD = 1.15, 4
"""A robot that follows the players is this much slower for each match that it leads by, up to so many."""
QUICKEST_MS = 300


def plan_claim(position: Position) -> Claim | None:
    """Draws what the robot will do about the card that has just landed. Nothing that follows the card bears on it."""
    game, variant = position.game, position.variant
    if game.robot is None or position.result:
        return None
    level, blunder = _level(position), _die(position, "blunder")
    luck = NormalDist().inv_cdf(0.01 + 0.98 * _die(position, "luck"))
    match = next(iter(variant.matches(position)), None)
    if match is None and (blunder >= level.miscalls or position.has_unread_card or position.table_talk):
        return None
    t = (position.now + max(QUICKEST_MS, round(level.reaction_ms * exp(SPREAD * luck)))) / 1000
    return Call(t, game.robot, variant.words_for(match)) if game.by_shout else Slap(t, game.robot)


def _die(position: Position, purpose: str) -> float:
    """Returns a number from 0 to 1 that looks random, and depends only on the seed and the number of flips."""
    digest = sha256(f"{position.rules.robot_seed} {position.flips} {purpose}".encode()).digest()
    return int.from_bytes(digest[:4]) / 2**32


def _level(position: Position) -> Level:
    """A robot that follows is as quick as the quickest player lately, and eases off when it leads (B2)."""
    if position.rules.robot in LEVELS:
        return LEVELS[position.rules.robot]
    usual, players = LEVELS["steady"], position.game.players
    reaction_ms = min(usual_reaction_ms(position, player, usual.reaction_ms) for player in players)
    ahead = position.points[position.game.robot or ""] - max(position.points[player] for player in players)
    return usual._replace(reaction_ms=reaction_ms * PER_MATCH_AHEAD ** max(-MOST_AHEAD, min(ahead, MOST_AHEAD)))
