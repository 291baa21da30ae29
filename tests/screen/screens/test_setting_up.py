"""Set-up and the choice of game, in Chromium."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from calibration.table import Seat, Table
from snapref.capture import MicChannel
from snapref.formats.table_file import load_table
from snapref.hearing import Engine, Listener
from snapref.rules import Game
from snapref.screen import LaunchOptions
from snapref.screen.navigation import Navigation
from snapref.screen.server.address import Address
from snapref.screen.ui_loop import UiLoop
from snapref.setup import tables
from tests.hearing.scenes import hear, said
from tests.screen.browser import centre_of, press
from tests.screen.puppet import CARD_PX, WIDTH

NORTH, SOUTH = Seat("north", (0.5, 0.0), (0.5, 0.2)), Seat("south", (0.5, 1.0), (0.5, 0.8))


def name_players(page, names):
    for seat, name in enumerate(names, 1):
        if seat > 2:
            press(page, "Add a player")
        page.get_by_label(f"Name of player {seat}").click(click_count=3)
        page.keyboard.type(name)


def change_table(page, open_app, step):
    path = tables.keep(Table((NORTH, SOUTH)))
    page.goto(open_app().url)
    press(page, "Change the table")
    page.get_by_role("navigation").get_by_role("button", name=step).click()
    return path


def finish(page):
    page.get_by_role("navigation").get_by_role("button", name="Deck").click()
    press(page, "Finish")
    expect(page.get_by_role("heading", name="What shall we play?")).to_be_visible()


def test_a_family_sets_up_and_the_second_time_is_one_click(page, open_app, puppet):
    app = open_app()
    page.goto(app.url)
    press(page, "Set up our table")
    page.get_by_label("Camera", exact=True).select_option(label="Table camera")
    puppet.lay("QH", (0.5, 0.52))
    expect(page.locator(".gauge.ok")).to_have_count(4)
    expect(page.get_by_role("img", name="Queen of hearts")).to_be_visible()
    press(page, "Next")

    name_players(page, ["north", "west", "east"])  # Not clockwise, which the cards will show.
    page.keyboard.press("Enter")
    for name, pile, arm in [
        ("north", (0.5, 0.2), (0.56, 0)),
        ("west", (0.25, 0.5), (0, 0.6)),
        ("east", (0.75, 0.5), None),
    ]:
        expect(page.locator(".prompt")).to_have_text(f"{name}Lay a card face up in front of you.")
        puppet.lay("7S", pile, arm)
    expect(page.get_by_text("Everybody is seated")).to_be_visible()
    page.mouse.move(*centre_of(page.locator(".mark.seat", has_text="east")))
    page.mouse.down()
    page.mouse.move(*centre_of(page.locator(".picture"), 0.95, 0.8), steps=3)
    with page.expect_response("**/move_seat"):
        page.mouse.up()
    press(page, "Next")

    for voice, name in enumerate(["north", "east", "west"]):
        expect(page.locator(".prompt .tag")).to_have_text(name)
        puppet.shout(voice)
    expect(page.get_by_text("I can tell you all apart.")).to_be_visible()
    press(page, "Next")

    expect(page.get_by_role("heading", name="One good slap")).to_be_visible()
    expect(page.locator(".prompt")).to_contain_text("Slap where the ring is")
    puppet.slap((0, 0.6), sound_late_frames=3)
    expect(page.get_by_text("Got it!")).to_be_visible()
    press(page, "Next")
    expect(page.get_by_role("heading", name="All set!")).to_be_visible()
    press(page, "Finish")
    expect(page.locator(".hands li")).to_have_text(["north18 cards", "east17 cards", "west17 cards"])
    assert puppet.ended, "the camera is off between games"

    table = load_table(tables.path_of(tables.remembered()[0].name))
    north, east, west = table.seats
    assert table.players == ("north", "east", "west")
    assert table.camera == "Table camera"
    assert table.card_width == pytest.approx(CARD_PX / WIDTH, rel=0.1)
    assert table.centre == pytest.approx((0.5, 0.52), abs=0.02)
    assert table.sound_delay_ms == pytest.approx(120, abs=25)
    assert north.pile == pytest.approx((0.5, 0.2), abs=0.02)
    assert west.at == pytest.approx((0, 0.6), abs=0.07)
    assert east.at == pytest.approx((0.95, 0.8), abs=0.02)
    assert [sum(file.is_file() for file in seat.voice) for seat in table.seats] == [3, 3, 3]

    again = open_app()
    page.goto(again.url)
    expect(page.get_by_role("heading", name="Ready for a game?")).to_be_visible()
    press(page, "Play")
    expect(page.get_by_role("heading", name="north starts")).to_be_visible()
    assert puppet.opened_with[-1][0] == "Table camera"


def test_voices_that_are_too_alike_lead_to_buzzers_or_a_microphone_each(page, open_app, puppet):
    path = change_table(page, open_app, "Voices")
    for name, takes in [("north", (0, 1, 2)), ("south", (0, 1, 2))]:
        expect(page.locator(".prompt .tag")).to_have_text(name)
        puppet.shout(0, takes)
    expect(page.get_by_text("north and south sound too alike.")).to_be_visible()
    expect(page.get_by_role("button", name="Play Slapjack")).to_be_visible()
    with page.expect_response("**/samples?player=south") as played:
        page.get_by_role("button", name="Play back south's calls").click()
    assert played.value.headers["content-type"] == "audio/wav"

    press(page, "A mic each")
    expect(page.get_by_label("Microphone of south")).to_be_visible()
    assert puppet.opened_with[-1][1] == (MicChannel("Laptop microphone"), MicChannel("Table microphone"))

    press(page, "Buzzers")
    page.get_by_role("button", name="Change").last.click()
    page.keyboard.press("a")
    expect(page.get_by_role("alert").filter(has_text="That key is north's")).to_be_visible()
    page.keyboard.press("Space")
    expect(page.locator("kbd")).to_have_text(["A", "Space"])
    finish(page)
    assert [(seat.key, seat.mic) for seat in load_table(path).seats] == [("a", None), ("space", None)]


def test_a_familys_own_word_and_its_own_noises_are_recorded_and_then_heard(page, open_app, puppet):
    def shout(player, word, times):
        for _ in range(times):
            puppet.then(*[None] * 12, lambda: puppet.make_sound(said(player, word) / 0.3), *[None] * 30)

    path = change_table(page, open_app, "Voices")
    expect(page.locator(".prompt .tag")).to_have_text("north")
    shout("north", "meow", 1)
    expect(page.get_by_text("That did not sound like")).to_be_visible()
    press(page, "We say it our own way")
    for name, voice in ("north", "north"), ("south", "east"):
        expect(page.locator(".prompt")).to_contain_text(f"{name}Shout your own word three times")
        shout(voice, "meow", 3)
    press(page, "Teach noises for Menagerie")
    press(page, "dog")
    press(page, "Start")
    for name, voice in ("north", "north"), ("south", "east"):
        expect(page.locator(".prompt")).to_contain_text(f"{name}Make the cow")
        shout(voice, "quack", 2)
    expect(page.get_by_text("Noises that I know: cow.")).to_be_visible()
    finish(page)

    seats = load_table(path).seats
    for words, sound, meant in [(("snap",), "meow", "snap"), (("moo", "woof", "snap pot"), "quack", "moo")]:
        calls = hear(Listener(words, seats, Engine("builtin")), (0.7, said("east", sound)))
        assert [(call.words, call.player) for call in calls] == [(meant, "south")]


def test_a_deck_is_learned_from_one_suit_and_kept_with_the_table(page, open_app, puppet):
    path = change_table(page, open_app, "Deck")
    press(page, "Show one suit")
    names = ["Ace", *map(str, range(2, 11)), "Jack", "Queen", "King"]
    for name in names:
        expect(page.locator(".prompt")).to_contain_text(f"Lay the {name} of spades")
        puppet.lay((name if name.isdigit() else name[0]) + "S", (0.5, 0.5))
        puppet.wait(0.8)
    expect(page.get_by_text("I have learned your deck")).to_be_visible()
    expect(page.get_by_role("img", name="King of spades")).to_be_visible()
    finish(page)
    assert load_table(path).deck.parent.parent == path.parent


def test_set_up_can_be_skipped_and_the_house_rules_reach_the_game(page, open_app, puppet):
    app = open_app()
    page.goto(app.url)
    press(page, "Set up our table")
    press(page, "Next")
    name_players(page, ["north", " North "])
    press(page, "Skip the rest")
    expect(page.get_by_role("alert").filter(has_text="two players are called")).to_be_visible()
    name_players(page, ["north", "south"])
    press(page, "Skip the rest")

    page.get_by_role("switch", name="Little ones").click()
    page.get_by_label("Age of north").select_option(label="5 years old")
    page.locator(".game-tile.snap").click()
    page.get_by_label("The noise of that player's animal").click()
    press(page, "Animal of north: cow")
    press(page, "duck")
    expect(page.get_by_role("heading", name="How to play Menagerie")).to_be_visible()

    press(page, "Draw for it")
    draws = [("north", "9H", 0.2), ("south", "9C", 0.4), ("north", "AS", 0.6), ("south", "KD", 0.8)]
    for number, (name, card, x) in enumerate(draws):
        expect(page.get_by_role("dialog").get_by_role("status")).to_have_text(
            f"{'Level! Draw again. ' * (number > 1)}{name}, lay a card face up in front of you."
        )
        expect(page.get_by_role("dialog").locator(".list .card")).to_have_count(min(number, 2))
        puppet.lay(card, (x, 0.5))
    expect(page.get_by_role("dialog").get_by_role("status")).to_have_text("north deals!")
    press(page, "Done")
    puppet.clear()
    press(page, "Start the game")

    expect(page.get_by_role("heading", name="south starts")).to_be_visible()
    expect(page.get_by_role("timer")).to_have_text("5:00")
    expect(page.locator(".animal")).to_have_text(["“quack”", "“woof”"])
    rules = app.session.game.rules
    assert (rules.minutes, rules.warn_only, rules.ages) == (5, True, {"north": 5})


def test_the_lobby_checks_an_animal_with_the_engine_that_was_chosen(monkeypatch):
    chosen, checked = Engine("vosk", Path("the chosen model")), []
    monkeypatch.setattr("snapref.screen.screens.lobby.check_words", lambda words, engine: checked.append(engine))
    ui = UiLoop(Address(0))
    Navigation(ui, LaunchOptions(speech_engine=lambda: chosen), None, None).choose(Game("snap", ("north", "south")))
    ui.screen.set_rule("call", "animal")
    assert checked == [chosen]


def test_the_speech_model_is_fetched_only_when_asked_for(page, open_app, monkeypatch):
    fetched = []
    monkeypatch.setattr("snapref.setup.vosk_offer.vosk_model_folder", lambda: None)
    monkeypatch.setattr("snapref.setup.vosk_offer.fetch_vosk_model", lambda progress: fetched.append(progress(1, 2)))
    page.goto(open_app().url)
    expect(page.get_by_role("button", name="Download it")).to_be_visible()
    assert not fetched
    press(page, "Download it")
    expect(page.get_by_text("The speech model is ready")).to_be_visible()
    assert len(fetched) == 1
