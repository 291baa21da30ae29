"""The page in the browser: set-up, the choice of game, the scoreboard and past games."""

from snapref.screen.door import Door
from snapref.screen.entry import host_calibrate, host_play, host_replay, serve_session
from snapref.screen.wishes import Wishes

__all__ = ["Door", "Wishes", "host_calibrate", "host_play", "host_replay", "serve_session"]
