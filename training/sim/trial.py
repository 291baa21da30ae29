"""Referees a simulated film as `snapref replay` would, with no video file in between."""

import tempfile
from collections.abc import Generator
from dataclasses import replace
from pathlib import Path

from snapref.hearing import Engine
from snapref.rules import Line
from snapref.session import replay_video
from snapref.sound import Block
from training.sim.film import Film
from vision.frame import Frame


class FilmAsVideo:
    """A film with the interface of a video file."""

    warnings = ()

    def __init__(self, film: Film) -> None:
        self.duration, self.has_sound, self.frame_at = film.duration, film.has_sound, film.frame_at
        self._film = film

    def frames(self, start: float = 0.0) -> Generator[Frame, None, None]:
        """The frames from `start` on."""
        return (frame for frame in self._film.frames() if frame.t >= start)

    def blocks(self, start: float = 0.0) -> Generator[Block, None, None]:
        """The sound from `start` on."""
        return (block for block in self._film.blocks() if block.end > start)


def referee_film(film: Film, engine: Engine) -> list[Line]:
    """The log that a replay of the film would print. The referee is not told which cards start the centre pile."""
    with tempfile.TemporaryDirectory() as voices_folder:
        table = film.table(Path(voices_folder))
        with replay_video(FilmAsVideo(film), replace(film.game, centre=None), table, engine) as session:
            session.wait()
    if session.failure:
        raise session.failure
    return list(session.lines)
