from datetime import UTC, datetime

from snapref.recording.rivalries import head_to_head, reactions_over_time
from snapref.recording.summary import GameSummary, Win


def game(day, players, winner, *wins, finished=True, robot=None):
    return GameSummary.model_construct(
        name=str(day),
        started=datetime(2026, 1, day, tzinfo=UTC),
        players=players,
        robot=robot,
        finished=finished,
        winner=winner,
        wins=tuple(Win(player, 2, ms) for player, ms in wins),
        replay_of=None,
    )


GAMES = [
    game(3, ("Mia", "Dad", "Leo"), "Leo", ("Mia", 700), robot="Robot"),
    game(1, ("mia", "Dad"), "mia", ("mia", 900), ("mia", 1100), ("mia", 20), ("Dad", None)),
    game(2, ("Dad", "Mia"), None, finished=False),
    game(4, ("Mia",), "Robot", robot="Robot"),
]


def test_each_pair_is_counted_over_the_games_that_they_finished_together():
    assert head_to_head(GAMES) == [
        (("Dad", "Mia"), (0, 1), 2),
        (("Dad", "Leo"), (0, 1), 1),
        (("Leo", "Mia"), (1, 0), 1),
        (("Mia", "Robot"), (0, 1), 1),
    ]


def test_reactions_run_from_the_oldest_game_and_leave_out_guesses():
    assert {name: [ms for _, ms in trend] for name, trend in reactions_over_time(GAMES).items()} == {"Mia": [1000, 700]}
