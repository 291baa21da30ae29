"""Scenes of one tall pile under a stated hardship, for measuring and for fixtures. Nothing is trained on them."""

import copy
from dataclasses import dataclass

import numpy as np

from training.scenes.camera import add_glare
from training.scenes.canvas import UNIT_SQUARE, Canvas, Laid, turned
from training.scenes.layouts import Dealer, Place, heap
from training.scenes.paint import Random, pick
from training.scenes.stock import Stock
from vision.cards.reading import Floats
from vision.geometry import overlap

SCENE_WIDTHS = 4.2


@dataclass(frozen=True)
class Hardship:
    hidden: tuple[float, float] | None = None
    """The least and greatest share of the top card that is under a hand."""
    glare: bool = False
    """A reflection that wipes out one index."""
    tilt: tuple[float, float] = (0, 35)


def one_heap(rng: Random, at: Floats, angle: float, count: int) -> list[Place]:
    """A heap with one top card: every other has at least a tenth of it under a later one."""
    while True:
        places = heap(rng, at, angle, count)
        cards = [((UNIT_SQUARE * (100, 140)) @ turned(turn) + place * 100).astype(np.float32) for place, turn in places]
        if all(any(overlap(card, later) > 0.1 for later in cards[n:]) for n, card in enumerate(cards[:-1], 1)):
            return places


def tall_pile(rng: Random, stock: Stock, card_px: float, hardship: Hardship) -> tuple[Canvas, Laid]:
    """Ten to twenty-five cards, and the top one."""
    canvas = Canvas(rng, pick(rng, stock.tables), round(SCENE_WIDTHS * card_px), card_px, rng.uniform(*hardship.tilt))
    dealer, at, angle = Dealer(canvas, stock), rng.normal(0, 0.2, 2).astype(np.float32), rng.uniform(0, 7)
    top = dealer.pile(one_heap(rng, at, angle, int(rng.integers(10, 26))))
    if hardship.glare:
        add_glare(canvas.picture, top.corners[0] * 0.88 + top.corners[2] * 0.12, 0.3 * card_px, 2)
    while hardship.hidden and not hardship.hidden[0] <= top.under_hand <= hardship.hidden[1]:
        dealer.canvas = copy.deepcopy(canvas, {id(rng): rng})
        dealer.reach_for(at, angle, rng.uniform(0.1, 0.7 + 2 * hardship.hidden[1]))
        dealer.canvas.measure()
        top = dealer.canvas.laid[top.number - 1]
    return dealer.canvas, top
