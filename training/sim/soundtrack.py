"""Mixes the stage's noises and speeches with the room's own sound."""

from collections.abc import Iterator, Sequence

import numpy as np

from snapref.sound import Block
from training.drawn.paint import Floats, floats
from training.drawn.sounds import RATE, room_echo
from training.sim.material import Material
from training.sim.stage import Noise, Speech, Stage

PEAKS = {Noise.SLAP: 0.55, Noise.SLAP_ON_HAND: 0.42, Noise.TAP: 0.05, Noise.SLIDE: 0.015}
"""Of full scale. Guesses: nobody has recorded slaps, cards and shouts with one microphone."""
SHOUT_PEAK, TALK_PEAK = 0.35, 0.12
QUIET_ROOM, NOISY_ROOM = 0.001, 0.006
SOUND_LEAD_S = 0.06
SAMPLE_CALLS = 3


class Soundtrack:
    def __init__(self, material: Material, stage: Stage, duration: float) -> None:
        options = material.options
        self._material, self._rng = material, options.rng("soundtrack")
        self._length = int(duration * RATE)
        self._echo = room_echo(self._rng, *((0.45, 0.5) if options.noisy_room else (0.22, 0.2)))
        self._room = floats(material.room() * (NOISY_ROOM if options.noisy_room else QUIET_ROOM))
        takes = {noise: [self._in_room(take) for take in material.noises(noise)] for noise in Noise}
        sounds = [(t, self._any(takes[noise]), PEAKS[noise]) for t, noise in stage.noises]
        sounds += [(each.t, self._say(each), SHOUT_PEAK if each.shouted else TALK_PEAK) for each in stage.speeches]
        lead = SOUND_LEAD_S if options.sound_lead else 0
        self._sounds = sorted(
            ((round((t - lead) * RATE), sound, peak * self._rng.uniform(0.65, 1.3)) for t, sound, peak in sounds),
            key=lambda each: each[0],
        )

    def blocks(self, block_s: float) -> Iterator[Block]:
        waiting, sounding = self._sounds[::-1], []
        step = round(block_s * RATE)
        for start in range(0, self._length, step):
            end = min(start + step, self._length)
            while waiting and waiting[-1][0] < end:
                sounding.append(waiting.pop())
            sounding = [each for each in sounding if each[0] + len(each[1]) > start]
            mixed = self._room[np.arange(start, end) % len(self._room)]
            for first, sound, peak in sounding:
                part = sound[max(0, start - first) : end - first]
                mixed[max(0, first - start) :][: len(part)] += peak * part
            yield Block(start / RATE, np.clip(mixed, -1, 1)[:, None], RATE)

    def sample_calls(self, player: int, phrases: Sequence[str]) -> list[Floats]:
        """What the player shouted at set-up: "snap", in takes not heard later if there are enough, and any animals."""
        voice = self._material.voice(player)
        animal_words = sorted({word for phrase in phrases for word in phrase.split()} - {"snap", "pot"})
        takes = [voice["snap"][n % len(voice["snap"])] for n in range(SAMPLE_CALLS)]
        takes += [voice[word][0] for word in animal_words]
        calls = [np.pad(self._in_room(take), (RATE // 5, 0)) for take in takes]
        return [floats(SHOUT_PEAK * call + self._room[: len(call)]) for call in calls]

    def _say(self, speech: Speech) -> Floats:
        voice = self._material.voice(speech.player)
        if speech.words in voice:
            takes = voice[speech.words]
            take = self._any(takes[SAMPLE_CALLS:] or takes)
        else:
            take = np.concatenate([np.pad(voice[word][0], (0, RATE // 20)) for word in speech.words.split()])
        steps = np.arange(0, len(take) - 1, self._rng.uniform(0.97, 1.03))
        return self._in_room(floats(np.interp(steps, np.arange(len(take)), take)))

    def _any(self, takes: list[Floats]) -> Floats:
        return takes[self._rng.integers(len(takes))]

    def _in_room(self, sound: Floats) -> Floats:
        length = len(sound) + len(self._echo)
        size = 1 << length.bit_length()
        return floats(np.fft.irfft(np.fft.rfft(sound, size) * np.fft.rfft(self._echo, size))[:length])
