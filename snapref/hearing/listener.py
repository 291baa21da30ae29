"""Sound in, calls and impacts out."""

from collections.abc import Iterable, Sequence

from calibration.table import Seat
from snapref.hearing.call_builder import CallBuilder
from snapref.hearing.frontend.impacts import LAG_S, ImpactFinder
from snapref.hearing.frontend.ring_buffer import RingBuffer
from snapref.hearing.frontend.segmenter import ShoutSegmenter
from snapref.hearing.frontend.vad import VoiceActivity
from snapref.hearing.phrase_finder import PhraseFinder
from snapref.hearing.reports import HeardCall, Impact, Report
from snapref.hearing.speaker.identify import Lesson, SpeakerIdentifier
from snapref.hearing.speaker.model import shipped_model
from snapref.hearing.words.engine import Engine
from snapref.hearing.words.transcriber import Transcriber
from snapref.hearing.words.vocabulary import Vocabulary, unknown_word
from snapref.sound import Block

BREAK_S = 0.25
"""A longer gap between blocks ends whatever was being said."""


class Listener:
    """Takes blocks of sound, and returns a report for every 20 ms of it.

    With no words to listen for, it finds only impacts and loads no engine. It raises BadInput for a sample call that
    cannot be used, and for a word that the engine does not know and of which there are no samples.
    """

    def __init__(self, words: Iterable[str], seats: Sequence[Seat], engine: Engine) -> None:
        vocabulary = Vocabulary.of(words)
        self._speakers = SpeakerIdentifier(seats)
        self._transcriber = Transcriber(vocabulary, engine) if vocabulary.phrases else None
        if self._transcriber:
            shipped_model()  # Loading it at the first call would hold that call up.
            first_words, own = vocabulary.first_words, self._transcriber.unknown_calls
            unheard = first_words if len(first_words) == 1 else tuple(dict.fromkeys(call[0] for call in own))
            self._speakers.enrol(first_words, unheard[0] if len(unheard) == 1 else None, self._transcriber.word_in)
            for call in own:
                if call[0] not in self._speakers.voices.words:
                    raise unknown_word(next(word for word in call if not engine.knows(word)))
        self.restart()

    def restart(self) -> None:
        """Gets ready for another recording, with the same words and voices."""
        self._audio = RingBuffer()
        self._speakers.voices.directions.restart()
        self._impacts = ImpactFinder(self._audio)
        self._activity = VoiceActivity(self._audio)
        self._calls = self._transcriber and self._segmenter(self._transcriber)
        self._last = Report(float("-inf"), (), float("-inf"), float("-inf"))

    def feed(self, block: Block) -> list[Report]:
        """Listens to the next block, which may have any length, rate and number of channels."""
        if not block.samples.size:
            return []
        reports = self.finish() if self._audio.gap_before(block) > BREAK_S else []
        return reports + [self._step() for _ in self._audio.take(block)]

    def finish(self) -> list[Report]:
        """Settles every open call, as at the end of the sound."""
        if not self._audio.step:
            return []
        return [self._report(self._calls.finish() if self._calls else [], self._audio.now, self._audio.now)]

    def learn(self, call_t: float, player: str) -> Block | None:
        """Takes the call at that time for a sample of the player's voice, and returns its sound.

        Nothing is learned from a call that was mixed with another, or is long past.
        """
        return self._speakers.learn(call_t, player)

    def unlearn(self, call_t: float) -> None:
        """Takes back what `learn` took from the call at that time."""
        self._speakers.unlearn(call_t)

    def relearn(self, lessons: Sequence[Lesson]) -> None:
        """Takes over what an earlier listener had learned."""
        self._speakers.relearn(lessons)

    def learned(self) -> tuple[Lesson, ...]:
        """What has been learned and not unlearned."""
        return self._speakers.lessons

    def _segmenter(self, transcriber: Transcriber) -> ShoutSegmenter:
        frontend = self._audio, self._activity, self._impacts
        phrases = PhraseFinder(*frontend, transcriber, self._speakers)
        return ShoutSegmenter(self._audio, self._activity, phrases, CallBuilder(*frontend, phrases, self._speakers))

    def _step(self) -> Report:
        heard: list[HeardCall | Impact] = []
        if impact := self._impacts.step():
            heard.append(Impact(max(self._audio.time(impact[0]), self._last.impacts_until), impact[1]))
        impacts_until = calls_until = self._audio.now - LAG_S - 0.002
        if self._calls:
            self._activity.step(self._impacts.last)
            heard += self._calls.step()
            calls_until = self._calls.until
        return self._report(heard, calls_until, impacts_until)

    def _report(self, heard: Sequence[HeardCall | Impact], calls_until: float, impacts_until: float) -> Report:
        """Times never run backwards, even if the blocks' stamps do."""
        time, last = self._audio.time, self._last
        self._last = Report(
            max(time(self._audio.now), last.at),
            tuple(heard),
            max(time(calls_until), last.calls_until),
            max(time(impacts_until), last.impacts_until),
            self._activity.narrow_band,
        )
        return self._last
