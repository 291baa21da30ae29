"""Finds the calls in a shout: the right words, with no other speech around them."""

from dataclasses import dataclass, replace
from itertools import pairwise

from snapref.hearing.frontend.impacts import ImpactFinder
from snapref.hearing.frontend.ring_buffer import RATE, STEP_S
from snapref.hearing.frontend.spectra import is_chime
from snapref.hearing.frontend.vad import VoiceActivity
from snapref.hearing.words.engine import Word
from snapref.hearing.words.transcriber import Transcriber
from snapref.hearing.words.vocabulary import is_one_syllable, rhymes
from snapref.sound import Samples

STANDS_OUT_DB = 10.0
"""Speech this much softer than a call is the background, not the rest of a sentence."""
SAME_SHOUT_DB = 20.0
"""A word this much softer than the loudest may still be part of the shout."""
SENTENCE_GAP_S = 0.22
"""Voices nearer together than this are one sentence."""
SENTENCE_S = 0.6
"""How far a sentence is followed from a call, in search of a word as loud."""
THUD_S = 0.16
"""How long a slapped table may pass for a voice."""
STRAY_VOICE_S = 0.07
"""Other speech beside a call is let pass up to this length, which is less than a syllable."""
WORD_SLACK_S = 0.04
"""The error of a recogniser's times."""
BETWEEN_WORDS_S = 0.6
"""The longest pause inside a call of two words."""
SECOND_WORD_DB = 12.0
"""A "pot" this much softer than its "snap" is somebody else talking."""
LONGEST_WORD_S = 1.3
RUN_ON_S = 0.26
"""The vowel of "shot" has swelled this long after the "p" of "snapshot"."""
CONSONANT_S = 0.07
"""A break in the voice that is this long divides two syllables."""
HIDDEN_WORD_S = 0.12
"""A call that starts this soon after a word covers the place of any next word."""


@dataclass(frozen=True)
class Phrase:
    """A call's words, with their positions."""

    call: tuple[str, ...]
    start: float
    first_end: float
    """The end of the first word."""
    end: float
    confidence: float
    next_call: float | None = None
    """Where another call starts after it."""
    doubtful: bool = False
    """Made out only by its likeness to sample calls, on a lenient look, or with its second word drowned."""
    guessed: bool = False
    """Other calls hid so much of it that nobody is named."""


class KeywordSpotter:
    """Picks from the recogniser's words those that were shouted as calls, and not said in passing."""

    def __init__(self, transcriber: Transcriber, activity: VoiceActivity, impacts: ImpactFinder) -> None:
        self.vocabulary = transcriber.vocabulary
        self._transcriber = transcriber
        self._impacts = impacts
        self._activity = activity
        self._near = set(self.vocabulary.near_words())

    def words(self, start: float, end: float, *, lenient: bool = False, slowed: float = 1.0) -> list[Word]:
        """The voiced words between two positions. Slowing the sound makes a child's voice more like an adult's."""
        return self.words_in(self._impacts.without_slaps(start, end), start, lenient=lenient, slowed=slowed)

    def words_in(self, sound: Samples, start: float, *, lenient: bool = False, slowed: float = 1.0) -> list[Word]:
        """Like `words`, in other sound than the mix, which begins at the position `start`."""
        end = start + len(sound) / RATE
        placed = self._transcriber.words(sound, start, lenient=lenient, slowed=slowed)
        faintest = self._activity.peak(start, end) - SAME_SHOUT_DB
        return [
            word
            for word in placed
            if self._level(word) > faintest
            and not is_chime(sound[round((word.start - start) * RATE) : round((word.end - start) * RATE)])
        ]

    def nearly_a_call(self, words: list[Word]) -> bool:
        """Whether any of the words is a call word, or differs from one in a single sound."""
        return any(word.text in self._near or word.text in self.vocabulary.words for word in words)

    def first_call(self, words: list[Word], after: float) -> Phrase | None:
        """The first call that stands on its own, or among other calls. All up to `after` has been dealt with."""
        phrases = self._phrases(words)
        spans = [(word.start, word.end) for word in words if word.text in self.vocabulary.words]
        spans += [  # The end of a second caller's "snap" is heard as "nap".
            (word.start, word.end)
            for called, word in pairwise(words)
            if called.text in self.vocabulary.first_words and word.text in self._near and rhymes(word.text, called.text)
        ]
        for phrase, following in zip(phrases, [*phrases[1:], None], strict=False):
            # What looked like a call before this one, and was none, is other speech.
            own = [span for span in spans if span[0] >= phrase.start or span[0] < after + BETWEEN_WORDS_S / 2]
            if phrase.first_end > after and self._stands_alone(phrase, own, after):
                phrase = self._before(phrase, following) if following else phrase
                return replace(phrase, doubtful=True) if self._runs_on(phrase, words) else phrase
        return None

    def _runs_on(self, phrase: Phrase, words: list[Word]) -> bool:
        """Whether a softer syllable follows at once, as in "snapshot", so that the call may be part of another word."""
        others = (word for word in words if word.text not in self.vocabulary.words)
        if any(-WORD_SLACK_S <= word.start - phrase.end <= HIDDEN_WORD_S for word in others):
            return True
        later, activity = phrase.end + RUN_ON_S, self._activity
        faintest = activity.peak(phrase.start, phrase.end) - SAME_SHOUT_DB
        voiced = activity.louder_than(faintest, phrase.start, phrase.first_end)
        breaks = [at for before, at in pairwise(voiced) if at - before > CONSONANT_S + STEP_S]
        if breaks and is_one_syllable(phrase.call[0]) and voiced[-1] - breaks[-1] > STRAY_VOICE_S:
            return not self._impacts.slaps(phrase.start - THUD_S, later)
        voiced_s = len(activity.louder_than(faintest, phrase.end + WORD_SLACK_S, later)) * STEP_S
        extra_vowel = activity.vowels(SAME_SHOUT_DB, phrase.start, later) > len(phrase.call)
        return voiced_s > STRAY_VOICE_S and extra_vowel and not self._impacts.slaps(phrase.start, later)

    def _before(self, phrase: Phrase, following: Phrase) -> Phrase:
        """In "snap, snap pot", the first player has probably said "pot" too; surely so if there is a vowel to spare."""
        hidden = self.vocabulary.may_grow(phrase.call) and following.start - phrase.end < HIDDEN_WORD_S
        if not hidden or following.call[:-1] != phrase.call:
            return replace(phrase, next_call=following.start, doubtful=hidden)
        vowels = self._activity.vowels(SAME_SHOUT_DB, phrase.start, following.start + 2 * WORD_SLACK_S)
        return replace(phrase, call=following.call, next_call=following.start, guessed=vowels <= len(phrase.call))

    def _phrases(self, words: list[Word]) -> list[Phrase]:
        phrases, place = [], 0
        while place < len(words):
            run = words[place : place + 1]
            for word in words[place + 1 :]:
                if (
                    word.start - run[-1].end > BETWEEN_WORDS_S
                    or self._level(word) < self._level(run[0]) - SECOND_WORD_DB
                ):
                    break
                run.append(word)
            call = self.vocabulary.longest_call([word.text for word in run])
            used = run[: len(call)]
            if call and all(word.end - word.start <= LONGEST_WORD_S for word in used):
                confidence = min(word.confidence for word in used)
                phrases.append(Phrase(call, used[0].start, used[0].end, used[-1].end, confidence))
            place += max(1, len(call))
        return phrases

    def _level(self, word: Word) -> float:
        return self._activity.peak(word.start, word.end)

    def _stands_alone(self, phrase: Phrase, spans: list[tuple[float, float]], after: float) -> bool:
        start, end = max(after, phrase.start - SENTENCE_S), phrase.end + SENTENCE_S
        peak = self._activity.peak(phrase.start, phrase.end)
        voiced = self._activity.louder_than(peak - SAME_SHOUT_DB, start, end)
        first = _reach(phrase.start, [at for at in reversed(voiced) if at < phrase.start])
        last = _reach(phrase.end, [at for at in voiced if at > phrase.end])
        thuds = [(at, at + THUD_S) for at in self._impacts.slaps(start, min(end, phrase.end + THUD_S))]
        stray = [
            at
            for at in self._activity.louder_than(peak - STANDS_OUT_DB, start, end)
            if first <= at <= last
            and not any(a - WORD_SLACK_S <= at - STEP_S <= b + WORD_SLACK_S for a, b in spans + thuds)
        ]
        return len(stray) * STEP_S <= STRAY_VOICE_S


def _reach(edge: float, voiced: list[float]) -> float:
    """How far speech goes on from the edge of a word without a break."""
    for at in voiced:
        if abs(at - edge) > SENTENCE_GAP_S:
            break
        edge = at
    return edge
