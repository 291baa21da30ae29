"""What a live game does when a device fails, hearing stops or the computer sleeps."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from snapref.capture import DeviceFailed, Dropped, Recovered, Slept
from snapref.capture.health import PATIENCE_S
from snapref.engine import GameEngine, words_to_hear
from snapref.errors import Problem
from snapref.hearing import NARROW_BAND, Report
from snapref.rules import Notice

SLEEP, RESTART = "sleep", "restart"
SETTLE_S = 3.0
"""With no page to tap, the game goes on this long after a sleep; a device that is not back by then has said so."""
DROPS_TOLD_EVERY_S = 10.0
HEARING_RESTARTS = Problem("hearing", "Listening stopped unexpectedly.", "It is starting again.")
BEHIND_S = 3.0
"""Hearing that is this far behind makes rulings noticeably late."""
HEARING_BEHIND = Problem(
    "speed", "Listening is running behind, so rulings come late.", "Close other programs, and plug the laptop in."
)
FALLING_BEHIND = Problem(
    "speed", "The computer is falling behind, so I may miss things.", "Close other programs, and plug the laptop in."
)
STALLED_S = 2.0
"""Hearing that owes a report for this long has probably hung: its slowest step takes under a second."""
HEARING_STALLED = Problem("hearing", "Listening has stopped answering.", "It will be started again in a few seconds.")
HEARING_GAVE_UP = Problem(
    "hearing", "Listening keeps failing.", "Start snapref again with another --engine; the game can be resumed."
)


class Faults:
    """Turns the news of the devices into pauses and problems. Its methods run on the engine's thread."""

    def __init__(self, engine: GameEngine, clock: Callable[[], float], *, attended: bool) -> None:
        """`attended` says that the players have a page to tap."""
        self._engine = engine
        self._clock = clock
        self._needs_sound = bool(words_to_hear(engine.game, engine.table))
        self._attended = attended
        self._woke: float | None = None
        self._last_picture = engine.now
        self._heard_until = self._last_report = engine.now
        self._last_gap = (0.0, -SETTLE_S)
        self._untold = Dropped(0.0)
        self._drops_told = self._dropped_at = -DROPS_TOLD_EVERY_S

    def note(self, event: DeviceFailed | Recovered | Dropped | Slept) -> None:
        """Takes what the source has to say besides pictures and sound."""
        match event:
            case DeviceFailed(t, problem):
                self._fail(t, problem, self._began(event))
            case Recovered(t, part):
                self._recover(t, part)
            case Dropped(t, frames, sound_s):
                self._untold = Dropped(t, self._untold.frames + frames, self._untold.sound_s + sound_s)
                self._dropped_at = t
            case Slept(t):
                # Where the clock runs on in a sleep, the first picture after it may get here before the news does.
                before, after = self._last_gap
                self._engine.pause(before if t < after + SETTLE_S else min(t, self._last_picture), SLEEP)
                self._woke = None if self._attended else t

    def note_picture(self, t: float) -> None:
        """The camera has taken a picture, which vision may not have looked at yet."""
        self._engine.resume(t, RESTART)
        if t > self._last_picture + SETTLE_S:
            self._last_gap = (self._last_picture, t)
        self._last_picture = t

    def heard(self, reports: Sequence[Report]) -> None:
        """Passes on reports of hearing, which also show that it works again."""
        if reports:
            if problem := self._engine.problems.get("hearing"):
                # One that only stalled has lost no sound, so what was played meanwhile counts after all.
                self._recover(
                    self._heard_until if problem.message == HEARING_STALLED.message else self._clock(), "hearing"
                )
            self._heard_until, self._last_report = reports[-1].at, self._clock()
            if reports[-1].narrow_band:
                self._engine.report(self._clock(), NARROW_BAND)
            else:
                self._engine.clear(NARROW_BAND.part)
        self._engine.hear(reports)

    def hearing_stopped(self, for_good: bool) -> None:
        """The listening process has died or hung."""
        self._fail(self._clock(), HEARING_GAVE_UP if for_good else HEARING_RESTARTS, self._heard_until)

    def tick(self, t: float, backlog_s: float) -> None:
        """Called about once a second, with how much sound is waiting to be heard."""
        if min(backlog_s, t - self._last_report) > STALLED_S and "hearing" not in self._engine.problems:
            self._fail(t, HEARING_STALLED, self._heard_until)
        if backlog_s > BEHIND_S and "hearing" not in self._engine.problems:
            self._engine.problems[HEARING_BEHIND.part] = HEARING_BEHIND  # Nothing is lost, so it is not logged.
        elif t < self._dropped_at + DROPS_TOLD_EVERY_S:
            self._engine.problems[FALLING_BEHIND.part] = FALLING_BEHIND  # The log gets its own notice, below.
        else:
            self._engine.clear(HEARING_BEHIND.part)
        if self._woke is not None and t >= self._woke + SETTLE_S:
            self._woke = None
            self._engine.resume(t, SLEEP)
        if (self._untold.frames or self._untold.sound_s) and t >= self._drops_told + DROPS_TOLD_EVERY_S:
            lost = f"{self._untold.frames} pictures and {self._untold.sound_s:.1f} s of sound"
            self._untold, self._drops_told = Dropped(t), t
            self._engine.take(Notice(round(t, 3), "dropped", f"The computer fell behind and lost {lost}."))

    def _fail(self, t: float, problem: Problem, began: float) -> None:
        if problem.part == "camera" or self._needs_sound:
            self._engine.pause(began, problem.part)
            self._engine.report(t, replace(problem, pauses=True))
        else:
            self._engine.report(t, replace(problem, remedy=f"The game goes on. {problem.remedy}"))
        self._update_listening()

    def _recover(self, t: float, part: str) -> None:
        self._engine.clear(part)
        self._engine.resume(t, part)
        self._update_listening()

    def _update_listening(self) -> None:
        self._engine.set_listening(self._engine.problems.keys().isdisjoint(("microphone", "hearing")))

    def _began(self, fault: DeviceFailed) -> float:
        """A camera's fault takes a while to show. A call made meanwhile may be for a card that was never seen."""
        if fault.problem.part != "camera":
            return fault.t
        unnoticed_s = PATIENCE_S if fault.problem.kind in ("frozen", "covered", "slow") else 0.0
        return max(0.0, min(self._last_picture, fault.t - unnoticed_s))
