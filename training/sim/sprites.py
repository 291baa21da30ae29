"""Cut-out pictures of heaps and of photographed hands, made once for each size of film."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from training.drawn.deck import BACK
from training.drawn.hands import Pose
from training.drawn.paint import blur, floats, to_bytes
from training.drawn.pen import CARD_MM, PX_PER_MM
from training.sim.camera import Matrix
from training.sim.material import Material
from training.sim.seating import Chair
from training.sim.stage import Heap

Pixels = NDArray[np.uint8]

WRIST_BLEND = 0.12
"""The share of a cut-out hand's length over which it fades into the arm."""
BORDER_MM = 4.0
"""Round a card, for the thin shadow that it casts on what lies beneath."""


@dataclass(frozen=True, eq=False)
class Sprite:
    pixels: Pixels
    """Blue, green and red, already multiplied by alpha; and alpha."""
    anchor: complex
    """In pixels from the top left corner."""
    px_per_mm: float

    def placed(self, at: complex, across: complex, down: complex) -> Matrix:
        """From pixel numbers to millimetres, with the anchor at `at` and the sprite's axes along the given ways."""
        across, down = across / self.px_per_mm, down / self.px_per_mm
        corner = at - across * (self.anchor.real - 0.5) - down * (self.anchor.imag - 0.5)
        return np.array([[across.real, down.real, corner.real], [across.imag, down.imag, corner.imag], [0, 0, 1]])

    def shrunk(self, px_per_mm: float) -> "Sprite":
        ratio = px_per_mm / self.px_per_mm
        pixels = cv2.resize(self.pixels, None, fx=ratio, fy=ratio, interpolation=cv2.INTER_AREA)
        return Sprite(np.asarray(pixels, np.uint8), self.anchor * ratio, px_per_mm)


def premultiplied(picture: Pixels) -> Pixels:
    return np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGBA2mRGBA), np.uint8)


def bordered(pixels: Pixels, border: int) -> Pixels:
    return np.asarray(cv2.copyMakeBorder(pixels, border, border, border, border, cv2.BORDER_CONSTANT), np.uint8)


def lay_over(under: Pixels, over: Pixels) -> None:
    """Lays premultiplied pixels on others of the same shape, in place."""
    clear = cv2.bitwise_not(cv2.extractChannel(over, 3))
    cv2.multiply(under, cv2.merge([clear] * 4), dst=under, scale=1 / 255)
    cv2.add(under, over, dst=under)


class Originals:
    """The sharpest sprites, from which those of every size are made."""

    def __init__(self, material: Material, chairs: Sequence[Chair], px_per_mm: float) -> None:
        self._material, self._chairs, self._px_per_mm = material, chairs, px_per_mm
        self.card, self.hand = cache(self._card), cache(self._hand)

    def _card(self, name: str) -> Sprite:
        border = int(BORDER_MM * PX_PER_MM)
        face, options = self._material.card(name), self._material.options
        pixels = bordered(premultiplied(_worn(face, options.rng(name)) if options.worn_cards else face), border)
        card = Sprite(pixels, complex(pixels.shape[1], pixels.shape[0]) / 2, PX_PER_MM).shrunk(1.5 * self._px_per_mm)
        alpha = card.pixels[..., 3]
        alpha[:] = to_bytes(alpha + (255 - alpha) * blur(alpha, 1.1 * card.px_per_mm) * (0.6 / 255))
        return card

    def _hand(self, player: int, pose: Pose) -> Sprite | None:
        person = self._chairs[player].person
        if (picture := self._material.hand(person, pose)) is None:
            return None
        rows, faded = len(picture), picture.copy()
        faded[..., 3] = picture[..., 3] * np.clip(np.arange(rows, 0, -1) / (WRIST_BLEND * rows), 0, 1)[:, None]
        middle = np.flatnonzero(picture[-int(WRIST_BLEND * rows), :, 3] > 128).mean()
        return Sprite(premultiplied(faded), complex(middle, rows * (1 - WRIST_BLEND / 2)), rows / person.hand_mm)


def _worn(face: Pixels, rng: np.random.Generator) -> Pixels:
    """A card that is bowed along its length, with a streak of the lamp across the bow."""
    rows, columns = face.shape[:2]
    y, x = floats(np.mgrid[:rows, :columns])
    along = 2 * y / rows - 1
    bowed = cv2.remap(face, floats(x + rng.normal(0, 0.02) * columns * (along**2 - 0.5)), y, cv2.INTER_LINEAR)
    streak = along - rng.uniform(-1, 1) + rng.normal(0, 0.4) * (x / columns - 0.5)
    glare = (rng.uniform(0, 0.65) * np.exp(-((streak / rng.uniform(0.15, 0.5)) ** 2)))[..., None]
    lit = bowed[..., :3] * (0.94 + rng.normal(0, 0.05) * along)[..., None]
    return np.dstack([to_bytes(lit + (255 - lit) * glare), bowed[..., 3]])


class Sprites:
    def __init__(self, originals: Originals, px_per_mm: float) -> None:
        self._originals, self.px_per_mm = originals, px_per_mm
        self._card = cache(lambda name: originals.card(name).shrunk(px_per_mm))
        self.hand = cache(self._hand)
        self.heap = lru_cache(maxsize=512)(self._heap)

    def _hand(self, player: int, pose: Pose) -> Sprite | None:
        original = self._originals.hand(player, pose)
        return original and original.shrunk(min(self.px_per_mm, original.px_per_mm))

    def _heap(self, heap: Heap) -> Sprite:
        """Built on the heap without its top card, which has usually been drawn already."""
        scale, top = self.px_per_mm, heap[-1]
        reach_mm = max(abs(laid.offset) for laid in heap) + math.hypot(*CARD_MM) / 2 + BORDER_MM
        half = math.ceil(reach_mm * scale)
        card = self._card(top.card if top.face_up else BACK)
        turn = cmath.rect(scale, top.angle)
        matrix = card.placed(top.offset * scale + complex(half - 0.5, half - 0.5), turn, turn * 1j)
        pixels = np.asarray(cv2.warpAffine(card.pixels, matrix[:2], (2 * half, 2 * half)), np.uint8)
        if len(heap) > 1:
            under = self.heap(heap[:-1]).pixels
            under = bordered(under, half - len(under) // 2)
            lay_over(under, pixels)
            pixels = under
        return Sprite(pixels, complex(half, half), scale)
