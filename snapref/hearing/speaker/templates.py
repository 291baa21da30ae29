"""Who called, from the players' sample calls."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from snapref.hearing.speaker.dtw import Print, average, best_duet, misfits, opening_misfits

CLOSE, USUAL, FAIR, FAR = 3.3, 3.6, 4.2, 5.0
"""Misfits. Of adults' own calls two thirds are CLOSE and nine tenths FAIR; a stranger's is about FAR."""
STRANGER = 6.0
CLEAR_LEAD = (1.12, 1.3)
"""A voice is named when the next best misfits by this factor more: the first for a USUAL fit, the second for a FAR."""
TWO_VOICES = (0.88, 0.82)
"""Two prints always fit a little better than one. This much better, there were two voices."""
MAYBE_TWO_VOICES = 0.94
ONLY_ONE_LEAD = 1.4
"""Of two voices at once, neither gets such a lead."""
WELL_APART_S = 0.14
ORDERED_S, LEVEL_S = 0.1, 0.045
"""Two voices are in order from the first gap up, and level from the second down. In between, the caller is unknown."""
OPENING_S, OPENING_LEAD = 0.14, 1.12
"""A first caller is not named if somebody else fits the start of the sound this much better: there may be three."""
TAKES_USED = 6
"""The latest of each player and word, so that shouts from play take over from calmer samples."""
MOSTLY_HEARD = 0.6
"""A second voice is believed once this share of its word has been heard."""
_STYLES = 3
_DUET_STYLES = 6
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
    crowded: bool = False
    """There were two voices, or may have been."""

    @property
    def level(self) -> bool:
        """The two voices could not be put in order."""
        last = self.callers[-1]
        return self.crowded and not last.delay and (len(self.callers) > 1 or last.player is None)


class Voices:
    """Each player's takes of each word."""

    def __init__(self, players: Sequence[str]) -> None:
        """`players` are all who may call, with sample calls or without."""
        self._players = players
        self._takes: dict[str, dict[str, list[Print]]] = {}
        self._styles: dict[str, list[tuple[str, Print]]] = {}

    @property
    def words(self) -> list[str]:
        return [word for word, takes in self._takes.items() if any(takes.values())]

    def add(self, player: str, word: str, take: Print) -> None:
        self._takes.setdefault(word, {}).setdefault(player, []).append(take)
        self._styles.pop(word, None)

    def remove(self, player: str, word: str, take: Print) -> None:
        self._takes[word][player].remove(take)
        self._styles.pop(word, None)

    def judge(self, sound: Print, word: str, *, alone: bool = False) -> Verdict:
        """`alone` leaves out the search for a second voice."""
        styles = self._styles_of(word)
        if not styles:
            return Verdict()
        fits = misfits(sound, [style for _, style in styles])
        order = np.argsort(fits).tolist()
        by_player = {styles[place][0]: float(fits[place]) for place in reversed(order)}
        ranked = sorted((misfit, name) for name, misfit in by_player.items())
        best, likeliest = ranked[0]
        limit = STRANGER if set(self._players) <= set(by_player) else CLOSE
        sure = best < limit and (len(ranked) == 1 or ranked[1][0] > best * _for_fit(best, CLEAR_LEAD))
        single = Verdict((Caller(likeliest if sure else None, self._odds(ranked, limit)),), best)
        if alone or len(ranked) == 1:
            return single
        return self._one_or_two(sound, [styles[place] for place in order], ranked, single, limit)

    @staticmethod
    def _one_or_two(
        sound: Print, styles: list[tuple[str, Print]], ranked: list[tuple[float, str]], single: Verdict, limit: float
    ) -> Verdict:
        """Both lists have the best fit first. `single` is the verdict if there is one voice."""
        best, likeliest = ranked[0]
        names, prints = zip(*styles[:_DUET_STYLES], strict=True)
        duet = best_duet(sound, prints, list(combinations(range(len(names)), 2)))
        first, second = (names[voice] for voice in duet.voices)
        if first == second or duet.misfit >= best * MAYBE_TWO_VOICES:
            return single
        two = duet.misfit < min(best * _for_fit(duet.misfit, TWO_VOICES), limit) and duet.second_heard >= MOSTLY_HEARD
        gap, leader = (duet.gap + duet.loud_gap) / 2, Caller(first, ((first, 0.95),))
        ordered = gap >= ORDERED_S and duet.loud_gap >= ORDERED_S / 2
        if two and gap <= LEVEL_S and duet.loud_gap >= -ORDERED_S:
            return Verdict((leader, Caller(second, ((second, 0.95),))), duet.misfit, True)
        if not two and first == likeliest and ranked[1][0] > best * ONLY_ONE_LEAD:
            return single
        if ordered and _opens(sound, styles, first):
            if two:
                return Verdict((leader, Caller(second, ((second, 0.95),), gap)), duet.misfit, True)
            if min(duet.gap, duet.loud_gap) >= WELL_APART_S and duet.misfit < min(limit, FAIR):
                return Verdict((leader,), duet.misfit, True)
            if first == likeliest:
                return replace(single, crowded=duet.misfit < best * TWO_VOICES[0])
        return Verdict((Caller(None, ((first, 0.5), (second, 0.5))),), duet.misfit, True)

    def _styles_of(self, word: str) -> list[tuple[str, Print]]:
        if word not in self._styles:
            players = self._takes.get(word, {}).items()
            self._styles[word] = [(name, style) for name, takes in players for style in _styles(takes[-TAKES_USED:])]
        return self._styles[word]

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
        if np.median(leads(takes[one], takes[other]) + leads(takes[other], takes[one])) < CLEAR_LEAD[0]
    ]


def _opens(sound: Print, styles: list[tuple[str, Print]], player: str) -> bool:
    fits = opening_misfits(sound, [style for _, style in styles], OPENING_S)
    return bool(fits[[name == player for name, _ in styles]].min() < OPENING_LEAD * fits.min())


def _for_fit(misfit: float, limits: tuple[float, float]) -> float:
    return float(np.interp(misfit, (USUAL, FAR), limits))


def _styles(takes: Sequence[Print]) -> list[Print]:
    """The average of each way of calling, such as calm and shouted, the latest first."""
    groups: list[list[Print]] = []
    for take in reversed(takes):
        near = [float(misfits(take, group).min()) for group in groups]
        if near and (min(near) < FAIR or len(groups) == _STYLES):
            groups[near.index(min(near))].append(take)
        else:
            groups.append([take])
    return [average(group) for group in groups]
