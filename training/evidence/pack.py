"""The face-down cards, and which of them comes next."""

from collections.abc import Collection, Sequence

from snapref.rules import RANKS, SUITS, Game, State
from training.evidence.dice import Dice


class Pack:
    """Every player's deck, as packets of cards from the top down.

    With an honest shuffle the next card is simply the first, and a Snap pile keeps its order when it goes under a
    deck. In a stacked game the players are taken to shuffle what they pick up, so that any card of the top packet may
    come next, and one that makes a match can be chosen. A card never changes hands unseen.
    """

    def __init__(self, game: Game, stacked: bool, dice: Dice) -> None:
        self._game, self._stacked, self._dice = game, stacked, dice
        cards = [rank + suit for rank in RANKS[: 10 if game.adds_to_ten else 13] for suit in SUITS]
        cards += ["J" + SUITS[n % len(SUITS)] for n in range(game.deck - len(cards))]
        dice.shuffle(cards)
        # A short deck keeps its Jacks, or Slapjack could never end. The leftovers of the deal are no Jacks.
        jacks = [card for card in cards if card[0] == "J" and game.game == "slapjack"]
        others = [card for card in cards if card not in jacks][: game.deck - len(jacks)]
        hands, leftovers = game.deal()
        self.leftovers = [others.pop() for _ in leftovers]
        self._decks: dict[str, list[list[str]]] = {}
        self.deal(others + jacks, hands)

    def deal(self, cards: list[str], hands: dict[str, int]) -> None:
        """Shuffles these cards together with all the decks, and shares them out."""
        cards = cards + [card for deck in self._decks.values() for packet in deck for card in packet]
        self._dice.shuffle(cards)
        self._decks = {name: [[cards.pop() for _ in range(size)]] if size else [] for name, size in hands.items()}

    def size(self, player: str) -> int:
        """How many cards a player's deck holds."""
        return sum(map(len, self._decks[player]))

    def draw(self, player: str, wanted: Collection[str] = ()) -> str:
        """Takes a player's next card: one of a wanted rank, if the top packet holds one."""
        packet = self._decks[player][0]
        card = packet.pop(next((n for n, card in enumerate(packet) if card[:-1] in wanted), 0) if wanted else 0)
        if not packet:
            del self._decks[player][0]
        return card

    def put_under(self, player: str, pile: Sequence[str]) -> None:
        """A pile, bottom card first, goes face down under a deck. In Slapjack it is shuffled in."""
        deck = self._decks[player]
        deck.append(list(pile))
        if self._game.game == "slapjack":
            deck[:] = [[card for packet in deck for card in packet]]
        if self._game.game == "slapjack" or self._stacked:
            self._dice.shuffle(deck[-1])

    def put_on_top(self, player: str, cards: Sequence[str]) -> None:
        """Penalty cards go on top of a deck."""
        self._decks[player].insert(0, list(cards))

    def matching_ranks(self, state: State, player: str) -> set[str]:
        """The ranks that would make a match if this player flipped them now."""
        game, rules = self._game, self._game.rules
        beneath = state.centre[-1:] * bool(game.setting("doubles")) + state.centre[-2:-1] * bool(
            game.setting("sandwiches")
        )
        if game.game == "ratscrew":
            return {card.rank for card in beneath if card}
        if game.game == "slapjack":
            counted = RANKS[(RANKS.index(state.counted) + 1) % len(RANKS) if state.counted else 0]
            return {"J", *[counted] * rules.counting, *(card.rank for card in beneath if card)}
        piles = [state.centre, *state.pots, *(pile for name, pile in state.piles.items() if name != player)]
        tops = [top for pile in piles if pile and (top := pile[-1])]
        if game.adds_to_ten:
            return {RANKS[9 - top.value] for top in tops if top.value < 10}
        return {top.rank for top in tops}
