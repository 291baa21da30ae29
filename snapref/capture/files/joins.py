"""Finds where clips were joined end to end without new timestamps, so that each can be put after the one before."""

from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import av
from av.container import InputContainer
from av.stream import Stream

_STEP_BACK_S = 0.5
"""Pictures are stored out of order by less than this."""
_WITNESSES = 4
"""Packets on either side that must agree on a step back, since damage spoils single timestamps."""
_LEAP_S = 2.0
"""Timestamps that leap this far ahead and later come back to where they were are damage too."""


class _Stamp(NamedTuple):
    place: int
    """Among the packets of all tracks."""
    start: float
    end: float


@dataclass(frozen=True)
class Joins:
    """How far to move the timestamps of each clip of a file. It is false for a file of one clip."""

    shifts: dict[int, list[tuple[int, float]]] = field(default_factory=dict)
    """For each track's index: the count of its stamped packets before each later clip, and that clip's shift."""
    end: float = 0.0
    """The last timestamp after shifting, in seconds."""

    def __bool__(self) -> bool:
        return bool(self.shifts)

    def shift_s(self, track: int, count: int) -> float:
        """The seconds to add to a packet that has `count` stamped packets before it in its track."""
        shifts = self.shifts.get(track, [])
        clip = bisect_right(shifts, count, key=lambda shift: shift[0])
        return shifts[clip - 1][1] if clip else 0.0

    def is_at_a_join(self, track: int, count: int) -> bool:
        """Whether such a packet is among the last or first few of a clip."""
        return any(abs(count - first) <= _WITNESSES for first, _ in self.shifts.get(track, []))


def find_joins(container: InputContainer, tracks: Sequence[Stream]) -> Joins:
    """Reads through the file without decoding it. The first track says where the clips begin.

    All tracks of a clip are moved together, which keeps its sound in step with its picture.
    """
    stamps = _stamps(container, tracks)
    leader = stamps[tracks[0].index]
    places = [leader[count].place for count in _steps_back(leader)]
    if not places:
        return Joins()
    clips: list[list[_Stamp]] = [[] for _ in range(len(places) + 1)]
    firsts: dict[int, list[tuple[int, int]]] = {}
    for track, own in stamps.items():
        counts = _steps_back(own)
        # A track has fewer joins than the first if some clip lacks it.
        joins = range(len(places)) if len(counts) == len(places) else [_nearest(places, own[n].place) for n in counts]
        firsts[track] = [(count, join + 1) for count, join in zip(counts, joins, strict=True)]
        for (first, clip), (last, _) in pairwise([(0, 0), *firsts[track], (len(own), 0)]):
            clips[clip] += own[first:last]
    shifts = [0.0]
    for before, after in pairwise(clips):
        shifts.append(shifts[-1] + _end(before) - min(stamp.start for stamp in after))
    moves = {track: [(count, shifts[clip]) for count, clip in own] for track, own in firsts.items()}
    return Joins(moves, shifts[-1] + _end(clips[-1]))


def _stamps(container: InputContainer, tracks: Sequence[Stream]) -> dict[int, list[_Stamp]]:
    stamps: dict[int, list[_Stamp]] = {track.index: [] for track in tracks}
    with suppress(av.FFmpegError, IndexError):  # Decoding meets the same damage, and reports it.
        for place, packet in enumerate(container.demux(*tracks)):
            if packet.size and packet.pts is not None and (base := packet.time_base):
                tick = base.numerator / base.denominator
                stamp = _Stamp(place, packet.pts * tick, (packet.pts + (packet.duration or 0)) * tick)
                stamps[packet.stream.index].append(stamp)
    return stamps


def _steps_back(stamps: Sequence[_Stamp]) -> list[int]:
    """The index of the first packet of each clip but the first."""
    times = [stamp.start for stamp in stamps]
    found: list[int] = []
    leapt_from = None
    for index in range(_WITNESSES, len(times) - _WITNESSES):
        step = times[index] - times[index - 1]
        if step > _LEAP_S:
            leapt_from = times[index - 1]
        elif step < -_STEP_BACK_S:
            returns = leapt_from is not None and times[index] >= leapt_from - _STEP_BACK_S
            leapt_from = None
            if not returns and max(times[index : index + _WITNESSES]) < min(times[index - _WITNESSES : index]):
                found.append(index)
    return found


def _nearest(places: Sequence[int], place: int) -> int:
    return min(range(len(places)), key=lambda index: abs(places[index] - place))


def _end(clip: Sequence[_Stamp]) -> float:
    return max(stamp.end for stamp in clip)
