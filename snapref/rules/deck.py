"""Which cards a game is played with, and how many of each."""

from collections.abc import Mapping

from snapref.rules.cards import COURT_RANKS, RANKS, SUITS, Card

MOST_EXTRA_JACKS = 16
"""Four other decks' worth. More spare cards than this are taken for another deck with some cards lost."""


class Deck:
    """The cards that can be told apart in a game, and how many copies of each to expect.

    `deck["10H"]` finds a card by its name, and raises `KeyError` if the deck has no such card.
    """

    def __init__(self, copies: Mapping[Card, float]) -> None:
        self.cards = tuple(copies)
        """Each card once, in a fixed order. One that should have been taken out is listed too, with no copies."""
        self._copies = dict(copies)
        self._by_name = {str(card): card for card in copies}

    def __getitem__(self, name: str) -> Card:
        return self._by_name[name]

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def copies(self, card: Card) -> float:
        """How many of this card are expected: a fraction where it is not known which cards were lost or added.

        A card that was only partly read counts every card that it could be.
        """
        copies = self._copies.get(card)
        return sum(self._copies[each] for each in self.cards if card.could_be(each)) if copies is None else copies


def standard_deck(size: int, *, courts: bool = True) -> Deck:
    """`size` ordinary playing cards, with or without the Jacks, Queens and Kings.

    A few cards beyond a whole number of decks are extra Jacks. Any other size is spread evenly over the cards.
    """
    cards = [Card(rank, suit) for rank in RANKS for suit in SUITS]
    in_play = {card for card in cards if courts or card.rank not in COURT_RANKS}
    whole_decks, spare = divmod(size, len(in_play))
    jacks = spare if courts and whole_decks and spare <= MOST_EXTRA_JACKS else 0
    each = (size - jacks) / len(in_play)
    return Deck({card: each * (card in in_play) + jacks / len(SUITS) * (card.rank == "J") for card in cards})
