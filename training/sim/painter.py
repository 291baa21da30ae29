"""Paints the stage at one size. The table and the heaps at rest are kept; only what moves is painted each time."""

import cmath
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from training.sim.camera import Camera, Matrix
from training.sim.lighting import Lighting
from training.sim.motion import Place, Track, unit
from training.sim.sprites import Pixels, Sprite, Sprites, bordered, lay_over
from training.sim.stage import Limb, Showing

SHADOW_PX_PER_MM = 0.2
ARM_THICKNESS_MM = 22.0


@dataclass(frozen=True)
class _Figure:
    """A sprite on the move, as one frame catches it."""

    sprite: Sprite
    place: Place
    across: complex
    down: complex
    travel: complex
    """While the shutter is open."""
    shadow_z: float


class Painter:
    def __init__(
        self, size: tuple[int, int], camera: Camera, lighting: Lighting, sprites: Sprites, table: Sprite
    ) -> None:
        self._size, self._camera, self._lighting, self._sprites = size, camera, lighting, sprites
        self._to_pixels = np.array([[size[0], 0, -0.5], [0, size[1], -0.5], [0, 0, 1]])
        self._on_table = self._to_pixels @ camera.plane()
        self._table = np.asarray(
            cv2.warpPerspective(table.pixels, self._on_table @ table.placed(0, 1, 1j), size), np.uint8
        )
        self._at_rest = lru_cache(maxsize=4)(self._paint_at_rest)

    def paint(self, t: float, showings: Sequence[Showing], limbs: Sequence[Limb]) -> Pixels:
        """The result is not to be written to."""
        canvas = self._at_rest(tuple(each for each in showings if isinstance(each.where, Place)))
        figures = [self._heap_figure(each, each.where, t) for each in showings if isinstance(each.where, Track)]
        figures += [figure for limb in limbs if (figure := self._limb_figure(limb, t))]
        if figures:
            canvas = canvas.copy()
        for figure in sorted(figures, key=lambda figure: figure.place.z):
            self._paint_shadow(canvas, figure)
            sprite = _smeared(figure)
            level = self._to_pixels @ self._camera.plane(figure.place.z)
            _paint(canvas, sprite.pixels, level @ sprite.placed(figure.place.at, figure.across, figure.down))
        return canvas

    def _paint_at_rest(self, showings: tuple[Showing, ...]) -> Pixels:
        canvas = self._table.copy()
        for showing in showings:
            assert isinstance(showing.where, Place)
            sprite = self._sprites.heap(showing.heap)
            _paint(canvas, sprite.pixels, self._on_table @ sprite.placed(showing.where.at, 1, 1j))
        return canvas

    def _exposed(self, track: Track, t: float) -> tuple[Place, complex]:
        """The mean place while the shutter is open, and the way travelled."""
        first, last = track.at(t - self._lighting.shutter_s / 2), track.at(t + self._lighting.shutter_s / 2)
        return Place(
            (first.at + last.at) / 2, (first.z + last.z) / 2, (first.angle + last.angle) / 2
        ), last.at - first.at

    def _heap_figure(self, showing: Showing, track: Track, t: float) -> _Figure:
        place, travel = self._exposed(track, t)
        across, down = cmath.rect(1, place.angle), cmath.rect(1, place.angle) * 1j
        if turn := showing.turn:
            lost, way = 1 - turn.flatness(t), unit(turn.hinge)
            across, down = (axis - way * (axis / way).real * lost for axis in (across, down))
            place = Place(place.at + turn.hinge * lost, place.z)
        return _Figure(self._sprites.heap(showing.heap), place, across, down, travel, place.z)

    def _limb_figure(self, limb: Limb, t: float) -> _Figure | None:
        place, travel = self._exposed(limb.track, t)
        if not travel and max(abs(part - 0.5) for part in self._camera.to_picture(place.at, place.z)) > 0.53:
            return None
        whole = self._sprites.limb(limb.player, None if limb.head else limb.pose_at(t))
        rows = int(whole.anchor.imag + abs(limb.shoulder - place.at) * whole.px_per_mm)
        down = unit(limb.shoulder - place.at)
        sprite = Sprite(whole.pixels[:rows], whole.anchor, whole.px_per_mm)
        return _Figure(sprite, place, down * (1j if limb.left else -1j), down, travel, place.z + ARM_THICKNESS_MM)

    def _paint_shadow(self, canvas: Pixels, figure: _Figure) -> None:
        if figure.shadow_z < 3:
            return
        lighting, sprite = self._lighting, figure.sprite
        ratio = min(1.0, SHADOW_PX_PER_MM / sprite.px_per_mm)
        softness = lighting.shadow_softness_mm * (0.3 + figure.shadow_z / 120) * sprite.px_per_mm * ratio
        border = int(2 * softness) + 1
        alpha = np.asarray(cv2.extractChannel(cv2.resize(sprite.pixels, None, fx=ratio, fy=ratio), 3), np.uint8)
        soft = cv2.GaussianBlur(bordered(alpha, border), (2 * border + 1,) * 2, softness)
        shade = np.asarray(cv2.convertScaleAbs(soft, alpha=lighting.shadow_darkness), np.uint8)
        shadow = Sprite(shade, sprite.anchor * ratio + complex(border, border), sprite.px_per_mm * ratio)
        falls_at = figure.place.at + lighting.shadow_per_mm * figure.shadow_z
        _paint(canvas, shade, self._on_table @ shadow.placed(falls_at, figure.across, figure.down))


def _smeared(figure: _Figure) -> Sprite:
    """Motion blur, along the sprite's own axes, where it costs the same however long it is."""
    sprite = figure.sprite
    across, down = (
        int(abs((figure.travel / unit(axis)).real) * sprite.px_per_mm / 2) for axis in (figure.across, figure.down)
    )
    if not across and not down:
        return sprite
    padded = cv2.copyMakeBorder(sprite.pixels, down, down, across, across, cv2.BORDER_CONSTANT)
    pixels = np.asarray(cv2.blur(padded, (2 * across + 1, 2 * down + 1)), np.uint8)
    return Sprite(pixels, sprite.anchor + complex(across, down), sprite.px_per_mm)


def _paint(canvas: Pixels, pixels: Pixels, matrix: Matrix) -> None:
    """Paints a sprite, or darkens by a single channel, within the box that it covers."""
    rows, columns = pixels.shape[:2]
    x, y, w = (matrix @ ((-1, columns, columns, -1), (-1, -1, rows, rows), (1, 1, 1, 1))).tolist()
    xs, ys = [a / b for a, b in zip(x, w, strict=True)], [a / b for a, b in zip(y, w, strict=True)]
    left, right = max(0, int(min(xs))), min(canvas.shape[1], int(max(xs)) + 1)
    top, bottom = max(0, int(min(ys))), min(canvas.shape[0], int(max(ys)) + 1)
    if left >= right or top >= bottom:
        return
    in_box = matrix - np.outer((left, top, 0), matrix[2])
    warped = np.asarray(cv2.warpPerspective(pixels, in_box, (right - left, bottom - top)), np.uint8)
    box = canvas[top:bottom, left:right]
    if warped.ndim == 3:
        lay_over(box, warped)
    else:
        cv2.multiply(box, cv2.merge([cv2.bitwise_not(warped)] * 4), dst=box, scale=1 / 255)
