"""Checks whether this computer and its devices are ready for a game, and says what to do if not."""

from snapref.doctor.computer import check_models, check_speed, check_storage, check_words
from snapref.doctor.devices import check_devices
from snapref.doctor.examination import examine
from snapref.setup.finding import Finding

__all__ = ["Finding", "check_devices", "check_models", "check_speed", "check_storage", "check_words", "examine"]
