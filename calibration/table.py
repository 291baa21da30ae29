"""What is known of a table before play."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


class PicturePoint(NamedTuple):
    """A place in the camera's picture, in fractions of its width and height from the top left."""

    x: float
    y: float


@dataclass(frozen=True)
class Seat:
    """One player: where they sit, and how their calls are told from the others'."""

    name: str
    at: PicturePoint
    """Where this player's arms enter the picture."""
    pile: PicturePoint | None = None
    voice: tuple[Path, ...] = ()
    """Sample calls."""
    mic: str | None = None
    """This player's own microphone, by name."""
    channel: int | None = None
    """This player's own channel of the sound, counted from 1."""
    key: str | None = None
    """This player's buzzer."""


@dataclass(frozen=True)
class Table:
    """The seats, the devices and the measurements that set-up makes. A table file holds one."""

    seats: tuple[Seat, ...]
    """Clockwise."""
    centre: PicturePoint | None = None
    card_width: float | None = None
    """A card's short side, as a fraction of the picture's width."""
    mirrored: bool | None = None
    sound_delay_ms: float = 0.0
    """How much later than in the picture a slap is stamped in the sound; usually negative for a webcam."""
    deck: Path | None = None
    """What "learn my deck" made."""
    camera: str | None = None
    mic: str | None = None

    @property
    def players(self) -> tuple[str, ...]:
        """The players' names, clockwise."""
        return tuple(seat.name for seat in self.seats)
