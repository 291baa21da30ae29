"""What the card reader would make of a card: mostly sure, sometimes in doubt, and now and then wrong."""

from training.evidence.dice import Dice
from vision.evidence import CardProbs

SURE = 0.995
"""The most that the tracker's mean of several views ever gives one card."""
_LOOKS_LIKE = {
    "A": ("4", "2", "3"),
    "2": ("3", "A", "7"),
    "3": ("2", "5", "8"),
    "4": ("5", "A", "6"),
    "5": ("4", "6", "3"),
    "6": ("9", "8", "7"),
    "7": ("6", "8", "2"),
    "8": ("6", "7", "10"),
    "9": ("10", "6", "8"),
    "10": ("9", "8", "6"),
    "J": ("Q", "K"),
    "Q": ("J", "K"),
    "K": ("J", "Q"),
}
_SAME_COLOUR = {"S": "C", "C": "S", "H": "D", "D": "H"}

# Of unsure readings. At the usual rates, a rank given 0.5 to 0.9 is then right about four times in five, as measured.
_MIDDLING, _SUIT_IN_DOUBT = 0.33, 0.15
_CONFIDENTLY_WRONG = 0.2  # of wrong readings
_TRUTH_SECOND = 0.85

_CERTAIN = 0.98  # the most that the tracker gives `laid` and `on_table`
_LAYING_IN_DOUBT = (0.04, 0.4)  # of cards that land in view, and of those that show only as a hand leaves
_BARED_AS_IT_LAY, _BARING_IN_DOUBT = 0.4, 0.25  # of bared cards
_GRIP_NOTICED = 0.15  # of cards in the hand; none was in the videos with bodies


def read_unsurely(card: str, dice: Dice) -> CardProbs:
    """The likeliest rank is the card's own, but another rank or suit has a share."""
    luck = dice.random()
    if luck < _SUIT_IN_DOUBT:
        first = card if dice.chance(0.75) else card[:-1] + _SAME_COLOUR[card[-1]]
        return _probs(first, dice.uniform(0.5, 0.9), card[:-1] + _SAME_COLOUR[first[-1]], dice, least_share=0.97)
    confidence = dice.uniform(0.5, 0.9) if luck < _SUIT_IN_DOUBT + _MIDDLING else dice.uniform(0.9, 0.99)
    return _probs(card, confidence, look_alike(card, dice), dice)


def misread(card: str, dice: Dice) -> CardProbs:
    """The likeliest rank is wrong: usually with middling confidence and the truth second, sometimes confidently."""
    wrong = look_alike(card, dice)
    confidence = dice.uniform(0.95, SURE) if dice.chance(_CONFIDENTLY_WRONG) else dice.uniform(0.5, 0.9)
    return _probs(wrong, confidence, card if dice.chance(_TRUTH_SECOND) else look_alike(wrong, dice), dice)


def glimpse(card: str, dice: Dice) -> CardProbs:
    """A few pips between fingers, which say little."""
    first = look_alike(card, dice)
    return {first: round(dice.uniform(0.2, 0.55), 3), look_alike(first, dice): round(dice.uniform(0.05, 0.2), 3)}


def laid(bared: bool, was_hidden: bool, dice: Dice) -> float:
    """How likely it would look that a card was put down, and not bared."""
    if not bared:
        doubted = dice.chance(_LAYING_IN_DOUBT[was_hidden])
        return dice.uniform(0.35 if was_hidden else 0.75, 0.95) if doubted else dice.uniform(0.95, _CERTAIN)
    luck = dice.random()
    if luck < _BARED_AS_IT_LAY:
        return 1 - _CERTAIN
    return dice.uniform(0.3, 0.95) if luck < _BARED_AS_IT_LAY + _BARING_IN_DOUBT else dice.uniform(0.03, 0.2)


def on_table(probs: CardProbs, phantom: bool, in_hand: bool, dice: Dice) -> float:
    """How likely it would look that this is a card on the table. Most cards in a hand pass for one."""
    if phantom or (in_hand and dice.chance(_GRIP_NOTICED)):
        return dice.uniform(0.1, 0.95)
    return _CERTAIN if max(probs.values()) >= 0.9 else 0.95


def look_alike(card: str, dice: Dice) -> str:
    """A card of another rank that the reader could take this one for."""
    return dice.choice(_LOOKS_LIKE[card[:-1]]) + card[-1]


def likeliest(probs: CardProbs) -> str:
    """The card with the highest probability."""
    return max(probs, key=probs.__getitem__)


def _probs(first: str, confidence: float, second: str, dice: Dice, least_share: float = 0.5) -> CardProbs:
    return {first: round(confidence, 4), second: round((1 - confidence) * dice.uniform(least_share, 0.98), 4)}
