"""A video or sound file as a source."""

import heapq
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import av
from av.container import InputContainer

from snapref.capture.files.container import open_container, sound_stream, top_boxes, video_stream
from snapref.capture.files.decoders import AudioDecoder, Decoder, VideoDecoder
from snapref.capture.files.timing import LEAD_IN_S, read_timing
from snapref.capture.video.frames import MAX_SIDE_PX
from snapref.errors import BadInput
from snapref.sound import Block
from vision.frame import Frame

_END_SLACK_S = 0.5
"""A whole file may end this much before its stated length: the last frame's own length is a guess."""
_SEEK_BACK_S = 0.2
"""Pictures shown just before a key frame may be stored after it."""
_INDEXED_FORMATS = ("mp4", "matroska")
"""In others a seek lands late, or, in AVI, on a wrong time; they are skimmed from the start without decoding."""


class FileSource:
    """Frames and blocks in time order, on one origin. It holds no file open between readings.

    Raises BadInput if the file cannot be used. Damage met on the way is added to `warnings`.
    """

    def __init__(self, path: Path | str, *, pictures: bool = True, may_be_joined: bool = True) -> None:
        """With `pictures=False` only the sound is read, and the file must have some.

        Looking for joined clips reads some kinds of file through once; `may_be_joined=False` saves that.
        """
        self.path = Path(path)
        self.warnings: list[str] = []
        self.width = self.height = self.rate = self.channels = 0
        self.fps = 0.0
        self._pictures = pictures
        self._warned = False
        with open_container(self.path) as container:
            self._timing = read_timing(container, may_be_joined=may_be_joined)
            self._has_index = any(name in container.format.name for name in _INDEXED_FORMATS)
        self.origin = self._timing.origin
        """The file's own time at t = 0."""
        self.duration = self._timing.duration
        """In seconds, or None if the file does not say."""
        boxes = top_boxes(self.path) if self._has_index else Counter()
        if (movies := boxes[b"moov"]) > 1:  # FFmpeg would silently read only the first one's pictures.
            raise BadInput(f"{self.path}: it is {movies} videos end to end; join them with a video editor")
        self._is_whole_mp4 = bool(boxes[b"mdat"]) and not boxes[b"moof"]
        with open_container(self.path) as container:
            if sound := sound_stream(container):
                self.rate, self.channels = sound.rate, sound.channels
            elif container.streams.audio:
                self.warnings.append(f"{self.path}: its sound cannot be decoded; save it with AAC sound")
            if pictures:
                self._measure_pictures(container)
            elif not sound:
                raise BadInput(f"{self.path}: the file has no sound; use one that was recorded with a microphone")
            elif next(iter(AudioDecoder(container, sound, self._timing)), None) is None:
                raise self._undecodable("sound")

    @property
    def has_sound(self) -> bool:
        """Whether the file has a sound track that can be decoded."""
        return self.rate > 0

    def __iter__(self) -> Iterator[Frame | Block]:
        return self.read()

    def read(self, start: float = 0.0) -> Generator[Frame | Block, None, None]:
        """Yields the frames and blocks from `start` on, in order of time."""
        # Each track reads the file for itself, so it does not matter how far apart the file stores them.
        tracks: list[Generator[Frame | Block, None, None]] = [self.blocks(start)]
        if self._pictures:
            tracks.append(self.frames(start))
        with ExitStack() as stack:
            yield from heapq.merge(*(stack.enter_context(closing(track)) for track in tracks), key=lambda item: item.t)

    def frames(self, start: float = 0.0) -> Generator[Frame, None, None]:
        """Yields the pictures alone, from `start` on."""
        with ExitStack() as stack:
            track = self._picture_track(stack, start)
            yield from (track.to_frame(t, picture) for t, picture in track.pictures() if t >= start)
            self._review(track)

    def blocks(self, start: float = 0.0) -> Generator[Block, None, None]:
        """Yields the sound alone, from `start` on."""
        if self.has_sound:
            with ExitStack() as stack:
                track = self._sound_track(stack, start)
                yield from (block for block in track if block.t >= start)
                self._review(track)

    def frame_at(self, t: float) -> Frame:
        """The picture that is showing at `t`; outside the video, its first or last."""
        showing = None
        with ExitStack() as stack:
            track = self._picture_track(stack, t)
            for shown_at, picture in track.pictures():
                if showing and shown_at > t:
                    break
                showing = shown_at, picture
            if showing is None:
                raise self._undecodable("picture")
            return track.to_frame(*showing)

    def _measure_pictures(self, container: InputContainer) -> None:
        stream = video_stream(container)
        if stream is None:
            raise BadInput(f"{self.path}: the file has no video that can be decoded; use a video of the table")
        if max(stream.width, stream.height) > MAX_SIDE_PX:
            raise BadInput(
                f"{self.path}: the picture is {stream.width} by {stream.height} pixels, and the limit is "
                f"{MAX_SIDE_PX} a side; save it at 4K or less"
            )
        track = VideoDecoder(container, stream, self._timing)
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
        return VideoDecoder(container, stream, self._timing, max(start, 0.0))

    def _sound_track(self, stack: ExitStack, start: float) -> AudioDecoder:
        container = self._open_at(stack, start - LEAD_IN_S, "audio")
        stream = sound_stream(container)
        if stream is None:
            raise self._undecodable("sound")
        return AudioDecoder(container, stream, self._timing)

    def _open_at(self, stack: ExitStack, start: float, kind: str = "video") -> InputContainer:
        container = stack.enter_context(closing(open_container(self.path)))
        if start > 0 and not self._timing.joins:
            try:
                container.seek(round((start * self._timing.slowdown(kind) + self.origin) * av.time_base))
            except av.FFmpegError:
                return self._open_at(stack, 0.0)
        return container

    def _review(self, track: Decoder) -> None:
        """Warns of what was lost, once the end is reached."""
        if track.end is None:
            return
        end, length, damage = track.end, self.duration, track.damaged_at
        if length and end < length - _END_SLACK_S and not self._is_whole(end, length):
            self._warn(f"the file is cut off at {end:.1f} s of {length:.1f} s; it was read as far as it goes")
        elif damage is not None and damage > end - _END_SLACK_S:
            self._warn(f"the file is cut off at {end:.1f} s; it was read as far as it goes")
        elif damage is not None:
            self._warn(f"the file is damaged at {damage:.1f} s; what could not be decoded was skipped")

    def _is_whole(self, after: float, length: float) -> bool:
        """Whether nothing is missing though a track ended early: one may outlast another, or an edit list hide some."""
        if self._timing.joins or self._is_whole_mp4:
            return True
        with ExitStack() as stack, suppress(av.FFmpegError, IndexError):
            for packet in self._open_at(stack, after).demux():
                if packet.pts is not None and packet.time_base and packet.stream.type in ("video", "audio"):
                    stamp = float((packet.pts + (packet.duration or 0)) * packet.time_base) - self.origin
                    after = max(after, stamp / self._timing.slowdown(packet.stream.type))
        return after >= length - _END_SLACK_S

    def _warn(self, text: str) -> None:
        if not self._warned:  # One fault in a file shows in each track, and at each reading.
            self._warned = True
            self.warnings.append(f"{self.path}: {text}")

    def _undecodable(self, what: str) -> BadInput:
        return BadInput(f"{self.path}: no {what} in it can be decoded; copy or record it again")
