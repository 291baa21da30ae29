"""Remembers how the table looks with no cards on it."""

from collections.abc import Iterable

import cv2
import numpy as np

from vision.geometry import Footprint, Outline, filled
from vision.scene import log_image
from vision.scene.scene_frame import SceneFrame

_RENEW_S = 3.0  # by judgement: a card that can be read at all has a track well before this
_STRIP, _MOSTLY = 0.08, 0.6  # the least share of an outline that is judged, and the share of that which must be bare
_PILE = 2.0  # times the size of its top card that an untidy pile may cover


class BareTable:
    """Starts as the first frame, which may hold hands or a passing light, and takes in whatever then stays."""

    def __init__(self, first: SceneFrame) -> None:
        self.levels = first.levels.copy()
        self._earlier = first

    def update(self, scene: SceneFrame, tops: Iterable[Outline]) -> None:
        """Takes in what has not changed for some seconds, and is neither an arm nor near one of these top cards."""
        earlier = self._earlier
        if scene.t - earlier.t < _RENEW_S:
            return
        self._earlier = scene
        busy = log_image.differs(scene.levels, earlier.levels, log_image.MOVED) | scene.arm_mask | scene.resting_arms
        for outline in tops:
            pile = Footprint(outline, busy.shape, _PILE)
            busy[pile.window][pile.inside] = 255
        cv2.copyTo(scene.levels, ~np.asarray(cv2.dilate(busy, np.ones((3, 3), np.uint8)), np.uint8), self.levels)

    def lies_between(self, scene: SceneFrame, outer: Outline, inner: Outline) -> bool:
        """Whether what one outline holds and another does not is mostly bare table, where no arm hides it."""
        place = Footprint(outer, self.levels.shape)
        strip = place.inside & ~filled(inner, place.window)
        shown = strip & (scene.arm_mask[place.window] == 0)
        changed = log_image.differs(scene.levels[place.window], self.levels[place.window], log_image.CHANGED)[shown]
        return bool(len(changed) > _STRIP * place.inside.sum() and (changed == 0).mean() > _MOSTLY)
