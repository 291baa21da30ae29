"""A photo finish as the page gets it."""

from base64 import b64encode
from pathlib import Path
from tempfile import TemporaryDirectory

from snapref.recording import PhotoFinish, save_clip
from snapref.screen.screens.base import View

WAVEFORM_COLUMNS = 400


def finish_view(finish: PhotoFinish) -> View:
    """The stills, waveform and timings of a photo finish."""
    stills = [
        {"t": still.t, "src": f"data:image/jpeg;base64,{b64encode(still.jpeg).decode()}"} for still in finish.stills
    ]
    return {
        "start": finish.start,
        "end": finish.end,
        "stills": stills,
        "waveform": finish.waveform(WAVEFORM_COLUMNS),
        "onsets": [vars(onset) for onset in finish.onsets],
        "margin_ms": finish.margin_ms,
        "sigma_ms": finish.sigma_ms,
    }


def clip_of(finish: PhotoFinish) -> bytes:
    """The photo finish as the content of an MP4 file."""
    with TemporaryDirectory(prefix="snapref-") as folder:
        path = Path(folder, "clip.mp4")
        save_clip(finish, path)
        return path.read_bytes()
