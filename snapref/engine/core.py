"""The engine of one game, with no threads, files or devices."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from time import perf_counter

from calibration.table import Table
from snapref.arbiter import TableView
from snapref.arbiter.inputs import End, Input, Sense, Watermark
from snapref.engine.arbiter_supervisor import ArbiterSupervisor
from snapref.engine.camera import VIEW, CameraReport, view_problem
from snapref.engine.pauses import Pauses
from snapref.engine.snapshot import Snapshot
from snapref.engine.sound import sound_delay_s, sound_senses, sounds_in, watermarks_of
from snapref.engine.timing import TimingStats
from snapref.errors import Problem
from snapref.formats.evidence_log import EvidenceEntry, EvidenceRun, geometry_of
from snapref.hearing import HeardCall, Report
from snapref.rules import Flip, Game, Line, Notice, Observation, Pause, Referee, Resume
from vision.cards.gallery import Picture
from vision.evidence import Visibility

BRIEF_FAULT_S = 1.0
"""A view that is back within this, as when a webcam starts dark or is knocked, gets no notice in the log."""


class GameEngine:
    """Gives every input to the arbiter, and keeps the inputs and the lines that come of them. Not thread-safe.

    With no table, the seats are learned from play. `log` holds the lines, after the first, of a game that is resumed.
    """

    def __init__(self, game: Game, table: Table | None, log: Sequence[Line] = ()) -> None:
        self.game, self.table = game, table
        self._supervisor = ArbiterSupervisor(game, geometry_of(table), log)
        self.lines, self.warnings = self._supervisor.lines, self._supervisor.warnings
        self.began_with = len(self.lines)
        """How many of the lines came before any input."""
        self.entries: list[EvidenceEntry] = []
        """The inputs so far, less the watermarks that made no difference."""
        self.now: float = max((getattr(line, "t", 0.0) for line in log), default=0.0)
        """The time of the latest frame."""
        self.problems: dict[str, Problem] = {}
        self.listening = False
        self._pictures: tuple[Picture, ...] = ()
        self.timing = TimingStats()
        self._pauses = Pauses(self.paused, self.now)
        self._senses, self._delay_s = sound_senses(game, table), sound_delay_s(table)
        self._left_out: dict[Sense, Watermark] = {}
        self._camera = CameraReport(0.0, (), 0.0)
        self._untold_fault: Notice | None = None
        self._advised: set[str] = set()
        self._ended = False
        self._snapshot: Snapshot | None = None
        self._view: tuple[TableView, Table | None] | None = None

    @property
    def referee(self) -> Referee:
        """For reading only: the arbiter owns it."""
        return self._supervisor.arbiter.referee

    @property
    def paused(self) -> tuple[str, ...]:
        """The reasons for a pause, even one that the senses have not yet caught up with."""
        return self.referee.preview().state.paused

    def take(self, item: Input) -> None:
        """Judges one input, just as it is. Every other way in ends here."""
        if isinstance(item, Watermark):
            self._left_out.pop(item.sense, None)
        self._ended |= isinstance(item, End)
        before = len(self.lines)
        try:
            self._supervisor.take(item)
        finally:  # An input that breaks the arbiter is the one most worth keeping.
            self._keep(item, changed=len(self.lines) > before)
        for resume in self._pauses.ended_by(self.lines[before:]):
            self.tell(resume)

    # The senses.

    def see(self, report: CameraReport) -> None:
        """Takes what the camera made of one frame."""
        began, before = perf_counter() - report.work_s, len(self.lines)
        self.now, self._camera, self._view = max(self.now, report.t), report, None
        if report.pictures is not None:
            self.show_pictures(report.pictures)
        for evidence in report.evidence:
            self.take(evidence)
            if isinstance(evidence, Visibility):
                self._note_visibility(evidence)
        self.take(Watermark("camera", report.until))
        self.timing.worked(perf_counter() - began)
        self.timing.said(self.lines[before:], self.now + perf_counter() - began)
        if (fault := self._untold_fault) and self.now >= fault.t:
            self._untold_fault = None
            self.take(fault)
        for advice in report.advice:
            if advice not in self._advised:
                self._advised.add(advice)
                self.take(Notice(round(self.now, 3), "advice", advice))

    def show_pictures(self, pictures: Iterable[Picture]) -> None:
        """Takes what has been gathered of a picture deck. It is only shown, and never judged."""
        self._pictures = tuple(pictures)

    def hear(self, reports: Sequence[Report]) -> None:
        """Takes reports of hearing, oldest first."""
        began, before = perf_counter(), len(self.lines)
        for sound in sounds_in(reports, self._senses, self._delay_s):
            if isinstance(sound, HeardCall):
                self.timing.heard(sound.t, sound.end)
            self.take(sound)
        if reports and self.listening:  # Else one that was still on its way would be waited on for ever.
            self._take_all(watermarks_of(reports[-1], self._senses, self._delay_s))
        if reports:
            self.timing.said(self.lines[before:], max(self.now, reports[-1].at) + perf_counter() - began)

    def expect_senses(self, *, sound: bool) -> None:
        """Comes first, so that nothing is ruled before the camera, and the sound if there is any, have reported."""
        self.listening = sound
        self._take_all(Watermark(sense, 0.0) for sense in ("camera", *(self._senses if sound else ())))

    def set_listening(self, listening: bool) -> None:
        """While there is no sound, rulings do not wait for any."""
        if self.listening and not listening:
            self._take_all(Watermark(sense, None) for sense in self._senses)
        self.listening = listening

    # The players and the devices.

    def tell(self, observation: Observation | Notice, *more: Observation | Notice) -> None:
        """Logs a tap or a pause under a new id, such as "tap-7". More of the same tap are "tap-7.1" and so on."""
        prefix = "pause" if isinstance(observation, Pause | Resume) else "tap"
        used = {each.id for each in self.referee.observations}
        name = next(name for number in count(len(used) + 1) if (name := f"{prefix}-{number}") not in used)
        for place, line in enumerate((observation, *more)):
            id = f"{name}.{place}" if place else name
            self.take(line if isinstance(line, Notice) else replace(line, t=round(line.t, 3), id=id))

    def pause(self, t: float, reason: str, until_flip_after: float | None = None) -> None:
        """Pauses from `t`, unless it is paused for this reason already.

        With `until_flip_after`, the first card to land later than that ends the pause as of when it landed, however
        late it is recognised.
        """
        if pause := self._pauses.start(t, reason, until_flip_after):
            self.tell(pause)
            for resume in self._pauses.ended_by(
                self.referee.since(t if until_flip_after is None else until_flip_after)
            ):
                self.tell(resume)

    def resume(self, t: float, reason: str) -> None:
        """Ends the pause that has this reason, if there is one."""
        if resume := self._pauses.end(t, reason):
            self.tell(resume)

    def report(self, t: float, problem: Problem) -> None:
        """Shows a problem until `clear`, and logs it once."""
        if self.problems.get(problem.part) != problem:
            self.problems[problem.part] = problem
            self.take(Notice(round(t, 3), "fault", str(problem)))

    def clear(self, part: str) -> None:
        """Stops showing the problem with this part."""
        self.problems.pop(part, None)

    def end(self) -> None:
        """Nothing more will be seen or heard, so every window closes. The players can still correct the game."""
        if not self._ended:
            self.take(End())

    def close(self) -> None:
        """Ends the log with the state."""
        self.lines.append(self.referee.state)

    def run(self) -> EvidenceRun:
        """The inputs so far, as the evidence log holds them."""
        return EvidenceRun(self.game, geometry_of(self.table), tuple(entry.item for entry in self.entries))

    def snapshot(self) -> Snapshot:
        """The game as it stands. What depends only on the log is worked out again only when that has grown."""
        last = self._snapshot if self._snapshot and len(self._snapshot.lines) == len(self.lines) else None
        if not (last and self._view):
            self._view = self._supervisor.arbiter.view(), self.table or self._supervisor.arbiter.table()
        self._snapshot = Snapshot(
            now=self.now,
            state=self.referee.state,
            lines=last.lines if last else tuple(self.lines),
            rulings=last.rulings if last else tuple(self.referee.rulings),
            flips=last.flips if last else tuple(each for each in self.referee.since(0) if isinstance(each, Flip)),
            paused=last.paused if last else frozenset(self.paused),
            view=self._view[0],
            to_fractions=self._camera.to_fractions,
            table=self._view[1],
            # A camera that is covered is also dark, and the device's own remedy is the better one.
            problems=tuple(sorted(self.problems.values(), key=lambda problem: problem.part == VIEW)),
            advice=self._camera.advice,
            listening=self.listening,
            pictures=self._pictures,
        )
        return self._snapshot

    def _take_all(self, items: Iterable[Input]) -> None:
        for item in items:
            self.take(item)

    def _keep(self, item: Input, *, changed: bool) -> None:
        """The arbiter remembers only each sense's latest watermark, so most of them need not be kept."""
        if isinstance(item, Watermark) and not changed:
            self._left_out[item.sense] = item
        else:
            self.entries += [EvidenceEntry(watermark, None) for watermark in self._left_out.values()]
            self.entries.append(EvidenceEntry(item, len(self.lines) if changed else None))
            self._left_out.clear()

    def _note_visibility(self, visibility: Visibility) -> None:
        self._untold_fault = None
        if visibility.fault is None:
            self.clear(VIEW)
        elif self.problems.get(VIEW) != (problem := view_problem(visibility.fault)):
            self.problems[VIEW] = problem
            due = self.now if visibility.fault == "lost" else visibility.t + BRIEF_FAULT_S
            self._untold_fault = Notice(int(due * 1000) / 1000, "fault", str(problem))
