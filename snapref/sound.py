"""Sound with its time, and the short sound files that hold sample calls."""

import io
import wave
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from snapref.errors import BadInput
from snapref.formats.text import write_atomically

Samples = NDArray[np.float32]
"""Full scale is -1 to 1."""

MAX_SAMPLE_CALL_S = 60


@dataclass(frozen=True, eq=False)
class Block:
    """A stretch of sound whose first sample is `t` seconds into the recording. Blocks may leave gaps."""

    t: float
    samples: Samples
    """One row for each instant, one column for each channel."""
    rate: int

    @property
    def end(self) -> float:
        return self.t + len(self.samples) / self.rate


def join_blocks(blocks: Sequence[Block]) -> Block:
    """Blocks of one rate and channel count, end to end."""
    return Block(blocks[0].t, np.concatenate([block.samples for block in blocks]), blocks[0].rate)


def to_pcm(samples: Samples) -> bytes:
    """16-bit samples, low byte first."""
    return np.rint(np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()


def load_sound(path: Path) -> Block:
    """A whole sample call, in any format, with its channels mixed to one."""
    import av

    pieces: list[Samples] = []
    length = rate = 0
    try:
        with path.open("rb") as file, av.open(file, "r") as container:
            to_floats = av.AudioResampler("fltp")
            for frame in container.decode(audio=0) if container.streams.audio else ():
                pieces += [each.to_ndarray().mean(axis=0, dtype=np.float32) for each in to_floats.resample(frame)]
                length, rate = length + frame.samples, frame.rate
                if length > MAX_SAMPLE_CALL_S * rate:
                    raise BadInput(f"{path}: longer than {MAX_SAMPLE_CALL_S} s; a sample call is one shout")
    except FileNotFoundError:
        raise BadInput(f"{path}: no such file; correct the table's `voice`, or run `snapref calibrate`") from None
    except BadInput:
        raise
    except (av.FFmpegError, OSError, ValueError):
        pieces = []
    if not pieces:
        raise BadInput(f"{path}: no sound in it can be read; record it again with `snapref calibrate`")
    return Block(0.0, np.concatenate(pieces)[:, None], rate)


def save_sound(block: Block, path: Path) -> None:
    """Writes a WAV file, whole or not at all."""
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((block.samples.shape[1], 2, block.rate, 0, "NONE", ""))
        sound.writeframes(to_pcm(block.samples))
    write_atomically(path, file.getvalue())
