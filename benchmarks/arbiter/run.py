"""Gives one game's evidence to the arbiter, and notes what it said and when."""

from time import process_time
from typing import NamedTuple

from snapref.arbiter import Arbiter
from snapref.rules import Line
from training.evidence import SimulatedGame


class ArbiterRun(NamedTuple):
    """What an arbiter made of one game."""

    said: list[tuple[float, Line]]
    """Each line of its log, with the time at which the input that brought it out was recognised."""
    cpu_s: float


def run_arbiter(simulated: SimulatedGame) -> ArbiterRun:
    """Runs the arbiter of this checkout."""
    began = process_time()
    arbiter = Arbiter(simulated.game, simulated.table)
    said = [(report.at, line) for report in simulated.reports for line in arbiter.take(report.input)]
    return ArbiterRun(said, process_time() - began)
