"""Observations in the order in which they are judged, with corrections applied (P3)."""

from bisect import bisect_left, insort
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from snapref.rules.game import Game
from snapref.rules.observations import KEEP, Call, Claim, Correction, Event, Flip, Id, Observation, Recount, Turnover

Key = tuple[int, int]
"""An observation's time in ms, then its place in the log."""


class _Entry(NamedTuple):
    key: Key
    correction: Correction


class Corrections:
    """Keeps track of which corrections are in force. One is, unless a later one that is in force cancels it."""

    def __init__(self) -> None:
        self._naming: dict[Id, list[_Entry]] = {}
        self._named: dict[Id, _Entry] = {}
        self._undone: set[Key] = set()

    def copy(self) -> "Corrections":
        """Returns corrections that can be added to without changing these."""
        copied = Corrections()
        copied._naming = {target: entries.copy() for target, entries in self._naming.items()}
        copied._named, copied._undone = self._named.copy(), self._undone.copy()
        return copied

    def add(self, key: Key, correction: Correction) -> set[Id]:
        """Adds a correction, and returns the ids of the observations that may now read differently."""
        entry = _Entry(key, correction)
        if correction.id is not None:
            self._named[correction.id] = entry
        for target in correction.of:
            self._naming.setdefault(target, []).append(entry)
        self._review(entry)
        touched: set[Id] = set()
        changed = [entry]
        while changed:
            targets = changed.pop().correction.of
            touched.update(targets)
            changed += [
                self._named[each] for each in targets if each in self._named and self._review(self._named[each])
            ]
        return touched

    def _in_force(self, target: Id | None) -> list[_Entry]:
        entries = () if target is None else self._naming.get(target, ())
        return [entry for entry in entries if entry.key not in self._undone]

    def _review(self, entry: _Entry) -> bool:
        """Whether this correction has just been undone, or put back in force."""
        undone = any(other.correction.cancel and other.key > entry.key for other in self._in_force(entry.correction.id))
        if undone == (entry.key in self._undone):
            return False
        self._undone ^= {entry.key}
        return True

    def apply(self, event: Event) -> Event | None:
        """Returns the event as corrected, or None if it is cancelled. Of two changes to one field, the later holds."""
        if event.id not in self._naming:
            return event
        changes: dict[str, Any] = {}
        for _, correction in sorted(self._in_force(event.id), key=lambda entry: entry.key):
            if correction.cancel:
                return None
            changes |= changes_to(event, correction)
            if isinstance(event, Claim) and correction.source == "tapped" and "player" in changes:
                changes["tapped"] = event.tapped or changes["player"] != event.player
        return replace(event, **changes)


def changes_to(event: Event, correction: Correction) -> dict[str, Any]:
    """Returns those of a correction's changes that this kind of observation can take."""
    takes = {
        "card": isinstance(event, Flip),
        "words": isinstance(event, Call),
        "player": hasattr(event, "player") and not (correction.player is None and isinstance(event, Flip | Turnover)),
    }
    return {name: getattr(correction, name) for name in takes if takes[name] and getattr(correction, name) is not KEEP}


def check_players_of(observation: Observation, game: Game) -> None:
    """Raises `RuleError` if the observation names somebody who is not in the game."""
    if isinstance(observation, Recount):
        names = [*observation.draw, *observation.cards, *observation.piles, observation.turn]
    else:
        names = [getattr(observation, "player", None)]
    for name in names:
        if isinstance(name, str) and not (game.is_robot(name) and isinstance(observation, Claim | Correction)):
            game.check_player(name)


class Timeline:
    """A game's observations, both as they arrived (`log`) and as they are judged (`events`).

    `events` is corrected, and in order of time, or of the log where times are equal. A cancelled event stays as None,
    so that `keys` always lines up with it.
    """

    def __init__(self, game: Game, observations: Iterable[Observation]) -> None:
        self._game = game
        self.log = list(observations)
        for observation in self.log:
            check_players_of(observation, game)
        order = sorted((observation.ms, place) for place, observation in enumerate(self.log))
        self._corrections = Corrections()
        # Latest first: then no correction is undone after it was added, and a chain of undos costs its length.
        for key in reversed(order):
            if isinstance(correction := self.log[key[1]], Correction):
                self._corrections.add(key, correction)
        self.keys = [key for key in order if not isinstance(self.log[key[1]], Correction)]
        self.events = [self._corrected(self.log[place], self._corrections) for _, place in self.keys]
        self._keys_by_id: dict[Id | None, list[Key]] = {}
        for key in self.keys:
            self._index(key)

    def _index(self, key: Key) -> None:
        if (name := self.log[key[1]].id) is not None:
            self._keys_by_id.setdefault(name, []).append(key)

    @staticmethod
    def _corrected(observation: Observation, corrections: Corrections) -> Event | None:
        return None if isinstance(observation, Correction) else corrections.apply(observation)

    def _keys_of(self, ids: Iterable[Id]) -> list[Key]:
        return [key for name in ids for key in self._keys_by_id.get(name, ())]

    def first_from(self, ms: int) -> int:
        """Returns the index of the first event at or after this time."""
        return bisect_left(self.keys, (ms, -1))

    def named(self, ids: Iterable[Id]) -> list[Event]:
        """Returns the events that have these ids, leaving out the cancelled."""
        return [event for key in self._keys_of(ids) if (event := self.events[bisect_left(self.keys, key)])]

    def add(self, observation: Observation) -> int | None:
        """Adds an observation, and returns the earliest time, in ms, at which the events have changed."""
        check_players_of(observation, self._game)
        key = (observation.ms, len(self.log))
        self.log.append(observation)
        if isinstance(observation, Correction):
            keys = self._keys_of(self._corrections.add(key, observation))
            for each in keys:
                self.events[bisect_left(self.keys, each)] = self._corrected(self.log[each[1]], self._corrections)
            return min(keys)[0] if keys else None
        self.events.insert(bisect_left(self.keys, key), self._corrections.apply(observation))
        insort(self.keys, key)
        self._index(key)
        return observation.ms

    def suppose(self, extra: Iterable[Observation]) -> "Supposition":
        """Returns what the timeline would be with more observations, without changing it."""
        added = [((each.ms, place), each) for place, each in enumerate(extra, len(self.log))]
        corrections, touched = self._corrections, set[Id]()
        for key, observation in added:
            check_players_of(observation, self._game)
            if isinstance(observation, Correction):
                corrections = corrections.copy()
                touched |= corrections.add(key, observation)
        changed = {key: self._corrected(self.log[key[1]], corrections) for key in self._keys_of(touched)}
        changed |= {key: corrections.apply(each) for key, each in added if not isinstance(each, Correction)}
        return Supposition(self, changed)


class Supposition(NamedTuple):
    """A timeline, with the events that some supposed observations would add or change."""

    timeline: Timeline
    changed: dict[Key, Event | None]

    @property
    def earliest_ms(self) -> int | None:
        """The time of the first change, if there is one."""
        return min(self.changed)[0] if self.changed else None

    def events_from(self, index: int) -> list[Event | None]:
        """Returns the events from `index` on, with the changes made. `index` must lie before every change."""
        merged = dict(zip(self.timeline.keys[index:], self.timeline.events[index:], strict=True)) | self.changed
        return [merged[key] for key in sorted(merged)]
