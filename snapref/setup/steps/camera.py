"""How well the camera sees the table: the size of a card, the light and the frame rate."""

from dataclasses import dataclass
from statistics import median
from typing import Literal

from calibration.table import PicturePoint
from snapref.setup.device_loop import Step
from snapref.setup.new_cards import Eyes, Seen
from vision.cards import GOOD_CARD_PX, SMALL_CARD_PX, light_level
from vision.cards.advice import DARK_LEVEL
from vision.frame import Frame

GOOD_LIGHT = 120
"""A white card's level, out of 255. A webcam that cannot lift it higher has run out of gain."""
GOOD_FPS, LEAST_FPS = 24, 14
"""A webcam gives 30 in good light and 15 in dim light; below that, a slap can fall between two frames."""

Grade = Literal["good", "fair", "poor", "unknown"]


@dataclass(frozen=True)
class Gauge:
    title: str
    value: str
    grade: Grade
    advice: str = ""


@dataclass(frozen=True)
class Sight:
    cards: tuple[Seen, ...] = ()
    light: float | None = None
    mirrored: bool | None = None

    @property
    def card_px(self) -> float | None:
        return median(card.reading.width for card in self.cards) if self.cards else None

    @property
    def centre(self) -> PicturePoint | None:
        """Where the card lies that was put in the middle, if it is alone and near enough to be that."""
        lone = self.cards[0].centre if len(self.cards) == 1 else None
        return lone if lone and all(0.3 < fraction < 0.7 for fraction in lone) else None


class CameraStep(Step):
    def __init__(self, eyes: Eyes) -> None:
        self.sight = Sight()
        self._eyes = eyes

    def look(self, frame: Frame) -> None:
        cards = tuple(self._eyes.cards(frame))
        light = light_level(frame.image, [card.reading for card in cards])
        self.sight = Sight(cards, light, self._eyes.reader.mirrored)


def gauges(sight: Sight, fps: float) -> list[Gauge]:
    return [_card_gauge(sight), _light_gauge(sight.light), _rate_gauge(fps)]


def _grade(value: float, good: float, least: float) -> Grade:
    return "good" if value >= good else "fair" if value >= least else "poor"


def _card_gauge(sight: Sight) -> Gauge:
    if (width := sight.card_px) is None:
        return Gauge("Card size", "No card yet", "unknown")
    grade = _grade(width, GOOD_CARD_PX, SMALL_CARD_PX)
    advice = "" if grade == "good" else f"Bring the camera nearer, until a card is {GOOD_CARD_PX} px wide."
    if grade != "poor" and not any(card.reading.card for card in sight.cards):
        grade, advice = "poor", "I see a card but cannot read it. Try another, or teach me this deck in the last step."
    return Gauge("Card size", f"{width:.0f} px", grade, advice)


def _light_gauge(light: float | None) -> Gauge:
    if light is None:
        return Gauge("Light", "Measuring", "unknown")
    grade = _grade(light, GOOD_LIGHT, DARK_LEVEL)
    value = {"good": "Bright", "fair": "A bit dim"}.get(grade, "Too dark")
    return Gauge("Light", value, grade, "" if grade == "good" else "Switch on another lamp, off to one side.")


def _rate_gauge(fps: float) -> Gauge:
    if not fps:
        return Gauge("Frame rate", "Measuring", "unknown")
    grade = _grade(fps, GOOD_FPS, LEAST_FPS)
    advice = "" if grade == "good" else "Webcams slow down in dim light. Add light, or try another USB port."
    return Gauge("Frame rate", f"{fps:.0f} a second", grade, advice)
