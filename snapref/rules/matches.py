"""What matches (O1, O2, C1), and which words claim it (O1 to O3)."""

from snapref.rules.cards import RANKS, Card
from snapref.rules.game import Game, fold
from snapref.rules.position import Position
from snapref.rules.state import Match


def tidy_words(words: str) -> str:
    """Lower case with no punctuation. O2: "snap pool" is heard as "snap pot"."""
    plain = fold("".join(letter if letter.isalnum() or letter in "'-" else " " for letter in words))
    return "snap pot" if plain == "snap pool" else plain


def standing(position: Position) -> tuple[Match, ...]:
    found = (_pair(position), _pot_match(position)) if position.game.own_piles else (_centre_match(position),)
    return tuple(match for match in found if match)


def fitted_by(words: str, matches: tuple[Match, ...], game: Game) -> Match | None:
    """Which of the matches on own piles this call claims."""
    words = tidy_words(words)
    pair = next((match for match in matches if match.kind == "pair"), None)
    if words == "snap pot":
        return next((match for match in matches if match.kind != "pair"), None if game.menagerie else pair)
    return pair if pair and words in game.pair_words(*pair.players) else None


def is_unread(position: Position) -> bool:
    """O6, C5. Whether a card that the rules look at is unread."""
    game, rules = position.game, position.rules
    if game.own_piles:
        return any(pile[-1] is None for pile in (*position.piles.values(), *position.pots) if pile)
    slapjack = game.variant == "slapjack"
    looked_at = (True, rules.doubles or not slapjack, rules.sandwiches and slapjack)
    return any(looks and card is None for looks, card in zip(looked_at, reversed(position.centre), strict=False))


def counted_rank(position: Position) -> str | None:
    """C1. The rank that was counted on the last flip."""
    counting = position.game.variant == "slapjack" and position.rules.counting
    return RANKS[(position.count - 1) % len(RANKS)] if counting and position.count else None


def _go_together(game: Game, one: Card, other: Card) -> bool:
    return one.value + other.value == 10 if game.adds_to_ten else one.rank == other.rank


def _tops(position: Position) -> list[tuple[str, Card]]:
    """The players' top cards that are read, most recently flipped first."""
    piles = position.piles
    return [(player, top) for player in reversed(position.landed) if piles[player] and (top := piles[player][-1])]


def _pair(position: Position) -> Match | None:
    """O1. The most recently flipped pile that has a partner, with its most recently flipped partner."""
    tops = _tops(position)
    for place, (newer, card) in enumerate(tops):
        for older, partner in tops[place + 1 :]:
            if _go_together(position.game, card, partner):
                return Match("pair", (card, partner), (newer, older))
    return None


def _pot_match(position: Position) -> Match | None:
    """O2. The newest pile that matches a pot, with the oldest such pot; else the oldest pot that matches another."""
    pots = [(index, top) for index, pot in enumerate(position.pots) if (top := pot[-1])]
    for player, card in _tops(position) if pots else ():
        for index, partner in pots:
            if _go_together(position.game, card, partner):
                return Match("pot", (card, partner), (player,), index)
    for place, (index, card) in enumerate(pots):
        for _, partner in pots[place + 1 :]:
            if _go_together(position.game, card, partner):
                return Match("pots", (partner, card), (), index)
    return None


def _centre_match(position: Position) -> Match | None:
    """C1. Once a race has been opened on a top card, it is no match any more."""
    third, second, top = (None, None, None, *position.centre[-3:])[-3:]
    if top is None or position.raced_top:
        return None
    if position.game.variant == "single":
        return Match("double", (top, second)) if second and _go_together(position.game, top, second) else None
    if top.rank == "J":
        return Match("jack", (top,))
    if position.rules.doubles and second and second.rank == top.rank:
        return Match("double", (top, second))
    if position.rules.sandwiches and third and third.rank == top.rank:
        return Match("sandwich", (top, third))
    return Match("count", (top,)) if top.rank == counted_rank(position) else None
