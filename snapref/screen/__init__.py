"""The page in the browser: set-up, the choice of game, the scoreboard and past games."""

from snapref.screen.entry import host_calibrate, host_play, host_replay, serve_session
from snapref.screen.launch_options import LaunchOptions
from snapref.screen.server.address import Access

__all__ = ["Access", "LaunchOptions", "host_calibrate", "host_play", "host_replay", "serve_session"]
