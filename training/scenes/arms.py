"""Makes many arms out of a few cut-out hands: other skins, builds, bends and sleeves."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from training.drawn.hands import Pose, draw_hand, random_person
from training.scenes.paint import Random, any_colour, clouds, pick, resized, u8
from training.scenes.surfaces import pattern
from vision.frame import Image

ARM_WIDTH, HAND_PX, ARM_PX = 200, 180, 560
# From very pale to very dark, as blue-green-red.
SKINS = np.array([(200, 212, 240), (160, 185, 228), (125, 160, 205), (95, 130, 180), (65, 92, 140), (42, 55, 85)])


@dataclass(frozen=True, eq=False)
class Arm:
    picture: Image
    """With alpha; the fingers point up from the top edge."""
    hand_rows: int
    """The rows above this are hand, the rest forearm."""


def vary_arm(rng: Random, hand: Image, emblems: Sequence[Image]) -> Arm:
    """`hand` has alpha, fingers up and its wrist at the bottom edge."""
    arm = with_forearm(hand, rng.uniform(0.85, 1.2))
    if rng.random() < 0.85:
        arm[..., :3] = other_skin(rng, arm)
    if rng.random() < 0.55:
        put_sleeve(rng, arm, emblems)
    arm, hand_rows = curled(rng, arm) if rng.random() < 0.45 else (arm, HAND_PX)
    return Arm(side_lit(rng, bent(rng, arm[:, :: pick(rng, [1, -1])])), hand_rows)


def drawn_arm(rng: Random) -> Arm:
    """The poses that the cut-outs lack: spread, pinching, pointing and closed."""
    child, left = rng.random(2) < 0.5
    person = random_person(rng, child=bool(child))
    hand = draw_hand(person, pick(rng, list(Pose)), 1.3 if child else 1.0, left=bool(left), arm_mm=340)
    top, wrist = max(0, int(hand.box[1]) - 2), int(hand.box[3])
    picture = hand.image[top:]
    return Arm(side_lit(rng, picture), wrist - top)


def side_lit(rng: Random, arm: Image) -> Image:
    """Shades the arm as a rounded, knobbly thing lit from one side."""
    depth = np.sqrt(cv2.distanceTransform(u8(arm[..., 3] > 128), cv2.DIST_L2, 3))
    depth = cv2.GaussianBlur(depth * 5 + clouds(rng, arm.shape[1], len(arm), 18) * rng.uniform(0, 3), (0, 0), 2)
    down, across = np.gradient(depth)
    light = np.clip(1 + down * rng.normal(0, 0.25) + across * rng.normal(0, 0.3), 0.35, 1.25) * rng.uniform(0.7, 1)
    return np.dstack([u8(arm[..., :3] * light[..., None]), arm[..., 3]])


def with_forearm(hand: Image, build: float = 1) -> Image:
    width = min(ARM_WIDTH - 8, round(hand.shape[1] * HAND_PX / hand.shape[0] * build))
    hand = resized(hand, width, HAND_PX + 8)[:HAND_PX]
    arm = np.zeros((ARM_PX, ARM_WIDTH, 4), np.uint8)
    arm[2:HAND_PX, (ARM_WIDTH - width) // 2 :][:, :width] = hand[2:]
    arm[..., 3] = cv2.GaussianBlur(cv2.erode(arm[..., 3], np.ones((2, 2), np.uint8)), (3, 3), 0)
    wrist = HAND_PX - 6
    middle = float(np.average(np.arange(ARM_WIDTH), weights=arm[wrist, :, 3] + 1e-3))
    rows, columns = np.mgrid[: ARM_PX - wrist, :ARM_WIDTH].astype(np.float32)
    across = (columns - middle) / (1 + 0.5 * rows / len(rows)) + middle
    forearm = cv2.remap(arm, across, np.full_like(rows, wrist), cv2.INTER_LINEAR)
    smooth = np.minimum(rows / 40, 1)[..., None]
    alpha = forearm[..., 3:] / np.float32(255)
    even = cv2.blur(forearm[..., :3] * alpha, (15, 1)) / (cv2.blur(alpha, (15, 1))[..., None] + 1e-3)
    forearm[..., :3] = u8(forearm[..., :3] * (1 - smooth) + even * smooth)
    arm[wrist:] = forearm
    return arm


def other_skin(rng: Random, arm: Image) -> Image:
    palm = arm[HAND_PX // 3 : HAND_PX * 2 // 3]
    own = np.median(palm[palm[..., 3] > 200][:, :3], axis=0)
    tone = rng.uniform(0, 1) ** 1.3 * (len(SKINS) - 1)
    wanted = np.array([np.interp(tone, range(len(SKINS)), channel) for channel in SKINS.T]) * rng.uniform(0.93, 1.07, 3)
    skin = cv2.GaussianBlur(arm[..., :3], (0, 0), rng.uniform(0.3, 1.5)) / own.astype(np.float32)
    roundness = np.minimum(cv2.distanceTransform(u8(arm[..., 3] > 128), cv2.DIST_L2, 3) / rng.uniform(4, 20), 1)
    light = (1 + clouds(rng, ARM_WIDTH, ARM_PX, 7) * 0.07) * (1 - (1 - roundness) ** 2 * rng.uniform(0, 0.45))
    return u8(skin ** np.float32(rng.uniform(0.6, 1.4)) * wanted.astype(np.float32) * light[..., None])


def put_sleeve(rng: Random, arm: Image, emblems: Sequence[Image]) -> None:
    cuff = HAND_PX + int(pick(rng, [rng.uniform(-22, 15), rng.uniform(0, 150)]))
    ground = any_colour(rng, 0, pick(rng, [90, 255]))
    cloth = pattern(rng, emblems, ground, pick(rng, [ground, ground, any_colour(rng)]), int(rng.integers(10, 40)))
    folds = 1 + clouds(rng, ARM_WIDTH, ARM_PX - cuff, 14)[..., None] * 0.13
    arm[cuff:, :, :3] = u8(resized(cloth, ARM_WIDTH, ARM_PX - cuff) * folds)
    arm[cuff:, :, 3] = cv2.dilate(arm[cuff:, :, 3], np.ones((1, int(rng.integers(5, 35))), np.uint8))


def curled(rng: Random, arm: Image) -> tuple[Image, int]:
    """Fingers bent down, as in a grip or a fist, look shorter and darker from above."""
    knuckles = HAND_PX * 45 // 100
    length = int(knuckles * rng.uniform(0.25, 0.8))
    fingers = resized(arm[:knuckles], ARM_WIDTH, length)
    fingers[..., :3] = u8(fingers[..., :3] * np.linspace(rng.uniform(0.55, 1), 1, length)[:, None, None])
    return np.vstack([fingers, arm[knuckles:]]), HAND_PX - knuckles + length


def bent(rng: Random, arm: Image) -> Image:
    height = len(arm)
    rows, columns = np.mgrid[:height, :ARM_WIDTH].astype(np.float32)
    sway = clouds(rng, ARM_WIDTH, height, 6) * rng.uniform(1, 7)
    sweep = np.maximum(0, 1 - rows / HAND_PX) ** 2 * np.float32(rng.normal(0, 20))
    reach = np.abs(clouds(rng, ARM_WIDTH, height, 8)) * np.maximum(0, 1 - rows / HAND_PX) * rng.uniform(0, 25)
    return u8(cv2.remap(np.ascontiguousarray(arm), columns + sway + sweep, rows - reach, cv2.INTER_LINEAR))
