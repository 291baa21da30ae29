"""Corrections at a table where cards are really picked up, put back and played on."""

from dataclasses import replace

import pytest

from snapref.errors import BadInput
from snapref.messages import in_english
from snapref.rules import Card, Notice, Ruling
from snapref.session.taps import additions, counts, history
from tests.arbiter.table import ASIDE, CENTRE, PILES
from tests.session.live_table import LiveTable

NORTH, EAST, SOUTH = PILES.values()


def told_to(table):
    notices = (line for line in table.session.lines if isinstance(line, Notice) and line.kind == "move_cards")
    return [in_english(notice).text for notice in notices]


def last_given(table):
    return in_english(next(line for line in reversed(table.session.lines) if isinstance(line, Ruling)))


def held(table):
    return [*table.state.cards.values(), table.state.centre_size + sum(map(len, table.state.pots))]


@pytest.fixture
def jack(rig):
    """A Jack on top of four cards. Everybody holds 16."""
    table = LiveTable(rig, "slapjack")
    for player, card in [("north", "4H"), ("east", "9S"), ("south", "JD")]:
        table.flip(player, card)
    return table


@pytest.fixture
def pair(rig):
    table = LiveTable(rig)
    table.flip("north", "7H")
    table.flip("east", "7S")
    return table


@pytest.mark.parametrize("killed", [False, True])
@pytest.mark.parametrize("taker", ["east", "north"])
def test_an_undone_pile_stays_with_whoever_really_took_it(jack, tmp_path, taker, killed):
    jack.slap("east")
    jack.take(CENTRE, taker, wait=7)
    if killed:
        jack.kill_and_carry_on(tmp_path)
    jack.session.undo()
    assert sum(held(jack)) == 52
    jack.wait(1)
    jack.flip(taker, "JS")
    jack.slap("south")
    assert held(jack) == {"east": [16, 19, 17, 0], "north": [19, 16, 17, 0]}[taker]


def test_a_win_that_is_undone_once_play_has_gone_on_leaves_its_cards_out_of_the_next_pile(jack):
    jack.slap("east")
    jack.take(CENTRE, "east")
    for player, card in [("east", "2S"), ("south", "5C"), ("north", "JS")]:
        jack.flip(player, card)
    jack.session.undo()
    jack.slap("south")
    assert held(jack) == [15, 19, 18, 0]
    assert [text.split(",")[0] for text in told_to(jack)] == ["Play went on from there"]


@pytest.mark.parametrize("undone_after_s", [0.1, 0.2, 0.4, 0.6])
def test_an_undo_while_the_next_card_is_on_its_way_leaves_the_pile_with_whoever_took_it(jack, undone_after_s):
    jack.slap("east")
    jack.take(CENTRE, "east", wait=7)
    jack.touch(replace(jack.hand("east", speed=15, cover=0.2), slap=0.0001, flip=0.999), wait=0)
    for step in range(1, 9):
        jack.wait(0.1)
        if step == 3:
            jack.lay("JS", CENTRE, "east", wait=0, laid=0.8)
        if step == round(10 * undone_after_s):
            jack.session.undo()
    jack.slap("south")
    assert held(jack) == [16, 19, 17, 0]


def test_an_undone_pile_that_is_put_back_is_played_on(jack):
    jack.slap("east")
    jack.take(CENTRE, "east", wait=7)
    jack.session.undo()
    jack.wait(2)
    jack.lay("JD", CENTRE, "east", wait=2)
    jack.flip("north", "2S")
    assert held(jack) == [15, 16, 16, 5]


def test_an_undone_miscall_in_snap_asks_for_the_pot_to_be_put_back(rig):
    table = LiveTable(rig)
    table.flip("north", "7H")
    table.call("north")
    table.make_pot("north")
    table.session.undo()
    assert told_to(table) == ["Put the cards that were moved aside back where they were."]


@pytest.mark.parametrize("game", ["snap", "slapjack"])
@pytest.mark.parametrize("misread", ["9H", None])
def test_a_named_card_outlives_a_kill(rig, tmp_path, game, misread):
    table = LiveTable(rig, game)
    table.flip("north", "4C")
    table.flip("east", misread, wait=4)
    table.session.name_card(table.session.snapshot().flips[-1].id, Card("6", "H"))
    before = table.state
    table.kill_and_carry_on(tmp_path)
    table.resight(EAST if game == "snap" else CENTRE)
    table.wait(3)
    assert (table.state.piles, table.state.centre, table.state.draw) == (before.piles, before.centre, before.draw)


def test_a_named_card_outlives_a_recount_that_had_its_old_name(jack):
    jack.session.tap(lambda view: counts.change_counts(view, counts.CountChanges({"north": -1}, centre=1)))
    jack.session.name_card(jack.session.snapshot().flips[-1].id, Card("Q", "D"))
    assert (jack.state.centre[-1], held(jack)) == (Card("Q", "D"), [15, 16, 16, 5])


def test_cards_that_were_taken_are_handed_to_whoever_is_given_the_win(jack):
    jack.slap("east")
    assert last_given(jack).next.startswith("east, take the pile")
    jack.take(CENTRE, "east")
    jack.session.give(jack.session.rulings[0], "south")
    assert (last_given(jack).next, told_to(jack)) == ("", ["east, give 4 cards to south."])
    jack.wait(2)
    jack.flip("south", "2S")
    assert held(jack) == [16, 16, 19, 1]


@pytest.mark.parametrize("played_on", [False, True])
def test_a_win_given_to_the_player_who_took_the_cards_moves_nothing(jack, played_on):
    jack.slap("east")
    jack.take(CENTRE, "south", wait=3)
    if played_on:
        jack.flip("south", "2S")
    before = held(jack)
    jack.session.give(jack.session.rulings[0], "south")
    assert (jack.rulings, held(jack), told_to(jack)) == ([("win", "south")], before, [])


def test_a_win_that_was_ignored_is_given_away_with_a_word_on_why_nothing_moves(jack):
    jack.slap("east")
    jack.flip("north", "2S", wait=3)
    before = held(jack)
    jack.session.give(jack.session.rulings[0], "south")
    assert held(jack) == before == [15, 16, 16, 5]
    assert told_to(jack)[-1].startswith("Play went on from there, so the cards stay where they are.")


def test_naming_an_old_card_gives_no_pile_to_a_player_who_never_touched_it(jack):
    jack.slap("east")
    jack.take(CENTRE, "east")
    jack.flip("east", "JS")
    jack.slap("north")
    jack.take(CENTRE, "north")
    before, given = held(jack), len(jack.session.lines)
    jack.session.name_card(jack.session.snapshot().flips[2].id, Card("Q", "D"))
    assert (jack.rulings, held(jack)) == ([("miscall", "east"), ("win", "north")], before)
    assert [line.kind for line in jack.session.lines[given:] if isinstance(line, Ruling)] == ["miscall"]
    jack.session.undo()
    assert (jack.rulings, held(jack)) == ([("win", "east"), ("win", "north")], before)


def test_a_ruling_that_comes_after_the_cards_were_moved_gives_no_instruction(pair):
    pair.call(None)
    pair.take(NORTH, "south")
    pair.take(EAST, "south", wait=4)
    assert (last_given(pair).kind, last_given(pair).next) == ("win", "")


def test_nor_does_one_that_hearing_is_late_with(pair):
    pair.rig.listeners[0].lag_s = 6.0
    pair.call("south")
    pair.take(NORTH, "south")
    pair.take(EAST, "south", wait=7)
    assert (last_given(pair).kind, last_given(pair).player, last_given(pair).next) == ("win", "south", "")


def test_redo_lasts_until_there_is_another_change_or_ruling(pair):
    pair.call("south")
    pair.session.give(pair.session.rulings[0], "north")
    steps = []
    for step in (history.undo, history.undo, history.redo, history.redo, history.redo, history.undo, history.undo):
        steps.append(pair.session.tap(step) and [player for _, player in pair.rulings])
    assert steps == [["south"], [], ["south"], ["north"], False, ["south"], []]
    pair.call("east")
    assert (pair.session.tap(history.redo), pair.rulings) == (False, [("win", "east")])


def test_a_claim_that_would_count_for_nothing_is_refused_and_a_card_that_was_unread_is_named(rig):
    table = LiveTable(rig)
    with pytest.raises(BadInput, match="count for nothing"):
        table.session.tap(lambda view: additions.add_claim(view, 0.5, "north"))
    table.flip("north", None, wait=4)
    table.session.tap(lambda view: additions.add_flip(view, 1.4, "north", Card("7")))
    assert table.state.piles["north"] == (Card("7"),)


def test_a_pot_on_the_table_when_a_video_begins_is_won_with_snap_pot(rig):
    table = LiveTable(rig, mid_game=True)
    for card, at in [("2S", NORTH), ("9D", EAST), ("KC", SOUTH), ("7H", ASIDE)]:
        table.find(card, at)
    table.flip("east", "7S")
    table.call("north", "snap pot")
    assert table.rulings == [("win", "north")]
