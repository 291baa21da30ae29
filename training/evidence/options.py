"""Everything that decides a simulated game. The same options always give the same game and the same evidence."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from snapref.rules import GameName
from training.evidence.dice import Dice


@dataclass(frozen=True)
class Faults:
    """How often the senses and the players go wrong. docs/simulator.md says where each rate comes from."""

    unseen_flip: float = 0.03
    """Of flips: the card is never reported while it lies there."""
    misread: float = 0.01
    """Of cards that are reported: the likeliest rank is wrong."""
    unsure_reading: float = 0.09
    """Of cards that are read rightly: the reader has doubts of the rank, or of the suit."""
    hidden_flip: float = 0.015
    """Of flips: a hand or a head hides the card from the camera for a while, so it is reported late."""
    phantom_touches: float = 3.0
    """Touches a minute that no hand made."""
    phantom_landing: float = 0.01
    """Of slaps: the tracker takes what shows between the fingers for a new card."""
    unseen_slap: float = 0.003
    """Of slaps on a bare pile: there is no touch. A slap on other hands is missed more often."""
    lost_arm: float = 0.04
    """Of reaches: the arm is not found, or is traced to a wrong place at the picture's edge."""
    survey_error: float = 0.07
    """Of decks on the table: a survey misses it. Half as many surveys find a deck or a card that is not there."""
    unsure_voice: float = 0.2
    """Of calls: the voice is not plainly one player's."""
    doubtful_call: float = 0.05
    """Of calls: the words are heard with low confidence."""
    unheard_call: float = 0.01
    """Of calls: nothing is reported."""
    stray_sounds: float = 2.0
    """Knocks a minute that are no slap. Talk is taken for a call a twentieth as often."""

    out_of_turn: float = 0.02
    """Of flips: any player who has a deck makes it."""
    wrong_taker: float = 0.02
    """Of wins: somebody else takes the cards."""
    ignored_ruling: float = 0.02
    """Of wins and ties: the cards stay where they are, and play goes on on top of them."""
    unpaid_penalty: float = 0.15
    """Of miscalls: no card is paid, and no pile is made a pot."""
    tidying: float = 0.03
    """Of pauses between flips: a pile is squared up where it lies."""
    shifting: float = 0.004
    """Of pauses between flips: a pile is moved to another place, where play goes on."""
    dragged_away: float = 0.002
    """Of pauses between flips: a player takes a pile into their deck with no ruling."""
    baring: float = 0.15
    """Of piles that are picked up: some cards stay behind, and are fetched afterwards."""
    stray_pot: float = 0.3
    """Of new pots: it is put anywhere, and not near the middle."""

    @classmethod
    def only(cls, **rates: float) -> Self:
        """These faults and no other."""
        return cls(**{each.name: 0.0 for each in fields(cls)} | rates)


@dataclass(frozen=True)
class Options:
    """One game: its rules, its players' pace and what the referee is told beforehand."""

    game: GameName = "slapjack"
    rules: Mapping[str, Any] = field(default_factory=dict)
    players: int = 3
    seed: int = 0
    match_rate: float | None = 0.2
    """How often the next card is chosen to make a match, if the deck holds one. None is an honest shuffle."""
    flip_gap_s: float = 1.25
    """The usual time from one flip to the next."""
    miscall_rate: float = 0.025
    """Of flips that leave no match."""
    missed_rate: float = 0.05
    """Of matches: nobody claims them."""
    level_rate: float = 0.06
    """Of races: the first two claims come at the same instant."""
    seats_known: bool = True
    """The referee has a table file. Without one it must learn the seats from play."""
    most_flips: int = 3000
    """The players give up after this many."""
    faults: Faults = field(default_factory=Faults)

    def dice(self, purpose: str) -> Dice:
        """Each purpose has its own random numbers, so that a fault of the senses leaves the game as it was."""
        return Dice(f"{self.seed} {purpose}")


VARIATIONS: dict[str, tuple[GameName, dict[str, Any]]] = {
    "slapjack": ("slapjack", {}),
    "snap": ("snap", {}),
    "doubles": ("slapjack", {"doubles": True, "sandwiches": True}),
    "single": ("snap", {"piles": "single"}),
    "extra-jacks": ("slapjack", {"deck": 56}),
    "last-chance": ("snap", {"last_chance": True}),
    "counting": ("slapjack", {"counting": True, "penalty": "underneath"}),
    "ten": ("snap", {"match": "ten"}),
    "animal": ("snap", {"call": "animal"}),
    "wordless": ("snap", {"piles": "single", "say_snap": False}),
    "on-turn": ("snap", {"turn_over": "on_turn"}),
    "noise": ("snap", {"call": "noise"}),
    "both-noises": ("snap", {"call": "both_noises"}),
    "little-ones": ("slapjack", {"minutes": 5, "warn_only": True}),
    "ratscrew": ("ratscrew", {}),
    "every-pattern": ("ratscrew", {"top_bottom": True, "tens": True, "marriage": True, "runs": True, "burn": 2}),
    "shout": ("snap", {"piles": "single", "slap": False}),
    "beggar": ("beggar", {}),
}
SEEDED = tuple(VARIATIONS)[:14]
"""The others are played only when they are asked for by name, so that each seed keeps its game."""
PLAYER_COUNTS = (2, 3, 4, 2, 3, 5, 4, 6, 2, 3, 8, 4, 7)
"""Small tables are the usual ones. The length shares no factor with the number of variations."""

# Shares of games.
_SHORT_DECK = 0.15
_TIME_LIMIT = 0.12
_HONEST_SHUFFLE = 0.15
_QUICK = 0.15
_NO_TABLE_FILE = 0.15  # of centre games; Snap with own piles needs the file's voices


def variation_of(seed: int) -> str:
    """The name of the variation that a seed stands for."""
    return SEEDED[seed % len(SEEDED)]


def options_for(seed: int, variation: str | None = None, players: int | None = None) -> Options:
    """The game that a seed stands for. A run of seeds covers every variation, number of players and pace."""
    dice = Dice(f"{seed} options")
    game, rules = VARIATIONS[variation or variation_of(seed)]
    short, timed, honest, quick, no_file = map(
        dice.chance, (_SHORT_DECK, _TIME_LIMIT, _HONEST_SHUFFLE, _QUICK, _NO_TABLE_FILE)
    )
    extra: dict[str, Any] = {"deck": dice.randint(20, 36)} if short else {}
    extra |= {"minutes": dice.choice((3, 5, 10))} if timed else {}
    centre_game = game != "snap" or (rules.get("piles") == "single" and rules.get("slap", True))
    return Options(
        game,
        extra | rules,
        players or PLAYER_COUNTS[seed % len(PLAYER_COUNTS)],
        seed,
        match_rate=None if honest else Options.match_rate,
        flip_gap_s=dice.uniform(0.7, 0.9) if quick else dice.uniform(1.0, 1.8),
        seats_known=not (no_file and centre_game),
    )
