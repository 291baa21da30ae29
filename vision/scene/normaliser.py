"""Turns each thumbnail into the working frame: held still, evenly lit, and in levels."""

from math import inf

import cv2

from vision.frame import Image
from vision.geometry import Mask
from vision.scene import log_image
from vision.scene.exposure import Exposure
from vision.scene.first_hands import FirstHands
from vision.scene.flicker import FlickerFilter
from vision.scene.stabiliser import Stabiliser

_LANDMARKS_EVERY_S = 3.0  # cards come and go, but an error in the fit is kept for good at each renewal


class Normaliser:
    """Removes from each picture what the camera and the light did, so that what differs is what the players did."""

    def __init__(self, stabiliser: Stabiliser) -> None:
        self.stabiliser = stabiliser
        self.flicker = FlickerFilter()
        self._exposure = Exposure()
        self._landmarks_at = -inf
        self._first_hands: FirstHands | None = None

    def beware_of(self, first_hands: FirstHands) -> None:
        """While these hands remain, a few landmarks may all be on their arms, and so are not trusted."""
        self._first_hands, self._landmarks_at = first_hands, -inf

    def first_levels(self, thumbnail: Image) -> Image:
        """The levels of a picture that there is no background for yet."""
        return self._exposure.take_out(self.stabiliser.warp(thumbnail))

    def expect(self, background: Image, arm_mask: Mask) -> None:
        """Takes the background that later pictures are matched to, and where arms hide it."""
        hidden = arm_mask | self.stabiliser.out_of_view(arm_mask.shape) if self.stabiliser.shifted else arm_mask
        self._exposure.expect(background, hidden)
        self.flicker.expect(background, hidden)

    def levels(self, t: float, thumbnail: Image, background: Image, resting_arms: Mask) -> Image:
        """The thumbnail in the working frame. Margins that the camera no longer shows are filled with background."""
        if t - self._landmarks_at >= _LANDMARKS_EVERY_S and not self.stabiliser.lost:
            wary = self._first_hands is not None and self._first_hands.remain_in(background)
            self.stabiliser.learn(log_image.to_picture(background), resting_arms, only_if_textured=wary)
            self._landmarks_at = t
        levels = self._with_last_fit(thumbnail, background)
        if self.stabiliser.update(t, thumbnail, levels, background):
            levels = self._with_last_fit(thumbnail, background)
        return levels

    def _with_last_fit(self, thumbnail: Image, background: Image) -> Image:
        levels = self._exposure.take_out(self.flicker.take_out(self.stabiliser.warp(thumbnail)))
        if self.stabiliser.shifted:
            cv2.copyTo(background, self.stabiliser.out_of_view(levels.shape), levels)
        return levels
