"""Films the games that are kept in fixtures/: `python -m training.sim.fixtures [NAME...]`."""

import sys
from pathlib import Path

from training.sim.film import Film
from training.sim.folder import write_folder
from training.sim.options import Options

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
RATE_FACTOR = 25
GAMES = {
    # The seeds were picked for their stories: a miscall, a close race and an end; a win, a tie and the pot won.
    "demo": Options(
        rules={"deck": 9}, players=3, seed=121, match_rate=0.3, miscall_rate=0.15, missed_rate=0, top="baize"
    ),
    "games/snap-pot": Options(
        game="snap",
        players=2,
        seed=400,
        seconds=18,
        match_rate=0.4,
        tie_rate=0.4,
        miscall_rate=0,
        missed_rate=0,
        top="pine",
    ),
}

if __name__ == "__main__":
    for name in sys.argv[1:] or GAMES:
        write_folder(Film(GAMES[name]), FIXTURES / name, compact=RATE_FACTOR)
