"""Puts names to calls, by microphone or by voice, and learns voices from the players' answers."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from calibration.table import Seat
from snapref.hearing.frontend.ring_buffer import RingBuffer
from snapref.hearing.speaker.channels import columns_of, nearest_callers
from snapref.hearing.speaker.samples import Sample, read_sample
from snapref.hearing.speaker.templates import Verdict, Voices
from snapref.sound import Block, Samples

REMEMBERED_CALLS = 50
SAME_CALL_S = 0.25
"""How near the time given with an answer must be to that of a call."""


@dataclass(frozen=True)
class _Call:
    t: float
    word: str
    sample: Sample | None
    """None if it was mixed with another voice."""


class SpeakerIdentifier:
    def __init__(self, seats: Sequence[Seat]) -> None:
        self._seats = seats
        self._miked = list(columns_of(seats))
        self._voices = Voices([seat.name for seat in seats if seat.voice or not seat.key])
        self._calls: deque[_Call] = deque(maxlen=REMEMBERED_CALLS)
        self._lessons: dict[float, tuple[str, str, Sample]] = {}

    @property
    def words(self) -> list[str]:
        """Those of which there are sample calls."""
        return self._voices.words

    @property
    def lessons(self) -> tuple[tuple[str, Block], ...]:
        return tuple((player, sample.sound) for player, _, sample in self._lessons.values())

    def enrol(self, words: Sequence[str], word_in: Callable[[Samples], str | None]) -> None:
        """Files each sample call under the word that is heard in it.

        Where there is only one word, samples that the recogniser cannot make out are taken to be that word too.
        """
        for seat in self._seats:
            samples = [read_sample(path) for path in seat.voice]
            heard = [word_in(sample.sound.samples[:, 0]) for sample in samples]
            presumed = words[0] if len(words) == 1 and heard.count(words[0]) < 3 else None
            for sample, word in zip(samples, heard, strict=True):
                if word := word or presumed:
                    self._voices.add(seat.name, word, sample.print)

    def judge(self, track: RingBuffer, word: str, start: float, end: float, *, alone: bool = False) -> Verdict:
        """Who said the word that lies between two positions."""
        verdict = self._voices.judge(Sample.cut(track, start, end, 0.0).print, word, alone=alone)
        if self._miked and (nearest := nearest_callers(track.channels(start, end), self._miked)):
            shared = any(seat.name not in self._miked and not seat.key for seat in self._seats)
            if not shared or verdict.callers[0].player in self._miked:
                return replace(verdict, callers=nearest[-1:] if alone else nearest, crowded=len(nearest) > 1)
        return verdict

    def own_sounds(self, track: RingBuffer, start: float, end: float) -> list[Samples]:
        """The channels of those who are calling, the first caller's first."""
        channels = track.channels(start, end)
        callers = nearest_callers(channels, self._miked) if self._miked else ()
        return [channels[:, self._miked.index(caller.player)] for caller in callers if caller.player]

    def remember(self, track: RingBuffer, word: str, start: float, end: float, *, mixed: bool) -> None:
        """Keeps a call's sound, in case the players say whose it was."""
        sample = None if mixed else Sample.cut(track, start, end, 0.0)
        self._calls.append(_Call(track.time(start), word, sample))

    def learn(self, call_t: float, player: str) -> Block | None:
        self.unlearn(call_t)
        call = min(self._calls, key=lambda each: abs(each.t - call_t), default=None)
        if call is None or call.sample is None or abs(call.t - call_t) > SAME_CALL_S:
            return None
        self._lessons[call.t] = player, call.word, call.sample
        self._voices.add(player, call.word, call.sample.print)
        return call.sample.sound

    def unlearn(self, call_t: float) -> None:
        for t in [t for t in self._lessons if abs(t - call_t) <= SAME_CALL_S]:
            player, word, sample = self._lessons.pop(t)
            self._voices.remove(player, word, sample.print)
