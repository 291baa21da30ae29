"""Set-up never loses or spoils anything silently, in Chromium."""

import stat
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from calibration.table import Seat, Table
from snapref.formats.table_file import load_table
from snapref.recording.folder import recordings
from snapref.rules import Card, Flip, Game, Rules
from snapref.setup import tables
from snapref.sound import Block, save_sound
from tests.screen.browser import centre_of, press
from tests.session.rig import until
from training.drawn import sounds
from training.drawn.voices import load_voice

SEATS = (Seat("north", (0.5, 0.0), (0.5, 0.2), key="a"), Seat("south", (0.5, 1.0), (0.5, 0.8), key="l"))
STREAM = "http://me:secret@127.0.0.1:9/video"


def step(page, name):
    page.get_by_role("navigation").get_by_role("button", name=name).click()
    expect(page.locator("[aria-current=step]")).to_contain_text(name)


def use_stream(page, keep):
    page.get_by_label("Camera", exact=True).select_option(label="A network camera…")
    page.get_by_label("Video address").fill(STREAM)
    page.get_by_role("checkbox").set_checked(keep)
    press(page, "Use this camera")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_change_keeps_all_that_was_not_changed(page, open_app, puppet, tmp_path):
    save_sound(Block(0, load_voice(0)["snap"][0][:, None], sounds.RATE), voice := tmp_path / "north.wav")
    path = tables.keep(Table((replace(SEATS[0], voice=(voice,)), SEATS[1]), centre=(0.5, 0.5)))
    rules = Rules(call="noise", handicap_ms={"north": 300})
    tables.keep_usual_game(path, Game("snap", ("north", "south"), rules=rules))
    page.goto(open_app().url)
    press(page, "Change the table")
    puppet.lay("QH", (0.65, 0.6))
    expect(page.get_by_role("img", name="Queen of hearts")).to_be_visible()
    middle = page.get_by_role("button", name="Middle")
    assert centre_of(middle) == pytest.approx(centre_of(page.locator(".picture")), abs=2)
    middle.press("ArrowLeft")
    puppet.unplug()
    expect(page.locator(".gauge.ok")).to_have_count(0)
    puppet.plug_in()
    use_stream(page, keep=False)
    expect(page.get_by_text("password will not be saved")).to_be_visible()

    page.get_by_role("button", name="Next").dblclick(delay=100)
    page.get_by_label("Name of player 1").fill("Nora")
    press(page, "Add a player")
    with page.expect_response(lambda response: "east" in (response.request.post_data or "")):
        page.get_by_label("Name of player 3").fill("east")
    page.reload()
    expect(page.get_by_label("Name of player 3")).to_have_value("east")
    press(page, "Cancel")
    page.get_by_role("dialog", name="Leave set-up?").get_by_role("button", name="Cancel").click()
    press(page, "Back")
    step(page, "Deck")
    expect(page.get_by_role("heading", name="Nearly there")).to_be_visible()
    press(page, "Finish")
    expect(page.locator(".prompt")).to_contain_text("east")
    page.mouse.click(*centre_of(page.locator(".picture"), 0.8, 0.5))
    expect(page.get_by_text("Everybody is seated")).to_be_visible()
    step(page, "Players")
    press(page, "Skip the rest")

    expect(page.get_by_role("heading", name="How to play Menagerie")).to_be_visible()
    expect(page.locator(".how")).to_contain_text("press your buzzer")
    table = load_table(path)
    assert [(seat.name, seat.key, len(seat.voice)) for seat in table.seats] == [
        ("Nora", "a", 1),
        ("east", "z", 0),
        ("south", "l", 0),
    ]
    assert (table.centre, table.seats[0].pile) == ((0.48, 0.5), (0.5, 0.2))
    assert tables.usual_game(path, table.players).rules == replace(rules, handicap_ms={"Nora": 300})
    assert table.camera == "http://127.0.0.1:9/video"

    press(page, "Back")
    press(page, "Change the table")
    use_stream(page, keep=True)
    step(page, "Deck")
    press(page, "Finish")
    expect(page.get_by_role("heading", name="How to play Menagerie")).to_be_visible()
    assert (load_table(path).camera, stat.S_IMODE(path.stat().st_mode)) == (STREAM, 0o600)


def test_a_game_carried_on_after_a_rename_leads_to_the_new_names_and_forgetting_does_what_it_says(page, open_app):
    def ask(name, **details):
        app.ui.ask(name, details).result()

    path, app = tables.keep(Table(SEATS)), open_app()
    ask("choose", table=path.parent.name)
    ask("choose_game", game="slapjack")
    ask("show_hints", on=True)
    ask("start")
    app.session.tell(Flip(0, "north", Card("7", "H")))
    ask("leave")
    ask("set_up", table=path.parent.name)
    ask("type_names", rows=[["Nora", "north"], ["south", "south"]])
    ask("finish")
    ask("back")

    page.goto(app.url)
    press(page, "Carry on")
    until(lambda: app.ui.view.get("screen") == "game")
    assert (app.ui.view["players"], app.ui.view["hints"]) == (("north", "south"), True)
    ask("another_game")
    expect(page.locator(".hands li")).to_have_text(["Nora26 cards", "south26 cards"])
    expect(page.get_by_role("heading", name="How to play Slapjack")).to_be_visible()

    press(page, "Back")
    press(page, "Forget this table")
    expect(page.get_by_role("dialog")).to_contain_text("own copy of the voices")
    assert len(recordings()) == 1
    press(page, "Forget it and its games")
    press(page, "Set up our table")
    assert recordings() == tables.remembered() == []
    page.get_by_role("navigation").get_by_role("button", name="Seats").click()
    expect(page.locator(".toast")).to_have_text("First type the players' names.")
    for seat in (1, 2):
        page.get_by_label(f"Name of player {seat}").fill("Sam")
    press(page, "Next")
    expect(page.locator(".toast")).to_have_text("Two players are called 'Sam'. Give each a name of their own.")


@pytest.mark.parametrize(("chosen", "with_buzzers"), [(50, 20), (120, 120)])
def test_buzzers_narrow_the_dead_heat_unless_the_family_has_set_it(page, open_app, chosen, with_buzzers):
    path, players = tables.keep(Table(tuple(replace(seat, key=None) for seat in SEATS))), ("north", "south")
    tables.keep_usual_game(path, Game("snap", players, rules=Rules(tie_ms=chosen)))
    page.goto(open_app().url)
    press(page, "Change the table")
    step(page, "Voices")
    press(page, "Buzzers")
    step(page, "Players")
    press(page, "Skip the rest")
    expect(page.locator(".how")).to_contain_text("press your buzzer")
    assert tables.usual_game(path, players).rules.tie_ms == with_buzzers
