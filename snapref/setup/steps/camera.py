"""The camera step: checks the angle, the size of a card, the light and the frame rate."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from calibration.table import PicturePoint, Table
from snapref.setup.device_loop import SeeingStep
from snapref.setup.finding import Finding, Grade
from snapref.setup.table_cards import CardInPicture, LoadReader, TableCards
from vision.cards import GOOD_CARD_PX, SMALL_CARD_PX, CardReader, Reading, light_level
from vision.cards.advice import DARK_LEVEL
from vision.frame import Frame
from vision.piles.facing_crop import GUESSED_STRETCH, read_stretched
from vision.plane import TablePlane

GOOD_LIGHT = 120
"""A white card's level, out of 255. A webcam that cannot lift it higher has run out of gain."""
GOOD_FPS, LEAST_FPS = 24, 14
"""A webcam gives 30 in good light and 15 in dim light; below that, a slap can fall between two frames."""
LOW_TILT, MOST_TILT = 50, 72
"""Degrees off the vertical: from where players hide their own piles, and beyond which cards are often unread."""
OTHER_SIZE = 0.15
"""The share by which a card's width may be off what perception expects. Its card finder allows a quarter."""


@dataclass(frozen=True)
class CameraCheck:
    """What the camera step measured at its last look."""

    cards: tuple[CardInPicture, ...] = ()
    light: float | None = None
    """How bright the cards' paper is, out of 255."""
    mirrored: bool | None = None

    @property
    def card_px(self) -> float | None:
        """The usual width of the cards in view, in pixels."""
        return median(card.width_px for card in self.cards) if self.cards else None

    @property
    def card_width(self) -> float | None:
        """The same, as a fraction of the picture's width."""
        return median(card.width for card in self.cards) if self.cards else None

    @property
    def tilt(self) -> int | None:
        """The camera's degrees off the vertical, going by the cards that were read; 0 if it counts as overhead."""
        read = [card for card in self.cards if card.name]
        return TablePlane.of([card.corners_px for card in read], read[0].picture_size).tilt_degrees if read else None

    @property
    def centre(self) -> PicturePoint | None:
        """Where the card lies that was put in the middle, if it is alone and near enough to be that."""
        lone = self.cards[0].centre if len(self.cards) == 1 else None
        return lone if lone and all(0.3 < fraction < 0.7 for fraction in lone) else None


class CameraStep(SeeingStep):
    """Shows the cards as a game would see them, while the camera is being put in place.

    Perception looks for cards of about one size, and the camera may be at any height. So whenever it has no card, the
    whole picture is searched at every size, and perception starts again with the size that was found.
    """

    def __init__(self, reader: LoadReader, table: Table | None = None) -> None:
        self.report = CameraCheck()
        self._reader = reader
        self.table = TableCards(reader, table)

    def see(self, frame: Frame) -> None:
        """Follows the cards."""
        self.table.see(frame)

    def look(self, frame: Frame) -> None:
        """Measures the cards and the light, and replaces `report`."""
        reader, followed = self._reader(), self.table.cards
        readings = [reader.name(frame.image, card.corners_px) for card in followed]
        cards = [card for card, reading in zip(followed, readings, strict=True) if _is_still(card, reading)]
        if not cards:
            readings = _top_cards(reader, frame)
            cards = [CardInPicture.of(reading, frame) for reading in readings]
            self._follow_at_size_of(cards)
        self.report = CameraCheck(tuple(cards), _light(frame, readings), reader.mirrored)

    def _follow_at_size_of(self, cards: Sequence[CardInPicture]) -> None:
        width, expected = CameraCheck(tuple(cards)).card_width, self.table.card_width
        if width and (expected is None or abs(width / expected - 1) > OTHER_SIZE):
            self.table.restart(width)


def judge_camera(report: CameraCheck, fps: float) -> tuple[Finding, Finding, Finding]:
    """Grades the card size, the light and the frame rate. Each message is short enough for a gauge."""
    return _judge_cards(report), _judge_light(report.light), _judge_rate(fps)


def judge_angle(report: CameraCheck) -> Finding:
    """Says how far the camera leans, and which games that allows."""
    if (tilt := report.tilt) is None:
        return Finding("angle", "skipped", "No card yet")
    if tilt > MOST_TILT:
        return Finding("angle", "warning", f"Very low, {tilt}°", "Cards are hard to read. Stand the camera on a box.")
    if tilt >= LOW_TILT:
        allows = "Good for games with one pile. For a pile each, every pile must be in clear view."
        return Finding("angle", "ok", f"Low, {tilt}°", allows)
    return Finding("angle", "ok", f"Slanting, {tilt}°" if tilt else "From above", "Good for every game.")


def _is_still(card: CardInPicture, reading: Reading) -> bool:
    """Once the camera has moved nearer, part of a card can pass for a top card within the old outline."""
    return reading.top and (reading.card or "?")[:-1] == (card.name or "?")[:-1]


def _top_cards(reader: CardReader, frame: Frame) -> list[Reading]:
    """Unless they are plainly seen from above, they are read again as if the camera stood low."""
    tops = [reading for reading in reader.read_picture(frame.image) if reading.top]
    read = [reading.outline for reading in tops if reading.card]
    if read and not TablePlane.of(read, (frame.width, frame.height)).tilt:
        return tops
    low = read_stretched(frame.image, GUESSED_STRETCH[1, 1], reader.read_picture)
    return [reading for reading in low if reading.top and reading.card] or tops


def _light(frame: Frame, readings: Sequence[Reading]) -> float:
    return light_level(frame.image, [reading for reading in readings if reading.top])


def _grade(value: float, good: float, least: float) -> Grade:
    return "ok" if value >= good else "warning" if value >= least else "problem"


def _judge_cards(report: CameraCheck) -> Finding:
    if (width := report.card_px) is None:
        return Finding("cards", "skipped", "No card yet")
    grade = _grade(width, GOOD_CARD_PX, SMALL_CARD_PX)
    remedy = None if grade == "ok" else f"Bring the camera nearer, until a card is {GOOD_CARD_PX} px wide."
    if grade != "problem" and not any(card.name for card in report.cards):
        grade = "problem"
        remedy = "I see a card but cannot read it. Try another, or teach me this deck in the last step."
    return Finding("cards", grade, f"{width:.0f} px", remedy)


def _judge_light(light: float | None) -> Finding:
    if light is None:
        return Finding("light", "skipped", "Measuring")
    grade = _grade(light, GOOD_LIGHT, DARK_LEVEL)
    message = {"ok": "Bright", "warning": "A bit dim"}.get(grade, "Too dark")
    return Finding("light", grade, message, None if grade == "ok" else "Switch on another lamp, off to one side.")


def _judge_rate(fps: float) -> Finding:
    if not fps:
        return Finding("camera", "skipped", "Measuring")
    grade = _grade(fps, GOOD_FPS, LEAST_FPS)
    remedy = None if grade == "ok" else "Webcams slow down in dim light. Add light, or try another USB port."
    return Finding("camera", grade, f"{fps:.0f} a second", remedy)
