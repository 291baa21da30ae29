"""Searches the last frames for when, and by whom, a change that has just been recognised was made."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from vision.evidence import TablePoint
from vision.frame import Image
from vision.geometry import Footprint, Outline
from vision.hands.entry_point import arm_on
from vision.scene.log_image import MOVED, correlation
from vision.scene.scene_frame import SceneFrame

# These were set on simulated games.
_IN_PLACE = 0.45  # share of a card's new pixels that show once it is down, with a hand still on it
_MIN_NEW = 0.02  # share of a card's pixels; fewer tell nothing
_DISTURBED = 0.1  # share of a card that is covered once something has come over it
SAME_PATTERN = 0.85  # correlation of two views of one thing
_ARM_FRAMES = 3  # in which an arm is traced


def _alike(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.asarray(np.abs(first.astype(np.int16) - second).max(axis=1) <= 2 * MOVED)


def gone_back(place: Footprint, now: SceneFrame, with_card: Image, without: Image) -> float:
    """Of the pixels that a card changed, the share that looks again as it did without it."""
    before = place.pixels(without)
    telling = ~_alike(place.pixels(with_card), before)
    back = _alike(place.pixels(now.levels), before) & (place.pixels(now.arm_mask) == 0)
    return float(back[telling].mean()) if telling.any() else 0.0


def last_undisturbed(history: Sequence[SceneFrame], place: Footprint) -> SceneFrame:
    """The last frame before whatever has now come to a place began to."""
    disturbed = False
    for scene in reversed(history):
        busy = place.share(scene.arm_mask) > _DISTURBED or place.share(scene.moving) > _DISTURBED
        if disturbed and not busy:
            if correlation(place, history[-1].levels, scene.levels) < SAME_PATTERN:
                return scene
            disturbed = False  # that was only a hand going by
        disturbed |= busy
    return history[0]


def in_place_since(history: Sequence[SceneFrame], place: Footprint, before: Image) -> float:
    """Since when a place has looked as it does now, judged on the pixels that differ from `before`."""
    now = place.pixels(history[-1].levels)
    new = ~_alike(now, place.pixels(before))
    if new.sum() < _MIN_NEW * len(new) or not new.any():
        return history[-1].t
    since = history[-1].t
    for scene in reversed(history):
        if _alike(now[new], place.pixels(scene.levels)[new]).mean() < _IN_PLACE:
            break
        since = scene.t
    return since


def left_at(history: Sequence[SceneFrame], place: Footprint) -> float:
    """When the last hand left a place from which a card has gone."""
    for scene in reversed(history):
        if place.share(scene.arm_mask) > _DISTURBED or place.share(scene.moving) > 2 * _DISTURBED:
            return scene.t
    return history[-1].t


def arm_between(history: Sequence[SceneFrame], outline: Outline, start: float, end: float) -> TablePoint | None:
    """Where the arm that was most often on a card in that time enters the picture."""
    scenes = [scene for scene in history if start <= scene.t <= end]
    step = max(1, len(scenes) // _ARM_FRAMES)
    entries = [entry for scene in scenes[::step] if (entry := arm_on(scene, outline))]
    if not entries:
        return None
    near = max(history[-1].arm_mask.shape) / 8
    votes = Counter({entry: sum(np.hypot(*np.subtract(entry, other)) < near for other in entries) for entry in entries})
    return votes.most_common(1)[0][0]
