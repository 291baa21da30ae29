"""Sample calls: cutting them out of a stretch of sound, and checking that they tell the players apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from calibration.table import Seat
from snapref.errors import BadInput
from snapref.hearing.frontend.endpoints import find_end, find_onset
from snapref.hearing.frontend.impacts import ImpactFinder
from snapref.hearing.frontend.ring_buffer import RATE, STEP_S, RingBuffer, decibels
from snapref.hearing.frontend.vad import NO_VOICE, VoiceActivity
from snapref.hearing.speaker.dtw import Print
from snapref.hearing.speaker.templates import alike_pairs
from snapref.sound import Block, Samples, load_sound

MARGIN_S = 0.25
"""Of the room's sound, kept on each side of a sample call."""
PAUSE_S = 0.3
SHORTEST_VOWEL_S = 0.04
LONGEST_SHOUT_S = 1.3
STANDS_CLEAR_DB = 10.0
OWN_SOUND_DB = 15.0
"""Voices further than this below a shout are the background."""


@dataclass(frozen=True, eq=False)
class Sample:
    sound: Block
    """One channel at 16 kHz, with margins."""
    print: Print
    level_db: float

    @staticmethod
    def cut(track: RingBuffer, start: float, end: float, level_db: float) -> "Sample":
        first = max(0.0, start - MARGIN_S)
        sound: Samples = track.mix(first, end + MARGIN_S).copy()
        room = track.mix(max(0.0, start - 1.0), end + MARGIN_S)
        return Sample(Block(track.time(first), sound[:, None], RATE), Print.of(track.mix(start, end), room), level_db)


def cut_shouts(sound: Block) -> list[Block]:
    """Each finished word that stands on its own and is about as loud as the loudest."""
    found = _samples(sound, 0.0)
    loudest = max((sample.level_db for sample in found), default=0.0)
    return [sample.sound for sample in found if sample.level_db > loudest - OWN_SOUND_DB]


def read_sample(path: Path) -> Sample:
    """The loudest word in a file."""
    sound = load_sound(path)
    if found := _samples(sound, 2 * PAUSE_S):
        return max(found, key=lambda sample: sample.level_db)
    return _loudest_sound(sound, path)


def too_alike(seats: Sequence[Seat]) -> list[tuple[str, str]]:
    """The pairs of players whose sample calls cannot be told apart."""
    return alike_pairs({seat.name: [read_sample(path).print for path in seat.voice] for seat in seats})


def _samples(sound: Block, silence_after_s: float) -> list[Sample]:
    track = RingBuffer()
    impacts, voicing = ImpactFinder(track), VoiceActivity(track)
    padded = np.pad(sound.samples, ((0, round(silence_after_s * sound.rate)), (0, 0)))
    found: list[Sample] = []
    begin = done = 0.0
    for _ in track.take(Block(sound.t, padded, sound.rate)):
        impacts.step()
        voicing.step(impacts.last)
        if not begin and voicing.latest > NO_VOICE:
            begin = track.now
        if begin:
            loud = voicing.near_peak(OWN_SOUND_DB, begin - 2 * STEP_S, track.now)
            if not loud or track.now - loud[-1] >= PAUSE_S:
                if len(loud) * STEP_S >= SHORTEST_VOWEL_S and loud[-1] - loud[0] <= LONGEST_SHOUT_S:
                    start = find_onset(track, loud[0] - STEP_S, done).position
                    done = find_end(track, loud[-1], track.now)
                    found.append(Sample.cut(track, start, done, voicing.peak(start, done)))
                begin = 0.0
    return found


def _loudest_sound(sound: Block, path: Path) -> Sample:
    """For a call too short, breathy or crowded to be found as a shout."""
    step = round(STEP_S * sound.rate)
    mono = np.pad(sound.samples[:, 0], (0, -len(sound.samples) % step + step))
    levels = decibels(mono.reshape(-1, step).var(axis=1))[:-1]
    if levels.max() < np.percentile(levels, 10) + STANDS_CLEAR_DB:
        raise BadInput(f"{path}: no call is heard in it; record it again with `snapref calibrate`")
    peak, track = int(levels.argmax()) * STEP_S, RingBuffer()
    for _ in track.take(Block(0.0, np.pad(mono, (0, sound.rate))[:, None], sound.rate)):
        if track.now > peak + 2 * PAUSE_S:
            break
    start, end = find_onset(track, peak, 0.0).position, find_end(track, peak + STEP_S, track.now)
    return Sample.cut(track, start, end, float(levels.max()))
