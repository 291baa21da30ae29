"""Where a word starts and ends, from the waveform. A recogniser's own times are tens of milliseconds out."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from snapref.hearing.frontend.ring_buffer import RATE, RingBuffer, decibels
from snapref.hearing.frontend.spectra import band_matrix, power_spectra
from snapref.sound import Samples

_HOP = RATE // 200
_HOP_S = _HOP / RATE
_WINDOW = 2 * _HOP
_BANDS = band_matrix(_WINDOW, (200, 1000), (1000, 3000), (3000, 8000))

BELOW_PEAK_DB = 27.0
"""A band is part of the word while it is within this of its peak, and ABOVE_BACKGROUND_DB over the room."""
ABOVE_BACKGROUND_DB = 6.0
WEAK_BAND_DB = 10.0
"""A band's peak is taken to be no further than this below the loudest band's."""
LOOK_BACK_S = 0.34
"""From the first voiced sound. The hiss of "snap" lasts up to 0.25 s."""
LOOK_ON_S = 0.25
"""From the last voiced sound, for a final consonant."""
INNER_GAP_S = 0.03
"""A word may be this silent inside, between a consonant and its vowel."""
BELOW_HISS_DB = 24.0
"""Below the peak of a hiss, where it is taken to start."""
HISS_BALANCE_DB = 3.0
"""In a hiss, no lower band is this much louder than the high one."""
HISS_S = 0.04
"""The shortest hiss."""
CLOSURE_S = 0.16
"""The silence before the last sound of "snap" or "cat"."""
FAINT_HISS_DB = 1.75
"""Above the background, from which a frame counts towards a faint hiss. Steady noise wavers by about 1 dB."""
FAINT_HISS_SUM_DB, FAINT_FRAME_DB = 4.0, 3.0
"""What a faint hiss's frames must add up to beyond that, and the most that one counts, so that a click is none."""
FAINTEST_HISS_DB = 55.0
"""Below the vowel. Behind a noise gate the background is silence, and anything at all would stand out of it."""
QUIET_RUN_S, QUIET_PERCENTILE = 0.1, 15
"""A faint hiss's background is this percentile of the mean powers of runs this long, as single frames waver."""
_BACKGROUND_S = 0.2
_HISS_BANDS = band_matrix(_WINDOW, (1000, 2500), (3000, 5000), (5000, 8000))


@dataclass(frozen=True)
class WordStart:
    """The position at which a word starts, and its standard deviation."""

    position: float
    sigma_s: float


def find_onset(audio: RingBuffer, vowel: float, earliest: float, *, hissed: bool = False) -> WordStart:
    """Walks back from the start of a word's vowel for as long as its sound lasts.

    A word that is `hissed` starts with an "s", which is timed in the high band alone, clear of other people's talk.
    Any other word may start with a hiss too, as a family's own word or the "f" of "five" does.
    """
    start = vowel - LOOK_BACK_S - _BACKGROUND_S
    levels = _levels(audio.mix(start, vowel + 0.15))
    last = round((vowel - start) / _HOP_S)
    first = min(round((max(vowel - LOOK_BACK_S, earliest) - start) / _HOP_S), last)
    before_sound = round(max(0.0, -start) / _HOP_S) if vowel > _BACKGROUND_S else 0  # That silence is not the room's.
    background = np.percentile(levels[before_sound:last], 30, axis=0)
    threshold = _threshold(levels[min(first, len(levels) - 1) :], background)
    backwards = levels[first : last + 1][::-1]
    hiss_length = _hiss_length(backwards, background[-1]) if hissed else 0
    length = hiss_length or _run(np.max(backwards - threshold, axis=1) > 0, INNER_GAP_S)
    ran_into_other_sound = length >= len(backwards) - 1
    onset = max(earliest, start + (last + 1.5 - length) * _HOP_S)
    if not hiss_length:
        onset = _faint_hiss_start(audio, onset, earliest)
    return WordStart(onset, 0.05 if ran_into_other_sound else 0.01)


def find_end(audio: RingBuffer, vowel_end: float, latest: float) -> float:
    """Walks on from the end of a word's last vowel."""
    start = vowel_end - 0.6
    levels = _levels(audio.mix(start, max(vowel_end, min(vowel_end + LOOK_ON_S, latest))))
    background = np.percentile(levels, 10, axis=0)
    threshold = _threshold(levels, background)
    sounding = np.max(levels - threshold, axis=1)[round((vowel_end - start) / _HOP_S) - 1 :] > 0
    return vowel_end + _run(sounding, CLOSURE_S) * _HOP_S


def has_hiss(sound: Samples, start: float, end: float) -> bool:
    """Whether there is an "s" between two times, in seconds from the start of the sound."""
    levels = _levels(sound)
    inside = levels[max(0, round(start / _HOP_S)) : round(end / _HOP_S)]
    return _hiss_length(inside[::-1], np.percentile(levels[:, -1], 10), end - start) > 0


def _hiss_length(backwards: np.ndarray, background: float, within_s: float = LOOK_BACK_S) -> int:
    """How many frames back the loudest hiss begins, or 0 if there is none."""
    high = backwards[:, -1]
    hissing = np.where(high > backwards[:, :-1].max(axis=1) - HISS_BALANCE_DB, high, -np.inf)[
        : round(within_s / _HOP_S)
    ]
    if np.sum(hissing > background + ABOVE_BACKGROUND_DB) * _HOP_S < HISS_S:
        return 0
    peak = int(hissing.argmax())
    return peak + _run(high[peak:] > max(high[peak] - BELOW_HISS_DB, background + ABOVE_BACKGROUND_DB), 2 * _HOP_S)


def _faint_hiss_start(audio: RingBuffer, onset: float, earliest: float) -> float:
    """Where an "s" starts that leads up to `onset` and is too faint to be seen frame by frame; or else `onset`.

    An "s" cannot be shouted, so before a shouted vowel it is often only just above the room's noise. Its frames are
    summed for evidence (CUSUM). A breath or an echo also lifts the middle band, which counts against a frame.
    """
    before = audio.mix(max(0.0, onset - LOOK_BACK_S - 2 * _BACKGROUND_S), onset)
    power = power_spectra(before[len(before) % _WINDOW :], _WINDOW, _WINDOW) @ _HISS_BANDS
    frames = min(len(power), round(min(LOOK_BACK_S, onset - earliest) * RATE / _WINDOW))
    if frames < 1 or len(power) < (run := round(QUIET_RUN_S * RATE / _WINDOW)):
        return onset
    background = np.percentile(sliding_window_view(power, run, axis=0).mean(axis=-1), QUIET_PERCENTILE, axis=0)
    faintest = decibels(audio.mix(onset, onset + LOOK_BACK_S).var(keepdims=True)) - FAINTEST_HISS_DB
    above = decibels(power[-frames:][::-1]) - np.maximum(decibels(background), faintest)
    excess = above[:, 1:] - np.maximum(0, above[:, :1] - FAINT_HISS_DB) - FAINT_HISS_DB
    evidence = np.cumsum(excess.clip(-FAINT_FRAME_DB, FAINT_FRAME_DB), axis=0).max(axis=1)
    length = int(evidence.argmax()) + 1
    found = evidence.max() > FAINT_HISS_SUM_DB and length < frames  # One with no start is a change in the room's noise.
    return onset - length * _WINDOW / RATE if found else onset


def _threshold(levels: np.ndarray, background: np.ndarray) -> np.ndarray:
    """For each band. Consonants are weaker than the vowel, so a weak band is allowed a lower one."""
    peaks = np.maximum(levels.max(axis=0), levels.max() - WEAK_BAND_DB)
    return np.asarray(np.maximum(peaks - BELOW_PEAK_DB, background + ABOVE_BACKGROUND_DB))


def _levels(sound: Samples) -> np.ndarray:
    """In dB, for each band and 5 ms. The median takes out clicks and keeps edges where they are."""
    levels = decibels(power_spectra(sound, _WINDOW, _HOP) @ _BANDS)
    return np.asarray(np.median(sliding_window_view(np.pad(levels, ((2, 2), (0, 0)), "edge"), 5, axis=0), axis=2))


def _run(sounding: np.ndarray, gap_s: float) -> int:
    """How many frames from the first the sound lasts, if it may pause for so long."""
    length = 0
    for place in np.flatnonzero(sounding).tolist():
        if (place - length) * _HOP_S > gap_s:
            break
        length = place + 1
    return length
