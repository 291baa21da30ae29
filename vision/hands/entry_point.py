"""Traces arms back to the edge of the picture, where their players sit."""

import cv2
import numpy as np

from vision.evidence import TablePoint
from vision.geometry import Footprint, Mask, Outline, width_of
from vision.scene.scene_frame import SceneFrame

# These were set on simulated games and real clips of reaching hands.
_EDGE_PX = 3
_BRIDGE = np.ones((7, 7), np.uint8)  # joins a hand to its sleeve across a cuff of the table's colour
_MIN_AREA = 0.004  # of the picture: a child's fingers at the widest view
_ARM_LENGTH = 4.0  # card widths: more than a hand
_GRAZING = 2.2  # times its thickness that an arm lies along the edge
_MIN_LENGTH = 1.6  # a blob so much longer than wide points the way that it came


def arm_on(scene: SceneFrame, outline: Outline) -> TablePoint | None:
    """Where the arm that is on a card enters the picture."""
    _, labels = cv2.connectedComponents(_bridged(scene.arm_mask))
    near = Footprint(outline, labels.shape, grown=1.2)
    counts = np.bincount(labels[near.window][near.inside], minlength=2)[1:]
    if not counts.any():
        return None
    return _trace(labels == counts.argmax() + 1, outline.mean(axis=0), width_of(outline))


def _bridged(arm_mask: Mask) -> Mask:
    return np.asarray(cv2.morphologyEx(arm_mask, cv2.MORPH_CLOSE, _BRIDGE), np.uint8)


def _trace(blob: np.ndarray, start: np.ndarray, card_width: float) -> TablePoint | None:
    """Of the places where a blob leaves the picture, its arm's is the nearest to `start` that is wide enough."""
    points = np.argwhere(blob)[:, ::-1]
    rim = blob.astype(np.uint8)
    rim[_EDGE_PX:-_EDGE_PX, _EDGE_PX:-_EDGE_PX] = 0
    _, _, stats, middles = cv2.connectedComponentsWithStats(rim)
    widths = stats[1:, cv2.CC_STAT_AREA]
    if len(widths):
        crossings = middles[1:][widths >= widths.max() / 3]
        entry = crossings[np.linalg.norm(crossings - start, axis=1).argmin()]
        whole_arm = len(crossings) == 1 and np.ptp(points, axis=0).max() > _ARM_LENGTH * card_width
        if whole_arm and (direction := _grazing(points, entry, widths.max() / _EDGE_PX)) is not None:
            entry = np.array(to_edge(TablePoint(blob.shape[1] / 2, blob.shape[0] / 2), direction, blob.shape))
    elif (entry := _pointed_from(points, start, blob.shape)) is None:
        return None
    return TablePoint(float(entry[0]), float(entry[1]))


def _grazing(points: np.ndarray, crossing: np.ndarray, length: float) -> np.ndarray | None:
    """The way back to the player, for an arm that runs along the picture's edge and so crosses it far from them."""
    middle = points.mean(axis=0)
    spreads, axes = np.linalg.eigh(np.cov((points - middle).T))
    thickness, along = 4 * np.sqrt(max(spreads[0], 0)), float(axes[:, 1] @ (crossing - middle))
    long_and_slanting = spreads[1] > _GRAZING**2 * spreads[0] and length > _GRAZING * thickness
    return np.asarray(axes[:, 1] * np.sign(along)) if long_and_slanting and abs(along) > thickness / 4 else None


def _pointed_from(points: np.ndarray, start: np.ndarray, shape: tuple[int, ...]) -> np.ndarray | None:
    """A sleeve of the table's colour leaves only the hand, which still points back along its arm."""
    if len(points) < _MIN_AREA * shape[0] * shape[1]:
        return None
    middle = points.mean(axis=0)
    spreads, axes = np.linalg.eigh(np.cov((points - middle).T))
    along = float(axes[:, 1] @ (middle - start))
    if spreads[1] < _MIN_LENGTH**2 * spreads[0] or abs(along) < np.sqrt(spreads[1]) / 2:
        return None
    return np.array(to_edge(TablePoint(middle[0], middle[1]), axes[:, 1] * np.sign(along), shape))


def to_edge(start: TablePoint, direction: np.ndarray, shape: tuple[int, ...]) -> TablePoint:
    """Where a ray leaves the picture."""
    walls = np.where(direction > 0, (shape[1] - 1, shape[0] - 1), 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        distance = np.nanmin(np.abs((walls - np.array(start)) / direction))
    x, y = np.array(start) + distance * direction
    return TablePoint(float(x), float(y))
