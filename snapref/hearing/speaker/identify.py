"""Puts names to calls, by microphone or by voice, and learns voices from the players' answers."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from calibration.table import Seat
from snapref.hearing.frontend.endpoints import WordStart
from snapref.hearing.frontend.ring_buffer import RingBuffer
from snapref.hearing.speaker.attribution import Attribution, Caller
from snapref.hearing.speaker.channels import columns_of, nearest_callers, own_channels
from snapref.hearing.speaker.samples import Sample, is_noise, loudest_sample, read_sample
from snapref.hearing.speaker.voices import Voices
from snapref.sound import Block, Samples

REMEMBERED_CALLS = 50
SAME_CALL_S = 0.25
"""How near the time given with an answer must be to that of a call."""
ENOUGH_SAMPLES = 3
"""As many as set-up takes."""


@dataclass(frozen=True)
class Lesson:
    """A call that the players have put a name to."""

    call_t: float
    player: str
    word: str
    sound: Block = field(compare=False)


@dataclass(frozen=True)
class _Call:
    t: float
    word: str
    sample: Sample | None
    """None if it was mixed with another voice."""


class SpeakerIdentifier:
    """Says who made a call: by the players' own microphones where they have them, and otherwise by their voices."""

    def __init__(self, seats: Sequence[Seat]) -> None:
        self._seats = seats
        self._columns = columns_of(seats)
        self.voices = Voices([seat.name for seat in seats if seat.voice or not seat.key], directional=not self._columns)
        self._calls: deque[_Call] = deque(maxlen=REMEMBERED_CALLS)
        self._lessons: dict[Lesson, Sample] = {}

    @property
    def lessons(self) -> tuple[Lesson, ...]:
        """What has been learned and not unlearned."""
        return tuple(self._lessons)

    def enrol(self, words: Sequence[str], presumed: str | None, word_in: Callable[[Samples], str | None]) -> None:
        """Files each sample call under the word that ends its file's name, or else the word that is heard in it.

        The others are taken to be the `presumed` word, for a player who has too few samples of that. Samples of
        animals' noises that are not in play are left out.
        """
        for seat in self._seats:
            paths = [path for path in seat.voice if not is_noise(path) or _word_in_name(path, seat, words)]
            samples = [read_sample(path) for path in paths]
            heard = [
                _word_in_name(path, seat, words) or word_in(sample.mix)
                for path, sample in zip(paths, samples, strict=True)
            ]
            fallback = presumed if presumed and heard.count(presumed) < ENOUGH_SAMPLES else None
            for sample, word in zip(samples, heard, strict=True):
                if word := word or fallback:
                    self.voices.add(seat.name, word, sample)

    def callers(self, audio: RingBuffer, word: str, onset: WordStart, end: float, shout_start: float) -> Attribution:
        """Who said the word between `onset` and `end`, and who else did since the position `shout_start`."""
        by_voice = self.voices.callers(audio, word, shout_start) or Attribution(
            (Caller(onset.position, onset.sigma_s),)
        )
        if self._columns:
            shared = any(seat.name not in self._columns and not seat.key for seat in self._seats)
            nearest = self._nearest(audio, shout_start, end)
            if nearest and (not shared or by_voice.callers[0].player in self._columns):
                return Attribution(nearest, mixed=len(nearest) > 1)
        return by_voice

    def own_sounds(self, audio: RingBuffer, start: float, end: float) -> list[Samples]:
        """The channels of those who are calling into microphones of their own, the first caller's first."""
        if not self._columns:
            return []
        channels, players = own_channels(audio, self._columns, start, end), list(self._columns)
        return [channels[:, players.index(each.player)] for each in self._nearest(audio, start, end) if each.player]

    def remember(self, audio: RingBuffer, word: str, start: float, end: float, *, mixed: bool) -> None:
        """Keeps a call's sound, in case the players say whose it was."""
        self._calls.append(_Call(audio.time(start), word, None if mixed else Sample.cut(audio, start, end)))

    def learn(self, call_t: float, player: str) -> Block | None:
        """Makes a remembered call a sample of the player, and returns its sound; None if it is unfit or forgotten."""
        self.unlearn(call_t)
        call = min(self._calls, key=lambda each: abs(each.t - call_t), default=None)
        if call is None or call.sample is None or abs(call.t - call_t) > SAME_CALL_S:
            return None
        self._keep(Lesson(call.t, player, call.word, call.sample.sound), call.sample)
        return call.sample.sound

    def relearn(self, lessons: Sequence[Lesson]) -> None:
        """Takes over what an earlier listener had learned."""
        for lesson in lessons:
            if sample := loudest_sample(lesson.sound):
                self._keep(lesson, sample)

    def unlearn(self, call_t: float) -> None:
        """Takes back what was learned from the call at that time."""
        for lesson in [each for each in self._lessons if abs(each.call_t - call_t) <= SAME_CALL_S]:
            self.voices.remove(lesson.player, lesson.word, self._lessons.pop(lesson))

    def _keep(self, lesson: Lesson, sample: Sample) -> None:
        self._lessons[lesson] = sample
        self.voices.add(lesson.player, lesson.word, sample)

    def _nearest(self, audio: RingBuffer, start: float, end: float) -> tuple[Caller, ...]:
        return nearest_callers(own_channels(audio, self._columns, start, end), start, list(self._columns))


def _word_in_name(path: Path, seat: Seat, words: Sequence[str]) -> str | None:
    """As in "ada-moo-2.wav". A player who is called Cat does not make every sample a "cat"."""
    name = path.stem.lower().removeprefix(seat.name.lower()).rstrip("0123456789-_ ")
    return next((word for word in words if name.replace("_", "-").replace(" ", "-").split("-")[-1] == word), None)
