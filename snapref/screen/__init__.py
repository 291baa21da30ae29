"""The page in the browser: set-up, the choice of game, the scoreboard and past games."""

from snapref.screen.entry import serve_calibrate, serve_desktop, serve_play, serve_replay, serve_session
from snapref.screen.launch_options import LaunchOptions
from snapref.screen.server.address import Access

__all__ = ["Access", "LaunchOptions", "serve_calibrate", "serve_desktop", "serve_play", "serve_replay", "serve_session"]
