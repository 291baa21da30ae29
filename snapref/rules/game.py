"""Who plays what: the `game` line of a log."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from snapref.rules.cards import Pile
from snapref.rules.deck import Deck, standard_deck
from snapref.rules.errors import RuleError, unknown
from snapref.rules.names import check_players, fold
from snapref.rules.observations import Call
from snapref.rules.settings import (
    ANIMALS,
    MAX_CARDS,
    MOST_AUTO_HANDICAP_MS,
    NOISES,
    ROBOT,
    SETTINGS,
    UNSET,
    Rules,
    VariantName,
    slowness_ms,
)
from snapref.rules.variants import SOLO_VARIANTS, VARIANTS, Variant

GameName = Literal["snap", "slapjack", "ratscrew", "beggar"]
GAMES: tuple[GameName, ...] = ("snap", "slapjack", "ratscrew", "beggar")


@dataclass(frozen=True)
class Game:
    """Everything that is fixed before the first flip. A game that cannot be played raises a `ValueError`."""

    game: GameName
    players: tuple[str, ...]
    """Clockwise."""
    dealer: str = ""
    """Becomes the last player if left empty."""
    rules: Rules = field(default_factory=Rules)
    """The house rules."""
    hands: Mapping[str, int] | None = None
    """Draw deck sizes, in place of the deal and its leftovers."""
    centre: Pile | None = None
    """The cards that start the centre pile."""
    mid_game: bool = False
    """The counts are unknown: races are ruled, but nobody goes out and the game has no end."""

    def __post_init__(self) -> None:
        if self.game not in GAMES:
            raise RuleError(unknown("game", self.game, GAMES))
        check_players(self.players)
        object.__setattr__(self, "players", tuple(self.players))
        object.__setattr__(self, "dealer", self.dealer or self.players[-1])
        for name in (self.dealer, *self.rules.animals, *self.rules.handicap_ms, *self.rules.ages, *(self.hands or ())):
            self.check_player(name)
        self._check_robot()
        self._check_cards()
        self.variant_rules.check()

    def check_player(self, name: str) -> None:
        """Raises `RuleError` unless one of the players has exactly this name."""
        if name not in self.players:
            raise RuleError(unknown("player", name, self.players))

    def _check_robot(self) -> None:
        if self.robot and fold(ROBOT) in map(fold, self.players):
            raise RuleError(f"the robot is playing, so no player can be called {ROBOT!r}; change that name")
        if self.solo and self.rules.robot == "none":
            raise RuleError("a game takes 2 to 8 players, not 1; add a player, or play the robot with robot=follow")
        if self.solo and self.variant not in SOLO_VARIANTS:
            raise RuleError("one player and the robot can play Slapjack or one-pile Snap; choose one of those")

    def _check_cards(self) -> None:
        if self.rules.cards == "pictures" and self.needs_ranks:
            raise RuleError("this game needs cards with numbers; with a picture deck play Snap or plain Slapjack")
        if self.hands is None:
            if self.deck < len(self.players):
                raise RuleError(f"a deck of {self.deck} is too small for {len(self.players)} players; raise 'deck'")
        elif missing := [name for name in self.players if name not in self.hands]:
            raise RuleError(f"'hands' leaves out {missing[0]!r}; give every player a number of cards")
        elif min(self.hands.values()) < 0 or not 0 < sum(self.hands.values()) <= MAX_CARDS:
            raise RuleError(f"'hands' must share out 1 to {MAX_CARDS} cards, with no number below 0")

    # The variant

    @cached_property
    def variant(self) -> VariantName:
        """The name of the variant that is played: "own" or "single" for Snap, or else that of the game."""
        return ("single" if self.solo else self.rules.piles) if self.game == "snap" else self.game

    @cached_property
    def variant_rules(self) -> Variant:
        """The rules of that variant."""
        return (SOLO_VARIANTS if self.solo else VARIANTS)[self.variant](self)

    def setting(self, name: str) -> object:
        """Returns the value of a house rule in this game: the one that was set, or else this game's default."""
        value = getattr(self.rules, name)
        return SETTINGS[name].default_in(self.variant) if value is None or value is UNSET else value

    @property
    def own_piles(self) -> bool:
        """Whether each player flips onto their own pile, and not onto one in the centre."""
        return self.variant_rules.own_piles

    @property
    def by_shout(self) -> bool:
        """Whether a match is claimed by a call alone, so that the voice names the player."""
        return Call in self.variant_rules.claim_types

    @property
    def menagerie(self) -> bool:
        """Whether a pair is claimed with an animal or its noise."""
        return self.variant_rules.menagerie

    @property
    def adds_to_ten(self) -> bool:
        """Whether two cards match by adding up to 10."""
        return self.variant_rules.adds_to_ten

    @property
    def has_last_chance(self) -> bool:
        """Whether a player with no cards may still claim, and win their way back in."""
        return self.variant_rules.has_last_chance

    @property
    def slaps_need_the_word(self) -> bool:
        """Whether a slap counts only with a call of "snap"."""
        return self.variant_rules.slaps_need_the_word

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Every call that can win in this game."""
        return self.variant_rules.words()

    # Cards

    @cached_property
    def deck(self) -> int:
        """The number of cards in the deck."""
        return self.rules.deck or (40 if self.adds_to_ten else 52)

    @property
    def needs_ranks(self) -> bool:
        """Whether it cannot be played with a picture deck."""
        counts = self.variant == "slapjack" and self.rules.counting
        return counts or self.adds_to_ten or self.variant not in SETTINGS["cards"].variants

    @cached_property
    def card_set(self) -> Deck:
        """Which cards are in the deck, and how many copies of each."""
        return standard_deck(self.deck, courts=not self.adds_to_ten)

    def deal(self) -> tuple[dict[str, int], Pile]:
        """Returns how many cards each player gets, and the cards that start the centre pile (D2)."""
        return self.variant_rules.deal()

    def starting_hands(self, cards: int) -> dict[str, int]:
        """Returns each player's share of this many cards in seat order, or `hands` if the game has them."""
        hands = self.hands or self.share_out(cards, self.players)
        return {name: hands[name] for name in self.players}

    def share_out(self, cards: int, among: Sequence[str]) -> dict[str, int]:
        """Deals every card from the dealer's left, so the first players may get one more."""
        order = [name for name in self.clockwise_after(self.dealer) if name in among]
        each, extra = divmod(cards, len(order))
        return {name: each + (place < extra) for place, name in enumerate(order)}

    # Players

    @property
    def solo(self) -> bool:
        """Whether one player flips every card, against the robot."""
        return len(self.players) == 1

    @cached_property
    def robot(self) -> str | None:
        """The robot's name if it plays. It has no seat and no cards, so it is not among the players."""
        return ROBOT if self.rules.robot != "none" and self.variant in SETTINGS["robot"].variants else None

    @property
    def claimants(self) -> tuple[str, ...]:
        """The players, and then the robot if it plays."""
        return (*self.players, self.robot) if self.robot else self.players

    def is_robot(self, name: str | None) -> bool:
        """Whether this is the name of the robot, and it plays."""
        return name is not None and name == self.robot

    def clockwise_after(self, player: str) -> tuple[str, ...]:
        """Returns everybody, from this player's left round to this player."""
        seat = self.players.index(player) + 1
        return self.players[seat:] + self.players[:seat]

    def handicap_ms(self, player: str | None) -> int:
        """Returns how much later than the least handicapped player's this player's claims count at the start (H1)."""
        return self._handicaps.get(player or "", 0)

    @cached_property
    def _handicaps(self) -> dict[str, int]:
        given, ages = self.rules.handicap_ms, self.rules.ages
        each = {name: given.get(name, 0) - slowness_ms(ages.get(name, 0)) for name in self.players}
        return {name: ms - min(each.values()) for name, ms in each.items()}

    @cached_property
    def most_handicap_ms(self) -> int:
        """The largest handicap that anybody can have at any time in this game."""
        return MOST_AUTO_HANDICAP_MS if self.rules.auto_handicap else max(self._handicaps.values())

    @property
    def longest_race_ms(self) -> int:
        """How long a race stays open when the player with the largest handicap opens it."""
        return self.rules.race_ms + self.most_handicap_ms

    @cached_property
    def animals(self) -> dict[str, str]:
        """Everybody's animal. Without a choice it is that of the seat, or a spare one if somebody chose that."""
        chosen = {name: fold(animal) for name, animal in self.rules.animals.items()}
        by_seat = dict(zip(self.players, ANIMALS, strict=False))
        animals = {name: animal for name, animal in by_seat.items() if animal not in chosen.values()} | chosen
        spare = (animal for animal in ANIMALS if animal not in animals.values())
        return {name: animals.get(name) or next(spare) for name in self.players}

    def pair_words(self, newer: str, older: str) -> tuple[str, ...]:
        """Returns the calls that claim a pair on these two players' piles (O1, O3)."""
        if self.rules.call == "snap":
            return ("snap",)
        if self.rules.call == "animal":
            return (self.animals[newer],)
        first, second = NOISES[self.animals[newer]], NOISES[self.animals[older]]
        return (first,) if self.rules.call == "noise" else (f"{first} {second}", f"{second} {first}")
