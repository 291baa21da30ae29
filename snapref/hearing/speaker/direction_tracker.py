"""Follows each player's direction through a game, as a laptop is seldom put back exactly where it was."""

from snapref.hearing.speaker.direction import Signature, direction_of
from snapref.hearing.speaker.features import Spectra

CALLS_USED = 6
"""The latest of each player, from which the direction is taken."""
FULL_TRUST = 4.0
"""The log odds, at the start and at most, that the players and the microphone are where they were."""
MOST_SURPRISE = 2.5
"""The most that one call takes from those log odds, so that it needs two to show a move."""

_Call = tuple[str, Spectra]


class DirectionTracker:
    """Starts from the sample calls, and adds the calls in play whose voice alone names them.

    When direction and voice keep disagreeing, something has moved, and all from before they first did is dropped.
    """

    def __init__(self) -> None:
        self._samples: list[_Call] = []
        self.restart()

    def restart(self) -> None:
        """Forgets the calls that were heard in play."""
        self._trust = FULL_TRUST
        self._calls: list[_Call] = []
        self._since_trusted: list[_Call] = []
        self._signatures: dict[tuple[str, int], Signature | None] = {}
        for player, spectra in self._samples:
            self.add_call(player, spectra)

    def add_sample(self, player: str, spectra: Spectra) -> None:
        """Takes a sample call."""
        self._samples.append((player, spectra))
        self.add_call(player, spectra)

    def remove_sample(self, spectra: Spectra) -> None:
        """Forgets a sample call that was added."""
        for calls in self._samples, self._calls, self._since_trusted:
            calls[:] = [call for call in calls if call[1] is not spectra]
        self._signatures.clear()

    def add_call(self, player: str, spectra: Spectra) -> None:
        """Takes a call in play that was surely this player's."""
        self._calls = _with_call(self._calls, player, spectra)
        if self._trust < FULL_TRUST:
            self._since_trusted = _with_call(self._since_trusted, player, spectra)
        self._signatures.clear()

    def weigh(self, surprise: float) -> None:
        """Takes the log odds, from one call, that direction has nothing to do with who calls."""
        self._trust = min(FULL_TRUST, self._trust - min(surprise, MOST_SURPRISE))
        if self._trust <= 0:
            self._calls, self._trust = self._since_trusted, FULL_TRUST
            self._signatures.clear()
        if self._trust == FULL_TRUST:
            self._since_trusted = []

    def signature(self, player: str, channels: int) -> Signature | None:
        """The player's direction in sound of so many channels, if it is known."""
        if (player, channels) not in self._signatures:
            own = [spectra for name, spectra in self._calls if name == player]
            self._signatures[player, channels] = direction_of(own, channels)
        return self._signatures[player, channels]


def _with_call(calls: list[_Call], player: str, spectra: Spectra) -> list[_Call]:
    """With one more, and without the player's oldest of so many channels if that is no longer used."""
    own = [call for call in calls if call[0] == player and len(call[1]) == len(spectra)]
    return [call for call in calls if len(own) < CALLS_USED or call is not own[0]] + [(player, spectra)]
