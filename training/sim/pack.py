"""Which card comes next. A card that nobody has seen is chosen as it is turned, so that a deck can be stacked."""

from collections.abc import Collection

import numpy as np

from snapref.rules import RANKS, SUITS, Game, State

Deck = list[str | None]
"""A draw deck, top first; None is a card not yet seen."""


class Pack:
    def __init__(self, game: Game, rng: np.random.Generator) -> None:
        self._game, self._rng = game, rng
        cards = [rank + suit for rank in RANKS[: 10 if game.adds_to_ten else 13] for suit in SUITS]
        extra_jacks = ["J" + SUITS[n % 4] for n in range(game.deck - len(cards))]
        self._unseen = [str(card) for card in rng.permutation(cards + extra_jacks)]

    def draw(self, deck: Deck, wanted: Collection[str] = (), unwanted: Collection[str] = ()) -> str:
        """Takes the next card, of a wanted rank or not of an unwanted one if honest play could give that."""
        # In Slapjack won cards are shuffled in, so any of them may come next. In Snap they keep their order.
        within_reach = deck if self._game.game == "slapjack" else deck[:1]
        choices = [card for card in within_reach if card] + self._unseen * (None in within_reach)
        fitting = [card for card in choices if card[:-1] not in unwanted and (not wanted or card[:-1] in wanted)]
        card = (fitting or choices)[self._rng.integers(len(fitting or choices))]
        if card in within_reach:
            deck.remove(card)
        else:
            deck.remove(None)
            self._unseen.remove(card)
        return card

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
