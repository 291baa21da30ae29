"""What a source reports besides pictures and sound."""

from dataclasses import dataclass
from typing import Literal

from snapref.errors import Problem
from snapref.sound import Block
from vision.frame import Frame

Device = Literal["camera", "microphone"]
FaultKind = Literal["missing", "busy", "asking", "refused", "silent", "frozen", "covered", "slow", "unplugged"]


class DeviceError(Exception):
    """A device cannot be used for now."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(str(problem))
        self.problem = problem


@dataclass(frozen=True)
class DeviceFailed:
    """A device has stopped working. It stands until `Recovered`, or until another fault of the same device."""

    t: float
    problem: Problem


@dataclass(frozen=True)
class Recovered:
    """A device that had failed is working again."""

    t: float
    device: Device


@dataclass(frozen=True)
class Dropped:
    """Pictures or sound were lost, because the computer did not keep up."""

    t: float
    frames: int = 0
    sound_s: float = 0.0


@dataclass(frozen=True)
class Slept:
    """The computer has just woken, after about `seconds`."""

    t: float
    seconds: float


SourceEvent = Frame | Block | DeviceFailed | Recovered | Dropped | Slept
