"""Cut-out pictures of heaps, arms and heads, made once for each size of film."""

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
from training.drawn.paint import blur, to_bytes
from training.drawn.pen import CARD_MM, PX_PER_MM
from training.drawn.skeleton import WRIST
from training.drawn.tables import HEAD_MM, draw_head
from training.sim.camera import Matrix
from training.sim.material import Material
from training.sim.seating import Chair
from training.sim.stage import Heap

Pixels = NDArray[np.uint8]

FINGERTIPS = 0.88
"""How far from the wrist an arm is held by its track, in hand lengths."""
LONGEST_ARM_MM = 2600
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
        self.card, self.arm, self.head = cache(self._card), cache(self._arm), cache(self._head)

    def _card(self, name: str) -> Sprite:
        border = int(BORDER_MM * PX_PER_MM)
        pixels = bordered(premultiplied(self._material.card(name)), border)
        card = Sprite(pixels, complex(pixels.shape[1], pixels.shape[0]) / 2, PX_PER_MM).shrunk(1.5 * self._px_per_mm)
        alpha = card.pixels[..., 3]
        alpha[:] = to_bytes(alpha + (255 - alpha) * blur(alpha, 1.1 * card.px_per_mm) * (0.6 / 255))
        return card

    def _arm(self, player: int, pose: Pose) -> Sprite:
        person = self._chairs[player].person
        hand = self._material.hand(person, pose, self._px_per_mm)
        fingertips = complex(*hand.landmarks[WRIST]) - 1j * FINGERTIPS * person.hand_mm * hand.px_per_mm
        return Sprite(premultiplied(hand.image), fingertips, hand.px_per_mm)

    def _head(self, player: int) -> Sprite:
        person = self._chairs[player].person
        pixels = draw_head(person.sleeve or (150, 110, 60), np.random.default_rng(person.seed))
        return Sprite(premultiplied(pixels), complex(pixels.shape[1], HEAD_MM[0]) / 2, 1.0)


class Sprites:
    def __init__(self, originals: Originals, px_per_mm: float) -> None:
        self._originals, self._px_per_mm = originals, px_per_mm
        self._card = cache(lambda name: originals.card(name).shrunk(px_per_mm))
        self.limb = cache(self._limb)
        self.heap = lru_cache(maxsize=512)(self._heap)

    def _limb(self, player: int, pose: Pose | None) -> Sprite:
        """An arm, or with no pose a head, drawn out so that it reaches the picture's edge from anywhere."""
        original = self._originals.head(player) if pose is None else self._originals.arm(player, pose)
        short = original.shrunk(min(self._px_per_mm, original.px_per_mm))
        end = short.pixels[-int(110 * short.px_per_mm) : -1]
        more = np.pad(end, ((0, int(LONGEST_ARM_MM * short.px_per_mm)), (0, 0), (0, 0)), "symmetric")[len(end) :]
        return Sprite(np.vstack([short.pixels[:-1], more]), short.anchor, short.px_per_mm)

    def _heap(self, heap: Heap) -> Sprite:
        """Built on the heap without its top card, which has usually been drawn already."""
        scale, top = self._px_per_mm, heap[-1]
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
