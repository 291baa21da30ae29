"""Finding and naming playing cards."""

from vision.cards.advice import GOOD_CARD_PX, SMALL_CARD_PX, advice, light_level
from vision.cards.drawing import draw_readings
from vision.cards.learned import Shown, learn_deck
from vision.cards.reader import CardReader
from vision.cards.reading import RANKS, SUITS, Outline, Reading
from vision.cards.stacking import settled

__all__ = [
    "GOOD_CARD_PX",
    "RANKS",
    "SMALL_CARD_PX",
    "SUITS",
    "CardReader",
    "Outline",
    "Reading",
    "Shown",
    "advice",
    "draw_readings",
    "learn_deck",
    "light_level",
    "settled",
]
