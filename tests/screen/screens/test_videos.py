"""Correcting and keeping a video, and past games, in Chromium. Only the senses are scripted."""

from contextlib import closing
from dataclasses import replace
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from snapref.recording import recordings
from snapref.rules import Card, Flip, Rules, Slap, Tick
from snapref.screen import LaunchOptions
from snapref.screen.screens.seat_picker import show_video
from snapref.session import replay_video
from tests.recording.media import A_RACE, keep_game, stream
from tests.screen.browser import centre_of, expect_counts, expect_verdict, press
from tests.session.rig import SLAPJACK, TABLE, Rig, jack, outcome, write_video

TIMED = replace(SLAPJACK, rules=Rules(minutes=1))


@pytest.fixture
def watch(page, serve, monkeypatch, tmp_path):
    with closing(Rig(monkeypatch)) as rig:

        def watch(script, seconds, **launch):
            video = write_video(tmp_path / "film", stream(0, seconds, sound=False, width=64, height=36), sound=False)

            def start(game, table, _):
                rig.stage(script)
                session = rig.keep(replay_video(video, game, table, rig.engine))
                session.wait()
                return session

            page.goto(serve(lambda ui: show_video(ui, video, LaunchOptions(**launch), start)).address.url)
            return rig

        yield watch


def level(t, flipper):
    return Flip(t, flipper, Card("J", "H")), Slap(t + 0.4, "north"), Slap(t + 0.41, "south")


def go_to(page, mark):
    page.locator(".stop").nth(mark).click()
    expect(page.locator(".stop").nth(mark)).to_have_attribute("aria-current", "true")


def test_each_correction_acts_on_the_moment_shown_and_the_corrected_video_is_kept(page, watch):
    script = (*jack(1), *level(4, "north"), *level(7, "south"), *jack(10, "south"), *jack(13))
    rig = watch(script, 15, table=TABLE, game="slapjack")
    go_to(page, 1)
    expect(page.locator(".verdict.ask")).to_have_attribute("data-ruling", "ask@4400:")
    page.locator(".verdict").get_by_role("button", name="south").click()
    expect_verdict(page, "south wins 1 card!")

    go_to(page, 0)
    press(page, "Wrong card")
    expect(page.locator(".naming")).to_have_count(1)
    press(page, "Queen")
    expect_verdict(page, "Oops, north!")
    press(page, "Undo")
    expect_verdict(page, "north wins 1 card!")
    press(page, "Undo")
    expect_counts(page, 26, 25, 1)
    assert outcome(rig.session.rulings)[:2] == [("ask", None), ("win", "south")]

    press(page, "Set counts")
    press(page, "Cards of north: less")
    press(page, "Cards of south: more")
    press(page, "Save")
    expect_counts(page, 25, 26, 1)

    press(page, "Menu")
    press(page, "Quit")
    expect(page.get_by_role("dialog")).to_contain_text("your corrections will be lost")
    press(page, "Cancel")
    press(page, "Keep this game")
    expect(page.get_by_role("status").filter(has_text="Kept")).to_be_visible()
    press(page, "Skip to the end")
    expect(page.locator(".stop").last).to_have_attribute("aria-current", "true")
    press(page, "Give to…")
    page.get_by_role("dialog").get_by_role("button", name="south").click()
    expect_verdict(page, "south wins 1 card!")
    rig.session.stop()
    [kept] = recordings()
    assert kept.log.ruled == rig.session.rulings == rig.afresh(kept.folder).rulings
    assert kept.photo_finish(kept.log.ruled[-1]).margin_ms == 120


def test_every_one_of_45_marks_can_be_reached_on_a_phone(page, watch):
    script = [each for n in range(45) for each in jack(0.5 + 1.5 * n, ("north", "south")[n % 2])]
    page.set_viewport_size({"width": 360, "height": 740})
    watch(script, 70, table=TABLE, game="slapjack")
    expect(page.locator(".stop")).to_have_count(45)
    edges = page.locator(".stop").evaluate_all("all => all.map(s => [s.offsetLeft, s.offsetLeft + s.offsetWidth])")
    assert all(right - left > 30 and right <= later for (left, right), (later, _) in pairwise(edges))
    for mark in (0, 22, 44):
        go_to(page, mark)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_blank_name_gets_a_message_and_a_wrong_game_or_seat_has_a_way_back(page, watch):
    rig = watch(jack(0.2), 2)
    for number, (name, y) in enumerate([("north", 0.1), (" ", 0.9)], 1):
        page.mouse.click(*centre_of(page.locator(".picture"), 0.5, y))
        page.get_by_label(f"Name of player {number}").fill(name)
    press(page, "Next")
    expect(page.get_by_role("alert")).to_have_text("Player 2 needs a name.")
    page.get_by_label("Name of player 2").fill("south")
    press(page, "Next")
    press(page, "Referee the video")
    press(page, "Change the game or the seats")
    expect(page.get_by_role("button", name="Referee the video")).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Name of player 2")).to_have_value("south")
    press(page, "Next")
    page.get_by_role("button", name="Slapjack").first.click()
    press(page, "Referee the video")
    expect_verdict(page, "north wins 1 card!")
    assert rig.session.game.game == "slapjack"


def test_a_past_game_is_corrected_in_the_records_and_back_and_reload_keep_their_place(page, open_app):
    keep_game(TIMED, (*A_RACE, Tick(100)))
    (keep_game(day=-1).folder / "game.jsonl").write_text("junk\nmore\n")
    page.goto(open_app().url)
    press(page, "Past games")
    expect(page.locator(".standings li")).to_have_text(["north1 of 1", "south0 of 1"])
    expect(page.locator(".past-game.damaged")).to_contain_text("game.jsonl, line 1")
    press(page, "Open")
    expect(page.get_by_role("button", name="Correct this game")).to_be_visible()
    page.reload()
    expect(page.get_by_role("button", name="Correct this game")).to_be_visible()
    page.go_back()
    press(page, "Open")

    press(page, "Correct this game")
    press(page, "Give to…")
    page.get_by_role("dialog").get_by_role("button", name="south").click()
    expect(page.locator(".winner h1")).to_have_text("south wins the game!")
    press(page, "Done")
    press(page, "Past games")
    expect(page.locator(".standings li")).to_have_text(["south1 of 1", "north0 of 1"])
    page.locator(".past-game.damaged").get_by_label("Delete this game").click()
    press(page, "Delete")
    expect(page.locator(".past-game")).to_have_count(1)
    page.go_back()
    expect(page.get_by_role("button", name="Past games")).to_be_visible()
