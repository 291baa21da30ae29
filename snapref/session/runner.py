"""Where a session's pictures and sound come from. This is all that sets a live game apart from a replay."""

from collections.abc import Sequence

from snapref.engine import EngineThread, GameEngine
from snapref.formats.evidence_log import EvidenceRun
from snapref.hearing import Engine as SpeechEngine
from snapref.recording import Footage, Recording
from snapref.session.keeper import Keeper
from snapref.session.pacer import Pacer
from vision.frame import Frame


class Runner:
    """Feeds one game's engine. This base has nothing to feed it, which suits a game that has been judged already."""

    live = False

    def __init__(
        self, engine: GameEngine, recording: Recording | None = None, runs: Sequence[EvidenceRun] = ()
    ) -> None:
        """`runs` is the evidence that the engine was brought this far with, if any."""
        self.engine = engine
        self.recording = recording
        self.runs = tuple(runs)
        self.table = engine.table
        self.pacer = Pacer()
        self.failure: Exception | None = None
        """What ended the game early, if anything did."""
        self.duration: float | None = engine.now
        self.speech_engine: SpeechEngine | None = None
        """None if no words are listened for."""
        self.frame: Frame | None = None
        """The newest picture."""
        self.thread = EngineThread(engine, self.fail)
        self.replay_of = recording.origin if recording else None
        """Names what is replayed, so that the records count it once however often it is kept."""
        self._keeper: Keeper | None = None

    def run(self) -> None:
        """Feeds the engine until the source ends or `interrupt` is called."""

    def interrupt(self) -> None:
        """Makes `run` return soon. Any thread may call it."""
        self.pacer.stop()

    def fail(self, error: Exception) -> None:
        """Ends the game because of an error. Any thread may call it."""
        self.failure = self.failure or error
        self.pacer.stop()

    def close(self) -> None:
        """Ends the log with the state, and lets go of everything."""
        self.thread.close()
        if self._keeper:
            self._keeper.close()

    def keep(self, into: Recording | None = None) -> None:
        """Writes a replay to a new recording, or goes on in this one. Raises BadInput if that cannot be done."""
        if self._keeper is None and not self.live:
            self._keeper = Keeper(self.engine, self.thread, self.footage, into, self.replay_of)

    @property
    def kept_in(self) -> Recording | None:
        """The recording that this game is being written to."""
        if self._keeper:
            return self._keeper.recording
        return self.recording if self.live else None

    def now(self) -> float:
        """The time that a tap or a buzzer is stamped with."""
        return self.thread.snapshot.now

    def footage(self, t: float) -> Footage | None:
        """The picture and sound of a race that began at `t`, if there are any."""
        return self.recording.footage(t) if self.recording else None

    def last_seconds(self, t: float) -> Footage | None:
        """The pictures that lead up to `t`, if there are any."""
        return None

    def frame_at(self, t: float) -> Frame | None:
        """The picture at any time, which only a video has."""
        return None

    @property
    def warnings(self) -> tuple[str, ...]:
        """What went wrong without ending the game."""
        return (*self.engine.warnings, *(self._keeper.warnings if self._keeper else ()))

    def losses(self) -> dict[str, int]:
        """What the computer was too slow for."""
        return {}
