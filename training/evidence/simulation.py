"""From options to a whole game's evidence and its truth."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from calibration.table import Table
from snapref.arbiter.inputs import Input, Sense
from snapref.rules import Game, Line, Rules
from training.evidence import listener
from training.evidence.delivery import deliver
from training.evidence.layout import HEIGHT, WIDTH, Layout
from training.evidence.options import Options
from training.evidence.record import Act, Report
from training.evidence.script import Script
from training.evidence.surveys import surveys
from training.evidence.touches import touches
from training.evidence.tracker import Tracker
from training.evidence.truth import Snapshot
from vision.evidence import Landing, Scale


@dataclass(frozen=True)
class SimulatedGame:
    """What an arbiter is given (`game`, `table` and `inputs`), and the truth to score and fit it by."""

    options: Options
    game: Game
    table: Table | None
    reports: list[Report]
    """Each input, in the order in which it is recognised, with that time and its true cause."""
    truth: list[Line]
    """The game line, the observations and rulings in order of time, and the final state."""
    snapshots: list[Snapshot]
    acts: list[Act]
    """Everything that was done, in order of time, whether it was sensed or not."""
    decks: dict[str, list[tuple[float, int]]]
    """How many cards each player's deck really held, from each time on."""
    tally: Counter[str]
    """How many acts there were of each kind, and for each fault NAME, "NAME" out of "NAME chances"."""
    duration: float

    @property
    def inputs(self) -> list[Input]:
        """Just what the arbiter takes."""
        return [report.input for report in self.reports]


def simulate(options: Options) -> SimulatedGame:
    """Plays the game, and then works out what each sense would have reported of it."""
    layout = Layout(options)
    game = Game(options.game, tuple(layout.players), rules=Rules(**options.rules))
    script = Script(options, game, layout)
    record = script.record
    hands = [] if game.own_piles else list(touches(options, layout, record))
    tracker = Tracker(options, layout, record)
    scale = Report(0.0, Scale(0.0, (WIDTH, HEIGHT), round(layout.card_width, 2), measured=True))
    senses: dict[Sense, Iterable[Report]] = {
        "camera": [scale, *tracker.reports, *hands, *surveys(options, layout, record, tracker)]
    }
    if game.words:
        senses["calls"] = listener.calls(options, game, record)
    if not game.own_piles:
        senses["impacts"] = listener.impacts(options, record)
    reports = deliver(senses, record.duration)
    landed = {report.cause for report in tracker.reports if isinstance(report.input, Landing)}
    for act in record.acts:
        if act.kind == "flip":
            record.count("unseen_flip", act not in landed)
    table = layout.table(game.own_piles, options.dice("table")) if options.seats_known else None
    acts, truth = sorted(record.acts, key=lambda act: act.t), script.truth
    return SimulatedGame(
        options, game, table, reports, truth.log(), truth.snapshots, acts, record.decks, record.tally, record.duration
    )
