"""Names a card from what the camera read, and from where the game has seen each card go."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from snapref.arbiter.model.account import Account, Packet
from snapref.arbiter.model.heaps import Heap, PlayedCard
from snapref.arbiter.rates import UNLIKELY
from snapref.rules import Card, Deck, Game
from vision.evidence import CardProbs

SURE_CARD = 0.85
"""Below this probability a rank is logged as unread, and a suit as unknown."""
STRAY = 0.1
"""The share of flips whose card is not where it was last seen to go, as penalties and shuffles hide their cards."""
FLOOR = 0.005
"""The tracker always keeps this much probability back, however plain a card is. `Rates.misread` takes its place."""
MISREAD_AGAIN = 0.3
"""How well any reading fits a card that the camera has misread before."""
PACKETS_KEPT = 16
_PICTURE_NAME = re.compile("P[1-9][0-9]{0,3}")
TWIN = 0.2
"""The odds of such a card if it already lies face up: decks get mixed without anybody saying so."""
PICTURES = 13
"""A picture deck is taken to have about this many pictures, each as likely as another: how many copies is unknown."""


def picture_named(name: str) -> Card | None:
    """The picture that has this name in a reading; None for an ordinary card's."""
    return Card(name) if _PICTURE_NAME.fullmatch(name) else None


class Likelihood:
    """How well each card fits a reading, allowing for readings that are plainly wrong."""

    def __init__(self, probs: CardProbs, deck: Deck, misread: float) -> None:
        pictures = {card: p for name, p in probs.items() if (card := picture_named(name))}
        self.probs, self._size = probs, PICTURES if pictures else len(deck.cards)
        listed = pictures or {deck[name]: p for name, p in probs.items() if name in deck}
        unlisted = max(0.0, 1 - FLOOR - sum(listed.values())) / max(self._size - len(listed), 1)
        self.other = (1 - misread) * unlisted + misread / self._size
        """That of each card which the reading does not list."""
        self.listed = {card: (1 - misread) * p + misread / self._size for card, p in listed.items()}
        self.of_unknown = 1 / self._size
        """That of a card of which nothing is known."""
        ranks = defaultdict[str, float](float)
        for card, likelihood in self.listed.items():
            ranks[card.rank] += likelihood
        self.legible = max(ranks.values(), default=0) > 0.5

    def of_played(self, played: PlayedCard) -> float:
        """If the reading is of this card again. A reader repeats its errors, so the two readings are compared."""
        if played.renamed and not played.probs:
            return max(self.of_played(replace(played, renamed=False)), MISREAD_AGAIN)
        if not played.probs:
            whole = played.card and (played.card.suit or played.card.is_picture)
            return self.listed.get(played.card, self.other) if played.card and whole else self.of_unknown
        same = sum(p * self.probs.get(name, 0.0) for name, p in played.probs.items())
        return same + self.other + max(0.0, 1 - FLOOR - sum(played.probs.values())) * self.of_unknown


class Naming:
    """What a reading says of a card that one player flips."""

    def __init__(self, likelihood: Likelihood, game: Game, account: Account, player: str) -> None:
        self._probs = likelihood.probs
        priors = _priors(likelihood.listed, game, account, player)
        joint = {card: prior * likelihood.listed[card] for card, prior in priors.items()}
        self.likelihood = sum(joint.values()) + max(0.0, 1 - sum(priors.values())) * likelihood.other
        """Of the reading, whichever card it is."""
        self._posterior = {card: p / self.likelihood for card, p in joint.items()}

    @property
    def played(self) -> PlayedCard:
        """The card, named as far as it is sure."""
        ranks: dict[str, float] = {}
        for card, p in self._posterior.items():
            ranks[card.rank] = ranks.get(card.rank, 0.0) + p
        rank = max(ranks, key=ranks.__getitem__, default=None)
        if rank is None or ranks[rank] < SURE_CARD:
            return PlayedCard(None, None, self._probs, ranks)
        best = max((card for card in self._posterior if card.rank == rank), key=self._posterior.__getitem__)
        sure = self._posterior[best] >= SURE_CARD * ranks[rank]
        return PlayedCard(best if sure else Card(rank), None, self._probs, ranks)


def after_taking(account: Account, heap: Heap, player: str) -> Account:
    """The account in which a heap's cards are known to be in a player's deck."""
    packet = tuple(str(each.card) if each.card else "" for each in heap)
    return replace(account, decks={**account.decks, player: (*account.decks.get(player, ()), packet)[-PACKETS_KEPT:]})


def after_showing(account: Account, cards: Iterable[Card | None], player: str | None) -> Account:
    """The account in which cards that have come to light are no longer in a deck, this player's for preference."""
    decks = dict(account.decks)
    for name in map(str, filter(None, cards)):
        for holder in sorted(decks, key=lambda holder: holder != player):
            if found := next((packet for packet in decks[holder] if name in packet), None):
                rest = found[: found.index(name)] + found[found.index(name) + 1 :]
                decks[holder] = tuple(filter(any, (rest if packet is found else packet for packet in decks[holder])))
                break
    return replace(account, decks=decks)


def _priors(cards: Collection[Card], game: Game, account: Account, player: str) -> dict[Card, float]:
    """The probability of each of these cards being the one that a player flips next."""
    if all(card.is_picture for card in cards):
        return dict.fromkeys(cards, 1 / PICTURES)
    face_up = [each.card for heap in account.heaps if heap.kind != "taken" for each in heap if each.card]
    packets = [packet for deck in account.decks.values() for packet in deck]
    unplaced = max(game.deck - len(face_up) - sum(len(packet) - packet.count("") for packet in packets), 1)
    own = list(_next_from(game, account, player))
    total = sum(weight * len(packet) for weight, packet in own)
    priors = {}
    for card in cards:
        name, copies = str(card), game.card_set.copies(card)
        showing = sum(each.rank == card.rank and each.suit == card.suit for each in face_up)
        if_unknown = min(1.0, max(0.0, copies - showing - sum(packet.count(name) for packet in packets)) / unplaced)
        expected = sum(weight * (packet.count(name) + packet.count("") * if_unknown) for weight, packet in own) / total
        priors[card] = (1 - STRAY) * expected + STRAY * max(copies - showing, TWIN) / game.deck
    return priors


def _next_from(game: Game, account: Account, player: str) -> Iterator[tuple[float, Packet]]:
    """A player's deck as packets, each with the odds that one of its cards comes next."""
    draw, packets = account.state.draw[player], account.decks.get(player, ())
    above = game.deck // len(game.players) if draw is None else draw
    for packet in reversed(packets):
        spent, above = above <= 0, above - len(packet)
        shuffled = game.variant_rules.shuffles_winnings or draw is None
        yield (1.0 if shuffled else UNLIKELY if spent else max(UNLIKELY / 3, 0.3 ** max(above, 0))), packet
    if above > 0 or not packets:
        yield 1.0, ("",) * max(above, 1)
