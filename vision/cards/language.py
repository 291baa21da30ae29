"""Tells a Dutch queen from a French jack, which are both marked V, by the other courts of the deck."""

from collections import deque

import numpy as np

from vision.cards.reading import LETTERS, RANKS, Floats

_JACK, _QUEEN, _V = RANKS.index("J"), RANKS.index("Q"), LETTERS.index("V")
# 1 for Dutch and -1 for French. German has B and D too, but no V.
_CLUES = {"B": 1, "H": 1, "D": -1, "R": -1}
_MEANS = {"B": "J", "H": "K", "D": "Q", "R": "K"}
_LETTER_ODDS = 4.0  # by which such a letter makes its rank likelier
_PLAIN = 0.8  # the probability from which a letter counts as read
_CLUES_KEPT = 2  # few, so that it soon follows a change of deck
_CLUE_LOGITS, _MOST_FIGURE = 4.0, 3.0  # what the clues count for, and the most that the figure on the card does


class CourtLanguage:
    """Remembers the letters of the last courts that were read."""

    def __init__(self) -> None:
        self._clues: deque[str] = deque(maxlen=_CLUES_KEPT)

    def note(self, letter_probs: Floats) -> None:
        """Takes the letter of a top card."""
        if letter_probs.max() >= _PLAIN and (letter := LETTERS[letter_probs.argmax()]) in _CLUES:
            self._clues.append(letter)

    def resolved(self, rank_probs: Floats, letter_probs: Floats) -> Floats:
        """The probabilities of the ranks, given the letter. A V is a jack or a queen as the deck's language has it."""
        # In a French deck, a blurred letter that could be a B or an H is an R.
        blurred = "R" in self._clues and letter_probs.max() < _PLAIN
        odds = rank_probs.copy()
        for letter, rank in _MEANS.items():
            meant = RANKS.index("K" if blurred and letter == "B" else rank)
            odds[meant] += rank_probs[meant] * _LETTER_ODDS * letter_probs[LETTERS.index(letter)]
        probs: Floats = odds / odds.sum()
        if not (dutch := sum(_CLUES[letter] for letter in self._clues)) or letter_probs[_V] < _PLAIN:
            return probs
        figure = np.clip(np.log((rank_probs[_QUEEN] + 1e-6) / (rank_probs[_JACK] + 1e-6)), -_MOST_FIGURE, _MOST_FIGURE)
        queen = 1 / (1 + np.exp(-figure - _CLUE_LOGITS * dutch))
        probs[[_JACK, _QUEEN]] = probs[[_JACK, _QUEEN]].sum() * np.array([1 - queen, queen])
        return probs
