"""Follows a game's log, to know what the screen should be saying."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import inf

from snapref.rules import Call, Claim, Correction, Flip, Game, Line, Notice, Retract, Ruling, Slap

LARGE_NOTICES = frozenset({"open", "late", "unsure", "warning", "shuffle", "pile_stays"})
"""These answer a claim or stop play, so they take the place of a ruling. Other notices get a line below it."""
SHOWN_ELSEWHERE = frozenset({"paused", "resumed", "waiting", "fault", "dropped", "advice"})
READING_S = 4.0
"""A ruling stays large for this long even if play goes on."""
REMARK_S = 6.0
CLAIMS_KEPT = 32
"""More than any one race has."""


@dataclass(frozen=True)
class Moment:
    """What was last decided: a ruling with those that came of it, a large notice, or a ruling taken back."""

    number: int
    t: float
    lines: tuple[Ruling | Notice | Retract, ...]
    played_on: bool = False
    """A card has been flipped since."""
    to_move: tuple[Notice, ...] = ()
    """After a correction, what to do with the cards, in place of what its lines say."""


class GameViewModel:
    """Picks from a game's log what fills the screen, and the remark below it."""

    def __init__(self, game: Game, lines: Iterable[Line] = ()) -> None:
        self.moment: Moment | None = None
        self.last_flip = -inf
        """When the latest card landed."""
        self._race_s = game.rules.race_ms / 1000
        self._game = game
        self._claims: deque[Claim] = deque(maxlen=CLAIMS_KEPT)
        self._remarks: tuple[Notice, ...] = ()
        self._moments = 0
        self.add(lines)

    def add(self, lines: Iterable[Line]) -> None:
        """Takes the next lines of the log."""
        corrected_at = 0.0
        for line in lines:
            match line:
                case Ruling():
                    self._rule(line, max(line.t, corrected_at))
                case Retract():
                    corrected_at = line.t
                    self._begin(line.t, line)
                case Correction():
                    corrected_at = line.t
                    self._claims = deque((each for each in self._claims if each.id not in line.of), CLAIMS_KEPT)
                case Call() | Slap() if isinstance(line, self._game.variant_rules.claim_types):
                    self._claims.append(line)
                case Flip():
                    self._flip(line)
                case Notice():
                    self._notice(line)

    def large(self, now: float) -> Moment | None:
        """The moment, for as long as it should fill the screen."""
        moment = self.moment
        return None if moment is None or (moment.played_on and now > moment.t + READING_S) else moment

    def remarks(self, now: float) -> tuple[Notice, ...]:
        """The latest small notice, or those about the deck that came together, until they have been read."""
        return tuple(each for each in self._remarks if now < each.t + REMARK_S)

    def margin_ms(self, ruling: Ruling) -> int | None:
        """How far a winner's claim led the next player's, once that has come. None if a head start decided it."""
        race = sorted((each for each in self._claims if -0.001 < each.t - ruling.t <= self._race_s), key=lambda c: c.t)
        if ruling.kind != "win" or not race or race[0].player != ruling.player or race[0].id not in ruling.claims:
            return None
        return next((each.ms - race[0].ms for each in race if each.player not in (ruling.player, None)), None)

    def goes_on_after(self, moment: Moment) -> float:
        """A card that lands later than this means that play has gone on. An earlier one was already on its way."""
        first = moment.lines[0]
        return moment.t if isinstance(first, Retract) else max(moment.t, first.t + self._race_s)

    def _rule(self, ruling: Ruling, t: float) -> None:
        self._remarks = ()
        first = self.moment.lines[0] if self.moment and not self.moment.played_on else None
        follows = isinstance(first, Ruling) and (
            ruling.kind in ("out", "redeal", "game_over") or ruling.kind == first.kind == "miscall"
        )
        self._begin(t, *(self.moment.lines if follows and self.moment else ()), ruling)

    def _flip(self, flip: Flip) -> None:
        self.last_flip = max(self.last_flip, flip.t)
        if self.moment and flip.t > self.goes_on_after(self.moment):
            self.moment = replace(self.moment, played_on=True)

    def _notice(self, notice: Notice) -> None:
        ruled = self.moment and not self.moment.played_on and isinstance(self.moment.lines[0], Ruling)
        if notice.kind == "move_cards" and self.moment and self.moment.t == notice.t:
            self.moment = replace(self.moment, to_move=(*self.moment.to_move, notice))
            self._remarks = ()  # The recounts that go with a correction are not the players' own.
        elif notice.kind in LARGE_NOTICES and not (ruled and notice.kind != "pile_stays"):
            self._begin(notice.t, notice)
        elif notice.kind not in SHOWN_ELSEWHERE:
            together = (each for each in self._remarks if each.t == notice.t and each.kind == notice.kind == "deck")
            self._remarks = (*together, notice)

    def _begin(self, t: float, *lines: Ruling | Notice | Retract) -> None:
        self._moments += 1
        self.moment = Moment(self._moments, t, lines)
