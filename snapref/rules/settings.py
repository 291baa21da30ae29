"""The house rules, each with the words that explain it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from snapref.rules.errors import RuleError, unknown

Variant = Literal["own", "single", "slapjack"]
"""Snap with own piles, Snap with a single pile, or Slapjack."""

MAX_CARDS = 1000
MAX_WINDOW_MS = 60_000
MAX_MINUTES = 7 * 24 * 60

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


@dataclass(frozen=True)
class Rules:
    """`SETTINGS` explains each field. One that does not belong to the game being played has no effect."""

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
    doubles: bool = False
    sandwiches: bool = False
    counting: bool = False
    penalty: Literal["one", "underneath"] = "one"
    warn_only: bool = False
    handicap_ms: Mapping[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for setting in SETTINGS.values():
            setting.check(getattr(self, setting.name))

    @property
    def changed(self) -> dict[str, object]:
        """The settings that differ from their defaults."""
        usual = vars(Rules())
        return {name: value for name, value in vars(self).items() if value != usual[name]}


@dataclass(frozen=True)
class Setting:
    """One field of `Rules`, described well enough to build a form from."""

    name: str
    title: str
    description: str
    type: Literal["switch", "choice", "whole", "number", "word_per_player", "whole_per_player"]
    variants: tuple[Variant, ...]
    choices: Mapping[str, str] = field(default_factory=dict)
    """Each value of a choice, and its plain words."""
    low: float = 0
    high: float = MAX_WINDOW_MS
    advanced: bool = False
    """Most families never need it."""

    @property
    def default(self) -> object:
        return getattr(Rules(), self.name)

    @property
    def optional(self) -> bool:
        return self.name in ("deck", "minutes")

    @property
    def per_player(self) -> bool:
        return self.type in ("word_per_player", "whole_per_player")

    def check(self, value: object) -> None:
        if value is None and self.optional:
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
        elif wanted := self._lack(value):
            raise RuleError(f"setting {self.name!r} cannot be {repr(value)[:40]}; give {wanted}")

    def _lack(self, value: object) -> str | None:
        if self.type == "switch":
            return None if isinstance(value, bool) else "true or false"
        if self.type == "word_per_player":
            return None if isinstance(value, str) and 0 < len(value.strip()) <= 40 else "an animal, such as cow"
        whole = self.type != "number"
        numeric = isinstance(value, int | float) and self.low <= value <= self.high
        if numeric and not isinstance(value, bool) and (isinstance(value, int) or not whole):
            return None
        return f"a {'whole ' * whole}number from {self.low:g} to {self.high:g}"


_ALL: tuple[Variant, ...] = ("own", "single", "slapjack")
_SNAP: tuple[Variant, ...] = ("own", "single")
_CENTRE: tuple[Variant, ...] = ("single", "slapjack")

# fmt: off
SETTINGS: Mapping[str, Setting] = {setting.name: setting for setting in (
    Setting("piles", "Piles", "Where the cards are flipped.", "choice", _SNAP,
            {"own": "Everybody has their own pile, and shouts", "single": "One pile in the middle, which is slapped"}),
    Setting("match", "What matches", "Which two cards make a match.", "choice", _SNAP,
            {"rank": "Two of the same number or picture",
             "ten": "Two that add up to 10 (take out the Jacks, Queens and Kings; an ace is 1)"}),
    Setting("call", "What to shout", "Menagerie swaps the shout for a pair for animals or their noises.", "choice",
            ("own",),
            {"snap": "Snap!", "animal": "The animal of the player who flipped the newer card",
             "noise": "The noise of that player's animal", "both_noises": "The noises of both players' animals"}),
    Setting("animals", "Animals", "Each player's animal in Menagerie.", "word_per_player", ("own",)),
    Setting("last_chance", "Last chance", "A player with no cards left may still call, and win their way back in.",
            "switch", ("own",)),
    Setting("turn_over", "Turning over", "When a player who has flipped every card turns their pile over.", "choice",
            ("own",), {"at_once": "Straight away", "on_turn": "When their turn comes round again"}),
    Setting("say_snap", "Shout as well", "A slap counts only with a shout of Snap!", "switch", ("single",)),
    Setting("doubles", "Doubles", "Also slap two cards in a row of the same number or picture.", "switch",
            ("slapjack",)),
    Setting("sandwiches", "Sandwiches", "Also slap two of the same with one card between them.", "switch",
            ("slapjack",)),
    Setting("counting", "Counting", "Count ace, 2, 3 as you flip, and also slap a card that fits the count.", "switch",
            ("slapjack",)),
    Setting("penalty", "Wrong slaps", "What a wrong slap costs.", "choice", _CENTRE,
            {"one": "One card", "underneath": "As many cards as lie under the slapped one"}),
    Setting("minutes", "Time limit", "When the minutes are up, whoever has the most cards wins.", "number", _ALL,
            low=0.001, high=MAX_MINUTES),
    Setting("warn_only", "Only warn", "A wrong call or slap gets a warning, and costs nothing.", "switch", _ALL),
    Setting("handicap_ms", "Handicap", "Milliseconds added to a quick player's time, only to decide who was first.",
            "whole_per_player", _ALL, high=5000),
    Setting("deck", "Cards in the deck", "More than 52 with extra Jacks; fewer if some are lost.", "whole", _ALL,
            low=2, high=MAX_CARDS),
    Setting("tie_ms", "Dead heat", "Claims within this many milliseconds of the first are level with it.", "whole",
            _ALL, advanced=True),
    Setting("race_ms", "Same race", "Claims within this many milliseconds of the first are only slower, not wrong.",
            "whole", _ALL, advanced=True),
    Setting("late_ms", "Just too late", "A claim within this many milliseconds of a match being covered costs nothing.",
            "whole", _SNAP, advanced=True),
    Setting("early_ms", "Seen in the air", "A call within this many milliseconds before a card lands is for that card.",
            "whole", ("own",), advanced=True),
)}
# fmt: on

LITTLE_ONES: Mapping[str, object] = {"minutes": 5, "warn_only": True}
"""Settings for small children. Add `handicap_ms` for the grown-ups; `GROWN_UP_HANDICAP_MS` is a place to start."""
GROWN_UP_HANDICAP_MS = 400
