"""Names a card from what the camera read and what the game knows. The game's knowledge is only ever a hint."""

from collections.abc import Iterable

import numpy as np

from snapref.rules import RANKS, SUITS, Card, Game, State
from vision.changes import CardProbs

SURE = 0.85  # below this a rank is unread, and a suit unknown
_TWO_PLACES = 0.02  # the odds of a card that lies face up elsewhere: a reading of 99.7% overrules them
_NOT_IN_DECK = 0.02
_IN_ORDER = 6.0  # the odds of the card that followed the last one before; a reading of 97% overrules them
_COURTS = slice(RANKS.index("J"), None)


def mask_of(cards: Iterable[Card | None]) -> CardProbs:
    """1 for each of these cards; a card of unknown suit shares it among the four."""
    mask = np.zeros((len(RANKS), len(SUITS)), np.float32)
    for card in filter(None, cards):
        row = mask[RANKS.index(card.rank)]
        if card.suit:
            row[SUITS.index(card.suit)] = 1
        else:
            np.maximum(row, 1 / len(SUITS), out=row)
    return mask


def card_of(chances: CardProbs) -> Card | None:
    rank = int(chances.sum(axis=1).argmax())
    suits = chances[rank] / chances.sum()
    if suits.sum() < SURE:
        return None
    return Card(RANKS[rank], SUITS[int(suits.argmax())] if suits.max() >= SURE * suits.sum() else None)


class Hints:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._last: dict[str, Card | None] = {}
        self._followed: dict[Card, Card] = {}

    def odds(self, state: State, player: str) -> CardProbs:
        """How likely each card is to be this player's next, against a card of which nothing is known."""
        piles = (*state.piles.values(), *state.pots, state.centre)
        face_up = mask_of(card for pile in piles for card in pile if card and card.suit)
        odds = np.where(face_up > 0, _TWO_PLACES, 1).astype(np.float32)
        if self._game.deck > face_up.size:
            odds[RANKS.index("J")] = 1
        if self._game.adds_to_ten:
            odds[_COURTS] = _NOT_IN_DECK
        if (last := self._last.get(player)) in self._followed and last:
            odds *= 1 + _IN_ORDER * mask_of([self._followed[last]])
        return odds

    def flipped(self, player: str, card: Card | None) -> None:
        """A Snap pile goes under the deck unshuffled, so its cards come round in the order in which they fell."""
        if self._game.own_piles and card and (last := self._last.get(player)):
            self._followed[last] = card
        self._last[player] = card
