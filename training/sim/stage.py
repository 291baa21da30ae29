"""What is seen and heard at each moment, as the players' gestures leave it for the painter and the soundtrack."""

import math
from bisect import bisect_right
from dataclasses import dataclass, field
from enum import Enum

from training.drawn.hands import Pose
from training.sim.motion import Place, Track
from vision.evidence import Gesture

POSE_CHANGE_S = 0.1


@dataclass(frozen=True)
class Laid:
    """A card in a heap."""

    card: str | None
    """None until somebody has seen its face."""
    offset: complex = 0
    angle: float = 0.0
    face_up: bool = True


Heap = tuple[Laid, ...]
"""Bottom first."""


@dataclass(frozen=True)
class Turn:
    """The turning over of a heap."""

    edge_on_t: float
    half_s: float
    hinge: complex
    """From the heap's middle to the line that it turns about, under the fingers."""

    def flatness(self, t: float) -> float:
        """How long the heap looks, as a share of its length."""
        return max(0.06, math.sin(math.pi / 2 * min(1, abs(t - self.edge_on_t) / self.half_s)))


@dataclass(eq=False)
class Showing:
    """A heap for as long as it stays the same, at rest or on its way."""

    heap: Heap
    where: Place | Track
    start_t: float
    end_t: float = math.inf
    turn: Turn | None = None


class Limb:
    """An arm, whose track is that of the fingertips, or a head."""

    def __init__(self, player: int, shoulder: complex, rest: Place, left: bool = False) -> None:
        self.player, self.shoulder, self.rest, self.left = player, shoulder, rest, left
        self.track = Track(rest)
        self._pose_times, self._poses = [-math.inf], [Pose.RELAXED]

    def changing_pose(self, t: float) -> tuple[Pose, Pose, float]:
        """The last pose, the present one, and how far the hand has got from one to the other."""
        index = bisect_right(self._pose_times, t) - 1
        changed = min((t - self._pose_times[index]) / POSE_CHANGE_S, 1.0)
        return self._poses[max(index - 1, 0)], self._poses[index], changed

    def take_pose(self, t: float, pose: Pose) -> None:
        kept = bisect_right(self._pose_times, t)
        self._pose_times[kept:], self._poses[kept:] = [t], [pose]


@dataclass(frozen=True)
class Contact:
    """A hand comes down on the table or on cards."""

    t: float
    limb: Limb
    gesture: Gesture
    at: complex
    hands_beneath: int = 0


class Noise(Enum):
    SLAP = "slap"
    SLAP_ON_HAND = "slap on hand"
    TAP = "tap"
    SLIDE = "slide"


@dataclass(frozen=True)
class Speech:
    t: float
    player: int
    words: str
    shouted: bool = True


@dataclass
class Stage:
    showings: list[Showing] = field(default_factory=list)
    limbs: list[Limb] = field(default_factory=list)
    contacts: list[Contact] = field(default_factory=list)
    noises: list[tuple[float, Noise]] = field(default_factory=list)
    speeches: list[Speech] = field(default_factory=list)

    def show(self, showing: Showing) -> Showing:
        self.showings.append(showing)
        return showing


class Pile:
    """A place on the table and the cards that lie there. It must be changed in order of time."""

    def __init__(self, stage: Stage, home: complex, z: float = 0.0) -> None:
        self.home = self.at = home
        self.z = z
        self.heap: Heap = ()
        self.changed_t = 0.0
        self._stage = stage
        self._showing: Showing | None = None

    def set(self, t: float, heap: Heap, at: complex | None = None) -> None:
        if t < self.changed_t:
            raise ValueError(f"a pile last changed at {self.changed_t:.2f} s cannot be changed at {t:.2f} s")
        if self._showing:
            self._showing.end_t = t
        self.heap, self.changed_t = heap, t
        self.at = self.at if at is None else at
        self._showing = self._stage.show(Showing(heap, Place(self.at, self.z), t)) if heap else None

    @property
    def top_at(self) -> complex:
        return self.at + (self.heap[-1].offset if self.heap else 0)
