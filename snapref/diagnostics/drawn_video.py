"""Writes a video with the referee's findings drawn on."""

import heapq
import os
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import chain, takewhile
from pathlib import Path

import av
import cv2
import numpy as np

from snapref.errors import BadInput
from snapref.recording.segments import Video, add_pictures, to_planes, video_frame
from snapref.sound import Block, Resampler
from vision.frame import Frame, Image

SOUND_RATE = 16_000
_H264 = {"preset": "veryfast", "crf": "22"}
_SOUND_GAP_S = 0.05  # a longer gap in the sound is filled with silence, so that it stays in step with the picture


def write_drawn_video(video: Video, draw: Callable[[Frame], Image], path: Path, start: float, end: float) -> None:
    """Writes an MP4 of the span from `start` to `end`, with its sound. A failure leaves no file, and spoils none."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("w+b") as file, av.open(file, "w", format="mp4") as container:
                _write(container, video, draw, start, end)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, av.FFmpegError) as error:
        cause = f"{path}: cannot be written ({error.strerror})"
        raise BadInput(f"{cause}; free some space or choose another place") from None


def _write(
    container: av.container.OutputContainer, video: Video, draw: Callable[[Frame], Image], start: float, end: float
) -> None:
    with closing(video.frames(start)) as frames, closing(video.blocks(start)) as blocks:
        if (first := next(frames, None)) is None or first.t > end:
            raise BadInput(f"--at: the video has no picture from {start:.1f} s to {end:.1f} s; choose another time")
        pictures = add_pictures(container, to_planes(first.image), _H264)
        sound = container.add_stream("aac", SOUND_RATE, layout="mono") if video.has_sound else None
        both: Iterator[Frame | Block] = heapq.merge(chain([first], frames), _in_step(blocks, start), key=lambda e: e.t)
        last_ms = -1
        for item in takewhile(lambda each: each.t <= end, both):
            if isinstance(item, Frame):
                picture = draw(item)
                if (item.width, item.height) != (first.width, first.height):  # the camera was changed during the game
                    picture = np.asarray(cv2.resize(picture, (first.width, first.height)), np.uint8)
                last_ms = max(last_ms + 1, round((item.t - start) * 1000))
                container.mux(pictures.encode(video_frame(to_planes(picture), last_ms)))
            elif sound:
                piece = av.AudioFrame.from_ndarray(np.ascontiguousarray(item.samples.T), format="fltp", layout="mono")
                piece.sample_rate, piece.pts = SOUND_RATE, round((item.t - start) * SOUND_RATE)
                container.mux(sound.encode(piece))
        container.mux([*pictures.encode(None), *(sound.encode(None) if sound else ())])


def _in_step(blocks: Iterator[Block], start: float) -> Iterator[Block]:
    """The sound as one channel at `SOUND_RATE`, with no gaps."""
    written, resampler = 0, None
    for block in blocks:
        if resampler is None or resampler.rate != block.rate:
            resampler = Resampler(block.rate, SOUND_RATE)
        missing = round((block.t - start) * SOUND_RATE) - written
        silence = np.zeros((missing if missing > _SOUND_GAP_S * SOUND_RATE else 0, 1), np.float32)
        samples = np.concatenate([silence, resampler.convert(block.samples.mean(axis=1, keepdims=True))])
        if len(samples):
            yield Block(start + written / SOUND_RATE, samples.astype(np.float32), SOUND_RATE)
            written += len(samples)
