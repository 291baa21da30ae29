"""Decides what each change of a top card means: a flip and whose, or only cards being moved about."""

from collections.abc import Collection
from dataclasses import replace
from math import dist

from snapref.arbiter.books import Books
from snapref.arbiter.clerk import Clerk
from snapref.arbiter.eyes import Eyes
from snapref.arbiter.naming import Hints, card_of
from snapref.arbiter.seating import Seating
from snapref.arbiter.stacks import Stack, Stacks
from snapref.rules import Correction, Flip, Pile, Recount
from vision.changes import Clearing, Landing, Rereading

# In card widths.
_AT_PLACE = 1.6  # from where a pile is expected
_BESIDE_CENTRE = 2.4  # from the centre pile, for a card that slid off it
_WITHIN_REACH = 4.5  # from there, when it is the player's own arm that lays the card

_PROVE_S = 0.6  # how long a doubtful card must lie to count as flipped
_BACK_SOON_S = 0.8  # no card comes round again sooner after its pile was picked up
_RENAME_S = 6.0  # after this the players have played on a card's name, and only they may change it


class Flips:
    def __init__(self, clerk: Clerk, stacks: Stacks, books: Books, seating: Seating, eyes: Eyes) -> None:
        self._clerk, self._stacks, self._books, self._seating, self._eyes = clerk, stacks, books, seating, eyes
        self._hints = Hints(clerk.game)

    def is_ready(self, landing: Landing) -> bool:
        """A card that may only be passing through, in somebody's hand, has to lie a while first."""
        if self._eyes.now - landing.t >= _PROVE_S or self._eyes.last_seen(landing.top.id) is None:
            return True
        return landing.at_start or not self._is_doubtful(landing)

    def interpret(self, landing: Landing, t: float) -> str | None:
        """The player, if this is a flip. Anything else is followed here."""
        source = self._stacks.source_of(landing, self._books.clearing_up)
        covered = self._stacks.covered_by(landing)
        stayed = not self._is_doubtful(landing) or self._has_stayed(landing)
        if landing.at_start:
            self._found_at_start(landing, t)
        elif source and not (stayed and self._has_come_round(source, landing)):
            self._moved(source, landing)
        elif covered and covered[0].presumed and covered[0].owner != self._clerk.state.turn:
            self._stacks.move(covered[0], landing)
            self.reread(Rereading(t, landing.top))
        elif stayed and (player := self._flipper(landing)):
            if source:
                self._books.settle(t)
                self._stacks.drop(source)
            return player
        elif covered:
            self._stacks.move(covered[0], landing)
        else:
            self._stacks.add(Stack(landing.top, (), "loose", laid_at=t))
        return None

    def make_up_for_missed(self, t: float, player: str, reached: Collection[str | None]) -> None:
        """A player who seems to have been skipped, but who has been at the pile, flipped a card that went unread."""
        skipped = self._clerk.state.turn
        if skipped is None or skipped == player or self._clerk.in_race(t):
            return
        owner = skipped if self._clerk.game.own_piles else None
        pile = self._stacks.pile(owner)
        covered = pile is not None and self._books.is_in_play(pile) and self._eyes.is_hidden(pile.top.id)
        if covered if owner else skipped in reached:
            flip = self._clerk.log(Flip(t, skipped, None))
            if pile and self._books.is_in_play(pile):
                pile.flip, pile.cards, pile.presumed = flip, self._cards_of(owner), owner is not None

    def clear(self, clearing: Clearing, t: float) -> None:
        if stack := self._stacks.under(clearing.top.id):
            winner = stack.won.player if stack.won else None
            as_ruled = winner is not None and self._seating.could_be(clearing.arm, winner)
            taker = winner if as_ruled else self._seating.owner_of(clearing.arm)
            stack.lifted_at, stack.lifted_by = clearing.t, taker
            if stack.cards:
                self._books.turned_over(t, stack)
            else:
                self._stacks.drop(stack)

    def reread(self, rereading: Rereading) -> None:
        stack = self._stacks.under(rereading.top.id)
        if stack is None:
            return
        stack.top = rereading.top
        if stack.flip is None or stack.flip.id is None or stack.odds is None:
            return
        was, card = stack.flip.card, card_of(rereading.top.chances * stack.odds)
        untouched = self._clerk.referee.named([stack.flip.id]) == [stack.flip]  # the players' word stands
        fresh = was is None or rereading.t - stack.flip.t <= _RENAME_S
        if card and untouched and fresh and card != was and (card.suit or not was or card.rank != was.rank):
            self._clerk.log(Correction(rereading.t, (stack.flip.id,), card=card, source="seen"))
            stack.flip, stack.cards = replace(stack.flip, card=card), (*stack.cards[:-1], card)

    def _is_doubtful(self, landing: Landing) -> bool:
        covered = self._stacks.covered_by(landing)
        if source := self._stacks.source_of(landing, self._books.clearing_up):
            return self._has_come_round(source, landing)
        if covered and covered[0].kind != "loose":
            return not self._books.is_in_play(covered[0]) and not self._clerk.in_race(landing.t)
        return self._off_place(landing) > _AT_PLACE or (self._books.clearing_up and not card_of(landing.top.chances))

    def _has_stayed(self, landing: Landing) -> bool:
        seen = self._eyes.last_seen(landing.top.id)
        if seen is None or not self._clerk.game.own_piles:  # in the centre, a slap may have covered it at once
            return seen is not None
        return not self._eyes.in_doubt(landing.top.id) or seen - landing.t > _PROVE_S / 2

    def _off_place(self, landing: Landing) -> float:
        if self._clerk.game.own_piles:
            distance = 0.0 if self._seating.learning else self._seating.nearest_pile(landing.top.at)[0]
        else:
            distance = dist(self._seating.centre or landing.top.at, landing.top.at)
        return distance / self._eyes.card_width

    def _has_come_round(self, source: Stack, landing: Landing) -> bool:
        """Whether a card of a pile that was picked up could already be flipped again."""
        state = self._clerk.state
        if source.lifted_at is None or landing.t - source.lifted_at < _BACK_SOON_S or self._books.is_in_play(source):
            return False
        if not self._clerk.game.own_piles:
            return self._off_place(landing) <= _AT_PLACE
        distance, player = self._seating.nearest_pile(landing.top.at)
        if not player or distance > _AT_PLACE * self._eyes.card_width or state.piles[player] or player != state.turn:
            return False
        if source.won is None:
            return player == source.owner and not any(card in pot for pot in state.pots for card in source.cards[-1:])
        return source.won.player == player and (state.draw[player] or 0) <= (source.won.cards or 0)

    def _moved(self, source: Stack, landing: Landing) -> None:
        if source.kind == "centre" and self._books.is_in_play(source) and not self._clerk.state.ask:
            self._seating.centre = landing.top.at  # slaps will come where the pile now lies
        self._stacks.move(source, landing)

    def _flipper(self, landing: Landing) -> str | None:
        """Who flipped a new card; None if it has not landed where flips do."""
        turn, covered = self._clerk.state.turn, self._stacks.covered_by(landing)
        if covered and covered[0].cards and not self._books.is_in_play(covered[0]):  # most likely being cleared away
            owner, arm = covered[0].owner, self._seating.owner_of(landing.arm)
            if not card_of(landing.top.chances) or (owner and arm not in (owner, None)):
                return None
        if not self._clerk.game.own_piles:
            on_pile = bool(covered) and covered[0].kind == "centre"
            from_a_seat = self._seating.nearest_pile(landing.top.at)[0] / self._eyes.card_width
            limit = min(_BESIDE_CENTRE if self._clerk.state.centre else _WITHIN_REACH, from_a_seat)
            if not on_pile and self._off_place(landing) > limit:
                return None
            return self._seating.flipper(landing.arm, turn) or turn or self._clerk.game.players[0]
        if covered and covered[0].kind == "own" and (self._books.is_in_play(covered[0]) or not covered[0].moved):
            return covered[0].owner
        return self._starter_of_pile(landing, on_a_pot=bool(covered and covered[0].cards))

    def _starter_of_pile(self, landing: Landing, on_a_pot: bool) -> str | None:
        at, width = landing.top.at, self._eyes.card_width
        distance, nearest = self._seating.nearest_pile(at)
        near = _AT_PLACE / 2 if self._seating.learning else _AT_PLACE  # an unknown neighbour's pile may be close by
        if nearest in self._seating.piles and distance <= near * width:
            return nearest
        if on_a_pot or not card_of(landing.top.chances):  # away from the piles, an unread card is a Joker laid aside
            return None
        arm = landing.arm or (self._seating.edge_behind(at) if self._seating.learning else None)
        player = self._seating.flipper(arm, self._clerk.state.turn) or nearest
        place = self._seating.pile_of(player) if player else None
        if place and (player not in self._seating.piles or dist(place, at) <= _WITHIN_REACH * width):
            return player if dist(place, at) <= dist(at, self._seating.middle) + _WITHIN_REACH * width else None
        return None

    def flip(self, landing: Landing, t: float, player: str) -> None:
        owner = player if self._clerk.game.own_piles else None
        onto = next(iter(self._stacks.covered_by(landing)), None)
        self._books.before_flip(t, player, onto, landing.top.at)
        odds = self._hints.odds(self._clerk.state, player)
        flip = Flip(t, player, card_of(landing.top.chances * odds))
        self._books.spare(flip)
        flip = self._clerk.log(flip)
        self._hints.flipped(player, flip.card)
        self._seating.card_landed(owner, landing.top.at)

        old = self._stacks.pile(owner)
        if onto:
            self._stacks.drop(onto)
        if old and old is not onto:
            joined = old.on_table and len(self._cards_of(owner)) > 1
            old.kind, old.owner, old.cards = "loose", None, () if joined else old.cards
        cards = self._cards_of(owner) or (*(onto.cards if onto else ()), flip.card)
        self._stacks.add(Stack(landing.top, cards, "own" if owner else "centre", owner, flip, odds, laid_at=t))

    def _cards_of(self, owner: str | None) -> Pile:
        return self._clerk.state.piles[owner] if owner else self._clerk.state.centre

    def _found_at_start(self, landing: Landing, t: float) -> None:
        """Slapjack's leftovers, or the piles of a game that is joined or resumed."""
        game, card, at = self._clerk.game, card_of(landing.top.chances), landing.top.at
        distance, player = self._seating.nearest_pile(at)
        if not game.own_piles:
            distance, player = dist(self._seating.middle, at) / (1 if self._seating.centre else 2), None
        cards = self._cards_of(player) if player or not game.own_piles else ()
        if distance > _AT_PLACE * self._eyes.card_width or self._stacks.pile(player) or not (cards or game.mid_game):
            self._stacks.add(Stack(landing.top, (card,), "loose", laid_at=t))
            return
        if not cards or cards[-1] != card:
            cards = (*cards, card) if cards and cards[-1] else (*cards[:-1], card)
            lies = {"piles": {player: cards}} if player else {"centre": cards}
            self._clerk.log(replace(Recount(t, source="seen"), **lies))
        self._seating.card_landed(player, at)
        self._stacks.add(Stack(landing.top, cards, "own" if player else "centre", player, laid_at=t))
