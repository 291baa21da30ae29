"""Follows a game's log, to know which rulings stand and what the screen should be saying."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from snapref.rules import KEEP, Correction, Flip, Game, Id, Line, Notice, Retract, Ruling

LARGE_NOTICES = frozenset({"open", "late", "unsure", "warning", "shuffle", "pile_stays"})
"""These answer a claim or stop play, so they take the place of a ruling. Other notices get a line below it."""
SHOWN_ELSEWHERE = frozenset({"paused", "resumed", "waiting", "fault", "dropped", "advice"})
READING_S = 4.0
"""A ruling stays large for this long even if play goes on."""
REMARK_S = 6.0


@dataclass(frozen=True)
class Moment:
    """What was last decided: a ruling with those that came of it, a large notice, or a ruling taken back."""

    number: int
    t: float
    lines: tuple[Ruling | Notice | Retract, ...]
    played_on: bool = False
    """A card has been flipped since."""


class GameViewModel:
    def __init__(self, game: Game, lines: Iterable[Line] = ()) -> None:
        self.rulings: list[Ruling] = []
        self.moment: Moment | None = None
        self._race_s = game.rules.race_ms / 1000
        self._flips: dict[Id, Flip] = {}
        self._corrections: list[Correction] = []
        self._remark: Notice | None = None
        self._moments = 0
        self.add(lines)

    def add(self, lines: Iterable[Line]) -> None:
        corrected_at = 0.0
        for line in lines:
            match line:
                case Ruling():
                    self._rule(line, max(line.t, corrected_at))
                case Retract():
                    corrected_at = line.t
                    self._retract(line)
                case Correction():
                    corrected_at = line.t
                    self._corrections.append(line)
                case Flip():
                    self._flip(line)
                case Notice():
                    self._notice(line)

    def large(self, now: float) -> Moment | None:
        """The moment, for as long as it should fill the screen."""
        moment = self.moment
        return None if moment is None or (moment.played_on and now > moment.t + READING_S) else moment

    def remark(self, now: float) -> Notice | None:
        return self._remark if self._remark and now < self._remark.t + REMARK_S else None

    def ruling(self, key: str) -> Ruling | None:
        return next((ruling for ruling in self.rulings if ruling.key == key), None)

    def flips(self) -> list[Flip]:
        """Those that can be corrected, as they stand after corrections, newest first."""
        flips, cancelled = dict(self._flips), set[Id]()
        for correction in reversed(self._corrections):
            if correction.cancel and correction.id not in cancelled:
                cancelled.update(correction.of)
        for correction in self._corrections:
            if correction.card is not KEEP and correction.id not in cancelled:
                flips |= {of: replace(flips[of], card=correction.card) for of in correction.of if of in flips}
        return sorted((flip for flip in flips.values() if flip.id not in cancelled), key=lambda flip: -flip.t)

    def _rule(self, ruling: Ruling, t: float) -> None:
        self._remark = None
        self.rulings = sorted([*self.rulings, ruling], key=lambda each: each.t)
        first = self.moment.lines[0] if self.moment and not self.moment.played_on else None
        follows = isinstance(first, Ruling) and (
            ruling.kind in ("out", "redeal", "game_over") or ruling.kind == first.kind == "miscall"
        )
        self._begin(t, *(self.moment.lines if follows and self.moment else ()), ruling)

    def _retract(self, retract: Retract) -> None:
        if retract.ruling in self.rulings:
            self.rulings.remove(retract.ruling)
        self._begin(retract.t, retract)

    def _flip(self, flip: Flip) -> None:
        if flip.id is not None:
            self._flips[flip.id] = flip
        # A flip that was already on its way when the race began does not mean that play has gone on.
        if self.moment and flip.t > self.moment.t + self._race_s:
            self.moment = replace(self.moment, played_on=True)

    def _notice(self, notice: Notice) -> None:
        ruled = self.moment and not self.moment.played_on and isinstance(self.moment.lines[0], Ruling)
        if notice.kind in LARGE_NOTICES and not (ruled and notice.kind != "pile_stays"):
            self._begin(notice.t, notice)
        elif notice.kind not in SHOWN_ELSEWHERE:
            self._remark = notice

    def _begin(self, t: float, *lines: Ruling | Notice | Retract) -> None:
        self._moments += 1
        self.moment = Moment(self._moments, t, lines)
