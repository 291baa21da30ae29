"""Races: who claims, when, and with which words or hand."""

from collections.abc import Sequence
from dataclasses import dataclass

from snapref.rules import Call, Claim, Game, Match, Slap
from training.drawn.hands import Pose
from training.sim.options import Options
from training.sim.player import PALM_BEHIND_FINGERTIPS, Player
from training.sim.stage import Speech, Stage

REACTION_S = (0.48, 0.95)
LONGER_REACH_S = 0.08
"""For each player beyond four, as the centre is further away."""
LAST_STRAGGLER_S = 0.7
"""After the first claim: well within the race, so that the slower players lose nothing."""
JOINS_A_RACE = 0.55
BESIDE_MM = 150.0
"""From the middle of the top card to that of a palm which misses the pile."""


@dataclass(frozen=True)
class Race:
    claims: list[Claim]
    first: Player
    end_t: float
    """When the last word has been said, or the hands have started to leave."""
    held: bool = False
    """The first hand is still on the pile, and has not been told to leave."""


class Claims:
    def __init__(self, options: Options, game: Game, stage: Stage) -> None:
        self._options, self._game, self._stage = options, game, stage
        self._rng = options.rng("claims")

    def reaction_s(self) -> float:
        longer_reach_s = LONGER_REACH_S * max(0, self._options.players - 4) * self._options.centre_game
        return self._rng.uniform(*REACTION_S) + longer_reach_s

    def shout(self, t: float, players: Sequence[Player], match: Match | None) -> Race:
        """The players call for a match; with none, one of them calls by mistake."""
        level = match is not None and self._rng.random() < self._options.tie_rate
        runners = self._runners(t, players, match, least_gap_s=0.08, mean_gap_s=0.22)
        if level and len(players) > 1 and self._options.gap_ms is None:
            rival = next(player for player in self._shuffled(players) if player is not runners[0][1])
            runners = [runners[0], (t + self._rng.uniform(0, 0.025), rival)]
        words = self._words(match, players)
        calls: list[Claim] = [self._call(when, player, words) for when, player in runners]
        return Race(calls, runners[0][1], runners[-1][0] + 0.45 * len(words.split()))

    def slap(self, t: float, players: Sequence[Player], match: Match | None, at: complex) -> Race:
        """The players slap a match; with none, one of them slaps by mistake."""
        options, rng = self._options, self._rng
        runners = self._runners(t, players, match, least_gap_s=0.035, mean_gap_s=0.13)
        level = options.dead_heats and len(runners) > 1 and rng.random() < 0.4
        runners = [(t, player) for _, player in runners[:2]] if level else runners
        claims: list[Claim] = []
        for beneath, (when, player) in enumerate(runners):
            if level:
                short_mm = (PALM_BEHIND_FINGERTIPS + 0.12) * player.chair.person.hand_mm
                player.slap(when, at - player.way_to(at, player.slapping_hand) * short_mm, pose=Pose.FLAT)
            else:
                player.slap(when, at + complex(*rng.normal(0, 11, 2)), beneath)
            claims.append(Slap(round(when, 3), player.name, bottom=not level and not beneath and len(runners) > 1))
            if self._game.slaps_need_the_word:
                claims.append(self._call(when + rng.uniform(-0.15, 0.1), player, "snap"))
        idle = [player for player in players if all(player is not runner for _, runner in runners)]
        if options.near_misses and match and idle and rng.random() < 0.4:
            self.miss(t + rng.uniform(-0.08, 0.2), idle[0], at)
        held = options.grabbing and match is not None and not level
        end_t = runners[-1][0] + rng.uniform(0.25, 0.5 if options.brisk else 1.0)
        for _, player in runners[::-1]:
            end_t += rng.uniform(0.05, 0.2)
            if player is not runners[0][1] or not held:
                player.withdraw(end_t, player.slapping_hand)
        return Race(sorted(claims, key=lambda claim: claim.t), runners[0][1], end_t, held)

    def miss(self, t: float, player: Player, at: complex) -> float:
        """A slap beside the pile, which is no claim. Returns when the hand starts back."""
        way = player.way_to(at, player.slapping_hand)
        player.slap(t, at + way * complex(-40, BESIDE_MM * self._rng.choice((-1, 1))), pose=Pose.FLAT)
        player.withdraw(end_t := t + self._rng.uniform(0.3, 0.6), player.slapping_hand)
        return end_t

    def _shuffled(self, players: Sequence[Player]) -> list[Player]:
        return [players[n] for n in self._rng.permutation(len(players))]

    def _runners(
        self, t: float, players: Sequence[Player], match: Match | None, least_gap_s: float, mean_gap_s: float
    ) -> list[tuple[float, Player]]:
        first, *others = self._shuffled(players)
        runners = [(t, first)]
        if match is None:
            return runners
        if self._options.gap_ms is not None:
            return [*runners, (t + self._options.gap_ms / 1000, others[0])]
        for player in others[:3]:
            when = runners[-1][0] + least_gap_s + self._rng.exponential(mean_gap_s)
            if self._rng.random() < JOINS_A_RACE and when < t + LAST_STRAGGLER_S:
                runners.append((when, player))
        return runners

    def _words(self, match: Match | None, players: Sequence[Player]) -> str:
        if match and match.kind != "pair":
            return "snap pot"
        owners = match.players if match else [player.name for player in self._shuffled(players)[:2]]
        choices = self._game.pair_words(*owners)
        return choices[self._rng.integers(len(choices))]

    def _call(self, t: float, player: Player, words: str) -> Call:
        self._stage.speeches.append(Speech(t, player.number, words))
        return Call(round(t, 3), player.name, words)
