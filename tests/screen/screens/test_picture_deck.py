"""A picture deck in Chromium, from the camera's frames to the pictures on the page."""

from playwright.sync_api import expect

from calibration.table import Seat, Table
from snapref.formats.gallery_file import IN_RECORDING, load_pictures
from tests.screen.browser import expect_counts, expect_verdict, press

BUZZERS = Table((Seat("north", (0.5, 0.0), (0.4, 0.25), key="a"), Seat("south", (0.5, 1.0), (0.6, 0.75), key="l")))


def expect_pictures(place, count):
    expect(place.locator(".card.pictured img")).to_have_count(count)
    for picture in place.locator(".card.pictured img").all():
        expect(picture).to_have_js_property("naturalWidth", 128)


def test_a_picture_deck_is_noticed_refereed_counted_and_shown(page, open_app, puppet):
    app = open_app(table=BUZZERS)
    page.goto(app.url)
    expect(page.locator(".verdict.turn")).to_be_visible()
    for card, at, seat in [("P4", (0.4, 0.25), 0), ("P2", (0.6, 0.75), 1), ("P2", (0.41, 0.26), 0)]:
        puppet.wait(0.8)
        puppet.lay(card, at, arm_from=(0.5, seat))
        if card == "P4":
            expect(page.get_by_text("This is a picture deck")).to_contain_text("Tell me how many cards")
    puppet.wait(0.6)
    page.keyboard.press("l")
    expect_verdict(page, "south wins!")
    expect_pictures(page.locator(".verdict"), 2)

    press(page, "How many cards?")
    press(page, "Save")
    expect_counts(page, 16, 20)
    press(page, "Photo finish")
    expect_pictures(page.get_by_role("dialog"), 2)
    press(page, "Carry on")

    press(page, "Wrong card")
    page.get_by_role("group", name="The card of north").first.get_by_role("button", name="picture 1").click()
    expect_verdict(page, "Oops, south!")
    app.session.stop()
    kept = load_pictures(app.session.folder / IN_RECORDING)
    assert [(each.name, each.deck_size) for each in kept] == [("P1", 36), ("P2", 36)]
