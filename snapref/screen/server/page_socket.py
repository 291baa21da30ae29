"""One page's socket: the view goes out as it changes, and buzzer presses come in."""

import asyncio
import json
from contextlib import suppress

from pydantic import BaseModel, ValidationError
from starlette.websockets import WebSocket, WebSocketDisconnect

from snapref.screen.screens.base import View
from snapref.screen.ui_loop import PageConnection, UiLoop


class _Signal(BaseModel):
    visible: bool | None = None
    buzz: str | None = None


async def serve_socket(socket: WebSocket, ui: UiLoop) -> None:
    """Serves one page until it goes away."""
    await socket.accept()
    loop, stale = asyncio.get_running_loop(), asyncio.Event()
    page = PageConnection(wake=lambda: loop.call_soon_threadsafe(stale.set))
    ui.pages.add(page)
    ui.soon()
    sending = asyncio.create_task(_send_views(socket, ui, stale))
    try:
        while (message := await socket.receive())["type"] == "websocket.receive":
            with suppress(ValidationError):
                _take(_Signal.model_validate_json(message.get("text") or ""), page, ui)
    finally:
        ui.pages.discard(page)
        sending.cancel()


def _take(signal: _Signal, page: PageConnection, ui: UiLoop) -> None:
    if signal.buzz is not None:
        ui.screen.buzz(signal.buzz)
    if signal.visible is not None:
        page.visible = signal.visible


async def _send_views(socket: WebSocket, ui: UiLoop, stale: asyncio.Event) -> None:
    """A slow page skips views, and never queues them."""
    sent: View = {}
    with suppress(WebSocketDisconnect, RuntimeError):  # Starlette raises the second on a socket that has just closed.
        while await stale.wait():
            stale.clear()
            view = ui.view
            if changes := _changes(sent, view):
                await socket.send_text(json.dumps(changes, separators=(",", ":")))
            sent = view


def _changes(old: View, new: View) -> View:
    if old.get("visit") != new["visit"]:
        return new
    return {key: value for key, value in new.items() if key not in old or old[key] != value}
