"""What the browser tests do again and again."""

from playwright.sync_api import expect


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def centre_of(locator, x=0.5, y=0.5):
    box = locator.bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def expect_counts(page, *counts):
    expect(page.locator(".seat-tile .amount b")).to_have_text([str(count) for count in counts])


def expect_verdict(page, headline):
    expect(page.locator(".verdict h1")).to_have_text(headline)
