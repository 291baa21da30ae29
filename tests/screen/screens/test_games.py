"""Whole games in Chromium, as children see them. Only the senses are scripted."""

import av
import numpy as np
from playwright.sync_api import expect

from snapref.recording import recordings
from snapref.rules import ROBOT, Slap, judge
from tests.arbiter.table import CENTRE, TABLE
from tests.screen.browser import expect_counts, expect_verdict, press

PHONE = {"width": 375, "height": 667}


def decoded(download):
    """The film's pictures, its length in seconds, and its number of sound samples."""
    with av.open(str(download.value.path())) as film:
        sizes = [(frame.width, frame.height) for frame in film.decode(video=0)]
        film.seek(0)
        return sizes, film.duration / av.time_base, sum(frame.samples for frame in film.decode(audio=0))


def test_a_game_of_ratscrew_to_its_end_and_its_highlights(page, sit):
    table = sit("ratscrew", hands={"north": 2, "east": 3, "south": 1}, animals={"south": "frog"})
    table.flip("north", "KH")
    expect_verdict(page, "east owes 3 cards")
    table.flip("east", "5S")
    table.flip("east", "9D")
    expect_verdict(page, "east owes 1 card")
    expect(page.locator(".debt .paid")).to_have_count(2)

    table.flip("east", "5C")
    table.touch(table.hand("south"), table.hand("north", 0.07, on_hands=True), impacts=[0, 0.07])
    expect_verdict(page, "south wins 4 cards!")
    expect(page.locator(".pattern")).to_have_text("Sandwich!")
    expect(page.locator(".whisker b")).to_have_text("by a whisker")
    expect(page.locator(".next .strip .avatar")).to_have_attribute("data-animal", "frog")
    table.take(CENTRE, "south")
    expect_counts(page, 1, 0, 5, 0)

    table.flip("south", "JD")
    table.flip("north", "2C")
    table.slap("south", wait=0.3)
    table.take(CENTRE, "south", wait=1.5)
    expect(page.locator(".winner h1")).to_have_text("south wins the game!")
    assert table.rulings == [
        ("win", "south"),
        ("win", "south"),
        ("out", "north"),
        ("out", "east"),
        ("game_over", "south"),
    ]
    expect(page.locator(".award h3")).to_have_text(["Good sport", "Table star", "Champion"])

    with page.expect_download() as download:
        press(page, "Save the highlights")
    sizes, seconds, samples = decoded(download)
    assert set(sizes) == {(1280, 720)}
    assert 9 < seconds < 13  # the opening, one race three times over, and the score
    np.testing.assert_allclose([len(sizes) / 30, samples / 48_000], seconds, atol=0.15)


def test_an_earned_pile_can_be_given_away_undone_and_misread(page, sit):
    table = sit("ratscrew", hands={"north": 9, "east": 9, "south": 9})
    table.flip("north", "JH")
    table.flip("east", "5S")
    expect_verdict(page, "north wins 2 cards!")
    expect(page.get_by_role("button", name="Photo finish")).to_be_disabled()

    press(page, "Give to…")
    page.get_by_role("dialog").get_by_role("button", name="south", exact=True).click()
    expect_verdict(page, "south wins 2 cards!")
    press(page, "Undo")
    expect_verdict(page, "north wins 2 cards!")

    press(page, "Wrong card")
    page.locator(".naming").first.get_by_role("button", name="Queen").click()
    expect(page.locator(".seat-tile.seat-2 .flag")).to_have_text("Owes 2")
    table.flip("south", "2S")
    table.flip("south", "3S")
    expect_verdict(page, "east wins 4 cards!")
    expect_counts(page, 8, 12, 7, 0)


def test_one_child_beats_the_robot_and_the_log_replays_exactly(page, sit):
    table = sit("snap", players=("north",), say_snap=False, robot="steady", robot_seed=5, points=2)
    for card in ("4H", "4S"):
        table.flip("north", card)
    table.wait(1.5)
    expect_verdict(page, "Robot wins!")
    expect(page.locator(".next .strip.flip")).to_be_visible()
    for first, second in (("9H", "9S"), ("KH", "KS")):
        table.flip("north", first)
        table.flip("north", second, wait=0.5)
        table.slap("north")
        if not table.state.over:
            expect(page.get_by_label("1 of 2 matches")).to_have_count(2)
        table.take(CENTRE, "north")
    expect(page.locator(".winner h1")).to_have_text("north wins the game!")
    expect(page.locator(".award")).to_contain_text("Beat the robot")

    log = recordings()[0].log
    assert [each.player for each in log.observations if isinstance(each, Slap)][:3] == [ROBOT, "north", ROBOT]
    assert judge(log.game, log.observations).rulings == list(table.session.rulings)


def test_the_lobby_sets_up_little_ones_and_then_one_child_alone(page, open_app):
    app = open_app(table=TABLE)
    page.goto(app.url)
    press(page, "Menu")
    press(page, "Another game")
    for name in ("Egyptian Slap Rat", "Snaps", "Strip Jack Naked"):
        expect(page.locator(".game-tile", has_text=name)).to_have_count(1)

    page.get_by_role("switch", name="Little ones").click()
    expect(page.locator(".game-tile[aria-pressed=true] > span > b")).to_have_text("One-pile Snap")
    page.get_by_label("Age of east").select_option(label="5 years old")
    press(page, "Animal of east: dog")
    press(page, "cow")
    expect(page.get_by_role("button", name="Animal of north: dog")).to_be_visible()
    press(page, "Start the game")
    expect(page.locator(".seat-tile.seat-1 .avatar")).to_have_attribute("data-animal", "cow")
    assert [app.session.game.handicap_ms(name) for name in TABLE.players] == [400, 0, 400]

    press(page, "Menu")
    press(page, "Another game")
    press(page, "Sleepy")
    press(page, "east alone")
    press(page, "Start the game")
    expect(page.locator(".seat-tile .who")).to_have_text(["east", "Robot", "Middle"])
    game = app.session.game
    assert (game.players, game.animals, bool(game.rules.robot_seed)) == (("east",), {"east": "cow"}, True)

    press(page, "Menu")
    press(page, "Another game")
    press(page, "Everybody")
    expect(page.locator(".hands li")).to_have_count(3)


def test_on_a_phone_the_buttons_need_no_scrolling_and_no_name_covers_the_table(page, sit):
    page.set_viewport_size(PHONE)
    table = sit("snap")
    table.flip("north", "4H")
    expect(page.locator(".rim-mark")).to_have_count(3)
    for button in page.locator(".corrections .button").all():
        expect(button).to_be_in_viewport(ratio=0.99)
    picture = page.locator(".picture").bounding_box()
    for mark in (each.bounding_box() for each in page.locator(".rim-mark").all()):
        overlaps = (
            min(mark[at] + mark[size], picture[at] + picture[size]) - max(mark[at], picture[at])
            for at, size in (("x", "width"), ("y", "height"))
        )
        assert min(overlaps) < 1
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_cards_fly_to_the_winner_unless_the_system_asks_for_less_motion(page, sit):
    page.add_init_script(
        "window.flown = 0; const { animate } = Element.prototype; Element.prototype.animate = "
        "function (...how) { flown += this.matches('.card'); return animate.apply(this, how); };"
    )
    table = sit("beggar")
    for motion, (challenger, payer), flown in (
        ("reduce", ("north", "east"), 0),
        ("no-preference", ("north", "east"), 2),
    ):
        page.emulate_media(reduced_motion=motion)
        table.flip(challenger, "JH" if flown else "JS")
        expect_verdict(page, "east owes 1 card")
        table.flip(payer, "2H" if flown else "2S")
        expect_verdict(page, "north wins 2 cards!")
        assert page.evaluate("flown") == flown
        table.take(CENTRE, challenger)
