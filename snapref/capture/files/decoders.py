"""Decoding one track of a file as far as it goes, into frames or blocks."""

import math
from collections.abc import Iterator
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from snapref.capture.files.hdr import tone_mapped
from snapref.capture.files.orientation import Orientation
from snapref.capture.files.timing import FileTiming
from snapref.capture.video.frames import MAX_SIDE_PX, CapturedFrame, to_image, working_size
from snapref.sound import Block, Resampler
from vision.frame import Frame

_USUAL_FPS = 30.0
_LEAST_STEP_S = 0.001
_JITTER_S = 0.1
"""A sound timestamp that is further than this from the count of samples is believed at once."""
_SLIP_S, _SLIP_FOR_S = 0.015, 0.5
"""Timestamps that have been `_SLIP_S` or more from the count for `_SLIP_FOR_S` are believed too."""
_OVERRUN_S = 10.0
"""A stamp this far past the file's stated end is damage."""


class Decoder:
    """Decodes one track. Afterwards `end` says how far it got, and `damaged_at` where it first met damage."""

    def __init__(self, container: InputContainer, stream: av.VideoStream | av.AudioStream, timing: FileTiming) -> None:
        self._container = container
        self._stream = stream
        self._timing = timing
        self._slowdown = timing.slowdown(stream.type)
        self._latest = timing.duration + _OVERRUN_S if timing.duration else math.inf
        self.end: float | None = None
        self.damaged_at: float | None = None

    def _decoded(self) -> Iterator[Any]:
        for packet in self._packets():
            try:
                yield from self._stream.codec_context.decode(packet)
            except av.FFmpegError:
                self._note_damage()

    def _packets(self) -> Iterator[Any]:
        joins, track, stamped = self._timing.joins, self._stream.index, 0
        try:
            for packet in self._container.demux(self._stream):
                if packet.is_corrupt and not joins.is_at_a_join(track, stamped):  # A join breaks packet counters.
                    self._note_damage()
                if packet.size and packet.pts is not None and joins:
                    packet = _shifted(packet, joins.shift_s(track, stamped))
                    stamped += 1
                if packet.size:  # An empty packet, which marks a skipped picture, would end the decoding.
                    yield packet
        except (av.FFmpegError, IndexError):  # PyAV raises the second when damage looks like a new stream.
            self._note_damage()
        yield None

    def _note_damage(self) -> None:
        if self.damaged_at is None:
            self.damaged_at = self.end or 0.0

    def _time(self, stamp: int | None) -> float | None:
        base = self._stream.time_base
        if stamp is None or base is None:
            return None
        t = (stamp * base.numerator / base.denominator - self._timing.origin) / self._slowdown
        return t if t < self._latest else None


def _shifted(packet: Any, seconds: float) -> Any:
    # In a fragmented MP4, FFmpeg marks whatever goes back in time as not to be shown. A copy has no such mark.
    moved = av.Packet(bytes(packet)) if seconds and packet.is_discard else packet
    ticks = round(seconds / packet.time_base)
    moved.pts, moved.dts = packet.pts + ticks, None if packet.dts is None else packet.dts + ticks
    moved.time_base, moved.is_keyframe = packet.time_base, packet.is_keyframe
    return moved


class VideoDecoder(Decoder):
    """Decodes a file's pictures in order of time, beginning at the last key frame before `start`."""

    def __init__(
        self, container: InputContainer, stream: av.VideoStream, timing: FileTiming, start: float = 0.0
    ) -> None:
        super().__init__(container, stream, timing)
        self._start = start
        self._first_stored = 0
        stream.thread_type = "AUTO"
        stream.codec_context.options = {"max_pixels": str(MAX_SIDE_PX**2)}
        self.fps = float(stream.average_rate or stream.guessed_rate or _USUAL_FPS) * self._slowdown
        self._pixel_shape = float(stream.sample_aspect_ratio or 1)
        self._transfer = stream.codec_context.color_trc
        self._reformatter = VideoReformatter()
        self._size: tuple[int, int] | None = None
        self._orientation: Orientation | None = None

    def __iter__(self) -> Iterator[Frame]:
        return (self.to_frame(t, decoded) for t, decoded in self.pictures())

    def pictures(self) -> Iterator[tuple[float, av.VideoFrame]]:
        """Each decoded picture with its time, not yet converted."""
        for t, decoded in self._timed():
            self.end = t + 1 / self.fps
            yield t, decoded

    def to_frame(self, t: float, decoded: av.VideoFrame) -> Frame:
        """Converts a decoded picture to an upright frame in ordinary colours."""
        # Browsers change size as they record; every frame gets that of the first.
        self._size = self._size or working_size(decoded.width * self._pixel_shape, decoded.height)
        self._orientation = self._orientation or Orientation.of(decoded)
        transfer = getattr(decoded, "color_trc", self._transfer)  # Frames have none before PyAV 17.
        image = tone_mapped(to_image(self._reformatter, decoded, self._size), transfer)
        return CapturedFrame(t, self._orientation.apply(image))

    def _packets(self) -> Iterator[Any]:
        """From the last key frame before the start."""
        packets = super()._packets()
        held: list[Any] = []
        for packet in packets:
            t = self._time(packet.dts if packet.pts is None else packet.pts) if packet else None
            if t is None or t > self._start:
                held.append(packet)
                break
            held = [packet] if packet.is_keyframe else [*held, packet]
        self._first_stored = (held[0] and held[0].dts) or 0
        yield from held
        yield from packets

    def _timed(self) -> Iterator[tuple[float, av.VideoFrame]]:
        # AVI stores no times for showing, and those that FFmpeg makes up are out of order.
        in_stored_order = self._container.format.name == "avi"
        last = lag = None
        for decoded in self._decoded():
            if decoded.is_corrupt:
                self._note_damage()
            stamp = decoded.dts if in_stored_order else decoded.pts
            if in_stored_order and stamp is not None:
                lag = stamp - self._first_stored if lag is None else lag  # The decoder runs this far behind.
                stamp -= lag
            t = self._time(stamp)
            if t is None:
                t = 0.0 if last is None else last + 1 / self.fps
            last = max(t, 0.0 if last is None else last + _LEAST_STEP_S)
            yield last, decoded


class AudioDecoder(Decoder):
    """Decodes a file's sound into blocks of one rate and channel count.

    Containers round the times of sound, and recorders stamp it unevenly, so time is kept by counting samples. The
    timestamps overrule the count only when the two disagree by much, or by a little for long.
    """

    def __init__(self, container: InputContainer, stream: av.AudioStream, timing: FileTiming) -> None:
        super().__init__(container, stream, timing)
        self.rate = stream.rate
        self.channels = stream.channels
        self._resampler = Resampler(self.rate, self.rate, self.channels)

    def __iter__(self) -> Iterator[Block]:
        anchor, count, agreed = None, 0, -math.inf
        for decoded in self._decoded():
            samples = self._conformed(decoded)
            stated = self._time(decoded.pts)
            if anchor is None:
                anchor = max(stated or 0.0, 0.0)
            t = anchor + count / self.rate
            ahead = 0.0 if stated is None else stated - t
            if count and abs(ahead) < _SLIP_S:
                agreed = t
            elif abs(ahead) > _JITTER_S or t - agreed > _SLIP_FOR_S:
                if ahead > 0:
                    anchor, count, t = t + ahead, 0, t + ahead
                else:
                    samples = samples[round(-ahead * self.rate) :]
            if len(samples):
                count += len(samples)
                self.end = anchor + count / self.rate
                yield Block(t, samples, self.rate)

    def _conformed(self, decoded: av.AudioFrame) -> np.typing.NDArray[np.float32]:
        """Floats at the track's first rate and channel count, which a spliced file may change."""
        samples = _as_floats(decoded)
        if samples.shape[1] != self.channels:
            samples = np.repeat(samples.mean(axis=1, keepdims=True), self.channels, axis=1)
        rate = round(decoded.rate * self._slowdown)
        if rate != self._resampler.rate:
            self._resampler = Resampler(rate, self.rate, self.channels)
        return np.ascontiguousarray(self._resampler.convert(np.asarray(samples, np.float32)))


def _as_floats(decoded: av.AudioFrame) -> np.typing.NDArray[np.floating[Any]]:
    raw = decoded.to_ndarray()
    samples = (raw.T if decoded.format.is_planar else raw.reshape(decoded.samples, -1)).astype(np.float32)
    if raw.dtype.kind == "f":
        return np.nan_to_num(samples, copy=False, posinf=0.0, neginf=0.0)
    half_range = 2.0 ** (8 * raw.itemsize - 1)
    return samples / half_range - (raw.dtype.kind == "u")
