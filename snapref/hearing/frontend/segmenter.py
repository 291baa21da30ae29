"""Follows each shout from its first sound, and decides when there is enough of it to report."""

from dataclasses import dataclass, field, replace

from snapref.hearing.call_builder import CallBuilder, after_leaders
from snapref.hearing.frontend.endpoints import LOOK_BACK_S
from snapref.hearing.frontend.ring_buffer import STEP_S, RingBuffer
from snapref.hearing.frontend.vad import NO_VOICE, VoiceActivity
from snapref.hearing.phrase_finder import NoCall, PhraseFinder
from snapref.hearing.reports import DOUBTFUL, HeardCall
from snapref.hearing.words.keywords import SAME_SHOUT_DB, STANDS_OUT_DB, Phrase

PAUSE_S = 0.24
"""With no voice for this long, a shout is over. The words of a sentence follow one another sooner.

At 0.2 s, the consonants in the middle of "snapback" passed for a pause.
"""
DIP_S = 0.06
"""The least break between two vowels."""
NEW_VOWEL_DB = 6.0
"""A voice that swells by less after a call is only the end of that call."""
AFTERMATH_DB = 15.0
"""What is this much softer than a voice just before it is a breath or a last consonant."""
PATIENCE_S = 0.4
"""After the first vowel of a shout that goes on, when it is first listened to."""
RETRY_S = 0.24
"""Between two looks at a shout that goes on. Each look runs the recogniser."""
MURMUR_S = 0.42
"""How long after a word a soft voice is given to turn into a sentence."""
LONGEST_SHOUT_S = 1.5
"""From the first vowel. With no call in it by then, it is talk."""
LONGEST_WAIT_S = 3.0
"""From the start of a shout, when it is settled whatever is going on."""
SECOND_WORD_S = 0.46
"""How long after the end of "snap" a "pot" may start."""
SECOND_WORD_LASTS_S = 0.6
"""The longest "pot"."""
EARLY_LOOKS, EARLY_RETRY_S = 7, 0.06
"""How often, and how far apart, a shout that outlasts one call is searched for an early phrase."""
CLOSE_BEHIND_S = 0.15
"""An early report holds the calls that start this soon after the first."""
_LEAD_S = LOOK_BACK_S + 4 * STEP_S
_QUIET_S = 0.1
_SLACK_S = STEP_S / 2


@dataclass
class _Shout:
    begin: float
    earliest: float
    """None of its calls can start before this."""
    due: float = 0.0
    """When to look at it again, even if it has not paused."""
    heard_to: float = 0.0
    """The last voiced sound that `phrase` takes account of."""
    unfinished: bool = False
    """It had not paused when it was last listened to."""
    phrase: Phrase | None = None
    told: list[HeardCall] = field(default_factory=list)
    """Reported already, as calls that may grow."""
    early_looks: int = 0
    early: Phrase | None = None
    """The phrase whose first calls were told before the shout had paused."""
    grows_until: float | None = None
    """Where a second word would be over, once one is being waited for."""

    @property
    def growing(self) -> bool:
        """Whether its first word has been reported, and a second is being waited for."""
        return self.grows_until is not None

    def second_word_end(self, first_end: float) -> float:
        """Where a second word would be over. It stays put once one is being waited for."""
        return self.grows_until or first_end + SECOND_WORD_S + SECOND_WORD_LASTS_S

    def tell(self, calls: list[HeardCall]) -> list[HeardCall]:
        """Takes all of its calls so far, and returns the new and the no longer doubtful, as calls that may grow."""
        surer = [new for new, old in zip(calls, self.told, strict=False) if old.confidence <= DOUBTFUL < new.confidence]
        news, self.told = surer + calls[len(self.told) :], calls
        return [replace(call, may_grow=True) for call in news]


class ShoutSegmenter:
    """Cuts the sound into shouts, has each made into calls, and says up to where no call is still to come."""

    def __init__(self, audio: RingBuffer, activity: VoiceActivity, phrases: PhraseFinder, builder: CallBuilder) -> None:
        self.until = 0.0
        """The position before which no new call can start."""
        self._audio = audio
        self._activity = activity
        self._phrases = phrases
        self._builder = builder
        self._shout: _Shout | None = None
        self._talk_end = self._settled = -10.0
        self._sound_began = 0.0

    def step(self) -> list[HeardCall]:
        """The calls that can be reported after the latest step."""
        now = self._audio.now
        if now - self._activity.last_sound > _QUIET_S:
            self._sound_began = now - 2 * STEP_S
        if self._shout is None and self._activity.latest > NO_VOICE:
            self._begin(now)
        calls = self._follow(self._shout) if self._shout else []
        if self._shout is None:
            self.until = max(self.until, now - _LEAD_S, self._sound_began)
        return calls

    def finish(self) -> list[HeardCall]:
        """Settles what is open, as the sound has stopped."""
        calls = []
        while self._shout:
            calls += self._examine(self._shout, paused=True, last_chance=True)
        self.until = self._sound_began = self._audio.now
        return calls

    def _begin(self, now: float) -> None:
        """A voice starts a shout, unless it only carries on some talk."""
        level, recent = self._activity.latest, self._activity.peak(now - 0.5, now - 5 * STEP_S)
        if now - self._talk_end < PAUSE_S and level < recent + STANDS_OUT_DB:
            self._talk_end = now if level > recent - STANDS_OUT_DB else self._talk_end
        elif level > recent - AFTERMATH_DB:
            self._shout = _Shout(max(now - 5 * STEP_S, self._settled), self.until)

    def _voiced(self, shout: _Shout, within_db: float) -> list[float]:
        return self._activity.near_peak(within_db, shout.begin, self._audio.now) or [shout.begin]

    def _follow(self, shout: _Shout) -> list[HeardCall]:
        now, loud = self._audio.now, self._voiced(shout, STANDS_OUT_DB)
        last = self._voiced(shout, SAME_SHOUT_DB)[-1] if shout.growing else loud[-1]
        paused = now - last >= PAUSE_S - _SLACK_S
        vowel_end = next((at for at, then in zip(loud, [*loud[1:], now], strict=True) if then - at > DIP_S), now)
        due = shout.due if shout.phrase else max(shout.due, min(vowel_end + PATIENCE_S, loud[0] + LONGEST_SHOUT_S))
        overdue = now - shout.begin > LONGEST_WAIT_S or (not shout.phrase and now - loud[0] >= LONGEST_SHOUT_S)
        if overdue or now >= due or (paused and (last > shout.heard_to or shout.unfinished)):
            return self._examine(shout, paused=paused, last_chance=overdue)
        if paused or shout.told or shout.early_looks == EARLY_LOOKS:
            return []
        early_due = self._phrases.early_due(loud[0]) + shout.early_looks * EARLY_RETRY_S
        return self._report_leaders(shout, loud) if now >= early_due else []

    def _report_leaders(self, shout: _Shout, loud: list[float]) -> list[HeardCall]:
        """A call need not wait for its echo, or for the losers of a race. One that cannot be named yet does wait."""
        shout.early_looks += 1
        early = self._phrases.early_phrase(loud, shout.earliest)
        calls = self._builder.calls(early, shout.begin, shout.earliest) if early else []
        if not calls or calls[0].player is None:
            return []
        self.until = max(self.until, self._audio.position(calls[0].t) + CLOSE_BEHIND_S)
        shout.early = early
        return shout.tell([call for call in calls if call.t < self._audio.time(self.until)])

    def _examine(self, shout: _Shout, *, paused: bool, last_chance: bool) -> list[HeardCall]:
        now = self._audio.now
        found = self._listen(shout, paused=paused)
        shout.due = now + RETRY_S
        if shout.early and _gives_way(found, shout.early, ended=paused or last_chance):
            found = shout.early
        if isinstance(found, NoCall):
            self._wait_or_drop(shout, found, paused=paused, last_chance=last_chance)
            return []
        phrase = shout.phrase = found
        end = self._phrases.end_of(phrase)
        if last_chance or self._is_over(shout, phrase, end, paused=paused):
            return self._report(shout, phrase, end, paused=paused, last_chance=last_chance)
        return []

    def _is_over(self, shout: _Shout, phrase: Phrase, end: float, *, paused: bool) -> bool:
        """Whether a call has ended, and no soft voice may yet make it the start of a sentence."""
        now = self._audio.now
        if not paused and (now - phrase.end < 2 * DIP_S or now - end < PAUSE_S / 2):
            return False
        murmur = self._voiced(shout, SAME_SHOUT_DB)[-1] > max(end + STEP_S, now - 2 * DIP_S)
        if murmur and now < end + MURMUR_S and not (shout.growing or phrase.next_call):
            shout.due = end + MURMUR_S
            return False
        return True

    def _report(self, shout: _Shout, phrase: Phrase, end: float, *, paused: bool, last_chance: bool) -> list[HeardCall]:
        now = self._audio.now
        calls = shout.told if shout.growing else self._calls(shout, phrase)
        calls = [replace(call, words=" ".join(phrase.call), end=max(call.t, self._audio.time(end))) for call in calls]
        if phrase.guessed and not shout.early:
            calls = [replace(call, player=None, voices=()) for call in calls[:1]]
        if phrase.doubtful or phrase.confidence <= DOUBTFUL:
            calls = [replace(call, confidence=min(call.confidence, DOUBTFUL)) for call in calls]
        if calls and not last_chance and self._may_grow(shout, phrase, end, paused=paused):
            self._await_second_word(shout, phrase, end, paused=paused)
            return shout.tell(calls)
        self._phrases.close(phrase)
        self._builder.close(phrase, calls)
        self._settled, self.until = now, max(self.until, min(phrase.end, now) - DIP_S)
        self._shout = self._next_shout(max(phrase.end, shout.begin + STEP_S), self._activity.peak(shout.begin, now))
        return calls

    def _calls(self, shout: _Shout, phrase: Phrase) -> list[HeardCall]:
        calls = self._builder.calls(phrase, shout.begin, shout.earliest)
        return after_leaders(shout.told, calls, self._audio.time(self.until))

    def _listen(self, shout: _Shout, *, paused: bool) -> Phrase | NoCall:
        loud, heard_before = self._voiced(shout, STANDS_OUT_DB), shout.heard_to
        shout.heard_to = self._voiced(shout, SAME_SHOUT_DB)[-1]
        if shout.grows_until and shout.phrase:
            if shout.heard_to <= heard_before + 2 * STEP_S and not shout.unfinished:
                return shout.phrase
            shout.unfinished = not paused
            complete = paused or self._audio.now >= shout.grows_until
            return self._phrases.grown(shout.phrase, shout.phrase.start - LOOK_BACK_S, complete)
        shout.phrase, shout.unfinished = None, not paused
        return (
            self._phrases.phrase(loud[0] - _LEAD_S, loud, shout.earliest, complete=paused)
            if len(loud) > 1
            else NoCall.YET
        )

    def _wait_or_drop(self, shout: _Shout, found: NoCall, *, paused: bool, last_chance: bool) -> None:
        now, last = self._audio.now, self._voiced(shout, STANDS_OUT_DB)[-1]
        if found is NoCall.HALF and not last_chance and now < last + SECOND_WORD_S + PAUSE_S:
            shout.due = last + SECOND_WORD_S + PAUSE_S
        elif paused or last_chance or found is NoCall.TALK:
            self._shout, self._talk_end, self._settled = None, last, now

    def _may_grow(self, shout: _Shout, phrase: Phrase, end: float, *, paused: bool) -> bool:
        """Whether a second word may yet come, or is being said."""
        if phrase.next_call or not self._phrases.vocabulary.may_grow(phrase.call):
            return False
        now = self._audio.now
        return now < end + SECOND_WORD_S or (not paused and now < shout.second_word_end(end))

    def _await_second_word(self, shout: _Shout, phrase: Phrase, end: float, *, paused: bool) -> None:
        """A miscall is ruled only when the watermark is well past it, so that moves on as far as it safely can."""
        shout.grows_until = shout.second_word_end(end)
        if self._audio.now < end + SECOND_WORD_S:
            shout.due = end + SECOND_WORD_S
        # Until the shout pauses, the end of the word may turn out to be the start of another call.
        word_end = phrase.end - DIP_S if paused else min(phrase.end, shout.heard_to) - _LEAD_S / 2
        self.until = max(self.until, word_end)

    def _next_shout(self, after: float, peak: float) -> _Shout | None:
        """Another vowel that has begun since a call."""
        now, lowest = self._audio.now, -NO_VOICE
        for place, level in enumerate(self._activity.levels(after - 2 * DIP_S, now).tolist()):
            at = after - 2 * DIP_S + place * STEP_S
            if at >= after and level > max(lowest + NEW_VOWEL_DB, peak - AFTERMATH_DB):
                return _Shout(at, self.until)
            lowest = min(lowest, level)
        if self._activity.latest > NO_VOICE:
            self._talk_end = now - PAUSE_S + DIP_S
        return None


def _gives_way(found: Phrase | NoCall, early: Phrase, *, ended: bool) -> bool:
    """Whether a call that was reported early must be settled as it stands, as the whole shout gave no more of it."""
    return (ended or found is NoCall.TALK) if isinstance(found, NoCall) else found.call[0] != early.call[0]
