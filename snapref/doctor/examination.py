"""All the checks, in the order in which they are shown."""

import threading
from collections.abc import Iterator

from calibration.table import Table
from snapref.capture import inputs_for, needs_sharp
from snapref.doctor import computer
from snapref.doctor.devices import check_devices
from snapref.hearing import Engine
from snapref.setup.finding import Finding
from snapref.setup.table_cards import lazy_reader


def examine(
    camera: str | None, mic: str | None, table: Table | None, engine: Engine, stop: threading.Event | None = None
) -> Iterator[Finding]:
    """Gives each finding as it is made. `stop` cuts the trial of the devices short."""
    models, words = computer.check_models(), computer.check_words(engine)
    reader = (lazy_reader(table.deck, table.mirrored) if table else lazy_reader()) if models.status == "ok" else None
    camera = camera or (table.camera if table else None)
    yield from check_devices(camera, inputs_for(table, mic), reader, sharp=needs_sharp(table), stop=stop)
    yield from (models, words)
    if "problem" in (models.status, words.status):
        yield Finding("speed", "skipped", "It needs the models.")
    else:
        yield computer.check_speed(engine)
    yield computer.check_storage()
