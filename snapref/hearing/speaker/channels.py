"""Who called, where each player has a microphone or a channel."""

from collections.abc import Sequence

import numpy as np

from calibration.table import Seat
from snapref.hearing.frontend.ring_buffer import RATE
from snapref.hearing.frontend.spectra import band_matrix, power_spectra
from snapref.hearing.speaker.templates import Caller
from snapref.sound import Samples

NEARER_DB = 2.5
"""A sound belongs to the microphone in which it is this much louder than in any other."""
SECOND_VOICE_DB = 12.0
"""A channel with this much less of its own than the loudest holds only echoes."""
OWNED_SHARE = 0.25
"""With less of the sound belonging to anybody, the caller is as near to one microphone as to another."""
BELOW_PEAK_DB = 24.0
ORDERED_S = 0.06
"""A weak hiss can be lost for nearly this long under a neighbour's strong one."""
_WINDOW = 320
_HOP = 80
_SPEECH = band_matrix(_WINDOW, (200, 8000))[:, 0]


def columns_of(seats: Sequence[Seat]) -> dict[str, int]:
    """The column of the sound that is each player's own, if at least two players have one."""
    if any(seat.mic for seat in seats):
        columns = {seat.name: place for place, seat in enumerate(seats) if seat.mic or seat.channel}
    else:
        columns = {seat.name: seat.channel - 1 for seat in seats if seat.channel}
    return columns if len(set(columns.values())) > 1 else {}


def nearest_callers(channels: Samples, players: Sequence[str]) -> tuple[Caller, ...]:
    """Shares out each instant and pitch of the sound, so that each of two voices is found in its own channel."""
    power = np.stack([power_spectra(channel, _WINDOW, _HOP) * _SPEECH for channel in channels.T])
    runner_up, loudest = np.sort(power, axis=0)[-2:]
    own = np.sum(power * (power > runner_up * 10 ** (NEARER_DB / 10)), axis=2)
    totals = own.sum(axis=1)
    if totals.sum() <= OWNED_SHARE * loudest.sum():
        return ()
    calling = np.flatnonzero(totals >= totals.max() * 10 ** (-SECOND_VOICE_DB / 10)).tolist()
    starts = {place: _start(own[place], loudest.sum(axis=1)) for place in calling}
    first = min(starts.values())
    return tuple(
        Caller(players[place], ((players[place], 0.99),), start - first if start - first >= ORDERED_S else 0.0)
        for place, start in sorted(starts.items(), key=lambda each: each[1])
    )


def _start(own: Samples, everybody: Samples) -> float:
    """When a channel first has sound of its own for 20 ms, more than stray echoes of another would give it."""
    sounding = (own > own.max() * 10 ** (-BELOW_PEAK_DB / 10)) & (own > 0.05 * everybody)
    return int(np.argmax(np.convolve(sounding, np.ones(4), "valid") == 4)) * _HOP / RATE
