"""Seeded players play a game to its end: they flip, claim, follow the rulings and are sometimes careless."""

from dataclasses import replace

from snapref.rules import Answer, Card, Code, Flip, Game, Hover, Match, Pile, Recount, Ruling, State, Tick, Turnover
from training.evidence.layout import Layout, Player
from training.evidence.options import Options
from training.evidence.pack import Pack
from training.evidence.races import Races
from training.evidence.record import Record
from training.evidence.tabletop import Heap, Tabletop
from training.evidence.truth import Truth

_OPENING_S, _CLOSING_S = 1.5, 5.0  # the table lies still before the first move and after the last
_LAST_FLIP_S = 4.0  # before a time limit, so that no flip or claim is a hair from counting
_LAST_MUDDLE_S = 15.0  # before a time limit, for whatever takes long to sort out
_SWEPT_TOGETHER = 0.55  # of pairs that are won
_HANDED_OVER = 0.3  # of those: the pile's owner pushes it across
_SWOOPS = 0.3  # of piles that are earned
_LATE_CALL = 0.3  # of Snap matches that are covered unclaimed
_HOVERS, _FALSE_STARTS = 0.006, 0.01  # of pauses between flips in centre games
_DAWDLES = 0.02  # of pauses between flips


class Script:
    """Plays the whole game when it is made."""

    def __init__(self, options: Options, game: Game, layout: Layout) -> None:
        self._options, self._game, self._players = options, game, layout.players
        self._dice, self.record = options.dice("script"), Record()
        self._pack = Pack(game, options.match_rate is not None, options.dice("pack"))
        self.tabletop = Tabletop(options, layout, self._pack, self.record, game.own_piles)
        self._races = Races(options, game, self.tabletop, self.record)
        self.truth = Truth(replace(game, centre=tuple(map(Card.parse, self._pack.leftovers)) or None))
        self._now = _OPENING_S
        while not self._state.over and self.record.tally["flip"] < options.most_flips:
            self._take_a_turn()
        self.record.duration = round(self._now + _CLOSING_S, 1)

    @property
    def _state(self) -> State:
        return self.truth.state

    def _ends_within(self, seconds: float) -> bool:
        return self._state.ends_at is not None and self._now > self._state.ends_at - seconds

    def _careless(self, fault: str, possible: bool = True) -> bool:
        possible = possible and not self._ends_within(_LAST_MUDDLE_S)
        return possible and self.record.count(fault, self._dice.chance(getattr(self._options.faults, fault)))

    def _any(self, names: tuple[str, ...] | list[str]) -> Player:
        return self._players[self._dice.choice(names)]

    def _take_a_turn(self) -> None:
        for name in self._state.turn_over:
            self._turn_over(self._players[name])
        if not self._state.over:
            self._fill_a_pause()
        self._now += self._options.flip_gap_s * max(0.6, self._dice.about(1, 0.2))
        if self._state.ends_at and self._ends_within(_LAST_FLIP_S):
            self._now = max(self._now, self._state.ends_at + 0.1)
            self.truth.tell(Tick(round(self._now, 3)))
        if not self._state.over:
            self._flip()

    def _turn_over(self, player: Player) -> None:
        start = self._now + self._dice.uniform(0.5, 0.9)
        left_t, self._now = self.tabletop.take(start, player, self.tabletop.piles[player.name], "turn_over")
        self.truth.tell(Turnover(left_t, player.name))

    def _flip(self) -> None:
        state, options = self._state, self._options
        assert state.turn is not None
        others = [name for name in state.players_in if state.draw[name] and name != state.turn]
        # With no table file, only the order of the first round says who sits where.
        seated = options.seats_known or self.record.tally["flip"] >= options.players
        out_of_turn = self._careless("out_of_turn", bool(others) and seated)
        player = self._any(others) if out_of_turn else self._players[state.turn]
        if not state.draw[player.name]:
            self._turn_over(player)
            return
        stacked = self._dice.chance(options.match_rate or 0)
        card = self._pack.draw(player.name, self._pack.matching_ranks(state, player.name) if stacked else ())
        self.tabletop.flip(self._now, player, card)
        rulings = self.truth.tell(Flip(round(self._now, 3), player.name, Card.parse(card)))
        self._redeal_if_due(rulings)
        self._take_if_earned(rulings)
        if self._game.variant_rules.claim_types:
            self._react(covered=state.matches[0] if state.matches else None)
        if self._state.earned_by:
            self._now += self._game.rules.grace_ms / 1000 + 0.01
            self._take_if_earned(self.truth.tell(Tick(round(self._now, 3))))

    def _take_if_earned(self, rulings: list[Ruling]) -> None:
        """A challenger sweeps up the pile, at times as fast as if it were a slap."""
        for ruling in rulings:
            if ruling.player and ruling.why and ruling.why.code in (Code.TRIBUTE_PAID, Code.NOBODY_TO_FOLLOW):
                self._now += self._dice.uniform(0.35, 1.2)
                player = self._players[ruling.player]
                if swoops := self._dice.chance(_SWOOPS):
                    self._now = self._races.swoop(self._now, player)
                self._collect(player, Match("tribute", ()), held=swoops)

    def _react(self, covered: Match | None) -> None:
        """Matches are claimed until none is left. Where there is none, somebody may claim late or by mistake."""
        state = self._state
        if state.over or not self.tabletop.heaps:
            return
        if state.matches:
            missed = bool(state.turn or state.earned_by) and self._dice.chance(self._options.missed_rate)
            while not missed and self._state.matches and not self._ends_within(_LAST_FLIP_S / 2):
                missed = not self._race(self._state.matches[0])
        elif covered:
            if self._dice.chance(_LATE_CALL):
                self._race(None, self._dice.uniform(0.35, 0.6))
        elif self._dice.chance(self._options.miscall_rate):
            self._race(None)

    def _race(self, match: Match | None, reaction_s: float | None = None) -> bool:
        """Returns whether the players did as was ruled."""
        before, t = self._state, self._now + (reaction_s or min(1.5, self._races.reaction_s()))
        players = [self._players[name] for name in before.players_in]
        race = self._races.run(t, players, match, may_be_level=not self._ends_within(_LAST_MUDDLE_S))
        rulings = self.truth.tell(*race.claims)
        self._now = race.end_t + (0 if race.held else self._dice.uniform(0.2, 1.2))
        # Carelessness that would put somebody out or bring them back has no one true time, so it is left out.
        harmless = len(rulings) == 1 and (not rulings[0].player or bool(before.draw[rulings[0].player]))
        if harmless and rulings[0].cards and self._ignores(rulings[0], before):
            self._now = max(self._now, t + self._game.rules.race_ms / 1000)
            return False
        redealt = any(ruling.kind == "redeal" for ruling in rulings)
        for ruling in rulings:
            if ruling.kind == "miscall" and ruling.cards and not redealt:
                self._pay(ruling, before, rulings)
            elif ruling.kind in ("win", "tie", "ask") and match:
                self._award(ruling, match, race.held, harmless)
        self._take_if_earned(rulings)
        self._redeal_if_due(rulings)
        self._now = max(self._now, t + self._game.rules.race_ms / 1000)
        return True

    def _ignores(self, ruling: Ruling, before: State) -> bool:
        if not self._careless("unpaid_penalty" if ruling.kind == "miscall" else "ignored_ruling"):
            return False
        self.truth.unpaid += max(0, self._state.centre_size - before.centre_size)
        self._recount(before.turn if ruling.kind == "win" else None)
        return True

    def _award(self, ruling: Ruling, match: Match, held: bool, harmless: bool) -> None:
        if ruling.kind == "ask":
            taker = self._any(ruling.players)
            self._now += self._dice.uniform(0.8, 2.5)
            self.truth.tell(Answer(self._collect(taker, match, held=False), taker.name, "seen"))
        elif ruling.kind == "tie" and ruling.cards:
            pot = self.tabletop.new_pot() if match.pot is None else self.tabletop.pots[match.pot]
            for name in match.players[::-1]:
                self._now = self.tabletop.push(self._now, self._players[name], self.tabletop.piles[name], pot)
        elif ruling.player and self._careless("wrong_taker", harmless and not held):
            taker = self._any([name for name in self._state.players_in if name != ruling.player])
            self._collect(taker, match, held)
            self._recount(None if self._game.own_piles else taker.name)
        elif ruling.player:
            self._collect(self._players[ruling.player], match, held)

    def _collect(self, player: Player, match: Match, held: bool) -> float:
        """Takes what the match wins, pile by pile or swept together. Returns when the first cards left for home."""
        tabletop = self.tabletop
        owners = {tabletop.piles[name]: self._players[name] for name in match.players}
        heaps = [tabletop.centre] if tabletop.centre else [*owners]
        heaps += [] if match.pot is None else [tabletop.pots[match.pot]]
        heaps.sort(key=lambda heap: -abs(heap.place.at - player.deck))
        if len(heaps) == 2 and self._dice.chance(_SWEPT_TOGETHER):
            pusher = owners.get(heaps[0], player) if self._dice.chance(_HANDED_OVER) else player
            self._now = tabletop.push(self._now, pusher, heaps.pop(0), heaps[0])
        left = []
        for heap in heaps:
            left_t, self._now = tabletop.take(self._now, player, heap, "take", held)
            left.append(left_t)
        tabletop.pots = [pot for pot in tabletop.pots if pot.cards]
        return left[0]

    def _pay(self, ruling: Ruling, before: State, rulings: list[Ruling]) -> None:
        player, tabletop = self._players[ruling.player or ""], self.tabletop
        if self._game.own_piles:
            self._now = tabletop.push(self._now, player, tabletop.piles[player.name], tabletop.new_pot())
            return
        payee = next(act.player for act in reversed(self.record.acts) if act.kind == "flip")
        gone = [each.player for each in rulings[: rulings.index(ruling)] if each.kind == "out"]
        burns = self._game.game == "ratscrew" or payee not in before.players_in or payee in (player.name, *gone)
        to = None if burns else self._players[payee or ""]
        self._now = tabletop.pay(self._now, player, ruling.cards or 0, to)

    def _redeal_if_due(self, rulings: list[Ruling]) -> None:
        if any(ruling.kind == "redeal" for ruling in rulings):
            hands = {name: size or 0 for name, size in self._state.draw.items()}
            self._now = self.tabletop.redeal(self._now + 1.5, self._players[self._game.dealer], hands)

    def _recount(self, turn: str | None) -> None:
        """Tells the referee how the cards really lie."""
        tabletop, draw = self.tabletop, {name: self._pack.size(name) for name in self._players}
        recount = Recount(round(self._now, 3), draw=draw, turn=turn, source="seen")
        if not tabletop.centre:
            piles = {name: _cards(heap) for name, heap in tabletop.piles.items()}
            recount = replace(recount, piles=piles, pots=tuple(map(_cards, tabletop.pots)))
        elif len(centre := _cards(tabletop.centre)) != self._state.centre_size:
            recount = replace(recount, centre=centre)
        self.truth.tell(recount)

    def _fill_a_pause(self) -> None:
        """Whatever else people do between flips."""
        tabletop, t, player = self.tabletop, self._now + 0.6, self._any(self._state.players_in)
        heap = tabletop.centre or tabletop.piles[player.name]
        if self._state.matches or not heap.cards:
            return
        if self._careless("tidying", len(heap.cards) > 2):
            self._now = tabletop.tidy(t, player, heap)
        elif self._careless("shifting"):
            self._now = tabletop.shift(t, player, heap)
        elif self._careless("dragged_away", bool(self._state.draw[player.name])):
            taker = player if tabletop.centre else self._any(self._state.players_in)
            self._now = tabletop.take(t, taker, heap, "take")[1]
            self._recount(taker.name if tabletop.centre else None)
        elif tabletop.centre and self._dice.chance(_HOVERS):
            self._now = t + self._dice.uniform(1.8, 3.5)
            tabletop.reach(t, self._now, player, heap.place, "hover", self.record.act("hover", t, player.name))
            self.truth.tell(Hover(round(t + 1.5, 3), player.name))
        elif tabletop.centre and self._dice.chance(_FALSE_STARTS):
            self._now = self._races.miss(t, player)
        elif self._dice.chance(_DAWDLES):
            self._now += self._dice.about(3, 0.7)


def _cards(heap: Heap) -> Pile:
    return (*(None for _ in heap.under), *map(Card.parse, heap.cards))
