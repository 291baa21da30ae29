"""Sound in, calls and impacts out."""

from collections.abc import Iterable, Sequence

from calibration.table import Seat
from snapref.hearing.call_builder import CallBuilder
from snapref.hearing.frontend.impacts import LAG_S, ImpactFinder
from snapref.hearing.frontend.ring_buffer import RingBuffer
from snapref.hearing.frontend.segmenter import ShoutSegmenter
from snapref.hearing.frontend.vad import VoiceActivity
from snapref.hearing.reports import HeardCall, Impact, Report
from snapref.hearing.speaker.channels import columns_of
from snapref.hearing.speaker.identify import SpeakerIdentifier
from snapref.hearing.words.engine import Engine
from snapref.hearing.words.transcriber import Transcriber
from snapref.hearing.words.vocabulary import Vocabulary
from snapref.sound import Block

BREAK_S = 0.25
"""A longer gap between blocks ends whatever was being said."""


class Listener:
    """Reports every 20 ms of sound. With no words to listen for, it finds only impacts and loads no engine."""

    def __init__(self, words: Iterable[str], seats: Sequence[Seat], engine: Engine) -> None:
        vocabulary = Vocabulary.of(words)
        self._columns = tuple(columns_of(seats).values())
        self._callers = SpeakerIdentifier(seats)
        self._transcriber = Transcriber(vocabulary, engine.load(vocabulary)) if vocabulary.phrases else None
        if self._transcriber:
            self._callers.enrol(vocabulary.first_words, self._transcriber.word_in)
        self.restart()

    def restart(self) -> None:
        """Gets ready for another recording, with the same words and voices."""
        self._track = RingBuffer(self._columns)
        self._impacts = ImpactFinder(self._track)
        self._voicing = VoiceActivity(self._track)
        self._calls = self._transcriber and ShoutSegmenter(
            self._track,
            self._voicing,
            CallBuilder(self._track, self._voicing, self._impacts, self._transcriber, self._callers),
        )
        self._last = Report(float("-inf"), (), float("-inf"), float("-inf"))

    def feed(self, block: Block) -> list[Report]:
        if not block.samples.size:
            return []
        reports = self.finish() if self._track.gap_before(block) > BREAK_S else []
        return reports + [self._step() for _ in self._track.take(block)]

    def finish(self) -> list[Report]:
        """Settles every open call, as at the end of the sound."""
        if not self._track.step:
            return []
        return [self._report(self._calls.finish() if self._calls else [], self._track.now, self._track.now)]

    def learn(self, call_t: float, player: str) -> Block | None:
        """Takes the call at that time for a sample of the player's voice, and returns its sound.

        Nothing is learned from a call that was mixed with another, or is long past.
        """
        return self._callers.learn(call_t, player)

    def unlearn(self, call_t: float) -> None:
        self._callers.unlearn(call_t)

    def learned(self) -> tuple[tuple[str, Block], ...]:
        """Each player and sound that has been learned and not unlearned."""
        return self._callers.lessons

    def _step(self) -> Report:
        heard: list[HeardCall | Impact] = []
        if impact := self._impacts.step():
            heard.append(Impact(max(self._track.time(impact[0]), self._last.impacts_until), impact[1]))
        impacts_until = calls_until = self._track.now - LAG_S - 0.002
        if self._calls:
            self._voicing.step(self._impacts.last)
            heard += self._calls.step()
            calls_until = self._calls.until
        return self._report(heard, calls_until, impacts_until)

    def _report(self, heard: Sequence[HeardCall | Impact], calls_until: float, impacts_until: float) -> Report:
        """Times never run backwards, even if the blocks' stamps do."""
        time, last = self._track.time, self._last
        self._last = Report(
            max(time(self._track.now), last.at),
            tuple(heard),
            max(time(calls_until), last.calls_until),
            max(time(impacts_until), last.impacts_until),
        )
        return self._last
