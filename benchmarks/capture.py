"""What reading a film costs beside decoding it, and how soon a stream's faults are named.

python -m benchmarks.capture [FILM]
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

SMALL = 320, 180
WHOLE_EVERY = 6
"""About how often the pipeline asks for a whole picture."""


def cpu_ms_a_frame(read: Callable[[Path], int], film: Path) -> float:
    """The least of three runs."""

    def once() -> float:
        began = time.process_time()
        frames = read(film)
        return (time.process_time() - began) / frames * 1000

    return min(once() for _ in range(3))


def decode(film: Path) -> int:
    with av.open(str(film)) as container:
        return sum(1 for _ in container.decode(video=0))


def read_lazily(film: Path) -> int:
    count = 0
    for count, frame in enumerate(FileSource(film).frames(), 1):
        frame.small(*SMALL)
        if count % WHOLE_EVERY == 0:
            _ = frame.image
    return count


def convert_all(film: Path) -> int:
    with av.open(str(film)) as container:
        images = (frame.to_ndarray(format="bgr24") for frame in container.decode(video=0))
        return sum(cv2.resize(image, SMALL, interpolation=cv2.INTER_AREA) is not None for image in images)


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
    film = Path(sys.argv[1] if sys.argv[1:] else str(files("snapref.demo") / "game.mp4"))
    ways = {"decoding alone": decode, "as the pipeline reads it": read_lazily, "converting every frame": convert_all}
    costs = {name: cpu_ms_a_frame(read, film) for name, read in ways.items()}
    for name, cost in costs.items():
        print(f"{name}: {cost:.2f} ms of CPU a frame, {cost / costs['decoding alone']:.2f} times decoding")
    time_faults()


if __name__ == "__main__":
    main()
