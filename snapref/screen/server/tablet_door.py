"""Opens the page to the home network while snapref runs, as `--lan` does from the start."""

from contextlib import ExitStack

from snapref.screen.screens.base import command
from snapref.screen.server.address import Access, open_listener
from snapref.screen.server.routes import build_app
from snapref.screen.server.thread import serving
from snapref.screen.ui_loop import UiLoop


class TabletDoor:
    """A second server for the same page, on a port and with a token of its own."""

    def __init__(self, ui: UiLoop) -> None:
        self._ui = ui
        self._server = ExitStack()
        ui.controllers.append(self)

    @command
    def let_tablets_in(self, on: bool) -> None:
        """Opens the page to the network under a new token, or shuts it again."""
        self.close()
        if on and not self._ui.address.token:
            listener, address = open_listener(Access(lan=True))
            self._server.enter_context(serving(build_app(self._ui, address), listener))
            self._ui.tablet_address = address

    def close(self) -> None:
        """Stops the second server."""
        self._ui.tablet_address = self._ui.address
        self._server.close()
