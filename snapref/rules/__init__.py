"""The rules of every game: observations in, rulings out, with no clock, file or device.

A `Game` says who plays what, and its `Variant` holds the rules that differ between games. `step` applies one
observation to a `Position`. `judge` does so for a whole log, and `Referee` as observations arrive. Rulings explain
themselves with codes, which `snapref.messages` puts into words.

Marks such as "R4" and "O7" name the clauses of docs/rules.md.
"""

from snapref.rules.cards import RANKS, SUITS, Card, Pile, draw_for_dealer
from snapref.rules.codes import Code, Message
from snapref.rules.deck import Deck
from snapref.rules.errors import RuleError
from snapref.rules.game import GAMES, Game, GameName
from snapref.rules.judgement import Judgement, Line, PlayerStatistics, Statistics, judge, statistics
from snapref.rules.matches import Match
from snapref.rules.names import MAX_PLAYERS, MIN_PLAYERS, check_players, fold
from snapref.rules.observations import (
    KEEP,
    Answer,
    Call,
    Claim,
    Correction,
    Event,
    Flip,
    Hover,
    Id,
    Observation,
    Pack,
    Pause,
    Recount,
    Resume,
    Slap,
    Tick,
    Turnover,
)
from snapref.rules.outputs import Notice, Output, Retract, Ruling, standing_rulings
from snapref.rules.overrides import give, taken_by, undo
from snapref.rules.referee import Preview, Referee
from snapref.rules.settings import ANIMALS, LITTLE_ONES, NOISES, ROBOT, SETTINGS, Rules, Setting
from snapref.rules.state import Challenge, State

__all__ = [
    "ANIMALS",
    "GAMES",
    "KEEP",
    "LITTLE_ONES",
    "MAX_PLAYERS",
    "MIN_PLAYERS",
    "NOISES",
    "RANKS",
    "ROBOT",
    "SETTINGS",
    "SUITS",
    "Answer",
    "Call",
    "Card",
    "Challenge",
    "Claim",
    "Code",
    "Correction",
    "Deck",
    "Event",
    "Flip",
    "Game",
    "GameName",
    "Hover",
    "Id",
    "Judgement",
    "Line",
    "Match",
    "Message",
    "Notice",
    "Observation",
    "Output",
    "Pack",
    "Pause",
    "Pile",
    "PlayerStatistics",
    "Preview",
    "Recount",
    "Referee",
    "Resume",
    "Retract",
    "RuleError",
    "Rules",
    "Ruling",
    "Setting",
    "Slap",
    "State",
    "Statistics",
    "Tick",
    "Turnover",
    "check_players",
    "draw_for_dealer",
    "fold",
    "give",
    "judge",
    "standing_rulings",
    "statistics",
    "taken_by",
    "undo",
]
