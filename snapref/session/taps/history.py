"""Undo and redo. Both are corrections in the log, from which the order of the taps is read back."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from snapref import rules
from snapref.rules import Correction, Id, Observation, Recount, Ruling
from snapref.session.taps.settling import settled
from snapref.session.taps.tap import Tap, Viewpoint, is_tapped

_Logged = tuple[Observation, ...]
"""The observations of one tap."""


class _Undo(NamedTuple):
    logged: _Logged
    took_back: list[_Logged]
    """The taps that it cancelled. There are none if it cancelled a ruling."""


def undo(view: Viewpoint) -> Tap:
    """Takes back the latest ruling on a claim, or what the players have changed since. Repeated, it goes on back."""
    done = _replayed(view.referee.observations)[0]
    change = next((each for each in reversed(done) if _is_shown(view, _main(each))), None)
    ruling = next((each for each in reversed(view.referee.rulings) if _behind(each) and _is_shown(view, each)), None)
    if change and (ruling is None or _follows(view, _main(change), ruling)):
        return (view.dated(Correction(view.t, _ids(change), cancel=True)),)
    correction = rules.undo(view.referee, ruling, view.t) if ruling else None
    return settled(view, view.dated(correction)) if correction else ()


def redo(view: Viewpoint) -> Tap:
    """Takes back the latest undo."""
    undone = to_redo(view.referee.observations, view.referee.rulings)
    return (view.dated(Correction(view.t, undone, cancel=True)),) if undone else ()


def to_redo(observations: Sequence[Observation], rulings: Iterable[Ruling]) -> tuple[Id, ...]:
    """The ids of the latest undo. There are none once there has been another change, or a ruling on a new claim."""
    if not (undone := _replayed(observations)[1]):
        return ()
    ids = _ids(undone[-1].logged)
    place = next(place for place, each in enumerate(observations) if each.id == ids[0])
    since = {each.id for each in observations[place:]}
    return () if any(not since.isdisjoint(_behind(ruling)) for ruling in rulings) else ids


def _replayed(observations: Iterable[Observation]) -> tuple[list[_Logged], list[_Undo]]:
    """The changes that stand and the undos that can be redone, each oldest first."""
    done, undone = list[_Logged](), list[_Undo]()
    tapped = (each for each in observations if is_tapped(each) and each.id is not None)
    for _, group in groupby(tapped, key=lambda each: str(each.id).partition(".")[0]):
        main = _main(logged := tuple(group))
        if not (isinstance(main, Correction) and main.cancel):
            done.append(logged)
            undone.clear()
        elif undone and undone[-1].logged[0].id in main.of:
            done += undone.pop().took_back
        else:
            undone.append(_Undo(logged, [each for each in done if each[0].id in main.of]))
            done = [each for each in done if each[0].id not in main.of]
    return done, undone


def _main(logged: _Logged) -> Observation:
    """What the players said, as against the recounts that go with it."""
    return next((each for each in logged if not isinstance(each, Recount)), logged[0])


def _behind(ruling: Ruling) -> tuple[Id, ...]:
    return ruling.claims or ruling.flips


def _ids(logged: _Logged) -> tuple[Id, ...]:
    return tuple(each.id for each in logged if each.id is not None)


def _is_shown(view: Viewpoint, line: Observation | Ruling) -> bool:
    if not view.in_the_past or line.t <= view.t:
        return True
    return isinstance(line, Correction) and any(each.t <= view.t for each in view.referee.named(line.of))


def _follows(view: Viewpoint, change: Observation, ruling: Ruling) -> bool:
    """Whether the players made a change after they had been shown a ruling."""
    if view.in_the_past or not view.live:
        return change.t >= ruling.t or change.id in _behind(ruling)
    ids = [each.id for each in view.referee.observations]
    return ids.index(change.id) >= min(map(ids.index, ruling.claims or ruling.flips[-1:]))
