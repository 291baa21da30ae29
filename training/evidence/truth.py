"""The true log: the real referee, told exactly what the players did."""

from typing import NamedTuple

from snapref.rules import Game, Line, Observation, Referee, Ruling, State


class Snapshot(NamedTuple):
    """How the game truly stood from `t` on."""

    t: float
    state: State
    unpaid: int
    """Penalty cards that were due under the centre pile but never put there, which no camera could tell."""


class Truth:
    """Keeps the true log while the game is played."""

    def __init__(self, game: Game) -> None:
        self._referee = Referee(game)
        self._foreseen = 0
        self.state = self._referee.state
        """As it will be once the open windows have closed."""
        self.unpaid = 0
        self.snapshots = [Snapshot(0.0, self.state, 0)]

    def tell(self, *observations: Observation) -> list[Ruling]:
        """Takes observations in order of time, and returns the rulings that they lead to."""
        said: list[object] = []
        for observation in observations:
            said += self._referee.advance(observation.t - 0.001)
            said += self._referee.observe(observation)
        preview = self._referee.preview(ended=False)
        rulings = [*(line for line in said if isinstance(line, Ruling)), *preview.rulings][self._foreseen :]
        self._foreseen, self.state = len(preview.rulings), preview.state
        self.unpaid *= bool(self.state.centre)
        self.snapshots.append(Snapshot(observations[0].t, self.state, self.unpaid))
        return rulings

    def log(self) -> list[Line]:
        """Ends the game's input, and returns the game line, the observations and rulings, and the final state."""
        self._referee.finish()
        timed: list[Observation | Ruling] = [*self._referee.observations, *self._referee.rulings]
        return [self._referee.game, *sorted(timed, key=lambda line: line.t), self._referee.state]
