"""Finding and naming playing cards."""

from vision.cards.adaptation import Example, Shown
from vision.cards.advice import GOOD_CARD_PX, SMALL_CARD_PX, advice, light_level
from vision.cards.drawing import draw_readings
from vision.cards.occlusion import settled
from vision.cards.reader import CardReader
from vision.cards.reading import RANKS, SUITS, FoundCard, Reading

__all__ = [
    "GOOD_CARD_PX",
    "RANKS",
    "SMALL_CARD_PX",
    "SUITS",
    "CardReader",
    "Example",
    "FoundCard",
    "Reading",
    "Shown",
    "advice",
    "draw_readings",
    "light_level",
    "settled",
]
