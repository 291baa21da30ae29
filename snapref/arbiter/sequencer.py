"""Feeds the beam evidence in the order in which it happened, and goes back when a piece comes late."""

from bisect import bisect_left, bisect_right, insort
from itertools import count
from typing import NamedTuple

from snapref.arbiter.beam import Beam
from snapref.arbiter.inputs import Buzz, Sensed
from snapref.hearing.reports import HeardCall, Impact
from snapref.rules import Observation
from vision.evidence import Touch

MEMORY_S = 30.0
"""Evidence that is later than this still keeps its time, but is explained after what has been explained since."""
IMPACT_REACH_S = 0.4
"""No impact further than this from a touch bears on it."""


class Entry(NamedTuple):
    """One piece of evidence. Entries sort by time, then by source, then in the order in which that source gave them."""

    t: float
    source: int
    serial: int
    item: Sensed | Observation


class Sequencer:
    """Whatever order the evidence arrives in, the beam is the same once all of it has."""

    def __init__(self, first: Beam) -> None:
        self.entries: list[Entry] = []
        """The latest, in order."""
        self._beams = [first]
        """The beam before the first entry, and after each that has been explained."""
        self._impacts: list[float] = []
        self._serials = count(1)
        self._ahead = first, first

    def add(self, item: Sensed | Observation) -> None:
        """Takes a piece of evidence. A call that has been reported already takes the place of that report."""
        if isinstance(item, Impact):
            insort(self._impacts, item.t)
            near = (n for n, each in enumerate(self.entries) if abs(each.t - item.t) <= IMPACT_REACH_S)
            self._go_back(next((n for n in near if isinstance(self.entries[n].item, Touch)), len(self.entries)))
        elif isinstance(item, HeardCall) and (place := self._earlier_report(item)) is not None:
            self.entries[place] = self.entries[place]._replace(item=item)
            self._go_back(place)
        else:
            source = (
                3 if isinstance(item, Observation) else 2 if isinstance(item, Buzz) else isinstance(item, HeardCall)
            )
            entry = Entry(item.t, source, next(self._serials), item)
            place = bisect_left(self.entries, entry[:3])
            self.entries.insert(place, entry)
            self._go_back(place)

    def beam_at(self, t: float) -> Beam:
        """The beam after all the evidence up to a time, which must not be earlier than the last one asked for."""
        while len(self._beams) <= len(self.entries) and (entry := self.entries[len(self._beams) - 1]).t <= t:
            start, end = (bisect_right(self._impacts, entry.t + way * IMPACT_REACH_S) for way in (-1, 1))
            self._beams.append(self._beams[-1].after(entry.item, entry.serial, tuple(self._impacts[start:end])))
        self._forget(min(t, self.entries[-1].t) - MEMORY_S if self.entries else 0.0)
        base, ahead = self._ahead
        self._ahead = self._beams[-1], (ahead if base is self._beams[-1] else self._beams[-1]).until(t)
        return self._ahead[1]

    def _earlier_report(self, call: HeardCall) -> int | None:
        """Level calls share their time, so among those the voice decides."""
        earlier = [
            ((each.item.player != call.player) + (each.item.voices != call.voices), place)
            for place, each in enumerate(self.entries)
            if isinstance(each.item, HeardCall) and each.item.may_grow and abs(each.t - call.t) < 1e-6
        ]
        differences, place = min(earlier, default=(0, None))
        return None if differences and call.may_grow else place

    def _go_back(self, place: int) -> None:
        del self._beams[place + 1 :]

    def _forget(self, before: float) -> None:
        old = min(bisect_left(self.entries, (before,)), len(self._beams) - 1)
        del self.entries[:old], self._beams[:old], self._impacts[: bisect_left(self._impacts, before - MEMORY_S)]
