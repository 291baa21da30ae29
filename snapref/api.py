"""What `import snapref` offers. NumPy, OpenCV and the models are loaded only by the functions that need them."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from snapref import rules as core
from snapref.errors import BadInput as BadInput
from snapref.formats.log import Overrides, read_log, to_record
from snapref.messages import in_english
from snapref.rules import Answer as Answer
from snapref.rules import Call as Call
from snapref.rules import Card as Card
from snapref.rules import Flip as Flip
from snapref.rules import Game as Game
from snapref.rules import Rules as Rules
from snapref.rules import Ruling as Ruling
from snapref.rules import Slap as Slap
from snapref.rules import Turnover as Turnover

if TYPE_CHECKING:
    from vision.cards import CardReader

FilePath = str | os.PathLike[str]


@dataclass(frozen=True)
class Result:
    """How a game went."""

    game: Game
    rulings: tuple[Ruling, ...]
    """Those that stand, in order."""
    cards: Mapping[str, int | None]
    """What each player holds at the end; None in a game joined midway."""
    over: bool
    winner: str | None
    log: tuple[Mapping[str, object], ...] = field(repr=False)
    """Every line of the game log, as `--json` prints it."""


@dataclass(frozen=True)
class SeenCard:
    """A face-up card that was found in a picture."""

    card: Card | None
    """None if it could not be read."""
    top: bool
    """No other card lies on it."""
    confidence: float
    outline: tuple[tuple[float, float], ...]
    """Its four corners, in pixels from the top left."""


def judge(game: Game, observations: Iterable[Flip | Call | Slap | Turnover | Answer]) -> Result:
    """Rules on observations, given in any order."""
    return _result(game, core.judge(game, observations).lines)


def judge_log(path: FilePath) -> list[Result]:
    """Rules on each game in a log file."""
    logs = read_log(Path(path), warn=lambda message: warnings.warn(message, stacklevel=2))
    return [_result(log.game, core.judge(log.game, log.observations).lines) for log in logs]


def read_picture(path: FilePath) -> list[SeenCard]:
    """Finds and names the cards in a picture file."""
    from snapref.formats.pictures import load_picture

    return [
        SeenCard(
            Card.parse(reading.card) if reading.card else None,
            bool(reading.top),
            float(reading.confidence),
            tuple((float(x), float(y)) for x, y in reading.outline),
        )
        for reading in _card_reader().for_another_camera().read_picture(load_picture(Path(path)))
    ]


def replay(
    path: FilePath,
    game: Game | None = None,
    *,
    table: FilePath | None = None,
    engine: Literal["vosk", "builtin"] | None = None,
) -> Result:
    """Referees a video file, or a recording folder afresh, and keeps nothing.

    A video needs `game` or `table`. With only a table it is Snap by the usual rules; with only a game, whose players
    are in the order of their first flips, the seats are learned from play. A folder holds both.
    """
    from snapref.formats.table_file import load_table
    from snapref.hearing import choose_engine
    from snapref.recording import Recording
    from snapref.session import replay_recording, replay_video

    source, seated, hearing = Path(path), load_table(Path(table)) if table else None, choose_engine(engine)
    if source.is_dir():
        if game:
            raise BadInput(f"{source}: a recording says what game it is; leave the game out")
        session = replay_recording(Recording(source), Overrides(), seated, hearing)
    elif game:
        session = replay_video(source, game, seated, hearing)
    elif seated:
        session = replay_video(source, Game("snap", seated.players), seated, hearing)
    else:
        raise BadInput(f"{source}: it is not known who plays; give a game or a table file")
    with session:
        session.wait()
    if session.failure:
        raise session.failure
    for message in session.warnings:
        warnings.warn(message, stacklevel=2)
    return _result(session.game, session.lines)


@cache
def _card_reader() -> "CardReader":
    from vision.cards import CardReader

    return CardReader()


def _result(game: Game, lines: Sequence[core.Line]) -> Result:
    state = next(line for line in reversed(lines) if isinstance(line, core.State))
    rulings = tuple(map(in_english, core.standing_rulings(lines)))
    return Result(game, rulings, state.cards, state.over, state.winner, tuple(map(to_record, lines)))
