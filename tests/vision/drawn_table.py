"""A table on which a test moves drawn cards and arms by script. Places are in pixels, which are also millimetres."""

from functools import cache
from math import inf

import cv2
import numpy as np

from training.drawn.deck import draw_card, random_brand
from training.drawn.hands import Person, Pose, draw_hand
from training.drawn.tables import draw_table
from vision.cards import CardReader
from vision.evidence import TablePoint
from vision.frame import Frame
from vision.perception import TablePerception

WIDTH, HEIGHT, FPS = 960, 540, 30
CARD_WIDTH = 63
SHRINK = 3
"""Pixels to one of the working frame."""
MIDDLE = (480, 270)
SOUTH, EAST, NORTH, WEST = 0, 90, 180, 270
"""Where an arm comes from, in degrees."""


@cache
def _card(name, scale):
    card = draw_card(name, random_brand(np.random.default_rng(3)))
    image = cv2.resize(card, (round(CARD_WIDTH * scale), round(88 * scale)), interpolation=cv2.INTER_AREA)
    return image, (image.shape[1] / 2, image.shape[0] / 2)


@cache
def _arm():
    hand = draw_hand(Person(skin=(120, 150, 205), sleeve=(150, 70, 30)), Pose.FLAT, 1.0, arm_mm=700)
    left, top, right, _ = hand.box
    return hand.image, ((left + right) / 2, top)


@cache
def _top(name):
    return draw_table(name, (HEIGHT, WIDTH), np.random.default_rng(1))


def towards(at, side, distance):
    """The place so far from another, in the direction of a player."""
    return at[0] + distance * np.sin(np.radians(side)), at[1] + distance * np.cos(np.radians(side))


def in_working_frame(at):
    return TablePoint(at[0] / SHRINK, at[1] / SHRINK)


class DrawnTable:
    """A path is a list of times and places, between which a thing moves evenly. Later things lie on earlier ones."""

    def __init__(self, top="pine"):
        self._top, self._cards, self._arms = _top(top), [], []

    def card(self, name, *path, turn=0, scale=1, since=-inf, until=inf):
        self._cards.append((_card(name, scale), path, turn, since, until))

    def arm(self, side, *path, shadow_only=False):
        """The path is of its fingertips."""
        self._arms.append((path, side, shadow_only))

    def lies(self, name, at=MIDDLE, **options):
        self.card(name, (0, at), **options)

    def flip(self, t, name, at=MIDDLE, side=SOUTH, turn=0, until=inf):
        """A card that is carried in, and lands at `t`."""
        away = towards(at, side, 420)
        self.card(name, (t - 0.3, away), (t, at), turn=turn, since=t - 0.3, until=until)
        self.arm(
            side,
            (t - 0.3, towards(away, side, 32)),
            (t, towards(at, side, 32)),
            (t + 0.1, towards(at, side, 32)),
            (t + 0.4, away),
        )

    def slap(self, t, side=SOUTH, at=MIDDLE, stays=0.6, **options):
        """A hand that stops dead on the card at `t`, from 2 m/s."""
        away, on = towards(at, side, 520), towards(at, side, -70)
        self.arm(side, (t - 0.295, away), (t, on), (t + stays, on), (t + stays + 0.4, away), **options)

    def drag_away(self, t, name, at=MIDDLE, side=SOUTH, turn=0):
        """A card that has lain there from the start, and is slid off the table from `t`."""
        away, on = towards(at, side, 560), towards(at, side, -40)
        self.card(name, (t, at), (t + 0.7, away), turn=turn)
        self.arm(side, (t - 0.8, away), (t - 0.4, on), (t, on), (t + 0.7, towards(away, side, -40)))

    def picture(self, t):
        picture = self._top.copy()
        for sprite, path, turn, since, until in self._cards:
            if since <= t < until:
                _paste(picture, sprite, _place(path, t), turn)
        for path, side, shadow_only in self._arms:
            if path[0][0] <= t <= path[-1][0]:
                _paste(picture, _arm(), _place(path, t), side, shadow_only)
        return picture

    def frames(self, seconds, alter=lambda picture, t: picture):
        return (Frame.of(n / FPS, alter(self.picture(n / FPS), n / FPS)) for n in range(round(seconds * FPS)))

    def watch(self, seconds, **options):
        return watch(self.frames(seconds), **options)


def perception(**options):
    return TablePerception(CardReader(), **{"card_width": CARD_WIDTH / WIDTH, "watch_hands": True} | options)


def watch(frames, **options):
    """All the evidence of these frames."""
    watching = perception(**options)
    return [each for frame in frames for each in watching.see(frame)]


def only(evidence, *kinds):
    return [each for each in evidence if isinstance(each, kinds)]


def card_of(evidence):
    return max(evidence.top.probs, key=evidence.top.probs.get)


def _place(path, t):
    times, places = zip(*path, strict=True)
    return [np.interp(t, times, axis) for axis in zip(*places, strict=True)]


def _paste(picture, sprite, at, turn, shadow_only=False):
    image, anchor = sprite
    move = cv2.getRotationMatrix2D(anchor, turn, 1)
    move[:, 2] += np.subtract(at, anchor)
    placed = cv2.warpAffine(image, move, (WIDTH, HEIGHT))
    left, top, width, height = cv2.boundingRect(placed[..., 3].copy())
    window = np.s_[top : top + height, left : left + width]
    if width:
        alpha = placed[window][..., 3:].astype(np.float32) / 255
        if shadow_only:
            picture[window] = picture[window] * (1 - 0.45 * cv2.blur(alpha, (9, 9))[..., None])
        else:
            picture[window] = picture[window] * (1 - alpha) + placed[window][..., :3] * alpha
