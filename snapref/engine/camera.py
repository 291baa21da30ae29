"""Turns frames into the camera's evidence, and starts perception again when it fails."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from math import inf
from time import perf_counter

import cv2

from calibration.table import PicturePoint, Table
from snapref.errors import Problem, VisionError
from snapref.formats.deck_file import load_card_reader
from snapref.rules import Game
from vision.cards import CardReader, PictureReader
from vision.cards.gallery import Gallery, Picture
from vision.evidence import Evidence, TablePoint, ViewFault, Visibility
from vision.frame import Frame
from vision.perception import TablePerception

RETRY_S = 0.5
"""From a failure of perception to its next start, so that a lasting one does not keep the processor busy."""
TRIAL_S = 1.0
"""Perception that was started again must last this long before play goes on. It has read the piles by then."""
MAX_FAILURES = 2
"""With more than this in one video, too much of it went unseen for the result to be trusted."""
_BASIS_PX = 100.0
_BASIS = (TablePoint(0, 0), TablePoint(_BASIS_PX, 0), TablePoint(0, _BASIS_PX))

VIEW = "view"
"""The reason of the arbiter's pause while the table cannot be seen, and the part that its problem names."""
VIEW_FAULTS: dict[ViewFault, tuple[str, str]] = {
    "dark": ("The table is too dark to see.", "Switch on a lamp."),
    "moving": ("The camera is moving.", "Stand it on something firm, and let go of it."),
    "blurred": ("The picture is too blurred to read the cards.", "Wipe the lens, or switch off its autofocus."),
    "flicker": ("The light flickers in the picture.", "Turn the dimmer right up, or use another lamp."),
    "lost": ("I have lost sight of the table.", "I am looking again. If this stays, start snapref again and resume."),
}

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PictureMap:
    """Maps points of the working frame to fractions of one picture. It is affine, as the stabiliser is."""

    origin: tuple[float, float]
    right: tuple[float, float]
    down: tuple[float, float]
    """Where the working frame's corner is, and the points `_BASIS_PX` to its right and below it."""

    def __call__(self, points: Iterable[tuple[float, float]]) -> tuple[PicturePoint, ...]:
        return tuple(PicturePoint(self._along(0, x, y), self._along(1, x, y)) for x, y in points)

    def _along(self, axis: int, x: float, y: float) -> float:
        start = self.origin[axis]
        return start + ((self.right[axis] - start) * x + (self.down[axis] - start) * y) / _BASIS_PX


@dataclass(frozen=True)
class CameraReport:
    """What became known with the frame at `t`."""

    t: float
    evidence: tuple[Evidence, ...]
    until: float
    """The camera's watermark."""
    to_fractions: PictureMap | None = None
    advice: tuple[str, ...] = ()
    work_s: float = 0.0
    pictures: tuple[Picture, ...] | None = None
    """All that have been gathered of a picture deck, if they may have changed."""


FrameHook = Callable[[Frame, CameraReport], object]


class CameraSense:
    """Runs perception on one game's frames. An error in it is reported as `Visibility(t, "lost")`, never raised."""

    def __init__(self, game: Game, table: Table | None, gallery: Gallery | None = None) -> None:
        """Raises BadInput if the table's learned deck cannot be read. A picture deck is gathered in `gallery`."""
        self._gallery = gallery or Gallery()
        self._start = partial(
            TablePerception,
            load_card_reader(table.deck, table.mirrored) if table else CardReader(),
            card_width=table.card_width if table else None,
            centre=table.centre if table else None,
            pictures=None if game.needs_ranks else PictureReader(self._gallery, always=game.rules.cards == "pictures"),
            watch_hands=not game.own_piles,
        )
        self._perception = self._start()
        self._until = 0.0
        self._retry_at = -inf
        self._on_trial: list[Evidence] | None = None
        """After a failure, what has been seen since, beginning with the end of the fault. Otherwise None."""
        self._failures = 0
        self._errors: dict[str, float] = {}

    def see(self, frame: Frame) -> CameraReport:
        """Takes the next frame."""
        if frame.t < self._retry_at:
            return CameraReport(frame.t, (), self._until)
        began = perf_counter()
        try:
            evidence = self._perception.see(frame)
            corners = self._perception.to_fractions(_BASIS)
            until, advice = self._perception.until, self._perception.advice
        except Exception as error:
            return self._fail(frame.t, error)
        if (held := self._on_trial) is not None:
            held += evidence if held else [Visibility(round(frame.t, 3), None), *evidence]
            if frame.t < held[0].t + TRIAL_S:
                return CameraReport(frame.t, (), self._until, work_s=perf_counter() - began)
            evidence, self._on_trial = held, None
        self._until = max(self._until, until)
        mapping = PictureMap(*corners) if corners else None
        pictures = self._gallery.snapshot() if evidence else None
        return CameraReport(frame.t, tuple(evidence), self._until, mapping, advice, perf_counter() - began, pictures)

    @property
    def warnings(self) -> tuple[str, ...]:
        """A line for each different error so far."""
        return tuple(f"vision failed at {t:.1f} s, and play was paused: {error}" for error, t in self._errors.items())

    def check(self) -> None:
        """At the end of a video, raises VisionError if perception kept failing or never came back."""
        if self._failures > MAX_FAILURES or self._on_trial is not None:
            error, t = next(iter(self._errors.items()))
            raise VisionError(f"vision failed from {t:.1f} s on ({error}), so rulings are missing; please report this")

    def _fail(self, t: float, error: Exception) -> CameraReport:
        self._failures += 1
        if (name := type(error).__name__) not in self._errors:
            self._errors[name] = t
            _log.error("Vision failed at %.3f s, and is starting again.", t, exc_info=error)
        lost = [Visibility(self._until, "lost")] if self._on_trial is None else []
        self._perception = self._start(first_track=self._perception.next_track)
        self._on_trial, self._retry_at, self._until = [], t + RETRY_S, max(self._until, round(t, 3))
        return CameraReport(t, tuple(lost), self._until)


def view_problem(fault: ViewFault) -> Problem:
    """What to tell the players when the table cannot be seen."""
    return Problem(VIEW, *VIEW_FAULTS[fault], kind=fault, pauses=True)


_opencv_lock = threading.Lock()
_opencv_users: list[int] = []


@contextmanager
def one_opencv_thread() -> Iterator[None]:
    """Keeps OpenCV to one thread, as the pictures are small and the other core is for hearing.

    The setting belongs to the whole process, so it is put back when the last game that needs it ends.
    """
    with _opencv_lock:
        _opencv_users.append(cv2.getNumThreads())
        cv2.setNumThreads(1)
    try:
        yield
    finally:
        with _opencv_lock:
            cv2.setNumThreads(_opencv_users.pop())
