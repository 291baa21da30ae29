"""Keeps the advice about the picture up to date during a game."""

from math import inf

from vision.cards import Reading, advice
from vision.cards.advice import TOO_DARK
from vision.frame import Frame

_DARK_FOR_S = 2.5  # a webcam's exposure settles sooner
_CHECK_EVERY_S = 0.5


class Advisor:
    """Gives advice from the last clear view of a card. It calls the table dark only once it has stayed so."""

    def __init__(self) -> None:
        self.advice: tuple[str, ...] = ()
        self._readings: list[Reading] = []
        self._checked_at, self._dark_since = -inf, inf

    def update(self, frame: Frame, clear_view: Reading | None, pictures: bool = False) -> None:
        """Takes each frame, with the reading of any card that was in clear view in it, and the kind of deck."""
        unsettled = self._checked_at == -inf or self._dark_since < inf
        if clear_view is None and not (unsettled and frame.t - self._checked_at >= _CHECK_EVERY_S):
            return
        self._checked_at = frame.t
        # With no card in view, only the light is judged: the card that was there may have gone.
        given = advice(frame.image, [clear_view] if clear_view else [], pictures=pictures)
        if clear_view is None and self._readings and TOO_DARK not in given:
            given = tuple(each for each in advice(frame.image, self._readings) if each == TOO_DARK)
        self._readings = [clear_view] if clear_view else self._readings
        self._dark_since = min(self._dark_since, frame.t) if TOO_DARK in given else inf
        self.advice = tuple(each for each in given if each != TOO_DARK or frame.t - self._dark_since >= _DARK_FOR_S)
