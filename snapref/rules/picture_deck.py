"""Playing with a picture deck, whose size may not be known at first. Section K of docs/rules.md."""

from dataclasses import replace

from snapref.rules import recount
from snapref.rules.codes import Code, Message
from snapref.rules.observations import Pack
from snapref.rules.position import Position

WITNESSES = 2
"""So many players must have run through their decks before the deck's size is worked out, as one may have erred."""


def take_pack(position: Position, pack: Pack) -> None:
    """Follows a line that says what the deck is. A game that needs ranks keeps them (K1)."""
    game = position.game
    if pack.cards and not game.needs_ranks:
        _switch(position, pictures=pack.cards == "pictures", sized=pack.size is not None)
    if pack.size is not None and not game.mid_game and pack.size >= len(game.players):
        _count(position, pack.size)
    if pack.slap and position.pictures and game.variant == "slapjack":
        position.slap_picture = pack.slap
        position.raced_top = position.table_talk = True  # the card that was shown is not to be raced for (K4)
        position.notice("deck", Message(Code.PICTURE_TO_SLAP))


def note_empty_deck(position: Position, player: str) -> None:
    """A player who has run out shows how many cards they were dealt, and two such show the deck's size (K3)."""
    if position.counted or position.game.mid_game or player in position.found_dealt:
        return
    found = position.found_dealt
    found[player] = position.dealt[player] - position.draw[player]
    if len(found) < WITNESSES:
        return
    players, least = position.game.players, min(found.values())
    sizes = [
        size
        for size in range(max(least, 1) * len(players), (max(least, 1) + 1) * len(players))
        if found.items() <= position.game.share_out(size, players).items()
    ]
    sizes = [size for size in sizes if size % 2 == 0] if len(sizes) > 1 else sizes  # a picture deck is made of pairs
    if len(sizes) == 1:
        _count(position, sizes[0])


def _switch(position: Position, *, pictures: bool, sized: bool) -> None:
    game, was = position.game, position.pictures
    position.pictures = pictures
    if not pictures:
        position.slap_picture, position.counted = None, not game.mid_game
    if pictures != was:
        position.notice("deck", Message(Code.PICTURE_DECK if pictures else Code.ORDINARY_DECK))
    if pictures and position.counted and not (sized or position.size_given):
        position.counted = False
        position.notice("deck", Message(Code.SIZE_UNKNOWN))


def _count(position: Position, size: int) -> None:
    """Gives everybody the count that they would have had if the deck's size had been known from the deal (K2)."""
    game = position.game
    hands, leftovers = replace(game, rules=replace(game.rules, deck=size), hands=None, centre=None).deal()
    spare = len(leftovers) - position.leftovers
    if position.leftovers_lie:
        unread = next((place for place, card in enumerate(position.centre) if card), len(position.centre))
        position.centre = (None,) * max(0, spare) + position.centre[min(unread, max(0, -spare)) :]
    before = dict(position.draw)
    for player in game.players:
        position.draw[player] = max(0, position.draw[player] + hands[player] - position.dealt[player])
    richest = max(game.players, key=position.draw.__getitem__)
    position.draw[richest] = max(0, position.draw[richest] + size - position.total)
    position.dealt = {
        player: dealt + position.draw[player] - before[player] for player, dealt in position.dealt.items()
    }
    position.leftovers = len(leftovers)
    position.counted = position.size_given = True
    counts = tuple((player, position.held(player)) for player in game.players)
    position.notice("deck", Message(Code.DECK_SIZE, cards=size), todo=Message(Code.NEW_COUNTS, counts=counts))
    recount.review(position)
