"""Runs one game, live or replayed: from its sources, through the engine, to its recording and whoever is watching."""

from snapref.engine import Snapshot
from snapref.session.factory import LiveOptions, open_past_game, play_live, replay_recording, replay_video, resume_live
from snapref.session.rejudge import RulingDifference, differences
from snapref.session.session import Session, rematch

__all__ = [
    "LiveOptions",
    "RulingDifference",
    "Session",
    "Snapshot",
    "differences",
    "open_past_game",
    "play_live",
    "rematch",
    "replay_recording",
    "replay_video",
    "resume_live",
]
