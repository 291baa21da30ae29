"""Fuses what the senses report into the observations of the log. Only this package reads the game's state."""

from snapref.arbiter.arbiter import Arbiter
from snapref.arbiter.eyes import Eyes
from snapref.arbiter.seating import Seating

__all__ = ["Arbiter", "Eyes", "Seating"]
