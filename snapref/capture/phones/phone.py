"""The phones that are paired, and what each is for. Like the computer's own devices, they belong to the process."""

from collections.abc import Callable
from dataclasses import dataclass, field

from snapref.capture.events import Device, DeviceError
from snapref.capture.health import PATIENCE_S
from snapref.capture.phones.clock import PhoneClock, computer_time
from snapref.errors import Problem
from snapref.sound import Samples

CAMERA_PHONE, PLAYERS_PHONE = "phone:camera", "phone:player"
"""Device names: the phone that watches the table, and as a seat's microphone the phone of that seat's player."""
SOUND_RATE = 48_000
_SCAN = "Press Phones, and scan the code with it."

PictureSink = Callable[[float, bytes, int], None]
"""Takes a JPEG with its computer time, and how many pictures the phone dropped before it."""
SoundSink = Callable[[float, Samples, bool], None]
"""Takes samples with the computer time of their end, and whether any were lost before them."""


@dataclass(eq=False)
class Phone:
    """One paired phone. The server's thread writes its fields, each whole, and any thread may read them."""

    key: str
    """The hash of the secret that it shows."""
    job: str | None = None
    """The device name that it answers to."""
    sound_delay_s: float = 0.0
    """How much later than the others it stamps the same sound."""
    clock: PhoneClock = field(default_factory=PhoneClock)
    heard_at: float = float("-inf")
    is_hidden: bool = False
    refused: tuple[Device, ...] = ()
    """The devices that its browser will not give."""
    wants_sharp: bool = False
    picture_sink: PictureSink | None = None
    sound_sink: SoundSink | None = None

    @property
    def player(self) -> str | None:
        """Whose it is, if it is a player's."""
        return player_of(self.job)

    @property
    def is_present(self) -> bool:
        """Whether it is awake, in touch and synchronised."""
        return not self.is_hidden and self.clock.offset is not None and computer_time() - self.heard_at < PATIENCE_S


class Phones:
    """Finds a phone by its job, and says what is wrong with it."""

    def __init__(self) -> None:
        self.paired: tuple[Phone, ...] = ()
        self.are_let_in = False

    def with_job(self, job: str) -> Phone | None:
        """The phone that answers to this device name."""
        return next((phone for phone in self.paired if phone.job == job), None)

    def require(self, part: Device, job: str) -> Phone:
        """The same, but raises DeviceError unless it can be used now."""
        phone = self.with_job(job)
        if (problem := self.problem(part, job)) or phone is None:
            raise DeviceError(problem or Problem(part, f"{title_of(job)} is not connected.", _SCAN, kind="unplugged"))
        return phone

    def problem(self, part: str, job: str) -> Problem | None:
        """Why the phone with this job cannot be this part of the referee at present, or None."""
        phone, remove = self.with_job(job), " To play without it, remove it under Phones." * (part == "buzzers")
        if phone is None or not self.are_let_in:
            what, remedy = "is not connected", _SCAN
        elif phone.is_hidden:
            what, remedy = (
                "is locked, or shows another app",
                f"Unlock it, and bring snapref's page to the front.{remove}",
            )
        elif not phone.is_present:
            what, remedy = "has dropped out", f"Wake it, keep snapref's page open, and check its Wi-Fi.{remove}"
        elif part in phone.refused:
            what, remedy = f"may not use its {part}", "Allow that in its browser, and tap Try again on it."
        else:
            return None
        return Problem(part, f"{title_of(job)} {what}.", remedy, kind="unplugged")


PHONES = Phones()


def is_phone(device: str | None) -> bool:
    """Whether a camera's or a microphone's name is that of a phone's job."""
    return device == CAMERA_PHONE or player_of(device) is not None


def phone_of(player: str) -> str:
    """The device name of this player's phone."""
    return f"{PLAYERS_PHONE}:{player}"


def player_of(job: str | None) -> str | None:
    """The player whose phone has this device name, if it is a player's."""
    return job.removeprefix(phone_of("")) if job and job.startswith(phone_of("")) else None


def title_of(job: str) -> str:
    """What messages call the phone with this job."""
    return f"{player}'s phone" if (player := player_of(job)) else "The camera phone"
