"""A camera and microphone over a table at which a test lays cards, shouts and slaps.

Its clock moves only as its frames are taken, so a busy machine slows it down and never makes it drop one.
"""

import math
import threading
import time
from collections import deque
from functools import cache

import cv2
import numpy as np

from snapref.capture import DeviceFailed, Recovered
from snapref.capture.live import SourceStatus
from snapref.errors import Problem
from snapref.sound import Block
from training.drawn import sounds
from training.drawn.deck import Brand, draw_card
from training.drawn.hands import Person, Pose, draw_hand
from training.drawn.skeleton import MIDDLE_KNUCKLE
from training.drawn.tables import draw_table
from training.drawn.voices import load_voice
from vision.frame import Frame

WIDTH, HEIGHT, CARD_PX, FPS, RATE = 800, 450, 64, 25, sounds.RATE
SKIN = (120, 150, 205)


class Puppet:
    def __init__(self):
        self._rng = np.random.default_rng(0)
        self._cloth = draw_table("baize", (HEIGHT, WIDTH), self._rng)
        self._room = 0.002 * sounds.room_noise(self._rng)
        self.clear()
        self._acts = deque()
        self._events = deque()
        self._sound = np.zeros(0, np.float32)
        self._problem = None
        self.frame = None
        self.ended = True
        self.opened_with = []

    # What the family does.

    def clear(self):
        self._table = self._cloth.copy()

    def switch_off_the_light(self):
        self._table = self._table // 25

    def lay(self, card, at, arm_from=None):
        if not arm_from:
            self._acts.append(lambda: self._put(card, at))
            return
        self._reach(arm_from, at, np.linspace(0.1, 1, 6))
        self._acts.append(lambda: self._put(card, at) or self._with_arm(arm_from, at))
        self._reach(arm_from, at, np.linspace(0.9, 0.1, 6))

    def shout(self, voice, takes=(0, 1, 2)):
        for take in takes:
            self._acts.extend([None] * 12 + [lambda take=take: self.make_sound(load_voice(voice)["snap"][take])])
            self._acts.extend([None] * 16)

    def slap(self, arm_from, sound_late_frames, at=(0.5, 0.5)):
        self._acts.extend([None] * 10)
        self._reach(arm_from, at, np.linspace(0.2, 1, 5))
        for frame in range(1, 20):
            self._acts.append(lambda frame=frame: self._rest(arm_from, at, sounds_now=frame == sound_late_frames))

    def then(self, *acts):
        """Does one in each frame. None does nothing."""
        self._acts.extend(acts)

    @property
    def is_busy(self):
        return bool(self._acts)

    def make_sound(self, samples):
        self._sound = 0.4 * samples

    def unplug(self):
        self._problem = Problem("camera", "The camera has gone.", "Plug it in again.", kind="unplugged")
        self._events.append(DeviceFailed(self.now(), self._problem))

    def plug_in(self):
        self._problem = None
        self._events.append(Recovered(self.now(), "camera"))

    def wait(self, seconds):
        """Lets that much time pass at the table, as fast as it can be taken."""
        passed = threading.Event()
        self._acts.extend([None] * round(seconds * FPS) + [passed.set])
        assert passed.wait(120)

    # What snapref sees of it: the methods of LiveSource.

    def open(self, camera=None, mics=(), *, start=0.0, sharp=False, on_event=None):
        assert self.ended, "the camera is still in use"
        self.opened_with.append((camera, tuple(mics)))
        self._start, self._frames, self._channels, self.ended = start, 0, max(1, len(mics)), False
        self._on_event = on_event
        self._events.clear()
        return self

    def now(self):
        return self._start + self._frames / FPS

    def get(self, timeout=None):
        if self.ended:
            return None
        if not self._events:
            if not self._acts:
                time.sleep(1 / FPS)
            self._next_frame()
        event = self._events.popleft()
        if self._on_event:
            self._on_event(event)
        return event if not self._on_event or isinstance(event, Frame) else None

    def status(self):
        problems = (self._problem,) if self._problem else ()
        return SourceStatus(problems, "Puppet", ("Puppet",), FPS, (-30.0,) * self._channels, 0)

    def use_camera(self, camera, *, sharp=False):
        self.opened_with.append((camera, self.opened_with[-1][1]))

    def use_mics(self, mics):
        self.opened_with.append((self.opened_with[-1][0], tuple(mics)))
        self._channels = len(mics)

    def close(self):
        self.ended, self.frame = True, None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _next_frame(self):
        act = self._acts.popleft() if self._acts else None
        picture = act() if act else None
        t, count = self.now(), RATE // FPS
        samples = self._room.take(np.arange(count) + self._frames * count, mode="wrap")
        played, self._sound = self._sound[:count], self._sound[count:]
        samples[: len(played)] += played
        self._frames += 1
        if not self._problem:
            self.frame = Frame.of(t, self._table if picture is None else picture)
            self._events.append(self.frame)
        self._events.append(Block(t, np.tile(samples.astype(np.float32)[:, None], self._channels), RATE))

    def _put(self, card, at):
        face = draw_card(card, Brand())
        face = cv2.resize(face, (CARD_PX, round(CARD_PX * 88 / 63)), interpolation=cv2.INTER_AREA)
        left, top = round(at[0] * WIDTH - face.shape[1] / 2), round(at[1] * HEIGHT - face.shape[0] / 2)
        table = self._table.copy()
        under, alpha = table[top : top + face.shape[0], left : left + face.shape[1]], face[..., 3:] / 255
        under[:] = alpha * face[..., :3] + (1 - alpha) * under
        self._table = table

    def _reach(self, start, end, shares):
        for share in shares:
            hand = np.add(start, np.subtract(end, start) * share)
            self._acts.append(lambda hand=hand: self._with_arm(start, hand))

    def _rest(self, arm_from, at, sounds_now):
        if sounds_now:
            self.make_sound(2 * sounds.slap(self._rng))
        return self._with_arm(arm_from, at)

    def _with_arm(self, start, hand):
        """The table with an arm that comes in at `start`, and has its knuckles at `hand`."""
        start, hand = (np.multiply(point, (WIDTH, HEIGHT)) for point in (start, hand))
        forward, drawn = hand - start, _drawn_arm()
        knuckle = drawn.landmarks[MIDDLE_KNUCKLE, :2]
        place = cv2.getRotationMatrix2D(knuckle.tolist(), math.degrees(math.atan2(-forward[0], -forward[1])), 1)
        place[:, 2] += hand - knuckle
        arm = cv2.warpAffine(drawn.image, place, (WIDTH, HEIGHT))
        return np.where(arm[..., 3:] > 127, arm[..., :3], self._table)


@cache
def _drawn_arm():
    return draw_hand(Person(SKIN, hand_mm=150), Pose.FLAT, CARD_PX / 63, arm_mm=500)
