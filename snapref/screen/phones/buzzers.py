"""Phones as buzzers: a race is judged by when each was pressed, and only once all of them have been heard from."""

import threading

from snapref.capture.phones.clock import computer_time
from snapref.capture.phones.phone import PHONES, Phone, phone_of
from snapref.errors import Problem
from snapref.screen.phones.view import buzzer_players
from snapref.screen.screens.base import View
from snapref.session import Session

TOUCH_LAG_S = 0.05
"""A browser may give a page a touch some frames after it happened, and so after a tick that is stamped later."""


class PhoneBuzzers:
    """`follow` is called on the page's thread, and the others on the phone server's."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._session: Session | None = None
        self._players: list[str] = []
        self._heard_until: dict[str, float] = {}
        """For each player whose phone has been their buzzer in this game."""
        self._problem: Problem | None = None

    def follow(self, session: Session | None, view: View) -> None:
        """Keeps up with the game, and pauses it while a buzzer that was in it has gone."""
        with self._lock:
            if session is not self._session:
                self._session, self._heard_until, self._problem = session, {}, None
            if session is None:
                return
            self._players = buzzer_players(view) if PHONES.are_let_in and not view["over"] else []
            for name in [name for name in self._heard_until if name not in self._players or not _has_phone(name)]:
                del self._heard_until[name]
                session.wait_for_buzzers(min(self._heard_until.values(), default=None))
            problems = (PHONES.problem("buzzers", phone_of(name)) for name in self._heard_until)
            if (problem := next(filter(None, problems), None)) == self._problem:
                return
            self._problem = problem
            if problem:
                session.buzzer_failed(problem, min(*self._heard_until.values(), computer_time()))
            else:
                session.buzzers_recovered()

    def press(self, phone: Phone, at: float) -> None:
        """Takes a press, with its computer time."""
        with self._lock:
            if self._session and (player := phone.player) and player in self._players:
                self._session.buzz(player, at)

    def nothing_more_until(self, phone: Phone, at: float) -> None:
        """Takes a phone's word that it has sent every press before this computer time."""
        with self._lock:
            if self._session and (player := phone.player) and player in self._players and not phone.is_hidden:
                self._heard_until[player] = at - TOUCH_LAG_S
                self._session.wait_for_buzzers(min(self._heard_until.values()))


def _has_phone(player: str) -> bool:
    return PHONES.with_job(phone_of(player)) is not None
