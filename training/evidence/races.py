"""Races: who claims, when, and with which words or hand."""

from collections.abc import Sequence
from typing import NamedTuple

from snapref.rules import Call, Claim, Game, Match, Slap
from training.evidence.layout import Player
from training.evidence.options import Options
from training.evidence.record import Record, Shout
from training.evidence.tabletop import Tabletop

WORD_S = 0.42
"""How long one shouted word lasts."""
_JOINS_A_RACE = 0.55
_JOINS_A_MISCALL = 0.1
_LAST_STRAGGLER_S = 0.7  # after the first claim: well within the race, so that the slower players lose nothing
_LEVEL_CALLS_S = 0.025
# The least and the mean time between claims that are not level. Between level and the least, the truth is a coin toss.
_CALL_GAPS_S = (0.08, 0.22)
_SLAP_GAPS_S = (0.035, 0.13)
_GRABS = 0.35  # of wins in the centre: the hand pulls the pile home without leaving it first
_SLAPS_BESIDE = 0.08  # of races in the centre: one more player misses the pile


class Race(NamedTuple):
    """The claims for one match, or for none."""

    claims: list[Claim]
    end_t: float
    """When the last word has been said, or the hands have left."""
    held: bool = False
    """The first hand is still on the pile."""


class Races:
    """Makes the players claim, and writes their shouts and slaps into the record."""

    def __init__(self, options: Options, game: Game, tabletop: Tabletop, record: Record) -> None:
        self._options, self._game, self._tabletop, self._record = options, game, tabletop, record
        self._dice = options.dice("races")

    def reaction_s(self) -> float:
        """From a card's landing to the first claim."""
        return 0.3 + self._dice.about(0.33, 0.4)

    def run(self, t: float, players: Sequence[Player], match: Match | None, may_be_level: bool) -> Race:
        """The players claim a match from `t` on. With no match, one of them claims by mistake, and seldom a second."""
        level = bool(match) and may_be_level and self._dice.chance(self._options.level_rate)
        if self._game.by_shout:
            runners = self._runners(t, players, match, _CALL_GAPS_S, _LEVEL_CALLS_S if level else None)
            words = self._words(match, players)
            calls: list[Claim] = [self.call(when, player, words) for when, player in runners]
            return Race(calls, runners[-1][0] + WORD_S * len(words.split()))
        runners = self._runners(t, players, match, _SLAP_GAPS_S, 0.0 if level else None)
        idle = [player for player in players if all(player is not runner for _, runner in runners)]
        if match and idle and self._dice.chance(_SLAPS_BESIDE):
            self.miss(t + self._dice.uniform(-0.08, 0.25), self._dice.choice(idle))
        return self._slap(runners, level, held=bool(match) and not level and self._dice.chance(_GRABS))

    def call(self, t: float, player: Player, words: str) -> Call:
        """One player shouts."""
        self._record.shouts.append(Shout(act := self._record.act("call", t, player.name), words))
        return Call(act.t, player.name, words)

    def miss(self, t: float, player: Player) -> float:
        """A slap that pulls up short of the pile, which is no claim. Returns when the hand has left."""
        assert self._tabletop.centre
        end_t, act = t + self._dice.uniform(0.3, 0.6), self._record.act("miss", t, player.name)
        self._tabletop.reach(t, end_t, player, self._tabletop.centre.place, "miss", act)
        return end_t

    def swoop(self, t: float, player: Player) -> float:
        """A hand comes down like a slap on a pile that it has earned, which is no claim. Returns when it has hold."""
        assert self._tabletop.centre
        end_t, act = t + self._dice.uniform(0.1, 0.3), self._record.act("take", t, player.name)
        self._tabletop.reach(t, end_t, player, self._tabletop.centre.place, "slap", act)
        return end_t

    def _slap(self, runners: list[tuple[float, Player]], level: bool, held: bool) -> Race:
        assert self._tabletop.centre
        claims: list[Claim] = []
        end_t = runners[-1][0] + self._dice.uniform(0.25, 1.0)
        for beneath, (t, player) in reversed(list(enumerate(runners))):
            end_t += self._dice.uniform(0.05, 0.2)
            act = self._record.act("slap", t, player.name)
            self._tabletop.reach(t, end_t, player, self._tabletop.centre.place, "slap", act)
            claims.append(Slap(act.t, player.name, bottom=not level and not beneath and len(runners) > 1))
            if self._game.slaps_need_the_word:
                claims.append(self.call(t + self._dice.uniform(-0.15, 0.1), player, "snap"))
        return Race(sorted(claims, key=lambda claim: claim.t), end_t, held)

    def _runners(
        self, t: float, players: Sequence[Player], match: Match | None, gaps: tuple[float, float], level_s: float | None
    ) -> list[tuple[float, Player]]:
        dice = self._dice
        first, *others = sorted(players, key=lambda player: dice.expovariate(player.skill if match else 1))
        runners = [(t, first)]
        if level_s is not None:
            return [*runners, (t + dice.uniform(0, level_s), others[0])]
        for player in others[: 3 if match else 1]:
            when = runners[-1][0] + gaps[0] + dice.expovariate(1 / gaps[1])
            if dice.chance(_JOINS_A_RACE if match else _JOINS_A_MISCALL) and when < t + _LAST_STRAGGLER_S:
                runners.append((when, player))
        return runners

    def _words(self, match: Match | None, players: Sequence[Player]) -> str:
        if match and match.kind != "pair":
            return "snap pot"
        owners = match.players if match else [player.name for player in self._dice.sample(players, 2)]
        return self._dice.choice(self._game.pair_words(*owners))
