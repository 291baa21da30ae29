"""One page's socket: the view goes out as it changes, and buzzer presses come in."""

import asyncio
import json
from contextlib import suppress

from pydantic import BaseModel, ValidationError
from starlette.websockets import WebSocket, WebSocketDisconnect

from snapref.screen.screens.base import View
from snapref.screen.ui_loop import Page, UiLoop


class _Signal(BaseModel):
    watching: bool | None = None
    buzz: str | None = None


async def feed(socket: WebSocket, host: UiLoop) -> None:
    await socket.accept()
    loop, stale = asyncio.get_running_loop(), asyncio.Event()
    page = Page(wake=lambda: loop.call_soon_threadsafe(stale.set))
    host.pages.add(page)
    host.soon()
    sending = asyncio.create_task(_send_views(socket, host, stale))
    try:
        while (message := await socket.receive())["type"] == "websocket.receive":
            with suppress(ValidationError):
                _take(_Signal.model_validate_json(message.get("text") or ""), page, host)
    finally:
        host.pages.discard(page)
        sending.cancel()


def _take(signal: _Signal, page: Page, host: UiLoop) -> None:
    if signal.buzz is not None:
        host.stage.buzz(signal.buzz)
    if signal.watching is not None:
        page.watching = signal.watching


async def _send_views(socket: WebSocket, host: UiLoop, stale: asyncio.Event) -> None:
    """A slow page skips views, and never queues them."""
    sent: View = {}
    with suppress(WebSocketDisconnect, RuntimeError):  # Starlette raises the second on a socket that has just closed.
        while await stale.wait():
            stale.clear()
            view = host.view
            if changes := _changes(sent, view):
                await socket.send_text(json.dumps(changes, separators=(",", ":")))
            sent = view


def _changes(old: View, new: View) -> View:
    if old.get("visit") != new["visit"]:
        return new
    return {key: value for key, value in new.items() if key not in old or old[key] != value}
