from collections import Counter
from dataclasses import replace

import pytest

from snapref.rules import Flip, Notice, Observation, Recount, Ruling, judge
from training.evidence import Faults, Options, options_for, simulate

CARELESS = Faults.only(
    out_of_turn=0.2,
    wrong_taker=0.2,
    ignored_ruling=0.2,
    unpaid_penalty=0.5,
    dragged_away=0.03,
    shifting=0.1,
    baring=0.5,
)


def lines(simulated, kind):
    return [line for line in simulated.truth if isinstance(line, kind)]


def test_games_are_played_to_their_end(games):
    assert all(game.truth[-1].over and lines(game, Ruling)[-1].kind == "game_over" for game in games)


def test_about_one_flip_in_five_brings_a_ruling(games):
    flips, rulings = (sum(len(lines(game, kind)) for game in games) for kind in (Flip, Ruling))
    assert 4 < flips / rulings < 6.5


def test_judging_the_true_log_again_gives_its_rulings(games):
    for game in games:
        assert list(judge(game.truth[0], lines(game, Observation)).rulings) == lines(game, Ruling)


@pytest.mark.parametrize("seed", range(28))
def test_the_true_referee_counts_the_cards_that_really_lie_there(seed):
    """The decks and piles are moved by hands, and the referee's are counted by the rules."""
    game = simulate(replace(options_for(seed), faults=CARELESS, miscall_rate=0.1, most_flips=150))
    for flip in lines(game, Flip):
        state = [each.state for each in game.snapshots if each.t < flip.t][-1]
        held = {name: [size for t, size in sizes if t <= flip.t][-1] for name, sizes in game.decks.items()}
        assert held == {**state.draw, flip.player: state.draw[flip.player] - 1}
        face_up = Counter(card for pile in (*state.piles.values(), *state.pots, state.centre) for card in pile if card)
        assert face_up[flip.card] < (2 if game.game.deck > 52 and flip.card.rank == "J" else 1)


def test_careful_players_need_no_recount_and_get_no_notice():
    for seed in range(4):
        game = simulate(replace(options_for(seed), faults=Faults.only()))
        notices = [line for line in judge(game.truth[0], lines(game, Observation)).lines if isinstance(line, Notice)]
        assert not lines(game, Recount)
        assert not {"out_of_turn", "no_cards", "unsure"} & {notice.kind for notice in notices}


@pytest.mark.parametrize("game", ["snap", "slapjack"])
@pytest.mark.parametrize("fault", ["wrong_taker", "ignored_ruling", "unpaid_penalty", "dragged_away"])
def test_each_careless_act_is_recounted_in_the_true_log(game, fault):
    simulated = simulate(Options(game, miscall_rate=0.2, most_flips=120, faults=Faults.only(**{fault: 0.4})))
    assert len(lines(simulated, Recount)) == simulated.tally[fault] > 0


def test_an_honest_snap_pile_comes_round_in_the_order_in_which_it_fell():
    options = Options(
        "snap", {"deck": 8}, 2, 1, None, miscall_rate=0, missed_rate=1, most_flips=16, faults=Faults.only()
    )
    cards = [flip.card for flip in lines(simulate(options), Flip)]
    assert cards[:8] == cards[8:] and len(set(cards)) == 8


def test_the_same_options_give_the_same_game_and_a_fault_of_the_senses_leaves_it_alone():
    options = options_for(3)
    first, blinder = simulate(options), simulate(replace(options, faults=Faults(unseen_flip=0.5, phantom_touches=30)))
    assert simulate(options) == first
    assert blinder.truth == first.truth and blinder.inputs != first.inputs
    assert simulate(replace(options, seed=4)).truth != first.truth
