"""One game, live or replayed, as the page and the commands see it."""

import threading
from dataclasses import replace
from math import floor
from pathlib import Path
from typing import Self

from calibration.table import Table
from snapref import rules
from snapref.arbiter.inputs import Buzz, Watermark
from snapref.capture.phones.clock import zero_of
from snapref.engine import Snapshot, Subscriber, Subscription
from snapref.errors import Problem
from snapref.formats.evidence_log import EvidenceRun
from snapref.recording import Footage, PhotoFinish
from snapref.recording.photo_finish import race_as_seen, reduce, to_jpeg
from snapref.rules import Card, Id, Line, Notice, Observation, Ruling, State
from snapref.rules.timeline import check_players_of
from snapref.session.faults import SLEEP
from snapref.session.runner import Runner
from snapref.session.taps import corrections, history
from snapref.session.taps.tap import MakeTap, Viewpoint, state_until
from vision.frame import Frame

PLAYERS, BUZZERS = "players", "buzzers"
"""Reasons for a pause."""


class Session:
    """Runs from now until its source ends. It can be corrected until `stop`, which must be called.

    Any thread may call anything. What is read comes from the engine's latest snapshot, and so never waits.
    """

    def __init__(self, runner: Runner) -> None:
        self.game = runner.engine.game
        self.live = runner.live
        self.speech_engine = runner.speech_engine
        self._runner, self._engine, self._thread = runner, runner.engine, runner.thread
        self._ended = threading.Event()
        self._stopping = threading.Lock()
        self._stopped = False
        threading.Thread(target=self._run, name="vision", daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def wait(self, timeout: float | None = None) -> bool:
        """Waits for the source to end, and says whether it has."""
        return self._ended.wait(timeout)

    def stop(self) -> None:
        """Ends the log with the state, and lets go of the devices and the recording."""
        with self._stopping:
            if not self._stopped:
                self._runner.interrupt()
                self._ended.wait()
                self._stopped = True
                self._runner.close()
                self._thread.see_subscribers_out()

    # What there is to show.

    def subscribe(self, subscriber: Subscriber) -> Subscription:
        """Calls it, on a thread of its own, with every line so far and then with each new batch."""
        return self._thread.subscribe(subscriber)

    def snapshot(self) -> Snapshot:
        """The game as it stands."""
        ended = self._ended.is_set()  # First, so that a snapshot that says so has every ruling.
        return replace(
            self._thread.snapshot,
            now=self._runner.now(),
            duration=self._runner.duration,
            ended=ended,
            error=(str(self.failure) or repr(self.failure)) if self.failure else None,
            speech_engine=self.speech_engine.name if self.speech_engine else None,
        )

    @property
    def folder(self) -> Path | None:
        """The recording that it is written to, once the disk has taken one. A replay has none until it is kept."""
        return self._runner.kept_in.folder if self._runner.kept_in else None

    @property
    def lines(self) -> tuple[Line, ...]:
        """The log so far."""
        return self._thread.snapshot.lines

    @property
    def rulings(self) -> tuple[Ruling, ...]:
        """Those that stand."""
        return self._thread.snapshot.rulings

    @property
    def frame(self) -> Frame | None:
        """The newest picture."""
        return self._runner.frame

    @property
    def failure(self) -> Exception | None:
        """What ended it early, if anything did."""
        return self._runner.failure

    @property
    def warnings(self) -> tuple[str, ...]:
        """What went wrong without ending the game. It is complete once the source has ended."""
        return self._runner.warnings

    def evidence(self) -> tuple[EvidenceRun, ...]:
        """The arbiter's inputs so far, from which `judge_evidence` gives this log again."""
        latest, runs = self._thread.read(self._engine.run), self._runner.runs
        return (*runs[:-1], replace(runs[-1], inputs=latest.inputs)) if runs else (latest,)

    def table(self) -> Table | None:
        """As given or as learned. Once stopped, it has the voices that were learned too."""
        return self._runner.table or self._thread.snapshot.table

    def statistics(self) -> rules.Statistics:
        """Each player's wins, miscalls and reaction times."""
        return rules.statistics(self.game, self._observations())

    def timing(self) -> dict[str, object]:
        """The figures for `--timing`."""
        return {**self._thread.read(self._engine.timing.summary), **self._runner.losses()}

    def photo_finish(self, ruling: Ruling) -> PhotoFinish | None:
        """The race behind a ruling. Live, it waits for the second or so that follows the race."""
        race = self._thread.read(lambda: race_as_seen(self._engine.referee, ruling)) if ruling.claims else []
        footage = self._runner.footage(min(claim.t for claim in race)) if race else None
        if footage is None:
            return None
        # Slower claims may have come in meanwhile.
        return PhotoFinish.of(self._thread.read(lambda: race_as_seen(self._engine.referee, ruling)) or race, footage)

    def last_seconds(self, at: float | None = None) -> Footage | None:
        """The pictures that lead up to now, or to an earlier time in a video."""
        return self._runner.last_seconds(self._runner.now() if at is None else at)

    # What the players do. All but a buzzer have taken effect when the call returns.

    def tap(self, make: MakeTap, at: float | None = None) -> bool:
        """Logs what a function of `taps` makes of the game now, or at an earlier time. False if that is nothing."""

        def log() -> bool:
            now = round(self._runner.now(), 3)
            t = now if at is None else min(now, floor(at * 1000) / 1000)
            lines = make(Viewpoint(self._engine.referee, t, self.live, in_the_past=t < now))
            for observation in (line for line in lines if not isinstance(line, Notice)):
                check_players_of(observation, self.game)
            if lines:
                self._engine.tell(*lines)
            return bool(lines)

        return bool(self._thread.change(log))

    def tell(self, observation: Observation) -> None:
        """Logs an observation as of now, whatever its `t`."""
        self.tap(lambda view: (replace(observation, t=view.t),))

    def answer(self, player: str | None, at: float | None = None) -> None:
        """Says who was first, or with None that nobody was."""
        self.tap(lambda view: corrections.answer(view, player), at)

    def undo(self, at: float | None = None) -> bool:
        """Takes back the latest ruling or tap. False if there is none."""
        return self.tap(history.undo, at)

    def give(self, ruling: Ruling, player: str, at: float | None = None) -> None:
        """Says that it was this player who won that race, or made that miscall."""
        self.game.check_player(player)
        self.tap(lambda view: corrections.give(view, ruling, player), at)

    def name_card(self, flip: Id, card: Card | None, at: float | None = None) -> None:
        """Says which card a flip was."""
        self.tap(lambda view: corrections.name_card(view, flip, card), at)

    def keep(self) -> None:
        """Keeps a replay as a past game, with all that is still to come. Raises BadInput if it cannot be saved."""
        self._runner.keep()

    def pause(self, reason: str = PLAYERS, until_flip_after: float | None = None) -> None:
        """Pauses the game, and holds a video too. With `until_flip_after`, a card that lands later ends the pause."""
        self._runner.pacer.hold(reason, True)
        t = self._runner.now()
        self._thread.change(lambda: self._engine.pause(t, reason, until_flip_after))

    def resume(self, reason: str = PLAYERS) -> None:
        """Ends a pause. The players' own "play on" also ends the one that follows a sleep."""
        if reason == PLAYERS:
            self.resume(SLEEP)
        t = self._runner.now()
        self._thread.change(lambda: self._engine.resume(t, reason))
        self._runner.pacer.hold(reason, False)

    def buzz(self, player: str, at: float | None = None) -> None:
        """Presses a buzzer, now or `at` a computer time. It never waits, or the next one's stamp would be late."""
        buzz = Buzz(round(self._runner.now(), 3) if at is None else self._media_time(at), player)
        self.game.check_player(player)
        if not self._ended.is_set():
            self._thread.post(self._engine.take, buzz)

    def wait_for_buzzers(self, until: float | None) -> None:
        """Says that every press before this computer time has been passed on. With None, none is waited for."""
        if not self._ended.is_set():
            self._thread.post(
                self._engine.take, Watermark("buzzers", None if until is None else self._media_time(until))
            )

    def buzzer_failed(self, problem: Problem, since: float) -> None:
        """Pauses the game from a computer time, as a press may have been lost since then."""
        if not self._ended.is_set():
            self._thread.post(self._engine.pause, self._media_time(since), BUZZERS)
            self._thread.post(self._engine.report, self._runner.now(), replace(problem, part=BUZZERS, pauses=True))

    def buzzers_recovered(self) -> None:
        """Ends that pause."""
        if not self._ended.is_set():
            self._thread.post(self._engine.clear, BUZZERS)
            self._thread.post(self._engine.resume, self._runner.now(), BUZZERS)

    # A video's timeline.

    def rush_to(self, t: float) -> None:
        """Referees a video as fast as it can up to `t`."""
        self._runner.pacer.rush_to(t)

    def hold(self, on: bool) -> None:
        """Freezes a video. Nothing is logged."""
        self._runner.pacer.hold("viewer", on)

    def picture_at(self, t: float) -> bytes | None:
        """A video's picture at any time, as a JPEG."""
        frame = self._runner.frame_at(t)
        return to_jpeg(reduce(frame)) if frame else None

    def state_at(self, t: float) -> State:
        """The state at an earlier time, with hindsight: a correction that was made later counts."""
        return state_until(self.game, self._observations(), t)

    def _media_time(self, computer_time: float) -> float:
        return round(max(0.0, computer_time - zero_of(self._runner.now)), 3)

    def _observations(self) -> list[Observation]:
        return [line for line in self.lines if isinstance(line, Observation)]

    def _run(self) -> None:
        try:
            self._runner.run()
        except Exception as error:
            self._runner.fail(error)
        finally:
            if ending := self._thread.post(self._engine.end):
                ending.result()
            self._ended.set()


def rematch(game: rules.Game) -> rules.Game:
    """The same game from a fresh deal, by the next dealer."""
    afresh = replace(game.rules, robot_seed=0)
    return replace(game, dealer=game.clockwise_after(game.dealer)[0], rules=afresh, centre=None, mid_game=False)
