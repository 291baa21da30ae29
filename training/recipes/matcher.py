"""Fits the matcher: a tiny net that takes the measures of two aligned views of picture cards.

It needs the shipped reader, which outlines the cards as it will in play.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from training.scenes.art import decode
from training.scenes.camera import add_glare, photograph
from training.scenes.canvas import Canvas
from training.scenes.layouts import Dealer, heap
from training.scenes.packs import Face, Pack
from training.scenes.paint import Random, paste, pick, recoloured
from training.scenes.stock import Stock
from vision.cards import CardReader
from vision.cards.appearance import Appearance
from vision.cards.likeness import Comparer, Likeness
from vision.cards.reading import Floats

RIVALS = 2
"""Each view is also held against so many other pictures: those that are most like it at a glance."""
WITH_TWINS = 0.15
"""The share of decks that get a near twin of some pictures."""
MISALIGNED = 0.5
"""Two views of one picture that correlate less than this were wrongly outlined, and teach nothing."""
HIDDEN, STEPS, RATE, DECAYS = 10, 1500, 0.03, (6e-4, 5e-5)


def view(rng: Random, stock: Stock, pack: Pack, face: Face, card_px: float) -> Appearance | None:
    """One card on a pile of its deck, perhaps under fingers or a glare. None if the reader takes it for no top card."""
    canvas = Canvas(rng, pick(rng, stock.tables), round(2.2 * card_px), card_px, rng.uniform(0, 30))
    dealer = Dealer(canvas, replace(stock, decks=[pack]))
    middle, angle = np.zeros(2, np.float32), rng.uniform(0, 7)
    dealer.pile(heap(rng, middle, angle, int(rng.integers(1, 4))))
    top = canvas.lay_card(face, pack, middle, angle + rng.normal(0, 0.3), dealer.length, 1)
    if rng.random() < 0.2:
        canvas.cast_shadow(pick(rng, stock.arms), rng.uniform(-1, 1, 2), rng.uniform(0, 7))
    if rng.random() < 0.2:
        dealer.reach_for(middle, angle, rng.uniform(0.1, 0.6))
    if rng.random() < 0.15:
        spot = rng.uniform(0.25, 0.75, 2).astype(np.float32) * canvas.size
        add_glare(canvas.picture, spot, card_px * rng.uniform(0.15, 0.8), rng.uniform(0.2, 0.9))
    image = decode(photograph(rng, canvas.picture, card_px, 0.7), cv2.IMREAD_COLOR)
    outline = top.corners + rng.normal(0, 0.02 * card_px, (4, 2)).astype(np.float32)
    reading = CardReader(mirrored=False).name(image, outline)
    return Appearance.of(image, reading) if reading.top else None


def twin(rng: Random, stock: Stock, face: Face) -> Face:
    """The same picture with a thing added, or in other colours."""
    image = face.image.copy()
    if rng.random() < 0.3 and np.ptp(image.astype(int), axis=2).mean() > 40:
        return Face("picture", recoloured(rng, image))
    at = rng.uniform(0.25, 0.75, 2) * image.shape[1::-1]
    paste(image, pick(rng, stock.subjects), at[0], at[1], rng.uniform(45, 70))
    return Face("picture", image)


Views = list[tuple[Face, Appearance]]


def views_of(rng: Random, stock: Stock, pack: Pack) -> tuple[Views, Views]:
    """Two views of each of a deck's pictures."""
    faces, card_px = list(pack.faces[:6]), rng.uniform(48, 100)
    if rng.random() < WITH_TWINS:
        faces[4:] = [twin(rng, stock, face) for face in faces[:2]]
    first, second = (
        [(face, seen) for face in faces if (seen := view(rng, stock, pack, face, card_px * rng.uniform(0.9, 1.1)))]
        for _ in range(2)
    )
    return first, second


def pairs(first: Views, second: Views) -> Iterator[tuple[Likeness, bool]]:
    """The likeness of pairs of views from one deck, and whether each is of one picture."""
    for face, seen in first:
        comparer, (angles, glances) = Comparer(seen), seen.turned_glances
        rivals = 0
        for other, kept in sorted(second, key=lambda each: -float((glances @ each[1].glance).max())):
            same = float(cv2.absdiff(face.image, other.image).mean()) < 1
            rivals += not same
            if same or rivals <= RIVALS:
                turns = np.argsort(-glances @ kept.glance)[: 1 if seen.is_round else 2]
                tried = (comparer.compare(kept, float(angles[turn])) for turn in turns)
                likeness = max(tried, key=lambda each: each.print)
                if not same or likeness.print > MISALIGNED:
                    yield likeness, same


def fit(features: Floats, labels: Floats) -> dict[str, object]:
    """A net with one hidden layer, by Adam on the whole set. The scaling of the features is folded into it."""
    rng, mean, spread = np.random.default_rng(0), features.mean(axis=0), features.std(axis=0)
    inputs = np.column_stack([(features - mean) / spread, np.ones(len(features))]).astype(np.float32)
    layers = [rng.normal(0, 0.3, shape).astype(np.float32) for shape in ((inputs.shape[1], HIDDEN), HIDDEN + 1)]
    moments = [[np.zeros_like(layer), np.zeros_like(layer)] for layer in layers]
    for step in range(STEPS):
        hidden = np.column_stack([np.tanh(inputs @ layers[0]), inputs[:, -1]])
        error = (0.5 + 0.5 * np.tanh(hidden @ layers[1] / 2) - labels.astype(np.float32)) / len(labels)
        slopes = inputs.T @ (error[:, None] * layers[1] * (1 - hidden**2))[:, :-1], hidden.T @ error
        for layer, slope, (first, second), decay in zip(layers, slopes, moments, DECAYS, strict=True):
            slope += decay * layer
            first += 0.1 * (slope - first)
            second += 0.01 * (slope**2 - second)
            layer -= RATE * (1 - step / STEPS) * first / (np.sqrt(second) + 1e-8)
    weights = layers[0][:-1] / spread[:, None]
    parts = {
        "hidden": weights,
        "hidden_bias": layers[0][-1] - mean @ weights,
        "out": layers[1][:-1],
        "bias": layers[1][-1],
    }
    return {name: np.round(np.asarray(values, float), 4).tolist() for name, values in parts.items()}


def write(rng: Random, stock: Stock, path: Path) -> None:
    found = [pair for pack in stock.picture_decks for pair in pairs(*views_of(rng, stock, pack))]
    model = fit(np.array([each.features() for each, _ in found]), np.array([same for _, same in found]))
    path.write_text(json.dumps({"features": Likeness._fields, **model}) + "\n")
    print(f"matcher: fitted to {len(found)} pairs, {sum(same for _, same in found)} of one picture")
