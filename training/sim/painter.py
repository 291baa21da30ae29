"""Paints the stage at one size. The table and the heaps at rest are kept; people and moving cards are drawn anew."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from training.drawn.paint import Floats, floats, smooth_noise
from training.sim import raster
from training.sim.anatomy import ARM_CAPSULES, HAND_CAPSULES, Anatomy, Posture
from training.sim.camera import Camera, Matrix
from training.sim.lighting import Lighting
from training.sim.motion import Place, Track, unit
from training.sim.room import Room
from training.sim.sprites import Pixels, Sprite, Sprites, lay_over
from training.sim.stage import Showing

SHADOW_MM_PER_PX, SHADOW_PX = 12.0, 192
SHADE_WIDTH_PX = 160
"""Shadows are soft, so they are worked out in a picture this wide."""
CARD_SHADOW_MM = 34.0
_GRAIN = smooth_noise(np.random.default_rng(0), (raster.GRAIN_PX,) * 2, 9, 4)
_FROM_SHADOW = np.array([[1, 0, -SHADOW_PX / 2], [0, 1, -SHADOW_PX / 2], [0, 0, 1 / SHADOW_MM_PER_PX]])


@dataclass(frozen=True)
class Painting:
    canvas: Pixels
    owners: Pixels
    """At each pixel, the number of the player who is seen there, counted from 1, or else 0."""


@dataclass(frozen=True)
class _Quad:
    """A sprite in the air. Its anchor is at `at`, and its axes lie along `across` and `down`."""

    sprite: Sprite
    at: Floats
    across: Floats
    down: Floats
    travel: Floats
    owner: int = 0


class Painter:
    def __init__(
        self, size: tuple[int, int], camera: Camera, lighting: Lighting, sprites: Sprites, room: Room, things: Floats
    ) -> None:
        self._size, self._camera, self._lighting, self._sprites, self._things = size, camera, lighting, sprites, things
        self._projection = _to_pixels(size) @ camera.projection
        self._on_table = _to_pixels(size) @ camera.plane()
        self._table, self._depth = room.paint(self._on_table, size, sprites.px_per_mm)
        self._at_rest = lru_cache(maxsize=4)(self._paint_at_rest)
        self._layer = np.zeros((size[1], size[0], 4), np.uint8)
        self._flow, self._sums = (np.zeros((size[1], size[0], depth), np.float32) for depth in (2, 4))
        towards_lamp = floats((-lighting.shadow_per_mm.real, -lighting.shadow_per_mm.imag, 1))
        self._lamp = floats([*camera.pose[:, :3] @ towards_lamp / np.linalg.norm(towards_lamp), lighting.ambient])

    def paint(self, t: float, showings: Sequence[Showing], bodies: Sequence[Anatomy]) -> Painting:
        half = self._lighting.shutter_s / 2
        postures = [(body.at(t - half), body.at(t + half)) for body in bodies]
        first, last = (np.concatenate([*(each[n].capsules for each in postures), self._things]) for n in (0, 1))
        capsules, travel = floats((first + last) / 2), (last - first)[:, : raster.RADII]
        flying = [each for each in showings if isinstance(each.where, Track) or each.where.z]
        cards = [self._card_quad(each, t, half) for each in flying]
        resting = self._at_rest(tuple(each for each in showings if each not in flying))
        canvas = self._shaded(resting, capsules, cards)
        drawn, hands = np.ones(len(capsules), bool), []
        for number, (body, ends) in enumerate(zip(bodies, postures, strict=True)):
            for side, quad in self._cut_out_hands(body, ends, t):
                drawn[number * len(ends[0].capsules) + side * (HAND_CAPSULES + ARM_CAPSULES) :][:HAND_CAPSULES] = False
                hands.append(quad)
        depth, owners = self._depth.copy(), np.zeros(self._depth.shape, np.uint8)
        self._draw_capsules(canvas, depth, owners, capsules[drawn], travel[drawn])
        for quad in sorted([*cards, *hands], key=lambda quad: quad.at[2]):
            self._draw_quad(quad, depth, owners)
        raster.smear(canvas, self._layer, self._flow, self._sums)
        return Painting(canvas, owners)

    def _draw_capsules(self, canvas: Pixels, depth: Floats, owners: Pixels, capsules: Floats, travel: Floats) -> None:
        turn, shift = floats(self._camera.pose[:, :3].T), floats(self._camera.pose[:, 3])
        capsules[:, : raster.RADII] = (capsules[:, : raster.RADII].reshape(-1, 3) @ turn + shift).reshape(-1, 6)
        travel, focal = (travel.reshape(-1, 3) @ turn).reshape(-1, 6), self._camera.focal * self._size[1]
        order = np.argsort(-capsules[:, raster.START + 2] - capsules[:, raster.END + 2])
        layer, flow = self._layer, self._flow
        raster.draw_capsules(
            canvas, layer, flow, depth, owners, capsules[order], travel[order], focal, self._lamp, _GRAIN
        )

    def _paint_at_rest(self, showings: tuple[Showing, ...]) -> Pixels:
        canvas = self._table.copy()
        for showing in showings:
            assert isinstance(showing.where, Place)
            sprite = self._sprites.heap(showing.heap)
            matrix = self._on_table @ sprite.placed(showing.where.at, 1, 1j)
            _paint(canvas, sprite.pixels, matrix, fine=2 if self._camera.is_low else 1)
        return canvas

    def _card_quad(self, showing: Showing, t: float, half: float) -> _Quad:
        """A heap that is being turned over swings about its near end, under the fingers."""
        where = showing.where
        first, last = (where.at(t + each) if isinstance(where, Track) else where for each in (-half, half))
        at, travel = (_vector(first) + _vector(last)) / 2, _vector(last) - _vector(first)
        across = cmath.rect(1, (first.angle + last.angle) / 2)
        axes = floats([(across.real, across.imag, 0), (-across.imag, across.real, 0)])
        if turn := showing.turn:
            flat, way = turn.flatness(t), _vector(Place(-unit(turn.hinge)))
            swung = way * (flat - 1) + floats((0, 0, math.sqrt(1 - flat**2)))
            axes, at = floats(axes + np.outer(axes @ way, swung)), at + swung * abs(turn.hinge)
        return _Quad(self._sprites.heap(showing.heap), floats(at), axes[0], axes[1], travel)

    def _cut_out_hands(self, body: Anatomy, ends: tuple[Posture, Posture], t: float) -> list[tuple[int, _Quad]]:
        """Photographed hands, which stand in for the modelled ones of some players."""
        quads = []
        for side, limb in enumerate(body.limbs):
            if sprite := self._sprites.hand(limb.player, limb.changing_pose(t)[1]):
                first, last = (each.arms[side] for each in ends)
                across, down, up = (first.axes + last.axes) / 2
                at = (first.wrist + last.wrist) / 2 + up * 0.1 * body.chair.person.hand_mm
                quads.append((side, _Quad(sprite, at, across, down, last.palm - first.palm, limb.player + 1)))
        return quads

    def _draw_quad(self, quad: _Quad, depth: Floats, owners: Pixels) -> None:
        sprite = quad.sprite
        axes = np.vstack([np.column_stack([quad.across, quad.down, quad.at]), (0, 0, 1)])
        matrix = self._projection @ axes @ sprite.placed(0, 1, 1j)
        if abs(np.linalg.det(matrix)) < 1e-6 or not (box := _box(matrix, sprite.pixels, self._size)):
            return
        start, end = (self._projection @ (*(quad.at + quad.travel * share), 1) for share in (-0.5, 0.5))
        dx, dy = (end[:2] / end[2] - start[:2] / start[2]).tolist()
        level = abs(float(quad.across[0] * quad.down[1] - quad.across[1] * quad.down[0]))
        to_sprite, light = floats(np.linalg.inv(matrix)), 0.7 + 0.3 * level
        raster.draw_quad(
            self._layer, self._flow, depth, owners, sprite.pixels, to_sprite, box, (dx, dy), light, quad.owner
        )

    def _shaded(self, canvas: Pixels, capsules: Floats, cards: Sequence[_Quad]) -> Pixels:
        """A copy of the canvas, with the shadows that fall on the table."""
        lighting = self._lighting
        solids = [(*each.at, *each.at, CARD_SHADOW_MM, CARD_SHADOW_MM) for each in cards if each.at[2] > 6]
        lines = np.vstack([capsules[:, : raster.COLOUR], floats(solids).reshape(-1, raster.COLOUR)])
        ends = lines[:, : raster.RADII].reshape(-1, 2, 3)
        heights = np.maximum(ends[..., 2], 0)
        fallen = ends[..., :2] + heights[..., None] * (lighting.shadow_per_mm.real, lighting.shadow_per_mm.imag)
        softness = SHADOW_MM_PER_PX / 2 + lighting.shadow_softness_mm * np.minimum(heights, 300) / 100
        rows = np.column_stack([fallen.reshape(-1, 4), lines[:, raster.RADII :].mean(axis=1), softness])
        rows /= SHADOW_MM_PER_PX
        rows[:, :4] += SHADOW_PX / 2
        shade = np.full((SHADOW_PX, SHADOW_PX), 255, np.uint8)
        raster.draw_shadows(shade, floats(rows), lighting.shadow_darkness)
        small = SHADE_WIDTH_PX, SHADE_WIDTH_PX * self._size[1] // self._size[0]
        matrix = _to_pixels(small) @ self._camera.plane() @ _FROM_SHADOW
        seen = cv2.resize(cv2.warpPerspective(shade, matrix, small, borderValue=(255,)), self._size)
        return np.asarray(cv2.multiply(canvas, cv2.cvtColor(seen, cv2.COLOR_GRAY2BGRA), scale=1 / 255), np.uint8)


def _to_pixels(size: tuple[int, int]) -> Matrix:
    return np.array([[size[0], 0, -0.5], [0, size[1], -0.5], [0, 0, 1]])


def _vector(place: Place) -> Floats:
    return floats((place.at.real, place.at.imag, place.z))


def _box(matrix: Matrix, pixels: Pixels, size: tuple[int, int]) -> tuple[int, int, int, int] | None:
    """The left, top, right and bottom of what a sprite covers of a picture, unless it is out of sight."""
    rows, columns = pixels.shape[:2]
    x, y, depth = matrix @ ((-1, columns, columns, -1), (-1, -1, rows, rows), (1, 1, 1, 1))
    if depth.min() < raster.NEAREST_MM:
        return None
    xs, ys = (x / depth).tolist(), (y / depth).tolist()
    left, right = max(0, int(min(xs))), min(size[0], int(max(xs)) + 1)
    top, bottom = max(0, int(min(ys))), min(size[1], int(max(ys)) + 1)
    return (left, top, right, bottom) if left < right and top < bottom else None


def _paint(canvas: Pixels, pixels: Pixels, matrix: Matrix, fine: int) -> None:
    """Paints a sprite that lies on the table, from `fine` times as many samples each way as there are pixels."""
    if not (box := _box(matrix, pixels, (canvas.shape[1], canvas.shape[0]))):
        return
    left, top, right, bottom = box
    enlarged = np.array([[fine, 0, (fine - 1) / 2 - fine * left], [0, fine, (fine - 1) / 2 - fine * top], [0, 0, 1]])
    warped = cv2.warpPerspective(pixels, enlarged @ matrix, (fine * (right - left), fine * (bottom - top)))
    shrunk = cv2.resize(warped, (right - left, bottom - top), interpolation=cv2.INTER_AREA)
    lay_over(canvas[top:bottom, left:right], np.asarray(shrunk, np.uint8))
