"""How much of a core hearing takes, and how soon it reports: python -m benchmarks.hearing_cost FILE...

A `table.toml` beside a file gives the players' voices. Decoding the file is left out.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from snapref.capture import FileSource
from snapref.formats.table_file import load_table
from snapref.hearing import HeardCall, Listener, choose_engine
from snapref.sound import Block


def measure(listener: Listener, blocks: list[Block]) -> tuple[float, list[float]]:
    """CPU seconds, and for each call the time from its end to its first report, work included."""
    waits: dict[tuple[float, str | None], float] = {}
    began = time.process_time()
    for block in blocks:
        before = time.process_time()
        reports = listener.feed(block)
        work = time.process_time() - before
        calls = ((report, each) for report in reports for each in report.heard if isinstance(each, HeardCall))
        for report, call in calls:
            waits.setdefault((call.t, call.player), report.at - call.end + work)
    return time.process_time() - began, list(waits.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--engine")
    options = parser.parse_args()
    engine = choose_engine(options.engine)
    print(f"{engine.name:32}{'start-up s':>12}{'% of a core':>13}{'impacts only':>14}{'calls':>7}  ms to first report")
    for path in options.files:
        blocks, table = list(FileSource(path, pictures=False).blocks()), path.with_name("table.toml")
        began = time.process_time()
        listener = Listener(("snap", "snap pot"), load_table(table).seats if table.exists() else (), engine)
        start_up = time.process_time() - began
        spent, waits = measure(listener, blocks)
        least, _ = measure(Listener((), (), engine), blocks)
        percent = 100 / (blocks[-1].end - blocks[0].t)
        late = f"median {1000 * np.median(waits):.0f}, most {1000 * max(waits):.0f}" if waits else ""
        name = f"{path.parent.name}/{path.name}"
        print(f"{name:32}{start_up:12.2f}{spent * percent:13.1f}{least * percent:14.1f}{len(waits):7}  {late}")


if __name__ == "__main__":
    main()
