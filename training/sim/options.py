"""Everything that decides a film. The same options always give the same film."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

import numpy as np


@dataclass(frozen=True)
class Nuisances:
    """What makes a table hard to referee. Each can be turned on alone."""

    slant: bool = False
    """The camera looks 15 to 30 degrees off the vertical."""
    low: bool = False
    """The camera stands at an empty seat, 55 to 70 degrees off the vertical. This brings `close_seats` with it."""
    blur: bool = False
    """The shutter is open for 1/30 s, not 1/120 s."""
    shadows: bool = False
    """A low lamp throws long, dark shadows."""
    dim: bool = False
    """A dark, yellow, grainy picture."""
    exposure_swings: bool = False
    light_switch: bool = False
    """A lamp is switched on during the game."""
    shake: bool = False
    """Slaps shake the camera."""
    drift: bool = False
    """The camera is held in the hand."""
    close_seats: bool = False
    """Players sit anywhere round a table whose edge is in the picture, and not just outside the picture's sides."""
    small_table: bool = False
    """Players lean over a small table with their elbows out, so forearms come sideways. It brings `close_seats`."""
    straight_arms: bool = False
    """Elbows stay in, and slaps skim over the table."""
    heads: bool = False
    """Heads lean over piles."""
    resting_arms: bool = False
    """Both arms rest in the picture, and fidget."""
    decks_in_hand: bool = False
    """Some players keep their draw deck out of the picture, or with `close_seats` in their other hand."""
    joker: bool = False
    """A Joker lies face up to one side."""
    clutter: bool = False
    """Mugs, fruit and pens stand on the table."""
    worn_cards: bool = False
    """Cards are bent, and the lamp shines in them."""
    scattering: bool = False
    """A slap knocks the top cards askew."""
    untidy: bool = False
    """Cards land askew, and piles wander."""
    tidying: bool = False
    """Piles are squared up and shifted."""
    stray_pots: bool = False
    """Pots are put anywhere."""
    dragging: bool = False
    """Piles are taken slowly and come apart, baring old cards."""
    grabbing: bool = False
    """The winning hand pulls the pile home without leaving it first."""
    fingers: bool = False
    """Fingers stay on the card just laid."""
    quick_flips: bool = False
    """Flips come half a second apart."""
    hovering: bool = False
    sweeps: bool = False
    """An unhurried hand passes over the centre pile, or comes to rest on it with its palm."""
    near_misses: bool = False
    """Slaps land beside the pile."""
    feints: bool = False
    """Slaps are pulled back before they land."""
    two_hands: bool = False
    """Some players slap with both hands."""
    dead_heats: bool = False
    """Slaps land side by side at one instant, and whoever takes the cards settles it."""
    out_of_turn: bool = False
    wrong_taker: bool = False
    """Somebody other than the winner takes the cards."""
    ignored_rulings: bool = False
    """A miscall is not paid for."""
    noisy_room: bool = False
    """Noise, echo and table talk."""
    sound_lead: bool = False
    """The sound is stamped 60 ms before the picture, and the table file does not say so."""
    silent: bool = False
    """The film has no sound; own-pile Snap and a spoken "snap" keep theirs, as they cannot do without."""


NUISANCES = tuple(each.name for each in fields(Nuisances))


@dataclass(frozen=True)
class Options(Nuisances):
    game: str = "slapjack"
    rules: Mapping[str, Any] = field(default_factory=dict)
    players: int = 3
    seed: int = 0
    seconds: float = 60.0
    """No card is flipped after this. A game that ends sooner ends its film."""
    height: int = 720
    fps: int = 30
    brisk: bool = False
    """Short pauses and a stacked deck, for many rulings a minute."""
    match_rate: float | None = None
    """How often the deck is stacked so that a flip matches. None: 0.15, or 0.6 when brisk."""
    miscall_rate: float = 0.07
    """Of flips that leave no match."""
    missed_rate: float = 0.05
    """Of matches: nobody claims them."""
    tie_rate: float = 0.15
    """Of races in Snap."""
    gap_ms: float | None = None
    """Makes every race one of two claims this far apart."""
    tilt: float | None = None
    """The camera's degrees off the vertical, in place of what `slant` and `low` say."""
    top: str | None = None
    """One of `training.drawn.tables.TOPS`. None: any."""
    real: Path | None = None
    """A folder of real photographs and recordings to use in place of drawn ones. For measuring only."""

    @property
    def width(self) -> int:
        return self.height * 16 // 9 // 2 * 2

    @property
    def centre_game(self) -> bool:
        return self.game != "snap" or self.rules.get("piles") == "single"

    @property
    def spoken(self) -> bool:
        return self.game == "snap" and (not self.centre_game or bool(self.rules.get("say_snap", True)))

    @property
    def nuisances(self) -> tuple[str, ...]:
        return tuple(name for name in NUISANCES if getattr(self, name))

    def troubled_by(self, *nuisances: str) -> Self:
        changes: dict[str, Any] = dict.fromkeys(nuisances, True)
        return replace(self, **changes)

    def rng(self, purpose: str) -> np.random.Generator:
        """Each purpose has its own random numbers, so that a nuisance of the picture leaves the game as it was."""
        return np.random.default_rng([self.seed, zlib.crc32(purpose.encode())])
