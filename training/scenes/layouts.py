"""Arranges whole scenes: a stretch of table for the finder and the survey model, and a close view for the reader."""

from collections.abc import Iterator

import numpy as np

from training.scenes.camera import add_glare
from training.scenes.canvas import Canvas, Laid, turned
from training.scenes.packs import Face
from training.scenes.paint import Random, pick
from training.scenes.stock import Stock
from vision.cards.reading import Floats

TABLE_WIDTHS = 5.2
CLOSE_WIDTHS = 2.2
# Of the scenes for the finder and of the close views, the share that show a picture deck.
PICTURE_TABLES, PICTURE_CLOSE_VIEWS = 0.5, 0.33

Place = tuple[Floats, float]


class Dealer:
    """Lays cards of one deck on a canvas."""

    def __init__(self, canvas: Canvas, stock: Stock, pictures: float = 0) -> None:
        """`pictures` is the chance of a picture deck."""
        rng = canvas.rng
        self.canvas, self._stock, self._rng = canvas, stock, rng
        self.pack = pick(rng, stock.picture_decks if pictures and rng.random() < pictures else stock.decks)
        self._back = Face("back", pick(rng, stock.backs))
        self.length = rng.uniform(1.36, 1.58) if self.pack.shape == "oblong" else 1.0
        if self.pack.has_pictures:
            canvas.least_shade = pick(rng, [0.95, 0.9, 0.55])
        self._piles = 0

    def pile(self, places: list[Place], face_down: int = 0, odd_top: float = 0) -> Laid:
        """Bottom card first. `odd_top` is the chance that the last card is a Joker or a back."""
        self._piles += 1
        for number, (at, angle) in enumerate(places, 1):
            face = self._draw(number <= face_down, odd_top if number == len(places) else 0)
            laid = self.canvas.lay_card(face, self.pack, at, angle, self.length, self._piles)
        return laid

    def _draw(self, face_down: bool, odd: float) -> Face:
        chance = self._rng.random()
        if face_down or chance < odd * (1 if self.pack.has_pictures else 0.5):
            return self._back
        if chance < odd:
            return Face("joker", pick(self._rng, self._stock.jokers))
        return pick(self._rng, self.pack.faces)

    def reach_for(self, at: Floats, angle: float, depth: float) -> None:
        """An arm from any side, its fingertips `depth` card widths past the edge of the card at this place."""
        heading = self._rng.uniform(0, 2 * np.pi)
        towards_arm = turned(heading)[1]
        local = np.abs(towards_arm @ turned(-angle))
        edge = min(0.5 / max(local[0], 1e-3), self.length / 2 / max(local[1], 1e-3))
        tip = at + towards_arm * (edge - depth) + turned(heading)[0] * self._rng.normal(0, 0.25)
        blur = self._rng.uniform(0, 0.35) if self._rng.random() < 0.25 else 0
        self.canvas.lay_arm(pick(self._rng, self._stock.arms), tip, heading, self._rng.uniform(1.9, 3.3), blur)


def heap(rng: Random, at: Floats, angle: float, count: int) -> list[Place]:
    """An untidy pile whose last card lies at the given place."""
    spread, twist = pick(rng, [0.03, 0.1, 0.2, 0.3, 0.4]), pick(rng, [0.05, 0.2, 0.5, 1.5])
    under = [(at + rng.normal(0, spread, 2), angle + rng.normal(0, twist)) for _ in range(count - 1)]
    return [*((place.astype(np.float32), turn) for place, turn in under), (at, angle)]


def fan(rng: Random, at: Floats, angle: float, count: int) -> list[Place]:
    """A fan, a row or a solitaire column whose last card lies at the given place."""
    sideways, lengthways = (rng.uniform(0.15, 0.95), rng.normal(0, 0.1)), (rng.normal(0, 0.04), rng.uniform(0.15, 1.2))
    step = np.array(pick(rng, [sideways, lengthways, rng.uniform(-0.9, 0.9, 2)])) * pick(rng, [1, 1, -1])
    twist, places = pick(rng, [0, rng.normal(0, 0.25)]), [(at, angle)]
    for _ in range(count - 1):
        at = (at - (step + rng.normal(0, 0.03, 2)) @ turned(angle)).astype(np.float32)
        angle -= twist + rng.normal(0, 0.03)
        places.append((at, angle))
    return places[::-1]


def neighbour(rng: Random, place: Place, length: float, depth: float) -> Place:
    """A place for a card that overlaps the given one by about `depth` card widths."""
    at, angle = place
    other = angle + rng.normal(0, pick(rng, [0.04, 0.3, 1.5]))
    away = turned(rng.uniform(0, 7))[0]
    sides = np.vstack([turned(angle), turned(other)])
    reaches = np.abs(sides @ sides.T) @ np.array([1, length, 1, length]) / 2
    touching = (reaches / np.maximum(np.abs(sides @ away), 1e-3)).min()
    return (at + away * (touching - depth)).astype(np.float32), other


def any_pile(rng: Random, at: Floats, angle: float, tallest: int, length: float) -> list[Place]:
    kind = rng.random()
    if length == 1 and rng.random() < 0.4:  # nobody lines up square or round cards
        under = rng.normal(0, rng.uniform(0.1, 0.3), (rng.integers(1, 7), 2)).astype(np.float32)
        return [*((at + offset, rng.uniform(0, 7)) for offset in under), (at, angle)]
    if kind < 0.2:
        return [(at, angle)]
    if kind < 0.28:
        return [neighbour(rng, (at, angle), length, rng.uniform(0.1, 0.45)), (at, angle)]
    if kind < 0.5:
        return fan(rng, at, angle, int(rng.integers(2, 6)))
    return heap(rng, at, angle, int(rng.integers(2, tallest + 1)))


def new_canvas(rng: Random, stock: Stock, widths: float, card_px: float) -> Canvas:
    tilt = pick(rng, [rng.uniform(0, 15), rng.uniform(0, 30), rng.uniform(10, 57)])
    return Canvas(rng, pick(rng, stock.tables), round(widths * card_px), card_px, tilt)


def pile_places(rng: Random, length: float) -> Iterator[tuple[Floats, float, bool]]:
    """Where the piles lie, and whether each is a lone card in a row."""
    if rng.random() < 0.15:
        angle, pitch = rng.uniform(0, 7), np.array([1, length]) + rng.uniform(0.03, 0.4, 2)
        for cell in rng.permutation([(x, y) for x in (-1, 0, 1) for y in (-0.5, 0.5)])[: rng.integers(3, 7)]:
            yield ((cell * pitch) @ turned(angle)).astype(np.float32), angle + rng.normal(0, 0.06), True
        return
    taken: list[Floats] = []
    for at in rng.uniform(-1.8, 1.8, (pick(rng, [0, 1, 2, 3, 4, 5, 6, 8, 8, 8]), 2)).astype(np.float32):
        if all(np.linalg.norm(at - other) > rng.uniform(1.3, 2) for other in taken):
            taken.append(at)
            yield at, rng.uniform(0, 7), False


def table_scene(rng: Random, stock: Stock) -> Canvas:
    canvas = new_canvas(rng, stock, TABLE_WIDTHS, rng.uniform(36, 52))
    for _ in range(pick(rng, [0, 0, 1, 2, 4])):
        sprite, width, length = pick(rng, stock.clutter)
        canvas.lay_thing(sprite, rng.uniform(-2.6, 2.6, 2), width, length)
    dealer = Dealer(canvas, stock, PICTURE_TABLES)
    places = list(pile_places(rng, dealer.length))
    for at, angle, lone in places:
        pile = [(at, angle)] if lone else any_pile(rng, at, angle, pick(rng, [8, 8, 16]), dealer.length)
        if rng.random() < 0.2:
            dealer.pile(heap(rng, at, angle, min(len(pile), 4)), face_down=4)
        else:
            dealer.pile(pile, face_down=pick(rng, [0] * 7 + [len(pile) - 1]), odd_top=0.04)
    if rng.random() < 0.3:
        canvas.cast_shadow(pick(rng, stock.arms), rng.uniform(-2, 2, 2), rng.uniform(0, 7))
    for _ in range(pick(rng, [0, 0, 0, 1, 1, 1, 1, 2, 2, 3])):
        at, angle, _ = pick(rng, [*places, (rng.uniform(-1.5, 1.5, 2).astype(np.float32), 0.0, False)])
        dealer.reach_for(at, angle, pick(rng, [rng.uniform(0.1, 0.8), rng.uniform(0.2, 0.9), rng.uniform(0.8, 2.2)]))
    if places and rng.random() < 0.15:
        spot = canvas.project(pick(rng, places)[0] + rng.normal(0, 0.5, 2))[0]
        add_glare(canvas.picture, spot, canvas.card_px * rng.uniform(0.2, 0.7), rng.uniform(0.4, 1.4))
    canvas.measure()
    return canvas


def close_scene(rng: Random, stock: Stock) -> tuple[Canvas, Laid]:
    """One card in the middle, often covered, handled or no playing card at all."""
    canvas = new_canvas(rng, stock, CLOSE_WIDTHS, pick(rng, [rng.uniform(36, 56), rng.uniform(42, 100)]))
    dealer, middle, angle = Dealer(canvas, stock, PICTURE_CLOSE_VIEWS), np.zeros(2, np.float32), rng.uniform(0, 7)
    if rng.random() < 0.06:
        sprite, width, length = pick(rng, stock.clutter)
        canvas.lay_thing(sprite, rng.normal(0, pick(rng, [0.05, 1]), 2), width, length)
        subject = canvas.laid[0]
        subject.corners = canvas.project(np.array([(-0.5, -0.7), (0.5, -0.7), (0.5, 0.7), (-0.5, 0.7)]) @ turned(angle))
        return canvas, subject
    if rng.random() < 0.2:
        dealer.pile([neighbour(rng, (middle, angle), dealer.length, rng.uniform(-0.1, 0.3))])
    subject = dealer.pile(any_pile(rng, middle, angle, pick(rng, [4, 4, 10]), dealer.length), odd_top=0.08)
    if rng.random() < 0.24:
        depth = pick(rng, [rng.uniform(0.05, 0.3), rng.uniform(0.1, 0.9)])
        dealer.pile([neighbour(rng, (middle, angle), dealer.length, depth)], odd_top=0.1)
    if rng.random() < 0.15:
        canvas.cast_shadow(pick(rng, stock.arms), rng.uniform(-1, 1, 2), rng.uniform(0, 7))
    if rng.random() < 0.42:
        dealer.reach_for(middle, angle, rng.uniform(0.1, 1.0) if rng.random() < 0.9 else rng.uniform(1, 1.8))
    if rng.random() < 0.18:
        spot = pick(rng, list(subject.corners)) * 0.8 + canvas.size * 0.1 + rng.normal(0, 0.15, 2) * canvas.card_px
        glare = add_glare(canvas.picture, spot, canvas.card_px * rng.uniform(0.15, 0.55), rng.uniform(0.5, 1.8))
        canvas.owner[glare > 0.5] = 0
    canvas.measure()
    return canvas, subject
