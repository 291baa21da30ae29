"""Draws on a frame what the referee made of it: cards, hands, their owners, and how sure it was."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache

import numpy as np
from PIL import Image as Picture
from PIL import ImageDraw, ImageFont

from snapref.arbiter import Explanation
from snapref.diagnostics.case import Case
from snapref.diagnostics.evidence_index import EvidenceIndex
from snapref.diagnostics.evidence_wording import CARD_WIDTHS_PER_METRE, percent
from snapref.diagnostics.explanations import withdrawal
from snapref.diagnostics.wording import in_short
from snapref.hearing.reports import HeardCall
from vision.evidence import Clearing, Landing, Touch
from vision.frame import Frame, Image
from vision.object_detector import ObjectDetector

Colour = tuple[int, int, int]
Xy = tuple[float, float]

# Blue, green and red, as the frames are.
SURE, UNSURE, HIDDEN = (40, 130, 0), (0, 105, 215), (95, 95, 95)
HAND, SLAP, PAPER, WHITE = (170, 100, 0), (30, 30, 205), (32, 24, 24), (255, 255, 255)
_SURE_CARD = 0.9
_LEAST_HAND = 0.5
# How long each thing stays in the picture, in seconds.
_ARM_S, _TOUCH_S, _CALL_S, _RULING_S = 0.35, 0.9, 1.5, 3.0
_FONTS = ("DejaVuSans.ttf", "Arial Unicode.ttf", "arial.ttf")  # Linux, macOS and Windows; for names in other scripts


class Overlay:
    """Draws one game's findings. Each appears at the time at which it happened, however late it was recognised."""

    def __init__(self, case: Case, found: Sequence[Explanation]) -> None:
        self._case, self._index, self._detector = case, EvidenceIndex(case), ObjectDetector()
        self._rulings = [(each.t, _caption(each, case)) for each in found if each.ruling]

    def drawn_on(self, frame: Frame) -> Image:
        """A copy of the frame's picture."""
        canvas = _Canvas(frame)
        self._hands(canvas, frame)
        self._arms(canvas, frame)
        self._cards(canvas, frame)
        for seat in self._case.table.seats if self._case.table else ():
            canvas.label((seat.at[0] * frame.width, seat.at[1] * frame.height), seat.name, PAPER)
        self._touches(canvas, frame)
        canvas.captions(self._captions(frame.t))
        return canvas.finished()

    def _hands(self, canvas: "_Canvas", frame: Frame) -> None:
        card_px = self._index.card_px(frame)
        for found in self._detector.detect(frame.image, card_px, _LEAST_HAND) if card_px else ():
            if found.kind == "hand":
                left, top, right, bottom = found.box
                canvas.outline([(left, top), (right, top), (right, bottom), (left, bottom)], HAND)
                canvas.label(((left + right) / 2, top), f"hand {found.confidence:.0%}", HAND)

    def _arms(self, canvas: "_Canvas", frame: Frame) -> None:
        index = self._index
        for landing in index.between(frame.t - _ARM_S, frame.t, Landing):
            if landing.arm:
                canvas.outline(index.in_picture((landing.arm, landing.top.at), frame), HAND)
        for clearing in index.between(frame.t - _ARM_S, frame.t, Clearing):
            gone = [each.top.at for each in index.tops(clearing.t - 0.001) if each.top.track == clearing.track]
            if clearing.arm and gone:
                canvas.outline(index.in_picture((clearing.arm, gone[0]), frame), HAND)

    def _cards(self, canvas: "_Canvas", frame: Frame) -> None:
        for lying in self._index.tops(frame.t):
            card, probability = max(lying.top.probs.items(), key=lambda each: each[1], default=("unread", 0.0))
            colour = HIDDEN if lying.occluded else SURE if probability >= _SURE_CARD else UNSURE
            canvas.outline(corners := self._index.in_picture(lying.top.outline, frame), colour)
            text = f"{card} {int(probability * 100)}%" + (f", by {lying.owner}" if lying.owner else "")
            middle = sum(x for x, _ in corners) / len(corners)
            canvas.label((middle, max(y for _, y in corners) + canvas.line_px * 0.7), text, colour)

    def _touches(self, canvas: "_Canvas", frame: Frame) -> None:
        for touch in self._index.between(frame.t - _TOUCH_S, frame.t, Touch):
            slap = self._index.slap_of(touch)
            if slap or frame.t - touch.t < _ARM_S:
                arm, pile = self._index.in_picture((touch.arm, touch.at), frame)
                what = f"{slap.player or 'somebody'} slaps at {slap.t:.2f} s" if slap else "no slap"
                text = f"{what}, {max(0, touch.speed) / CARD_WIDTHS_PER_METRE:.1f} m/s, hand {touch.hand:.0%}"
                canvas.outline([arm, pile], SLAP if slap else HIDDEN)
                canvas.label(
                    (0.65 * arm[0] + 0.35 * pile[0], 0.65 * arm[1] + 0.35 * pile[1]), text, SLAP if slap else HIDDEN
                )

    def _captions(self, t: float) -> list[tuple[str, Colour]]:
        captions = [(f"{t:.2f} s", PAPER)]
        if fault := self._index.fault(t):
            captions.append((f"I cannot see: {fault}", UNSURE))
        for call in self._index.between(t - _CALL_S, t, HeardCall):
            name, share = call.voices[0] if call.voices else (call.player or "an unknown voice", None)
            if not call.may_grow:
                captions.append(
                    (f'"{call.words}" at {call.t:.2f} s: {name}' + (f" ({percent(share)})" if share else ""), HAND)
                )
        return captions + [(text, SLAP) for since, text in self._rulings if since <= t < since + _RULING_S]


def _caption(explanation: Explanation, case: Case) -> str:
    assert explanation.ruling
    ruling = explanation.ruling
    agreeing = (
        each.probability
        for each in explanation.alternatives
        if any((other.kind, other.player) == (ruling.kind, ruling.player) for other in each.rulings)
    )
    share = sum(agreeing)
    note = "withdrawn later" if withdrawal(ruling, case.log) else f"{percent(share)} sure" if share else None
    return in_short(ruling) + (f" ({note})" if note else "")


class _Canvas:
    def __init__(self, frame: Frame) -> None:
        self.picture = Picture.fromarray(frame.image)
        self._pen, self._font = (
            ImageDraw.Draw(self.picture),
            _font(size := max(11, min(frame.width, frame.height) // 34)),
        )
        self.line_px = round(1.45 * size)
        self._labels: list[tuple[float, float, float, str, Colour]] = []

    def outline(self, points: Sequence[Xy], colour: Colour) -> None:
        """Edged with white, so that it shows on a table of any colour."""
        for ink, width in ((WHITE, self.line_px // 8 + 3), (colour, self.line_px // 8 + 1)):
            self._pen.line([*points, points[0]], ink, width, joint="curve")

    def label(self, middle: Xy, text: str, colour: Colour) -> None:
        """Kept inside the picture, and moved off other labels."""
        width, height = self._font.getlength(text) + self.line_px / 2, self.line_px
        left = max(0.0, min(middle[0] - width / 2, self.picture.width - width))
        top = max(0.0, min(middle[1] - height / 2, self.picture.height - height))
        step = height if top < self.picture.height / 2 else -height
        while any(left < right and x < left + width and abs(y - top) < height for x, y, right, _, _ in self._labels):
            top += step
        self._labels.append((left, top, left + width, text, colour))

    def finished(self) -> Image:
        """The labels go on last, so that no line crosses one."""
        for left, top, right, text, colour in self._labels:
            self._pen.rectangle((left, top, right, top + self.line_px - 1), colour)
            self._pen.text(((left + right) / 2, top + self.line_px / 2), text, WHITE, self._font, "mm")
        return np.asarray(self.picture)

    def captions(self, lines: Sequence[tuple[str, Colour]]) -> None:
        for row, (text, colour) in enumerate(lines):
            self.label((0, (row + 0.5) * self.line_px), text, colour)


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for name in _FONTS:
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    return ImageFont.load_default(size)
