"""One frame as the trackers see it."""

from dataclasses import dataclass

from vision.frame import Image
from vision.geometry import Mask, Registration


@dataclass(frozen=True)
class SceneFrame:
    """One frame in the working frame, with what moves in it and what is an arm."""

    t: float
    levels: Image
    """The picture as logarithms, with exposure, white balance and flicker taken out."""
    moving: Mask
    """What changed since the frame before."""
    arm_mask: Mask
    """Arms and heads."""
    resting_arms: Mask
    """Where an arm has lain still for so long that it is in the background, and no longer in `arm_mask`."""
    background: Image
    """The table and all that rests on it, in levels."""
    registration: Registration
