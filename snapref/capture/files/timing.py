"""Works out how a file's timestamps map to real seconds from the start of the recording."""

import math
from dataclasses import dataclass, field

import av
from av.container import InputContainer

from snapref.capture.files.container import sound_stream, video_stream
from snapref.capture.files.joins import Joins, find_joins

LEAD_IN_S = 0.5
"""A start this little before zero is an encoder's lead-in, not part of the recording."""
_CAPTURE_RATE_TAG = "com.android.capture.fps"
_SLOW_MOTION_FPS = (90, 8000)
"""Rates at which phones capture slow motion. Ordinary videos carry the tag too, and fall short of it at dusk."""
_LEAST_SLOWDOWN = 1.9
_WHOLE_WITHIN = 0.05
"""A slowdown this near to a whole number is that number: 29.97 frames a second stand for 30."""


@dataclass(frozen=True)
class FileTiming:
    """Real time is a track's timestamp, plus its clip's shift, less `origin`, divided by the track's slowdown."""

    origin: float
    duration: float | None
    """In real seconds, or None if the file does not say."""
    video_slowdown: float = 1.0
    sound_slowdown: float = 1.0
    joins: Joins = field(default_factory=Joins)

    def slowdown(self, kind: str) -> float:
        """How many times slower than life a track of this kind, "video" or "audio", is stored."""
        return self.video_slowdown if kind == "video" else self.sound_slowdown


def read_timing(container: InputContainer, *, may_be_joined: bool = True) -> FileTiming:
    """Reads the timing of an open file. A video with no index of its frames is read through, to look for joins."""
    video, sound = video_stream(container), sound_stream(container)
    start = (container.start_time or 0) / av.time_base
    origin = 0.0 if -LEAD_IN_S < start < 0 else start
    length = _stated_length(container, origin)
    slowdown = _slowdown(container, video) if video else 1.0
    joins = Joins()
    if may_be_joined and video and not video.frames:
        joins = find_joins(container, [video, sound] if sound else [video])
    if joins:
        length = joins.end - origin
    # Some phones slow the sound down with the picture, and others keep it as it was.
    slowed_too = sound and video and _length(sound) * math.sqrt(slowdown) >= _length(video)
    return FileTiming(origin, length and length / slowdown, slowdown, slowdown if slowed_too else 1.0, joins)


def _slowdown(container: InputContainer, video: av.VideoStream) -> float:
    tags = {key.lower(): value for key, value in (container.metadata | video.metadata).items()}
    try:
        captured = float(tags.get(_CAPTURE_RATE_TAG, 0))
    except ValueError:
        return 1.0
    played = float(video.guessed_rate or video.average_rate or 0)
    if not (played and _SLOW_MOTION_FPS[0] <= captured <= _SLOW_MOTION_FPS[1]) or captured < _LEAST_SLOWDOWN * played:
        return 1.0
    ratio = captured / played
    return round(ratio) if abs(ratio / round(ratio) - 1) < _WHOLE_WITHIN else ratio


def _length(stream: av.VideoStream | av.AudioStream) -> float:
    return float((stream.duration or 0) * (stream.time_base or 0))


def _stated_length(container: InputContainer, origin: float) -> float | None:
    stream = video_stream(container)
    if container.format.name == "avi" and stream and stream.frames and stream.time_base:
        return float(stream.frames * stream.time_base)  # FFmpeg's own figure shrinks with a cut-off file.
    if not container.duration or container.duration < 0:
        return None
    counted_from_zero = "matroska" in container.format.name
    return container.duration / av.time_base - (origin if counted_from_zero else 0.0)
