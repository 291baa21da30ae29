"""The commands that open the page, as processes, on real videos and through the whole pipeline."""

import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import av
from playwright.sync_api import expect

from snapref.cli import main
from snapref.formats.log import read_log
from snapref.formats.table_file import load_table
from snapref.screen.views.wording import headline
from tests.screen.browser import centre_of, expect_verdict, press

DEMO = Path(__file__).parents[2] / "fixtures" / "demo"
(TRUTH,) = read_log(DEMO / "truth.jsonl")
WINS = [ruling for ruling in TRUTH.ruled if ruling.kind == "win"]


@contextmanager
def snapref(*arguments):
    command = [sys.executable, "-m", "snapref", *map(str, arguments), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            line = next(line for line in process.stderr if "http://" in line)
            yield process, re.search(r"http://\S+", line)[0]
        finally:
            process.kill()


def test_the_demo_to_its_end_then_back_along_the_timeline_to_a_photo_finish(page, tmp_path):
    with snapref("demo") as (process, url):
        page.goto(url)
        press(page, "Skip to the end")
        expect(page.locator(".winner h1")).to_have_text(headline(TRUTH.ruled[-1]))
        expect(page.locator(".figures tbody th")).to_have_text(TRUTH.game.players)

        page.get_by_role("button", name=headline(WINS[0])).first.click()
        expect_verdict(page, headline(WINS[0]))
        page.keyboard.press("f")
        photo = page.get_by_role("dialog", name="Photo finish")
        expect(photo.locator(".margin")).to_contain_text(
            re.compile(r"First by a \w+\d+ ms between them, give or take \d+ ms")
        )
        expect(photo.locator(".order li").first).to_contain_text(WINS[0].player)
        assert photo.locator(".onset").count() == photo.locator(".order li").count() > 1

        expect(photo.get_by_role("button", name="Slow motion")).to_be_visible()  # Its first run is over.
        at_rest, picture = photo.locator("output").inner_text(), photo.locator("canvas").evaluate("c => c.toDataURL()")
        for _ in range(4):
            page.keyboard.press("ArrowLeft")
        assert int(at_rest.split()[0]) - int(photo.locator("output").inner_text().split()[0]) in (133, 134)
        assert photo.locator("canvas").evaluate("c => c.toDataURL()") != picture

        with page.expect_download() as saving:
            photo.get_by_role("link", name="Save the clip").click()
        saving.value.save_as(tmp_path / "clip.mp4")
        with av.open(tmp_path / "clip.mp4") as clip:
            assert sum(1 for _ in clip.decode(video=0)) > 30
        press(page, "Carry on")

        press(page, "Next ruling")
        expect_verdict(page, headline(WINS[1]))
        process.send_signal(signal.SIGINT)
        expect(page.get_by_role("heading", name="All done")).to_be_visible()
        assert process.wait() == 0
        assert "Traceback" not in process.stderr.read()


def test_seats_are_tapped_on_a_frame_and_a_game_joined_midway_has_no_counts(page):
    seats = load_table(DEMO / "table.toml").seats
    with snapref("replay", DEMO / "game.mp4") as (_, url):
        page.goto(url)
        expect(page.locator("canvas")).to_be_visible()
        for number, seat in enumerate(seats, 1):
            page.mouse.click(*centre_of(page.locator(".picture"), *seat.pile))
            page.get_by_label(f"Name of player {number}").fill(seat.name)
        press(page, "Next")
        page.get_by_role("button", name="Slapjack").click()
        page.get_by_role("switch", name="Starts in the middle").click()
        press(page, "Referee the video")
        press(page, "Skip to the end")
        expect(page.locator(".stop.win")).to_have_count(len(WINS))
        assert [stop.get_attribute("title") for stop in page.locator(".stop.win").all()] == [
            f"{win.player} wins!" for win in WINS
        ]
        expect(page.locator(".seat-tile:not(.heap) .amount b")).to_have_text(["?"] * len(seats))


def test_calibrate_writes_the_table_file_and_ends(page, tmp_path):
    path = tmp_path / "our tåble.toml"
    with snapref("calibrate", "--camera", DEMO / "game.mp4", "--players", "north,south", "--table", path) as (run, url):
        page.goto(url)
        page.get_by_role("navigation").get_by_role("button", name="Deck").click()
        press(page, "Finish")
        expect(page.get_by_role("alert").filter(has_text="north has no seat yet")).to_be_visible()
        page.get_by_role("navigation").get_by_role("button", name="Seats").click()
        for name in ("north", "south"):
            with page.expect_response("**/move_seat"):
                page.locator(".mark.seat", has_text=name).press("ArrowLeft")
        page.get_by_role("navigation").get_by_role("button", name="Deck").click()
        press(page, "Finish")
        expect(page.get_by_text("Your table is saved")).to_be_visible()
        assert run.wait() == 0
        assert path.name in run.stdout.read()
    assert load_table(path).players == ("north", "south")


def test_calibrate_refuses_a_missing_video_or_folder_before_any_page_opens(tmp_path, capsys):
    assert main(["calibrate", "--no-browser", "--camera", str(tmp_path / "gone.mp4")]) == 2
    assert main(["calibrate", "--no-browser", "--table", str(tmp_path / "gone" / "table.toml")]) == 2
    video, folder = capsys.readouterr().err.splitlines()
    assert "gone.mp4" in video
    assert "no folder" in folder
