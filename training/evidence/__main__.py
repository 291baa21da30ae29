"""Writes a simulated game's evidence log, for `snapref explain` and `snapref export`, and prints its true log."""

from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path

from snapref.engine import GameEngine
from snapref.formats.evidence_log import evidence_text
from snapref.formats.log import to_json
from training.evidence import VARIATIONS, Options, options_for, simulate


def main(arguments: list[str] | None = None) -> None:
    """The seed stands for the same game as in `python -m benchmarks.arbiter`."""
    parser = ArgumentParser(prog="python -m training.evidence", description=__doc__)
    parser.add_argument("file", type=Path, help="a new file, whose name ends with .jsonl")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--variation", choices=VARIATIONS, help="in place of the seed's own")
    parser.add_argument("--players", type=int, choices=range(2, 9), help="in place of the seed's own")
    parser.add_argument("--flips", type=int, default=Options.most_flips, help="stop the game after this many")
    flags = parser.parse_args(arguments)
    if flags.file.exists() or not flags.file.parent.is_dir():
        parser.error(f"{flags.file} exists already, or its folder does not")
    simulated = simulate(replace(options_for(flags.seed, flags.variation, flags.players), most_flips=flags.flips))
    engine = GameEngine(simulated.game, simulated.table)
    for item in simulated.inputs:
        engine.take(item)
    flags.file.write_text(evidence_text([engine.run()]), encoding="utf-8")
    print(*map(to_json, simulated.truth), sep="\n")


if __name__ == "__main__":
    main()
