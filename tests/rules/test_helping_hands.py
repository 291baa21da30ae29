"""H. Handicaps and warnings, and games joined midway."""

import dataclasses

import pytest

from snapref.messages import how_to_play, in_english
from snapref.rules import LITTLE_ONES, SETTINGS, Recount, Rules, statistics
from tests.rules.script import cards, make, observations, own, slapjack

PAIR = "1 n 5H; 2 s 5C"


@pytest.mark.parametrize(
    ("calls", "rulings"),
    [
        ("3 n snap", "3 win n 2"),
        ("3 n snap; 3.349 s snap", "3 win s 2"),
        ("3 n snap; 3.35 s snap", "3 tie 2"),
        ("3 n snap; 3.45 s snap", "3 tie 2"),
        ("3 n snap; 3.451 s snap", "3 win n 2"),
        ("3 s snap; 3.01 n snap", "3 win s 2"),
        ("3 n snap; 3.2 ? snap", "3 ask ns"),
    ],
)
def test_a_handicap_decides_who_was_first(calls, rulings):
    assert own(f"{PAIR}; {calls}", handicap_ms={"n": 400}).rulings == rulings


def test_a_handicap_is_in_the_reason_and_not_in_the_reaction_time():
    [win] = own(f"{PAIR}; 3 n snap; 3.2 s snap", handicap_ms={"n": 500, "s": 100}).judgement.rulings
    assert "head start of 400 ms on n" in in_english(win).reason
    assert win.reaction_ms == 1200


def test_a_handicap_makes_no_claim_late():
    assert slapjack("1 n JH; 1.5 n slap; 1.6 s 2H", handicap_ms={"n": 400}).rulings == "1.5 win n 1"


def test_a_long_handicap_lengthens_the_race():
    assert slapjack("1 n JH; 1.5 n slap; 2.6 s 2H; 2.8 s slap", handicap_ms={"n": 1500}).rulings == "1.5 win s 1"


def test_the_bottom_hand_does_not_beat_a_handicap():
    assert slapjack("1 n JH; 1.5 n bottom; 1.52 s slap", handicap_ms={"n": 400}).rulings == "1.5 win s 1"
    assert slapjack("1 n JH; 1.5 n bottom; 1.9 s slap", handicap_ms={"n": 400}).rulings == "1.5 ask ns"


def test_a_warning_moves_nothing_and_is_given_once():
    played = own("1 n 5H; 1.5 n snap; 1.9 n snap", **LITTLE_ONES)
    assert (played.rulings, played.notices("warning"), played.state.pots) == ("", "1.5 warning n", ())
    assert slapjack("1 n 5H; 1.5 n slap", hands=(1, 5), warn_only=True).state.last_chance == ("n",)


def test_midway_races_are_ruled_with_no_counts_and_no_end():
    played = slapjack("1 s JH; 1.5 n slap; 3 n 2H; 3.5 s slap; 999 tick", mid_game=True, deck=2, minutes=1)
    assert (played.rulings, played.counts, played.state.over) == ("1.5 win n; 3.5 miscall s 1", (None, None), False)
    assert played.notices("out_of_turn") == ""


def test_midway_what_was_not_seen_is_doubt():
    assert own("1 n 5H; 1.5 n snap", mid_game=True).rulings == ""
    assert own("1 n 5H; 2 s 6H; 2.5 n snap pot", mid_game=True).rulings == ""
    assert own("1 n 5H; 2 s 6H; 2.5 n snap", mid_game=True).rulings == "2.5 miscall n"
    assert slapjack("1 n 5H; 1.5 n slap", mid_game=True, counting=True).rulings == ""


def test_midway_a_match_that_is_already_there_can_be_won():
    seen = Recount(0, piles={"n": cards("5H"), "s": cards("5C")})
    assert own("0.5 s snap", seen, mid_game=True).rulings == "0.5 win s"
    assert slapjack("0.5 s slap", Recount(0, centre=cards("JH")), mid_game=True).rulings == "0.5 win s"


def test_every_setting_is_described():
    assert set(SETTINGS) == {field.name for field in dataclasses.fields(Rules)}
    assert all(setting.default in setting.choices for setting in SETTINGS.values() if setting.type == "choice")


@pytest.mark.parametrize(
    ("game", "said", "unsaid"),
    [
        (make(), "Snap Pot!", "last chance"),
        (make(call="noise", match="ten"), "s: dog (woof)", "same number"),
        (make(piles="single", say_snap=False), "top two cards", "shout"),
        (make("slapjack", sandwiches=True, minutes=5), "After 5 minutes", "in a row"),
        (make("slapjack", **LITTLE_ONES), "only gets a warning", "whoever played it"),
    ],
)
def test_how_to_play_follows_the_settings(game, said, unsaid):
    text = " ".join(how_to_play(game))
    assert said in text
    assert unsaid not in text


def test_statistics():
    script = f"{PAIR}; 2.4 n snap; 5 pause; 15 resume; 16 n 2H; 17 s snap; 18 s 3H; 18.5 s snap; 200 tick"
    found = statistics(make(minutes=1), observations(script))
    assert dataclasses.astuple(found.players["n"]) == (1, 0, 2, (400,))
    assert dataclasses.astuple(found.players["s"]) == (0, 2, 0, ())
    assert found.cards_over_time == ((0, {"n": 26, "s": 26}), (2.4, {"n": 27, "s": 25}), (18.5, {"n": 27, "s": 24}))
    assert (found.seconds, found.winner) == (60, "n")
