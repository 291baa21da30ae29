"""Where a session's pictures and sound come from. This is all that sets a live game apart from a replay."""

from calibration.table import Table
from snapref.hearing import Engine
from snapref.recording import Footage
from snapref.session.desk import Desk
from snapref.session.pacer import Pacer
from vision.frame import Frame


class Runner:
    """As it stands it has nothing to give, which suits a game that is judged from its log."""

    live = False

    def __init__(self, desk: Desk, table: Table | None) -> None:
        self.desk = desk
        self.pacer = Pacer()
        self.duration: float | None = None
        self.engine: Engine | None = None
        """None if no words are listened for."""
        self._table = table

    def run(self) -> None:
        """Feeds the desk until the source ends or the pacer is stopped."""

    def close(self) -> None:
        """Follows the log's last line."""

    def now(self) -> float:
        return self.desk.now

    def table(self) -> Table | None:
        with self.desk.lock:
            return self._table or (self.desk.pipeline.table() if self.desk.pipeline else None)

    def footage(self, t: float) -> Footage | None:
        return None

    def frame_at(self, t: float) -> Frame | None:
        return None

    @property
    def warnings(self) -> tuple[str, ...]:
        return ()

    def losses(self) -> dict[str, int]:
        """What the computer was too slow for."""
        return {}


def sound_delay_s(table: Table | None) -> float:
    return table.sound_delay_ms / 1000 if table else 0.0
