"""What the object detector would find on the whole table after each landing and clearing."""

from bisect import bisect_right
from collections.abc import Iterator

from training.evidence.layout import Layout
from training.evidence.options import Options
from training.evidence.record import Record, Report, point
from training.evidence.tracker import Tracker
from vision.evidence import Clearing, Detection, Landing, Survey

_LEAST_GAP_S = 0.4
_HELD_DECK_FOUND = 0.12  # of surveys
_LAST_CARD_MISSED = 2.0  # times as often as a thicker deck
_BOX_ON_THE_TABLE = 0.15  # of games: the cards' box, which passes for a deck in most surveys
_BOX_FOUND = 0.7
_PATTERNED_CLOTH = 0.2  # of games: a few spots pass faintly for decks or faces in half of the surveys


def surveys(options: Options, layout: Layout, record: Record, tracker: Tracker) -> Iterator[Report]:
    """One survey once the arm has left each landing or clearing, with missed and false detections."""
    dice, error = options.dice("surveys"), options.faults.survey_error
    box = layout.free_spot([layout.centre], dice) if error and dice.chance(_BOX_ON_THE_TABLE) else None
    spots = dice.randint(3, 10) if error and dice.chance(_PATTERNED_CLOTH) else 0
    pattern = [layout.free_spot([], dice) for _ in range(spots)]

    def found(at: complex, real: bool = True) -> Detection:
        confidence = dice.betavariate(*((7, 2) if real else (1.2, 4)))
        return Detection(point(at + dice.offset(0.12 * layout.card_width)), round(0.25 + 0.7 * confidence, 2))

    def false(spots: list[complex]) -> list[Detection]:
        anywhere = [layout.free_spot([], dice)] if dice.chance(error / 2) else []
        return [found(at, real=False) for at in (*anywhere, *(spot for spot in spots if dice.chance(0.5)))]

    last = 0.0
    for report in [report for report in tracker.reports if isinstance(report.input, Landing | Clearing)]:
        t = report.at + dice.uniform(0.15, 0.45)
        if t < last + _LEAST_GAP_S:
            continue
        last, decks = t, false(pattern[: spots // 3])
        for name, player in layout.players.items():
            sizes = record.decks[name]
            size = sizes[max(0, bisect_right(sizes, t, key=lambda each: each[0]) - 1)][1]
            missed = 1 - _HELD_DECK_FOUND if player.holds_deck else error * (_LAST_CARD_MISSED if size == 1 else 1)
            if size and record.count("deck found", not dice.chance(missed)):
                decks.append(found(player.deck))
        decks += [found(box)] if box is not None and dice.chance(_BOX_FOUND) else []
        faces = [found(at) for start, end, at in tracker.untracked if start < t < end and not dice.chance(2 * error)]
        dice.shuffle(decks)
        yield Report(t, Survey(round(t, 3), tuple(decks), (*faces, *false(pattern[spots // 3 :]))), report.cause)
