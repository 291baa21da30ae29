from dataclasses import replace

import pytest

from benchmarks.arbiter.__main__ import main
from benchmarks.arbiter.marks import mark
from benchmarks.arbiter.run import ArbiterRun
from snapref.rules import Card, Flip, Recount, Ruling, judge
from training.evidence import Faults, Options, options_for, simulate

CALM = simulate(Options(players=2, missed_rate=1, miscall_rate=0, most_flips=12, faults=Faults.only()))
FLIPS = [line for line in CALM.truth if isinstance(line, Flip)]


def saying(lines, late_s=0.1):
    return ArbiterRun([(line.t + late_s, line) for line in sorted(lines, key=lambda line: line.t)], 1.0)


@pytest.mark.parametrize("seed", range(6))
def test_the_truth_itself_gets_full_marks(seed):
    simulated = simulate(options_for(seed))
    marks = mark(simulated, saying(simulated.truth[1:-1]))
    assert marks.counts["right"] == marks.counts["right_standing"] == marks.counts["rulings"] > 0
    assert (marks.mistakes, marks.counts["counts_right"]) == ([], 1)


def test_a_missed_flip_is_lost_until_it_is_recounted():
    recount = Recount(
        FLIPS[6].t + 0.01,
        centre=tuple(flip.card for flip in FLIPS[:7]),
        draw={name: 26 - sum(flip.player == name for flip in FLIPS[:7]) for name in CALM.game.players},
    )
    marks = mark(CALM, saying([*FLIPS[:2], *FLIPS[3:], recount]))
    assert (marks.lost, marks.miscounted, marks.counts["counts_right"]) == ({4: 1}, {}, 1)


@pytest.mark.parametrize(("rank", "lost"), [(None, {}), ("other", {1: 1})])
def test_a_wrong_top_card_is_lost_but_an_unread_one_is_not(rank, lost):
    card = rank and Card("2" if FLIPS[3].card.rank != "2" else "3")
    assert mark(CALM, saying([*FLIPS[:3], replace(FLIPS[3], card=card), *FLIPS[4:]])).lost == lost


def test_wrong_decks_are_counted_apart_from_wrong_piles():
    marks = mark(
        CALM, saying([*FLIPS, Recount(FLIPS[8].t + 0.01, draw=dict(zip(CALM.game.players, (10, 33), strict=True)))])
    )
    assert (marks.lost, marks.miscounted, marks.counts["counts_right"]) == ({}, {4: 1}, 0)


def test_a_referee_that_lags_by_seconds_is_lost():
    assert max(mark(CALM, saying(FLIPS, late_s=3)).lost) > len(FLIPS) / 2


def test_a_ruling_where_none_was_due_is_wrong():
    assert judge(CALM.game, FLIPS).rulings == []
    assert mark(CALM, saying([*FLIPS, Ruling(5.0, "win", "north")])).counts["wrong_standing"] == 1


def test_the_command_lists_one_game_with_the_cause_of_each_input(capsys):
    main(["--seed", "9", "--only", "--between", "2", "8"])
    out = capsys.readouterr().out
    assert all(part in out for part in ("DONE  flip", "Landing t=", "<- flip", "SAID  ", "this arbiter, seeds 9 to 9"))
