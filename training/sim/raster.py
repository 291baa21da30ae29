"""A small compiled rasteriser: lit capsules and textured quads with a depth buffer, motion blur and soft shadows.

Capsules are rows of numbers in the camera's space, laid out as the constants below say. It needs no graphics driver,
and gives the same picture on every machine.
"""

import math
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]

START, END, RADII, COLOUR, STRIPE = 0, 3, 6, 8, 11
STRIPE_MM, ROUGHNESS, ROUNDNESS, OWNER, COLUMNS = 14, 15, 16, 17, 18
NEAREST_MM = 70.0
MOST_BLUR_STEPS = 10
GRAIN_PX = 64

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Nothing here allocates, so the counting of references, which would take most of the time, is turned off."""
    options: dict[str, Any] = {"cache": True, "fastmath": True, "error_model": "numpy", "_nrt": False}
    return cast("Function", numba.njit(**options)(function))


@compiled
def _blend(target: Bytes, y: int, x: int, blue: float, green: float, red: float, alpha: float) -> None:
    keep = 1 - alpha
    target[y, x, 0] = min(255.0, target[y, x, 0] * keep + blue * alpha + 0.5)
    target[y, x, 1] = min(255.0, target[y, x, 1] * keep + green * alpha + 0.5)
    target[y, x, 2] = min(255.0, target[y, x, 2] * keep + red * alpha + 0.5)
    target[y, x, 3] = min(255.0, target[y, x, 3] * keep + 255 * alpha + 0.5)


@compiled
def _span(y: int, ax: float, ay: float, dx: float, dy: float, reach: float, width: int) -> tuple[int, int]:
    """The columns of a row that lie within reach of a line."""
    first, last = 0.0, 1.0
    if abs(dy) > 1e-3:
        first, last = min(max((y - reach - ay) / dy, 0.0), 1.0), min(max((y + reach - ay) / dy, 0.0), 1.0)
    left, right = min(ax + first * dx, ax + last * dx), max(ax + first * dx, ax + last * dx)
    return max(0, int(left - reach)), min(width, int(right + reach) + 2)


@compiled
def draw_capsules(
    canvas: Bytes,
    layer: Bytes,
    flow: Floats,
    depth: Floats,
    owners: Bytes,
    capsules: Floats,
    travel: Floats,
    focal: float,
    lamp: Floats,
    grain: Floats,
) -> None:
    """Draws capsules, which come furthest first and may be cut short.

    `travel` is how each end moves while the shutter is open.
    Those that move by a pixel or more go on `layer`, with their motion in `flow`, and the rest on `canvas`.
    `lamp` is the direction of the light, and then the share of light that comes from all round.
    """
    height, width = depth.shape
    mid_x, mid_y = width / 2 - 0.5, height / 2 - 0.5
    for n in range(len(capsules)):
        row = capsules[n]
        a, b = row[START : START + 3], row[END : END + 3]
        if max(a[2], b[2]) <= NEAREST_MM:
            continue
        for near, far in ((a, b), (b, a)):
            if near[2] < NEAREST_MM:
                share = (NEAREST_MM - near[2]) / (far[2] - near[2])
                for axis in range(3):
                    near[axis] += (far[axis] - near[axis]) * share
        zoom_a, zoom_b = focal / a[2], focal / b[2]
        ax, ay = mid_x + a[0] * zoom_a, mid_y + a[1] * zoom_a
        dx, dy = mid_x + b[0] * zoom_b - ax, mid_y + b[1] * zoom_b - ay
        radius_a, radius_b = row[RADII] * zoom_a, row[RADII + 1] * zoom_b
        move, thread = travel[n], int(97 * row[RADII])
        ux, uy = (move[0] - move[2] * a[0] / a[2]) * zoom_a, (move[1] - move[2] * a[1] / a[2]) * zoom_a
        vx, vy = (move[3] - move[5] * b[0] / b[2]) * zoom_b, (move[4] - move[5] * b[1] / b[2]) * zoom_b
        moves = max(ux * ux + uy * uy, vx * vx + vy * vy) >= 1
        reach, inverse = max(radius_a, radius_b) + 1, 1 / (dx * dx + dy * dy + 1e-6)
        length = math.sqrt((b[0] - a[0]) ** 2 + (b[1] - a[1]) ** 2 + (b[2] - a[2]) ** 2)
        along_x, along_y = (dx * math.sqrt(inverse), dy * math.sqrt(inverse)) if length > 1 else (1.0, 0.0)
        for y in range(max(0, int(min(ay, ay + dy) - reach)), min(height, int(max(ay, ay + dy) + reach) + 1)):
            left, right = _span(y, ax, ay, dx, dy, reach, width)
            for x in range(left, right):
                t = min(max(((x - ax) * dx + (y - ay) * dy) * inverse, 0.0), 1.0)
                off_x, off_y, radius = x - ax - t * dx, y - ay - t * dy, radius_a + t * (radius_b - radius_a)
                away = off_x * off_x + off_y * off_y
                if away >= (radius + 0.5) ** 2:
                    continue
                mm = 1 / (zoom_a + t * (zoom_b - zoom_a))
                bulge = math.sqrt(max(radius * radius - away, 0.0))
                z = (focal - bulge) * mm
                if z >= depth[y, x]:
                    continue
                alpha = min(radius + 0.5 - math.sqrt(away), 1.0)
                lean = row[ROUNDNESS] / radius
                nx, ny = off_x * lean, off_y * lean
                nz = math.sqrt(max(1 - nx * nx - ny * ny, 0.0))
                lit = lamp[3] * (0.65 + 0.35 * nz) + (1 - lamp[3]) * max(nx * lamp[0] + ny * lamp[1] - nz * lamp[2], 0)
                u = t * length + (off_x * along_x + off_y * along_y) * mm + 4096
                v = (off_y * along_x - off_x * along_y) * mm + 4096
                lit *= 1 + row[ROUGHNESS] * grain[(int(u / 2) + thread) & (GRAIN_PX - 1), int(v / 2) & (GRAIN_PX - 1)]
                ink = STRIPE if row[STRIPE_MM] > 0 and int(u / row[STRIPE_MM]) & 1 else COLOUR
                blue, green, red = row[ink] * lit, row[ink + 1] * lit, row[ink + 2] * lit
                if moves:
                    _blend(layer, y, x, blue, green, red, alpha)
                    flow[y, x, 0], flow[y, x, 1] = ux + t * (vx - ux), uy + t * (vy - uy)
                else:
                    _blend(canvas, y, x, blue, green, red, alpha)
                if alpha > 0.5:
                    depth[y, x], owners[y, x] = z, row[OWNER]
                    for channel in range(0 if moves else 4):
                        layer[y, x, channel] = 0


@compiled
def draw_quad(
    layer: Bytes,
    flow: Floats,
    depth: Floats,
    owners: Bytes,
    pixels: Bytes,
    to_sprite: Floats,
    box: tuple[int, int, int, int],
    travel: tuple[float, float],
    light: float,
    owner: int,
) -> None:
    """Draws premultiplied pixels. `to_sprite` takes a pixel to the sprite's column, row and 1, all over its depth."""
    rows, columns = pixels.shape[:2]
    for y in range(box[1], box[3]):
        for x in range(box[0], box[2]):
            nearness = to_sprite[2, 0] * x + to_sprite[2, 1] * y + to_sprite[2, 2]
            if nearness * depth[y, x] <= 1:
                continue
            u = (to_sprite[0, 0] * x + to_sprite[0, 1] * y + to_sprite[0, 2]) / nearness
            v = (to_sprite[1, 0] * x + to_sprite[1, 1] * y + to_sprite[1, 2]) / nearness
            if not (0 <= u < columns - 1 and 0 <= v < rows - 1):
                continue
            column, row = int(u), int(v)
            blue = green = red = alpha = 0.0
            for down in range(2):
                for across in range(2):
                    weight = (1 - abs(u - column - across)) * (1 - abs(v - row - down))
                    blue += weight * pixels[row + down, column + across, 0]
                    green += weight * pixels[row + down, column + across, 1]
                    red += weight * pixels[row + down, column + across, 2]
                    alpha += weight * pixels[row + down, column + across, 3]
            if alpha < 2:
                continue
            gain = light * 255 / alpha
            _blend(layer, y, x, blue * gain, green * gain, red * gain, alpha / 255)
            flow[y, x, 0], flow[y, x, 1] = travel
            if alpha > 128:
                depth[y, x], owners[y, x] = 1 / nearness, owner


@compiled
def smear(canvas: Bytes, layer: Bytes, flow: Floats, sums: Floats) -> None:
    """Spreads each pixel of the layer along its motion, lays the result on the canvas, and leaves the layer empty."""
    height, width = layer.shape[:2]
    left, top, right, bottom = width, height, 0, 0
    for y in range(height):
        for x in range(width):
            if layer[y, x, 3] == 0:
                continue
            dx, dy = flow[y, x, 0], flow[y, x, 1]
            steps = min(int(max(abs(dx), abs(dy))) + 1, MOST_BLUR_STEPS)
            for step in range(steps):
                share = (step + 0.5) / steps - 0.5
                column, row = math.floor(x + dx * share + 0.5), math.floor(y + dy * share + 0.5)
                if 0 <= column < width and 0 <= row < height:
                    for channel in range(4):
                        sums[row, column, channel] += layer[y, x, channel] * np.float32(1 / steps)
                    left, top, right, bottom = min(left, column), min(top, row), max(right, column), max(bottom, row)
            for channel in range(4):
                layer[y, x, channel] = 0
    for y in range(top, bottom + 1):
        for x in range(left, right + 1):
            alpha = sums[y, x, 3]
            if alpha > 0:
                blue, green, red = sums[y, x, 0] / alpha, sums[y, x, 1] / alpha, sums[y, x, 2] / alpha
                _blend(canvas, y, x, 255 * blue, 255 * green, 255 * red, min(alpha / 255, 1.0))
                for channel in range(4):
                    sums[y, x, channel] = 0


@compiled
def draw_shadows(shade: Bytes, lines: Floats, darkness: float) -> None:
    """Darkens a map of the table, where 255 is full light. A line is two ends, a radius and two blurs, in pixels."""
    height, width = shade.shape
    for n in range(len(lines)):
        ax, ay, bx, by, radius, soft_a, soft_b = lines[n]
        dx, dy, reach = bx - ax, by - ay, radius + max(soft_a, soft_b)
        inverse = 1 / (dx * dx + dy * dy + 1e-6)
        for y in range(max(0, int(min(ay, by) - reach)), min(height, int(max(ay, by) + reach) + 1)):
            left, right = _span(y, ax, ay, dx, dy, reach, width)
            for x in range(left, right):
                t = min(max(((x - ax) * dx + (y - ay) * dy) * inverse, 0.0), 1.0)
                soft = soft_a + t * (soft_b - soft_a)
                inside = (radius + soft - math.sqrt((x - ax - t * dx) ** 2 + (y - ay - t * dy) ** 2)) / (2 * soft)
                if inside > 0:
                    shade[y, x] = min(shade[y, x], 255 * (1 - darkness * min(inside, 1.0, 1.5 * radius / soft)))
