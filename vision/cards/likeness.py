"""Lays one view of a picture card over another, and judges whether they show the same picture."""

import json
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import cv2
import numpy as np

from vision.cards.appearance import SIDE, Appearance
from vision.cards.reading import Floats

_ROUGH_STEPS, _FINE_STEPS = 7, 4
_SETTLED = 0.004  # a step that moves the corners by less than this, in half sides, ends an alignment
_WORTH_REFINING = 0.5  # the correlation of a rough alignment below which two pictures plainly differ
_SPOT = 7  # pixels: the side of the smallest part, such as a digit, by which two pictures may differ
_FAINT = 0.3  # the strength of print, against the mean of a card, below which a spot is mostly noise
_INSIDE, _MIDDLE = np.s_[7:-7, 7:-7], np.s_[15:-15, 15:-15]  # near the edge, a wrong outline makes spots differ
_HALF = (SIDE - 1) / 2
_TO_PIXELS = np.array([(_HALF, 0, _HALF), (0, _HALF, _HALF), (0, 0, 1)])
_FROM_PIXELS = np.linalg.inv(_TO_PIXELS)


class Likeness(NamedTuple):
    """The measures of two aligned views. The first three are correlations."""

    print: float
    detail: float
    """Of the finest print alone."""
    colours: float
    hue_gap: float
    """The mean difference of the colours, which tells one shape in two inks."""
    worst_spot: float
    """The strength of the difference where it is greatest, over that of the print on the whole card."""
    spot_mismatch: float
    """The same over that of the print in that spot: 0 if it is alike, and 1 if it has nothing in common."""
    conflict: float
    """The most by which both have print in one spot, and it is not the same. Glare wipes print out, but adds none."""
    usual_mismatch: float
    middle_mismatch: float
    """As `spot_mismatch`, over all the spots that have print, and over those in the middle of the card."""
    shared: float
    """The share of the card that shows in both."""
    stretch: float
    """How far the alignment had to move the corners, apart from turning them, in half sides."""

    def features(self) -> Floats:
        """What the matcher's model takes."""
        unlike = np.sqrt(1 - np.clip(self[:3], -1, 1))
        return np.array([*unlike, *np.sqrt(np.maximum(self[3:-2], 0)), self.shared, min(self.stretch, 0.5)], np.float32)

    @property
    def logit(self) -> float:
        """The log odds that the two show the same picture."""
        model = _model()
        return float(np.tanh(self.features() @ model["hidden"] + model["hidden_bias"]) @ model["out"] + model["bias"])


class Comparer:
    """Compares one view with others. What depends only on that view is worked out once."""

    def __init__(self, view: Appearance) -> None:
        self._view = view
        self._rough, self._fine = _Aligner(view.coarse, view.weight, 2), _Aligner(view.print, view.weight, 1)

    def compare(self, other: Appearance, angle: float) -> Likeness:
        """`angle` is about how far this view must be turned, clockwise, to lie as the other does."""
        cos, sin = np.cos(angle), np.sin(angle)
        warp, fit = self._rough.align(other.coarse, other.weight, np.array([(cos, -sin, 0), (sin, cos, 0), (0, 0, 1)]))
        if fit > _WORTH_REFINING:
            warp, _ = self._fine.align(other.print, other.weight, warp)
        return _measure(self._view, other, warp)


class _Aligner:
    """Inverse compositional Lucas-Kanade alignment by a homography, on every `stride`-th pixel."""

    def __init__(self, values: Floats, weight: Floats, stride: int) -> None:
        self._stride, self._steps = stride, _FINE_STEPS if stride == 1 else _ROUGH_STEPS
        self._values, self._weight = values[::stride, ::stride], weight[::stride, ::stride]
        across, down = (
            cv2.Sobel(values, cv2.CV_32F, dx, 1 - dx, scale=_HALF / 8)[::stride, ::stride].ravel() for dx in (1, 0)
        )
        x, y = _places(stride)
        outward = across * x + down * y
        slopes = [across * x, across * y, across, down * x, down * y, down, -outward * x, -outward * y]
        self._slopes = np.array(slopes, np.float32)
        curvature = (self._slopes * np.repeat(self._weight.ravel(), 3)) @ self._slopes.T
        # The damping holds still what the print does not fix, such as the turn of a ball.
        self._inverse = np.linalg.inv(curvature + (0.01 * np.trace(curvature) / 8 + 1e-3) * np.eye(8))

    def align(self, values: Floats, weight: Floats, warp: np.ndarray) -> tuple[np.ndarray, float]:
        """The warp from this view's square to the other's, both from -1 to 1, and the correlation that it gives."""
        stacked, fit = np.dstack([values, weight]), 0.0
        for _ in range(self._steps):
            seen = _warped(stacked, warp, self._stride)
            both = (seen[..., 3] * self._weight)[..., None]
            mine, theirs = (self._values * both).ravel(), (seen[..., :3] * both).ravel()
            my_size, their_size = float(np.sqrt(mine @ mine)) + 1e-6, float(np.sqrt(theirs @ theirs)) + 1e-6
            fit = float(mine @ theirs) / (my_size * their_size)
            # Dividing by the fit makes the step that of the best correlation, and not of the least difference.
            gap = theirs * np.float32(my_size / their_size / max(fit, 0.6)) - mine
            step = np.clip(self._inverse @ (self._slopes @ gap), -0.2, 0.2)
            warp = warp @ np.linalg.inv(np.eye(3) + np.append(step, 0).reshape(3, 3))
            if np.abs(step).max() < _SETTLED:
                break
        return warp, fit


def _measure(view: Appearance, other: Appearance, warp: np.ndarray) -> Likeness:
    both = _warped(other.weight, warp) * view.weight
    total, weight = float(both.sum()) + 1e-3, both[..., None]
    mine, theirs = view.print, _warped(other.print, warp)
    my_colours, their_colours = view.colours, _warped(other.colours, warp)
    hue_gap = float((np.abs(my_colours - their_colours)[..., 1:] * weight).sum() / total)
    centred = (each - both.ravel() @ each.reshape(-1, 3) / total for each in (my_colours, their_colours))
    detail = (each - cv2.GaussianBlur(each, (0, 0), 1.8) for each in (mine, theirs))
    mine, theirs = (each * weight / np.sqrt((each**2 * weight).sum() / total + 1e-6) for each in (mine, theirs))
    my_print, their_print, common = (
        cv2.blur(cv2.transform(each, np.ones((1, 3))), (_SPOT, _SPOT)) for each in (mine**2, theirs**2, mine * theirs)
    )
    strength = my_print + their_print
    gap, mismatch = strength - 2 * common, (strength - 2 * common) / (strength + _FAINT)
    printed, conflict = (
        strength / (strength + _FAINT),
        (np.sqrt(np.abs(my_print * their_print)) - common) / (strength + _FAINT),
    )
    return Likeness(
        print=_correlation(mine, theirs),
        detail=_correlation(*(each * weight for each in detail)),
        colours=_correlation(*(each * weight for each in centred)),
        hue_gap=hue_gap,
        worst_spot=float(gap[_INSIDE].max()),
        spot_mismatch=float(mismatch[_INSIDE].max()),
        conflict=float(conflict[_INSIDE].max()),
        usual_mismatch=float(mismatch.sum() / (printed.sum() + 1)),
        middle_mismatch=float(mismatch[_MIDDLE].sum() / (printed[_MIDDLE].sum() + 1)),
        shared=total / float(max(view.weight.sum() / max(view.share_shown, 1e-3), 1)),
        stretch=_stretch(warp),
    )


def _correlation(first: Floats, second: Floats) -> float:
    first, second = first.ravel(), second.ravel()
    return float(first @ second / np.sqrt((first @ first) * (second @ second) + 1e-9))


def _stretch(warp: np.ndarray) -> float:
    corners = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])
    x, y, scale = warp @ np.array([corners.real, corners.imag, np.ones(4)])
    moved = (x + 1j * y) / np.maximum(scale, 1e-3)
    return float(np.abs(moved - corners * np.exp(1j * np.angle((moved / corners).sum()))).mean())


def _warped(values: Floats, warp: np.ndarray, stride: int = 1) -> Floats:
    matrix = _TO_PIXELS @ warp @ _FROM_PIXELS * (stride, stride, 1)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return np.asarray(cv2.warpPerspective(values, matrix, (SIDE // stride,) * 2, flags=flags), np.float32)


@cache
def _places(stride: int) -> tuple[Floats, Floats]:
    """The x and y, from -1 to 1, of each value of a flattened view."""
    y, x = (np.mgrid[:SIDE:stride, :SIDE:stride] / _HALF - 1).astype(np.float32)
    return np.repeat(x.ravel(), 3), np.repeat(y.ravel(), 3)


@cache
def _model() -> dict[str, Floats]:
    stored = json.loads((files("vision.weights") / "matcher.json").read_text())
    return {name: np.array(values, np.float32) for name, values in stored.items() if name != "features"}
