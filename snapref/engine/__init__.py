"""The game engine: evidence, buzzers, taps and pauses go in, in one order, and the lines of the log come out.

`GameEngine` has no threads. `EngineThread` owns one, and serves the disk and the subscribers from other threads.
"""

from snapref.engine.camera import CameraReport, CameraSense, FrameHook
from snapref.engine.core import GameEngine
from snapref.engine.snapshot import Snapshot
from snapref.engine.sound import sound_delay_s, words_to_hear
from snapref.engine.thread import EngineThread, Subscriber, Subscription

__all__ = [
    "CameraReport",
    "CameraSense",
    "EngineThread",
    "FrameHook",
    "GameEngine",
    "Snapshot",
    "Subscriber",
    "Subscription",
    "sound_delay_s",
    "words_to_hear",
]
