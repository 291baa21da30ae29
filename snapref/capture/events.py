"""What a source reports besides pictures and sound."""

from dataclasses import dataclass
from typing import Literal

from snapref.sound import Block
from vision.frame import Frame

Device = Literal["camera", "microphone"]
FaultKind = Literal["missing", "busy", "refused", "silent", "frozen", "covered", "slow", "unplugged"]


@dataclass(frozen=True)
class Trouble:
    """What is wrong with a device, in words for the players."""

    device: Device
    kind: FaultKind
    message: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.message} {self.remedy}"


class DeviceError(Exception):
    """A device cannot be used for now."""

    def __init__(self, trouble: Trouble) -> None:
        super().__init__(str(trouble))
        self.trouble = trouble


@dataclass(frozen=True)
class Fault:
    """A device has stopped working. It stands until `Recovered`, or until another fault of the same device."""

    t: float
    trouble: Trouble


@dataclass(frozen=True)
class Recovered:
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


Event = Frame | Block | Fault | Recovered | Dropped | Slept
