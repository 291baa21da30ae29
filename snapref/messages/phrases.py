"""The parts of sentences that need grammar: lists, numbers of cards, and matches."""

from collections.abc import Sequence
from typing import TypeVar

from snapref.rules import Card, Message

_Value = TypeVar("_Value")


def listed(names: Sequence[str], joint: str = "and") -> str:
    """Joins names as in "north, east and south"."""
    return f"{', '.join(names[:-1])} {joint} {names[-1]}" if len(names) > 1 else "".join(names)


def some_cards(cards: int) -> str:
    """Returns "1 card", "2 cards" and so on."""
    return "1 card" if cards == 1 else f"{cards} cards"


class Phrases:
    """The values of one message in words. A sentence names a phrase in braces, and only that phrase is built."""

    def __init__(self, message: Message) -> None:
        self._message = message

    def __getitem__(self, name: str) -> object:
        return self._given(getattr(self if hasattr(Phrases, name) else self._message, name))

    def _given(self, value: _Value | None) -> _Value:
        if value is None:
            raise ValueError(f"{self._message} lacks a value that its sentence needs")
        return value

    @property
    def claimed(self) -> str:
        """The verb for the claim."""
        return {"call": "called", "slap": "slapped"}[self._given(self._message.claim)]

    @property
    def those_cards(self) -> str:
        """Such as "6 cards"."""
        return "the cards" if self._message.cards is None else some_cards(self._message.cards)

    @property
    def a_card(self) -> str:
        """Such as "an 8"."""
        return _with_article(self._given(self._message.card))

    @property
    def rank(self) -> str:
        """Such as "Queen"."""
        return _pot_top(self._given(self._message.card))

    @property
    def what_matched(self) -> str:
        """Such as "Two 7s, and one is on a pot"."""
        match = self._given(self._message.match)
        top, partner = match.cards[0], match.cards[-1]
        two = f"{_with_article(top)} and {_with_article(partner)} make 10" if match.to_ten else f"two {top.rank_name}s"
        two = "two of the same picture" if top.is_picture else two
        words = {
            "pair": two,
            "double": two if match.to_ten else f"{two} in a row",
            "pot": f"{two}, and one is on a pot",
            "pots": f"{two}, both on pots",
            "jack": "the picture to slap" if top.is_picture else "a Jack",
            "sandwich": f"a sandwich: {two} with one card between",
            "count": f"{_with_article(top)}, just when the count was {top.rank_name}",
            "top_bottom": f"top and bottom: {two}",
            "tens": two,
            "marriage": "a marriage: a King and a Queen",
            "run": f"a run: {', '.join(card.rank_name for card in reversed(match.cards))}",
        }[match.kind]
        return words[0].upper() + words[1:]

    @property
    def piles_won(self) -> str:
        """Such as "your pile and the pot with the 7"."""
        match = self._given(self._message.match)
        piles = ["your pile" if owner == self._message.player else f"{owner}'s pile" for owner in match.players]
        if match.pot is not None:
            piles.append(f"the {'older ' * (match.kind == 'pots')}pot with the {_pot_top(match.cards[-1])}")
        return listed(piles)

    @property
    def all_of_them(self) -> str:
        """Such as "north and somebody else"."""
        unknown = "somebody else" if any(self._message.players) else "two of you"
        return listed([player or unknown for player in self._message.players])

    @property
    def one_of_them(self) -> str:
        """Such as "north or south"."""
        return listed([self._given(player) for player in self._message.players], "or")

    @property
    def penalty(self) -> str:
        """Such as "2 cards"."""
        cards = self._message.cards
        return "as many cards as lie under that one" if cards is None else some_cards(cards)

    @property
    def most_cards(self) -> str:
        """Who has the most cards, and whether that wins."""
        cards, alone = self._message.cards, len(self._message.players) == 1
        if cards is None:
            return f"{self.all_of_them} {'has the most cards, and wins!' if alone else 'are level, so it is a draw.'}"
        if alone:
            return f"{self.all_of_them} has the most cards, {cards}, and wins!"
        return f"{self.all_of_them} have {some_cards(cards)} each, so it is a draw."

    @property
    def holdings(self) -> str:
        """Such as "north has 20 and south has 32"."""
        return listed([f"{player} has {cards}" for player, cards in self._message.counts])


def _pot_top(card: Card) -> str:
    return "same picture" if card.is_picture else card.rank_name


def _with_article(card: Card) -> str:
    return f"{'an' if card.rank in ('A', '8') else 'a'} {card.rank_name}"
