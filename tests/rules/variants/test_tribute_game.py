"""Section T. The worked games in fixtures/scenarios/tribute cover its usual paths; these are the edges."""

from pathlib import Path

import pytest

from snapref.formats.log import read_log
from snapref.messages import in_english, sentence
from snapref.rules import Card, Flip, Recount, Referee, Ruling, Tick, give, judge, statistics, undo
from tests.rules.script import Played, brief, cards, make, observations

PAID_ON_A_SANDWICH = "1 n 5H; 2 s JC; 3 n 5S"


def ratscrew(script, *more, **rules):
    return Played(script, *more, game="ratscrew", **rules)


def test_the_state_says_who_owes_how_many():
    state = ratscrew("1 n KH; 2 e 2S", players=3).state
    assert (state.turn, state.challenge.challenger, state.challenge.owed) == ("e", "n", 2)
    assert sentence(state.waiting_for) == "e owes n 2 cards."


@pytest.mark.parametrize(
    ("rules", "pile", "named"),
    [
        ({}, "4H 4S", "Two 4s in a row"),
        ({}, "4H 9D 4S", "A sandwich"),
        ({"top_bottom": True}, "4H 9D 2C 4S", "Top and bottom"),
        ({"tens": True}, "4H 6S", "A 6 and a 4 make 10"),
        ({"marriage": True}, "KH QS", "A marriage"),
        ({"runs": True}, "QH KS AD 2C", "A run: Queen, King, ace, 2"),
    ],
)
def test_the_reason_names_the_pattern(rules, pile, named):
    flips = "; ".join(f"{t} {'sn'[t % 2]} {card}" for t, card in enumerate(pile.split(), 1))
    [win] = ratscrew(f"{flips}; 4.5 n slap", **rules).judgement.rulings
    assert in_english(win).reason.startswith(named)


def test_doubles_are_on_unless_switched_off_and_stay_off_in_slapjack():
    script = "1 n 4H; 2 s 4S; 2.5 n slap"
    assert ratscrew(script).rulings == "2.5 win n 2"
    assert ratscrew(script, doubles=False).rulings == Played(script, game="slapjack").rulings == "2.5 miscall n 1"


def test_live_the_wait_ends_with_a_tick():
    referee = Referee(make("ratscrew"))
    referee.observe(*observations(PAID_ON_A_SANDWICH))
    assert (referee.advance(4.5), referee.state.earned_by, referee.state.turn) == ([], "s", None)
    assert referee.advance(4.6) == [Tick(4.6), Ruling(4.5, "win", "s", 3)]


def test_the_wait_stands_still_in_a_pause():
    assert ratscrew(f"{PAID_ON_A_SANDWICH}; 3.2 pause; 20 resume; 21 n slap").rulings == "21 win n 3"


def test_a_slap_that_is_added_after_the_end_of_the_input_takes_the_pile():
    *flips, slap = observations(f"{PAID_ON_A_SANDWICH}; 4 n slap")
    referee = Referee(make("ratscrew"), flips)
    assert brief(referee.finish()) == "4.5 win s 3"
    assert statistics(referee.game, flips).players["s"].wins == 1
    referee.observe(slap)
    assert brief(referee.rulings) == "4 win n 3"


def test_an_earned_pile_can_be_undone_or_given_away():
    game, log = make("beggar", players=3), observations("1 n JH; 2 e 2S")
    referee = Referee(game, log)
    [win] = referee.rulings
    undone = judge(game, [*log, undo(referee, win, 9)])
    assert (undone.rulings, undone.state.challenge.owed) == ([], 1)
    assert brief(judge(game, [*log, give(referee, win, "s", 9)]).rulings) == "2 win s 2"


def test_a_recount_that_puts_the_pile_back_restores_an_unpaid_challenge_only():
    slapped = ratscrew("1 n KH; 2 s KS; 2.5 n slap", Recount(5, centre=cards("KH KS"), turn="n")).state
    assert (slapped.challenge.challenger, slapped.challenge.owed, slapped.turn) == ("s", 3, "n")
    paid = ratscrew("1 n JH; 2 s 2S", Recount(5, centre=cards("JH 2S"))).state
    assert (paid.challenge, len(paid.centre), paid.turn) == (None, 2, "n")


def play_beggar(*hands, piles):
    """Plays a deal as the referee directs, and returns the numbers of the piles after which it said to shuffle."""
    decks = {name: [Card(mark.replace("-", "2")) for mark in hand] for name, hand in zip("ns", hands, strict=True)}
    referee, pile, won, notices = Referee(make("beggar", hands=tuple(map(len, hands)))), [], 0, []
    referee.finish()
    while won < piles and (player := referee.state.turn):
        pile.append(decks[player].pop(0))
        for line in referee.observe(Flip(len(referee.observations) + 1, player, pile[-1])):
            if line.kind == "win":
                decks[line.player] += pile
                pile, won = [], won + 1
            notices += [won] * (line.kind == "shuffle")
    return notices


def test_the_endless_deal_gets_its_notice_each_time_round():
    """The deal of Casella and others (arXiv 2403.13855), which repeats after 66 piles."""
    assert play_beggar("---K---Q-KQAJ-----AAJ--J--", "----------Q----KQ-J-----KA", piles=140) == [66, 128]


def test_a_long_deal_that_ends_gets_none():
    [log] = read_log(Path(__file__).parents[3] / "fixtures/scenarios/tribute/beggar-paulhus-1999.jsonl")
    judgement = judge(log.game, log.observations)
    assert (judgement.state.over, judgement.notices) == (True, [])
