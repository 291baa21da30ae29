"""Opening a video or sound file, and saying why it cannot be opened."""

import os
from collections import Counter
from contextlib import suppress
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition

from snapref.errors import BadInput

_KINDS = "MP4, MOV, MKV, WebM or AVI for video, or WAV, FLAC, MP3 or M4A for sound"
_TEXT_FORMATS = {"tty", "bin", "xbin", "adf", "idf", "hls", "concat", "sdp"}
"""FFmpeg would draw these as pictures, or follow them to other files."""
_PHOTOGRAPH_FORMATS = {"image2", "png_pipe", "webp_pipe", "bmp_pipe", "tiff_pipe", "jpegxl_pipe"}
_PHOTOGRAPH_BRANDS = {b"avif", b"heic", b"heix", b"heim", b"heis", b"mif1", b"mif2"}
"""Phones keep photographs in the same kind of container as an MP4's, and name the difference at its start."""


def open_container(path: Path) -> InputContainer:
    """Opens a video or sound file, or raises BadInput that says why it is neither."""
    head = _head(path)
    if head[4:8] == b"ftyp" and head[8:12] in _PHOTOGRAPH_BRANDS:
        raise _photograph(path)
    try:
        # The prefix keeps a name with a colon from being taken for a network address.
        container = av.open(f"file:{path.absolute()}", metadata_errors="replace")
    except av.FFmpegError as error:
        if head[4:8] == b"ftyp":
            raise BadInput(
                f"{path}: the file is cut off or damaged, and the index that any part of it needs is lost; "
                "copy it again from the phone or camera"
            ) from error
        raise _not_media(path) from error
    if container.format.name in _TEXT_FORMATS:
        container.close()
        raise _not_media(path)
    if container.format.name in _PHOTOGRAPH_FORMATS:
        container.close()
        raise _photograph(path)
    return container


def video_stream(container: InputContainer) -> av.VideoStream | None:
    """The first video track that can be decoded, passing over a song's cover picture."""
    videos = (s for s in container.streams.video if s.codec_context and not s.disposition & Disposition.attached_pic)
    return next(videos, None)


def sound_stream(container: InputContainer) -> av.AudioStream | None:
    """The first sound track that can be decoded: phones add spatial ones that cannot."""
    return next((s for s in container.streams.audio if s.codec_context and s.rate and s.channels), None)


def top_boxes(path: Path) -> Counter[bytes]:
    """Counts the outermost boxes of an MP4 or MOV by kind. A file that is cut off, or is no MP4, has none."""
    boxes: Counter[bytes] = Counter()
    with suppress(OSError), path.open("rb") as file:
        place, length = 0, file.seek(0, os.SEEK_END)
        while place < length:
            file.seek(place)
            head = file.read(16)
            size = int.from_bytes(head[:4])
            size = int.from_bytes(head[8:]) if size == 1 else size
            if size < 8:
                break
            boxes[head[4:8]] += 1
            place += size
        if place == length:
            return boxes
    return Counter()


def _head(path: Path) -> bytes:
    if path.is_dir():
        raise BadInput(f"{path}: this is a folder; name a video or sound file")
    try:
        with path.open("rb") as file:
            head = file.read(12)
    except FileNotFoundError as error:
        raise BadInput(f"{path}: no such file; check the name and the folder") from error
    except OSError as error:
        raise BadInput(f"{path}: cannot be read ({error.strerror}); check the name and its permissions") from error
    if not head:
        raise BadInput(f"{path}: the file is empty; copy or record it again")
    return head


def _photograph(path: Path) -> BadInput:
    return BadInput(f"{path}: this is a photograph, not a video; `snapref read` names the cards in a photograph")


def _not_media(path: Path) -> BadInput:
    return BadInput(f"{path}: cannot be decoded as video or sound; use {_KINDS}")
