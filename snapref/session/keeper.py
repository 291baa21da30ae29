"""Writes a replay into a recording, so that it and the players' corrections count as a past game."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial

from snapref.engine import EngineThread, GameEngine, sound_delay_s
from snapref.engine.worker import Worker
from snapref.errors import BadInput
from snapref.formats.evidence_log import EvidenceRun
from snapref.recording import Footage, Recording
from snapref.recording.folder import Manifest
from snapref.recording.recorder import Recorder
from snapref.rules import Line, Ruling


class Keeper:
    """Saves all that the engine has done so far, and then each new line, as a live game does."""

    def __init__(
        self,
        engine: GameEngine,
        thread: EngineThread,
        footage: Callable[[float], Footage | None],
        into: Recording | None,
        replay_of: str | None,
    ) -> None:
        """With `into`, the engine began from that recording's log. Raises BadInput if nothing can be saved."""
        self._engine, self._thread, self._footage = engine, thread, footage
        self._recorder = Recorder(sound_delay_s(engine.table))
        if into:
            self._recorder.resume(into, video=False)
        else:
            self._recorder.begin(engine.game, Manifest(started=datetime.now().astimezone(), replay_of=replay_of))
        if failure := self._recorder.failure:
            self._recorder.close()
            raise BadInput(f"The game cannot be kept: {failure.cause}.")
        self.recording, self._is_new = self._recorder.recording, into is None
        self._races: set[float] = set()
        self._pictures = Worker("finishes")
        thread.change(partial(self._begin, into.log.lines if into else engine.lines[:1]))

    @property
    def warnings(self) -> tuple[str, ...]:
        """Why it was not kept whole, if it was not."""
        return (f"the game was not kept whole: {self._recorder.failure.cause}",) if self._recorder.failure else ()

    def close(self) -> None:
        """Comes after the engine's thread has been closed."""
        if self._is_new and (table := self._thread.snapshot.table):
            self._recorder.keep_table(table)
        self._pictures.close()
        self._pictures.join()
        self._recorder.close()

    def _begin(self, on_disk: Sequence[Line]) -> None:
        engine, recorder = self._engine, self._recorder
        first, since = engine.lines[: engine.began_with], engine.lines[engine.began_with :]
        self._thread.save_with(recorder.append)
        self._thread.on_disk_thread(partial(recorder.start_run, EvidenceRun(engine.game, engine.table), on_disk, first))
        self._thread.on_disk_thread(partial(recorder.append, tuple(engine.entries), since))
        if self._is_new:
            self._thread.watch_with(self._keep_races)
            self._keep_races(engine.referee.rulings)

    def _keep_races(self, lines: Sequence[Line]) -> None:
        races = (self._engine.referee.race(line) for line in lines if isinstance(line, Ruling) and line.claims)
        for t in sorted({min(claim.t for claim in race) for race in races if race} - self._races):
            self._races.add(t)
            self._pictures.submit(partial(self._keep_race, t))

    def _keep_race(self, t: float) -> None:
        if footage := self._footage(t):
            self._recorder.keep_footage(footage)
