"""A game for every seed: together they cover each variation, number of players and nuisance."""

from typing import Any

import numpy as np

from training.sim.options import NUISANCES, Options

VARIATIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "slapjack": ("slapjack", {}),
    "snap": ("snap", {}),
    "doubles": ("slapjack", {"doubles": True, "sandwiches": True}),
    "single": ("snap", {"piles": "single"}),
    "short-slapjack": ("slapjack", {"deck": 16}),
    "short-snap": ("snap", {"deck": 18, "last_chance": True}),
    "counting": ("slapjack", {"counting": True, "penalty": "underneath"}),
    "ten": ("snap", {"match": "ten"}),
    "animal": ("snap", {"call": "animal"}),
    "timed": ("slapjack", {"deck": 56, "minutes": 0.75}),
    "on-turn": ("snap", {"deck": 16, "turn_over": "on_turn"}),
    "wordless": ("snap", {"piles": "single", "say_snap": False}),
    "noise": ("snap", {"call": "noise"}),
    "both-noises": ("snap", {"call": "both_noises"}),
    "ratscrew": ("ratscrew", {}),
    "every-pattern": ("ratscrew", {"top_bottom": True, "tens": True, "marriage": True, "runs": True, "burn": 2}),
    "beggar": ("beggar", {}),
}
SEEDED = tuple(VARIATIONS)[:14]
"""The others are played only when they are asked for by name, so that each seed keeps its game."""
PLAYER_COUNTS = (2, 3, 4, 2, 3, 5, 4, 6, 2, 3, 8, 4, 7)
"""Small tables are the usual ones. The length shares no factor with the number of variations."""
NUISANCE_CHANCE = 0.15
"""About five to a game."""


def variation_of(seed: int) -> str:
    return SEEDED[seed % len(SEEDED)]


def nuisances_of(seed: int) -> list[str]:
    """A seed's draw for one nuisance does not depend on which others exist."""
    return [name for name in NUISANCES if np.random.default_rng([seed, *name.encode()]).random() < NUISANCE_CHANCE]


def plain_game(seed: int, variation: str | None = None, players: int | None = None) -> Options:
    """The seed's game with no nuisance."""
    game, rules = VARIATIONS[variation or variation_of(seed)]
    return Options(game=game, rules=rules, players=players or PLAYER_COUNTS[seed % len(PLAYER_COUNTS)], seed=seed)
