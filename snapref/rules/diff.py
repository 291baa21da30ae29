"""What to tell the players when part of the game has been judged again."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from snapref.rules.outputs import Notice, Output, Retract, Ruling, standing_rulings


def news(earlier: Iterable[Output], before: Sequence[Output], after: Sequence[Output], now: float) -> list[Output]:
    """Returns the retractions, rulings and notices that bring the players up to date.

    The part that was judged again gave `before` the first time, and gives `after` now. `earlier` is all that was said
    ahead of that part, and `now` is the time that a retraction gets.
    """
    if after[: len(before)] == before:
        return list(after[len(before) :])
    reaches_back = any(isinstance(output, Retract) for output in (*before, *after))
    shared = list(earlier) if reaches_back else []
    old, new = _by_time([*shared, *before]), _by_time([*shared, *after])
    withdrawn: list[Ruling] = []
    fresh: list[Ruling | Notice] = []
    for t in sorted(old.keys() | new.keys()):
        # Rulings of one moment follow from each other, so all from the first change on are given again, in order.
        was, due = old.get(t, []), new.get(t, [])
        same = next(count for count in range(len(was), -1, -1) if was[:count] == due[:count])
        withdrawn += was[same:]
        fresh += due[same:]
    fresh += _new_notices(before, after)
    return [*(Retract(now, ruling) for ruling in reversed(withdrawn)), *sorted(fresh, key=lambda output: output.t)]


def _by_time(outputs: Iterable[Output]) -> dict[float, list[Ruling]]:
    return {t: list(group) for t, group in groupby(standing_rulings(outputs), key=lambda ruling: ruling.t)}


def _new_notices(before: Sequence[Output], after: Sequence[Output]) -> Iterator[Notice]:
    """A notice cannot be taken back, so one that is only reworded is not given twice."""
    told = Counter((each.t, each.kind, each.player) for each in before if isinstance(each, Notice))
    for each in after:
        if isinstance(each, Notice):
            told[each.t, each.kind, each.player] -= 1
            if told[each.t, each.kind, each.player] < 0:
                yield each
