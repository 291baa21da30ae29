"""Seeded games in which play, corrections, pauses, kills and resumes are mixed."""

import random
from contextlib import suppress
from dataclasses import replace

import pytest

from snapref.arbiter.inputs import End
from snapref.engine import GameEngine
from snapref.errors import BadInput
from snapref.formats.log import parse_log, to_json
from snapref.rules import RANKS, Card, Correction, Flip, judge
from snapref.session.taps import additions, corrections, counts, history
from snapref.session.taps.tap import Viewpoint, is_tapped
from training.evidence import options_for, simulate
from vision.evidence import Clearing, Found, Landing, Scale

SECONDS, TAP_EVERY_S = 70, 4


class Family:
    """They tap at random whatever the table shows, and remember what they said."""

    def __init__(self, seed):
        self.simulated, self.rng = simulate(options_for(seed)), random.Random(seed)
        self.game = self.simulated.game
        self.engine = GameEngine(self.game, self.simulated.table)
        self.deck = counts.cards_in_play(self.engine.referee.state)
        self.t, self.scale, self.tops, self.said = 0.0, None, {}, []

    @property
    def referee(self):
        return self.engine.referee

    def play(self):
        due = TAP_EVERY_S
        for report in self.simulated.reports:
            if report.at > SECONDS or isinstance(report.input, End):
                break
            self.t = round(report.at, 3)
            self.see(report.input)
            if self.t >= due:
                due += self.rng.expovariate(1 / TAP_EVERY_S)
                with suppress(BadInput):
                    self.rng.choice([self.give, self.name, self.undo, self.count, self.add, self.pause, self.kill])()
                self.check()
        self.engine.end()
        self.check()

    def see(self, item):
        self.engine.take(item)
        self.scale = item if isinstance(item, Scale) else self.scale
        for track in item.covers if isinstance(item, Landing) else [item.track] if isinstance(item, Clearing) else ():
            self.tops.pop(track, None)
        if top := getattr(item, "top", None):
            self.tops[top.track] = top

    def tap(self, make, *arguments):
        if tap := make(Viewpoint(self.referee, self.t, live=True), *arguments):
            self.engine.tell(*tap)
        return bool(tap)

    def check(self):
        state = self.referee.preview().state
        assert counts.cards_in_play(state) == self.deck
        assert min(state.draw.values()) >= 0
        for id, field, value in self.said:
            assert [getattr(each, field) for each in self.referee.named([id])] == [value]

    def remember(self, id, field, value):
        self.said = [*(each for each in self.said if each[:2] != (id, field)), (id, field, value)]

    def give(self):
        wins = [each for each in self.referee.rulings if each.kind == "win" and each.claims][-2:]
        player = self.rng.choice(self.referee.state.players_in or self.game.players)
        logged = len(self.referee.observations)
        if wins and self.tap(corrections.give, self.rng.choice(wins), player):
            said = filter(is_tapped, self.referee.observations[logged:])
            [correction] = [each for each in said if isinstance(each, Correction)]
            for claim in self.referee.named(correction.of):
                self.remember(claim.id, "player", player)

    def holds(self, said):
        return [getattr(each, said[1]) for each in self.referee.named([said[0]])] == [said[2]]

    def name(self):
        if flips := [each for each in self.referee.since(0) if isinstance(each, Flip)][-4:]:
            flip, card = self.rng.choice(flips), Card(self.rng.choice(RANKS))
            self.tap(corrections.name_card, flip.id, card)
            self.remember(flip.id, "card", card)

    def undo(self):
        if self.tap(history.undo) and not (self.rng.random() < 0.5 and self.tap(history.redo)):
            self.said = [each for each in self.said if self.holds(each)]

    def count(self):
        before = self.referee.preview().state.cards
        poorer, richer = self.rng.sample(self.game.players, 2)
        self.tap(counts.change_counts, counts.CountChanges({poorer: -1, richer: 1}))
        assert self.referee.preview().state.cards == {**before, poorer: before[poorer] - 1, richer: before[richer] + 1}

    def add(self):
        player, t = self.rng.choice(self.game.players), round(max(0, self.t - self.rng.uniform(0, 5)), 3)
        tap = self.rng.choice([(additions.add_claim, t, player), (additions.add_flip, t, player, Card("J"))])
        self.tap(*self.rng.choice([tap, (counts.award, player, self.game.players[:2])]))

    def pause(self):
        self.engine.pause(self.t, "replay", until_flip_after=self.t)

    def kill(self):
        [log] = parse_log("".join(to_json(line) + "\n" for line in self.engine.lines), "game.jsonl")
        self.engine = GameEngine(log.game, self.simulated.table, log.lines[1:])
        for reason in self.engine.paused:
            self.engine.resume(self.t, reason)
        self.engine.take(replace(self.scale, t=self.t))
        for top in self.tops.values():
            self.engine.take(Found(self.t, top))


@pytest.mark.parametrize("seed", range(12))
def test_the_cards_total_the_deck_and_what_the_players_said_stands(seed):
    family = Family(seed)
    family.play()
    judged = judge(family.game, family.referee.observations)
    assert (judged.rulings, judged.state.cards) == (family.referee.rulings, family.referee.state.cards)
