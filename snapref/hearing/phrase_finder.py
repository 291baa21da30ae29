"""Finds which call a shout holds, with the recogniser and with the players' samples."""

from dataclasses import replace
from enum import Enum, auto
from math import inf

from snapref.hearing.frontend.endpoints import WordStart, find_end, find_onset
from snapref.hearing.frontend.impacts import ImpactFinder
from snapref.hearing.frontend.ring_buffer import STEP_S, RingBuffer
from snapref.hearing.frontend.vad import VoiceActivity
from snapref.hearing.reports import DOUBTFUL
from snapref.hearing.speaker.attribution import CALLED
from snapref.hearing.speaker.identify import SpeakerIdentifier
from snapref.hearing.speaker.voices import Match
from snapref.hearing.words.engine import Word
from snapref.hearing.words.keywords import SAME_SHOUT_DB, KeywordSpotter, Phrase
from snapref.hearing.words.transcriber import SLOWED, Transcriber
from snapref.hearing.words.vocabulary import is_hissed

LIKE_SAMPLES = 0.7
"""The speaker model's probability from which a shout that the recogniser missed is a doubtful call.

On held-out speakers it finds 97% of calls, and takes 14% of the same players' other words and noises.
"""
LONE_SHOUT = 0.5
"""The same for one word with a pause after it, which is less often talk. It finds 98%, and takes 22%."""
NEAR_MISS = 0.2
"""The same probability from which a shout that is no call may yet have been the winner of the call after it."""
MISSED_RIVAL_S = 0.7
"""How soon before that call such a shout must have ended."""
EARLY = 0.85
"""The same probability from which a call is reported before its shout has paused."""
DYING_S = 0.08
"""With no loud voice for this long, a shout is dying away."""
OWN_NOISE = 0.85
"""The same probability from which the samples overrule the recogniser as to which of several calls it was."""
LATE_START_S = 0.12
"""The most by which a recogniser misses the start of a word."""
USUAL_HISS_S = 0.12
"""From the start of an "s" to the vowel after it."""
USUAL_ECHO_S = 0.12
"""The part of a sample call's length that is the room's echo: 0 to 0.3 s in simulated rooms."""
TWO_CALLS_S = 0.7
"""Two calls that overlap are over this long after the first vowel."""
SAME_ONSET_S = 0.2
"""Two calls nearer together than this are one, unless they are different players'. So is one player's within twice."""
SLACK_S = 0.06
"""The error of a word's edges."""


class NoCall(Enum):
    """Why a shout has given no phrase."""

    YET = auto()
    """Nothing has been made out so far."""
    HALF = auto()
    """The first of a call's two words has been heard."""
    TALK = auto()
    """It is plainly the start of a sentence."""


class PhraseFinder:
    """Listens to the shouts that the segmenter follows."""

    def __init__(
        self,
        audio: RingBuffer,
        activity: VoiceActivity,
        impacts: ImpactFinder,
        transcriber: Transcriber,
        speakers: SpeakerIdentifier,
    ) -> None:
        self.vocabulary = transcriber.vocabulary
        self._audio = audio
        self._activity = activity
        self._keywords = KeywordSpotter(transcriber, activity, impacts)
        self._impacts = impacts
        self._speakers = speakers
        self.done = -10.0
        """The position up to which the sound has been reported."""
        self._near_miss_end = -10.0

    def phrase(self, start: float, loud: list[float], earliest: float, *, complete: bool) -> Phrase | NoCall:
        """The first call since `start`. `loud` is where the shout's vowels are, and `complete` that it has paused."""
        words = self._words(start)
        if phrase := self._keywords.first_call(words, self.done):
            return self._as_sampled(phrase)
        others = sum(not self._keywords.nearly_a_call([word]) for word in words)
        near, long = others < min(len(words), 2), loud[-1] - loud[0] >= TWO_CALLS_S
        half = bool(words) and self.vocabulary.is_half_a_call(words[-1].text)
        talk = len(words) > 1 and not near and (long or len(words) > 2 or not self._speakers.voices.words)
        short = complete and not half and (near or len(words) <= 2)
        phrase = self._second_look(words, start) if short else None
        if phrase is None and (talk or ((complete or long) and not half)):
            phrase = self._like_samples(words, start, loud, earliest, complete=complete)
        if phrase is None and short and self._keywords.nearly_a_call(words) and len(words) <= 2:
            self._near_miss_end = loud[-1]
        return phrase or (NoCall.HALF if half else NoCall.TALK if talk else NoCall.YET)

    def early_due(self, vowel: float) -> float:
        """When the shortest call would be over, if its first vowel starts at `vowel`.

        Never, unless there are samples of every call, as one with none could be taken for another.
        """
        voices = self._speakers.voices
        words = [word for word in self.vocabulary.first_words if not self.vocabulary.is_half_a_call(word)]
        if not words or not set(words) <= set(voices.words):
            return inf
        return vowel + min(self._spoken_s(word) - USUAL_HISS_S * is_hissed(word) for word in words)

    def early_phrase(self, loud: list[float], earliest: float) -> Phrase | None:
        """The first call of a shout that has not paused yet, if the samples leave no doubt that it is a whole call.

        The sound must be going on only because other players are calling, or else be dying away.
        """
        now = self._audio.now
        onset, end = self.span(loud, earliest, now)
        match = self._speakers.voices.match(self._audio, onset.position)
        if not match or match.probability < EARLY or self.vocabulary.is_half_a_call(match.word):
            return None
        over = self.done <= match.onset <= now - self._spoken_s(match.word)
        dying = now - loud[-1] >= DYING_S and not self.vocabulary.may_grow((match.word,))
        whole = over and (dying or match.voices >= 1 + CALLED)
        return self._matched(match, (match.word,), earliest, end) if whole else None

    def grown(self, phrase: Phrase, start: float, complete: bool) -> Phrase:
        """A call with its second word, if that has come. Little else follows so closely, so it need not be clear."""
        for lenient in (False, True) if complete else (False,):
            again = self._keywords.first_call(self._words(start, lenient=lenient), self.done)
            if again and again.start < phrase.first_end and (len(again.call) > len(phrase.call) or again.next_call):
                return again if again.call[0] == phrase.call[0] else phrase
            if (complete and again is None) or (again and again.start < phrase.first_end and again.doubtful):
                phrase = replace(phrase, doubtful=True)
        return phrase

    def end_of(self, phrase: Phrase) -> float:
        """The position at which the phrase's sound ends."""
        vowels = self._activity.near_peak(SAME_SHOUT_DB, phrase.start, phrase.end) or [phrase.end]
        return find_end(self._audio, vowels[-1], phrase.next_call or self._audio.now)

    def may_have_missed_a_rival(self, onset: float) -> bool:
        """Whether a shout that was nearly a call, and so may have been the winner, came just before this one."""
        return self._near_miss_end > max(self.done, onset - MISSED_RIVAL_S)

    def close(self, phrase: Phrase) -> None:
        """Notes that the phrase has been reported for the last time, so that its sound is not listened to again."""
        self.done = phrase.end

    def span(self, vowels: list[float], earliest: float, latest: float, word: str = "") -> tuple[WordStart, float]:
        """Where the word that has these vowels starts and ends."""
        onset = find_onset(self._audio, vowels[0] - STEP_S, max(earliest, self.done - SLACK_S), hissed=is_hissed(word))
        return onset, max(onset.position + 0.1, find_end(self._audio, vowels[-1], latest))

    def _spoken_s(self, word: str) -> float:
        return self._speakers.voices.length_s(word) - USUAL_ECHO_S

    def _words(self, start: float, *, lenient: bool = False, slowed: float = 1.0) -> list[Word]:
        start = max(0.0, start, self.done - SLACK_S)
        return self._keywords.words(start, self._audio.now, lenient=lenient, slowed=slowed)

    def _second_look(self, words: list[Word], start: float) -> Phrase | None:
        """Asks the recogniser again: slowed, for a child; in the caller's own channel; and leniently under a slap."""
        slower = self._words(start, slowed=SLOWED)
        if phrase := self._keywords.first_call(slower, self.done):
            return self._as_sampled(phrase)
        start, now = max(0.0, start, self.done - SLACK_S), self._audio.now
        for sound in self._speakers.own_sounds(self._audio, start, now):
            if phrase := self._keywords.first_call(self._keywords.words_in(sound, start), self.done):
                return phrase
        slapping_game = len(self.vocabulary.phrases) == 1  # In the others, what seems a slap is a "p" or a laugh.
        if slapping_game and self._keywords.nearly_a_call(words + slower) and self._impacts.slaps(start, now):
            phrase = self._keywords.first_call(self._words(start, lenient=True), self.done)
        return phrase and replace(phrase, doubtful=True)

    def _as_sampled(self, phrase: Phrase) -> Phrase:
        """A child's own noise for the cow may sound to the recogniser like the dog's. The samples know better."""
        voices = self._speakers.voices
        if len(phrase.call) > 1 or len(voices.words) < 2 or phrase.call[0] not in voices.words:
            return phrase
        match = voices.match(self._audio, phrase.start)
        if not match or match.probability < OWN_NOISE or match.word == phrase.call[0]:
            return phrase
        return replace(phrase, call=self.vocabulary.likeliest_call(match.word, ()), doubtful=True)

    def _like_samples(
        self, words: list[Word], start: float, loud: list[float], earliest: float, *, complete: bool
    ) -> Phrase | None:
        """A shout that starts like the players' sample calls, whatever the recogniser made of it."""
        onset, end = self.span(loud, earliest, self._audio.now)
        match = self._speakers.voices.match(self._audio, onset.position)
        if not match or match.onset < self.done - SAME_ONSET_S:
            return None
        lone = complete and len(words) < 2 and loud[-1] - loud[0] < TWO_CALLS_S
        if match.probability < (LONE_SHOUT if lone else LIKE_SAMPLES):
            if lone and match.probability >= NEAR_MISS:
                self._near_miss_end = loud[-1]
            return None
        said: set[str] = set()
        syllables = self._activity.vowels(SAME_SHOUT_DB, match.onset, self._audio.now)
        if complete and syllables > 1 and self.vocabulary.may_grow((match.word,)):
            said = {word.text for word in self._words(start, lenient=True)}
            if match.level and 2 <= len(words) <= 3 and not self._keywords.nearly_a_call(words[1:]):
                said = set(self.vocabulary.words)  # Two who call "snap pot" together make mush of the second word.
        return self._matched(match, self.vocabulary.likeliest_call(match.word, said), earliest, end)

    def _matched(self, match: Match, call: tuple[str, ...], earliest: float, end: float) -> Phrase:
        begin, usual_end = max(match.onset, earliest), match.onset + self._speakers.voices.length_s(match.word)
        first_end = min(self._audio.now, max(begin + LATE_START_S, min(end, usual_end)))
        return Phrase(call, begin, first_end, max(end, first_end) if call[1:] else first_end, DOUBTFUL, doubtful=True)
