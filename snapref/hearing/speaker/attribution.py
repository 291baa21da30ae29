"""Decides from the speaker model's scores who is named, who is level and who came later."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from snapref.hearing.speaker.model import Scores
from snapref.sound import Samples

NAMED = 0.8
"""The probability from which a caller is named. In hard races of held-out speakers, 3.5% get a wrong name."""
LEVEL = 0.6
"""The probability from which the first two callers are reported as level. Just below it, most real voices are not."""
USUAL_DOUBLING = 0.3
"""The odds of a dead heat that a player's own samples may be given. Through one microphone, 13% of voices have more."""
CALLED = 0.85
"""The probability from which a later voice is reported as a call."""
MIXED = 0.5
"""When the expected number of voices exceeds one by this, a call is not fit to be learned as a sample."""
ORDERED_S = 0.06
"""The least gap that the model can put in order. A later caller is never reported nearer to the first than this."""
UNLIKE_SAMPLES = 0.02
"""Of recognised calls that the model takes for no call, the share that is held to be in a voice it cannot judge."""


@dataclass(frozen=True)
class Caller:
    """One voice in a shout."""

    position: float
    sigma_s: float
    player: str | None = None
    """None when unsure."""
    voices: tuple[tuple[str, float], ...] = ()
    """Each player with the probability that it was they, likeliest first."""


@dataclass(frozen=True)
class Attribution:
    """The voices in a shout, the earliest first."""

    callers: tuple[Caller, ...]
    mixed: bool = False
    """There was more than one voice, or may well have been."""


def attribute(
    scores: Scores, sampled: Sequence[str], unsampled: Sequence[str], doubling: Callable[[int], float]
) -> Attribution:
    """The callers of a word that is known to have been called.

    `sampled` names the player of each of the scores' parts, and `unsampled` the others who may have called.
    `doubling` gives, for a part's place, the odds with which the model takes that voice alone for a dead heat.
    """
    unknown = scores.stranger + UNLIKE_SAMPLES * (1 - scores.any_call)
    total = float(scores.clear.sum() + scores.level.sum()) + unknown
    first, level = (scores.clear + scores.level) / total, scores.level / total
    everybody = [*sampled, *unsampled]

    def caller(delay_s: float, sigma_s: float, shares: Mapping[int, float], others: Sequence[str]) -> Caller:
        """Whatever probability the shares leave is spread over `others`."""
        odds = dict.fromkeys(everybody, 0.0) | {sampled[place]: float(share) for place, share in shares.items()}
        left = max(0.0, 1 - sum(odds.values()))
        for name in others:
            odds[name] += left / len(others)
        voices = tuple(sorted(odds.items(), key=lambda each: -each[1]))
        named = voices[0][1] >= NAMED and (voices[0][0] in sampled or len(sampled) > 1)
        return Caller(scores.onset + delay_s, sigma_s, voices[0][0] if named else None, voices)

    leaders = [int(first.argmax())]
    own = _with_dead_heats(first, level) if first.max() >= NAMED else first
    callers = [caller(0, scores.sigma_s, dict(enumerate(own)), unsampled or everybody)]
    if pair := _level_pair(level, doubling):
        leaders, callers = pair, []
        for place, partner in (pair, pair[::-1]):
            rivals = level * (np.arange(len(level)) != partner)
            shares = dict(enumerate(rivals / rivals.sum() * scores.called[place]))
            callers.append(caller(0, scores.sigma_s, shares, everybody))
    later = [place for place in np.argsort(scores.onsets).tolist() if place not in leaders]
    for place in (place for place in later if scores.called[place] >= CALLED):
        # If this voice was really the first, the later call is that of the one who was taken for the first.
        swapped = scores.clear[place] / total if len(leaders) == 1 else 0.0
        shares = {leaders[0]: swapped * scores.called[place], place: (1 - swapped) * scores.called[place]}
        delay_s = max(ORDERED_S, float(scores.onsets[place]))
        callers.append(caller(delay_s, max(scores.sigma_s, ORDERED_S / 2), shares, everybody))
    voices = float(scores.called.sum()) + scores.stranger
    return Attribution(tuple(callers), len(callers) > 1 or voices > 1 + MIXED)


def _level_pair(level: Samples, doubling: Callable[[int], float]) -> list[int]:
    """The places of the two parts that started together, if two did.

    A rough voice can sound like two by itself, so a dead heat with such a player needs that much longer odds.
    """
    pair: list[int] = np.argsort(-level)[:2].tolist()
    if len(pair) < 2 or level.sum() < LEVEL or level[pair[1]] < level.sum() / 5:
        return []
    odds_needed = LEVEL / (1 - LEVEL) * max(1, *(doubling(place) / USUAL_DOUBLING for place in pair))
    return pair if level.sum() >= odds_needed * (1 - level.sum()) else []


def _with_dead_heats(first: Samples, level: Samples) -> Samples:
    """Gives the likeliest first caller the whole of each dead heat that they may be in.

    Somebody may have been level with them, but that is no doubt that they called, which is all that a miscall needs.
    """
    is_leader = np.arange(len(first)) == first.argmax()
    rivals = level * ~is_leader
    shared = min(level[is_leader].sum(), rivals.sum())
    return np.asarray(first + shared * (is_leader - rivals / (rivals.sum() or 1)))
