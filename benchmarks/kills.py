"""Kills `snapref play --record` at random moments, and looks at what is left: `python -m benchmarks.kills`."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.fixture_films import DEMO, SNAPREF, settings, write_small
from snapref.formats.log import parse_log
from snapref.recording import Recording
from snapref.rules import judge

FILM_S = 30
MAX_VIDEO_LOST_S = 2.0


@dataclass(frozen=True)
class Aftermath:
    folder: Path
    shown: int
    """Rulings that were printed before the kill."""
    lost: int
    """Those of them that the log lacks, or that judging it again does not give."""
    video_until: float
    killed_at: float
    """In seconds from when the recording was begun, a moment before the camera was opened, by the wall clock."""


def kill_once(film: Path, home: Path, wait_s: float, *, after_a_ruling: bool) -> Aftermath:
    """The kill comes `wait_s` after the game line is printed, or after the first ruling is."""
    command = [*SNAPREF, "play", "--json", "--record", f"--camera={film}", *settings(DEMO)]
    printed, times = [], []
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | {"SNAPREF_HOME": str(home)}
    ) as game:

        def kill() -> None:
            game.kill()
            times.append(time.time())

        timer, armed = threading.Timer(wait_s, kill), False
        for line in game.stdout or ():
            printed.append(line)
            if not armed and line.endswith("\n") and (not after_a_ruling or json.loads(line)["type"] == "ruling"):
                armed = True
                timer.start()
        if not armed:
            raise RuntimeError("the game ended before the moment of the kill")
        timer.join()
    [folder] = (home / "recordings").iterdir()
    recording, shown = Recording(folder), parse_log("".join(printed), "what was printed")[0].ruled
    again = judge(recording.game, recording.log.observations).rulings
    lost = sum(ruling not in recording.log.ruled or ruling not in again for ruling in shown)
    video_until = max((frame.t for frame in recording.video().frames()), default=0.0)
    return Aftermath(folder, len(shown), lost, video_until, times[0] - recording.started.timestamp())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--within", type=float, default=7.0, help="seconds into the game")
    parser.add_argument("--width", type=int, default=1280)
    parser.add_argument("--fps", type=int, default=30)
    options, rng, found = parser.parse_args(), Random(0), []
    with tempfile.TemporaryDirectory() as folder:
        write_small(DEMO, film := Path(folder) / "film.mp4", FILM_S, options.width, options.fps)
        for number in range(options.kills):
            worst_moment = number % 3 == 0  # Just after a ruling is shown, when it is likeliest to be lost.
            wait_s = rng.uniform(0, 0.02 if worst_moment else options.within)
            found.append(left := kill_once(film, Path(folder) / str(number), wait_s, after_a_ruling=worst_moment))
            lost = f"{left.lost} of {left.shown} lost, video to {left.video_until:5.2f} s"
            print(f"killed at {left.killed_at:5.2f} s: {lost}", flush=True)
    video_lost = [left.killed_at - left.video_until for left in found]
    print(f"{len(found)} kills: {sum(left.lost for left in found)} of {sum(left.shown for left in found)} rulings lost")
    print(f"video lost: median {median(video_lost):.2f} s, at most {max(video_lost):.2f} s")
    sys.exit(any(left.lost for left in found) or max(video_lost) > MAX_VIDEO_LOST_S)


if __name__ == "__main__":
    main()
