"""Table tops, cloths, card backs and the things that lie about on a family's table."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from training.scenes.art import FACE_SIZE
from training.scenes.paint import (
    Colour,
    Random,
    any_colour,
    blend,
    bright_colour,
    clouds,
    filled,
    glyph,
    pick,
    recoloured,
    resized,
    stamp,
    u8,
)
from vision.frame import Image

TABLE_PX = 384


def table_top(rng: Random, photographs: Sequence[Image], emblems: Sequence[Image]) -> Image:
    top = surface(rng, photographs, emblems).copy()
    if rng.random() < 0.15:
        print_mat(rng, top, emblems)
    for _ in range(pick(rng, [0, 0, 0, 1, 3])):  # the table's edge, a mat, a chair
        edge = cv2.fillPoly(np.zeros(top.shape[:2], np.uint8), [rng.integers(-150, 530, (3, 2), np.int32)], 1) > 0
        top[edge] = (surface(rng, photographs, emblems) * rng.uniform(0.2, 1))[edge]
    return top


def print_mat(rng: Random, top: Image, emblems: Sequence[Image]) -> None:
    """Card-sized slots, lettering and pictures."""
    ink, width = any_colour(rng, pick(rng, [0, 180])), int(rng.integers(28, 60))
    for x, y in rng.integers(0, TABLE_PX, (7, 2)).tolist():
        for slot in range(rng.integers(4)):
            left = x + slot * (width + 8)
            cv2.rectangle(top, (left, y), (left + width, y + width * 7 // 5), ink, 1, cv2.LINE_AA)
        cv2.putText(top, pick(rng, ["PLAY", "Home 24", "ABC 789"]), (y, x), cv2.FONT_HERSHEY_SIMPLEX, 0.9, ink, 2)
        stamp(top, resized(pick(rng, emblems), width, width), TABLE_PX - x, y, any_colour(rng))


def surface(rng: Random, photographs: Sequence[Image], emblems: Sequence[Image]) -> Image:
    kind = rng.random()
    if kind < 0.08:
        return stone(rng)
    if kind < 0.13:
        return weave(rng)
    if kind < 0.38:
        picture = resized(pick(rng, photographs), TABLE_PX, TABLE_PX)
        return recoloured(rng, picture) if rng.random() < 0.25 else picture
    if kind < 0.53:
        return wood(rng)
    if kind < 0.67:
        return plain(rng, any_colour(rng))
    if kind < 0.8:
        return plain(rng, any_colour(rng, 222))
    return pattern(rng, emblems, any_colour(rng, pick(rng, [0, 215])), any_colour(rng), int(rng.integers(8, 70)))


def plain(rng: Random, colour: Colour) -> Image:
    grain = clouds(rng, TABLE_PX, TABLE_PX, int(rng.integers(20, TABLE_PX))) * rng.uniform(0, 0.3) ** 2
    return u8((1 + grain[..., None]) * np.array(colour, np.float32))


def stone(rng: Random) -> Image:
    """Granite, terrazzo or marble, whose specks look like pips."""
    top = plain(rng, any_colour(rng, pick(rng, [20, 150, 200])))
    for _ in range(rng.integers(1, 5)):
        specks = sum(clouds(rng, TABLE_PX, TABLE_PX, int(rng.integers(12, 130))) for _ in range(3)) / 1.5
        amount = np.abs(specks) * -6 + 1 if rng.random() < 0.2 else (specks - rng.uniform(0.6, 2.2)) * 2
        alpha = np.clip(amount, 0, rng.uniform(0.5, 1)).astype(np.float32)
        blend(top, filled(TABLE_PX, TABLE_PX, any_colour(rng, 0, pick(rng, [70, 70, 255]))), alpha)
    return top


def weave(rng: Random) -> Image:
    """A bold two-colour cloth, whose blocks may be as large as a card."""
    cells, pitch = int(rng.integers(2, 6)), int(rng.integers(30, 110))
    motif = cv2.resize(u8(rng.integers(0, 2, (cells, cells))), (pitch, pitch), interpolation=cv2.INTER_NEAREST)
    mask = np.tile(motif, (TABLE_PX // pitch + 1,) * 2)[:TABLE_PX, :TABLE_PX, None]
    return u8(np.where(mask, plain(rng, any_colour(rng)), plain(rng, any_colour(rng, 0, pick(rng, [70, 255])))))


def wood(rng: Random) -> Image:
    rings = np.arange(TABLE_PX) * rng.uniform(0.1, 0.8) + clouds(rng, TABLE_PX, TABLE_PX, 4) * rng.uniform(1, 6)
    fibres = cv2.resize(rng.standard_normal((10, TABLE_PX // 2)), (TABLE_PX, TABLE_PX))
    shade = 1 + (np.sin(rings) * rng.uniform(0, 0.1) + fibres * rng.uniform(0.01, 0.08)) * pick(rng, [1, 1, 3.5])
    shade[:, :: rng.integers(60, 400)] *= 0.6
    green = rng.uniform(0.6, 0.92)
    return u8(shade[..., None] * rng.uniform(80, 240) * np.array([green**2 * rng.uniform(0.7, 1), green, 1]))


def pattern(rng: Random, emblems: Sequence[Image], ground: Colour, ink: Colour, pitch: int) -> Image:
    """Gingham, stripes, a grid, spots or a printed motif."""
    tile, kind = filled(pitch, pitch, ground), rng.integers(6)
    band = max(1, int(pitch * pick(rng, [0.5, 0.5, 0.1, 0.25])))
    if kind < 2:
        tile[:band] = tile[:, :band] = np.mean([ground, ink], axis=0)
        tile[:band, :band] = ink
    elif kind == 2:
        tile[:band] = ink
    elif kind == 3:
        cv2.circle(tile, (pitch // 2, pitch // 2), int(pitch * rng.uniform(0.1, 0.4)), ink, -1, cv2.LINE_AA)
    else:
        for colour in [any_colour(rng), ink][kind - 4 :]:
            stamp(tile, resized(pick(rng, emblems), pitch * 0.9, pitch * 0.9), pitch / 2, pitch / 2, colour)
    repeats = TABLE_PX // pitch + 1
    return np.ascontiguousarray(np.tile(tile, (repeats, repeats, 1))[:TABLE_PX, :TABLE_PX])


def card_back(rng: Random, emblems: Sequence[Image], fonts: Sequence[Path]) -> Image:
    """What tells a back from a picture: a repeated or plain ground, a design that is the same both ways up, a name."""
    width, height = FACE_SIZE
    white = (250.0, 250.0, 250.0)
    ink = pick(rng, [(40.0, 35.0, 190.0), (140.0, 60.0, 25.0), any_colour(rng, 0, 200), bright_colour(rng)])
    ground, figure = pick(rng, [(ink, white), (ink, white), (white, ink), (ink, bright_colour(rng)), (ink, ink)])
    back = pattern(rng, emblems, ground, figure, int(rng.integers(4, pick(rng, [12, 26, 50]))))[:height, :width].copy()
    if rng.random() < 0.25:
        word = glyph(pick(rng, fonts), pick(rng, ["SNAP", "Snap!", "memory", "PAIRS", "Games", "JUNIOR"]), 2)
        other = bright_colour(rng)
        cv2.ellipse(back, (width // 2, height // 2), (70, int(rng.integers(30, 80))), 0, 0, 360, other, -1, cv2.LINE_AA)
        stamp(back, resized(word, 115, rng.uniform(25, 50)), width / 2, height / 2, pick(rng, [white, (20, 20, 20)]))
    elif ground != figure:
        for y in pick(rng, [[], [], [height // 2], [height // 4 + 8, height * 3 // 4 - 8]]):
            radius = int(rng.integers(22, 46))
            cv2.circle(back, (width // 2, y), radius, ink, -1, cv2.LINE_AA)
            stamp(back, resized(pick(rng, emblems), radius * 1.7, radius * 1.7), width / 2, y, white)
        back[height // 2 :] = back[: height // 2][::-1, ::-1]
    if rng.random() < 0.7:
        cv2.rectangle(back, (0, 0), (width - 1, height - 1), white, int(rng.integers(10, 28)))
    return back


def clutter(rng: Random, photographs: Sequence[Image], emblems: Sequence[Image]) -> tuple[Image, float, float]:
    """A thing that is no playing card, with alpha, and its width and length in card widths."""
    kind, alpha = rng.integers(8), np.full((128, 128), 255, np.uint8)
    picture = filled(128, 128, any_colour(rng, pick(rng, [0, 220])))
    width = length = rng.uniform(0.4, 2.2)
    if kind == 0:  # a phone
        picture, width, length = filled(128, 128, any_colour(rng, 0, 50)), 1.15, rng.uniform(2.1, 2.5)
        if rng.random() < 0.5:
            picture[8:-8, 6:-6] = resized(pick(rng, photographs), 116, 112)
    elif kind == 1:  # a note
        picture, width, length = filled(128, 128, any_colour(rng, 225)), rng.uniform(0.9, 2.5), rng.uniform(1.2, 3)
        for y in range(14, int(rng.integers(14, 120)), int(rng.integers(7, 18))):
            words = "".join(pick(rng, "aeinorstAKQJ 0123456789 ") for _ in range(18))
            cv2.putText(picture, words, (8, y), cv2.FONT_HERSHEY_SIMPLEX, 0.35, any_colour(rng, 0, 110))
    elif kind == 2:  # a coaster, cup or plate
        alpha = u8(cv2.circle(alpha * 0, (64, 64), 62, 255, -1, cv2.LINE_AA))
        cv2.circle(picture, (64, 64), int(rng.integers(20, 56)), any_colour(rng), pick(rng, [-1, 3]), cv2.LINE_AA)
    elif kind == 3:  # a toy or a snack
        alpha = u8((clouds(rng, 128, 128, 5) * 0.2 + 0.7 > np.hypot(*np.mgrid[-1:1:128j, -1:1:128j])) * 255)
        picture = resized(pick(rng, photographs), 128, 128) if rng.random() < 0.6 else picture
    elif kind == 4:  # a pen
        width, length = rng.uniform(0.1, 0.35), rng.uniform(1.5, 3)
    elif kind == 5:  # something white and plain, with a small mark
        picture, length = filled(128, 128, any_colour(rng, 225)), width * rng.uniform(1, 2)
        stamp(
            picture,
            resized(pick(rng, emblems), *rng.uniform(3, 30, 2)),
            rng.uniform(30, 98),
            64,
            any_colour(rng, 0, 120),
        )
        width, length = width + 1, length + 1
    elif kind == 6:  # a label or a packet
        picture[20:108] = resized(pick(rng, photographs), 128, 88)
        length = width * rng.uniform(1.9, 3)
    else:  # a square coaster or a box; with a picture on it, it would be a picture card
        picture = resized(pattern(rng, emblems, any_colour(rng), any_colour(rng), int(rng.integers(20, 90))), 128, 128)
    return np.dstack([picture, np.pad(alpha[1:-1, 1:-1], 1)]), width, length
