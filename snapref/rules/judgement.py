"""Judging a whole log at once, and the statistics of a game."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from snapref.rules.game import Game
from snapref.rules.observations import Correction, Observation, to_ms
from snapref.rules.outputs import Notice, Output, Ruling, standing_rulings
from snapref.rules.position import Position
from snapref.rules.state import State
from snapref.rules.step import describe, end_input, step
from snapref.rules.timeline import Timeline

Line = Game | Observation | Output | State
"""Any line of a game log."""


@dataclass(frozen=True)
class Judgement:
    """A whole game, judged."""

    lines: tuple[Line, ...]
    """The whole log in order of time: the game, each observation with what it led to, and the state."""
    state: State

    @property
    def rulings(self) -> list[Ruling]:
        """The rulings that stand, in order of time."""
        return standing_rulings(self.lines)

    @property
    def notices(self) -> list[Notice]:
        """The notices, in order of time."""
        return [line for line in self.lines if isinstance(line, Notice)]


@dataclass(frozen=True)
class PlayerStatistics:
    """How one player did in a game."""

    wins: int
    miscalls: int
    """Those that only got a warning too."""
    cards_won: int
    reactions_ms: tuple[int, ...]
    """For each race won, from the flip that made the match to the claim."""
    biggest_pile: int = 0
    """The most cards won at once."""


@dataclass(frozen=True)
class Statistics:
    """The figures of one game, for its results page."""

    players: Mapping[str, PlayerStatistics]
    cards_over_time: tuple[tuple[float, Mapping[str, int]], ...]
    """The cards that each player held at the deal and after every change; empty for a game joined midway."""
    seconds: float
    """From the first flip to the end, less pauses."""
    winner: str | None


def judge(game: Game, observations: Iterable[Observation]) -> Judgement:
    """Rules on observations given in any order. Corrections apply before judging, so the time taken is linear."""
    position = Position(game)
    lines: list[Line] = [game]
    for observation, said in _play_through(position, observations):
        sooner = sum(to_ms(output.t) < observation.ms for output in said)
        lines += (*said[:sooner], observation, *said[sooner:])
    lines += end_input(position)
    state = describe(position)
    return Judgement((*lines, state), state)


def statistics(game: Game, observations: Iterable[Observation]) -> Statistics:
    """Judges the observations, and counts each player's wins, miscalls, cards and reaction times."""
    position = Position(game)
    counts = [(0.0, _held(position))]
    said: list[Output] = []
    for outputs in _outputs(position, observations):
        said += outputs
        if (held := _held(position)) != counts[-1][1]:
            counts.append((position.t, held))
    return Statistics(
        players={player: _of_player(player, said) for player in game.claimants},
        cards_over_time=tuple(counts) if position.counted and position.dealt == game.deal()[0] else (),
        seconds=0 if position.started_at is None else (position.clock - position.started_at) / 1000,
        winner=position.result.player if position.result else None,
    )


def _play_through(
    position: Position, observations: Iterable[Observation]
) -> Iterator[tuple[Observation, Sequence[Output]]]:
    timeline = Timeline(position.game, observations)
    index = 0
    for observation in sorted(timeline.log, key=lambda each: each.ms):
        if isinstance(observation, Correction):
            yield observation, ()
        else:
            yield observation, step(position, timeline.events, index)
            index += 1


def _outputs(position: Position, observations: Iterable[Observation]) -> Iterator[Sequence[Output]]:
    yield from (outputs for _, outputs in _play_through(position, observations))
    yield end_input(position)


def _held(position: Position) -> Mapping[str, int]:
    return {player: position.held(player) for player in position.game.players}


def _of_player(player: str, said: Sequence[Output]) -> PlayerStatistics:
    own = [output for output in said if isinstance(output, Ruling | Notice) and output.player == player]
    wins = [output for output in own if isinstance(output, Ruling) and output.kind == "win"]
    return PlayerStatistics(
        wins=len(wins),
        miscalls=sum(output.kind in ("miscall", "warning") for output in own),
        cards_won=sum(win.cards or 0 for win in wins),
        reactions_ms=tuple(win.reaction_ms for win in wins if win.reaction_ms is not None),
        biggest_pile=max((win.cards or 0 for win in wins), default=0),
    )
