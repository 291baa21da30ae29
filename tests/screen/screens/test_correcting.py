"""The players put a running game right in Chromium, and play on. Only the senses are scripted."""

from playwright.sync_api import expect

from snapref.capture import Dropped
from snapref.recording import family_records
from snapref.recording.summary import summaries
from tests.arbiter.table import CENTRE, PILES
from tests.screen.browser import expect_counts, expect_verdict, press
from tests.session.rig import until


def win_a_jack(table, *slaps):
    """Four cards, with the leftover of the deal."""
    for player, card in [("north", "4H"), ("east", "9S"), ("south", "JD")]:
        table.flip(player, card)
    table.touch(*(table.hand(player, after) for player, after in slaps), impacts=[after for _, after in slaps])


def choose(page, player):
    page.get_by_role("dialog").get_by_role("button", name=player, exact=True).click()


def test_an_undone_win_that_is_not_put_back_stays_with_whoever_took_it(page, sit):
    table = sit()
    win_a_jack(table, ("east", 0))
    table.take(CENTRE, "east", wait=7)
    page.get_by_role("button", name="Undo").dblclick()
    expect(page.locator(".verdict")).to_contain_text("east, put the cards back where they were.")
    expect_counts(page, 16, 16, 16, 4)
    table.wait(1)
    table.flip("east", "JS")
    table.slap("north")
    expect_verdict(page, "north wins 1 card!")
    expect_counts(page, 17, 19, 16, 0)


def test_a_double_tap_on_undo_is_one_step_which_redo_takes_back(page, sit):
    table = sit()
    win_a_jack(table, ("east", 0))
    table.take(CENTRE, "east")
    table.flip("east", "JS")
    table.slap("north")
    expect(page.get_by_role("button", name="Redo")).to_be_disabled()
    page.get_by_role("button", name="Undo").dblclick(delay=40)
    expect_verdict(page, "Taken back")
    press(page, "Redo")
    expect_verdict(page, "north wins 1 card!")
    assert table.rulings == [("win", "east"), ("win", "north")]


def test_a_win_is_given_away_from_before_a_recount_and_its_photo_finish_stays_true(page, sit):
    table = sit()
    win_a_jack(table, ("east", 0), ("north", 0.12))
    table.take(CENTRE, "east")
    table.flip("east", "2S")
    press(page, "Set counts")
    press(page, "Cards of east: less")
    expect(page.get_by_role("button", name="Save")).to_be_disabled()
    expect(page.get_by_role("dialog")).to_contain_text("That makes 51, but there are 52 in the game.")
    press(page, "Cards of north: more")
    press(page, "Save")
    expect_counts(page, 17, 18, 16, 1)

    press(page, "Give to…")
    choose(page, "north")
    expect(page.locator(".verdict")).to_contain_text("east, give 4 cards to north.")
    expect(page.locator(".verdict .reason")).to_have_text("You chose north.")
    expect(page.get_by_text("counted again")).to_have_count(0)
    expect_counts(page, 21, 14, 16, 1)
    press(page, "Photo finish")
    expect(page.locator(".order li .name")).to_have_text(["east", "north"])
    expect(page.locator(".margin")).to_contain_text("120 ms")

    table.wait(0.3)
    table.flip("south", "JS", wait=0.6)  # It closes the photo finish, and the slap on it counts.
    table.slap("south")
    expect_verdict(page, "south wins 2 cards!")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert family_records(summaries()).fastest[:2] == ("south", 600)  # not the hand that was given away


def test_a_win_that_comes_while_set_counts_is_open_is_not_wiped_out(page, sit):
    table = sit()
    press(page, "Set counts")
    press(page, "Cards of south: less")
    press(page, "Cards of north: more")
    win_a_jack(table, ("east", 0))
    expect(page.get_by_label("Cards of east", exact=True)).to_have_value("20")
    press(page, "Save")
    expect_counts(page, 17, 20, 15, 0)

    press(page, "Set counts")
    press(page, "Cards of east: less")
    press(page, "We have lost 1 card")
    expect_counts(page, 17, 19, 15, 0)


def test_check_that_adds_a_missed_card_and_slap_or_awards_the_pile(page, sit):
    table = sit()
    table.flip("north", "4H", wait=4)
    for missed, back, steps in [("A card", 20, ("east", "Jack")), ("A slap", 15, ("south",))]:
        press(page, "Check that")
        slider = page.get_by_role("slider", name="Moment")
        slider.fill(str(int(slider.get_attribute("max")) - back))
        expect(page.get_by_role("dialog")).to_contain_text(f"{back / 10} s ago")
        assert table.session.snapshot().paused == {"check"}
        press(page, missed)
        for step in steps:
            choose(page, step)
        expect(page.get_by_role("dialog")).to_have_count(0)
        until(lambda: not table.session.snapshot().paused)
    expect_verdict(page, "south wins 3 cards!")
    assert table.session.rulings[0].reaction_ms is None

    table.take(CENTRE, "south", wait=1.5)
    table.flip("south", "7S", wait=3)
    press(page, "Check that")
    press(page, "Who won")
    choose(page, "north")
    expect_counts(page, 17, 16, 19, 0)


def test_check_that_awards_piles_in_snap_and_the_page_says_when_the_computer_falls_behind(page, sit):
    table = sit("snap")
    table.flip("north", "4H")
    table.flip("east", "5S", wait=3)
    press(page, "Check that")
    press(page, "Who won")
    for owner in ("north", "east"):
        page.get_by_role("group", name="Piles").get_by_role("button", name=owner).click()
    choose(page, "south")
    expect_counts(page, 17, 16, 19)
    table.wait(0.5)
    for owner in ("north", "east"):
        table.take(PILES[owner], "south")
    table.flip("south", "9C")
    assert table.state.cards == {"north": 17, "east": 16, "south": 19}

    table.rig.devices.give(Dropped(table.now, frames=9))
    table.wait(1.2)
    expect(page.get_by_role("alert")).to_contain_text("The computer is falling behind")
    table.wait(11)
    expect(page.get_by_text("The computer is falling behind")).to_have_count(0)
