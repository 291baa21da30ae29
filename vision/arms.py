"""Traces arms back to the edge of the picture, where their players sit."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.geometry import Footprint, Mask, Outline, Point
from vision.motion import Glimpse

_EDGE_PX = 3
_BRIDGE = np.ones((7, 7), np.uint8)  # joins a hand to its sleeve across a cuff of the table's colour
_MIN_AREA = 0.004  # of the picture: a child's fingers at the widest view
_MIN_LENGTH = 1.6  # a blob so much longer than wide points the way that it came


@dataclass(frozen=True)
class Arm:
    entry: Point
    """Where it crosses the edge of the picture."""
    hand: Point
    """Its far end."""
    area: int


def arms_in(glimpse: Glimpse) -> list[Arm]:
    """Every arm that is moving, largest first."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats(_bridged(glimpse.covered))
    arms = []
    for label in range(1, count):
        if stats[label, cv2.CC_STAT_AREA] >= _MIN_AREA * labels.size:
            blob = labels == label
            stirring = np.argwhere(blob & (glimpse.moving > 0))[:, ::-1]
            if len(stirring) >= _MIN_AREA * labels.size and (arm := _trace(blob, stirring.mean(axis=0))):
                arms.append(arm)
    return sorted(arms, key=lambda arm: -arm.area)


def arm_on(glimpse: Glimpse, outline: Outline) -> Point | None:
    """Where the arm that is on a card enters the picture."""
    _, labels = cv2.connectedComponents(_bridged(glimpse.covered))
    near = Footprint(outline, labels.shape, grown=1.2)
    counts = np.bincount(labels[near.window][near.inside], minlength=2)[1:]
    if not counts.any():
        return None
    arm = _trace(labels == counts.argmax() + 1, outline.mean(axis=0))
    return arm.entry if arm else None


def _bridged(covered: Mask) -> Mask:
    return np.asarray(cv2.morphologyEx(covered, cv2.MORPH_CLOSE, _BRIDGE), np.uint8)


def _trace(blob: np.ndarray, start: np.ndarray) -> Arm | None:
    """Of the places where a blob leaves the picture, its arm's is the nearest to `start` that is wide enough."""
    points = np.argwhere(blob)[:, ::-1]
    rim = blob.astype(np.uint8)
    rim[_EDGE_PX:-_EDGE_PX, _EDGE_PX:-_EDGE_PX] = 0
    _, _, stats, middles = cv2.connectedComponentsWithStats(rim)
    widths = stats[1:, cv2.CC_STAT_AREA]
    if len(widths):
        crossings = middles[1:][widths >= widths.max() / 3]
        entry = crossings[np.linalg.norm(crossings - start, axis=1).argmin()]
    elif (entry := _pointed_from(points, start, blob.shape)) is None:
        return None
    hand = points[np.linalg.norm(points - entry, axis=1).argmax()]
    return Arm((float(entry[0]), float(entry[1])), (float(hand[0]), float(hand[1])), len(points))


def _pointed_from(points: np.ndarray, start: np.ndarray, shape: tuple[int, ...]) -> np.ndarray | None:
    """A sleeve of the table's colour leaves only the hand, which still points back along its arm."""
    if len(points) < _MIN_AREA * shape[0] * shape[1]:
        return None
    middle = points.mean(axis=0)
    spreads, axes = np.linalg.eigh(np.cov((points - middle).T))
    along = float(axes[:, 1] @ (middle - start))
    if spreads[1] < _MIN_LENGTH**2 * spreads[0] or abs(along) < np.sqrt(spreads[1]) / 2:
        return None
    return np.array(to_edge((middle[0], middle[1]), axes[:, 1] * np.sign(along), shape))


def to_edge(start: Point, direction: np.ndarray, shape: tuple[int, ...]) -> Point:
    """Where a ray leaves the picture."""
    walls = np.where(direction > 0, (shape[1] - 1, shape[0] - 1), 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        distance = np.nanmin(np.abs((walls - np.array(start)) / direction))
    x, y = np.array(start) + distance * direction
    return float(x), float(y)
