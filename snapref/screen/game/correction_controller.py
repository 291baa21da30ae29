"""The commands by which the players put a game right. In a video, each acts on the moment that is shown."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from pydantic import Field

from snapref.errors import BadInput
from snapref.rules import Card, Id, Observation, Pack, Ruling
from snapref.screen.game.seek_controller import SeekController
from snapref.screen.screens.base import View, command
from snapref.screen.views import scoreboard
from snapref.screen.views.photo_finish import last_seconds_view
from snapref.session import Session, Snapshot
from snapref.session.taps import additions, counts, history
from snapref.session.taps.tap import MakeTap, is_tapped

CORRECTABLE_FLIPS = 6
CHECKING = "check"
"""The reason of the pause while the players look at the last few seconds."""

_Change = Annotated[int, Field(ge=-1000, le=1000)]


class CorrectionController:
    """`before` is called ahead of each correction that can change a ruling."""

    def __init__(self, session: Session, timeline: SeekController | None, before: Callable[[], None]) -> None:
        self._session, self._timeline, self._before = session, timeline, before
        self._game = session.game
        self._of_log: tuple[int, View] = (0, {})

    def view(self, now: Snapshot) -> View:
        """What can be corrected at the moment that is shown."""
        if self._of_log[0] != len(now.lines):
            said = [line for line in now.lines if isinstance(line, Observation)]
            taps = {"taps": sum(map(is_tapped, said)), "can_redo": bool(history.to_redo(said, now.rulings))}
            self._of_log = len(now.lines), taps
        flips = [flip for flip in reversed(now.flips) if self._at is None or flip.t <= self._at]
        claimed = bool(self._game.variant_rules.claim_types)
        return {**self._of_log[1], "flips": scoreboard.flips_view(flips, CORRECTABLE_FLIPS), "has_claims": claimed}

    def last_seconds(self) -> View:
        """The pictures up to the moment that is shown, with what was logged in them. Any thread may call it."""
        now = self._session.snapshot()
        return last_seconds_view(self._session.last_seconds(self._at), now, now.now if self._at is None else self._at)

    @command
    def answer(self, player: str | None) -> None:
        """Settles who was first, or with None that nobody was."""
        if player is not None:
            self._game.check_player(player)
        at = self._at
        if not (self._session.snapshot().state if at is None else self._session.state_at(at)).ask:
            raise BadInput("That has been settled already.")
        self._before()
        self._session.answer(player, at)

    @command
    def undo(self, taps: int | None = None) -> None:
        """Takes back the latest ruling or tap. `taps` is how many the page knew of, so two pages undo only one step."""
        if self._is_current(taps) and not self._tap(history.undo):
            raise BadInput("There is nothing to undo.")

    @command
    def redo(self, taps: int | None = None) -> None:
        """Takes back the latest undo."""
        if self._is_current(taps) and not self._tap(history.redo):
            raise BadInput("There is nothing to redo.")

    @command
    def give(self, key: str, player: str) -> None:
        """Gives a ruling to another player."""
        self._before()
        self._session.give(standing(self._session.snapshot(), key), player, self._at)

    @command
    def name_card(self, flip: Id, card: str | None) -> None:
        """Says which card a flip was."""
        self._session.name_card(flip, _card(card), self._at)

    @command
    def describe_deck(self, size: Annotated[int, Field(le=1000)] | None = None, slap: str | None = None) -> None:
        """Says how many cards a picture deck has, or which of its pictures is slapped."""
        if size is not None and size < max(2, len(self._game.players)):
            raise BadInput("That is too few cards for everybody to have one.")
        if slap is not None and all(each.name != slap for each in self._session.snapshot().pictures):
            raise BadInput("I have not seen that picture.")
        self._tap(lambda view: (Pack(view.t, size=size, slap=_card(slap)),))

    @command
    def change_counts(
        self,
        players: dict[str, _Change],
        centre: _Change = 0,
        pots: tuple[_Change, ...] = (),
        resizes_deck: bool = False,
    ) -> None:
        """Says how many more or fewer cards there really are in each place."""
        for player in players:
            self._game.check_player(player)
        changes = counts.CountChanges(players, centre, pots)
        self._tap(partial(counts.change_counts, changes=changes, resizes_deck=resizes_deck))

    @command
    def check(self, on: bool) -> None:
        """Holds play while the players look at the last few seconds. The next flip ends that too."""
        self._before()
        if self._timeline:
            self._timeline.hold(True)
        elif on:
            flips = self._session.snapshot().flips
            self._session.pause(CHECKING, until_flip_after=flips[-1].t if flips else 0.0)
        else:
            self._session.resume(CHECKING)

    @command
    def add_flip(self, t: float, player: str, card: str | None) -> None:
        """Adds a flip that was missed."""
        self._game.check_player(player)
        self._tap(lambda view: additions.add_flip(view, _within(t, view.t), player, _card(card)))

    @command
    def add_claim(self, t: float, player: str) -> None:
        """Adds a slap or a call that was missed."""
        self._game.check_player(player)
        self._tap(lambda view: additions.add_claim(view, _within(t, view.t), player))

    @command
    def award(self, player: str, piles: tuple[str, ...] = (), pots: tuple[int, ...] = ()) -> None:
        """Gives a player the centre pile, or these piles and pots, with no ruling."""
        for name in (player, *piles):
            self._game.check_player(name)
        self._tap(partial(counts.award, player=player, piles=piles, pots=pots))

    @property
    def _at(self) -> float | None:
        return self._timeline.cursor if self._timeline else None

    def _tap(self, make: MakeTap) -> bool:
        self._before()
        return self._session.tap(make, self._at)

    def _is_current(self, taps: int | None) -> bool:
        return taps is None or taps == self.view(self._session.snapshot())["taps"]


def standing(now: Snapshot, key: str) -> Ruling:
    """The ruling with this key. Raises BadInput if it has been taken back."""
    if (ruling := next((ruling for ruling in now.rulings if ruling.key == key), None)) is None:
        raise BadInput("That ruling no longer stands.")
    return ruling


def _card(name: str | None) -> Card | None:
    return None if name is None else Card.parse(name)


def _within(t: float, now: float) -> float:
    return round(min(max(t, 0.0), now), 3)
