"""The upper half of a Jack, Queen or King, in the manner of the English pattern."""

import numpy as np

from training.drawn.glyphs import arc, curve, path
from training.drawn.paint import Colour, Floats, floats
from training.drawn.pen import Pen

GOLD, BLUE, INK = (50.0, 190.0, 236.0), (140.0, 70.0, 36.0), (46.0, 30.0, 28.0)


def draw_figure(pen: Pen, rank: str, red: Colour, paper: Colour, rng: np.random.Generator) -> None:
    gaze = float(rng.choice((-1.0, 1.0)))
    _emblem(pen, rank, red, paper)
    _robe(pen, [red, GOLD, BLUE, paper, INK], rng)
    _head(pen, rank, gaze, red, paper)
    _hat(pen, rank, gaze, red)
    pen.fill(arc(15, -11, 2.6, 2.1), paper, INK)


def _robe(pen: Pen, colours: list[Colour], rng: np.random.Generator) -> None:
    """Bands that sweep from the shoulders to the waist, each with its own ornament."""
    lean = rng.uniform(3, 7) * rng.choice((-1, 1))
    shares = np.linspace(-1, 1, 10) + np.pad(rng.normal(0, 0.035, 8), 1)
    seams = [
        curve((19.5 * s, -17 + 7 * s * s), (21 * s - lean * (1 - s * s), -8), (19.5 * s + lean * (1 - s * s), 0.5))
        for s in shares
    ]
    order = rng.permutation([0, 1, 2, 0, 3, 1, 4, 0, 2])
    for left, right, shade in zip(seams, seams[1:], order, strict=False):
        pen.fill(path(left, right[::-1]), colours[shade], INK)
        trim = colours[(1, 0, 3, 4, 1)[shade]]
        if rng.random() < 0.4:
            pen.line(
                np.where(np.arange(16)[:, None] % 2, 0.8 * left + 0.2 * right, 0.2 * left + 0.8 * right), trim, 0.4
            )
        else:
            for x, y in ((left + right) / 2)[1::3]:
                pen.fill(arc(x, y, 0.9, 0.9), trim)
    for radius, colour in ((11.0, GOLD), (8.5, colours[0]), (6.5, colours[3])):
        pen.fill(arc(0, -17.5, radius, radius * 0.68, -5, 185), colour, INK)
    for x, y in arc(0, -17.5, 9.8, 6.6, 5, 175)[::2]:
        pen.fill(arc(x, y, 0.45, 0.45), INK)


def _head(pen: Pen, rank: str, gaze: float, red: Colour, paper: Colour) -> None:
    def turned(points: Floats) -> Floats:
        return floats(points * (gaze, 1))

    hair, fall = {"J": (GOLD, -18.0), "Q": (red, -14.0), "K": (paper, -16.5)}[rank]
    pen.fill(path((-6, -29), (6, -29), (8, fall), (-8.5, fall)), hair, INK)
    for x in (-6.2, -5.2, -4.2, 4.8, 5.8):
        pen.line(turned(curve((x, -29), (x, -22), (x * 1.35, fall))), INK, 0.2)
    for x in (-7.5, 7.5) if rank != "Q" else ():
        pen.fill(arc(x, fall, 1.5, 1.5), hair, INK)
    pen.fill(turned(path((-4, -29), (5, -29), arc(0.5, -23, 4.6, 6.3, 0, 180))), paper, INK)
    for x in (-1.2, 3.2):
        pen.fill(turned(arc(x, -25, 0.8, 0.45)), INK)
        pen.line(turned(arc(x, -25.4, 1.4, 0.9, 200, 340)), INK, 0.2)
    pen.line(turned(path((1.3, -25.5), (2.3, -22), (0.8, -21.6))), INK, 0.2)
    pen.line(turned(path((-0.2, -19.8), (2.3, -19.8))), red, 0.5)
    for x in np.linspace(-3.4, 4.2, 7) if rank == "K" else ():
        pen.line(turned(curve((x, -19), (x * 1.2, -16.5), (x * 0.7, -14))), INK, 0.2)


def _hat(pen: Pen, rank: str, gaze: float, red: Colour) -> None:
    if rank == "J":
        pen.fill(path((-6, -29), (-9, -34.5), (9, -34.5), (6, -29)), red, INK)
        pen.line(curve((0, -31), (-6 * gaze, -35), (-11 * gaze, -30)), GOLD, 1.0)
    else:
        peaks, spread = (5, 9.5) if rank == "K" else (4, 7.0)
        tips = [(x, -32 if n % 2 else -35.5) for n, x in enumerate(np.linspace(-spread, spread, 2 * peaks - 1))]
        pen.fill(path((-6, -29), (-spread, -35), (spread, -35), (6, -29)), red if rank == "K" else BLUE)
        pen.fill(path((-6, -29), *tips, (6, -29)), GOLD, INK)
    pen.fill(path((-6.6, -30.4), (6.6, -30.4), (6, -28.4), (-6, -28.4)), GOLD if rank == "J" else red, INK)


def _emblem(pen: Pen, rank: str, red: Colour, paper: Colour) -> None:
    """The King's sword, the Queen's flower or the Jack's halberd."""
    if rank == "K":
        pen.fill(path((13.7, -15), (13.7, -32), (15, -35.5), (16.3, -32), (16.3, -15)), paper, INK)
        pen.line(path((15, -33), (15, -15)), BLUE)
        pen.fill(path((11, -17), (19, -17), (19, -15.4), (11, -15.4)), GOLD, INK)
    elif rank == "Q":
        pen.line(curve((15, -11), (13, -17), (15, -23)), INK, 0.5)
        for x, y in arc(15, -24, 2.1, 2.1)[:-1:4]:
            pen.fill(arc(x, y, 1.3, 1.3), red, INK)
        pen.fill(arc(15, -24, 1.1, 1.1), GOLD, INK)
    else:
        pen.fill(path((14.3, -10), (14.3, -35), (15.7, -35), (15.7, -10)), GOLD, INK)
        pen.fill(path((15.7, -31), arc(15.5, -30, 3.6, 4, -65, 65), (15.7, -29)), BLUE, INK)
