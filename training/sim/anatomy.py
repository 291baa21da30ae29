"""A seated person as capsules: fingers, arms with elbows, and a torso and head that lean after the hands."""

import cmath
import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from training.drawn.hands import FINGER_RADII_MM, THUMB_RADII_MM
from training.drawn.paint import Colour, Floats, any_colour, floats
from training.drawn.skeleton import ADULT_HAND_MM, Pose, joints
from training.drawn.tables import HAIR_COLOURS
from training.sim import raster
from training.sim.motion import Place, unit
from training.sim.options import Options
from training.sim.seating import Chair
from training.sim.stage import Limb

# An adult's, in millimetres. Other people are scaled by the length of their hand.
UPPER_ARM_MM, FOREARM_MM, HALF_SHOULDERS_MM = 300.0, 255.0, 170.0
FINGERTIPS = 0.88
"""How far from the wrist an arm is held by its track, in hand lengths."""
TRACK_ABOVE_TOUCH_MM = 6.0
"""A hand whose track is this high touches the table."""
FURTHEST_LEAN_MM = 240.0
"""Beyond this a player gets up, and the hips follow."""

_BONES = [(first + bone, first + bone + 1) for first in range(1, 21, 4) for bone in range(3)]
_PALM = [(21, 5), (0, 9), (0, 13), (22, 17), (0, 1)]
_WRIST_SIDES = floats([(-9, 0, 0), (10, 0, 0)])
_HAND_ENDS = np.array(_BONES + _PALM)
_JOINT_RADII = floats([22, *THUMB_RADII_MM, *np.ravel(FINGER_RADII_MM), 18, 17])
_JOINT_RADII[5:21:4] += 2.5
HAND_CAPSULES, ARM_CAPSULES = len(_HAND_ENDS), 4


@dataclass(frozen=True)
class Arm:
    """Where one arm's joints are: x, y and height in millimetres."""

    wrist: Floats
    elbow: Floats
    axes: Floats
    """Rows: the directions of the hand's right, of the way back to its wrist, and of its back."""
    palm: Floats


@dataclass(frozen=True)
class Posture:
    capsules: Floats
    """As `raster` lays them out, but on the table: first each hand with its arm, then the torso and the head."""
    arms: tuple[Arm, ...]


ArmState = tuple[Place, Pose, Pose, float]


class Anatomy:
    """The body behind a player's `arms`, of which the first flips, and `head`."""

    def __init__(self, chair: Chair, arms: tuple[Limb, Limb], head: Limb, options: Options) -> None:
        self.chair, self.limbs, self._head = chair, arms, head
        rng = options.rng(f"anatomy {head.player}")
        self._size = chair.person.hand_mm / ADULT_HAND_MM
        self._elbows_out = 0.0 if options.straight_arms else rng.uniform(0.25, 1.5) * (1 + options.small_table)
        self._stretch = 0.995 if options.straight_arms else rng.uniform(0.8, 0.97)
        self._wrist_follows, self._cocking = rng.uniform(0.4, 1.0), rng.uniform(0, 0.004)
        self._shoulder_z = head.rest.z - 170 * self._size
        self._hands = {pose: self._hand(pose, rng) for pose in Pose}
        self._cuff = min(chair.person.cuff_mm / FOREARM_MM, 0.95) if chair.person.sleeve else 0.95
        self._dressed = self._dress(rng)
        self._posture = lru_cache(maxsize=8)(self._pose)

    def at(self, t: float) -> Posture:
        """The same object is returned for as long as the player keeps still."""
        states = tuple((limb.track.at(t), *limb.changing_pose(t)) for limb in self.limbs)
        return self._posture(states, self._head.track.at(t))

    def _hand(self, pose: Pose, rng: np.random.Generator) -> Floats:
        """The joints, with the wrist over the origin and the lowest of them on the table."""
        points = joints(pose, rng, depth=0.9)
        points = np.vstack([points, points[0] + _WRIST_SIDES])
        points[1:5, 2] = np.linspace(points[1, 2], points[5:21, 2].min() + 2, 4)
        points[:, 2] -= (points[:, 2] - 0.7 * _JOINT_RADII).min()
        return floats(points * self._size)

    def _dress(self, rng: np.random.Generator) -> Floats:
        person, plump = self.chair.person, self.chair.person.plumpness
        shirt, skin = person.sleeve or any_colour(rng), floats(person.skin)
        stripe_mm, loose = rng.uniform(8, 35) * (person.stripes is not None), rng.uniform(2, 12)

        def bare(radii: ArrayLike, roundness: float = 0.9, colour: ArrayLike = skin) -> Floats:
            return self._capsule(radii, colour, shirt, (0, 0.02 + 0.03 * person.age, roundness))

        def clothed(radii: ArrayLike) -> Floats:
            return self._capsule(radii, shirt, person.stripes or shirt, (stripe_mm, 0.07, 0.95))

        flushed = [skin * floats((0.95, 0.94, 1.0)) ** (n % 3 * rng.random()) for n in range(len(_BONES))]
        hand = [bare(_JOINT_RADII[list(ends)] * plump, 0.85, each) for ends, each in zip(_BONES, flushed, strict=True)]
        hand += [bare(_JOINT_RADII[list(ends)] * plump, 0.5) for ends in _PALM]
        at_cuff = (25 + 15 * self._cuff) * plump
        lower = clothed((at_cuff + loose / 2, 41 + loose)) if person.sleeve else bare((at_cuff, 40 * plump))
        upper = clothed((41 + loose, 47)) if person.sleeve else bare((40 * plump, 43 * plump))
        arm = [*hand, bare((25 * plump, at_cuff), 0.8), lower, upper, clothed((46 + loose, 54))]
        hair = self._capsule((88, 84), HAIR_COLOURS[rng.integers(len(HAIR_COLOURS))], shirt, (0, 0.2, 1))
        rest = [clothed((105, 95)), clothed((105, 95)), clothed((56, 56)), bare((70, 58)), hair]
        return floats([*arm, *arm, *rest])

    def _capsule(self, radii: ArrayLike, colour: ArrayLike, stripe: Colour, finish: ArrayLike) -> Floats:
        sized = floats(radii) * self._size
        return floats(np.concatenate([np.zeros(6), sized, floats(colour), stripe, floats(finish), [self._owner]]))

    @property
    def _owner(self) -> int:
        return self._head.player + 1

    def _pose(self, states: tuple[ArmState, ...], head: Place) -> Posture:
        chair, size = self.chair, self._size
        peering = head.at - self._head.rest.at
        sides = [chair.strong_side * HALF_SHOULDERS_MM * size * sign for sign in (1, -1)]
        pulls = [self._pull(chair.body + peering + side, each[0]) for side, each in zip(sides, states, strict=True)]
        lean = peering + 0.8 * max(pulls, key=abs)
        sunk = min(0.15 * abs(lean - peering), 60) + self._head.rest.z - head.z
        ends, arms, shoulders = [], [], []
        for limb, side, pull, state in zip(self.limbs, sides, pulls, states, strict=True):
            at = chair.body + side + lean + 0.2 * pull
            shoulders.append(_point(at + self._pull(at, state[0]), max(self._shoulder_z - sunk, 90)))
            arm, capsule_ends = self._arm(limb, shoulders[-1], unit(side), state)
            arms.append(arm)
            ends.append(capsule_ends)
        chest = (shoulders[0] + shoulders[1]) / 2
        hips = _point(chair.body - 60 * chair.forward + unit(lean) * max(abs(lean) - FURTHEST_LEAN_MM, 0), -160)
        aside, down = _point(sides[0] * 0.35, 0), _point(0, -65 * size)
        skull = chest + _point(chair.forward * 35 * size + 0.15 * (lean - peering), 170 * size)
        nape = skull + _point(-chair.forward * 14 * size, 18 * size)
        trunk = [(hips + each, chest + down + each) for each in (aside, -aside)] + [tuple(shoulders)]
        trunk += [(skull + down / 3, skull + _point(chair.forward * 20 * size, -80 * size)), (nape, nape + down / 3)]
        capsules = self._dressed.copy()
        capsules[:, : raster.RADII] = np.concatenate([*ends, floats(trunk)]).reshape(-1, 6)
        return Posture(capsules, tuple(arms))

    def _pull(self, shoulder: complex, hand: Place) -> complex:
        """How far a shoulder must come forward for its hand to reach a place."""
        longest = (UPPER_ARM_MM + FOREARM_MM) * self._size * self._stretch
        level = math.sqrt(max(longest**2 - (self._shoulder_z - hand.z - 50) ** 2, 0.2 * longest**2))
        way = hand.at - shoulder
        return unit(way) * max(abs(way) - FINGERTIPS * self.chair.person.hand_mm - level, 0)

    def _arm(self, limb: Limb, shoulder: Floats, outwards: complex, state: ArmState) -> tuple[Arm, Floats]:
        place, old, new, changed = state
        local = self._hands[old] + (self._hands[new] - self._hands[old]) * np.float32(changed)
        length, height = FINGERTIPS * self.chair.person.hand_mm, place.z - TRACK_ABOVE_TOUCH_MM
        heading = unit(place.at - complex(shoulder[0], shoulder[1]))
        elbow = self._elbow(shoulder, _point(place.at - heading * length, height + local[0, 2]), outwards)
        forearm = unit(place.at - complex(elbow[0], elbow[1]))
        heading *= cmath.rect(1, cmath.phase(forearm / heading) * self._wrist_follows)
        pitch = min(self._cocking * max(height - 50, 0), 0.6)
        ahead, up = (
            _point(heading * math.cos(pitch), math.sin(pitch)),
            _point(-heading * math.sin(pitch), math.cos(pitch)),
        )
        axes = floats([_point(heading * (-1j if limb.left else 1j), 0), -ahead, up])
        points = local @ axes + (_point(place.at, height) - ahead * length)
        wrist = points[0]
        elbow = self._elbow(shoulder, wrist, outwards)
        cuff, short_sleeve = wrist + (elbow - wrist) * (self._cuff + 0.1), (elbow + shoulder) / 2
        arm = floats([(wrist, cuff), (cuff, elbow), (elbow, short_sleeve), (short_sleeve, shoulder)])
        return Arm(wrist, elbow, axes, (wrist + 2 * points[9]) / 3), np.concatenate([points[_HAND_ENDS], arm])

    def _elbow(self, shoulder: Floats, wrist: Floats, outwards: complex) -> Floats:
        """It hangs down and swings out, as far as the two bones allow, and never sinks into the table."""
        upper, lower = UPPER_ARM_MM * self._size, FOREARM_MM * self._size
        way = wrist - shoulder
        span = math.sqrt(way @ way) + 1e-3
        along = min((upper**2 - lower**2 + span**2) / (2 * span), span * 0.9)
        swing = _point(outwards * self._elbows_out, -1)
        swing -= way * (swing @ way / span**2)
        middle, radius = shoulder + way * (along / span), math.sqrt(max(upper**2 - along**2, 1))
        elbow, least_z = middle + swing * radius / math.sqrt(swing @ swing + 1e-6), 42 * self._size
        if elbow[2] < least_z:
            up, level = _point(0, 1) - way * (way[2] / span**2), 1j * unit(complex(way[0], way[1]))
            up /= math.sqrt(up @ up + 1e-6)
            rise = min(max((least_z - middle[2]) / (radius * up[2] + 1e-6), -1), 1)
            out = math.copysign(math.sqrt(1 - rise**2), (outwards / level).real)
            elbow = middle + radius * (up * rise + _point(level * out, 0))
        return floats(elbow)


def _point(at: complex, z: float) -> Floats:
    return np.array((at.real, at.imag, z), np.float32)
