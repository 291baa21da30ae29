"""Follows each shout from its first sound, and decides when there is enough of it to report."""

from collections import deque
from dataclasses import dataclass, field, replace

from snapref.hearing.callers import Callers
from snapref.hearing.edges import LOOK_BACK_S, find_end, find_onset
from snapref.hearing.engine import Word
from snapref.hearing.phrases import SAME_SHOUT_DB, STANDS_OUT_DB, Phrase, PhraseFinder
from snapref.hearing.reports import HeardCall
from snapref.hearing.track import STEP_S, Track
from snapref.hearing.transcriber import Transcriber
from snapref.hearing.voices import CLOSE, Caller
from snapref.hearing.voicing import NO_VOICE, Voicing

PAUSE_S = 0.24
"""With no voice for this long, a shout is over. The words of a sentence follow one another sooner."""
DIP_S = 0.06
"""The least break between two vowels."""
PATIENCE_S = 0.42
"""After the first vowel of a shout that goes on, when it is first listened to."""
RETRY_S = 0.24
LONGEST_SHOUT_S = 1.5
"""From the first vowel. With no call in it by then, it is talk."""
SECOND_WORD_S = 0.46
"""How long after the end of "snap" a "pot" may start."""
SLOWED = 1.2
"""A child's voice is about this much higher in all its resonances than an adult's."""
DOUBTFUL = 0.5
"""The confidence of a call that was made out only on a lenient hearing."""
MISSED_RIVAL_S = 0.7
"""When a shout that was nearly a call came this soon before a call, that may have been the winner."""
SAME_ONSET_S = 0.2
OVERLAP_SIGMA_S = 0.03
_LEAD_S = LOOK_BACK_S + 3 * STEP_S
_QUIET_S = 0.08


@dataclass
class _Shout:
    begin: float
    due: float | None = None
    """When to look at it again, even if it has not paused."""
    heard_to: float = 0.0
    """The last voiced sound that `phrase` takes account of."""
    phrase: Phrase | None = None
    promised: list[HeardCall] = field(default_factory=list)


class CallFinder:
    def __init__(self, track: Track, voicing: Voicing, transcriber: Transcriber, callers: Callers) -> None:
        self.until = 0.0
        """The position before which no new call can start."""
        self._track = track
        self._voicing = voicing
        self._phrases = PhraseFinder(transcriber, track, voicing)
        self._callers = callers
        self._shout: _Shout | None = None
        self._call_end = self._talk_end = self._near_miss = self._last_impact = -10.0
        self._stir_began = 0.0
        self._reported: deque[HeardCall] = deque(maxlen=4)

    def step(self, last_impact: float) -> list[HeardCall]:
        now = self._track.now
        self._last_impact = last_impact
        if now - self._voicing.stirred > _QUIET_S:
            self._stir_began = now - 2 * STEP_S
        if self._shout is None and self._voicing.latest > NO_VOICE:
            self._begin(now)
        calls = self._follow(self._shout) if self._shout else []
        if self._shout is None:
            self.until = max(self.until, now - _LEAD_S, self._stir_began)
        elif self._shout.promised:
            self.until = max(self.until, self._shout.phrase.first_end - SAME_ONSET_S if self._shout.phrase else 0)
        return calls

    def finish(self) -> list[HeardCall]:
        """Settles what is open, as the sound has stopped."""
        calls = []
        while self._shout:
            calls += self._examine(self._shout, paused=True, last_chance=True)
        self.until = self._stir_began = self._track.now
        return calls

    def _begin(self, now: float) -> None:
        """A voice starts a shout, unless it only carries on some talk."""
        talking = now - self._talk_end < PAUSE_S
        if talking and self._voicing.latest < self._voicing.peak(now - 0.5, now - 0.08) + STANDS_OUT_DB:
            if self._voicing.latest > self._voicing.peak(now - 0.5, now) - STANDS_OUT_DB:
                self._talk_end = now
        else:
            self._shout = _Shout(now - 2 * STEP_S)

    def _loud(self, shout: _Shout, within_db: float) -> list[float]:
        now = self._track.now
        return self._voicing.louder_than(self._voicing.peak(shout.begin, now) - within_db, shout.begin, now)

    def _follow(self, shout: _Shout) -> list[HeardCall]:
        now, loud = self._track.now, self._loud(shout, STANDS_OUT_DB)
        voiced = self._loud(shout, SAME_SHOUT_DB)[-1] if shout.promised else loud[-1]
        paused = now - voiced >= PAUSE_S
        vowel_end = next((a for a, b in zip(loud, [*loud[1:], now], strict=True) if b - a > DIP_S), now)
        due = max(shout.due or 0, min(vowel_end + PATIENCE_S, loud[0] + LONGEST_SHOUT_S))
        if now >= due or (paused and voiced > shout.heard_to):
            overdue = now - loud[0] > LONGEST_SHOUT_S + (1.0 if shout.phrase else 0.0)
            return self._examine(shout, paused=paused, last_chance=overdue or now - shout.begin > 3.5)
        return []

    def _examine(self, shout: _Shout, *, paused: bool, last_chance: bool) -> list[HeardCall]:
        now, voiced = self._track.now, self._loud(shout, SAME_SHOUT_DB)[-1]
        if voiced > shout.heard_to + 2 * STEP_S or not shout.promised:
            phrase = self._listen(shout, paused=paused)
            if not shout.promised or (phrase and shout.phrase and phrase.start < shout.phrase.first_end):
                shout.phrase = phrase
        shout.heard_to, shout.due = voiced, now + RETRY_S
        phrase = shout.phrase
        if phrase is None:
            if paused or last_chance:
                self._shout, self._talk_end = None, self._loud(shout, STANDS_OUT_DB)[-1]
            return []
        if not (paused or last_chance or now - phrase.end >= PAUSE_S):
            return []
        end = self._end_of(phrase)
        calls = shout.promised or self._name(phrase)
        calls = [replace(call, words=" ".join(phrase.call), end=max(call.t, self._track.time(end))) for call in calls]
        if calls and not last_chance and self._may_grow(shout, phrase, end, paused=paused):
            first_report, shout.promised = not shout.promised, calls
            return [replace(call, may_grow=True) for call in calls] if first_report else []
        self._reported.extend(calls)
        self._call_end = max(phrase.end, shout.begin + STEP_S)
        more = self._voicing.louder_than(self._voicing.peak(shout.begin, now) - SAME_SHOUT_DB, end + DIP_S, now)
        self._shout = (
            _Shout(max(more[0] - STEP_S, self._call_end)) if more and more[-1] > self._call_end + STEP_S else None
        )
        return calls

    def _may_grow(self, shout: _Shout, phrase: Phrase, end: float, *, paused: bool) -> bool:
        """Whether a second word may yet come, or is being said. If so, sets when to look again."""
        now = self._track.now
        if phrase.next_call or not self._phrases.vocabulary.may_grow(phrase.call):
            return False
        if now < end + SECOND_WORD_S:
            shout.due = end + SECOND_WORD_S
            return True
        return not paused and now < end + SECOND_WORD_S + 0.6

    def _listen(self, shout: _Shout, *, paused: bool) -> Phrase | None:
        now, loud = self._track.now, self._loud(shout, STANDS_OUT_DB)
        start = max(0.0, self._call_end - DIP_S, loud[0] - _LEAD_S)
        if len(loud) < 2:
            return None
        words = self._phrases.words(start, now)
        phrase = self._phrases.first_call(words, self._call_end)
        if phrase or not paused or shout.promised:
            return phrase
        slower = self._phrases.words(start, now, slowed=SLOWED)
        phrase = self._phrases.first_call(slower, self._call_end) or self._second_opinion(words + slower, start, loud)
        if phrase is None and self._phrases.nearly_a_call(words) and len(words) <= 2:
            self._near_miss = loud[-1]
        return phrase

    def _second_opinion(self, words: list[Word], start: float, loud: list[float]) -> Phrase | None:
        """A call that a slap or a second voice has blurred, or that is just like the player's own sample calls."""
        now = self._track.now
        slapped = loud[0] - LOOK_BACK_S < self._last_impact < loud[-1] and False
        onset, end = (
            find_onset(self._track, loud[0] - STEP_S, self.until).position,
            find_end(self._track, loud[-1], now),
        )
        verdicts = {word: self._callers.judge(self._track, word, onset, end) for word in self._callers.known_words}
        word = min(verdicts, key=lambda each: verdicts[each].misfit, default=None)
        familiar = word is not None and verdicts[word].misfit < CLOSE
        if word and familiar and len(verdicts[word].callers) > 1 and self._phrases.vocabulary.longest_call([word]):
            return Phrase((word,), onset, end, end, DOUBTFUL)
        if slapped or familiar:
            phrase = self._phrases.first_call(self._phrases.words(start, now, lenient=True), self._call_end)
            return phrase and replace(phrase, confidence=DOUBTFUL)
        return None

    def _vowels(self, start: float, end: float) -> list[float]:
        return self._voicing.louder_than(self._voicing.peak(start, end) - 15, start, end) or [end]

    def _end_of(self, phrase: Phrase) -> float:
        last = self._voicing.louder_than(
            self._voicing.peak(phrase.start, phrase.end) - SAME_SHOUT_DB, phrase.start, phrase.end
        )
        return find_end(self._track, last[-1] if last else phrase.end, phrase.next_call or self._track.now)

    def _name(self, phrase: Phrase) -> list[HeardCall]:
        """One call for each voice in the phrase."""
        vowels = self._vowels(max(phrase.start, self._call_end), phrase.first_end)
        onset = find_onset(self._track, vowels[0] - STEP_S, max(self.until, self._call_end - 0.1))
        start = onset.position
        end = max(start + 0.1, find_end(self._track, vowels[-1], phrase.first_end + 0.05))
        follows = start < self._call_end + DIP_S
        callers = self._callers.judge(self._track, phrase.call[0], start, end, alone=follows).callers
        if start - self._near_miss < MISSED_RIVAL_S and self._near_miss > self._call_end:
            callers = (Caller(),)
        crowded = follows or (phrase.next_call is not None and phrase.next_call < end + DIP_S)
        self._callers.remember(self._track, phrase.call[0], start, end, mixed=crowded or len(callers) > 1)
        words, time = " ".join(phrase.call), self._track.time
        calls = [
            HeardCall(
                time(start + each.delay),
                time(end),
                words,
                phrase.confidence,
                each.player,
                each.voices,
                max(onset.sigma_s, OVERLAP_SIGMA_S if each.delay else 0),
            )
            for each in callers
        ]
        return [call for call in calls if not any(_same(call, earlier) for earlier in self._reported)]


def _same(call: HeardCall, earlier: HeardCall) -> bool:
    """A second voice that was found inside one call may then be recognised by itself."""
    return (
        call.words == earlier.words and abs(call.t - earlier.t) < SAME_ONSET_S and call.player in (None, earlier.player)
    )
