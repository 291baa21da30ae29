"""Runs one game, live or replayed: from the sources, through the pipeline, to the log and whoever is watching."""

from snapref.errors import Problem
from snapref.recording import Onset, PhotoFinish
from snapref.session.factory import LiveOptions, play_live, replay_recording, replay_video, resume_live
from snapref.session.rejudge import Difference, differences
from snapref.session.session import Session, Snapshot, rematch

__all__ = [
    "Difference",
    "LiveOptions",
    "Onset",
    "PhotoFinish",
    "Problem",
    "Session",
    "Snapshot",
    "differences",
    "play_live",
    "rematch",
    "replay_recording",
    "replay_video",
    "resume_live",
]
