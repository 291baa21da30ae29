"""Who is named when two real voices call nearly at once: python -m benchmarks.races SPEECH_FOLDER.

Each table has up to four people with three sample calls each. Races mix a fourth take of two of them.
"""

import argparse
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.recorded_voices import Chorus, choruses, in_room, random_echo
from calibration.seats import MIDDLE
from calibration.table import Seat
from snapref.hearing import Engine, HeardCall, Listener, choose_engine
from snapref.hearing.frontend.ring_buffer import RATE
from snapref.sound import Block, Samples, save_sound

RACES = {"alone": None, "0-30 ms": (0.0, 0.03), "100 ms": (0.1, 0.1), "200 ms": (0.2, 0.2), "400 ms": (0.4, 0.4)}
OUTCOMES = ("first", "level", "asked", "unheard", "second", "other")
TIE_S = 0.05
LEVEL_SPREAD_DB = 3.0


def outcome(listener: Listener, sound: Block, first: str, second: str | None) -> str:
    """What the rules would make of the calls that are heard."""
    listener.restart()
    heard = (each for report in listener.feed(sound) + listener.finish() for each in report.heard)
    calls = sorted((each for each in heard if isinstance(each, HeardCall) and not each.may_grow), key=lambda c: c.t)
    if not calls:
        return "unheard"
    if len(calls) > 1 and calls[1].t - calls[0].t <= TIE_S:
        return "level"
    return {second: "second", first: "first", None: "asked"}.get(calls[0].player, "other")


def mix(first: Samples, second: Samples, gap_s: float) -> Samples:
    delay = round(gap_s * RATE)
    length = max(len(first), delay + len(second))
    return np.pad(first, (0, length - len(first))) + np.pad(second, (delay, length - delay - len(second)))


def play_table(chorus: Chorus, engine: Engine, rng: np.random.Generator, folder: Path) -> Iterator[tuple[str, str]]:
    """Seats some people, and gives the outcome of each kind of race, with each of them first."""
    names = [str(name) for name in rng.permutation(list(chorus.takes))[:4]]
    echo, seats, calls = random_echo(rng), [], {}
    for name in names:
        takes = [chorus.takes[name][place] for place in rng.permutation(len(chorus.takes[name]))]
        seats.append(Seat(name, MIDDLE, voice=tuple(folder / f"{name}-{number}.wav" for number in range(3))))
        for take, path in zip(takes, seats[-1].voice, strict=False):
            save_sound(in_room(take, echo, rng), path)
        calls[name] = takes[3]
    listener = Listener([chorus.word], seats, engine)
    for first, second in zip(names, [*names[1:], names[0]], strict=True):
        for race, gaps in RACES.items():
            rival = calls[second] * np.float32(10 ** (rng.uniform(-1, 1) * LEVEL_SPREAD_DB / 20))
            sound = mix(calls[first], rival, rng.uniform(*gaps)) if gaps else calls[first]
            yield race, outcome(listener, in_room(sound, echo, rng), first, second if gaps else None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--engine")
    parser.add_argument("--rounds", type=int, default=4, help="how often each person sits at a table, on average")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    engine, rng = choose_engine(options.engine), np.random.default_rng(options.seed)
    tally: dict[tuple[bool, str], Counter[str]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as scratch:
        for chorus in choruses(options.folder):
            for _ in range(options.rounds * max(4, len(chorus.takes)) // 4):
                for race, result in play_table(chorus, engine, rng, Path(scratch)):
                    tally[chorus.children, race][result] += 1
    print(f"{engine.name + ', % of races':22}{'races':>8}", *(f"{name:>8}" for name in OUTCOMES))
    for (children, race), count in sorted(tally.items(), key=lambda each: each[0][0]):
        shares = (f"{100 * count[name] / count.total():8.1f}" for name in OUTCOMES)
        print(f"{'children' if children else 'adults':10}{race:12}{count.total():8}", *shares)


if __name__ == "__main__":
    main()
