"""Finding and naming playing cards."""

from vision.cards.adaptation import Example, Shown
from vision.cards.advice import GOOD_CARD_PX, SMALL_CARD_PX, advice, light_level
from vision.cards.drawing import draw_readings
from vision.cards.occlusion import settled
from vision.cards.picture_reader import PictureReader
from vision.cards.reader import CardReader
from vision.cards.reading import LETTERS, RANKS, SUITS, FoundCard, Reading

__all__ = [
    "GOOD_CARD_PX",
    "LETTERS",
    "RANKS",
    "SMALL_CARD_PX",
    "SUITS",
    "CardReader",
    "Example",
    "FoundCard",
    "PictureReader",
    "Reading",
    "Shown",
    "advice",
    "draw_readings",
    "light_level",
    "settled",
]
