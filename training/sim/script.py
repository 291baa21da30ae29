"""Seeded players play a game before the real referee, which is told exactly what they did: that is the true log."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from snapref.rules import (
    Answer,
    Card,
    Code,
    Flip,
    Game,
    GameName,
    Hover,
    Line,
    Match,
    Observation,
    Recount,
    Referee,
    Rules,
    Ruling,
    State,
    Tick,
    Turnover,
)
from training.drawn.voices import TALK
from training.sim.camera import Camera
from training.sim.claims import Claims, Race
from training.sim.options import Options
from training.sim.pack import Pack
from training.sim.player import Player
from training.sim.seating import Chair
from training.sim.stage import Pile, Speech, Stage
from training.sim.tabletop import Tabletop

OPENING_S, CLOSING_S = 1.2, 2.5
"""The table lies still before the first move and after the last."""
CARELESSNESS = 0.25
"""How often a careless habit shows, when it has the chance."""
LONGEST_RACE_S = 2.5


class Script:
    """Plays the game as it is made."""

    def __init__(self, options: Options, camera: Camera, chairs: Sequence[Chair]) -> None:
        self._options, self._rng = options, options.rng("script")
        self.stage = Stage()
        self._players = {chair.name: Player(n, chair, options, camera, self.stage) for n, chair in enumerate(chairs)}
        self.tabletop = Tabletop(options, camera, self.stage, list(self._players.values()))
        game = Game(cast(GameName, options.game), tuple(self._players), rules=Rules(**options.rules))
        self._pack, self._claims = Pack(game, options.rng("pack")), Claims(options, game, self.stage)
        self.game = self._deal(game)
        self._referee = Referee(self.game)
        self.players = list(self._players.values())
        self._now = OPENING_S
        """When the last thing happened. Nothing is told to the referee that happened before it."""
        self._calm_t = OPENING_S
        """From when a hand may set out for the next flip."""
        self._play()
        self.duration = round(self._now + CLOSING_S, 1)
        self.truth = self._true_log()
        if options.resting_arms:
            for player in self._players.values():
                player.fidget(self.duration)

    def _deal(self, game: Game) -> Game:
        hands, leftovers = game.deal()
        for name, player in self._players.items():
            self.tabletop.decks[player] = [None] * hands[name]
            self.tabletop.show_deck(0, player)
        centre = self.tabletop.centre
        for _ in leftovers:
            laid = self.tabletop.lay(self._pack.draw([None], unwanted={"J"}), centre, self._rng.normal(0, 0.3))
            centre.set(0, (*centre.heap, laid))
        return replace(game, centre=_cards(centre) or None)

    @property
    def _state(self) -> State:
        return self._referee.preview(ended=False).state

    def _chance(self, rate: float, allowed: bool = True) -> bool:
        return allowed and self._rng.random() < rate

    def _any(self, names: Sequence[str]) -> Player:
        return self._players[names[int(self._rng.integers(len(names)))]]

    def _tell(self, *observations: Observation) -> list[Ruling]:
        """Returns the rulings that they lead to, once the windows that they open have closed."""
        before = [*self._referee.rulings, *self._referee.preview(ended=False).rulings]
        for observation in observations:
            self._referee.advance(observation.t - 0.001)
            self._referee.observe(observation)
        return [*self._referee.rulings, *self._referee.preview(ended=False).rulings][len(before) :]

    def _wait_until(self, t: float) -> None:
        self._now = self._calm_t = max(self._now, t)

    def _play(self) -> None:
        while not self._state.over and self._now < self._options.seconds:
            if (ends_at := self._state.ends_at) and self._now > ends_at - 2 * LONGEST_RACE_S:
                self._wait_until(ends_at + 0.1)
                self._referee.advance(self._now)
                return
            for name in self._state.turn_over:
                self._turn_over(self._players[name])
            if not self._state.over:
                self._fill_a_pause()
                self._flip()
                if self.game.variant_rules.claim_types:
                    self._react()
                if self._state.earned_by:
                    self._wait_until(self._now + self.game.rules.grace_ms / 1000 + 0.01)
                    self._take_if_earned(self._tell(Tick(round(self._now, 3))))

    def _true_log(self) -> list[Line]:
        self._referee.finish()
        timed: list[Observation | Ruling] = [*self._referee.observations, *self._referee.rulings]
        return [self.game, *sorted(timed, key=lambda line: line.t), self._referee.state]

    def _turn_over(self, player: Player) -> None:
        pile = self.tabletop.piles[player]
        left_t, end_t = self.tabletop.take(self._now + self._rng.uniform(0.5, 0.9), player, pile, may_spill=False)
        self._tell(Turnover(round(left_t, 3), player.name))
        self._wait_until(end_t)

    def _flip(self) -> None:
        options, state = self._options, self._state
        holders = [name for name in state.players_in if state.draw[name]]
        assert state.turn is not None
        player = self._any(holders) if holders and self._chance(0.1, options.out_of_turn) else self._players[state.turn]
        if not self.tabletop.decks[player]:
            self._turn_over(player)
            if self._state.over:
                return
        match_rate = (0.6 if options.brisk else 0.15) if options.match_rate is None else options.match_rate
        wanted = self._pack.matching_ranks(self._state, player.name) if self._chance(match_rate) else ()
        card = self._pack.draw(self.tabletop.decks[player], wanted)
        gap_s = (0.5, 0.6) if options.quick_flips else (0.75, 1.0) if options.brisk else (0.95, 1.6)
        self._now = self.tabletop.flip(player, card, self._calm_t, self._now + self._rng.uniform(*gap_s))
        rulings = self._tell(Flip(round(self._now, 3), player.name, Card.parse(card)))
        self._follow_redeal(rulings)
        self._take_if_earned(rulings)

    def _take_if_earned(self, rulings: Sequence[Ruling]) -> None:
        for ruling in rulings:
            if ruling.player and ruling.why and ruling.why.code in (Code.TRIBUTE_PAID, Code.NOBODY_TO_FOLLOW):
                self.tabletop.let_go(self._now + 0.2)
                self._wait_until(self._now + self._rng.uniform(0.4, 1.0))
                self._collect(self._players[ruling.player], Match("tribute", ()), held=False)

    def _react(self) -> None:
        """Matches are claimed until none is left; where there is none, somebody may claim by mistake."""
        state = self._state
        if state.over or not (state.centre or any(state.piles.values())):
            return
        if not state.matches:
            if self._chance(self._options.miscall_rate):
                self._race(None)
            elif self._chance(0.1, self._options.near_misses and self._options.centre_game):
                t = self._now + self._claims.reaction_s()
                self.tabletop.let_go(t - 0.4)
                self._wait_until(self._claims.miss(t, self._any(state.players_in), self.tabletop.centre.top_at))
            elif self._chance(0.15, self._options.feints and self._options.centre_game):
                t = self._now + self._claims.reaction_s()
                self.tabletop.let_go(t - 0.4)
                self._wait_until(self._any(state.players_in).feint(t, self.tabletop.centre.top_at))
        elif not self._chance(self._options.missed_rate, bool(state.turn or state.earned_by)):
            while (state := self._state).matches and not state.over:
                if state.ends_at and self._now > state.ends_at - LONGEST_RACE_S:
                    return
                self._race(state.matches[0])

    def _race(self, match: Match | None) -> None:
        before, t = self._state, self._now + self._claims.reaction_s()
        players = [self._players[name] for name in before.players_in]
        if self._options.centre_game:
            self.tabletop.let_go(t - 0.4)
            race = self._claims.slap(t, players, match, self.tabletop.centre.top_at)
            if self._options.scattering:
                self.tabletop.knock_askew(t)
        else:
            race = self._claims.shout(t, players, match)
        rulings = self._tell(*race.claims)
        self._wait_until(
            race.end_t + (0.25 if race.held else self._rng.uniform(0.1, 0.4 if self._options.brisk else 1.0))
        )
        # Carelessness that would bring somebody back into the game is beyond these players.
        may_be_careless = len(rulings) == 1 and all(before.draw[player.name] for player in players)
        for ruling in rulings:
            self._follow(ruling, race, match, before, may_be_careless)
        self._follow_redeal(rulings)
        self._take_if_earned(rulings)
        self._wait_until(t + self.game.rules.race_ms / 1000)

    def _follow(self, ruling: Ruling, race: Race, match: Match | None, before: State, may_be_careless: bool) -> None:
        options = self._options
        if ruling.kind == "win" and match:
            others = [name for name in before.players_in if name != ruling.player]
            careless = self._chance(CARELESSNESS, options.wrong_taker and may_be_careless and not race.held)
            taker = self._any(others) if careless else self._players[ruling.player or ""]
            self._collect(taker, match, race.held)
            if careless:
                self._recount(taker.name if options.centre_game else None)
        elif ruling.kind == "ask":
            taker = self._any(ruling.players)
            self._wait_until(self._now + self._rng.uniform(0.8, 2.0))
            self._tell(Answer(round(self._collect(taker, match, held=False), 3), taker.name, "seen"))
        elif ruling.kind == "tie" and match and ruling.cards:
            pot = self.tabletop.new_pot() if match.pot is None else self.tabletop.pots[match.pot]
            for name in match.players[::-1]:
                self._push_own_pile(self._players[name], pot)
        elif ruling.kind == "miscall" and ruling.cards:
            if self._chance(2 * CARELESSNESS, options.ignored_rulings and may_be_careless):
                self._recount(None)
            elif options.centre_game:
                self._pay(race.first, ruling.cards, before)
            else:
                self._push_own_pile(race.first, self.tabletop.new_pot())

    def _collect(self, player: Player, match: Match | None, held: bool) -> float:
        """Takes what the match wins, pile by pile or swept together. Returns when the first cards left for home."""
        assert match is not None
        tabletop = self.tabletop
        piles = (
            [tabletop.centre]
            if self._options.centre_game
            else [tabletop.piles[self._players[name]] for name in match.players]
        )
        piles += [] if match.pot is None else [tabletop.pots.pop(match.pot)]
        piles.sort(key=lambda pile: -abs(pile.at - player.chair.deck))
        if len(piles) == 2 and self._chance(0.6):
            self._wait_until(tabletop.push_onto(self._now, player, piles.pop(0), piles[0]))
        left = []
        for pile in piles:
            left_t, end_t = tabletop.take(self._now, player, pile, held=held)
            self._wait_until(end_t)
            left.append(left_t)
        return left[0]

    def _push_own_pile(self, player: Player, pot: Pile) -> None:
        self._wait_until(self.tabletop.push_onto(self._now, player, self.tabletop.piles[player], pot))

    def _pay(self, player: Player, count: int, before: State) -> None:
        after = self._state
        gainers = [each for name, each in self._players.items() if (after.draw[name] or 0) > (before.draw[name] or 0)]
        to_centre = not after.centre or not gainers or self.game.game == "ratscrew"
        self._wait_until(self.tabletop.pay(self._now, player, count, None if to_centre else gainers[0]))

    def _follow_redeal(self, rulings: Sequence[Ruling]) -> None:
        if any(ruling.kind == "redeal" for ruling in rulings):
            shares = {player: self._state.draw[name] or 0 for name, player in self._players.items()}
            self._wait_until(self.tabletop.redeal(self._now + 1.2, self._players[self.game.dealer], shares))

    def _recount(self, turn: str | None) -> None:
        """Tells the referee how the cards really lie."""
        tabletop = self.tabletop
        recount = Recount(
            round(self._now, 3), draw={each.name: len(deck) for each, deck in tabletop.decks.items()}, source="seen"
        )
        if self._options.centre_game:
            self._tell(replace(recount, centre=_cards(tabletop.centre), turn=turn))
        else:
            piles = {player.name: _cards(pile) for player, pile in tabletop.piles.items()}
            self._tell(replace(recount, piles=piles, pots=tuple(_cards(pot) for pot in tabletop.pots)))

    def _fill_a_pause(self) -> None:
        """Whatever else people do between flips."""
        options, state, t = self._options, self._state, self._now + 0.5
        player = self._any(state.players_in)
        pile = self.tabletop.centre if options.centre_game else self.tabletop.piles[player]
        if self._chance(0.12, options.noisy_room):
            self.stage.speeches.append(Speech(t - 0.3, player.number, str(self._rng.choice(TALK)), shouted=False))
        if state.matches or not pile.heap:
            return
        t = max(t, player.free_t)
        if self._chance(0.15, options.tidying and len(pile.heap) > 2):
            self._wait_until(self.tabletop.square_up(t, player, pile))
        elif self._chance(0.1, options.hovering and options.centre_game):
            end_t = player.hover(t, pile.top_at)
            self._tell(Hover(round(end_t - 0.5, 3), player.name))
            self._wait_until(end_t)
        elif self._chance(0.07, options.heads):
            self._wait_until(player.lean(t, pile.top_at) - (0.5 if options.centre_game else 1.5))
        elif options.sweeps and self._chance(0.3, options.centre_game):
            self._wait_until(player.sweep(t, pile.top_at))


def _cards(pile: Pile) -> tuple[Card | None, ...]:
    return tuple(Card.parse(laid.card) if laid.card and laid.face_up else None for laid in pile.heap)
