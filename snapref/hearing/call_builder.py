"""Makes a call of each voice in a phrase."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from snapref.hearing.frontend.endpoints import LOOK_BACK_S, WordStart
from snapref.hearing.frontend.impacts import ImpactFinder
from snapref.hearing.frontend.ring_buffer import STEP_S, RingBuffer
from snapref.hearing.frontend.vad import VoiceActivity
from snapref.hearing.phrase_finder import LATE_START_S, SAME_ONSET_S, SLACK_S, PhraseFinder
from snapref.hearing.reports import DOUBTFUL, HeardCall
from snapref.hearing.speaker.attribution import Caller
from snapref.hearing.speaker.identify import SpeakerIdentifier
from snapref.hearing.words.keywords import SAME_SHOUT_DB, Phrase

VOWEL_DB = 15.0
"""Below a word's peak, where its vowel is taken to start and end."""
RIVAL_S = 0.6
"""How far before a word to look for a voice that the recogniser passed over."""


class CallBuilder:
    """Times and names the voices in a phrase, and never reports one voice's call twice."""

    def __init__(
        self,
        audio: RingBuffer,
        activity: VoiceActivity,
        impacts: ImpactFinder,
        phrases: PhraseFinder,
        speakers: SpeakerIdentifier,
    ) -> None:
        self._audio = audio
        self._activity = activity
        self._impacts = impacts
        self._phrases = phrases
        self._speakers = speakers
        self._reported: deque[HeardCall] = deque(maxlen=8)

    def calls(self, phrase: Phrase, shout_begin: float, earliest: float) -> list[HeardCall]:
        """One call for each voice in the phrase, none of them before the position `earliest`."""
        word, time = phrase.call[0], self._audio.time
        onset, end = self._first_word(phrase, earliest)
        follows = onset.position < self._phrases.done + SLACK_S
        vowels = self._activity.near_peak(SAME_SHOUT_DB, max(shout_begin, onset.position - RIVAL_S), end)
        start = onset.position
        if vowels and not follows and vowels[0] < onset.position + SLACK_S:
            start = min(start, self._phrases.span(vowels, earliest, end, word)[0].position)
        attribution = self._speakers.callers(self._audio, word, onset, end, start)
        first, *later = attribution.callers
        if self._phrases.may_have_missed_a_rival(first.position):
            first, later = Caller(first.position, first.sigma_s), []
        if phrase.next_call:  # That call is reported in its turn, with its own words.
            later = [each for each in later if each.position < max(first.position + STEP_S, phrase.next_call - 0.15)]
        overlapped = phrase.next_call is not None and phrase.next_call < end - SLACK_S
        position = max(first.position, earliest)
        self._speakers.remember(self._audio, word, position, end, mixed=follows or overlapped or attribution.mixed)
        # What comes straight after a call may be the rest of the same word.
        confidence = min(phrase.confidence, DOUBTFUL) if follows else phrase.confidence

        def call(caller: Caller) -> HeardCall:
            t, words = time(caller.position - first.position + position), " ".join(phrase.call)
            return HeardCall(t, time(end), words, confidence, caller.player, caller.voices, caller.sigma_s)

        return [each for each in map(call, [first, *later]) if not any(_same(each, old) for old in self._reported)]

    def close(self, phrase: Phrase, calls: list[HeardCall]) -> None:
        """Notes that the phrase has been reported for the last time, as these calls."""
        self._reported.extend(calls)
        if calls:
            self._speakers.voices.follow_directions(self._audio, phrase.call[0], self._audio.position(calls[0].t))

    def _first_word(self, phrase: Phrase, earliest: float) -> tuple[WordStart, float]:
        start, end = max(phrase.start, self._phrases.done), phrase.first_end
        vowels = self._activity.near_peak(VOWEL_DB, start, end) or [end]
        after_slap = any(at < phrase.start - SLACK_S for at in self._impacts.slaps(phrase.start - LOOK_BACK_S, end))
        earliest = max(earliest, phrase.start - (0 if after_slap else LATE_START_S))
        return self._phrases.span(vowels, earliest, phrase.first_end + SLACK_S, phrase.call[0])


def after_leaders(leaders: Sequence[HeardCall], calls: Sequence[HeardCall], since_t: float) -> list[HeardCall]:
    """A shout's calls that were reported early, and those of its whole sound that are new and start from `since_t`.

    The early ones keep their times and names, and take the confidence that the whole sound gives the first of them.
    """
    if not leaders:
        return list(calls)
    confidence = next((call.confidence for call in calls if _same(call, leaders[0])), DOUBTFUL)
    later = [call for call in calls if call.t >= since_t and not any(_same(call, leader) for leader in leaders)]
    return [replace(call, confidence=confidence) for call in leaders] + later


def _same(call: HeardCall, earlier: HeardCall) -> bool:
    """A second voice that was found inside one call may then be recognised by itself."""
    apart_s, one_player = abs(call.t - earlier.t), call.player is not None and call.player == earlier.player
    near = apart_s < SAME_ONSET_S * (1 + one_player) and (one_player or None in (call.player, earlier.player))
    return near and call.words.split()[0] == earlier.words.split()[0]
