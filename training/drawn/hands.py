"""Hands with forearms and sleeves, seen from above: a relief is built round the joints, then coloured and lit."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from training.drawn.paint import (
    SUBPIXEL_BITS,
    Colour,
    Floats,
    any_colour,
    blur,
    fixed_point,
    floats,
    mix,
    smooth_noise,
    to_bytes,
)
from training.drawn.skeleton import ADULT_HAND_MM, Pose, joints

__all__ = ["Hand", "Person", "Pose", "draw_hand", "random_person"]

SKIN_TONES = ((186, 200, 238), (156, 180, 226), (124, 158, 206), (92, 128, 180), (64, 94, 142), (42, 58, 88))
FINGER_RADII_MM = ((11.5, 10.0, 8.6, 7.4), (11.5, 10.2, 8.8, 7.6), (11.0, 9.6, 8.2, 7.2), (10.0, 8.5, 7.4, 6.4))
THUMB_RADII_MM = (16.0, 13.0, 10.8, 8.6)
ARM_PROFILE_MM = ((0, 27), (22, 26.5), (70, 30), (150, 39), (220, 43), (280, 41), (380, 47), (1000, 50))
"""Half the arm's width at distances from the wrist."""
MARGIN_MM = 6.0


@dataclass(frozen=True)
class Person:
    skin: Colour
    hand_mm: float = ADULT_HAND_MM
    """From wrist to fingertip: 120 at five years old."""
    plumpness: float = 1.0
    age: float = 0.4
    """From 0, smooth, to 1, with tendons, veins and deep creases."""
    sleeve: Colour | None = None
    stripes: Colour | None = None
    cuff_mm: float = 40.0
    """How far from the wrist the sleeve starts."""
    varnish: Colour | None = None
    wristband: Colour | None = None
    seed: int = 0


@dataclass(frozen=True)
class Hand:
    """The fingers point up and the arm leaves by the bottom edge."""

    image: NDArray[np.uint8]
    """Blue, green, red and alpha; not premultiplied."""
    landmarks: Floats
    """21 points in pixels, ordered as in `skeleton`."""
    box: tuple[float, float, float, float]
    """Left, top, right and bottom of the hand without the arm."""
    px_per_mm: float


def random_person(rng: np.random.Generator, child: bool | None = None) -> Person:
    child = bool(rng.random() < 0.5) if child is None else child
    tone = rng.uniform(0, len(SKIN_TONES) - 1)
    blue, green, red = (np.interp(tone, range(len(SKIN_TONES)), band) for band in zip(*SKIN_TONES, strict=True))
    return Person(
        skin=(float(blue * rng.uniform(0.93, 1.1)), float(green * rng.uniform(0.97, 1.03)), float(red)),
        hand_mm=rng.uniform(120, 160) if child else rng.uniform(165, 200),
        plumpness=rng.uniform(1.0, 1.14) if child else rng.uniform(0.9, 1.08),
        age=rng.uniform(0, 0.15) if child else rng.uniform(0.25, 1),
        sleeve=any_colour(rng) if rng.random() < 0.7 else None,
        stripes=any_colour(rng) if rng.random() < 0.25 else None,
        cuff_mm=rng.uniform(5, 60) if rng.random() < 0.7 else rng.uniform(100, 300),
        varnish=any_colour(rng) if rng.random() < 0.12 else None,
        wristband=any_colour(rng) if rng.random() < 0.2 else None,
        seed=int(rng.integers(2**31)),
    )


def draw_hand(
    person: Person, pose: Pose, px_per_mm: float = 1.2, *, left: bool = False, arm_mm: float = 300.0, take: int = 0
) -> Hand:
    """Draws the back of a hand and `arm_mm` of its arm. Each `take` holds the pose a little differently."""
    rng = np.random.default_rng([person.seed, take])
    size = person.hand_mm / ADULT_HAND_MM
    points = joints(pose, rng)
    sheet = _Sheet(points, arm_mm / size, px_per_mm * size)
    height, inside = _relief(sheet, points, person)
    rows, columns = np.nonzero(inside[: int(sheet.origin[1])] > 0)
    colour = _skin(sheet, points, person, inside, rng)
    colour, height, inside, gloss = _dress(sheet, person, colour, height, inside, rng)
    alpha = 255 * np.clip(inside * sheet.scale + 0.5, 0, 1)
    image = to_bytes(np.dstack([_light(sheet, colour, height, gloss, rng), alpha]))
    landmarks = sheet.pixels(points)
    first, last = float(columns.min()), float(columns.max())
    if left:
        edge = image.shape[1] - 1
        image, first, last = np.ascontiguousarray(image[:, ::-1]), edge - last, edge - first
        landmarks[:, 0] = edge - landmarks[:, 0]
    return Hand(image, landmarks, (first, float(rows.min()), last, float(sheet.origin[1])), px_per_mm)


class _Sheet:
    """The picture being drawn, addressed in the skeleton's millimetres."""

    def __init__(self, points: Floats, arm_mm: float, scale: float) -> None:
        low = np.minimum(points[:, :2].min(axis=0) - 16, -58) - MARGIN_MM
        right = max(points[:, 0].max() + 14, 58) + MARGIN_MM
        self.scale = scale
        self.origin = floats(-low * scale)
        self.shape = (int((arm_mm - low[1]) * scale), int((right - low[0]) * scale))
        self.x = floats((np.arange(self.shape[1]) - self.origin[0]) / scale)[None, :]
        self.y = floats((np.arange(self.shape[0]) - self.origin[1]) / scale)[:, None]

    def pixels(self, points: ArrayLike) -> Floats:
        return floats(floats(points)[..., :2] * self.scale + self.origin)

    def window(self, points: Floats, reach_mm: float) -> tuple[slice, slice]:
        low = np.maximum(self.pixels(points.min(axis=0) - reach_mm), 0).astype(int)
        high = self.pixels(points.max(axis=0) + reach_mm).astype(int) + 1
        return slice(low[1], high[1]), slice(low[0], high[0])

    def strokes(self, lines: list[Floats], width_mm: float, soft_mm: float) -> Floats:
        ink = np.zeros(self.shape, np.uint8)
        width = width_mm * self.scale
        paths = [fixed_point(self.pixels(line)) for line in lines]
        cv2.polylines(ink, paths, False, (255,), max(1, round(width)), cv2.LINE_AA, SUBPIXEL_BITS)
        return floats(blur(ink, soft_mm * self.scale) * (min(width, 1) / 255))

    def arm_width(self) -> Floats:
        along, half = zip(*ARM_PROFILE_MM, strict=True)
        return blur(np.interp(self.y, along, half), 8 * self.scale)


def _digits(points: Floats) -> list[Floats]:
    return [points[first : first + 4] for first in range(1, 21, 4)]


def _relief(sheet: _Sheet, points: Floats, person: Person) -> tuple[Floats, Floats]:
    """The skin's height, and how far inside the outline each pixel is, both in millimetres."""
    inside = _palm_and_arm(sheet, points, person.plumpness)
    depth = np.clip(inside / 36, 0, 1)
    height = blur(np.sqrt(depth * (2 - depth)) * 29, 2.5 * sheet.scale)
    palm = blur(inside > 5, 3 * sheet.scale)
    for digit, radii in zip(_digits(points), (THUMB_RADII_MM, *FINGER_RADII_MM), strict=True):
        for bone in range(3):
            ends = digit[bone : bone + 2]
            near, far = (radius * person.plumpness for radius in radii[bone : bone + 2])
            rows, columns = sheet.window(ends, near + 2)
            x, y = sheet.x[:, columns] - ends[0, 0], sheet.y[rows] - ends[0, 1]
            dx, dy, dz = ends[1] - ends[0]
            along = np.clip((x * dx + y * dy) / (dx * dx + dy * dy + 1e-3), 0, 1)
            away = np.hypot(x - along * dx, y - along * dy)
            radius = near + (far - near) * along - 2.2 * along * (1 - along)
            top = ends[0, 2] + dz * along + 0.8 * np.sqrt(np.maximum(radius**2 - away**2, 0))
            height[rows, columns] = np.maximum(height[rows, columns], np.where(away < radius + 1, top, 0))
            inside[rows, columns] = np.maximum(inside[rows, columns], radius - away)
    height += (blur(height, 4 * sheet.scale) - height) * palm * (1 - 0.3 * person.age)
    tendons = [floats([digit[0] * 0.3, digit[0]]) for digit in _digits(points)[1:]]
    height += sheet.strokes(tendons, 3, 2.2) * 2 * person.age
    return height, inside


def _palm_and_arm(sheet: _Sheet, points: Floats, plumpness: float) -> Floats:
    thumb, index, middle, ring, little = (digit[:, :2] for digit in _digits(points))
    webs = [digit[0] + 0.36 * (digit[1] - digit[0]) for digit in (index, middle, ring, little)]
    thumb_web = 0.55 * thumb[1] + 0.25 * thumb[2] + 0.2 * index[0]
    outline = [(-26, 8), thumb[0] - (14, 0), thumb[1] - (7, 0), thumb_web, (-37, -72), index[0] - (10, 0), *webs]
    outline += [little[0] + (10, 0), (42, -52), (37, -22), (26, 8)]
    mask = np.zeros(sheet.shape, np.uint8)
    cv2.fillPoly(mask, [fixed_point(sheet.pixels(np.array(outline)))], (1,), shift=SUBPIXEL_BITS)
    mask |= (np.abs(sheet.x) < sheet.arm_width() * plumpness) & (sheet.y > -12)
    rounded = (blur(mask, 4 * sheet.scale) > 0.5).astype(np.uint8)
    distance = floats(cv2.distanceTransform(rounded, cv2.DIST_L2, 5))
    return floats(blur(np.where(rounded, distance - 0.5, -1), 0.9) / sheet.scale)


def _skin(sheet: _Sheet, points: Floats, person: Person, inside: Floats, rng: np.random.Generator) -> Floats:
    digits, skin = _digits(points), floats(person.skin)
    knuckles = [floats([joint, joint + 0.1]) for digit in digits for joint in digit[:3]]
    flush = 0.55 * sheet.strokes(knuckles, 11, 3) + 0.16 * smooth_noise(rng, sheet.shape, 14 * sheet.scale)
    flush += 0.45 * np.clip((-sheet.y - 80) / 90, 0, 1) + 0.45 * np.clip(1 - inside / 5, 0, 1)
    colour = mix(floats(np.broadcast_to(skin, (*sheet.shape, 3))), skin * (0.8, 0.77, 0.93), flush)
    veins = [_wander(digit[0, :2] * 0.85 + 8, rng) for digit in digits[1:4]]
    colour = mix(colour, skin * (0.92, 0.86, 0.78), sheet.strokes(veins, 2.5, 1.6) * 0.55 * person.age)
    colour = mix(
        colour, skin * (0.55, 0.54, 0.66), sheet.strokes(_creases(digits, rng), 0.6, 0.4) * (0.3 + person.age / 3)
    )
    thumb_tucked = digits[0][3, 0] > digits[1][0, 0] - 20
    nails = [nail for digit in digits[int(thumb_tucked) :] if (nail := _nail(digit)) is not None]
    colour = mix(colour, skin * (0.62, 0.6, 0.76), sheet.strokes(nails, 10, 0.5) * 0.6)
    natural = 0.55 * skin + 0.45 * floats((186, 182, 226))
    colour = mix(colour, person.varnish or natural, sheet.strokes(nails, 8, 0.5))
    grain = smooth_noise(rng, sheet.shape, 1.5) * 0.014 + smooth_noise(rng, sheet.shape, 4 * sheet.scale) * 0.012
    return floats(colour * (1 + grain * (1 + person.age))[..., None])


def _wander(start: Floats, rng: np.random.Generator) -> Floats:
    return floats(np.linspace(start, (start[0] * 0.4, 60), 8) + rng.normal(0, 3, (8, 2)))


def _creases(digits: list[Floats], rng: np.random.Generator) -> list[Floats]:
    lines = [floats([(-20, y + rng.normal()), (0, y + 2), (20, y + rng.normal())]) for y in (-2, 5)]
    for digit in digits:
        for joint, offsets in ((1, (-3.5, -1, 1.2, 3.6)), (2, (-1.2, 1.2))):
            step = (digit[joint + 1] - digit[joint])[:2]
            if step[1] > 0:
                continue
            forward = step / (np.linalg.norm(step) + 1e-3)
            across = floats((forward[1], -forward[0])) * rng.uniform(4, 6)
            for offset in offsets:
                middle = digit[joint, :2] + forward * offset
                lines.append(floats([middle - across, middle + forward * offset * 0.35, middle + across]))
    return lines


def _nail(digit: Floats) -> Floats | None:
    """The line along a nail, unless the fingertip is curled out of sight."""
    step = (digit[3] - digit[2])[:2]
    if np.linalg.norm(step) < 7 or step[1] > 0:
        return None
    return floats([digit[3, :2] - 0.2 * step, digit[3, :2] + 0.07 * step])


def _dress(
    sheet: _Sheet, person: Person, colour: Floats, height: Floats, inside: Floats, rng: np.random.Generator
) -> tuple[Floats, Floats, Floats, Floats]:
    """Adds the wristband and the sleeve. Returns colour, height, distance inside the outline and glossiness."""
    curved_y = sheet.y - sheet.x**2 / 260
    if person.wristband is not None:
        band = np.clip(7 - np.abs(curved_y - 18), 0, 1) * (inside > 0)
        colour, height = mix(colour, person.wristband, band), floats(height + 2 * band)
    if person.sleeve is None:
        return colour, height, inside, np.ones(sheet.shape, np.float32)
    up = curved_y - person.cuff_mm
    folds = smooth_noise(rng, sheet.shape, 55 * sheet.scale, 17 * sheet.scale)
    loose = np.clip((up - 22) / 22, 0, 1)
    half = sheet.arm_width() * person.plumpness + 2.5 + loose * (5 + 1.4 * folds)
    within = np.minimum(half - np.abs(sheet.x), up)
    cover = np.clip(within * sheet.scale + 0.5, 0, 1)
    ribs = 0.25 * np.sin(sheet.x * 1.7) * (1 - loose)
    cloth_height = 35 * np.sqrt(np.clip(1 - (sheet.x / half) ** 2, 0, 1)) + 2 * folds * loose + ribs
    cloth = floats(person.sleeve) * (1 + 0.035 * smooth_noise(rng, sheet.shape, 1.5))[..., None]
    if person.stripes is not None:
        cloth = mix(floats(cloth), person.stripes, np.clip(4 * np.sin((up + 2 * folds) / 5), 0, 1) * loose)
    height = floats(height + (cloth_height - height) * cover)
    return mix(colour, cloth, cover), height, floats(np.maximum(inside, within)), floats(1 - cover)


def _light(sheet: _Sheet, colour: Floats, height: Floats, gloss: Floats, rng: np.random.Generator) -> Floats:
    height = blur(height, 0.9 * sheet.scale)
    slope_y, slope_x = np.gradient(height * sheet.scale)
    lamp_x, lamp_y = (float(lean) for lean in rng.normal(0, 0.22, 2))
    facing = (1 - lamp_x * slope_x - lamp_y * slope_y) / np.sqrt(
        (1 + slope_x**2 + slope_y**2) * (1 + lamp_x**2 + lamp_y**2)
    )
    facing = np.clip(facing, 0, 1)
    hollow = np.clip((blur(height, 3 * sheet.scale) - height) / 9, 0, 0.3)
    shade = (0.56 + 0.44 * facing) * (1 - hollow)
    # Light that has travelled under the skin keeps its shadows red.
    warmth = (1 - shade) * gloss * 0.16
    lit = colour * np.dstack([shade - 0.3 * warmth, shade - 0.2 * warmth, shade + warmth])
    return floats(lit + (13 * facing**16 * gloss)[..., None])
