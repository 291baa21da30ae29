"""Live games through the real engine and arbiter, with scripted evidence that reaches them late or out of order."""

import pytest

from snapref.arbiter.inputs import Watermark
from snapref.hearing import HeardCall
from snapref.recording import Recording
from snapref.rules import Call, Card, Resume, Ruling, Slap
from snapref.screen.game.photo_finish_controller import PhotoFinishController
from snapref.screen.game.viewmodel import GameViewModel
from tests.arbiter.table import CENTRE, PILES, ScriptedTable
from tests.session.rig import Late, killed_copy, notices, outcome
from vision.evidence import Landing, Visibility


def start(rig, table, seen_late=None):
    """Starts a game in which the senses report what was done at the table, and the last card `seen_late` seconds on."""
    sensed = [each for each in table.inputs if not isinstance(each, Watermark)]
    if seen_late:
        last = [each for each in sensed if isinstance(each, Landing)][-1]
        sensed = [Late(each.t + seen_late, each) if each is last else each for each in sensed]
    return rig.play(table.game, sensed, table.table)


def run_to(rig, t):
    rig.devices.run(t - rig.devices.t)


def flip_under_a_hand(table, player, card, wait=1.5):
    """Returns when the card landed."""
    table.wait(1)
    table.cover(PILES[player])
    table.wait(0.1)
    landed = table.now
    table.lay(card, PILES[player], player, wait, laid=0.8)
    return landed


def round_of_no_match(**rules):
    table = ScriptedTable(**rules)
    for player, card in zip(PILES, ("2H", "9C", "7S"), strict=True):
        table.flip(player, card)
    return table


def ever_given(session):
    return outcome(line for line in session.lines if isinstance(line, Ruling))


@pytest.mark.parametrize("gap_s", [0.12, 0.32])
def test_the_first_buzzer_wins_although_the_card_was_recognised_after_both(rig, gap_s):
    table = round_of_no_match()
    landed = flip_under_a_hand(table, "north", "7H")
    session = start(rig, table, seen_late=1.1)
    run_to(rig, landed + 0.4)
    session.buzz("east")
    rig.devices.run(gap_s)
    session.buzz("south")
    rig.devices.run(3)
    assert ever_given(session) == [("win", "east")]
    assert session.snapshot().flips[-1].t == pytest.approx(landed, abs=0.11)


def test_a_menagerie_buzzer_names_the_animal_of_a_card_that_is_not_yet_recognised(rig):
    table = round_of_no_match(call="animal")
    table.flip("north", "3D")
    landed = flip_under_a_hand(table, "east", "7H")
    session = start(rig, table, seen_late=1.1)
    run_to(rig, landed + 0.4)
    session.buzz("north")
    rig.devices.run(3)
    assert ever_given(session) == [("win", "north")]
    assert [line.words for line in session.lines if isinstance(line, Call)] == [table.game.animals["east"]]


def asked_who_was_first():
    table = ScriptedTable()
    table.flip("north", "7H")
    table.flip("east", "7S", wait=0.5)
    table.call(None, wait=3)
    return table, table.now - 1


def test_piles_that_are_played_on_after_a_tapped_answer_stay_their_owners(rig):
    table, tapped = asked_who_was_first()
    for player, card in (("south", "2C"), ("north", "4D"), ("east", "9C"), ("south", "KH")):
        table.flip(player, card)
    session = start(rig, table)
    run_to(rig, tapped)
    session.answer("south")
    assert outcome(session.rulings) == [("ask", None), ("win", "south")]
    run_to(rig, table.now + 2)
    assert session.snapshot().state.cards == {"north": 18, "east": 17, "south": 17}


def test_the_wrong_player_who_takes_the_cards_after_a_tapped_answer_has_them(rig):
    table, tapped = asked_who_was_first()
    table.take(PILES["north"], "south")
    table.take(PILES["east"], "south")
    table.wait(2)
    table.flip("south", "2C")
    table.flip("north", "4D")
    session = start(rig, table)
    run_to(rig, tapped)
    session.answer("east")
    run_to(rig, table.now + 2)
    assert session.snapshot().state.cards == {"north": 17, "east": 16, "south": 19}


@pytest.mark.parametrize("lag_s", [3.5, 9])
def test_a_call_keeps_its_time_however_far_hearing_is_behind(rig, lag_s):
    table = ScriptedTable()
    table.flip("north", "7H")
    table.flip("east", "7S", wait=0.5)
    called = table.now
    table.call("south")
    table.take(PILES["north"], "south")
    table.take(PILES["east"], "south")
    table.flip("south", "2C")
    table.flip("north", "4D")
    session = start(rig, table)
    rig.listeners[0].lag_s = lag_s
    run_to(rig, table.now + lag_s)
    assert [(ruling.kind, ruling.player, ruling.t) for ruling in session.rulings] == [
        ("win", "south", pytest.approx(called, abs=0.001))
    ]
    assert "miscall" not in dict(ever_given(session))
    assert session.snapshot().state.cards == {"north": 17, "east": 16, "south": 19}


def test_naming_an_old_card_while_hearing_is_behind_leaves_a_jack_before_its_slaps(rig):
    table = ScriptedTable("slapjack", deck=51)
    table.flip("north", "4H")
    table.flip("east", "9C")
    table.flip("south", "JS", wait=0.4)
    table.cover(CENTRE)
    table.touch(table.hand("north"), table.hand("east", after=0.15, on_hands=True), impacts=[0, 0.15], wait=0.2)
    session = start(rig, table)
    rig.listeners[0].lag_s = 2.0
    run_to(rig, table.now)
    session.name_card(session.snapshot().flips[0].id, Card("5", "H"))
    rig.devices.run(4)
    assert ever_given(session) == [("win", "north")]
    flips = session.snapshot().flips
    assert [str(flip.card) for flip in flips] == ["5H", "9C", "JS"]
    assert flips[-1].t < min(line.t for line in session.lines if isinstance(line, Slap))


@pytest.mark.parametrize("closed_first", [False, True], ids=["still open", "closed before the card is recognised"])
def test_the_call_on_the_card_that_ends_a_photo_finish_counts(rig, closed_first):
    table = round_of_no_match()
    table.flip("north", "3D")
    table.flip("east", "3C", wait=0.5)
    table.call("north")
    table.take(PILES["north"], "north")
    table.take(PILES["east"], "north")
    opened = table.now
    table.wait(1)
    landed = table.now
    table.flip("north", "7H", wait=0.4)
    table.call("east")
    session = start(rig, table, seen_late=1.1)
    run_to(rig, opened)
    photo = PhotoFinishController(session, GameViewModel(table.game, session.lines), None)
    photo.show(session.rulings[0])
    run_to(rig, landed + 1)
    assert session.snapshot().paused == {"replay"}
    if closed_first:
        photo.close()
    rig.devices.run(3)
    assert (outcome(session.rulings), session.snapshot().paused) == ([("win", "north"), ("win", "east")], set())
    assert min(line.t for line in session.lines if isinstance(line, Resume)) == pytest.approx(landed, abs=0.001)


def test_undoing_a_mistaken_end_brings_back_the_play_that_went_on(rig):
    table = ScriptedTable(hands={"north": 1, "east": 1, "south": 6}, last_chance=False)
    table.flip("north", "7H")
    table.flip("east", "7S", wait=0.5)
    table.call("south", wait=3)
    ended = table.now
    table.flip("south", "2C")
    table.flip("south", "9D")
    session = start(rig, table)
    run_to(rig, ended - 0.5)
    assert session.snapshot().state.over
    run_to(rig, table.now)
    assert session.undo()
    rig.devices.run(1)
    state = session.snapshot().state
    assert (state.over, [str(card) for card in state.piles["south"]]) == (False, ["2C", "9D"])


def test_a_camera_that_starts_dark_logs_no_fault(rig):
    session = rig.play(ScriptedTable().game, [Visibility(0.0, "dark"), Visibility(0.4, None)], ScriptedTable().table)
    rig.devices.run(3)
    assert (notices(session, "fault"), session.snapshot().problems, session.snapshot().paused) == ([], (), set())


def test_a_table_that_stays_dark_is_named_once_and_nothing_is_ruled(rig):
    table = round_of_no_match()
    table.give(Visibility(table.now, "dark"), HeardCall(table.now + 1, table.now + 1.4, "snap", 1.0, "north"))
    session = start(rig, table)
    run_to(rig, table.now + 4)
    assert notices(session, "fault") == ["The table is too dark to see. Switch on a lamp."]
    assert (session.rulings, session.snapshot().paused) == ((), {"view"})


def test_seats_that_were_learned_are_kept_before_any_kill(rig, tmp_path):
    table = round_of_no_match(seated=False)
    session = start(rig, table)
    run_to(rig, table.now + 2)
    kept = Recording(killed_copy(session, tmp_path)).table()
    assert [seat.at for seat in kept.seats] == [pytest.approx(at, abs=0.05) for at in ((0.5, 0), (1, 0.5), (0.5, 1))]
