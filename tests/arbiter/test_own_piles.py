from dataclasses import replace

import pytest

from snapref.arbiter.inputs import Watermark
from snapref.hearing import HeardCall
from snapref.hearing.reports import DOUBTFUL
from snapref.rules import Call, Card, Correction, Flip, Recount, Turnover, give, undo
from tests.arbiter.table import ASIDE, PILES, ScriptedTable

NORTH, EAST, SOUTH = PILES.values()


@pytest.fixture
def table():
    return ScriptedTable()


@pytest.fixture
def matched(table):
    """North's 7H and east's 7S match, with older cards under them."""
    for player, card in [("north", "KS"), ("east", "2D"), ("south", "9C"), ("north", "7H"), ("east", "7S")]:
        table.flip(player, card)
    return table


def test_a_call_is_judged_by_when_it_was_made_though_the_match_was_covered_since(matched):
    called = matched.now
    matched.give(Watermark("calls", called))
    matched.wait(0.4)
    matched.flip("north", "3C", wait=1.2)
    matched.give(HeardCall(called + 0.01, called + 0.4, "snap", 1.0, "south"), Watermark("calls", matched.now))
    matched.wait(0.2)
    assert matched.rulings == [("win", "south")]


def test_cards_bared_while_piles_are_dragged_away_are_no_flips(matched):
    matched.call("south")
    matched.lay("KS", NORTH, "south", laid=0.2, wait=1)
    matched.lay("2D", EAST, "south", wait=1)
    matched.take(NORTH, "south")
    matched.take(EAST, "south", wait=5)
    assert len(matched.flips) == 5
    assert not matched.logged(Recount)


def test_won_cards_gathered_on_the_winners_own_pile_are_no_flip(matched):
    matched.call("north")
    matched.take(EAST, "north")
    matched.lay("7S", NORTH, "north")
    matched.take(NORTH, "north")
    matched.flip("south", "4D")
    assert matched.flips[5:] == [("south", "4D")]
    assert matched.state.cards == {"north": 20, "east": 15, "south": 17}


def test_cards_taken_by_somebody_else_are_counted_as_theirs(matched):
    matched.call("north")
    matched.take(NORTH, "south")
    matched.take(EAST, "south")
    matched.flip("south", "4D")
    assert matched.state.cards == {"north": 16, "east": 15, "south": 21}


def test_a_loser_who_pushes_their_own_pile_across_has_not_taken_it(matched):
    matched.call("north")
    matched.take(EAST, "east")
    matched.take(NORTH, "north")
    matched.flip("south", "4D")
    assert not matched.logged(Recount)


def test_play_on_a_pile_that_was_ruled_into_the_pot_takes_it_back(table):
    table.flip("north", "KS")
    table.call("north")
    assert table.state.pots
    table.flip("north", "3C")
    assert (table.state.pots, len(table.state.piles["north"])) == ((), 2)


def test_a_pot_may_be_put_anywhere_and_is_no_flip(table):
    table.flip("north", "KS")
    table.call("north")
    table.take(NORTH, "north")
    table.lay("KS", ASIDE, "north")
    table.flip("east", "KD")
    table.call("south", "snap pot")
    assert table.flips == [("north", "KS"), ("east", "KD")]
    assert table.rulings == [("miscall", "north"), ("win", "south")]


def test_whoever_takes_the_cards_answers_an_ask(matched):
    matched.call(None)
    matched.take(NORTH, "south")
    matched.take(EAST, "south", wait=2)
    assert matched.rulings == [("ask", None), ("win", "south")]


def test_a_pot_answers_an_ask_with_a_tie(matched):
    matched.call(None)
    matched.take(NORTH, "north")
    matched.lay("7H", ASIDE, "north")
    matched.take(EAST, "east")
    matched.lay("7S", ASIDE, "east", wait=4)
    assert matched.rulings == [("ask", None), ("tie", None)]


def test_a_player_who_gives_up_their_pile_owns_an_unknown_miscall(table):
    table.flip("north", "KS")
    table.call(None)
    table.take(NORTH, "north")
    table.lay("KS", ASIDE, "north")
    assert not table.rulings
    table.flip("east", "3C")
    assert table.rulings == [("miscall", "north")]


@pytest.mark.parametrize("doubt", ["none", "words", "covered pile", "unsure card"])
def test_nobody_is_penalised_on_doubt(table, doubt):
    for player, card in [("north", "KS"), ("east", "2D"), ("south", "9C")]:
        table.flip(player, card)
    table.flip("north", {"8H": 0.9, "9H": 0.03} if doubt == "unsure card" else "8H", wait=0.8)
    if doubt == "covered pile":
        table.cover(EAST)
    table.wait(0.7)
    table.call("north", confidence=0.4 if doubt == "words" else 1, wait=4)
    assert table.rulings == ([("miscall", "north")] if doubt == "none" else [])


@pytest.mark.parametrize(("pot", "waits"), [(False, False), (True, True)])
def test_the_word_pot_is_waited_for_only_when_it_could_matter(table, pot, waits):
    table.flip("north", "KS")
    if pot:
        table.call("north")
        table.make_pot("north")
    table.flip("east", "KD")
    early = HeardCall(table.now, table.now + 0.4, "snap", 1.0, "south", may_grow=True)
    table.give(early)
    table.wait(0.5)
    assert (("win", "south") not in table.rulings) == waits
    table.give(HeardCall(early.t, table.now, "snap pot", 1.0, "south"))
    table.wait(0.2)
    assert table.rulings.count(("win", "south")) == 1


@pytest.mark.parametrize(("card", "ruling", "waits"), [("KD", "win", False), ("2D", "miscall", True)])
def test_an_early_doubtful_call_wins_at_once_but_is_a_miscall_only_once_it_is_sure(table, card, ruling, waits):
    table.flip("north", "KS")
    table.flip("east", card)
    early = HeardCall(table.now, table.now + 0.4, "snap", DOUBTFUL, "south", may_grow=True)
    table.give(early)
    table.wait(0.7)
    assert table.rulings == ([] if waits else [(ruling, "south")])
    table.give(HeardCall(early.t, table.now, "snap", 1.0, "south"))
    table.wait(3)
    assert table.rulings == [(ruling, "south")]


def test_a_miscall_that_has_become_sure_does_not_wait_for_a_pot_that_could_change_nothing(table):
    table.flip("north", "KS")
    table.flip("east", "2D")
    early = HeardCall(table.now, table.now + 0.4, "snap", DOUBTFUL, "south", may_grow=True)
    table.give(early)
    table.wait(0.5)
    table.give(replace(early, confidence=1.0))
    table.wait(0.1)
    assert table.rulings == [("miscall", "south")]
    table.give(replace(early, confidence=1.0, may_grow=False))
    table.wait(3)
    assert (table.rulings, len(table.logged(Call))) == ([("miscall", "south")], 1)


def test_two_early_calls_that_are_level_and_unnamed_are_two_calls(table):
    table.flip("north", "KS")
    table.flip("east", "KD")
    for voices in (("north", 0.6), ("south", 0.4)), (("east", 0.6), ("south", 0.4)):
        table.give(HeardCall(table.now, table.now + 0.4, "snap", DOUBTFUL, None, voices, may_grow=True))
    table.wait(3)
    assert len(table.logged(Call)) == 2


def test_a_pile_picked_up_by_its_owner_with_no_deck_is_a_turnover_and_comes_round_again():
    table = ScriptedTable(hands={"north": 1, "east": 5, "south": 5})
    for player, card in [("north", "KS"), ("east", "2D"), ("south", "9C")]:
        table.flip(player, card)
    table.take(NORTH, "north", wait=1.5)
    table.flip("north", "KS")
    assert len(table.logged(Turnover)) == 1
    assert table.flips[-1] == ("north", "KS")


@pytest.mark.parametrize("deck_there", [False, True])
def test_a_player_whose_deck_is_still_there_is_not_put_out(deck_there):
    table = ScriptedTable(hands={"north": 1, "east": 5, "south": 5})
    everybody = ["north", "east", "south"]
    table.survey(*everybody)
    table.flip("north", "KS")
    table.survey(*everybody[not deck_there :])
    table.flip("east", "KD")
    table.survey(*everybody[not deck_there :])
    table.call("south")
    assert ("north" in table.state.players_in) == deck_there


def test_a_flip_by_a_player_counted_empty_is_recounted_first():
    table = ScriptedTable(hands={"north": 0, "east": 5, "south": 5}, last_chance=True)
    table.flip("north", "KS")
    assert table.state.piles["north"] == (Card.parse("KS"),)


def test_a_card_that_was_never_read_still_counts_and_is_named_when_it_is(table):
    for player, card in [("north", "KS"), ("east", "2D"), ("south", "9C")]:
        table.flip(player, card)
    table.cover(NORTH, obstructed=True)
    table.wait(1)
    table.flip("east", "5D", wait=0.5)
    assert table.flips[3:] == [("north", None), ("east", "5D")]
    table.lay("AS", NORTH, "north")
    assert table.state.piles["north"] == (Card.parse("KS"), Card.parse("AS"))


@pytest.mark.parametrize(
    ("read", "named"), [({"7H": 0.6, "7D": 0.4}, "7D"), ({"7H": 1}, "7H"), ({"6C": 0.6, "8C": 0.4}, None)]
)
def test_a_card_cannot_be_in_two_places_unless_it_clearly_is(table, read, named):
    table.flip("north", "7H")
    table.flip("east", read)
    assert table.flips[-1] == ("east", named)


def test_a_deck_that_comes_round_in_order_settles_a_doubt():
    table = ScriptedTable(hands={"north": 2, "east": 5, "south": 5})
    table.flip("north", "KS")
    table.flip("north", "6C")
    table.take(NORTH, "north", wait=5)
    table.flip("north", "KS")
    table.flip("north", {"6C": 0.6, "8C": 0.4})
    assert table.flips[-1] == ("north", "6C")


def test_a_better_view_corrects_a_card_but_never_the_players_word(table):
    table.flip("north", "6C")
    table.resight(NORTH, "9C")
    assert table.state.piles["north"] == (Card.parse("9C"),)
    table.give(Correction(table.now, (table.logged(Flip)[0].id,), card=Card.parse("6C")))
    table.resight(NORTH, "8C")
    assert table.state.piles["north"] == (Card.parse("6C"),)


def test_seats_are_learned_from_the_first_round():
    table = ScriptedTable(seated=False)
    for player, card in [("north", "KS"), ("east", "2D"), ("south", "9C"), ("east", "3C")]:
        table.flip(player, card)
    assert [player for player, _ in table.flips] == ["north", "east", "south", "east"]
    assert [seat.at for seat in table.arbiter.table().seats] == [(0.5, 0.0), (1.0, 0.5), (0.5, 1.0)]


@pytest.mark.parametrize(("confidence", "wins"), [(1.0, False), (0.5, True)])
def test_a_pot_that_may_have_been_drowned_is_taken_as_said(table, confidence, wins):
    table.flip("north", "KS")
    table.call("north")
    table.make_pot("north")
    table.flip("east", "KD")
    table.call("south", confidence=confidence)
    assert (("win", "south") in table.rulings) == wins


@pytest.mark.parametrize("delay", [0.5, 10])
def test_an_undone_win_stays_undone_while_the_cards_are_put_back(matched, delay):
    matched.call("south")
    matched.take(NORTH, "south")
    matched.take(EAST, "south", wait=delay)
    matched.give(undo(matched.referee, matched.referee.rulings[-1], matched.now))
    matched.wait(8)
    matched.lay("KS", NORTH, "south")
    matched.lay("7H", NORTH, "south")
    matched.lay("7S", EAST, "south", wait=6)
    assert len(matched.flips) == 5
    assert matched.state.cards == {"north": 18, "east": 17, "south": 17}
    assert matched.state.match_stands


def test_a_win_given_to_somebody_else_stays_theirs(matched):
    matched.call("south")
    matched.take(NORTH, "south")
    matched.take(EAST, "south")
    matched.give(give(matched.referee, matched.referee.rulings[-1], "north", matched.now))
    matched.wait(6)
    matched.flip("south", "4D")
    assert matched.state.cards == {"north": 20, "east": 15, "south": 17}
