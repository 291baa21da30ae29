"""Stretches of picture and sound on disk. A segment is a Matroska file named for the millisecond at which it starts."""

from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Protocol

import av
import cv2
import numpy as np

from snapref.capture import FileSource
from snapref.errors import BadInput
from snapref.sound import Block
from vision.frame import Frame, Image

MILLISECOND = Fraction(1, 1000)
_SURVIVES_A_KILL = {"flush_packets": "1", "cluster_time_limit": "250", "max_interleave_delta": "250000"}
"""Nothing waits in a buffer for longer than a quarter of a second."""
_LIVE_H264 = {"preset": "superfast", "tune": "zerolatency", "crf": "21", "g": "60", "threads": "2"}
"""No frame is held back, and a seek decodes two seconds at most."""
_LARGE_H264 = _LIVE_H264 | {"preset": "ultrafast", "crf": "23"}
"""Above 720p, where the encoder would otherwise take more time and memory than the referee."""
_BT601 = 6
"""FFmpeg's number for the colours that OpenCV converts to. Untagged, a large picture would be taken for BT.709."""


class Video(Protocol):
    """Picture and sound that can be read from any time."""

    @property
    def duration(self) -> float | None: ...
    @property
    def has_sound(self) -> bool: ...
    @property
    def warnings(self) -> Sequence[str]: ...
    def frames(self, start: float = 0.0) -> Generator[Frame, None, None]: ...
    def blocks(self, start: float = 0.0) -> Generator[Block, None, None]: ...
    def frame_at(self, t: float) -> Frame: ...


@dataclass(frozen=True)
class SoundFormat:
    """Samples a second, and the number of channels."""

    rate: int
    channels: int

    @staticmethod
    def of(block: Block) -> "SoundFormat":
        """The format that a block has."""
        return SoundFormat(block.rate, block.samples.shape[1])


@dataclass(frozen=True, eq=False)
class Planes:
    """A picture in YUV 4:2:0, with its time."""

    t: float
    yuv: Image


def to_planes(image: Image) -> Image:
    """The picture as video holds it, in half the memory. An odd last row or column is dropped."""
    even = image[: image.shape[0] & ~1, : image.shape[1] & ~1]
    return np.asarray(cv2.cvtColor(even, cv2.COLOR_BGR2YUV_I420), np.uint8)


def add_pictures(container: av.container.OutputContainer, planes: Image, options: dict[str, str]) -> av.VideoStream:
    """An H.264 track for pictures of this size, timed in milliseconds."""
    stream = container.add_stream("libx264", rate=30, options=options)
    stream.width, stream.height, stream.pix_fmt = planes.shape[1], planes.shape[0] * 2 // 3, "yuv420p"
    stream.time_base = stream.codec_context.time_base = MILLISECOND
    stream.codec_context.colorspace = _BT601
    return stream


def video_frame(planes: Image, ms: int) -> av.VideoFrame:
    """A picture for the encoder, to be shown at this millisecond."""
    frame = av.VideoFrame.from_ndarray(planes, format="yuv420p")
    frame.pts, frame.time_base = ms, MILLISECOND
    return frame


class SegmentWriter:
    """Writes one segment, with pictures of one size and sound of one format. A full disk raises OSError."""

    def __init__(self, folder: Path, start: float, planes: Image, sound: SoundFormat | None) -> None:
        self.shape, self.sound = planes.shape, sound
        self._start_ms = max(0, int(start * 1000))
        self._last_ms = self._last_sample = -1
        folder.mkdir(exist_ok=True)
        path = folder.absolute() / f"{self._start_ms:09d}.mkv"
        self._container = av.open(f"file:{path}", "w", format="matroska", container_options=_SURVIVES_A_KILL)
        large = planes.size > 1280 * 720 * 3 // 2
        self._pictures = add_pictures(self._container, planes, _LARGE_H264 if large else _LIVE_H264)
        # Plain samples, so that the sound is exactly what was heard and its gaps keep their places.
        self._samples = sound and self._container.add_stream("pcm_s16le", sound.rate, layout=f"{sound.channels}c")

    def add(self, item: Planes | Block) -> None:
        """Writes the next picture or block of sound."""
        if isinstance(item, Block):
            self._add_sound(item)
        else:
            self._last_ms = max(round(item.t * 1000) - self._start_ms, self._last_ms + 1)
            self._container.mux(self._pictures.encode(video_frame(item.yuv, self._last_ms)))

    def _add_sound(self, block: Block) -> None:
        first = round((block.t - self._start_ms / 1000) * block.rate)
        if not self._samples or first <= self._last_sample or not len(block.samples):
            return
        packet = av.Packet((np.clip(block.samples, -1, 1) * 32767).round().astype("<i2").tobytes())
        packet.stream, packet.time_base = self._samples, Fraction(1, block.rate)
        packet.pts = packet.dts = self._last_sample = first
        packet.duration, packet.is_keyframe = len(block.samples), True
        self._container.mux(packet)

    def close(self) -> None:
        """Ends the file with its index and its length."""
        with self._container:
            self._container.mux(self._pictures.encode(None))


class Segment:
    """One segment, read on the game's clock."""

    def __init__(self, path: Path) -> None:
        self.source = FileSource(path, may_be_joined=False)
        self.start = int(path.stem) / 1000 + self.source.origin

    @cached_property
    def end(self) -> float:
        """When it ends, on the game's clock."""
        if self.source.duration:
            return self.start + self.source.duration
        with av.open(f"file:{self.source.path.absolute()}") as container:  # A killed game's segment states no length.
            last = max(packet.pts or 0 for packet in container.demux(video=0))
        return self.start - self.source.origin + float(last * MILLISECOND)

    def on_the_clock(self, frame: Frame) -> Frame:
        """Moves one of its frames from the file's clock to the game's."""
        frame.t += self.start
        return frame


class Segments:
    """The segments of a folder as one video, with gaps between them. One that cannot be read is left out."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._segments: list[Segment] = []
        self._unreadable: list[str] = []
        for path in paths:
            try:
                self._segments.append(Segment(path))
            except BadInput as error:
                self._unreadable.append(str(error))

    def __bool__(self) -> bool:
        return bool(self._segments)

    @property
    def duration(self) -> float:
        """When the last segment ends."""
        return self._segments[-1].end if self._segments else 0.0

    @property
    def has_sound(self) -> bool:
        """Whether any segment has sound."""
        return any(segment.source.has_sound for segment in self._segments)

    @property
    def warnings(self) -> list[str]:
        """What was wrong with the files that have been read."""
        return [*self._unreadable, *(warning for segment in self._segments for warning in segment.source.warnings)]

    def frames(self, start: float = 0.0) -> Generator[Frame, None, None]:
        """The frames from `start` on."""
        for segment in self._from(start):
            yield from map(segment.on_the_clock, segment.source.frames(max(0.0, start - segment.start)))

    def blocks(self, start: float = 0.0) -> Generator[Block, None, None]:
        """The sound from `start` on."""
        for segment in self._from(start):
            for block in segment.source.blocks(max(0.0, start - segment.start)):
                yield replace(block, t=block.t + segment.start)

    def frame_at(self, t: float) -> Frame:
        """The frame that shows this time."""
        segment = self._from(t)[0]
        return segment.on_the_clock(segment.source.frame_at(t - segment.start))

    def _from(self, t: float) -> list[Segment]:
        return self._segments[max(0, sum(segment.start <= t for segment in self._segments) - 1) :]
