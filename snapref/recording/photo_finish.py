"""A photo finish: the moments round a race, and when each player made their claim."""

import math
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import takewhile

import cv2
import numpy as np

from snapref.recording.segments import Video
from snapref.rules import Call, Claim, Referee, Ruling, Slap
from snapref.sound import Block, resample
from vision.frame import Frame, Image

BEFORE_S = 0.7
"""Long enough to show a quick player's reaction from the card's landing."""
AFTER_S = 0.8
"""Long enough for the first word, and for the hands of the slower players."""
LOOK_BACK_S, LOOK_BACK_STEP_S = 10.0, 0.09
"""How much the players are shown when they check what was missed, and the least time between its pictures."""
LOOK_BACK_PX = 960
STILL_PX = 1280
"""The most that a still's long side may be."""
SOUND_RATE = 16_000
_JPEG = (cv2.IMWRITE_JPEG_QUALITY, 85)


@dataclass(frozen=True)
class Still:
    """One picture of a race."""

    t: float
    jpeg: bytes


@dataclass(frozen=True)
class Footage:
    """The pictures and sound round a race."""

    stills: tuple[Still, ...]
    sound: Block | None
    """Mono, and moved by the table's delay to lie on the picture's clock."""


@dataclass(frozen=True)
class Onset:
    """When a player's call or slap began."""

    player: str | None
    t: float
    sigma_ms: float | None = None
    words: str | None = None
    """None for a slap."""
    bottom: bool = False
    """Of stacked hands, this one is on the card."""


@dataclass(frozen=True)
class PhotoFinish:
    """A race's footage, with the moment of each player's claim."""

    stills: tuple[Still, ...]
    sound: Block | None
    onsets: tuple[Onset, ...]
    """Each player's first claim, earliest first, with no handicap added."""

    @staticmethod
    def of(race: Sequence[Claim], footage: Footage) -> "PhotoFinish":
        """Puts the claims of a race on its footage."""
        onsets: list[Onset] = []
        for claim in sorted(race, key=lambda claim: (claim.ms, not _on_the_card(claim))):
            if claim.player is None or all(claim.player != onset.player for onset in onsets):
                words = claim.words if isinstance(claim, Call) else None
                onsets.append(Onset(claim.player, claim.t, claim.sigma_ms, words, _on_the_card(claim)))
        return PhotoFinish(footage.stills, footage.sound, tuple(onsets))

    @property
    def t(self) -> float:
        """The time of the first claim."""
        return self.onsets[0].t

    @property
    def start(self) -> float:
        """The time of the first picture."""
        return self.stills[0].t

    @property
    def end(self) -> float:
        """The time of the last picture."""
        return self.stills[-1].t

    @property
    def margin_ms(self) -> float | None:
        """How far the first claim led the second; None if there was only one."""
        return round((self.onsets[1].t - self.t) * 1000, 1) if len(self.onsets) > 1 else None

    @property
    def sigma_ms(self) -> float | None:
        """The margin's uncertainty, as one standard deviation; None if the senses gave none."""
        sigmas = [onset.sigma_ms for onset in self.onsets[:2] if onset.sigma_ms is not None]
        return round(math.hypot(*sigmas), 1) if len(sigmas) == 2 else None

    def waveform(self, columns: int) -> list[float]:
        """The peak of each equal slice from `start` to `end`, with the loudest as 1."""
        peaks = np.zeros(columns)
        if self.sound and self.end > self.start:
            times = self.sound.t + np.arange(len(self.sound.samples)) / self.sound.rate
            column = np.floor((times - self.start) / (self.end - self.start) * columns).astype(int)
            inside = (column >= 0) & (column < columns)
            np.maximum.at(peaks, column[inside], np.abs(self.sound.samples[inside, 0]))
        return [round(float(peak), 3) for peak in peaks / (peaks.max() or 1)]


def race_as_seen(referee: Referee, ruling: Ruling) -> list[Claim]:
    """The claims of a ruling's race. Where the players gave it to somebody else who was in it, each keeps their own.

    If that player was not seen or heard in it, the first claim was really theirs.
    """
    race = referee.race(ruling)
    if not any(claim.tapped for claim in race):
        return race
    logged = {each.id: each.player for each in referee.observations if isinstance(each, Claim) and each.player}
    seen = [replace(claim, player=logged.get(claim.id, claim.player)) if claim.tapped else claim for claim in race]
    return seen if {claim.player for claim in race} <= {claim.player for claim in seen} else race


def _on_the_card(claim: Claim) -> bool:
    return isinstance(claim, Slap) and claim.bottom


def reduce(frame: Frame, longest: int = STILL_PX) -> Image:
    """The picture at a still's size. Halving is by far the cheapest way to shrink."""
    width, height = frame.width, frame.height
    while max(width, height) > longest:
        width, height = width // 2, height // 2
    return frame.small(width, height)


def to_jpeg(image: Image) -> bytes:
    """Encodes a picture for the page."""
    return cv2.imencode(".jpg", image, _JPEG)[1].tobytes()


def sound_between(blocks: Iterable[Block], start: float, end: float, delay_s: float) -> Block | None:
    """What was heard while the pictures from `start` to `end` were taken, or None if nothing was."""
    near = [block for block in blocks if block.end > start + delay_s and block.t < end + delay_s]
    if not near:
        return None
    times = np.concatenate([block.t + np.arange(len(block.samples)) / block.rate for block in near]) - delay_s
    mono, rate = np.concatenate([block.samples.mean(axis=1) for block in near]), near[0].rate
    even = np.interp(np.arange(start, end, 1 / rate), times, mono, left=0, right=0).astype(np.float32)
    return Block(start, resample(even[:, None], rate, SOUND_RATE), SOUND_RATE)


def look_back_still(frame: Frame) -> Still:
    """It is small, as a hundred of them go to the page at once."""
    return Still(frame.t, to_jpeg(reduce(frame, LOOK_BACK_PX)))


def last_seconds(video: Video, t: float) -> Footage | None:
    """About ten pictures a second that lead up to `t`, with no sound."""
    stills: list[Still] = []
    with closing(video.frames(max(0.0, t - LOOK_BACK_S))) as frames:
        for frame in takewhile(lambda each: each.t <= t, frames):
            if not stills or frame.t >= stills[-1].t + LOOK_BACK_STEP_S:
                stills.append(look_back_still(frame))
    return Footage(tuple(stills), None) if stills else None


def cut(video: Video, t: float, delay_s: float = 0.0) -> Footage | None:
    """The footage of a race that began at `t`, or None if the video does not show it."""
    start, end = max(0.0, t - BEFORE_S), t + AFTER_S
    with closing(video.frames(start)) as frames:
        stills = tuple(Still(frame.t, to_jpeg(reduce(frame))) for frame in takewhile(lambda f: f.t <= end, frames))
    with closing(video.blocks(max(0.0, start + delay_s - BEFORE_S))) as blocks:
        sound = sound_between(takewhile(lambda block: block.t < end + delay_s, blocks), start, end, delay_s)
    return Footage(stills, sound) if stills else None
