"""Who called, where each player has a microphone or a channel."""

from collections.abc import Mapping, Sequence

import numpy as np

from calibration.table import Seat
from snapref.hearing.frontend.ring_buffer import RATE, RingBuffer
from snapref.hearing.frontend.spectra import band_matrix, power_spectra
from snapref.hearing.speaker.attribution import Caller
from snapref.sound import Samples

NEARER_DB = 2.5
"""A sound belongs to the microphone in which it is this much louder than in any other."""
SECOND_VOICE_DB = 12.0
"""A channel with this much less of its own than the loudest holds only echoes."""
OWNED_SHARE = 0.25
"""With less of the sound belonging to anybody, the caller is as near to one microphone as to another."""
BELOW_PEAK_DB = 24.0
"""Below a channel's peak, where its voice is taken to start."""
ORDERED_S = 0.06
"""A weak hiss can be lost for nearly this long under a neighbour's strong one."""
OWN_MICROPHONE = 0.99
"""The probability that a voice in a player's own microphone is theirs. It is assumed, not measured."""
SIGMA_S = 0.02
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


def own_channels(audio: RingBuffer, columns: Mapping[str, int], start: float, end: float) -> Samples:
    """A column for each player. A channel that the sound lacks gets the mix, so that a mono file names nobody."""
    channels, mix = audio.channels(start, end), audio.mix(start, end)
    return np.stack([channels[:, at] if at < channels.shape[1] else mix for at in columns.values()], axis=1)


def nearest_callers(channels: Samples, position: float, players: Sequence[str]) -> tuple[Caller, ...]:
    """Shares out each instant and pitch of the sound, so that each of two voices is found in its own channel.

    The first voice is taken to start at `position`, where `channels` do.
    """
    power = np.stack([power_spectra(channel, _WINDOW, _HOP) * _SPEECH for channel in channels.T])
    runner_up, loudest = np.sort(power, axis=0)[-2:]
    own = np.sum(power * (power > runner_up * 10 ** (NEARER_DB / 10)), axis=2)
    totals = own.sum(axis=1)
    if totals.sum() <= OWNED_SHARE * loudest.sum():
        return ()
    calling = np.flatnonzero(totals >= totals.max() * 10 ** (-SECOND_VOICE_DB / 10)).tolist()
    starts = {place: _start(own[place], loudest.sum(axis=1)) for place in calling}
    first = min(starts.values())
    delays = {place: start - first if start - first >= ORDERED_S else 0.0 for place, start in starts.items()}
    return tuple(
        Caller(position + delays[place], SIGMA_S, players[place], ((players[place], OWN_MICROPHONE),))
        for place in sorted(starts, key=starts.__getitem__)
    )


def _start(own: Samples, everybody: Samples) -> float:
    """When a channel first has sound of its own for 20 ms, more than stray echoes of another would give it."""
    sounding = (own > own.max() * 10 ** (-BELOW_PEAK_DB / 10)) & (own > 0.05 * everybody)
    return int(np.argmax(np.convolve(sounding, np.ones(4), "valid") == 4)) * _HOP / RATE
