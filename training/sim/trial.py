"""Shows a film to the real pipeline and listener, in this process."""

import tempfile
from dataclasses import replace
from pathlib import Path

from snapref.hearing import Engine, Listener
from snapref.pipeline import Pipeline
from snapref.rules import Line, Referee
from snapref.sound import Block
from training.sim.film import Film


def referee_film(film: Film, engine: Engine) -> list[Line]:
    """The log that a replay of the film would print. The referee is not told which cards start the centre pile."""
    referee = Referee(replace(film.game, centre=None))
    log: list[Line] = [referee.game]
    with tempfile.TemporaryDirectory() as voices_folder:
        table = film.table(Path(voices_folder))
        pipeline = Pipeline(referee, table, listening=film.has_sound)
        listener = Listener(pipeline.words, table.seats, engine)
        for each in film:
            if isinstance(each, Block):
                for report in listener.feed(each):
                    log += pipeline.hear(report)
            else:
                log += pipeline.see(each)
        for report in listener.finish() if film.has_sound else ():
            log += pipeline.hear(report)
    return [*log, *pipeline.finish(), referee.state]
