"""Takes the table's word when the piles are not where the rules have put them, and logs the difference."""

from collections import Counter
from collections.abc import Mapping
from math import dist

from snapref.arbiter.clerk import Clerk
from snapref.arbiter.eyes import Eyes
from snapref.arbiter.naming import mask_of
from snapref.arbiter.seating import Seating
from snapref.arbiter.stacks import Stack, Stacks
from snapref.rules import Call, Correction, Observation, Pile, Recount, Turnover, taken_by
from vision.changes import Top
from vision.geometry import Point, upright_card

_GONE_FOR_GOOD_S = 1.5  # a pile that is picked up to be squared is back sooner
_BESIDE = 1.9  # card widths from its last card within which a new one still belongs to a pile
_RECENT = 12  # rulings: a win and everybody that it puts out
_PASSED_OVER = 3  # turns in a row that a player misses before their deck is looked for


class Books:
    def __init__(self, clerk: Clerk, stacks: Stacks, seating: Seating, eyes: Eyes) -> None:
        self._clerk, self._stacks, self._seating, self._eyes = clerk, stacks, seating, eyes
        self._rulings = clerk.rulings
        self._spared: set[str] = set()
        self._passed_over = Counter[str]()

    def is_in_play(self, stack: Stack) -> bool:
        """Whether the rules still have this pile where it was played. If not, it is waiting to be cleared away."""
        state = self._clerk.state
        if stack.kind == "loose":
            return self._pot_of(stack) is not None
        return bool(state.piles[stack.owner] if stack.owner else state.centre)

    @property
    def clearing_up(self) -> bool:
        """Whether cards have been ruled on and the players may be moving them."""
        ruled_on = any(stack.kind != "loose" and not self.is_in_play(stack) for stack in self._stacks)
        return ruled_on or bool(self._clerk.state.ask) or any(not stack.on_table for stack in self._stacks)

    def follow_rulings(self) -> None:
        """Marks each pile with the win that has just taken it."""
        known, self._rulings = self._rulings, self._clerk.rulings
        if known is not self._rulings:
            wins = [ruling for ruling in self._rulings[-_RECENT:] if ruling.kind == "win" and ruling not in known]
            for stack in self._stacks:
                if self.is_in_play(stack) or self._pot_of(stack) is not None:
                    stack.won, stack.accounted = None, False
                elif wins and stack.cards and stack.flip and stack.won not in self._rulings:
                    stack.won = wins[-1]

    def heed_players(self, t: float) -> None:
        """What the players have just said stands, whoever has been seen to pick up what."""
        self.follow_rulings()
        state = self._clerk.state
        for owner, cards in state.piles.items() if self._clerk.game.own_piles else [(None, state.centre)]:
            pile, place = self._stacks.pile(owner), self._seating.pile_of(owner) if owner else self._seating.middle
            if cards and pile is None and place:
                top = Top(0, upright_card(place, self._eyes.card_width), mask_of(cards[-1:]))
                self._stacks.add(Stack(top, cards, "own" if owner else "centre", owner, lifted_at=t))
        for stack in self._stacks:
            stack.accounted = stack.won is not None
            stack.awaited = not stack.on_table and self.is_in_play(stack)

    def before_flip(self, t: float, player: str, onto: Stack | None, at: Point) -> None:
        """Makes the books agree with the table, so that the flip lands on what really lies under it."""
        if not self._clerk.in_race(t):
            pile = self._stacks.pile(player if self._clerk.game.own_piles else None)
            if onto and onto.cards and (onto is not pile or not self.is_in_play(onto)):
                if onto.kind != "loose" or not (pile and self.is_in_play(pile)):
                    self._put_back(t, onto, player if self._clerk.game.own_piles else None)
            elif pile and pile is not onto and self.is_in_play(pile):
                self._left_behind(t, pile, at)
            self.settle(t)
            for stack in filter(self._was_set_aside, self._stacks):
                self._owned_up(t, stack)
        self._check_flipper(t, player, onto)

    def settle(self, t: float) -> None:
        """Accounts for every pile that has left the table for good."""
        gone = [s for s in self._stacks if s.lifted_at is not None and t - s.lifted_at >= _GONE_FOR_GOOD_S]
        self._check_taker(t)
        for stack in gone:
            if self.is_in_play(stack):
                if stack.awaited:
                    continue
                self._taken(t, stack)
            self._stacks.drop(stack)

    def put_back_what_stayed(self, t: float) -> None:
        """Piles that were ruled on but that nobody has touched, though play has gone on, are still in the game."""
        last_flip = max((stack.played_at for stack in self._stacks), default=0.0)
        for stack in self._stacks:
            stayed = stack.on_table and not stack.moved and not self._eyes.in_doubt(stack.top.id)
            if stayed and stack.kind == "own" and stack.won and last_flip > stack.won.t + _GONE_FOR_GOOD_S:
                self._put_back(t, stack, stack.owner)

    def turned_over(self, t: float, stack: Stack) -> None:
        """Logs a pile that has left the table as a turnover, if that is what the rules were waiting for."""
        state = self._clerk.state
        if stack.owner and stack.kind == "own" and self.is_in_play(stack) and not state.ask:
            mine = stack.lifted_by in (stack.owner, None)
            if mine and state.draw[stack.owner] == 0 and not state.match_stands:
                self._clerk.log(Turnover(t, stack.owner))

    def spare(self, *observations: Observation) -> None:
        """Before these put somebody out, looks whether that player's place is really empty."""
        for ruling in self._clerk.outcome(*observations):
            player = ruling.player if ruling.kind == "out" else None
            if player and player not in self._spared and self._has_deck(player):
                self._spared.add(player)  # once only: it may be the box, or a neighbour's deck
                self._recount(observations[0].t, draw=self._given(player, 1))

    def _check_flipper(self, t: float, player: str, onto: Stack | None) -> None:
        state = self._clerk.state
        self._spared.discard(player)
        self._passed_over[player] = 0
        awaits_redeal = not any(state.cards.values())
        kept_the_pile = onto is not None and onto.owner == player and bool(state.piles[player])
        if not awaits_redeal and (state.cards[player] == 0 or (state.draw[player] == 0 and kept_the_pile)):
            self._recount(t, draw={player: 1})
        elif state.turn and state.turn != player and state.draw[state.turn]:
            self._passed_over[state.turn] += 1
            if self._passed_over[state.turn] >= _PASSED_OVER and not self._has_deck(state.turn):
                extra = {player: (state.draw[player] or 0) + (state.draw[state.turn] or 0)}
                self._recount(t, draw={state.turn: 0} | extra)

    def _has_deck(self, player: str) -> bool:
        place = self._seating.pile_of(player)
        decks = self._eyes.decks_near(place) if place else []
        return any(self._seating.nearest_pile(deck)[1] == player for deck in decks)

    def _put_back(self, t: float, stack: Stack, owner: str | None) -> None:
        """A ruling was not carried out, and play goes on on the pile that it gave away."""
        state = self._clerk.state
        pots, draw = None, {}
        if (pot := self._pot_of(stack)) is not None:
            rest = tuple((Counter(state.pots[pot]) - Counter(stack.cards)).elements())
            pots = (*state.pots[:pot], rest, *state.pots[pot + 1 :])
        elif holder := stack.won.player if stack.won else owner:
            draw = {holder: max(0, (state.draw[holder] or 0) - len(stack.cards))}
        stack.won = None
        if owner is None:
            self._recount(t, draw=draw, centre=stack.cards)
        else:
            self._recount(t, draw=draw, pots=pots, piles={owner: stack.cards})

    def _left_behind(self, t: float, pile: Stack, at: Point) -> None:
        """A new card has not landed on its pile, which has been turned over, taken, or made a pot."""
        if dist(pile.top.at, at) <= _BESIDE * self._eyes.card_width and pile.on_table:
            return
        if not pile.on_table:
            self._taken(t, pile)
            self._stacks.drop(pile)
        elif pile.owner and pile.moved and not self._owned_up(t, pile):
            state = self._clerk.state
            merged = {name: () for name, cards in state.piles.items() if cards and cards[-1] in pile.cards}
            pot = tuple(card for name in merged if name != pile.owner for card in state.piles[name])
            pots = (*state.pots, (*pot, *state.piles[pile.owner]))
            self._recount(t, piles=merged | {pile.owner: ()}, pots=pots)

    def _was_set_aside(self, stack: Stack) -> bool:
        place = self._seating.pile_of(stack.owner) if stack.owner else None
        away = place is not None and dist(stack.top.at, place) > _BESIDE * self._eyes.card_width
        return away and stack.moved and stack.on_table and self.is_in_play(stack)

    def _owned_up(self, t: float, pile: Stack) -> bool:
        """A player who makes their pile a pot after a miscall by an unknown voice has shown whose voice it was."""
        since = self._clerk.referee.since(pile.played_at)
        calls = [each for each in since if isinstance(each, Call) and not each.player]
        if calls and calls[-1].id is not None:
            owning_up = Correction(t, (calls[-1].id,), player=pile.owner, source="seen")
            preview = self._clerk.referee.preview(owning_up)
            if not preview.retracted and [ruling.kind for ruling in self._clerk.outcome(owning_up)] == ["miscall"]:
                self._clerk.log(owning_up)
                return True
        return False

    def _taken(self, t: float, stack: Stack) -> None:
        """A pile that the rules had on the table has gone to somebody's deck."""
        state = self._clerk.state
        taker = stack.lifted_by or stack.owner
        if stack.owner and stack.kind == "own" and taker == stack.owner:
            self._clerk.log(Turnover(t, stack.owner))
        elif stack.owner and stack.kind == "own":
            self._recount(t, draw=self._given(taker, len(state.piles[stack.owner])), piles={stack.owner: ()})
        elif stack.kind == "centre" and (any(state.cards.values()) or self._clerk.game.mid_game):
            self._recount(t, draw=self._given(taker, state.centre_size), centre=())
        elif (pot := self._pot_of(stack)) is not None and not self._pot_still_shows(pot):
            others = state.pots[:pot] + state.pots[pot + 1 :]
            self._recount(t, draw=self._given(taker, len(state.pots[pot])), pots=others)

    def _check_taker(self, t: float) -> None:
        """Losers often push their own pile across, so only another's hand on every pile shows another taker."""
        for ruling in {stack.won for stack in self._stacks if not stack.accounted}:
            won = [stack for stack in self._stacks if stack.won == ruling]
            if ruling is None or any(stack.on_table for stack in won):
                continue
            for stack in won:
                stack.accounted = True
            taker, *others = {stack.lifted_by for stack in won}
            if taker and not others and (recount := taken_by(self._clerk.referee, ruling, taker, t)):
                self._clerk.log(recount)

    def _given(self, taker: str | None, cards: int) -> dict[str, int]:
        draw = self._clerk.state.draw[taker] if taker else None
        return {taker: draw + cards} if taker and draw is not None else {}

    def _pot_of(self, stack: Stack) -> int | None:
        named = [card for card in stack.cards if card]
        pots = self._clerk.state.pots
        return next((index for index, pot in enumerate(pots) if named and named[-1] in pot), None)

    def _pot_still_shows(self, pot: int) -> bool:
        return any(stack.on_table and self._pot_of(stack) == pot for stack in self._stacks)

    def _recount(
        self,
        t: float,
        *,
        draw: Mapping[str, int] | None = None,
        piles: Mapping[str, Pile] | None = None,
        pots: tuple[Pile, ...] | None = None,
        centre: Pile | None = None,
    ) -> None:
        counts = {} if self._clerk.game.mid_game else draw or {}
        self._clerk.log(Recount(t, draw=counts, piles=piles or {}, pots=pots, centre=centre, source="seen"))
