"""Outlines the face-up cards that no other card lies on."""

import cv2
import numpy as np

from vision.cards.reading import Floats, FoundCard
from vision.frame import Image
from vision.nets import prepared, shipped

CARD_PX = 38
"""The card width that the corner net works at. It was trained on 0.72 to 1.38 times this."""
STRIDE = 8
# Low, as the reader net has the last word on each outline.
LEAST_SCORE = 0.15
FAINT_SCORE = 0.05
"""The same on a pile of picture cards. One with a patterned ground scored 0.1 in a simulated game, as if a back."""
# Cells whose corners are this close, in card widths, mean the same card.
SAME_CARD = 0.22
MOST_CELLS = 3000
# A large photograph goes through the net in bands, to bound the memory. The overlap is more than a card's length.
BAND_PX, BAND_OVERLAP_PX = 768, 96


def cell_centres(rows: int, columns: int) -> Floats:
    """The x and y, in the net's input, of each cell of its output."""
    return (np.dstack(np.meshgrid(np.arange(columns), np.arange(rows))) * STRIDE + (STRIDE - 1) / 2).astype(np.float32)


def find_outlines(image: Image, card_px: float, least_score: float = LEAST_SCORE) -> list[FoundCard]:
    """The outlines of cards about `card_px` wide, surest first. Rival outlines of one pile are all kept."""
    scale = CARD_PX / card_px
    cells = _run_in_bands(prepared(image, scale, 2 * STRIDE))
    scores = 1 / (1 + np.exp(-cells[..., 0].clip(-30, 30)))
    chosen = np.argsort(-scores, axis=None)[: min(MOST_CELLS, np.count_nonzero(scores > least_score))]
    origins = cell_centres(*scores.shape).reshape(-1, 1, 2)[chosen]
    corners = (cells.reshape(-1, 9)[chosen, 1:].reshape(-1, 4, 2) * CARD_PX + origins + 0.5) / scale - 0.5
    outlines = _vote(corners.astype(np.float32), scores.ravel()[chosen])
    return [outline for outline in outlines if outline.score > least_score and is_card_shaped(outline.corners)]


def _run_in_bands(image: Image) -> Floats:
    bands = []
    for top in range(0, len(image), BAND_PX):
        start = max(0, top - BAND_OVERLAP_PX)
        cells = shipped("finder")(image[None, start : top + BAND_PX + BAND_OVERLAP_PX])[0][0]
        bands.append(cells[(top - start) // STRIDE :][: BAND_PX // STRIDE])
    return np.concatenate(bands)


def _vote(corners: Floats, scores: Floats) -> list[FoundCard]:
    """Averages the cells that agree with the surest one, then does the same with the rest."""
    outlines = []
    while len(scores):
        every_way = np.stack([np.roll(corners, turns, axis=1) for turns in range(4)])
        apart = np.linalg.norm(every_way - corners[0], axis=3).mean(axis=2)
        agree = apart.min(axis=0) <= SAME_CARD * FoundCard(corners[0], 1).width
        aligned = every_way[apart.argmin(axis=0), np.arange(len(scores))][agree]
        mean = np.average(aligned, axis=0, weights=scores[agree] ** 2).astype(np.float32)
        # A card fills about eight cells; a lone cell is seldom right.
        outlines.append(FoundCard(mean, float(scores[agree][:3].sum() / 3)))
        corners, scores = corners[~agree], scores[~agree]
    return sorted(outlines, key=lambda outline: -outline.score)


def is_card_shaped(corners: Floats) -> bool:
    """Whether four corners are convex, clockwise and not too long for their width."""
    sides = np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1)
    clockwise = cv2.contourArea(corners, oriented=True) > 0
    return bool(clockwise and cv2.isContourConvex(corners) and sides.max() < 3 * sides.min())


def quarter_turns(corners: Floats) -> list[Floats]:
    """The squares at each end of an outline, each taken as a card that lies across it.

    From a low camera a card looks square. On a pile whose edges are washed out, the finder may then take it to lie
    sideways, and add a strip of the pile to make it long enough.
    """
    share = min(1.0, FoundCard(corners, 1).width / float(np.linalg.norm(corners[:2] - corners[:1:-1], axis=1).mean()))
    squares = []
    for ends in (corners, np.roll(corners, 2, axis=0)):
        near, far = ends[:2], ends[:1:-1]
        squares.append(np.roll(np.concatenate([near, (near + share * (far - near))[::-1]]), 1, axis=0))
    return squares


def in_each_corner(card: Floats, corners: Floats) -> list[Floats]:
    """A card's outline, moved into each corner of a larger one that may take in several cards."""
    outwards = corners - corners.mean(axis=0)
    return [card + corner - card[(card @ way).argmax()] for corner, way in zip(corners, outwards, strict=True)]
