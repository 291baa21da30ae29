"""Measures the work for each frame and its delay for each ruling, in memory that does not grow."""

from collections import Counter
from collections.abc import Iterable
from math import ceil

from snapref.rules import Call, Correction, Line, Ruling, Slap

TIMED_KINDS = ("win", "tie", "ask", "miscall")
"""The rulings that answer a claim."""
_RECENT = 32  # claims; more than any race has
_ONE_CLAIM_S = 0.7  # a slap and its word are at most this far apart


class TimingStats:
    """The figures that `--timing` prints."""

    def __init__(self) -> None:
        self._frame_ms = Counter[float]()
        self._ruling_ms = Counter[float]()
        self._word_ends: list[tuple[float, float]] = []
        self._claims: list[Call | Slap] = []

    def worked(self, seconds: float) -> None:
        """Counts one frame, which took this long."""
        self._frame_ms[float(f"{seconds * 1000:.3g}")] += 1

    def heard(self, start: float, end: float) -> None:
        """Notes a call, as its ruling is timed from the end of its last word."""
        self._word_ends = [*self._word_ends[-_RECENT:], (start, end)]

    def said(self, lines: Iterable[Line], at: float) -> None:
        """Times the rulings among new lines. `at` is the media time at which they would have come out, live."""
        for line in lines:
            if isinstance(line, Correction) and line.source == "tapped":
                return  # what follows waited for the players, as the answer to an ask does
            if isinstance(line, Call | Slap):
                self._claims = [*self._claims[-_RECENT:], line]
            elif isinstance(line, Ruling) and line.kind in TIMED_KINDS:
                ends = [self._end_of(claim) for claim in self._claims if claim.id in line.claims]
                if ends and any(abs(claim.t - line.t) <= _ONE_CLAIM_S for claim in self._claims):
                    self._ruling_ms[round(max(0, at - max(ends)) * 1000)] += 1

    def summary(self) -> dict[str, float | None]:
        """The number of frames, and percentiles in milliseconds, which are None if nothing was measured."""
        return {
            "frames": self._frame_ms.total(),
            "frame_ms_p50": _percentile(self._frame_ms, 50),
            "frame_ms_p99": _percentile(self._frame_ms, 99),
            "ruling_ms_p50": _percentile(self._ruling_ms, 50),
            "ruling_ms_p95": _percentile(self._ruling_ms, 95),
        }

    def _end_of(self, claim: Call | Slap) -> float:
        if isinstance(claim, Slap):
            return claim.t
        return min(reversed(self._word_ends), key=lambda word: abs(word[0] - claim.t), default=(claim.t, claim.t))[1]


def _percentile(counts: Counter[float], percent: int) -> float | None:
    wanted = ceil(counts.total() * percent / 100)
    for value in sorted(counts):
        wanted -= counts[value]
        if wanted <= 0:
            return value
    return None
