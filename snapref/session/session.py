"""One game, live or replayed, as the page and the commands see it. Any thread may call anything."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Self

from calibration.table import Table
from snapref import rules
from snapref.errors import Problem
from snapref.pipeline import TableView
from snapref.recording import PhotoFinish
from snapref.recording.photo_finish import reduce, to_jpeg
from snapref.rules import Answer, Call, Card, Correction, Id, Line, Observation, Pause, Resume, Ruling, State
from snapref.session.desk import Subscriber
from snapref.session.faults import SLEEP
from snapref.session.runner import Runner
from snapref.session.user_input import undo_latest
from vision.frame import Frame

PLAYERS = "players"


@dataclass(frozen=True)
class Snapshot:
    now: float
    duration: float | None
    """A film's length, if it is known."""
    state: State
    view: TableView | None
    faults: tuple[Problem, ...]
    paused: frozenset[str]
    """The reasons for a pause."""
    ended: bool
    """The source has run out or failed, or the session was stopped."""
    engine: str | None
    error: str | None
    listening: bool


class Session:
    def __init__(self, feed: Runner, folder: Path | None = None) -> None:
        """Runs from now until its source ends. It can be corrected until `stop`, which must be called."""
        self.game = feed.desk.referee.game
        self.live = feed.live
        self.folder = folder
        self.engine = feed.engine
        self.failure: Exception | None = None
        """What ended it early, if anything did."""
        self._feed = feed
        self._desk = feed.desk
        self._referee = feed.desk.referee
        self._numbers = count(len(self._referee.observations) + 1)
        self._buzzers = ThreadPoolExecutor(1, "buzzers")
        self._ended = threading.Event()
        self._stopping = threading.Lock()
        self._stopped = False
        threading.Thread(target=self._run, name="session", daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def wait(self, timeout: float | None = None) -> bool:
        """Whether it has ended."""
        return self._ended.wait(timeout)

    def stop(self) -> None:
        """Ends the log with the state, and lets go of the devices and the recording."""
        with self._stopping:
            if self._stopped:
                return
            self._feed.pacer.stop()
            self._ended.wait()
            self._buzzers.shutdown()
            try:
                with self._desk.lock:
                    self._stopped = True
                    self._desk.publish([self._referee.state])
            finally:
                self._feed.close()

    # What there is to show.

    def subscribe(self, subscriber: Subscriber) -> Callable[[], None]:
        """Calls it with every line so far, then with each batch once that is on disk. Returns how to unsubscribe."""
        return self._desk.subscribe(subscriber)

    @property
    def lines(self) -> tuple[Line, ...]:
        with self._desk.lock:
            return tuple(self._desk.lines)

    @property
    def rulings(self) -> tuple[Ruling, ...]:
        with self._desk.lock:
            return tuple(self._referee.rulings)

    @property
    def frame(self) -> Frame | None:
        return self._desk.frame

    @property
    def warnings(self) -> tuple[str, ...]:
        """What was wrong with the film, once it has ended."""
        return self._feed.warnings

    def snapshot(self) -> Snapshot:
        with self._desk.lock:
            pipeline = self._desk.pipeline
            return Snapshot(
                now=self._feed.now(),
                duration=self._feed.duration,
                state=self._referee.state,
                view=pipeline.view() if pipeline else None,
                faults=tuple(self._desk.problems.values()),
                paused=frozenset(self._desk.paused),
                ended=self._ended.is_set(),
                engine=self.engine.name if self.engine else None,
                error=(str(self.failure) or repr(self.failure)) if self.failure else None,
                listening=self._desk.listening,
            )

    def table(self) -> Table | None:
        """As given or as learned. Once stopped, it has the voices that were learned too."""
        return self._feed.table()

    def statistics(self) -> rules.Statistics:
        return rules.statistics(self.game, self._observations())

    def timing(self) -> dict[str, object]:
        with self._desk.lock:
            timing = self._desk.pipeline.timing() if self._desk.pipeline else {"frames": 0}
        return {**timing, **self._feed.losses()}

    def photo_finish(self, ruling: Ruling) -> PhotoFinish | None:
        """Live, it waits for the second or so that follows the race."""
        with self._desk.lock:
            race = self._referee.race(ruling) if ruling.claims else []
        footage = self._feed.footage(min(claim.t for claim in race)) if race else None
        with self._desk.lock:  # Slower claims may have come in meanwhile.
            return PhotoFinish.of(self._referee.race(ruling) or race, footage) if footage else None

    # The players' word.

    def tell(self, observation: Observation) -> None:
        """Logs it as of now, whatever its `t`."""
        self._say(lambda t: replace(observation, t=t))

    def answer(self, player: str | None) -> None:
        self._say(lambda t: Answer(t, player))

    def undo(self) -> bool:
        """False if there is nothing to take back."""
        return self._say(lambda t: undo_latest(self._referee, t))

    def give(self, ruling: Ruling, player: str) -> None:
        self._say(lambda t: rules.give(self._referee, ruling, player, t))

    def name_card(self, flip: Id, card: Card | None) -> None:
        self._say(lambda t: Correction(t, (flip,), card=card))

    def pause(self, reason: str = PLAYERS) -> None:
        """A film is held too, so that no race goes by."""
        self._feed.pacer.hold(reason, True)
        self._say(lambda t: None if reason in self._desk.paused else Pause(t, reason))

    def resume(self, reason: str = PLAYERS) -> None:
        if reason == PLAYERS:
            self.resume(SLEEP)
        self._say(lambda t: Resume(t, reason) if reason in self._desk.paused else None)
        self._feed.pacer.hold(reason, False)

    def buzz(self, player: str, words: str = "snap") -> None:
        """Stamped at once and never kept waiting, since the next buzzer's stamp would be late."""
        call = Call(round(self._feed.now(), 3), player, words, buzzer=True)
        if not self._feed.pacer.stopped:
            self._buzzers.submit(self._say, lambda _: call)

    # A film's timeline.

    def pace(self, real_speed: bool) -> None:
        self._feed.pacer.pace(real_speed)

    def rush_to(self, t: float) -> None:
        self._feed.pacer.rush_to(t)

    def hold(self, on: bool) -> None:
        """Freezes a film. Nothing is logged."""
        self._feed.pacer.hold("viewer", on)

    def picture_at(self, t: float) -> bytes | None:
        """A JPEG."""
        frame = self._feed.frame_at(t)
        return to_jpeg(reduce(frame)) if frame else None

    def state_at(self, t: float) -> State:
        """With hindsight: a correction that was made later counts."""
        until = [each for each in self._observations() if each.t <= t or isinstance(each, Correction)]
        return rules.judge(self.game, until).state

    def _observations(self) -> tuple[Observation, ...]:
        with self._desk.lock:
            return tuple(self._referee.observations)

    def _say(self, make: Callable[[float], Observation | None]) -> bool:
        with self._desk.lock:
            observation = None if self._stopped else make(round(self._feed.now(), 3))
            if observation:
                self._desk.tell(replace(observation, id=f"tap-{next(self._numbers)}"))
            return observation is not None

    def _run(self) -> None:
        try:
            self._feed.run()
            self._desk.finish()
        except Exception as error:
            self.failure = error
        finally:
            self._ended.set()


def rematch(game: rules.Game) -> rules.Game:
    """The same game from a fresh deal, by the next dealer."""
    return replace(game, dealer=game.clockwise_after(game.dealer)[0], centre=None, mid_game=False)
