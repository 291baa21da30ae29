"""A video or sound file as a source."""

import heapq
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import av
from av.container import InputContainer

from snapref.capture.files.container import is_photograph, open_container, sound_stream, video_stream
from snapref.capture.files.decoders import AudioDecoder, Decoder, VideoDecoder
from snapref.capture.video.frames import MAX_SIDE_PX
from snapref.errors import BadInput
from snapref.sound import Block
from vision.frame import Frame

_END_SLACK_S = 0.5
"""A whole file may end this much before its stated length: the last frame's own length is a guess."""
_LEAD_IN_S = 0.5
"""A start this little before zero is an encoder's lead-in, not part of the recording."""
_SEEK_BACK_S = 0.2
"""Pictures shown just before a key frame may be stored after it."""
_INDEXED_FORMATS = ("mp4", "matroska")
"""In others a seek lands late, or, in AVI, on a wrong time; they are skimmed from the start without decoding."""


class FileSource:
    """Frames and blocks in time order, on one origin. It holds no file open between readings.

    Raises BadInput if the file cannot be used. Damage met on the way is added to `warnings`.
    """

    def __init__(self, path: Path | str, *, pictures: bool = True) -> None:
        """With `pictures=False` only the sound is read, and the file must have some."""
        self.path = Path(path)
        self.warnings: list[str] = []
        self.width = self.height = self.rate = self.channels = 0
        self.fps = 0.0
        self._pictures = pictures
        self._warned = False
        with open_container(self.path) as container:
            start = (container.start_time or 0) / av.time_base
            self.origin = 0.0 if -_LEAD_IN_S < start < 0 else start
            """The file's own time at t = 0."""
            self.duration = _stated_duration(container, self.origin)
            """In seconds, or None if the file does not say."""
            self._has_index = any(name in container.format.name for name in _INDEXED_FORMATS)
            if sound := sound_stream(container):
                self.rate, self.channels = sound.rate, sound.channels
            elif container.streams.audio:
                self.warnings.append(f"{self.path}: its sound cannot be decoded; save it with AAC sound")
            if pictures:
                self._measure_pictures(container)
            elif not sound:
                raise BadInput(f"{self.path}: the file has no sound; use one that was recorded with a microphone")
            elif next(iter(AudioDecoder(container, sound, self.origin)), None) is None:
                raise self._undecodable("sound")

    @property
    def has_sound(self) -> bool:
        return self.rate > 0

    def __iter__(self) -> Iterator[Frame | Block]:
        return self.read()

    def read(self, start: float = 0.0) -> Generator[Frame | Block, None, None]:
        """Everything from `start` on."""
        # Each track reads the file for itself, so it does not matter how far apart the file stores them.
        tracks: list[Generator[Frame | Block, None, None]] = [self.blocks(start)]
        if self._pictures:
            tracks.append(self.frames(start))
        with ExitStack() as stack:
            yield from heapq.merge(*(stack.enter_context(closing(track)) for track in tracks), key=lambda item: item.t)

    def frames(self, start: float = 0.0) -> Generator[Frame, None, None]:
        """The pictures alone, from `start` on."""
        with ExitStack() as stack:
            track = self._picture_track(stack, start)
            yield from (frame for frame in track if frame.t >= start)
            self._review(track)

    def blocks(self, start: float = 0.0) -> Generator[Block, None, None]:
        """The sound alone, from `start` on."""
        if self.has_sound:
            with ExitStack() as stack:
                track = self._sound_track(stack, start)
                yield from (block for block in track if block.t >= start)
                self._review(track)

    def frame_at(self, t: float) -> Frame:
        """The picture that is showing at `t`; outside the film, its first or last."""
        showing = None
        with ExitStack() as stack:
            for frame in self._picture_track(stack, t):
                if showing and frame.t > t:
                    break
                showing = frame
        if showing is None:
            raise self._undecodable("picture")
        return showing

    def _measure_pictures(self, container: InputContainer) -> None:
        stream = video_stream(container)
        if is_photograph(container):
            raise BadInput(f"{self.path}: this is a photograph, not a video; `snapref read` names the cards in it")
        if stream is None:
            raise BadInput(f"{self.path}: the file has no video that can be decoded; use a film of the table")
        if max(stream.width, stream.height) > MAX_SIDE_PX:
            raise BadInput(
                f"{self.path}: the picture is {stream.width} by {stream.height} pixels, and the limit is "
                f"{MAX_SIDE_PX} a side; save it at 4K or less"
            )
        track = VideoDecoder(container, stream, self.origin)
        first = next(iter(track), None)
        if first is None:
            raise self._undecodable("picture")
        self.width, self.height, self.fps = first.width, first.height, track.fps

    def _picture_track(self, stack: ExitStack, start: float) -> VideoDecoder:
        start = min(start, self.duration or start) - _SEEK_BACK_S
        container = self._open_at(stack, start if self._has_index else 0.0)
        stream = video_stream(container)
        if stream is None:
            raise self._undecodable("picture")
        return VideoDecoder(container, stream, self.origin, max(start, 0.0))

    def _sound_track(self, stack: ExitStack, start: float) -> AudioDecoder:
        container = self._open_at(stack, start - _LEAD_IN_S)
        stream = sound_stream(container)
        if stream is None:
            raise self._undecodable("sound")
        return AudioDecoder(container, stream, self.origin)

    def _open_at(self, stack: ExitStack, start: float) -> InputContainer:
        container = stack.enter_context(closing(open_container(self.path)))
        if start > 0:
            try:
                container.seek(round((start + self.origin) * av.time_base))
            except av.FFmpegError:
                return self._open_at(stack, 0.0)
        return container

    def _review(self, track: Decoder) -> None:
        """Warns of what was lost, once the end is reached."""
        if track.end is None:
            return
        end, length, damage = track.end, self.duration, track.damaged_at
        if length and end < length - _END_SLACK_S and self._last_stamp(end) < length - _END_SLACK_S:
            self._warn(f"the file is cut off at {end:.1f} s of {length:.1f} s; it was read as far as it goes")
        elif damage is not None and damage > end - _END_SLACK_S:
            self._warn(f"the file is cut off at {end:.1f} s; it was read as far as it goes")
        elif damage is not None:
            self._warn(f"the file is damaged at {damage:.1f} s; what could not be decoded was skipped")

    def _last_stamp(self, after: float) -> float:
        """Where the longest track ends: in a whole file, one may outlast another."""
        with ExitStack() as stack, suppress(av.FFmpegError, IndexError):
            for packet in self._open_at(stack, after).demux():
                if packet.pts is not None and packet.time_base and packet.stream.type in ("video", "audio"):
                    after = max(after, float((packet.pts + (packet.duration or 0)) * packet.time_base) - self.origin)
        return after

    def _warn(self, text: str) -> None:
        if not self._warned:  # One fault in a file shows in each track, and at each reading.
            self._warned = True
            self.warnings.append(f"{self.path}: {text}")

    def _undecodable(self, what: str) -> BadInput:
        return BadInput(f"{self.path}: no {what} in it can be decoded; copy or record it again")


def _stated_duration(container: InputContainer, origin: float) -> float | None:
    stream = video_stream(container)
    if container.format.name == "avi" and stream and stream.frames and stream.time_base:
        return float(stream.frames * stream.time_base)  # FFmpeg's own figure shrinks with a cut-off file.
    if not container.duration or container.duration < 0:
        return None
    counted_from_zero = "matroska" in container.format.name
    return container.duration / av.time_base - (origin if counted_from_zero else 0.0)
