"""Turns the reports of hearing into the arbiter's inputs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from calibration.table import Table
from snapref.arbiter.inputs import Input, Sense, Watermark
from snapref.hearing import HeardCall, Impact, Report
from snapref.rules import Game

_DECIMALS = 4  # a tenth of a millisecond, which keeps the evidence log short


def words_to_hear(game: Game, table: Table | None) -> tuple[str, ...]:
    """The calls to listen for. Where everybody has a buzzer there are none, as children shout as they press it."""
    return () if table and game.by_shout and all(seat.key for seat in table.seats) else game.words


def sound_delay_s(table: Table | None) -> float:
    """How much later a sound is stamped than the picture of it."""
    return table.sound_delay_ms / 1000 if table else 0.0


def sound_senses(game: Game, table: Table | None) -> tuple[Sense, ...]:
    """The senses of hearing that this game waits for."""
    calls: tuple[Sense, ...] = ("calls",) if words_to_hear(game, table) else ()
    return calls if game.own_piles else (*calls, "impacts")


def sounds_in(reports: Sequence[Report], senses: Sequence[Sense], delay_s: float) -> Iterator[HeardCall | Impact]:
    """What these senses heard, on the picture's clock."""
    for report in reports:
        for heard in report.heard:
            t = _shift(heard.t, delay_s)
            if isinstance(heard, HeardCall) and "calls" in senses:
                yield replace(heard, t=t, end=_shift(heard.end, delay_s), confidence=_shift(heard.confidence))
            elif isinstance(heard, Impact) and "impacts" in senses:
                yield replace(heard, t=t, strength_db=round(float(heard.strength_db), 1))


def watermarks_of(report: Report, senses: Sequence[Sense], delay_s: float) -> Iterator[Input]:
    """How far each of these senses has got, on the picture's clock."""
    for sense in senses:
        until = report.calls_until if sense == "calls" else report.impacts_until
        yield Watermark(sense, max(0.0, _shift(until, delay_s)))


def _shift(value: float, by: float = 0.0) -> float:
    return round(float(value) - by, _DECIMALS)
