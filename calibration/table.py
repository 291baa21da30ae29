"""What is known of a table before play. Points are fractions of the picture's width and height, from the top left."""

from dataclasses import dataclass
from pathlib import Path

Point = tuple[float, float]


@dataclass(frozen=True)
class Seat:
    name: str
    at: Point
    """Where this player's arms enter the picture."""
    pile: Point | None = None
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
    seats: tuple[Seat, ...]
    """Clockwise."""
    centre: Point | None = None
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
        return tuple(seat.name for seat in self.seats)
