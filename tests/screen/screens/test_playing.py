"""A live game in Chromium. The test reports the flips to the running session itself, so that each case is exact."""

import pytest
from playwright.sync_api import expect

from calibration.seats import spread
from calibration.table import Seat, Table
from snapref.recording import recordings
from snapref.rules import Answer, Call, Card, Correction, Flip, Pause, Recount, Resume, Slap, judge
from tests.screen.browser import expect_counts, expect_verdict, press
from tests.session.rig import until

BUZZERS = Table((Seat("north", (0.5, 0.0), (0.5, 0.2), key="a"), Seat("south", (0.5, 1.0), (0.5, 0.8), key="l")))
SPEECH = """
  window.spoken = [];
  window.SpeechSynthesisUtterance = function (text) { this.text = text; };
  const voices = [
    { name: "cloud", lang: "en-US", localService: false, default: true },
    { name: "local", lang: "en-GB", localService: true },
  ];
  const speak = (said) => said.text && spoken.push(`${said.voice.name}: ${said.text}`);
  Object.defineProperty(window, "speechSynthesis", { value: { getVoices: () => voices, speak, cancel() {} } });
"""


@pytest.fixture
def start(page, open_app, puppet):
    def start(table=BUZZERS, **launch):
        app = open_app(table=table, **launch)

        def flip(*cards):
            for player, card in cards:
                puppet.wait(1.2)
                app.session.tell(Flip(0, player, card and Card.parse(card)))
            puppet.wait(0.5)

        page.add_init_script(SPEECH)
        page.goto(app.url)
        expect(page.locator(".verdict.turn")).to_be_visible()
        return app, flip

    return start


def logged(kind):
    """As read back from the disk."""
    return [line for line in recordings()[0].log.observations if isinstance(line, kind)]


def test_each_correction_takes_two_taps_at_most_and_stays(page, start, puppet):
    app, flip = start()
    flip(("north", "6H"), ("south", "9S"))
    page.keyboard.press("a")
    expect_verdict(page, "Oops, north!")
    expect_counts(page, 25, 26, 1)

    page.get_by_role("button", name="9 of spades: correct it").click()
    press(page, "6")
    expect_verdict(page, "north wins 2 cards!")
    expect_counts(page, 27, 25)

    press(page, "Give to…")
    page.get_by_role("dialog").get_by_role("button", name="south").click()
    expect_verdict(page, "south wins 2 cards!")
    puppet.wait(3)
    expect_counts(page, 25, 27)

    press(page, "Undo")
    expect_verdict(page, "north wins 2 cards!")

    flip(("north", "2H"), ("south", "2S"))
    app.session.tell(Call(0, None))
    expect_verdict(page, "Who was first?")
    page.locator(".verdict").get_by_role("button", name="south").click()
    expect_verdict(page, "south wins 2 cards!")
    expect_counts(page, 26, 26)

    flip(("north", "3H"), ("south", "4S"))
    page.keyboard.press("l")
    expect_verdict(page, "Oops, south!")
    press(page, "Undo")
    expect_verdict(page, "Taken back")
    expect_counts(page, 26, 26)

    press(page, "Set counts")
    press(page, "Cards of north: more")
    page.get_by_label("Cards of south", exact=True).fill("25")
    press(page, "Save")
    expect_counts(page, 27, 25)

    press(page, "Pause")
    expect_verdict(page, "Paused")
    flip(("north", "4H"))
    calls = len(logged(Call))
    page.keyboard.press("a")
    while len(logged(Call)) == calls:
        puppet.wait(0.2)
    puppet.wait(1)
    page.locator(".verdict").get_by_role("button", name="Play on").click()
    expect(page.locator(".verdict.turn")).to_be_visible()
    expect_counts(page, 27, 25)

    log = recordings()[0].log
    assert [len(logged(kind)) for kind in (Correction, Answer, Recount, Pause, Resume)] == [4, 1, 1, 1, 1]
    assert judge(log.game, log.observations).state.cards == {"north": 27, "south": 25}

    press(page, "Menu")
    press(page, "Rematch")
    expect(page.get_by_text("This game is not finished yet.")).to_be_visible()
    press(page, "Rematch")
    expect_verdict(page, "south starts")
    expect_counts(page, 26, 26)


def test_a_match_is_kept_from_the_page_unless_hints_are_on(page, start):
    app, flip = start()
    flip(("north", "7H"), ("south", "8S"), ("north", "2H"), ("south", "9S"))
    expect(page.get_by_role("button", name="9 of spades: correct it")).to_be_visible()
    plain = page.locator("main").inner_text()
    flip(("north", "3H"), ("south", "3S"))
    expect(page.get_by_role("button", name="3 of spades: correct it")).to_be_visible()
    assert page.locator("main").inner_text() == plain.replace("2\n♥", "3\n♥").replace("9\n♠", "3\n♠")
    assert app.ui.view["hint"] is None

    press(page, "Menu")
    page.get_by_role("switch", name="Show matches").click()
    page.keyboard.press("Escape")
    expect_verdict(page, "Buzz!")
    expect(page.get_by_role("button", name="Menu")).to_be_focused()


def test_only_the_corrected_ruling_is_spoken_and_by_a_local_voice(page, start):
    page.clock.install()
    _, flip = start()
    press(page, "Turn sound on")
    flip(("north", "7H"), ("south", "7S"))
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 3600"))  # The words wait behind the tune.
    page.keyboard.press("a")
    expect_verdict(page, "north wins 2 cards!")
    press(page, "Give to…")
    page.get_by_role("dialog").get_by_role("button", name="south").click()
    expect_verdict(page, "south wins 2 cards!")
    page.clock.run_for(3000)
    (said,) = page.evaluate("spoken")
    assert said.startswith("local: south wins 2 cards! south, take both piles")


def test_a_close_race_replays_by_itself_and_never_leaves_the_game_paused(page, start, puppet, monkeypatch):
    monkeypatch.setattr("snapref.screen.game.photo_finish_controller.SHOWING_S", 600)
    app, flip = start()
    flip(("north", "7H"), ("south", "7S"))
    puppet.then(lambda: app.session.buzz("south"), None, None, lambda: app.session.buzz("north"))
    expect(page.get_by_role("dialog", name="Photo finish")).to_contain_text("120 ms")
    expect(page.locator(".order li")).to_have_text(["southfirst", "north+120 ms"])
    assert app.session.snapshot().paused == {"replay"}

    page.close()
    while app.session.snapshot().paused:
        puppet.wait(0.2)
    assert [line.reason for line in app.session.lines if isinstance(line, Pause)] == ["replay"]


def test_a_close_race_does_not_replay_over_a_correction_that_is_being_made(page, start, puppet, monkeypatch):
    monkeypatch.setattr("snapref.screen.game.photo_finish_controller.SHOWING_S", 600)
    app, flip = start()
    flip(("north", "7H"), ("south", "7S"))
    press(page, "Set counts")
    puppet.then(lambda: app.session.buzz("south"), None, None, lambda: app.session.buzz("north"))
    while not any(isinstance(line, Pause) for line in app.session.lines) or app.session.snapshot().paused:
        puppet.wait(0.2)
    expect(page.get_by_role("dialog")).to_have_count(1)
    expect(page.get_by_role("dialog", name="Photo finish")).to_be_hidden()


def test_a_race_too_close_to_call_is_answered_from_its_photo_finish(page, start, puppet, monkeypatch):
    monkeypatch.setattr("snapref.screen.game.photo_finish_controller.SHOWING_S", 600)
    app, flip = start(game="slapjack", rules={"counting": True})
    expect(page.locator(".counted")).to_have_text("Count fromAce")
    flip(("north", "5H"), ("south", "2S"))
    expect(page.locator(".counted")).to_have_text("Count2then 3")
    puppet.then(lambda: app.session.tell(Slap(0, "north")), lambda: app.session.tell(Slap(0, "south")))
    photo = page.get_by_role("dialog", name="Photo finish")
    expect(photo).to_contain_text("Too close to call")
    expect(photo.locator(".order li")).to_have_text(["north", "south+40 ms"])
    photo.get_by_role("button", name="south").click()
    expect_verdict(page, "south wins 2 cards!")
    assert not app.session.snapshot().paused


def test_a_fault_a_resumed_game_its_end_and_the_records(page, start, open_app, puppet):
    app, flip = start(rules={"deck": 4})
    flip(("north", "7H"))
    puppet.then(puppet.unplug)
    expect(page.locator(".verdict")).to_contain_text("The camera has gone.Plug it in again.")
    puppet.then(puppet.plug_in)
    expect_verdict(page, "south")
    press(page, "Menu")
    press(page, "Quit")
    expect(page.get_by_role("dialog", name="Quit snapref?")).to_be_visible()
    press(page, "Quit")
    expect(page.get_by_role("heading", name="All done")).to_be_visible()

    again = open_app()
    page.goto(again.url)
    expect(page.get_by_text("not finished")).to_be_visible()
    press(page, "Carry on")
    expect(page.get_by_role("button", name="7 of hearts: correct it")).to_be_visible()
    app.session = again.session
    flip(("south", "8S"), ("north", "9H"), ("south", "9S"))
    page.keyboard.press("l")
    expect(page.locator(".winner h1")).to_have_text("south wins the game!")
    expect(page.get_by_role("img", name="At the end: north 0, south 4")).to_be_visible()
    expect(page.get_by_role("row", name="south")).to_contain_text("south10")

    until(lambda: (kept := recordings()[0]).photo_finish(kept.log.ruled[0]))
    press(page, "Past games")
    expect(page.locator(".standings li")).to_have_text(["south1 of 1", "north0 of 1"])
    page.locator(".past-game", has_text="south won").get_by_role("button", name="Open").click()
    press(page, "Photo finish")
    expect(page.get_by_role("dialog").locator("canvas")).to_be_visible()
    press(page, "Carry on")
    press(page, "Back")
    page.locator(".past-game", has_text="south won").get_by_label("Delete this game").click()
    press(page, "Delete")
    expect(page.locator(".past-game", has_text="south won")).to_have_count(0)
    assert recordings() == []  # although its last screen was still open


def test_the_page_says_when_the_camera_cannot_see_and_what_to_do(page, start, puppet, monkeypatch):
    app, _ = start()
    verdict = page.locator(".verdict")
    puppet.wait(1)
    puppet.then(puppet.switch_off_the_light)
    expect(verdict).to_contain_text("The table is too dark to see.Switch on a lamp.")
    puppet.then(puppet.clear)
    expect(page.locator(".verdict.turn")).to_be_visible()

    with monkeypatch.context() as broken:
        broken.setattr("vision.perception.TablePerception.see", lambda *_: 1 / 0)
        expect(verdict).to_contain_text("I have lost sight of the table.")
    expect(page.locator(".verdict.turn")).to_be_visible()
    assert [line.reason for line in app.session.lines if isinstance(line, Pause)] == ["view", "view"]
    assert app.session.failure is None


def test_hostile_names_stay_text_and_eight_players_fit_a_phone(page, start):
    names = [
        '<img src=x onerror="alert(1)">',
        "</script><b>",
        "__proto__",
        "a&amp;b",
        "../..",
        "{0}$&",
        "نور",
        "W" * 100,
    ]
    app, flip = start(Table(tuple(Seat(name, at) for name, at in zip(names, spread(8), strict=True))))
    expect(page.locator(".seat-tile .name")).to_have_text(names)
    flip((names[0], "7H"), (names[1], "7S"))
    app.session.tell(Call(0, None))
    expect(page.locator(".verdict .player-button .name")).to_have_text(names)
    page.keyboard.press("1")
    expect_verdict(page, f"{names[0]} wins 2 cards!")
    press(page, "Rulings")
    expect(page.get_by_role("dialog")).to_contain_text(names[0])
    page.keyboard.press("Escape")
    assert page.locator("main img, main script").count() == 0

    for width, height in [(360, 740), (740, 360), (820, 1180), (1366, 700)]:
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.evaluate("document.documentElement.scrollHeight") == 700
