"""Puts the senses' reports in the order in which they are recognised, with the watermarks that go between them."""

from collections.abc import Iterable, Iterator, Mapping
from math import inf

from snapref.arbiter.inputs import End, Sense, Watermark
from training.evidence.record import Report

TICK_S = 0.25
"""How often a sense that has nothing to report says how far it has got."""
LAG_S: dict[Sense, float] = {"camera": 0.07, "calls": 0.15, "impacts": 0.05}
"""How far behind a sense is when nothing is going on."""


def deliver(senses: Mapping[Sense, Iterable[Report]], duration: float) -> list[Report]:
    """One list for the arbiter, which ends with `End`."""
    reports = [each for sense, found in senses.items() for each in _with_watermarks(sense, found, duration)]
    reports.sort(key=lambda report: report.at)
    return [*reports, Report(max(duration, reports[-1].at), End())]


def _with_watermarks(sense: Sense, found: Iterable[Report], duration: float) -> Iterator[Report]:
    ticks = [(n * TICK_S, None) for n in range(1, int(duration / TICK_S) + 1)]
    moments = sorted([*((report.at, report) for report in found), *ticks], key=lambda moment: moment[0])
    limits, soonest = [], inf
    for _, report in reversed(moments):
        limits.append(soonest)
        if report and report.awaited:
            soonest = min(soonest, report.input.t)  # type: ignore[union-attr]
    last = -inf
    for (at, report), limit in zip(moments, reversed(limits), strict=True):
        if report:
            yield report
        if (until := round(min(at - LAG_S[sense], limit), 3)) > max(last, 0):
            last = until
            yield Report(at, Watermark(sense, until))
