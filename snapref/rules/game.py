"""Who plays what: the `game` line of a log, and the deal."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations
from typing import Literal

from snapref.rules.cards import Pile
from snapref.rules.deck import Deck, standard_deck
from snapref.rules.errors import RuleError, unknown
from snapref.rules.settings import ANIMALS, MAX_CARDS, NOISES, Rules, Variant

GameName = Literal["snap", "slapjack"]
GAMES: tuple[GameName, ...] = ("snap", "slapjack")
MIN_PLAYERS, MAX_PLAYERS = 2, 8
MAX_NAME_LENGTH = 100


def fold(name: str) -> str:
    """What is left of a name when letter case, spacing and the coding of letters are set aside."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def check_players(players: Sequence[str]) -> None:
    if not MIN_PLAYERS <= len(players) <= MAX_PLAYERS:
        raise RuleError(f"a game takes {MIN_PLAYERS} to {MAX_PLAYERS} players, not {len(players)}; change the players")
    for seat, name in enumerate(players):
        if not name.strip() or len(name) > MAX_NAME_LENGTH:
            raise RuleError(f"player {seat + 1} needs a name of 1 to {MAX_NAME_LENGTH} characters")
        if any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in name):
            raise RuleError(f"the name {name!r} holds a control character; take it out")
        if fold(name) in map(fold, players[:seat]):
            raise RuleError(f"two players are called {name!r}; give each a name of their own")


@dataclass(frozen=True)
class Game:
    game: GameName
    players: tuple[str, ...]
    """Clockwise."""
    dealer: str = ""
    """D1. Becomes the last player if left empty."""
    rules: Rules = field(default_factory=Rules)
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
        for name in (self.dealer, *self.rules.animals, *self.rules.handicap_ms, *(self.hands or ())):
            self.check_player(name)
        self._check_cards()
        self._check_noises()

    def check_player(self, name: str) -> None:
        if name not in self.players:
            raise RuleError(unknown("player", name, self.players))

    def _check_cards(self) -> None:
        if self.hands is None:
            if self.deck < len(self.players):
                raise RuleError(f"a deck of {self.deck} is too small for {len(self.players)} players; raise 'deck'")
        elif missing := [name for name in self.players if name not in self.hands]:
            raise RuleError(f"'hands' leaves out {missing[0]!r}; give every player a number of cards")
        elif min(self.hands.values()) < 0 or not 0 < sum(self.hands.values()) <= MAX_CARDS:
            raise RuleError(f"'hands' must share out 1 to {MAX_CARDS} cards, with no number below 0")

    def _check_noises(self) -> None:
        if self.menagerie and self.rules.call != "animal":
            for animal in self.animals.values():
                if animal not in NOISES:
                    raise RuleError(f"no noise is known for {animal!r}; set call=animal, or use: {', '.join(NOISES)}")

    @cached_property
    def variant(self) -> Variant:
        return "slapjack" if self.game == "slapjack" else self.rules.piles

    @property
    def own_piles(self) -> bool:
        """False in the centre games: Slapjack and single-pile Snap."""
        return self.variant == "own"

    @property
    def menagerie(self) -> bool:
        return self.own_piles and self.rules.call != "snap"

    @property
    def adds_to_ten(self) -> bool:
        return self.game == "snap" and self.rules.match == "ten"

    @property
    def has_last_chance(self) -> bool:
        return self.rules.last_chance or not self.own_piles

    @property
    def slaps_need_the_word(self) -> bool:
        return self.variant == "single" and self.rules.say_snap

    @property
    def deck(self) -> int:
        return self.rules.deck or (40 if self.adds_to_ten else 52)

    @cached_property
    def card_set(self) -> Deck:
        """Which cards are in play, and how many copies of each."""
        return standard_deck(self.deck, courts=not self.adds_to_ten)

    def handicap_ms(self, player: str | None) -> int:
        """H1. How much later than the least handicapped player's this player's claims count."""
        given = self.rules.handicap_ms
        if player is None or not given:
            return 0
        return given.get(player, 0) - min(given.get(name, 0) for name in self.players)

    @property
    def longest_race_ms(self) -> int:
        return self.rules.race_ms + max(map(self.handicap_ms, self.players))

    @cached_property
    def animals(self) -> dict[str, str]:
        """Everybody's animal. Without a choice it is that of the seat, or a spare one if somebody chose that."""
        chosen = {name: fold(animal) for name, animal in self.rules.animals.items()}
        by_seat = dict(zip(self.players, ANIMALS, strict=False))
        animals = {name: animal for name, animal in by_seat.items() if animal not in chosen.values()} | chosen
        spare = (animal for animal in ANIMALS if animal not in animals.values())
        return {name: animals.get(name) or next(spare) for name in self.players}

    def pair_words(self, newer: str, older: str) -> tuple[str, ...]:
        """O1, O3. The calls that claim a pair on these two players' piles."""
        if self.rules.call == "snap":
            return ("snap",)
        if self.rules.call == "animal":
            return (self.animals[newer],)
        first, second = NOISES[self.animals[newer]], NOISES[self.animals[older]]
        return (first,) if self.rules.call == "noise" else (f"{first} {second}", f"{second} {first}")

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Every call that can win in this game."""
        if not self.own_piles:
            return ("snap",) if self.slaps_need_the_word else ()
        for_pairs = (words for pair in permutations(self.players, 2) for words in self.pair_words(*pair))
        return (*dict.fromkeys(for_pairs), "snap pot")

    def clockwise_after(self, player: str) -> tuple[str, ...]:
        """Everybody, from this player's left round to this player."""
        seat = self.players.index(player) + 1
        return self.players[seat:] + self.players[:seat]

    def share_out(self, cards: int, among: Sequence[str]) -> dict[str, int]:
        """Deals every card from the dealer's left, so the first players may get one more."""
        order = [name for name in self.clockwise_after(self.dealer) if name in among]
        each, extra = divmod(cards, len(order))
        return {name: each + (place < extra) for place, name in enumerate(order)}

    def deal(self) -> tuple[dict[str, int], Pile]:
        """D2. How many cards each player gets, and the cards that start the centre pile."""
        leftovers = self.deck % len(self.players) if self.game == "slapjack" and self.hands is None else 0
        hands = self.hands or self.share_out(self.deck - leftovers, self.players)
        starts_a_pile = self.game == "slapjack" or (self.hands and not self.own_piles)
        named = self.centre if self.centre and starts_a_pile else ()
        unread: Pile = (None,) * (leftovers - len(named))
        return {name: hands[name] for name in self.players}, unread + named
