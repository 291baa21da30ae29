"""The draw for the dealer, which the lobby offers, with the camera that it needs."""

from calibration.table import Table
from snapref.capture import needs_sharp
from snapref.setup.device_loop import DeviceLoop
from snapref.setup.steps.dealer import DealerStep
from snapref.setup.table_cards import lazy_reader


class DealerDraw:
    """Opens the camera and runs a `DealerStep` on it, until `devices` is closed."""

    def __init__(self, players: tuple[str, ...], table: Table | None, camera: str | None) -> None:
        self.step = DealerStep(players, table, lazy_reader(table.deck, table.mirrored) if table else lazy_reader())
        self.devices = DeviceLoop(camera, (), needs_sharp(table, len(players)))
        self.devices.start_step(self.step)
