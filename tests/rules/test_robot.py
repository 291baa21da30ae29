"""Section B: the robot, and one player against it."""

from dataclasses import replace
from statistics import median

import pytest

from snapref.formats.log import Overrides, parse_log, to_json
from snapref.rules import ROBOT, Card, Code, Flip, Game, Referee, RuleError, Rules, Slap, judge
from tests.rules.script import brief, make, observations, own, slapjack

JACK, TWO = Card("J", "H"), Card("2", "H")


def solo(game="slapjack", **rules):
    return Game(game, ("n",), rules=Rules(**{"robot": "steady", "say_snap": False} | rules))


def planned(game, card=JACK):
    return judge(game, [Flip(1, "n", card)]).state.robot_claim


@pytest.mark.parametrize(("level", "usual_s"), [("sleepy", 2.0), ("steady", 1.25), ("quick", 0.8), ("lightning", 0.5)])
def test_each_level_has_its_pace_and_varies(level, usual_s):
    reactions = [planned(solo(robot=level, robot_seed=seed)).t - 1 for seed in range(60)]
    assert median(reactions) == pytest.approx(usual_s, rel=0.1)
    assert max(reactions) > 1.4 * min(reactions)


def test_its_reaction_is_drawn_at_the_flip_and_no_claim_changes_it():
    game = solo(robot="follow", robot_seed=3)
    for t in (1.2, 1.9):
        assert judge(game, [Flip(1, "n", JACK), Slap(t, "n")]).state.robot_claim == planned(game)


def test_it_sometimes_miscalls_but_never_on_an_unread_card():
    games = [solo(robot_seed=seed) for seed in range(400)]
    assert 2 <= sum(planned(game, TWO) is not None for game in games) <= 20
    assert not any(planned(game, None) for game in games)


def test_only_a_claim_in_the_log_counts():
    assert judge(solo(), observations("1 n JH; 9 tick")).rulings == []


def test_it_wins_no_cards_and_the_next_flip_counts_at_once():
    played = slapjack("1 n JH; 1.5 Robot slap; 1.7 s slap; 2 s JS; 2.4 n slap", robot="quick")
    assert played.rulings == "1.5 win Robot 0; 2.4 win n 2"
    assert played.state.points == {"n": 1, "s": 0, ROBOT: 1}


def test_a_pair_that_it_wins_becomes_a_pot():
    played = own("1 n 5H; 2 s 5C; 2.5 Robot snap", robot="quick")
    assert (played.rulings, len(played.state.pots[0])) == ("2.5 win Robot 0", 2)


def test_a_tie_with_it_goes_to_the_player():
    assert slapjack("1 n JH; 1.5 Robot slap; 1.54 s slap", robot="quick").rulings == "1.5 win s 1"


def test_a_player_who_ties_with_it_is_not_said_to_have_been_first():
    [win] = judge(solo(), observations("1 n JH; 1.5 Robot slap; 1.54 n slap")).rulings
    assert (win.player, win.why.code) == ("n", Code.LEVEL_WITH_ROBOT)


def test_a_solo_game_is_won_on_matches_and_a_miscall_gives_one_back():
    script = "1 n JH; 1.5 n slap; 4 n 2H; 4.5 n slap; 7 n JS; 7.5 Robot slap; 10 n JD; 10.5 Robot slap"
    judgement = judge(solo(points=2), observations(script))
    assert brief(judgement.rulings).endswith("10.5 win Robot 0; 10.5 game_over Robot")
    assert judgement.state.points == {"n": 0, ROBOT: 2}


def test_a_solo_player_who_runs_out_shuffles_and_goes_on():
    judgement = judge(solo("snap", deck=2), observations("1 n 2H; 2 n 3H; 9 n 3H"))
    assert (brief(judgement.rulings), judgement.state.cards) == ("2 redeal 2", {"n": 1})


def test_at_a_time_limit_the_most_matches_win():
    assert judge(solo(minutes=1), observations("1 n JH; 1.5 Robot slap; 70 tick")).state.winner == ROBOT


@pytest.mark.parametrize("child_s", [0.6, 1.5])
def test_a_robot_that_follows_keeps_the_score_close(child_s):
    referee = Referee(solo(robot="follow", robot_seed=1, points=100))
    referee.finish()
    for t in range(5, 205, 5):
        referee.observe(Flip(t, "n", JACK))
        referee.observe(referee.state.robot_claim, Slap(t + child_s, "n"))
    assert abs(referee.state.points["n"] - referee.state.points[ROBOT]) <= 4
    assert sum(referee.state.points.values()) == 40


def test_its_claims_are_read_back_from_a_log():
    judgement = judge(solo(points=1, robot_seed=7), observations("1 n JH; 1.5 Robot slap"))
    [log] = parse_log("\n".join(map(to_json, judgement.lines)), "log", Overrides())
    assert judge(log.game, log.observations) == judgement


@pytest.mark.parametrize(
    ("build", "says"),
    [
        (lambda: solo(robot="none"), "play the robot"),
        (lambda: solo("ratscrew"), "Slapjack or one-pile Snap"),
        (lambda: replace(make(robot="quick"), players=("n", "robot"), dealer="n"), "no player can be called"),
        (lambda: judge(solo(), [Flip(1, ROBOT, TWO)]), "Robot"),
    ],
)
def test_what_cannot_be_played_is_refused(build, says):
    with pytest.raises(RuleError, match=says):
        build()
