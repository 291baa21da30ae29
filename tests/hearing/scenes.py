"""Sound made of the project's own synthetic voices, slaps and rooms."""

import numpy as np

from calibration.table import Seat
from snapref.hearing import HeardCall, Impact
from snapref.sound import Block, save_sound
from training.drawn.sounds import RATE
from training.drawn.voices import load_voice

SNAP = ("snap", "snap pot")
PLAYERS = ("north", "east", "south")


def said(player, words="snap", take=-1):
    return 0.3 * load_voice(PLAYERS.index(player))[words][take]


def scene(*sounds, seconds=None, noise=0.001):
    """One channel that holds each `(t, sound)` over a faint hiss."""
    seconds = seconds or max(t + len(sound) / RATE for t, sound in sounds) + 1
    mix = np.random.default_rng(0).normal(0, noise, round(seconds * RATE))
    for t, sound in sounds:
        part = mix[round(t * RATE) :][: len(sound)]
        part += sound[: len(part)]
    return Block(0.0, mix.astype(np.float32)[:, None], RATE)


def noise_between(low_hz, high_hz, seconds, strength):
    white = np.random.default_rng(1).standard_normal(round(seconds * RATE))
    hertz = np.fft.rfftfreq(len(white), 1 / RATE)
    noise = np.fft.irfft(np.fft.rfft(white) * ((low_hz <= hertz) & (hertz < high_hz)))
    return strength * noise / noise.std()


def seat(folder, name, voice=None, words="snap", takes=(0, 1, 2)):
    paths = tuple(folder / f"{name}-{words}-{take}.wav" for take in takes)
    for take, path in zip(takes, paths, strict=True):
        save_sound(scene((0.3, said(voice or name, words, take))), path)
    return Seat(name, (0.5, 0.5), voice=paths)


def pieces(block, size):
    starts = range(0, len(block.samples), size)
    return [Block(block.t + start / block.rate, block.samples[start : start + size], block.rate) for start in starts]


def reports_of(listener, *blocks):
    listener.restart()
    return [report for block in blocks for report in listener.feed(block)] + listener.finish()


def calls_in(reports):
    return [each for report in reports for each in report.heard if isinstance(each, HeardCall) and not each.may_grow]


def impacts_in(reports):
    return [each for report in reports for each in report.heard if isinstance(each, Impact)]


def hear(listener, *sounds, **how):
    return calls_in(reports_of(listener, scene(*sounds, **how)))


def from_side(sound, delay):
    """Two channels, of which the second is so many samples late, each with a hiss of its own."""
    rows = np.stack([sound.samples[:, 0], np.roll(sound.samples[:, 0], delay)], axis=1)
    return Block(0.0, rows + np.random.default_rng(delay + 9).normal(0, 0.001, rows.shape).astype(np.float32), RATE)


def recorded_seat(folder, name, microphone, voice=None, takes=(0, 1, 2)):
    """Like `seat`, with each sample put through `microphone`."""
    paths = tuple(folder / f"{name}-{take}.wav" for take in takes)
    for take, path in zip(takes, paths, strict=True):
        save_sound(microphone(scene((0.3, said(voice or name, take=take)))), path)
    return Seat(name, (0.5, 0.5), voice=paths)
