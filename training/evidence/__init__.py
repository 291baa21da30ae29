"""Simulates what the camera and the microphone would report of whole games, with no picture or sound in between."""

from training.evidence.options import VARIATIONS, Faults, Options, options_for
from training.evidence.record import Act, Report
from training.evidence.simulation import SimulatedGame, simulate

__all__ = ["VARIATIONS", "Act", "Faults", "Options", "Report", "SimulatedGame", "options_for", "simulate"]
