"""Runs the web server beside the referee, on a thread of its own."""

import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

LARGEST_SOCKET_MESSAGE = 4096
"""Bytes. Pages send only buzzer presses that way."""
PING_S = 5
"""A tablet that leaves the network without a word stops counting as somebody watching after five of these."""


@contextmanager
def serving(
    app: ASGIApp,
    listener: socket.socket,
    *,
    certificate: Path | None = None,
    largest_message: int = LARGEST_SOCKET_MESSAGE,
) -> Iterator[None]:
    """Serves the application on the socket while the context lasts. A `certificate`, with its key, turns TLS on."""
    config = uvicorn.Config(
        app,
        lifespan="off",
        log_config=None,
        log_level="error",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        ssl_certfile=certificate,
        ws_max_size=largest_message,
        ws_ping_interval=PING_S,
        ws_ping_timeout=4 * PING_S,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), name="screen", daemon=True)
    thread.start()
    try:
        yield
    finally:
        # A request that is cut off by quitting is no fault, and must not fill the terminal.
        log = logging.getLogger("uvicorn.error")
        log.disabled = server.should_exit = True
        thread.join(timeout=5)
        log.disabled = thread.is_alive()
        listener.close()
