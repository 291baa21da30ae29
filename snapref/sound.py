"""Sound with its time, changes of sample rate, and the short sound files that hold sample calls."""

import io
import wave
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from snapref.errors import BadInput
from snapref.formats.text import write_atomically

if TYPE_CHECKING:
    from av import AudioFrame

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
        """The time just after its last sample."""
        return self.t + len(self.samples) / self.rate


class Resampler:
    """Changes the sample rate of a stream that comes in pieces, with FFmpeg's band-limited filter.

    Sample n of the output lies n / `new_rate` seconds into the stream. A few samples are held back until `flush`.
    """

    def __init__(self, rate: int, new_rate: int, channels: int = 1) -> None:
        import av

        self.rate = rate
        self.new_rate = new_rate
        # One filter for each channel, as FFmpeg has layouts only for some numbers of channels.
        self._filters = [av.AudioResampler("flt", "mono", new_rate) for _ in range(channels)]

    def convert(self, samples: Samples) -> Samples:
        """Takes the next rows of the stream, one column for each channel, and returns the rows that are ready."""
        import av

        if self.rate == self.new_rate or not len(samples):
            return samples
        frames = [av.AudioFrame.from_ndarray(np.array([column], np.float32), "flt", "mono") for column in samples.T]
        for frame in frames:
            frame.sample_rate = self.rate
        return self._filtered(frames)

    def flush(self) -> Samples:
        """Ends the stream, and returns the rows that were held back."""
        return self._filtered([None] * len(self._filters))

    def _filtered(self, frames: "Sequence[AudioFrame | None]") -> Samples:
        columns = []
        for frame, channel in zip(frames, self._filters, strict=True):
            pieces = [piece.to_ndarray()[0] for piece in channel.resample(frame)]
            columns.append(np.concatenate([np.zeros(0, np.float32), *pieces]))
        return np.stack(columns, axis=1)


def resample(samples: Samples, rate: int, new_rate: int) -> Samples:
    """Changes the sample rate of a whole sound, which is flat or has one column for each channel."""
    rows = samples[:, None] if samples.ndim == 1 else samples
    resampler = Resampler(rate, new_rate, rows.shape[1])
    converted = np.concatenate([resampler.convert(rows), resampler.flush()])
    return converted[:, 0] if samples.ndim == 1 else converted


def join_blocks(blocks: Sequence[Block]) -> Block:
    """Joins blocks of one rate and channel count end to end."""
    return Block(blocks[0].t, np.concatenate([block.samples for block in blocks]), blocks[0].rate)


def to_pcm(samples: Samples) -> bytes:
    """Converts to 16-bit samples, low byte first."""
    return np.rint(np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()


def sample_word(path: Path) -> str:
    """The word that ends the name of a sample call, as in "ada-moo-2.wav"; empty if there is none."""
    _, *rest = path.stem.lower().rstrip("0123456789-_ ").replace("_", "-").replace(" ", "-").split("-")
    return rest[-1] if rest and rest[-1].isalpha() else ""


def sample_name(stem: str, word: str, suffix: str = ".wav") -> str:
    """A file name from which `sample_word` reads the word, if that is made of letters."""
    return f"{stem}-{word}{suffix}" if word.isalpha() else stem + suffix


def load_sound(path: Path) -> Block:
    """Reads a whole sample call, in any format, with all its channels."""
    import av

    pieces: list[Samples] = []
    length = rate = 0
    try:
        with path.open("rb") as file, av.open(file, "r") as container:
            to_floats = av.AudioResampler("fltp")
            for frame in container.decode(audio=0) if container.streams.audio else ():
                pieces += [np.asarray(each.to_ndarray().T, np.float32) for each in to_floats.resample(frame)]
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
    return Block(0.0, np.concatenate(pieces), rate)


def save_sound(block: Block, path: Path) -> None:
    """Writes a WAV file, whole or not at all."""
    write_atomically(path, to_wav(block))


def to_wav(block: Block) -> bytes:
    """The contents of a 16-bit WAV file."""
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((block.samples.shape[1], 2, block.rate, 0, "NONE", ""))
        sound.writeframes(to_pcm(block.samples))
    return file.getvalue()
