"""How long a ruling takes from being made to being painted in Chromium, during a live game on the demo film.

A film has few rulings, so each one is also given to another player and back, again and again. Those take the same
way: to the disk, the server, the socket and the page. For scale, the same page is asked to paint and answer at once.
"""

import os
import shutil
import time
from argparse import ArgumentParser
from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
from playwright.sync_api import Page, sync_playwright

from snapref.engine import Subscription
from snapref.formats.log import read_log
from snapref.formats.table_file import load_table
from snapref.rules import Line, Ruling
from snapref.screen import Access, serve_session
from snapref.session import LiveOptions, Session, play_live

DEMO = Path(__file__).parents[1] / "fixtures" / "demo"
TARGET_MS = 100
GIVE_EVERY_MS = 300
FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-sync"]

AFTER_PAINT = "(then) => requestAnimationFrame(() => setTimeout(() => then(Date.now())))"
WATCH = f"""
  const afterPaint = {AFTER_PAINT};
  window.painted = [];
  let last;
  new MutationObserver(() => {{
    const key = document.querySelector("[data-ruling]")?.dataset.ruling;
    if (key && key !== last) afterPaint((at) => painted.push([key, at]));
    last = key;
  }}).observe(document, {{ subtree: true, childList: true, attributes: true }});
"""


def play(page: Page) -> tuple[list[float], list[float]]:
    """The delays of the rulings, and of bare paints at the same moments, in milliseconds."""
    made: list[tuple[str, float]] = []
    send = Subscription.send

    def stamp(subscription: Subscription, lines: Sequence[Line], saved: Future[None] | None) -> None:
        made.extend((line.key, time.time() * 1000) for line in lines if isinstance(line, Ruling))
        send(subscription, lines, saved)

    game, table = read_log(DEMO / "truth.jsonl")[0].game, load_table(DEMO / "table.toml")
    with (
        patch.object(Subscription, "send", stamp),
        play_live(game, table, LiveOptions(camera=str(DEMO / "game.mp4"))) as session,
        serve_session(session, Access(browser=False)) as url,
    ):
        page.goto(url)
        bare = []
        while not session.wait(GIVE_EVERY_MS / 1000):
            asked = time.time() * 1000
            bare.append(page.evaluate(f"new Promise({AFTER_PAINT})") - asked)
            give_away_and_back(session)
        painted: list[tuple[str, float]] = page.evaluate("painted")
    return [at - max(t for made_key, t in made if made_key == key and t <= at) for key, at in painted], bare


def give_away_and_back(session: Session) -> None:
    if session.rulings and (ruling := session.rulings[-1]).kind in ("win", "miscall") and ruling.player:
        session.give(ruling, session.game.clockwise_after(ruling.player)[0])
        session.wait(GIVE_EVERY_MS / 1000)
        session.undo()


def summary(delays: Sequence[float]) -> str:
    median, high = np.percentile(delays, [50, 95])
    return f"median {median:.0f} ms, 95th percentile {high:.0f} ms, worst {max(delays):.0f} ms ({len(delays)} times)"


def main() -> None:
    ArgumentParser(description=__doc__).parse_args()
    with TemporaryDirectory() as home, patch.dict(os.environ, SNAPREF_HOME=home), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.add_init_script(WATCH)
        delays, bare = play(page)
    print(f"ruling to paint: {summary(delays)}")
    print(f"a bare paint:    {summary(bare)}")
    print(f"within {TARGET_MS} ms:   {np.mean(np.array(delays) <= TARGET_MS):.0%}")


if __name__ == "__main__":
    main()
