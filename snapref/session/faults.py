"""What a live game does when a device fails or the computer sleeps."""

from snapref.capture import DeviceFailed, Dropped, Recovered, Slept
from snapref.capture.health import PATIENCE_S
from snapref.errors import Problem
from snapref.rules import Notice, Pause, Resume
from snapref.session.desk import Desk, Part

SLEEP, RESTART = "sleep", "restart"
SETTLE_S = 3.0
"""With no page to tap, the game goes on this long after a sleep; a device that is not back by then has said so."""
DROPS_TOLD_EVERY_S = 10.0
HEARING_RESTARTS = ("Listening stopped unexpectedly.", "It is starting again.")
HEARING_GAVE_UP = ("Listening keeps failing.", "Start snapref again with another --engine; the game can be resumed.")


class Faults:
    def __init__(self, desk: Desk, *, needs_sound: bool, attended: bool) -> None:
        """Slapjack, and a table of buzzers, need no sound. `attended` says that the players have a page to tap."""
        self._desk = desk
        self._needs_sound = needs_sound
        self._attended = attended
        self._pauses: set[str] = set()
        self._woke: float | None = None
        self._last_gap = (0.0, -SETTLE_S)
        self._untold = Dropped(0.0)
        self._drops_told = -DROPS_TOLD_EVERY_S

    def note(self, event: DeviceFailed | Recovered | Dropped | Slept) -> None:
        match event:
            case DeviceFailed(t, problem):
                self._fail(t, problem.part, problem.message, problem.remedy, self._began(event))
            case Recovered(t, device):
                self.recover(t, device)
            case Dropped(t, frames, sound_s):
                self._untold = Dropped(t, self._untold.frames + frames, self._untold.sound_s + sound_s)
            case Slept(t):
                # Where the clock runs on in a sleep, the first picture after it may get here before the news does.
                before, after = self._last_gap
                self._desk.tell(Pause(before if t < after + SETTLE_S else min(t, self._desk.now), SLEEP))
                self._woke = None if self._attended else t

    def note_picture(self, t: float) -> None:
        """Called before the desk sees it."""
        if t > self._desk.now + SETTLE_S:
            self._last_gap = (self._desk.now, t)

    def hearing_stopped(self, t: float, *, for_good: bool) -> None:
        self._fail(t, "hearing", *(HEARING_GAVE_UP if for_good else HEARING_RESTARTS), t)

    def recover(self, t: float, part: Part) -> None:
        self._desk.clear(part)
        if part in self._pauses:
            self._pauses.remove(part)
            self._desk.tell(Resume(t, part))

    @property
    def has_sound(self) -> bool:
        return "microphone" not in self._desk.problems and "hearing" not in self._desk.problems

    def tick(self, t: float) -> None:
        if self._woke is not None and t >= self._woke + SETTLE_S:
            self._woke = None
            self._desk.tell(Resume(t, SLEEP))
        if (self._untold.frames or self._untold.sound_s) and t >= self._drops_told + DROPS_TOLD_EVERY_S:
            lost = f"{self._untold.frames} pictures and {self._untold.sound_s:.1f} s of sound"
            self._untold, self._drops_told = Dropped(t), t
            self._desk.publish([Notice(t, "dropped", f"The computer fell behind and lost {lost}.")])

    def _fail(self, t: float, part: Part, message: str, remedy: str, began: float) -> None:
        pauses = part == "camera" or self._needs_sound
        if pauses and part not in self._pauses:
            self._pauses.add(part)
            self._desk.tell(Pause(began, part))
        self._desk.report(t, Problem(part, message, remedy if pauses else f"The game goes on. {remedy}", pauses=pauses))

    def _began(self, fault: DeviceFailed) -> float:
        """A camera's fault takes a while to show. A call made meanwhile may be for a card that was never seen."""
        if fault.problem.part != "camera":
            return fault.t
        unnoticed_s = PATIENCE_S if fault.problem.kind in ("frozen", "covered", "slow") else 0.0
        return max(0.0, min(self._desk.now, fault.t - unnoticed_s))
