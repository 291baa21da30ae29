from snapref.rules import Card, Notice, Pack
from tests.arbiter.table import CENTRE, PILES, ScriptedTable

SINGLE = {"piles": "single", "say_snap": False}


def play(table, *cards):
    for number, card in enumerate(cards):
        table.flip(table.game.players[number % 3], {card: 0.9995} if isinstance(card, str) else card)
    return table


def test_a_picture_deck_is_noticed_at_the_first_card():
    table = play(ScriptedTable(), "P1")
    assert table.flips == [("north", "P1")]
    assert [each.why.code for each in table.logged(Notice)] == ["picture_deck", "size_unknown"]
    play(table).flip("east", "P1")
    table.call("south")
    assert (table.rulings, table.state.cards["south"]) == ([("win", "south")], None)
    table.give(Pack(table.now, size=30))
    assert table.state.cards == {"north": 9, "east": 9, "south": 12}


def test_one_odd_card_does_not_lose_an_ordinary_deck_its_counts():
    table = play(ScriptedTable(), "P1", "7H", "9S")
    assert (table.state.pictures, sum(table.state.cards.values())) == (False, 52)


def test_a_call_on_other_pictures_costs_a_pile_but_not_on_unsure_ones():
    sure = play(ScriptedTable(cards="pictures", deck=30), "P1", "P2")
    unsure = play(ScriptedTable(cards="pictures", deck=30), "P1", {"P2": 0.9, "P1": 0.09})
    for table in (sure, unsure):
        table.call("south", wait=4)
    assert sure.rulings == [("miscall", "south")]
    assert ("miscall", "south") not in unsure.rulings


def test_who_takes_the_cards_shows_what_an_unread_picture_was():
    table = play(ScriptedTable(cards="pictures", deck=30), "P1", None)
    table.call("south")
    table.take(PILES["north"], "south")
    table.take(PILES["east"], "south", wait=4)
    assert (table.flips[-1], table.rulings) == (("east", "P1"), [("win", "south")])


def test_a_copy_that_lands_exactly_on_its_twin_costs_no_card():
    table = ScriptedTable(cards="pictures", deck=30, **SINGLE)
    for player, card in [("north", "P1"), ("east", "P2"), ("south", "P3")]:
        table.touch(table.hand(player, speed=12, cover=0.4), wait=0.1)
        table.lay({card: 0.9995}, CENTRE, player, laid=0.9, wait=1.4)
    table.cover(CENTRE)
    table.touch(table.hand("north", speed=12, cover=0.4), wait=0.4)
    table.resight(CENTRE)
    table.wait(0.3)
    table.slap("east", wait=4)
    assert ("miscall", "east") not in table.rulings


def test_the_first_picture_of_slapjack_is_the_one_to_slap():
    table = play(ScriptedTable("slapjack"), "P1", "P2", "P1")
    table.slap("east", wait=3)
    assert (table.state.slap_picture, table.rulings) == (Card("P1"), [("win", "east")])


def test_a_picture_that_is_shown_and_taken_back_wins_nothing():
    table = play(ScriptedTable("slapjack", cards="pictures", deck=30), "P1")
    table.take(CENTRE, "north", wait=3)
    play(table, "P2", "P1").slap("south", wait=3)
    assert (table.rulings, table.state.cards) == ([("win", "south")], {"north": 9, "east": 9, "south": 12})
