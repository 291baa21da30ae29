"""The cards as they really lie, and the ways in which hands move them. A move returns the time at which it is done."""

import cmath
from dataclasses import dataclass, field

from training.evidence.layout import Layout, Player, unit
from training.evidence.options import Options
from training.evidence.pack import Pack
from training.evidence.record import Act, ActKind, Change, Cover, Manner, Place, Reach, Record

# In card widths.
_ARM_OVER = 1.1  # from the middle of a pile to that of an arm which stirs it
_ARM_HIDES = 0.5

_FINGERS_STAY = 0.15  # of flips
_STIRS_AS_IT_LEAVES = (0.1, 0.65, 0.25)  # the shares of flips whose hand then occludes the card 0, 1 and 2 times
_RESTS_ON_THE_WAY = 0.3  # of piles that are taken: they lie or are held face up before they are turned
_LIFTED_TO_TIDY = 0.35


@dataclass(eq=False)
class Heap:
    """A face-up pile, bottom card first, with where each card lies and the face-down cards under it."""

    place: Place
    cards: list[str] = field(default_factory=list)
    poses: list[tuple[complex, float]] = field(default_factory=list)
    """Each card's offset from the place, and its angle."""
    under: list[str] = field(default_factory=list)


class Tabletop:
    """Moves cards, and writes into the record what each move shows and hides."""

    def __init__(self, options: Options, layout: Layout, pack: Pack, record: Record, own_piles: bool) -> None:
        self._faults, self._layout, self._pack, self._record = options.faults, layout, pack, record
        self._dice = options.dice("tabletop")
        self._scatter = layout.card_width * self._dice.uniform(0.05, 0.16)
        self.piles = {name: self._heap(each.pile) for name, each in layout.players.items() if own_piles}
        self.pots: list[Heap] = []
        self.centre = None if own_piles else self._heap(layout.centre)
        self._note_decks(0.0)
        if self.centre:
            record.centres.append((0.0, self.centre.place))
            for card in pack.leftovers:
                self._lay(self.centre, card, 0.0)
            if pack.leftovers:
                self._show(self.centre, 0.0, record.act("deal", 0.0, card=pack.leftovers[-1]), None)

    @property
    def heaps(self) -> list[Heap]:
        """Every pile that holds a card."""
        return [heap for heap in (self.centre, *self.piles.values(), *self.pots) if heap and heap.cards]

    def flip(self, t: float, player: Player, card: str) -> None:
        """The card that was just drawn lands at `t`."""
        dice, heap = self._dice, self.centre or self.piles[player.name]
        act = self._record.act("flip", t, player.name, card)
        stays = dice.uniform(0.25, 0.4 if self.centre else 1.2) if dice.chance(_FINGERS_STAY) else 0.0
        leaves = t + (stays or dice.uniform(0.1, 0.2))
        arm = self.reach(t - dice.about(0.11, 0.45), leaves, player, heap.place, "lay", act)
        self._lay(heap, card, cmath.phase(player.forward * 1j))
        self._show(heap, t, act, arm)
        self._note_decks(t - 0.4, player.name)
        for stir in (leaves, leaves + dice.uniform(0.1, 0.3))[: dice.choices((0, 1, 2), _STIRS_AS_IT_LEAVES)[0]]:
            heap.place.covers.append(Cover(stir, stir + 0.02, False, act))
        if self._record.count("hidden_flip", dice.chance(self._faults.hidden_flip)):
            heap.place.covers.append(Cover(t - 0.1, t + dice.uniform(0.3, 0.9), True, act))

    def reach(self, t: float, end: float, player: Player, place: Place, manner: Manner, act: Act) -> complex:
        """A hand is at a place from `t` to `end`, and its arm over whatever lies on the way. Returns the arm."""
        arm = self._layout.arm(player, place.at, self._dice, slapping=manner in ("slap", "miss", "hover"))
        place.covers.append(Cover(t - 0.04 * (manner != "lay"), end, manner in ("slap", "grasp"), act))
        if self.centre and place is self.centre.place:
            self._record.reaches.append(Reach(act.t if manner == "lay" else t, end, manner, place, arm, act))
        self._pass_over(t, end, player, arm, place)
        return arm

    def take(self, t: float, player: Player, heap: Heap, kind: ActKind, held: bool = False) -> tuple[float, float]:
        """Takes a pile into a deck; if `held`, with the hand that slapped it. Returns when it left, and arrived."""
        dice, record, cards = self._dice, self._record, heap.under + heap.cards
        bares = len(heap.cards) > 1 and record.count("baring", dice.chance(self._faults.baring))
        top, grasp_s = heap.cards[-1], dice.uniform(0.2, 0.45)
        act = record.act(kind, t + grasp_s, player.name)
        for staying in (dice.randrange(1, len(heap.cards)), 0) if bares else (0,):
            gone = t + grasp_s
            if held:
                heap.place.covers.append(Cover(t, gone + 0.12, True, act))
                arm = self._layout.arm(player, heap.place.at, dice, slapping=True)
            else:
                arm = self.reach(t, gone + 0.12, player, heap.place, "grasp", act)
            del heap.cards[staying:], heap.poses[staying:]
            self._show(heap, gone, record.act("bare", gone, player.name, heap.cards[-1]) if staying else act, arm)
            t, held = gone + dice.uniform(0.5, 1.1), False
        heap.under = []
        if kind != "turn_over" and dice.chance(_RESTS_ON_THE_WAY):
            t = self._gather(t, player, dice.choice(cards) if bares else top)
        self._pack.put_under(player.name, cards)
        self._note_decks(t, player.name)
        return act.t, t

    def push(self, t: float, player: Player, heap: Heap, onto: Heap) -> float:
        """Slides a pile onto another, or onto an empty place."""
        gone = t + self._dice.uniform(0.2, 0.45)
        there = gone + 0.25 + abs(heap.place.at - onto.place.at) / self._layout.card_width / self._dice.uniform(8, 16)
        act = self._record.act("move", there, player.name, heap.cards[-1])
        onto.cards, onto.poses, onto.under = onto.cards + heap.cards, onto.poses + heap.poses, onto.under + heap.under
        heap.cards, heap.poses, heap.under = [], [], []
        self._show(heap, gone, act, self.reach(t, gone + 0.12, player, heap.place, "grasp", act))
        manner: Manner = "grasp" if self._dice.chance(0.4) else "lay"
        self._show(onto, there, act, self.reach(there - 0.2, there + 0.25, player, onto.place, manner, act))
        return there + 0.3

    def new_pot(self) -> Heap:
        """An empty place for a pot."""
        stray = self._record.count("stray_pot", self._dice.chance(self._faults.stray_pot))
        self.pots.append(self._heap(self._free_spot(None if stray else self._layout.centre)))
        return self.pots[-1]

    def shift(self, t: float, player: Player, heap: Heap) -> float:
        """Moves a pile about a card's length, and play goes on there."""
        home = self._layout.centre if heap is self.centre else player.pile
        away = abs(heap.place.at - home) > self._layout.card_width
        way = cmath.rect(1, self._dice.uniform(0, cmath.tau)) if heap is self.centre else player.forward
        moved = self._heap(home if away else home + way * self._layout.card_width * self._dice.uniform(1.3, 1.7))
        t = self.push(t, player, heap, moved)
        heap.place, heap.cards, heap.poses, heap.under = moved.place, moved.cards, moved.poses, moved.under
        if heap is self.centre:
            self._record.centres.append((t, heap.place))
        return t

    def tidy(self, t: float, player: Player, heap: Heap) -> float:
        """Knocks a pile straight, on the table or in the hand."""
        done = t + self._dice.uniform(0.6, 1.5)
        act = self._record.act("tidy", done, player.name, heap.cards[-1])
        arm = self.reach(t, done + 0.15, player, heap.place, "grasp", act)
        if self._dice.chance(_LIFTED_TO_TIDY):
            heap.place.covers[-1] = heap.place.covers[-1]._replace(end=t + 0.3)
            heap.place.changes.append(Change(t + 0.2, None, heap.place.at, 0.0, act, arm))
            done += 0.5
            self.reach(done - 0.15, done + 0.15, player, heap.place, "lay", act := act._replace(t=round(done, 3)))
        heap.poses = [(self._dice.offset(self._scatter), heap.poses[-1][1])] * len(heap.cards)
        self._show(heap, done, act, arm)
        return done + 0.2

    def pay(self, t: float, player: Player, count: int, to: Player | None) -> float:
        """Hands cards over face down, or with no taker tucks them under the centre pile."""
        assert self.centre
        cards, done = [self._pack.draw(player.name) for _ in range(count)], t + self._dice.uniform(0.8, 1.4)
        act = self._record.act("pay", done, player.name)
        if to:
            self._pack.put_on_top(to.name, cards)
            self._pass_over(done - 0.4, done, player, self._layout.arm(player, to.deck, self._dice), Place(to.deck))
        else:
            self.centre.under[:0] = cards
            self.reach(done - 0.5, done, player, self.centre.place, "lay" if self._dice.chance(0.5) else "grasp", act)
        self._note_decks(done)
        return done + 0.2

    def redeal(self, t: float, dealer: Player, hands: dict[str, int]) -> float:
        """The dealer takes the centre pile, shuffles, and gives each player their share."""
        assert self.centre
        t = self.take(t, dealer, self.centre, "redeal")[1] + self._dice.uniform(4, 9)
        self._pack.deal([], hands)
        self._note_decks(t)
        return t

    def _heap(self, at: complex, in_hand: bool = False) -> Heap:
        self._record.places.append(place := Place(at, in_hand))
        return Heap(place)

    def _lay(self, heap: Heap, card: str, facing: float) -> None:
        heap.cards.append(card)
        heap.poses.append((self._dice.offset(self._scatter), facing + self._dice.gauss(0, 0.25)))

    def _show(self, heap: Heap, t: float, act: Act, arm: complex | None) -> None:
        card, (offset, angle) = (heap.cards[-1], heap.poses[-1]) if heap.cards else (None, (0j, 0.0))
        heap.place.changes.append(Change(t, card, heap.place.at + offset, angle, act, arm))

    def _free_spot(self, near: complex | None) -> complex:
        taken = [heap.place.at for heap in (self.centre, *self.piles.values(), *self.pots) if heap]
        return self._layout.free_spot(taken, self._dice, near)

    def _gather(self, t: float, player: Player, top: str) -> float:
        dice, width = self._dice, self._layout.card_width
        at = player.pile + dice.offset(0.4 * width) if self.centre else self._free_spot(player.deck)
        heap, gone = self._heap(at, in_hand=dice.chance(0.5)), t + dice.about(0.9, 0.6)
        act = self._record.act("gather", t, player.name, top)
        self._lay(heap, top, dice.uniform(0, cmath.pi))
        self._show(heap, t, act, arm := self.reach(t - 0.2, t + 0.2, player, heap.place, "lay", act))
        self._show(Heap(heap.place), gone, act, arm)
        heap.place.covers.append(Cover(gone - 0.25, gone + dice.about(0.3, 0.8), True, act))
        return gone + 0.3

    def _pass_over(self, t: float, end: float, player: Player, arm: complex, to: Place) -> None:
        way, length = unit(to.at - arm + 1e-6), abs(to.at - arm)
        for heap in self.heaps:
            seen_along = (heap.place.at - arm) / way
            aside = abs(seen_along.imag) / self._layout.card_width
            if heap.place is not to and 0 < seen_along.real < length and aside < _ARM_OVER:
                act, start = Act("pass", round(t, 3), player.name), t - self._dice.uniform(0.05, 0.25)
                heap.place.covers.append(Cover(start, end + self._dice.uniform(0.05, 0.25), aside < _ARM_HIDES, act))
                if heap is self.centre:
                    self._record.reaches.append(Reach(start, end, "pass", heap.place, arm, act))

    def _note_decks(self, t: float, *names: str) -> None:
        for name in names or self._layout.players:
            self._record.decks.setdefault(name, []).append((t, self._pack.size(name)))
