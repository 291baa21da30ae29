"""`snapref play` through the real OpenCV and PortAudio rules as `snapref replay` does on the same video."""

import json
import signal
import subprocess
import sys
import threading
import time
from functools import cache

import numpy as np

from snapref.capture import FileSource
from snapref.formats.log import parse_log
from tests.capture.games import SNAP, soundtrack, truth
from tests.capture.rigs import jpeg, until
from tests.session.commands import NO_HURRY

SNAPREF = [sys.executable, "-m", "snapref"]
UNHURRIED = f"""
import sys, unittest.mock, snapref.cli
for limit, value in {NO_HURRY!r}.items():
    unittest.mock.patch(limit, value).start()
sys.exit(snapref.cli.main())
"""
TAIL_S = 1.5
LATE_S = 0.25
SHOWINGS = 3
"""If the test's own camera was late, the table did not show the game, and it is shown again."""


def settings(folder):
    game = truth(folder)[0]
    rules = [f"--rule={key}={value}" for key, value in game.get("rules", {}).items()]
    return [
        "--json",
        f"--table={folder / 'table.toml'}",
        f"--game={game['game']}",
        f"--dealer={game['dealer']}",
        *rules,
    ]


def rulings(text):
    """Those that stand. What was said and taken back on the way depends on which sense was ahead."""
    return [(ruling.kind, ruling.player, ruling.cards) for ruling in parse_log(text, "the output")[0].ruled]


@cache
def jpegs(folder):
    """The video, and then its quiet end backwards, which gives the last ruling time to come out."""
    source = FileSource(folder / "game.mp4")
    pictures = [jpeg(frame.image) for frame in source.frames()]
    return pictures + pictures[: -round(TAIL_S * source.fps) : -1]


class Show:
    """A video as a camera app and a room would give it, from when somebody first looks."""

    def __init__(self, folder, phone, sound_server):
        source = FileSource(folder / "game.mp4")
        self._pictures = jpegs(folder)
        samples, self._rate = soundtrack(folder)
        self._samples = np.concatenate([samples, np.tile(samples[: self._rate // 2], 20)])
        self._fps, self._sound_server = source.fps, sound_server
        phone.fps, phone.picture = source.fps, self._picture
        self.over = threading.Event()
        self.late_s = 0.0

    def _picture(self, n):
        if n == 0:
            self.player = self._sound_server.play(self._samples, rate=self._rate)
            self._began = time.perf_counter()
        if n >= len(self._pictures):
            self.over.set()
            return None
        self.late_s = max(self.late_s, time.perf_counter() - self._began - n / self._fps)
        return self._pictures[n]


def play(folder, phone, sound_server):
    """The log, and whether the pictures were shown on time."""
    show = Show(folder, phone, sound_server)
    command = [sys.executable, "-c", UNHURRIED, "play", "--camera", phone.url, "--mic", "table_mic", *settings(folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        while not show.over.wait(0.1) and process.poll() is None:
            pass
        process.send_signal(signal.SIGINT)
        log = process.stdout.read()
    assert (process.returncode, json.loads(log.splitlines()[-1])["type"]) == (0, "state")
    show.player.kill()
    phone.plugged = False
    until(lambda: phone.viewers == 0)
    phone.plugged = True
    return log, show.late_s < LATE_S


def test_play_rules_as_replay_does(phone, sound_server):
    expected = rulings(subprocess.check_output([*SNAPREF, "replay", SNAP / "game.mp4", *settings(SNAP)], text=True))
    assert len(expected) >= 3
    for _ in range(SHOWINGS):
        log, shown_on_time = play(SNAP, phone, sound_server)
        if shown_on_time or rulings(log) == expected:
            break
    assert rulings(log) == expected
