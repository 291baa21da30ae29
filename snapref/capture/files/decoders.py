"""Decoding one track of a file as far as it goes, into frames or blocks."""

import math
from collections.abc import Iterator
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from snapref.capture.video.colour import Colours
from snapref.capture.video.frames import MAX_SIDE_PX, DecodedFrame, working_size
from snapref.sound import Block

_PLANAR_8_BIT = {"yuv420p", "yuv422p", "yuv444p", "yuvj420p", "yuvj422p", "yuvj444p"}
_USUAL_FPS = 30.0
_LEAST_STEP_S = 0.001
_JITTER_S, _SLIP_S, _SLIP_FOR_S = 0.1, 0.015, 0.5
"""Containers round the times of sound, and recorders stamp it unevenly, so samples are counted instead.

The stamps win when they differ from the count by the first, or have differed by the second for the third.
"""
_OVERRUN_S = 10.0
"""A stamp this far past the file's stated end is damage."""


class Decoder:
    """Remembers how far decoding got, and where it first met damage."""

    def __init__(self, container: InputContainer, stream: av.VideoStream | av.AudioStream, origin: float) -> None:
        self._container = container
        self._stream = stream
        self._origin = origin
        self._latest = container.duration / av.time_base + _OVERRUN_S if container.duration else math.inf
        self.end: float | None = None
        self.damaged_at: float | None = None

    def _decoded(self) -> Iterator[Any]:
        for packet in self._packets():
            try:
                yield from self._stream.codec_context.decode(packet)
            except av.FFmpegError:
                self._note_damage()

    def _packets(self) -> Iterator[Any]:
        try:
            for packet in self._container.demux(self._stream):
                if packet.is_corrupt:
                    self._note_damage()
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
        t = stamp * base.numerator / base.denominator - self._origin
        return t if t < self._latest else None


class VideoDecoder(Decoder):
    def __init__(self, container: InputContainer, stream: av.VideoStream, origin: float, start: float = 0.0) -> None:
        super().__init__(container, stream, origin)
        self._start = start
        self._first_stored = 0
        stream.thread_type = "AUTO"
        stream.codec_context.options = {"max_pixels": str(MAX_SIDE_PX**2)}
        self.fps = float(stream.average_rate or stream.guessed_rate or _USUAL_FPS)
        self._pixel_shape = float(stream.sample_aspect_ratio or 1)
        self._reformatter = VideoReformatter()

    def __iter__(self) -> Iterator[DecodedFrame]:
        size = colours = None
        turns = 0
        for t, decoded in self._timed():
            if size is None:  # Browsers change size as they record; every frame gets that of the first.
                size = working_size(decoded.width * self._pixel_shape, decoded.height)
                turns = round(decoded.rotation / 90) % 4
            planar = self._planar(decoded, size)
            colours = colours or _colours(planar, self._stream)
            self.end = t + 1 / self.fps
            yield DecodedFrame(t, planar, colours, turns)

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

    def _planar(self, decoded: av.VideoFrame, size: tuple[int, int]) -> av.VideoFrame:
        """Reduces at once rather than on demand, as a second of waiting 4K frames would fill the memory."""
        if decoded.format.name in _PLANAR_8_BIT and (decoded.width, decoded.height) == size:
            return decoded
        matrix = Colorspace.ITU601 if decoded.format.is_rgb or decoded.format.has_palette else None
        return self._reformatter.reformat(
            decoded, *size, "yuv420p", dst_colorspace=matrix, dst_color_range=ColorRange.MPEG, interpolation="AREA"
        )


def _colours(planar: av.VideoFrame, stream: Any) -> Colours:
    full_range = planar.color_range == ColorRange.JPEG or planar.format.name.startswith("yuvj")
    transfer = getattr(planar, "color_trc", stream.codec_context.color_trc)  # Frames have none before PyAV 17.
    return Colours(planar.colorspace, transfer, full_range=full_range)


class AudioDecoder(Decoder):
    def __init__(self, container: InputContainer, stream: av.AudioStream, origin: float) -> None:
        super().__init__(container, stream, origin)
        self.rate = stream.rate
        self.channels = stream.channels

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
        if decoded.rate != self.rate and len(samples):
            places = np.arange(round(len(samples) * self.rate / decoded.rate)) * decoded.rate / self.rate
            samples = np.column_stack([np.interp(places, np.arange(len(samples)), column) for column in samples.T])
        return np.ascontiguousarray(samples, np.float32)


def _as_floats(decoded: av.AudioFrame) -> np.typing.NDArray[np.floating[Any]]:
    raw = decoded.to_ndarray()
    samples = (raw.T if decoded.format.is_planar else raw.reshape(decoded.samples, -1)).astype(np.float32)
    if raw.dtype.kind == "f":
        return np.nan_to_num(samples, copy=False, posinf=0.0, neginf=0.0)
    half_range = 2.0 ** (8 * raw.itemsize - 1)
    return samples / half_range - (raw.dtype.kind == "u")
