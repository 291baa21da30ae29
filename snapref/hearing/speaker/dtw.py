"""How a voice says a word: its spectrum through time, and how well that fits a new sound, alone or in a pair."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from snapref.hearing.frontend.ring_buffer import STEP, STEP_S
from snapref.hearing.frontend.spectra import cosines, mel_matrix, power_spectra
from snapref.sound import Samples

_BANDS = 40
_COEFFICIENTS = 30
_WINDOW = 512
DEPTH_DB = 40.0
"""What lies further below a word's loudest part is taken for silence."""
PACE_COST = 0.5
"""For holding or skipping a frame, in the units of a misfit."""
BALANCES_DB = (-9.0, -3.0, 3.0, 9.0)
"""How much louder one of two voices may be."""
MAX_FRAMES = 45
"""Of a sample call: 0.9 s. A sound to be judged may be twice as long."""
UNSAID_COST = 4.0
"""The misfit of a print of which nothing was heard at all."""


def _cepstrum() -> Samples:
    """Weighs the fine shape of a spectrum, which tells voices apart, above its level and slope."""
    matrix = cosines(_BANDS, _COEFFICIENTS) * np.maximum(np.sqrt(np.arange(_COEFFICIENTS)), 0.3)
    return np.asarray(matrix / np.linalg.norm(matrix) * 10 / np.log(10), np.float32)


_MEL = mel_matrix(_WINDOW, _BANDS, 100, 7600, emphasis=0.9)
_CEPSTRUM = _cepstrum()


@dataclass(frozen=True, eq=False)
class Print:
    power: Samples
    """A row for each step and a column for each band, without the room's noise; the loudest rows average 1."""
    floor: Samples
    """For each band, the power below which nothing could be heard."""

    @staticmethod
    def of(word: Samples, room: Samples) -> "Print":
        """`room` is a longer stretch round the word, whose quietest part is taken for the noise."""
        power, around = _band_power(word)[: 2 * MAX_FRAMES], _band_power(room)
        totals = around.sum(axis=1)
        noise = around[totals <= np.percentile(totals, 20)].mean(axis=0)
        peak = float(np.sort(power.mean(axis=1))[-3:].mean()) + 1e-12
        noise *= min(1.0, 0.01 * peak / (float(noise.mean()) + 1e-12))  # A sample cut tight has no quiet part.
        return Print(np.maximum(power - noise, 0) / peak, 2 * noise / peak + np.float32(10 ** (-DEPTH_DB / 10)))


@dataclass(frozen=True)
class Duet:
    """The best account of a sound as two of the prints at once, the earlier first."""

    misfit: float
    voices: tuple[int, int]
    gap: float
    """Seconds between their starts."""
    loud_gap: float
    """The same, as reckoned back from when each is loudest."""
    second_heard: float
    """The share of the second that lies within the sound."""


def average(takes: Sequence[Print]) -> Print:
    """Stretches each take to the most typical one, and averages them."""
    floor = np.max([take.floor for take in takes], axis=0)
    typical = min(takes, key=lambda take: float(misfits(take, takes).sum()))
    rows = []
    for take in takes:
        lattice = _Lattice(typical, [take])
        history = lattice.run(lattice.power, [lattice.hold], lattice.unsaid)
        rows.append(np.log(lattice.power[0, _trace(history, 0, [lattice.hold[0]], lattice.pace)[:, 0]] + floor))
    return Print(np.maximum(np.exp(np.mean(rows, axis=0)) - floor, 0)[:MAX_FRAMES], floor)


def misfits(sound: Print, prints: Sequence[Print]) -> Samples:
    """For each print, how far the sound is from it, in about decibels, when it is stretched to fit."""
    lattice = _Lattice(sound, prints)
    return np.asarray(lattice.run(lattice.power, [lattice.hold], lattice.unsaid)[-1].min(axis=1))


def opening_misfits(sound: Print, prints: Sequence[Print], seconds: float) -> Samples:
    """The same for the start of the sound alone, which is the first caller's however many follow."""
    lattice = _Lattice(Print(sound.power[: round(seconds / STEP_S)], sound.floor), prints)
    return np.asarray(lattice.run(lattice.power, [lattice.hold], 0 * lattice.unsaid)[-1][:, 1:].min(axis=1))


def best_duet(sound: Print, prints: Sequence[Print], pairs: Sequence[tuple[int, int]]) -> Duet:
    """Tries each pair of prints added together, each with its own start and pace. One may outlast the sound."""
    lattice = _Lattice(sound, prints)
    one, other = np.repeat(pairs, len(BALANCES_DB), axis=0).T
    balance = np.tile(10 ** (np.array(BALANCES_DB, np.float32) / 10), len(pairs))[:, None, None]
    first, second = lattice.power[one] * np.minimum(balance, 1), lattice.power[other] * np.minimum(1 / balance, 1)
    unsaid = np.minimum(lattice.unsaid[one][:, :, None], lattice.unsaid[other][:, None])
    history = lattice.run(first[:, :, None] + second[:, None], [lattice.hold[one], lattice.hold[other]], unsaid)
    best = int(history[-1].min(axis=(1, 2)).argmin())
    voices = int(one[best]), int(other[best])
    paths = _trace(history, best, [lattice.hold[voice] for voice in voices], lattice.pace).T
    early, late = sorted(
        (*_timing(path, lattice.power[voice]), voice, 1 - float(lattice.unsaid[voice, path[-1]]) / UNSAID_COST)
        for voice, path in zip(voices, paths, strict=True)
    )
    return Duet(float(history[-1][best].min()), (early[2], late[2]), late[0] - early[0], late[1] - early[1], late[3])


class _Lattice:
    """Aligns prints with a sound. A print's first state is the silence before it, and its last the silence after."""

    def __init__(self, sound: Print, prints: Sequence[Print]) -> None:
        self._floor = np.maximum(sound.floor, np.median([each.floor for each in prints], axis=0))
        self._heard = self._features(sound.power)
        loudness = np.clip(1 + np.log10(sound.power.mean(axis=1) + 1e-9) / 5, 0.3, 1)
        self._weights = loudness / loudness.sum()
        self.pace = PACE_COST / len(sound.power)
        self.power = np.zeros((len(prints), 2 + max(len(each.power) for each in prints), _BANDS), np.float32)
        self.hold = np.zeros(self.power.shape[:2], np.float32)
        for row, each in enumerate(prints):
            self.power[row, 1 : 1 + len(each.power)] = each.power
            self.hold[row, 1 : 1 + len(each.power)] = self.pace
        said = np.cumsum(np.sqrt(self.power.mean(axis=2)), axis=1)
        self.unsaid = UNSAID_COST * np.maximum(0, 1 - said / (0.9 * said[:, -1:] + 1e-9))
        """What it costs to end on each state. The last tenth of a word is its echo."""

    def run(self, power: Samples, holds: list[Samples], ending: Samples) -> list[Samples]:
        """After each frame of the sound, the least cost of each state. Axis 0 is the trial; each voice has one more."""
        expected = self._features(power.reshape(-1, _BANDS))
        squares = np.sum(expected**2, axis=1) - 2 * self._heard @ expected.T + np.sum(self._heard**2, axis=1)[:, None]
        distances = np.sqrt(np.maximum(squares, 0)) * self._weights[:, None]
        cost = np.full(power.shape[:-1], np.inf, np.float32)
        cost.reshape(len(cost), -1)[:, 0] = 0
        history = []
        for distance in distances:
            for axis, hold in enumerate(holds, start=1):
                cost = self._advance(cost.swapaxes(1, axis), hold).swapaxes(1, axis)
            cost = cost + distance.reshape(cost.shape)
            history.append(cost)
        history[-1] = cost + ending
        return history

    def _advance(self, cost: Samples, hold: Samples) -> Samples:
        """Each voice stays on its frame, moves on one, or skips one."""
        moved = cost + hold.reshape(hold.shape + (1,) * (cost.ndim - 2))
        np.minimum(moved[:, 1:], cost[:, :-1], out=moved[:, 1:])
        np.minimum(moved[:, 2:], cost[:, :-2] + self.pace, out=moved[:, 2:])
        return moved

    def _features(self, power: Samples) -> Samples:
        return np.asarray(np.log(power + self._floor) @ _CEPSTRUM)


def _trace(history: list[Samples], trial: int, holds: list[Samples], pace: float) -> NDArray[np.intp]:
    """The state of each voice at each frame, on the cheapest path."""
    state = tuple(map(int, np.unravel_index(history[-1][trial].argmin(), history[-1].shape[1:])))
    path = [state]
    for cost in history[-2::-1]:
        options = []
        for moves in np.ndindex((3,) * len(state)):
            before = tuple(now - move for now, move in zip(state, moves, strict=True))
            if min(before) >= 0:
                paid = sum((hold[now], 0, pace)[move] for hold, now, move in zip(holds, state, moves, strict=True))
                options.append((float(cost[trial][before] + paid), before))
        state = min(options)[1]
        path.append(state)
    return np.array(path[::-1])


def _timing(states: NDArray[np.intp], power: Samples) -> tuple[float, float]:
    start = int(np.sum(states == 0))
    weights = np.sqrt(power.mean(axis=1))[states]
    lateness = np.arange(len(states)) - (states - 1)
    return start * STEP_S, float(weights @ lateness / weights.sum() if weights.any() else start) * STEP_S


def _band_power(samples: Samples) -> Samples:
    margin = (_WINDOW - STEP // 2) // 2
    halves = power_spectra(np.pad(samples, (margin, margin + STEP)), _WINDOW, STEP // 2) @ _MEL
    rows = max(1, len(samples) // STEP)
    return np.asarray(halves[: 2 * rows].reshape(rows, -1, _BANDS).mean(axis=1))
