"""What the command line has already said, and how it lets the page start a game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from calibration.table import Table
from snapref.formats.log import Overrides
from snapref.hearing import Engine, choose_engine
from snapref.rules import Game
from snapref.session import Session


@dataclass(frozen=True)
class LaunchOptions:
    """The choices that were made on the command line, which the page starts from."""

    table: Table | None = None
    players: tuple[str, ...] = ()
    game: str | None = None
    rules: Mapping[str, object] = field(default_factory=dict)
    dealer: str | None = None
    camera: str | None = None
    mic: str | None = None
    table_path: Path | None = None
    resume: bool = False
    """Go straight on with the game that was cut short."""
    speech_engine: Callable[[], Engine] = choose_engine
    """Chooses the engine that a game will listen with. It is asked afresh, as a model may be fetched meanwhile."""

    @property
    def overrides(self) -> Overrides:
        """The game, house rules and dealer that were asked for."""
        return Overrides(self.game, self.rules, self.dealer)


class StartLive(Protocol):
    """Starts a live game. `table_path` is the file in which to keep what is learned during it."""

    def __call__(
        self, game: Game, table: Table | None, camera: str | None, mic: str | None, table_path: Path | None = None
    ) -> Session: ...


ResumeLive = Callable[[Path], Session]
"""Takes a recording's folder."""
StartReplay = Callable[[Game, Table | None, bool], Session]
"""The last argument says that the video starts in the middle of a game."""
