"""Makes calls of a shout, from its words, its waveform and the players' voices together."""

from collections import deque
from dataclasses import replace
from enum import Enum, auto

from snapref.hearing.frontend.endpoints import LOOK_BACK_S, WordStart, find_end, find_onset
from snapref.hearing.frontend.impacts import ImpactFinder
from snapref.hearing.frontend.ring_buffer import STEP_S, RingBuffer
from snapref.hearing.frontend.vad import VoiceActivity
from snapref.hearing.reports import DOUBTFUL, HeardCall
from snapref.hearing.speaker.identify import SpeakerIdentifier
from snapref.hearing.speaker.templates import CLOSE, FAIR, USUAL, Caller, Verdict
from snapref.hearing.words.engine import Word
from snapref.hearing.words.keywords import SAME_SHOUT_DB, KeywordSpotter, Phrase
from snapref.hearing.words.transcriber import Transcriber
from snapref.hearing.words.vocabulary import is_hissed

SLOWED = 1.2
"""A child's voice is about this much higher in all its resonances than an adult's."""
CONFIRMED = 0.8
"""The least confidence of a recognised call that is also just like its caller's samples."""
VOWEL_DB = 15.0
LATE_START_S = 0.12
"""The most by which a recogniser misses the start of a word."""
MISSED_RIVAL_S = 0.7
"""When a shout that was nearly a call came this soon before a call, that may have been the winner."""
RIVAL_S = 0.5
"""How far on each side of a word to look for a voice that the recogniser passed over."""
TWO_CALLS_S = 0.7
"""Two calls that blur one another are over by now."""
JUMBLE_S = 1.1
"""A shout that is this long and still no call may be several."""
CLEAR_OF_NOISE_DB = 22.0
"""A fainter sound is so much like the noise that it fits any sample call."""
SAME_ONSET_S = 0.2
OVERLAP_SIGMA_S = 0.03
_SLACK_S = 0.06


class NoCall(Enum):
    YET = auto()
    HALF = auto()
    """The first of a call's two words has been heard."""
    TALK = auto()
    """It is plainly the start of a sentence."""


class CallBuilder:
    def __init__(
        self,
        track: RingBuffer,
        voicing: VoiceActivity,
        impacts: ImpactFinder,
        transcriber: Transcriber,
        callers: SpeakerIdentifier,
    ) -> None:
        self.vocabulary = transcriber.vocabulary
        self._track = track
        self._voicing = voicing
        self._phrases = KeywordSpotter(transcriber, voicing, impacts)
        self._impacts = impacts
        self._callers = callers
        self._done = self._near_miss = -10.0
        self._reported: deque[HeardCall] = deque(maxlen=4)

    def phrase(self, start: float, loud: list[float], earliest: float, *, complete: bool) -> Phrase | NoCall:
        """The first call since `start`. `loud` is where the shout's vowels are, and `complete` that it has paused."""
        words = self._words(start)
        if phrase := self._phrases.first_call(words, self._done):
            return phrase
        others = sum(not self._phrases.nearly_a_call([word]) for word in words)
        near, length = others < min(len(words), 2), loud[-1] - loud[0]
        half = bool(words) and self.vocabulary.is_half_a_call(words[-1].text)
        may_be_blurred = self._callers.words and len(words) <= 2 and length < TWO_CALLS_S
        talk = len(words) > 1 and not (near or may_be_blurred)
        if complete and not half and (near or len(words) <= 2):
            phrase = self._second_look(words, start, loud, earliest)
        elif talk or (length > TWO_CALLS_S and not half):
            phrase = self._run_on(words, loud, earliest)
        if phrase is None and (talk or length > JUMBLE_S or (complete and (length > TWO_CALLS_S or not half))):
            phrase = self._jumble(words, loud, earliest)
        return phrase or (NoCall.HALF if half else NoCall.TALK if talk else NoCall.YET)

    def grown(self, phrase: Phrase, start: float, complete: bool) -> Phrase:
        """A call with its second word, if that has come. Little else follows so closely, so it need not be clear."""
        for lenient in (False, True) if complete else (False,):
            again = self._phrases.first_call(self._words(start, lenient=lenient), self._done)
            if again and again.start < phrase.first_end and (len(again.call) > len(phrase.call) or again.next_call):
                return again if again.call[0] == phrase.call[0] else phrase
        return phrase

    def end_of(self, phrase: Phrase) -> float:
        vowels = self._voicing.near_peak(SAME_SHOUT_DB, phrase.start, phrase.end) or [phrase.end]
        return find_end(self._track, vowels[-1], phrase.next_call or self._track.now)

    def calls(self, phrase: Phrase, shout_begin: float, earliest: float) -> list[HeardCall]:
        """One call for each voice in the phrase."""
        word, time = phrase.call[0], self._track.time
        onset, end = self._first_word(phrase, earliest)
        follows = onset.position < self._done + _SLACK_S
        verdict = self._callers.judge(self._track, word, onset.position, end, alone=follows)
        if not follows:
            onset, verdict = self._with_rival(phrase, onset, end, verdict, shout_begin, earliest)
        if self._near_miss > max(self._done, onset.position - MISSED_RIVAL_S):
            verdict = Verdict()
        overlapped = phrase.next_call is not None and phrase.next_call < end - _SLACK_S
        mixed = follows or overlapped or len(verdict.callers) > 1 or (verdict.crowded and not verdict.level)
        self._callers.remember(self._track, word, onset.position, end, mixed=mixed)
        confidence = max(phrase.confidence, CONFIRMED) if verdict.misfit < CLOSE else phrase.confidence

        def call(caller: Caller) -> HeardCall:
            sigma_s = max(onset.sigma_s, OVERLAP_SIGMA_S if caller.delay else 0)
            t, words = time(onset.position + caller.delay), " ".join(phrase.call)
            return HeardCall(t, time(end), words, confidence, caller.player, caller.voices, sigma_s)

        return [each for each in map(call, verdict.callers) if not any(_same(each, old) for old in self._reported)]

    def close(self, phrase: Phrase, calls: list[HeardCall]) -> None:
        self._done = phrase.end
        self._reported.extend(calls)

    def _words(self, start: float, *, lenient: bool = False, slowed: float = 1.0) -> list[Word]:
        start = max(0.0, start, self._done - _SLACK_S)
        return self._phrases.words(start, self._track.now, lenient=lenient, slowed=slowed)

    def _span(self, vowels: list[float], earliest: float, latest: float, word: str = "") -> tuple[WordStart, float]:
        onset = find_onset(
            self._track, vowels[0] - STEP_S, max(earliest, self._done - _SLACK_S), hissed=is_hissed(word)
        )
        return onset, max(onset.position + 0.1, find_end(self._track, vowels[-1], latest))

    def _first_word(self, phrase: Phrase, earliest: float) -> tuple[WordStart, float]:
        start, end = max(phrase.start, self._done), phrase.first_end
        vowels = self._voicing.near_peak(VOWEL_DB, start, end) or [end]
        after_slap = any(at < phrase.start - _SLACK_S for at in self._impacts.slaps(phrase.start - LOOK_BACK_S, end))
        earliest = max(earliest, phrase.start - (0 if after_slap else LATE_START_S))
        return self._span(vowels, earliest, phrase.first_end + _SLACK_S, phrase.call[0])

    def _with_rival(
        self, phrase: Phrase, onset: WordStart, end: float, verdict: Verdict, shout_begin: float, earliest: float
    ) -> tuple[WordStart, Verdict]:
        """Tries the voices on all the sound round a word, where a softer or half-hidden caller may be."""
        latest = min(end + RIVAL_S, self._track.now) if len(phrase.call) == 1 else end
        vowels = self._voicing.near_peak(SAME_SHOUT_DB, max(shout_begin, onset.position - RIVAL_S), latest)
        if not vowels:
            return onset, verdict
        wide, wide_end = self._span(vowels, earliest, latest, phrase.call[0])
        sooner = wide.position < onset.position - _SLACK_S and vowels[0] < onset.position + _SLACK_S
        if sooner or (wide_end > end + _SLACK_S and verdict.callers[0].player is None):
            both = self._callers.judge(self._track, phrase.call[0], wide.position, wide_end)
            if both.crowded:
                return wide, both
        return onset, verdict

    def _second_look(self, words: list[Word], start: float, loud: list[float], earliest: float) -> Phrase | None:
        slower = self._words(start, slowed=SLOWED)
        phrase = self._phrases.first_call(slower, self._done) or self._in_own_channel(start)
        if self._voicing.peak(start, loud[-1]) > self._voicing.noise + CLEAR_OF_NOISE_DB:
            phrase = (
                phrase or self._run_on(words, loud, earliest) or self._blurred(words + slower, start, loud, earliest)
            )
        if phrase is None and self._phrases.nearly_a_call(words) and len(words) <= 2:
            self._near_miss = loud[-1]
        return phrase

    def _blurred(self, words: list[Word], start: float, loud: list[float], earliest: float) -> Phrase | None:
        """A call that a second voice or a slap has blurred, or that is just like the player's own sample calls."""
        onset, end = self._span(loud, earliest, self._track.now)
        near = self._phrases.nearly_a_call(words)
        verdicts = {word: self._callers.judge(self._track, word, onset.position, end) for word in self._callers.words}
        word, verdict = min(verdicts.items(), key=lambda each: each[1].misfit, default=("", Verdict()))
        called = word in (each.text for each in words)
        fitting = called or (len(verdict.callers) > 1 and (near or verdict.misfit < USUAL))
        if verdict.crowded and verdict.misfit < FAIR and fitting and self.vocabulary.longest_call([word]):
            return Phrase((word,), onset.position, end, end, DOUBTFUL, blurred=True)
        slapping_game = len(self.vocabulary.phrases) == 1  # In the others, what seems a slap is a "p" or a laugh.
        if (slapping_game and near and self._impacts.slaps(start, self._track.now)) or verdict.misfit < CLOSE:
            phrase = self._phrases.first_call(self._words(start, lenient=True), self._done)
            return phrase and replace(phrase, blurred=True)
        return None

    def _in_own_channel(self, start: float) -> Phrase | None:
        """Where voices are mush in the mix, each is clear in the caller's own microphone."""
        start, now = max(0.0, start, self._done - _SLACK_S), self._track.now
        for sound in self._callers.own_sounds(self._track, start, now):
            if phrase := self._phrases.first_call(self._phrases.words_in(sound, start), self._done):
                return phrase
        return None

    def _jumble(self, words: list[Word], loud: list[float], earliest: float) -> Phrase | None:
        """Several players calling over one another. Nothing is sure but that it began with a call."""
        said = [word.text for word in words if word.text in self.vocabulary.words]
        if (
            not words
            or (word := words[0]).text not in self.vocabulary.first_words
            or word.start > loud[0] + LATE_START_S
        ):
            return None
        onset, _ = self._span(loud, earliest, self._track.now, word.text)
        start, end = min(onset.position, word.end - LATE_START_S), min(word.end, onset.position + TWO_CALLS_S)
        repeated = len(said) == len(words) and said.count(word.text) > 1
        if not repeated and word.text not in self._callers.words:
            return None
        if len(said) < 2 and not self._callers.judge(self._track, word.text, start, end).crowded:
            return None
        calls = [call for call in self.vocabulary.phrases if call[0] == word.text]
        call = max(calls, key=lambda each: sum(1 if part in said else -1 for part in each))
        return Phrase(call, start, end, end, DOUBTFUL, blurred=True, guessed=True)

    def _run_on(self, words: list[Word], loud: list[float], earliest: float) -> Phrase | None:
        """A call word that other speech follows at once. It counts if it was shouted like the samples, or by two."""
        if len(words) < 2 or (word := words[0]).text not in self._callers.words:
            return None
        onset, end = self._span(loud, earliest, self._track.now, word.text)
        start = min(onset.position, word.end - LATE_START_S)
        verdict = self._callers.judge(self._track, word.text, start, word.end)
        longer = [call for call in self.vocabulary.phrases if call[:-1] == (word.text,)]
        # Two who start "snap pot" together make mush of the second word.
        if len(longer) == 1 and verdict.level and verdict.misfit < FAIR and len(words) <= 3:
            return Phrase(longer[0], start, word.end, end, DOUBTFUL, blurred=True)
        if verdict.misfit < CLOSE and not verdict.level and self.vocabulary.longest_call([word.text]):
            return Phrase((word.text,), start, word.end, word.end, DOUBTFUL, blurred=True)
        return None


def _same(call: HeardCall, earlier: HeardCall) -> bool:
    """A second voice that was found inside one call may then be recognised by itself."""
    near = abs(call.t - earlier.t) < SAME_ONSET_S
    return near and call.words == earlier.words and call.player in (None, earlier.player)
