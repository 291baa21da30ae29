from collections import Counter

import pytest

from snapref.rules import Answer, Card, Flip, Game, Referee, Retract, Ruling
from training.scoring import score_log

GAME = Game("slapjack", ("north", "south"))
END = Referee(GAME).state
WIN = Ruling(5.0, "win", "north", 3)
LOSS = Ruling(5.0, "win", "south", 3)
ASK = Ruling(5.0, "ask", players=GAME.players)
JACK = Flip(4.0, "north", Card("J", "S"))


def tally(truth, log, *keys):
    counts = score_log([*truth, END], [*log, END]).counts
    return +Counter({key: counts[key] for key in keys})


@pytest.mark.parametrize(
    ("truth", "log", "expected"),
    [
        ([WIN], [Ruling(5.2, "win", "north", 4)], {"right": 1}),
        ([WIN], [], {"missed": 1}),
        ([WIN], [Ruling(5.0, "win", "south", 3)], {"wrong": 1}),
        ([WIN], [Ruling(5.4, "win", "north", 3)], {"missed": 1, "wrong": 1}),
        ([WIN], [ASK, Ruling(8.0, "win", "north", 3)], {"asked": 1}),
        ([WIN], [ASK, Ruling(8.0, "win", "south", 3)], {"asked": 1, "wrong": 1}),
        (
            [WIN, Ruling(5.0, "out", "south")],
            [ASK, Ruling(8, "win", "north"), Ruling(8, "out", "south")],
            {"asked": 1, "right": 1},
        ),
        ([ASK, Answer(8.0, "north"), Ruling(8.0, "win", "north")], [ASK, Ruling(9.0, "win", "north")], {"right": 2}),
        ([], [WIN, Retract(6.0, WIN)], {"wrong": 1}),
    ],
)
def test_rulings(truth, log, expected):
    assert tally(truth, log, "right", "asked", "missed", "wrong") == expected


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        ([Flip(4.1, "north", Card("J"))], {"flips_right": 1}),
        ([Flip(4.0, "north", None)], {"flips_unread": 1}),
        ([Flip(4.0, "north", Card("Q", "S"))], {"flips_wrong": 1}),
        ([Flip(4.0, "south", JACK.card)], {"flips_wrong": 1}),
        ([JACK, JACK], {"flips_right": 1, "flips_wrong": 1}),
        ([], {"flips_missed": 1}),
    ],
)
def test_flips(log, expected):
    assert tally([JACK], log, "flips_right", "flips_unread", "flips_wrong", "flips_missed") == expected


def test_final_counts_and_the_listing_of_mistakes():
    assert score_log([END], [END]).counts["counts_right"] == 1
    score = score_log([JACK, WIN, Referee(GAME, [JACK]).state], [END])
    assert [mistake.kind for mistake in score.mistakes] == ["flips_missed", "missed", "counts_wrong"]
    assert not score.counts["counts_right"]


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        ([WIN, Retract(6.0, WIN), Ruling(5.0, "win", "north", 4)], {"right": 1, "right_standing": 1}),
        ([WIN, Retract(6.0, WIN)], {"right": 1}),
        ([WIN, WIN], {"right": 1, "right_standing": 1, "wrong": 1, "wrong_standing": 1}),
        ([LOSS, Retract(6.0, LOSS), WIN], {"right": 1, "right_standing": 1, "wrong": 1}),
    ],
)
def test_withdrawn_rulings(log, expected):
    assert tally([WIN], log, "right", "right_standing", "wrong", "wrong_standing") == expected
