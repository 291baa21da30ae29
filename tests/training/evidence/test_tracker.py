from collections import Counter
from dataclasses import replace

import pytest

from training.evidence import Faults, Options, options_for, simulate
from training.evidence.reading import likeliest
from vision.evidence import Clearing, Found, Landing, Obstruction, Occlusion, Resighting


def reported(game, kind):
    return [report for report in game.reports if isinstance(report.input, kind)]


def test_every_track_begins_once_and_is_not_named_after_its_end(games):
    for game in games:
        live, ended, occluded = set(), set(), set()
        for item in game.inputs:
            if isinstance(item, Found | Landing):
                assert item.top.track not in live | ended
                gone = set(getattr(item, "covers", ()))
                assert gone <= live
                live, ended = live - gone | {item.top.track}, ended | gone
            elif isinstance(item, Clearing):
                live.remove(item.track)
                ended.add(item.track)
            elif isinstance(item, Occlusion):
                assert item.track in live - occluded
                occluded.add(item.track)
            elif isinstance(item, Obstruction):
                assert item.track in live & occluded
            elif isinstance(item, Resighting):
                assert item.top.track in live
                occluded.discard(item.top.track)
        assert len(ended) > 20


@pytest.mark.parametrize("seed", range(4))
def test_with_no_fault_every_flip_lands_as_itself(seed):
    game = simulate(replace(options_for(seed), faults=Faults.only()))
    landings = {report.cause: report.input for report in reported(game, Landing)}
    for flip in (act for act in game.acts if act.kind == "flip"):
        assert likeliest(landings[flip].top.probs) == flip.card
        assert landings[flip].hidden_since <= landings[flip].t == pytest.approx(flip.t, abs=0.25)


def test_three_flips_in_a_hundred_go_unseen_and_one_is_misread(games):
    flips = [act for game in games for act in game.acts if act.kind == "flip"]
    landings = [report for game in games for report in reported(game, Landing) if report.cause.kind == "flip"]
    misread = [each for each in landings if likeliest(each.input.top.probs)[:-1] != each.cause.card[:-1]]
    assert 0.02 < 1 - len(landings) / len(flips) < 0.04
    assert 0.005 < len(misread) / len(landings) < 0.016
    assert sum(game.tally["unseen_flip"] for game in games) == len(flips) - len(landings)
    assert sum(each.cause.card in each.input.top.probs for each in misread) > len(misread) / 2
    assert all(sum(each.input.top.probs.values()) <= 1 for each in landings)


def test_an_unseen_flip_mostly_leaves_an_obstruction_but_not_always():
    game = simulate(Options("snap", seed=1, missed_rate=1, most_flips=400, faults=Faults.only(unseen_flip=0.25)))
    assert 0.3 < len(reported(game, Obstruction)) / game.tally["unseen_flip"] < 0.7


def test_landings_are_also_made_by_moving_gathering_baring_and_tidying(games):
    causes = Counter(report.cause.kind for game in games for report in reported(game, Landing))
    assert set(causes) == {"flip", "move", "gather", "bare", "tidy", "phantom"}


def test_a_twin_laid_on_its_twin_mostly_looks_like_a_nudge():
    game = simulate(Options(rules={"deck": 100}, missed_rate=1, most_flips=100, faults=Faults.only()))
    flips = [act for act in game.acts if act.kind == "flip"]
    twins = sum(flips[n].card == flips[n - 1].card for n in range(1, len(flips)))
    assert twins / 2 < game.tally["unseen_flip"] <= twins
