"""Sample calls: cutting them out of a stretch of sound or a file."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from snapref.errors import BadInput
from snapref.hearing.frontend.endpoints import find_end, find_onset
from snapref.hearing.frontend.impacts import ImpactFinder
from snapref.hearing.frontend.ring_buffer import RATE, STEP_S, RingBuffer, decibels
from snapref.hearing.frontend.vad import NO_VOICE, VoiceActivity
from snapref.hearing.speaker.features import (
    HOP,
    SAMPLE_LEAD_S,
    SAMPLE_S,
    SAMPLE_STEPS,
    Spectra,
    mel_bands,
    power_of,
    spectra_of,
)
from snapref.rules import NOISES
from snapref.sound import Block, Samples, load_sound, sample_word

MARGIN_S = 0.25
"""Of the room's sound, kept on each side of a sample call."""
PAUSE_S = 0.3
"""With no voice for this long, a word stands on its own."""
SHORTEST_VOWEL_S = 0.04
LONGEST_SHOUT_S = 1.3
STANDS_CLEAR_DB = 10.0
"""Above the file's quiet moments. A file with nothing so loud holds no call."""
OWN_SOUND_DB = 15.0
"""Voices further than this below a shout are the background."""


@dataclass(frozen=True, eq=False)
class Sample:
    """One call by one player, in the forms in which it is stored, recognised and compared."""

    sound: Block
    """All channels at 16 kHz, with margins."""
    mix: Samples
    spectra: Spectra
    """From just before the onset, as the speaker model takes it."""
    bands: Samples
    length_s: float
    level_db: float

    @staticmethod
    def cut(audio: RingBuffer, start: float, end: float, level_db: float = 0.0) -> "Sample":
        """The call between two positions."""
        first, last = max(0.0, start - MARGIN_S), end + MARGIN_S
        sound = Block(audio.time(first), audio.channels(first, last).copy(), RATE)
        spectra = call_spectra(audio, start)
        return Sample(
            sound, audio.mix(first, last).copy(), spectra, mel_bands(power_of(spectra)), end - start, level_db
        )


def call_spectra(audio: RingBuffer, onset: float, length_s: float = SAMPLE_S) -> Spectra:
    """The spectra of a call as the speaker model takes a sample's, with silence after `length_s`."""
    start = onset - SAMPLE_LEAD_S
    spectra = spectra_of(audio.channels(start, start + SAMPLE_S).T, SAMPLE_STEPS)
    spectra[:, round((SAMPLE_LEAD_S + length_s) * RATE / HOP) :] = 0
    return spectra


def cut_shouts(sound: Block) -> list[Block]:
    """Each finished word that stands on its own and is about as loud as the loudest."""
    found = _samples(sound, 0.0)
    loudest = max((sample.level_db for sample in found), default=0.0)
    return [sample.sound for sample in found if sample.level_db > loudest - OWN_SOUND_DB]


def is_noise(path: Path) -> bool:
    """Whether a file's name says that it is a sample of one of Menagerie's noises."""
    return sample_word(path) in NOISES.values()


def read_sample(path: Path) -> Sample:
    """The loudest word in a file."""
    if sample := loudest_sample(load_sound(path)):
        return sample
    raise BadInput(f"{path}: no call is heard in it; record it again with `snapref calibrate`")


def loudest_sample(sound: Block) -> Sample | None:
    """The loudest word in a sound, if anything stands clear of its noise."""
    return max(_samples(sound, 2 * PAUSE_S), key=lambda sample: sample.level_db, default=None) or _loudest_sound(sound)


def _samples(sound: Block, silence_after_s: float) -> list[Sample]:
    audio = RingBuffer()
    impacts, activity = ImpactFinder(audio), VoiceActivity(audio)
    padded = np.pad(sound.samples, ((0, round(silence_after_s * sound.rate)), (0, 0)))
    found: list[Sample] = []
    begin = done = 0.0
    for _ in audio.take(Block(sound.t, padded, sound.rate)):
        impacts.step()
        activity.step(impacts.last)
        if not begin and activity.latest > NO_VOICE:
            begin = audio.now
        if begin:
            loud = activity.near_peak(OWN_SOUND_DB, begin - 2 * STEP_S, audio.now)
            if not loud or audio.now - loud[-1] >= PAUSE_S:
                if len(loud) * STEP_S >= SHORTEST_VOWEL_S and loud[-1] - loud[0] <= LONGEST_SHOUT_S:
                    start = find_onset(audio, loud[0] - STEP_S, done).position
                    done = find_end(audio, loud[-1], audio.now)
                    found.append(Sample.cut(audio, start, done, activity.peak(start, done)))
                begin = 0.0
    return found


def _loudest_sound(sound: Block) -> Sample | None:
    """For a call too short, breathy or crowded to be found as a shout."""
    step = round(STEP_S * sound.rate)
    rows = np.pad(sound.samples, ((0, -len(sound.samples) % step + step), (0, 0)))
    levels = decibels(rows.reshape(-1, step, rows.shape[1]).var(axis=1).mean(axis=1))[:-1]
    if levels.max() < np.percentile(levels, 10) + STANDS_CLEAR_DB:
        return None
    peak, audio = int(levels.argmax()) * STEP_S, RingBuffer()
    for _ in audio.take(Block(0.0, np.pad(rows, ((0, sound.rate), (0, 0))), sound.rate)):
        if audio.now > peak + 2 * PAUSE_S:
            break
    start, end = find_onset(audio, peak, 0.0).position, find_end(audio, peak + STEP_S, audio.now)
    return Sample.cut(audio, start, end, float(levels.max()))
