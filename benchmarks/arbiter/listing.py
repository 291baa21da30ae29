"""Lists what happened round a moment: what was done, what the arbiter was given, and what it said."""

from dataclasses import fields

from benchmarks.arbiter.run import ArbiterRun
from snapref.arbiter.inputs import Watermark
from snapref.formats.log import to_json
from snapref.rules import Recount, Ruling
from training.evidence import SimulatedGame
from vision.evidence import Detection, TablePoint, TopCard


def listing(simulated: SimulatedGame, run: ArbiterRun, start: float, end: float) -> str:
    """In order of time. An input or a line of the log stands at the time at which it was recognised."""
    rows = [(act.t, f"DONE  {act.kind} {act.player or ''} {act.card or ''}") for act in simulated.acts]
    rows += [
        (line.t, f"TRUE  {to_json(line)[:200]}")
        for line in simulated.truth
        if isinstance(line, Ruling | Recount) and start <= line.t <= end
    ]
    for at, given, cause, _ in simulated.reports:
        if start <= at <= end and not isinstance(given, Watermark):
            shown = " ".join(f"{each.name}={_short(getattr(given, each.name))}" for each in fields(given))
            because = f"  <- {cause.kind} {cause.player or ''}" if cause else ""
            rows.append((at, f"        {type(given).__name__} {shown}{because}"))
    rows += [(at, f"SAID  {to_json(line)[:200]}") for at, line in run.said if start <= at <= end]
    return "\n".join(f"{t:11.3f} {text}" for t, text in sorted(rows, key=lambda row: row[0]) if start <= t <= end)


def _short(value: object) -> str:
    match value:
        case TopCard():
            return f"#{value.track}{_short(value.at)}{dict(value.probs)}"
        case Detection():
            return f"{_short(value.at)}{value.confidence}"
        case TablePoint(x, y):
            return f"({x:.0f},{y:.0f})"
        case tuple():
            return f"[{' '.join(map(_short, value))}]"
    return str(value)
