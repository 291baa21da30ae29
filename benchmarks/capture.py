"""What reading a video costs beside decoding it, and how soon a stream's faults are named.

python -m benchmarks.capture [VIDEO]
"""

import sys
import time
from collections.abc import Callable
from contextlib import closing
from importlib import import_module
from importlib.resources import files
from pathlib import Path

import av
import cv2

from snapref.capture import FileSource, LiveSource


def cpu_ms_a_frame(read: Callable[[Path], int], video: Path) -> float:
    """The least of three runs."""

    def once() -> float:
        began = time.process_time()
        frames = read(video)
        return (time.process_time() - began) / frames * 1000

    return min(once() for _ in range(3))


def decode(video: Path) -> int:
    with av.open(str(video)) as container:
        return sum(1 for _ in container.decode(video=0))


def read(video: Path) -> int:
    return sum(frame.thumbnail is not None for frame in FileSource(video).frames())


def time_faults() -> None:
    rigs = import_module("tests.capture.rigs")  # The tests' stand-ins, which have no types.
    for name, (kind, setting, broken) in rigs.STREAM_FAULTS.items():
        with closing(rigs.PhoneCamera()) as phone, LiveSource(phone.url, mics=()) as live:
            rigs.until(lambda: live.status().fps)
            whole, began = getattr(phone, setting), live.now()
            setattr(phone, setting, broken)
            rigs.wait_for_fault(live, kind)
            named = live.now()
            setattr(phone, setting, whole)
            back = rigs.wait_for_recovery(live).t
            print(f"a stream that {name}: named in {named - began:.2f} s, back in {back - named:.2f} s")


def main() -> None:
    cv2.setNumThreads(1)
    video = Path(sys.argv[1] if sys.argv[1:] else str(files("snapref.demo") / "game.mp4"))
    ways = {"decoding alone": decode, "converted and shrunk, as the referee reads it": read}
    costs = {name: cpu_ms_a_frame(way, video) for name, way in ways.items()}
    for name, cost in costs.items():
        print(f"{name}: {cost:.2f} ms of CPU a frame, {cost / costs['decoding alone']:.2f} times decoding")
    time_faults()


if __name__ == "__main__":
    main()
