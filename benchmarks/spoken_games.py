"""Referees simulated games of Snap by ear: real hearing and the real arbiter, on sound from a simulated room.

The camera's evidence is simulated and faultless, so every mistake is hearing's or the arbiter's. Each call and each
sample is a new take by espeak-ng, which must be installed. Tune on seeds below 1,000,000.
"""

import tempfile
import time
from argparse import ArgumentParser
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from calibration.table import Table
from snapref.arbiter import Arbiter
from snapref.arbiter.inputs import End, Watermark
from snapref.engine.sound import sounds_in, watermarks_of
from snapref.engine.timing import TIMED_KINDS
from snapref.hearing import Engine, HeardCall, Listener, choose_engine
from snapref.rules import Call, Line, Ruling
from snapref.setup.steps.voices import NOISE_SHOUTS, SHOUTS, WORD
from snapref.sound import Block, sample_name, save_sound
from training.drawn.paint import Floats, floats
from training.drawn.sounds import RATE, card_tap
from training.drawn.voices import VOICES, speak
from training.evidence import Faults, Options, SimulatedGame, simulate
from training.evidence.record import Report
from training.scoring import score_log
from training.voices.rooms import Room

FINAL_SEEDS = 1_000_000
FLIPS = 90
OWN_NOISES = {"moo": ("muuh", "boo"), "woof": ("wow", "ruff"), "meow": ("nyah", "mew"), "quack": ("kwan", "wack")}
"""What children make of a noise, for `--own-noises`."""
BLOCK = RATE // 50


@dataclass(frozen=True)
class Result:
    """One game's log, and what hearing cost."""

    log: list[Line]
    waits: list[tuple[str, float]]
    """For each ruling with no pot on the table: its kind, and the seconds since the end of its call."""
    cpu_s: float


class Family:
    """Some synthetic voices round a table in a room."""

    def __init__(self, players: tuple[str, ...], seed: int, channels: int, *, own_noises: bool) -> None:
        self._rng = rng = np.random.default_rng(seed)
        self._players, self._channels, self._own_noises = players, channels, own_noises
        self._room = Room(rng, channels)
        self._seats, self._voices = self._room.seats(len(players)), rng.permutation(len(VOICES))
        self._levels_db = rng.uniform(-3, 3, len(players))

    def table(self, simulated: SimulatedGame, folder: Path) -> Table:
        """With the samples that set-up would take."""
        assert simulated.table
        words, seats = {call.split()[0] for call in simulated.game.words} | {WORD}, []
        for seat in simulated.table.seats:
            takes = [word for word in sorted(words) for _ in range(SHOUTS if word == WORD else NOISE_SHOUTS)]
            paths = [folder / sample_name(f"{seat.name}-{number}", word) for number, word in enumerate(takes)]
            for path, word in zip(paths, takes, strict=True):
                save_sound(self._recorded([(0.4, self._call(seat.name, word)[0])], 1.6), path)
            seats.append(replace(seat, voice=tuple(paths)))
        return replace(simulated.table, seats=tuple(seats))

    def move(self) -> None:
        """Takes the game to another room, where nobody is in the direction of their samples."""
        self._room = Room(self._rng, self._channels)
        self._seats = self._room.seats(len(self._players))

    def play(self, simulated: SimulatedGame) -> tuple[Block, list[tuple[float, float]]]:
        """The game's sound, and when each call starts and ends."""
        calls = [
            (each.t, *self._call(each.player or "", each.words)) for each in simulated.truth if isinstance(each, Call)
        ]
        taps = [(act.t, self._heard(card_tap(self._rng), 0, -22)) for act in simulated.acts if act.kind == "flip"]
        sound = self._recorded([(t, wet) for t, wet, _ in calls] + taps, simulated.duration)
        return sound, [(t, t + length_s) for t, _, length_s in calls]

    def _call(self, player: str, words: str) -> tuple[Floats, float]:
        rng, place = self._rng, self._players.index(player)
        voice, pitch = VOICES[self._voices[place]]
        if self._own_noises and words in OWN_NOISES:
            words = (*OWN_NOISES[words], words)[place % 3]
        take = speak(words, voice, pitch + int(rng.integers(-8, 9)), int(rng.integers(140, 185)))
        return self._heard(take, place, self._levels_db[place] + rng.uniform(-2, 2)), len(take) / RATE

    def _heard(self, dry: Floats, place: int, level_db: float) -> Floats:
        wet = self._room.heard(dry, self._seats[place])
        energy = np.cumsum(wet[0] ** 2)
        return floats(wet * 10 ** (level_db / 20) / np.sqrt((energy[1600:] - energy[:-1600]).max() / 1600))

    def _recorded(self, sounds: list[tuple[float, Floats]], seconds: float) -> Block:
        mix = np.hstack([self._room.noise(RATE) for _ in range(int(seconds) + 1)])
        for t, sound in sounds:
            part = mix[:, round(t * RATE) :][:, : sound.shape[1]]
            part += sound[:, : part.shape[1]]
        return Block(0.0, floats(np.clip(0.12 * mix.T, -1, 1)), RATE)


def referee(simulated: SimulatedGame, family: Family, engine: Engine, *, moved: bool) -> Result:
    """Puts what hearing makes of the game's sound in the place of the simulated calls."""
    with tempfile.TemporaryDirectory() as folder:
        listener = Listener(simulated.game.words, family.table(simulated, Path(folder)).seats, engine)
    if moved:
        family.move()
    sound, spans = family.play(simulated)
    reports = [
        each
        for each in simulated.reports
        if not isinstance(each.input, HeardCall | End) and getattr(each.input, "sense", "") != "calls"
    ]
    began, ready = time.process_time(), 0.0
    for start in range(0, len(sound.samples), BLOCK):
        before = time.process_time()
        for heard in listener.feed(Block(start / RATE, sound.samples[start : start + BLOCK], RATE)):
            ready = max(ready, heard.at) + time.process_time() - before
            if heard.heard or start % (5 * BLOCK) == 0 or any(0 < heard.at - end < 0.8 for _, end in spans):
                inputs = [*sounds_in([heard], ["calls"], 0.0), *watermarks_of(heard, ["calls"], 0.0)]
                reports += [Report(ready, each) for each in inputs]
    cpu_s = time.process_time() - began
    reports += [Report(t, Watermark("camera", round(t - 0.07, 3))) for _, end in spans for t in _frames_after(end)]
    arbiter, log, waits = Arbiter(simulated.game, simulated.table), [], list[tuple[str, float]]()
    for report in [*sorted(reports, key=lambda each: each.at), Report(simulated.duration, End())]:
        no_pot, lines = not arbiter.referee.state.pots, arbiter.take(report.input)
        log += lines
        for ruling in (line for line in lines if isinstance(line, Ruling) and line.kind in TIMED_KINDS):
            start_t, end_t = min(spans, key=lambda span: abs(span[0] - ruling.t))
            if no_pot and abs(start_t - ruling.t) < 0.25:
                waits.append((ruling.kind, report.at - end_t))
    return Result([*log, arbiter.referee.state], waits, cpu_s)


def _frames_after(t: float) -> list[float]:
    """The simulated camera says how far it has got only four times a second, and a real one with every frame."""
    return [round(t, 2) + frame / 30 for frame in range(25)]


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.spoken_games", description=__doc__)
    parser.add_argument("--seed", type=int, default=FINAL_SEEDS, help="of the first game")
    parser.add_argument("--rulings", type=int, default=500, help="play until this many were due")
    parser.add_argument("--engine", choices=("vosk", "builtin"))
    parser.add_argument("--channels", type=int, default=2)
    parser.add_argument(
        "--call", choices=("snap", "animal", "noise"), default="snap", help="the last two are Menagerie"
    )
    parser.add_argument("--own-noises", action="store_true", help="two players in three make noises of their own")
    parser.add_argument("--moved", action="store_true", help="play in another room than that of the samples")
    parser.add_argument("--mistakes", action="store_true", help="list each one")
    flags = parser.parse_args()
    engine, total, waits, cpu_s, seconds = choose_engine(flags.engine), Counter[str](), [], 0.0, 0.0
    while total["rulings"] < flags.rulings:
        seed, rules = flags.seed + total["games"], {"call": flags.call}
        options = Options("snap", rules, 2 + seed % 3, seed, match_rate=0.5, most_flips=FLIPS, faults=Faults.only())
        simulated = simulate(options)
        family = Family(simulated.game.players, seed, flags.channels, own_noises=flags.own_noises)
        result = referee(simulated, family, engine, moved=flags.moved)
        score = score_log(simulated.truth, result.log)
        for mistake in score.mistakes if flags.mistakes else ():
            print(f"seed {seed} {mistake.t:7.2f} s  {mistake.kind}: {mistake.detail}", flush=True)
        total.update(score.counts)
        waits += result.waits
        cpu_s, seconds = cpu_s + result.cpu_s, seconds + simulated.duration
    shares = (f"{total[kind] / total['rulings']:.1%} {kind}" for kind in ("right", "asked", "missed", "wrong"))
    print(f"{engine.name}: {total['rulings']} rulings in {total['games']} games:", ", ".join(shares))
    print(f"{total['right_standing'] / total['rulings']:.1%} were right once the cards had been taken, with no tap")
    print(f"hearing took {cpu_s / seconds:.1%} of a core")
    for kinds in TIMED_KINDS, [kind for kind in TIMED_KINDS if kind != "miscall"], ["miscall"]:
        if times := [seconds for kind, seconds in waits if kind in kinds]:
            median, most = 1000 * np.percentile(times, (50, 95))
            after = f"median {median:.0f} ms, 95th percentile {most:.0f} ms after the call"
            print(f"{', '.join(kinds)} ({len(times)}): {after}")


if __name__ == "__main__":
    main()
