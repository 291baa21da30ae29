"""The cards as they really lie, and the ways in which players move them. Methods return when the move is done."""

import math
from collections.abc import Sequence
from dataclasses import replace

from training.drawn.deck import JOKER
from training.drawn.hands import Pose
from training.drawn.pen import CARD_MM
from training.sim.camera import Camera
from training.sim.motion import Place, unit
from training.sim.options import Options
from training.sim.pack import Deck
from training.sim.player import GRASP_S, HELD_DECK_MM, Player
from training.sim.stage import Heap, Laid, Noise, Pile, Stage

POT_CLEARANCE_MM = 125.0
CARD_DOWN_S = 0.1
"""Before a flipped card comes to rest, its hand has arrived over the pile."""
CARDS_IN_A_VISIBLE_LAYER = 7
ONE_BACK = (Laid(None, face_up=False),)


class Tabletop:
    def __init__(self, options: Options, camera: Camera, stage: Stage, players: Sequence[Player]) -> None:
        self._options, self._camera, self._stage = options, camera, stage
        self._rng = options.rng("tabletop")
        self.decks: dict[Player, Deck] = {player: [] for player in players}
        self.piles = {player: Pile(stage, player.chair.pile) for player in players}
        self.pots: list[Pile] = []
        self.centre = Pile(stage, self._scatter(12))
        self._deck_piles = {
            each: Pile(stage, each.chair.deck, HELD_DECK_MM * each.chair.holds_deck) for each in players
        }
        self._backs = {player: self._deck_of_backs(player) for player in players}
        self._lingering: tuple[Player, float] | None = None
        self._clutter: list[complex] = []
        if options.joker:
            self._clutter.append(self._spot(float(self._rng.choice((0.07, 0.93))), 0.25))
            Pile(stage, self._clutter[0]).set(0, (Laid(JOKER, angle=self._rng.uniform(0, math.pi)),))

        self.things = self._free_places(4) if options.clutter else []
        """Where things other than cards stand."""
        self._clutter += self.things

    def _spot(self, x: float, y: float) -> complex:
        """A place by fractions of the picture, or of the table where a low camera sees beyond it."""
        camera = self._camera
        return complex(x - 0.5, y - 0.5) * 1.3 * camera.rim_mm if camera.is_low else camera.to_table((x, y))

    def _free_places(self, most: int) -> list[complex]:
        taken = [pile.at for pile in (self.centre, *self.piles.values(), *self._deck_piles.values())]
        spots = (self._spot(x, y) for x, y in self._options.rng("clutter").uniform(0.1, 0.9, (30, 2)))
        return [at for at in spots if at.imag < 0 and min(abs(at - other) for other in taken) > 190][:most]

    def _scatter(self, spread_mm: float) -> complex:
        return complex(*self._rng.normal(0, spread_mm, 2).clip(-2 * spread_mm, 2 * spread_mm))

    def _deck_of_backs(self, player: Player) -> Heap:
        angle = player.chair.facing + self._rng.normal(0, 0.12)
        loose = 3.0 if self._options.untidy else 1.0
        return tuple(Laid(None, self._scatter(loose), angle + self._rng.normal(0, loose / 40), False) for _ in range(8))

    def show_deck(self, t: float, player: Player) -> None:
        self._deck_piles[player].set(
            t, self._backs[player][: math.ceil(len(self.decks[player]) / CARDS_IN_A_VISIBLE_LAYER)]
        )

    def lay(self, card: str, pile: Pile, facing: float) -> Laid:
        """How the next card comes to lie on a pile."""
        if not self._options.untidy:
            return Laid(card, self._scatter(3.5), facing + self._rng.normal(0, 0.09))
        wandered = 0.75 * (pile.top_at - pile.at) + self._scatter(9)
        return Laid(card, wandered * min(1, 32 / abs(wandered)), facing + self._rng.normal(0, 0.55))

    def flip(self, player: Player, card: str, start_t: float, land_t: float) -> float:
        """Turns the card just drawn, to land at `land_t` or as soon after as a hand starting at `start_t` can."""
        options, deck = self._options, self._deck_piles[player]
        pile = self.centre if options.centre_game else self.piles[player]
        laid = self.lay(card, pile, player.chair.facing)
        hurry = 0.62 if options.quick_flips else 0.9
        reach_s = player.travel_s(player.hand.rest.at, deck.at, hurry)
        turn_s = player.travel_s(deck.at, pile.at, hurry) + 0.04
        start_t = max(start_t, player.free_t, deck.changed_t)
        land_t = max(land_t, start_t + reach_s + GRASP_S + turn_s, pile.changed_t + 0.3)
        if options.centre_game:
            self.let_go(land_t - 0.35)
        held_mm = self._rng.uniform(22, 48) if options.fingers else self._rng.uniform(8, 20)
        grip = deck.at - player.way_to(deck.at) * (CARD_MM[1] / 2 - held_mm)
        player.reach(land_t - turn_s - GRASP_S - reach_s, grip, Pose.PINCH, seconds=reach_s)
        self.show_deck(land_t - turn_s, player)
        start, end = (
            Place(deck.at, 1 + deck.z, self._backs[player][0].angle),
            Place(pile.at + laid.offset, 1, laid.angle),
        )
        player.convey(land_t - turn_s, turn_s, ONE_BACK, start, end, turned=(Laid(card),))
        pile.set(land_t, (*pile.heap, laid))
        player.touch(land_t - CARD_DOWN_S, "flip", end.at)
        self._stage.noises.append((land_t, Noise.TAP))
        self._lingering = (
            player,
            land_t + (self._rng.uniform(0.3, 1.4) if options.fingers else self._rng.uniform(0.02, 0.16)),
        )
        player.withdraw(self._lingering[1])
        return land_t

    def knock_askew(self, t: float) -> None:
        """A slap shifts the top cards of the centre pile."""
        heap = self.centre.heap
        knocked = (
            replace(laid, offset=laid.offset + self._scatter(9), angle=laid.angle + self._rng.normal(0, 0.2))
            for laid in heap[-4:]
        )
        self.centre.set(t, (*heap[:-4], *knocked))

    def let_go(self, t: float) -> None:
        """Makes the fingers on the last card leave by this time."""
        if self._lingering and t < self._lingering[1]:
            self._lingering[0].withdraw(max(t, self.centre.changed_t + 0.02))
        self._lingering = None

    def take(
        self, t: float, player: Player, pile: Pile, *, held: bool = False, may_spill: bool = True
    ) -> tuple[float, float]:
        """Takes a pile into a deck; if `held`, with the hand that slapped it. Returns when it left and arrived."""
        deck = self._deck_piles[player]
        if may_spill and self._options.dragging and len(pile.heap) > 1 and self._rng.random() < 0.6:
            counts = [int(self._rng.integers(1, len(pile.heap))), 0]
        else:
            counts = [0]
        left_t = math.inf
        for staying in counts:
            heap = pile.heap[staying:]
            t = max(t, deck.changed_t)
            t = t if held else self._grasp(t, player, pile.top_at, pile.changed_t)
            left_t = min(left_t, t)
            pile.set(t, pile.heap[:staying])
            backs = tuple(replace(laid, face_up=False) for laid in heap[-3:])
            t = self._slide(t, player, heap, pile.at, deck.at, turned=backs, held=held)
            self.decks[player] += [laid.card for laid in heap]
            self.show_deck(t, player)
            player.withdraw(t + 0.15, player.slapping_hand if held else None)
            held = False
        if self._options.untidy:
            pile.at = pile.home + self._scatter(12)
        return left_t, t

    def push_onto(self, t: float, player: Player, pile: Pile, onto: Pile) -> float:
        heap = pile.heap
        t = self._grasp(t, player, pile.top_at, max(pile.changed_t, onto.changed_t))
        pile.set(t, ())
        miss = self._scatter(5)
        t = self._slide(t, player, heap, pile.at, onto.at + miss)
        onto.set(t, onto.heap + tuple(replace(laid, offset=laid.offset + miss) for laid in heap))
        player.withdraw(t + 0.08)
        return t

    def pay(self, t: float, player: Player, count: int, to: Player | None) -> float:
        """Hands cards over face down, or with no taker tucks them under the centre pile."""
        deck, target = self._deck_piles[player], self._deck_piles[to] if to else self.centre
        cards, self.decks[player] = self.decks[player][:count], self.decks[player][count:]
        t = self._grasp(t, player, deck.at - player.way_to(deck.at) * 15, max(deck.changed_t, target.changed_t))
        self.show_deck(t, player)
        near = unit(deck.at - target.at)
        t = self._slide(t, player, self._backs[player][: min(count, 3)], deck.at, target.at + (0 if to else 95 * near))
        if to:
            self.decks[to][:0] = cards
            self.show_deck(t, to)
        else:
            t = self._tuck(t, player, cards, near)
        player.withdraw(t + 0.05)
        return t

    def _tuck(self, t: float, player: Player, cards: Deck, near: complex) -> float:
        above, angle = self.centre.heap, self._backs[player][0].angle
        player.reach(t, player.hand.track.at(t).at - 60 * near, Pose.PINCH, seconds=0.25)
        for step, out_mm in enumerate((95, 80, 55, 35)):
            self.centre.set(t + 0.06 * step, (*(Laid(card, out_mm * near, angle, False) for card in cards), *above))
        return t + 0.25

    def redeal(self, t: float, dealer: Player, shares: dict[Player, int]) -> float:
        """The dealer takes the centre pile out of sight, shuffles, and gives each player their share."""
        heap, lap = self.centre.heap, dealer.chair.edge - dealer.chair.forward * 110
        t = self._grasp(t, dealer, self.centre.top_at, self.centre.changed_t)
        self.centre.set(t, ())
        t = self._slide(t, dealer, heap, self.centre.at, lap) + 1.0
        cards = [heap[n].card for n in self._rng.permutation(len(heap))]
        for player, share in shares.items():
            self.decks[player], cards = cards[:share], cards[share:]
            if share:
                t = self._grasp(t, dealer, lap, t)
                t = self._slide(t, dealer, self._backs[player][:2], lap, self._deck_piles[player].at)
                self.show_deck(t, player)
        dealer.withdraw(t)
        return t

    def square_up(self, t: float, player: Player, pile: Pile) -> float:
        """Knocks a pile straight and leaves it in a slightly different place."""
        t = self._grasp(t, player, pile.top_at, pile.changed_t)
        angle = pile.heap[-1].angle + self._rng.normal(0, 0.2)
        for looseness in (0.5, 0.12):
            heap, start = pile.heap, pile.at
            pile.set(t, ())
            end = pile.home + self._scatter(14)
            player.convey(t, 0.3, heap, Place(start, 1), Place(end, 1))
            t += 0.3
            pile.set(t, tuple(_straightened(laid, angle, looseness) for laid in heap), end)
            self._stage.noises.append((t, Noise.TAP))
        player.withdraw(t + 0.1)
        return t

    def new_pot(self) -> Pile:
        """At a free place: the nearest to the middle, or anywhere. On a full table, where there is most room."""
        taken = [pile.at for pile in (*self.piles.values(), *self._deck_piles.values(), *self.pots)] + self._clutter
        spots = [self._spot(x, y) for x, y in self._rng.uniform((0.1, 0.16), (0.9, 0.84), (150, 2))]
        if not self._options.stray_pots:
            spots.sort(key=abs)
        at = max(spots, key=lambda spot: min(POT_CLEARANCE_MM, *(abs(spot - other) for other in taken)))
        self.pots.append(Pile(self._stage, at))
        return self.pots[-1]

    def _grasp(self, t: float, player: Player, at: complex, not_before: float) -> float:
        pose = Pose.RELAXED if self._rng.random() < 0.6 else Pose.PINCH
        fingertips = at + player.way_to(at) * self._rng.uniform(-15, 30)
        there_t = player.reach(max(t, player.free_t), fingertips, pose)
        player.touch(there_t - GRASP_S, "reach", at)
        return max(there_t + GRASP_S, not_before)

    def _slide(
        self,
        t: float,
        player: Player,
        heap: Heap,
        start: complex,
        end: complex,
        turned: Heap | None = None,
        held: bool = False,
    ) -> float:
        seconds = player.travel_s(start, end) * (self._rng.uniform(1.5, 2.6) if self._options.dragging else 1.15)
        limb = player.slapping_hand if held else None
        player.convey(t, seconds, heap, Place(start, 1), Place(end, 1), turned=turned, limb=limb)
        self._stage.noises.append((t, Noise.SLIDE))
        return t + seconds


def _straightened(laid: Laid, angle: float, looseness: float) -> Laid:
    askew = (laid.angle - angle + math.pi / 2) % math.pi - math.pi / 2
    return replace(laid, offset=laid.offset * looseness, angle=laid.angle - askew * (1 - looseness))
