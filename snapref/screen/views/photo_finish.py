"""A photo finish, or the last few seconds of play, as the page gets it."""

from base64 import b64encode
from pathlib import Path
from tempfile import TemporaryDirectory

from snapref.messages.cheers import margin_words
from snapref.recording import Footage, PhotoFinish, Still, save_clip
from snapref.recording.lettering import Lettering
from snapref.rules import Claim, Flip
from snapref.screen.screens.base import View
from snapref.session import Snapshot

WAVEFORM_COLUMNS = 400


def finish_view(finish: PhotoFinish) -> View:
    """The stills, waveform and timings of a photo finish."""
    return {
        "start": finish.start,
        "end": finish.end,
        "stills": [_still_view(still) for still in finish.stills],
        "waveform": finish.waveform(WAVEFORM_COLUMNS),
        "onsets": [vars(onset) for onset in finish.onsets],
        "margin_ms": finish.margin_ms,
        "margin_words": None if finish.margin_ms is None else margin_words(finish.margin_ms),
        "sigma_ms": finish.sigma_ms,
    }


def last_seconds_view(footage: Footage | None, now: Snapshot, end: float) -> View:
    """The stills that lead up to `end`, and the flips and claims that were logged in that time."""
    stills = footage.stills if footage else ()
    logged = (*now.flips, *(line for line in now.lines if isinstance(line, Claim)))
    marks = [
        {"t": each.t, "player": each.player, "is_flip": isinstance(each, Flip), "card": _card_of(each)}
        for each in logged
        if stills and stills[0].t <= each.t <= stills[-1].t
    ]
    return {"end": end, "stills": [_still_view(still) for still in stills], "marks": marks}


def _card_of(event: Flip | Claim) -> str | None:
    return str(event.card) if isinstance(event, Flip) and event.card else None


def _still_view(still: Still) -> View:
    return {"t": still.t, "src": f"data:image/jpeg;base64,{b64encode(still.jpeg).decode()}"}


def clip_of(finish: PhotoFinish, lettering: Lettering) -> bytes:
    """The photo finish as the content of an MP4 file."""
    with TemporaryDirectory(prefix="snapref-") as folder:
        path = Path(folder, "clip.mp4")
        save_clip(finish, path, lettering)
        return path.read_bytes()
