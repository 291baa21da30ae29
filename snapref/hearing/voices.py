"""Who called, from the players' sample calls."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from snapref.hearing.prints import Duet, Print, average, best_duet, misfits

CLEAR_LEAD = 1.12
"""A voice is named when the next best misfits by this factor more."""
STRANGER = 3.3
"""A misfit that a player's own call seldom reaches."""
CLOSE = 2.2
"""A misfit that another person's voice seldom gets under."""
TWO_VOICES = 0.88
"""Two prints always fit a little better than one. This much better, there were two voices."""
MAYBE_TWO_VOICES = 0.925
ORDERED_S = 0.07
"""A smaller gap between overlapping voices is within the error of the fit."""
TAKES_USED = 6
"""The latest of each player and word, so that shouts from play take over from calmer samples."""
_DUET_PLAYERS = 4
_ODDS_SCALE = 0.04
"""A misfit larger by this share makes a voice e times less likely: a clear lead is then 20 to 1."""


@dataclass(frozen=True)
class Caller:
    player: str | None = None
    voices: tuple[tuple[str, float], ...] = ()
    delay: float = 0.0
    """Seconds after the start of the sound."""


@dataclass(frozen=True)
class Verdict:
    callers: tuple[Caller, ...] = (Caller(),)
    """The earliest first."""
    misfit: float = np.inf


class Voices:
    """Each player's takes of each word."""

    def __init__(self, players: Sequence[str]) -> None:
        """`players` are all who may call, with sample calls or without."""
        self._players = players
        self._takes: dict[str, dict[str, list[Print]]] = {}
        self._averages: dict[str, dict[str, Print]] = {}

    @property
    def words(self) -> list[str]:
        return [word for word, takes in self._takes.items() if any(takes.values())]

    def add(self, player: str, word: str, take: Print) -> None:
        self._takes.setdefault(word, {}).setdefault(player, []).append(take)
        self._averages.pop(word, None)

    def remove(self, player: str, word: str, take: Print) -> None:
        self._takes[word][player].remove(take)
        self._averages.pop(word, None)

    def judge(self, sound: Print, word: str, *, alone: bool = False) -> Verdict:
        """`alone` leaves out the search for a second voice."""
        prints = self._prints(word)
        if not prints:
            return Verdict()
        ranked = sorted(zip(misfits(sound, list(prints.values())).tolist(), prints, strict=True))
        best = ranked[0][0]
        limit = STRANGER if set(self._players) <= set(prints) else CLOSE
        sure = best < limit and (len(ranked) == 1 or ranked[1][0] > best * CLEAR_LEAD)
        if len(ranked) > 1 and not alone:
            names = [name for _, name in ranked[:_DUET_PLAYERS]]
            duet = best_duet(sound, [prints[name] for name in names])
            if duet.misfit < best * TWO_VOICES and duet.misfit < STRANGER:
                return Verdict(_two_callers(duet, names, named=duet.misfit < limit), duet.misfit)
            if duet.misfit < best * MAYBE_TWO_VOICES:
                return Verdict((Caller(None, tuple((names[voice], 0.5) for voice in duet.voices)),), best)
        return Verdict((Caller(ranked[0][1] if sure else None, self._odds(ranked, limit)),), best)

    def _prints(self, word: str) -> dict[str, Print]:
        if word not in self._averages:
            players = self._takes.get(word, {})
            self._averages[word] = {name: average(takes[-TAKES_USED:]) for name, takes in players.items() if takes}
        return self._averages[word]

    def _odds(self, ranked: list[tuple[float, str]], limit: float) -> tuple[tuple[str, float], ...]:
        """A voice that fits nobody well may be anybody's, and above all that of a player with no samples."""
        scale = _ODDS_SCALE * max(ranked[0][0], 1.0)
        weights = {name: float(np.exp((ranked[0][0] - misfit) / scale)) for misfit, name in ranked}
        others = [name for name in self._players if name not in weights] or list(weights)
        for name in others:
            weights[name] = weights.get(name, 0) + float(np.exp((ranked[0][0] - limit) / scale)) / len(others)
        total = sum(weights.values())
        return tuple(sorted(((name, weight / total) for name, weight in weights.items()), key=lambda each: -each[1]))


def alike_pairs(takes: Mapping[str, Sequence[Print]]) -> list[tuple[str, str]]:
    """The players whose takes fit one another's nearly as well as they fit their own."""

    def leads(own: Sequence[Print], other: Sequence[Print]) -> list[float]:
        to_own = (misfits(take, own)[np.arange(len(own)) != place].min(initial=CLOSE) for place, take in enumerate(own))
        return [float(misfits(take, other).min() / max(near, 1.0)) for take, near in zip(own, to_own, strict=True)]

    return [
        (one, other)
        for one, other in combinations([name for name in takes if takes[name]], 2)
        if np.median(leads(takes[one], takes[other]) + leads(takes[other], takes[one])) < CLEAR_LEAD
    ]


def _two_callers(duet: Duet, names: list[str], *, named: bool) -> tuple[Caller, Caller]:
    """They are put in order only if their starts and their loudest parts agree on it."""
    first, second = (0, 1) if duet.starts[0] <= duet.starts[1] else (1, 0)
    gap = duet.starts[second] - duet.starts[first]
    ordered = min(gap, duet.middles[second] - duet.middles[first]) >= ORDERED_S

    def caller(side: int, delay: float) -> Caller:
        name = names[duet.voices[side]]
        return Caller(name, ((name, 0.95),), delay) if named else Caller(delay=delay)

    return caller(first, 0.0), caller(second, gap if ordered else 0.0)
