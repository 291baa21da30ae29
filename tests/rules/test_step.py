"""D5 and P1. Reminders and pauses."""

import pytest

from snapref.messages import sentence
from tests.rules.script import own, slapjack

PAIR = "1 n 5H; 2 s 5C"


def test_after_ten_quiet_seconds_it_says_once_what_it_waits_for():
    assert own("1 n 2H; 10.999 tick").notices("waiting") == ""
    assert own("1 n 2H; 11 tick; 40 tick; 41 s 3H; 60 tick").notices("waiting") == "11 waiting; 51 waiting"


@pytest.mark.parametrize(
    ("played", "text"),
    [
        (own("1 n 2H; 2 s 2S"), "It is n's turn to flip."),
        (own("1 n 2H; 2 s 2S; 3 ? snap"), "Who was first: n or s?"),
        (own("1 n 2H", hands=(1, 5)), "n, turn your pile over"),
        (slapjack("1 n 2H; 2 s JS", hands=(1, 1)), "shuffle it and deal"),
    ],
)
def test_what_it_waits_for_gives_no_match_away(played, text):
    assert text in sentence(played.state.waiting_for)


def test_claims_count_for_nothing_in_a_pause_but_flips_do():
    played = own("1 n 5H; 1.2 pause; 1.5 n snap; 2 s 5C; 2.5 n snap; 3 resume; 3.5 s snap")
    assert played.rulings == "3.5 win s 2"
    assert own(f"{PAIR}; 2.5 n snap; 2.51 pause; 2.52 s snap").rulings == "2.5 win n 2"


def test_each_reason_for_a_pause_ends_by_itself():
    both = "1 pause camera; 2 pause players; 3 resume camera"
    assert own(both).state.paused == ("players",)
    assert own(f"{both}; 4 pause camera; 5 resume").notices("paused", "resumed") == "1 paused; 5 resumed"


def test_a_pause_stops_the_clock_and_the_reminder():
    played = own("1 n 2H; 5 pause; 100 tick; 105 resume; 999 tick", minutes=1)
    assert (played.rulings, played.notices("waiting")) == ("161 game_over", "115 waiting")
