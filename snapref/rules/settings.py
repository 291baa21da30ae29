"""The house rules, and the values that each may take."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from math import exp
from typing import Literal

from snapref.rules.errors import RuleError, unknown

VariantName = Literal["own", "single", "slapjack", "ratscrew", "beggar"]
"""Snap with own piles, Snap with a single pile, or one of the other games."""

MAX_CARDS = 1000
MAX_WINDOW_MS = 60_000
MAX_MINUTES = 7 * 24 * 60
MOST_AUTO_HANDICAP_MS = 1000
ROBOT = "Robot"
"""The robot's name, in the log and on the page."""

ANIMALS = ("cow", "dog", "cat", "duck", "sheep", "pig", "horse", "owl")
"""Given out in seat order."""
NOISES: Mapping[str, str] = {
    "cow": "moo",
    "dog": "woof",
    "cat": "meow",
    "duck": "quack",
    "sheep": "baa",
    "pig": "oink",
    "horse": "neigh",
    "owl": "hoot",
    "bee": "buzz",
    "bird": "tweet",
    "chicken": "cluck",
    "frog": "croak",
    "goose": "honk",
    "lion": "roar",
    "mouse": "squeak",
    "snake": "hiss",
    "turkey": "gobble",
    "wolf": "howl",
}


class Unset(IntEnum):
    """A switch that is left to the game. To a program that reads it, it is off, as it is in Slapjack."""

    UNSET = 0


UNSET = Unset.UNSET


@dataclass(frozen=True)
class Rules:
    """The house rules, which docs/rules.md explains. One that belongs to another game has no effect.

    A switch whose default differs between games is `UNSET` until it is set. `Game.setting` gives its value.
    New fields go last, as programs may give them by position.
    """

    deck: int | None = None
    minutes: float | None = None
    tie_ms: int = 50
    race_ms: int = 1000
    late_ms: int = 1000
    early_ms: int = 200
    piles: Literal["own", "single"] = "own"
    match: Literal["rank", "ten"] = "rank"
    call: Literal["snap", "animal", "noise", "both_noises"] = "snap"
    animals: Mapping[str, str] = field(default_factory=dict)
    last_chance: bool = False
    turn_over: Literal["at_once", "on_turn"] = "at_once"
    say_snap: bool = True
    doubles: bool | Unset | None = UNSET
    sandwiches: bool | Unset | None = UNSET
    counting: bool = False
    penalty: Literal["one", "underneath"] = "one"
    warn_only: bool = False
    handicap_ms: Mapping[str, int] = field(default_factory=dict)
    top_bottom: bool = False
    tens: bool = False
    marriage: bool = False
    runs: bool = False
    burn: int = 1
    grace_ms: int = 1500
    slap: bool = True
    ages: Mapping[str, int] = field(default_factory=dict)
    auto_handicap: bool = False
    robot: Literal["none", "sleepy", "steady", "quick", "lightning", "follow"] = "none"
    robot_seed: int = 0
    points: int = 5
    cards: Literal["ranks", "pictures"] = "ranks"

    def __post_init__(self) -> None:
        for setting in SETTINGS.values():
            setting.check(getattr(self, setting.name))

    @property
    def changed(self) -> dict[str, object]:
        """The settings that differ from their defaults."""
        usual = vars(Rules())
        return {name: value for name, value in vars(self).items() if value != usual[name] or _sets(value, usual[name])}


def _sets(value: object, usual: object) -> bool:
    return usual is UNSET and value is not UNSET


@dataclass(frozen=True)
class Setting:
    """One field of `Rules`: its type, its limits and the games that it belongs to."""

    name: str
    type: Literal["switch", "choice", "whole", "number", "word_per_player", "whole_per_player"]
    variants: tuple[VariantName, ...]
    choices: tuple[str, ...] = ()
    low: float = 0
    high: float = MAX_WINDOW_MS
    advanced: bool = False
    """Most families never need it."""
    on_in: tuple[VariantName, ...] = ()
    """For a switch whose default differs between games, those in which it is on."""

    @property
    def default(self) -> object:
        """Its value when nobody sets it."""
        return getattr(Rules(), self.name)

    def default_in(self, variant: VariantName) -> object:
        """Returns what it amounts to in one game when nobody sets it."""
        return variant in self.on_in if self.on_in else self.default

    @property
    def optional(self) -> bool:
        """Whether it may be None."""
        return self.name in ("deck", "minutes") or bool(self.on_in)

    @property
    def per_player(self) -> bool:
        """Whether it maps players to values."""
        return self.type in ("word_per_player", "whole_per_player")

    def check(self, value: object) -> None:
        """Raises `RuleError` unless the setting can take this value."""
        if (value is None or value is UNSET) and self.optional:
            return
        if not self.per_player:
            self._check_one(value)
        elif isinstance(value, Mapping):
            for each in value.values():
                self._check_one(each)
        else:
            raise RuleError(f"setting {self.name!r} gives players a value each; write it as NAME:VALUE,NAME:VALUE")

    def _check_one(self, value: object) -> None:
        if self.type == "choice":
            if not isinstance(value, str) or value not in self.choices:
                raise RuleError(f"setting {self.name!r}: {unknown('value', value, self.choices)}")
        elif wanted := self._wanted_instead(value):
            raise RuleError(f"setting {self.name!r} cannot be {repr(value)[:40]}; give {wanted}")

    def _wanted_instead(self, value: object) -> str | None:
        if self.type == "switch":
            return None if isinstance(value, bool) else "true or false"
        if self.type == "word_per_player":
            return None if isinstance(value, str) and 0 < len(value.strip()) <= 40 else "an animal, such as cow"
        whole = self.type != "number"
        numeric = isinstance(value, int | float) and self.low <= value <= self.high
        if numeric and not isinstance(value, bool) and (isinstance(value, int) or not whole):
            return None
        return f"a {'whole ' * whole}number from {self.low:g} to {self.high:g}"


_RACED: tuple[VariantName, ...] = ("own", "single", "slapjack", "ratscrew")
_ALL: tuple[VariantName, ...] = (*_RACED, "beggar")
_SNAP: tuple[VariantName, ...] = ("own", "single")
_CENTRE: tuple[VariantName, ...] = ("single", "slapjack")

SETTINGS: Mapping[str, Setting] = {
    setting.name: setting
    for setting in (
        Setting("piles", "choice", _SNAP, ("own", "single")),
        Setting("cards", "choice", (*_SNAP, "slapjack"), ("ranks", "pictures")),
        Setting("match", "choice", _SNAP, ("rank", "ten")),
        Setting("call", "choice", ("own",), ("snap", "animal", "noise", "both_noises")),
        Setting("animals", "word_per_player", _ALL),
        Setting("last_chance", "switch", ("own",)),
        Setting("turn_over", "choice", ("own",), ("at_once", "on_turn")),
        Setting("slap", "switch", ("single",)),
        Setting("say_snap", "switch", ("single",)),
        Setting("doubles", "switch", ("slapjack", "ratscrew"), on_in=("ratscrew",)),
        Setting("sandwiches", "switch", ("slapjack", "ratscrew"), on_in=("ratscrew",)),
        Setting("top_bottom", "switch", ("ratscrew",)),
        Setting("tens", "switch", ("ratscrew",)),
        Setting("marriage", "switch", ("ratscrew",)),
        Setting("runs", "switch", ("ratscrew",)),
        Setting("burn", "whole", ("ratscrew",), low=1, high=MAX_CARDS),
        Setting("counting", "switch", ("slapjack",)),
        Setting("penalty", "choice", _CENTRE, ("one", "underneath")),
        Setting("minutes", "number", _ALL, low=0.001, high=MAX_MINUTES),
        Setting("warn_only", "switch", _RACED),
        Setting("handicap_ms", "whole_per_player", _RACED, high=5000),
        Setting("ages", "whole_per_player", _RACED, high=120),
        Setting("auto_handicap", "switch", _RACED),
        Setting("robot", "choice", _RACED, ("none", "follow", "sleepy", "steady", "quick", "lightning")),
        Setting("points", "whole", _CENTRE, low=1, high=100),
        Setting("deck", "whole", _ALL, low=2, high=MAX_CARDS),
        Setting("tie_ms", "whole", _RACED, advanced=True),
        Setting("race_ms", "whole", _RACED, advanced=True),
        Setting("late_ms", "whole", _SNAP, advanced=True),
        Setting("early_ms", "whole", _SNAP, advanced=True),
        Setting("grace_ms", "whole", ("ratscrew",), advanced=True),
        Setting("robot_seed", "whole", _RACED, high=2**32, advanced=True),
    )
}
"""Every house rule by name, in the order in which a form offers them."""

LITTLE_ONES: Mapping[str, object] = {"minutes": 5, "warn_only": True, "auto_handicap": True}
"""Settings for small children. Add their `ages`, to give them a head start."""


def slowness_ms(age: int) -> int:
    """How much slower than a grown-up a child of this age is taken to be, where 0 stands for a grown-up.

    The curve is an assumption: 400 ms at five, halving about every three years, and nothing from sixteen.
    """
    return int(round(1400 * exp(-age / 4), -1)) if 0 < age < 16 else 0
