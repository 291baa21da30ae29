"""What the lamp and the camera do to a picture: uneven light, exposure, shake and grain."""

import math
from bisect import bisect_right
from functools import cache

import cv2
import numpy as np

from training.drawn.paint import floats, to_bytes
from training.sim.options import Options
from training.sim.sprites import Pixels
from training.sim.stage import Noise, Stage

FULL_LIGHT = 200
"""The value in a light map that leaves a pixel as it is."""
SHAKE_HZ, SHAKE_DECAY_S, SHAKE_LASTS_S = 9.0, 0.12, 0.6
EXPOSURE_SETTLES_S = 0.5
GRAIN_SLACK_PX = 64


class Lighting:
    def __init__(self, options: Options, stage: Stage, duration: float) -> None:
        self._options = options
        rng = options.rng("lighting")
        way = np.exp(1j * rng.uniform(0, 2 * np.pi))
        self.shadow_per_mm = complex(way * (0.9 if options.shadows else 0.3))
        """How far a shadow falls for each millimetre of height."""
        self.shadow_darkness = 0.5 if options.shadows else 0.22
        self.shadow_softness_mm = 8.0 if options.shadows else 20.0
        self.ambient = 0.45 if options.shadows else 0.6
        """The share of the light that comes from all round."""
        self.shutter_s = min(1 / 30 if options.blur else 1 / 120, 1 / options.fps)
        self._switch_t = rng.uniform(0.2, 0.7) * duration if options.light_switch else math.inf
        self._tint = (0.4, 0.53, 0.62) if options.dim else tuple(rng.uniform(0.92, 1.0, 3))
        self._swing_times = np.cumsum(
            np.resize([0.4, 2.2], int(duration) + 4) * rng.uniform(0.6, 1.5, int(duration) + 4)
        )
        self._swings = np.repeat(rng.uniform(0.75, 1.2, len(self._swing_times)), 2)[1 : len(self._swing_times) + 1]
        self._jolts = sorted(t for t, noise in stage.noises if noise in (Noise.SLAP, Noise.SLAP_ON_HAND))
        self._jolt = complex(rng.uniform(0.004, 0.01) * np.exp(1j * rng.uniform(0, 2 * np.pi)))
        self._sway = rng.uniform(0, 2 * np.pi, (3, 3))
        self._light_map, self._grain = cache(self._make_light_map), cache(self._make_grain)

    def develop(self, canvas: Pixels, t: float, grain: bool) -> Pixels:
        """From the painter's four channels to the picture that the camera gives."""
        height, width = canvas.shape[:2]
        shift, roll = self._unsteadiness(t)
        if shift or roll:
            matrix = cv2.getRotationMatrix2D((width / 2, height / 2), roll, 1)
            matrix[:, 2] += (shift.real * height, shift.imag * height)
            canvas = np.asarray(
                cv2.warpAffine(canvas, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE), np.uint8
            )
        picture = cv2.cvtColor(canvas, cv2.COLOR_BGRA2BGR)
        cv2.multiply(picture, self._light_map(width, height, t >= self._switch_t), picture, self._gain(t) / FULL_LIGHT)
        if grain:
            number = round(t * self._options.fps)
            top, left = number * 37 % (GRAIN_SLACK_PX - 3), number * 23 % (GRAIN_SLACK_PX - 5)
            up, down = self._grain(width, height)
            cv2.add(picture, up[top : top + height, left : left + width], picture)
            cv2.subtract(picture, down[top : top + height, left : left + width], picture)
        return np.asarray(picture, np.uint8)

    def _gain(self, t: float) -> float:
        gain = float(np.interp(t, self._swing_times, self._swings)) if self._options.exposure_swings else 1.0
        if t >= self._switch_t:
            gain *= 1 + 0.3 * math.exp((self._switch_t - t) / EXPOSURE_SETTLES_S)
        return gain

    def _unsteadiness(self, t: float) -> tuple[complex, float]:
        """The picture's shift, in heights, and its roll, in degrees."""
        shift, roll = 0j, 0.0
        if self._options.drift:
            x, y, turn = np.sin(self._sway + t * np.array([0.23, 0.9, 4.1])) @ (1, 0.35, 0.05)
            shift, roll = 0.014 * complex(x, y), 0.5 * float(turn)
        if self._options.shake:
            for jolt_t in self._jolts[bisect_right(self._jolts, t - SHAKE_LASTS_S) : bisect_right(self._jolts, t)]:
                since = t - jolt_t
                shift += self._jolt * math.exp(-since / SHAKE_DECAY_S) * math.sin(2 * math.pi * SHAKE_HZ * since)
        return shift, roll

    def _make_light_map(self, width: int, height: int, switched: bool) -> Pixels:
        x, y = np.linspace(-1, 1, 32)[None, :], np.linspace(-1, 1, 18)[:, None]
        lamp = self.shadow_per_mm * (1 if switched else -1)
        level = 1 - 0.09 * ((x - lamp.real) ** 2 + 0.6 * (y - lamp.imag) ** 2)
        tint = floats(self._tint)
        if self._options.light_switch:
            tint = tint * floats((0.9, 1.0, 1.08) if switched else (0.78, 0.72, 0.68))
        coarse = floats(level[..., None] * tint * FULL_LIGHT)
        return to_bytes(cv2.resize(coarse, (width, height)))

    def _make_grain(self, width: int, height: int) -> tuple[Pixels, Pixels]:
        """What to add and what to take away. A shrunken picture has averaged most of its grain out."""
        strength = (5.0 if self._options.dim else 2.0) * height / self._options.height
        shape = (height + GRAIN_SLACK_PX, width + GRAIN_SLACK_PX, 3)
        grain = np.round(self._options.rng("grain").standard_normal(shape, np.float32) * strength)
        return to_bytes(grain), to_bytes(-grain)
