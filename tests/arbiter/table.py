"""A table whose evidence is scripted by hand, with no pictures or sound."""

from dataclasses import replace
from itertools import count
from math import dist

from calibration.table import Seat, Table
from snapref.arbiter import Arbiter
from snapref.arbiter.inputs import End, Watermark
from snapref.hearing import HeardCall, Impact
from snapref.rules import Flip, Game, Rules, Ruling
from vision.evidence import (
    Clearing,
    Detection,
    Found,
    Landing,
    Obstruction,
    Occlusion,
    Resighting,
    Scale,
    Survey,
    TablePoint,
    TopCard,
    Touch,
)

SIZE, CARD = (320, 180), 20
SEATS = {"north": TablePoint(160, 0), "east": TablePoint(320, 90), "south": TablePoint(160, 180)}
PILES = {"north": TablePoint(160, 35), "east": TablePoint(260, 90), "south": TablePoint(160, 145)}
CENTRE, ASIDE = TablePoint(160, 90), TablePoint(70, 90)
FRAME_S, REACTION_S, TEMPO_S = 1 / 30, 0.7, 1.5
TABLE = Table(
    tuple(
        Seat(name, (at.x / SIZE[0], at.y / SIZE[1]), (PILES[name].x / SIZE[0], PILES[name].y / SIZE[1]))
        for name, at in SEATS.items()
    ),
    (0.5, 0.5),
)


def top_card(track, at, card):
    """`card` is a name, a mapping from names to probabilities, or None for a card that cannot be read."""
    probs = {} if card is None else card if isinstance(card, dict) else {card: 0.995}
    corners = ((-0.5, -0.7), (0.5, -0.7), (0.5, 0.7), (-0.5, 0.7))
    return TopCard(track, tuple(TablePoint(at[0] + x * CARD, at[1] + y * CARD) for x, y in corners), probs)


class ScriptedTable:
    """Gives the arbiter what the senses would report, and keeps its inputs and the lines of its log."""

    def __init__(self, game="snap", hands=None, seated=True, mid_game=False, players=tuple(SEATS), **rules):
        self.game = Game(game, players, rules=Rules(**rules), hands=hands, mid_game=mid_game)
        seats = tuple(seat for seat in TABLE.seats if seat.name in players)
        self.table = replace(TABLE, seats=seats) if seated else None
        self.arbiter = Arbiter(self.game, self.table)
        self.referee = self.arbiter.referee
        self.now, self.tops, self.inputs, self.lines = 0.0, [], [], []
        self._seen, self._tracks, self._flipped_at = {}, count(1), -TEMPO_S
        self.give(Scale(0.0, SIZE, CARD, measured=True))
        self.wait(1)

    def give(self, *inputs):
        for each in inputs:
            self.inputs.append(each)
            self.lines += self.arbiter.take(each)

    def wait(self, seconds):
        for _ in range(round(seconds / FRAME_S)):
            self.now = round(self.now + FRAME_S, 4)
            self.give(Watermark("camera", self.now))

    def end(self):
        self.give(End())

    def top_at(self, at):
        return next(top for top in self.tops if dist(top.at, at) < CARD)

    def lay(self, card, at, by=None, wait=1.5, **likelihoods):
        top = top_card(next(self._tracks), at, card)
        covered = [old for old in self.tops if dist(old.at, at) < CARD]
        since = min((self._seen.get(old.track, self.now) for old in covered), default=self.now)
        self.tops = [*(old for old in self.tops if old not in covered), top]
        self.give(Landing(self.now, top, since, tuple(old.track for old in covered), SEATS.get(by), **likelihoods))
        self.wait(wait)

    def flip(self, player, card, wait=REACTION_S):
        self.wait(self._flipped_at + TEMPO_S - self.now)
        self._flipped_at = self.now
        self.lay(card, PILES[player] if self.game.own_piles else CENTRE, player, wait=wait, laid=0.8)

    def find(self, card, at):
        self.tops = [old for old in self.tops if dist(old.at, at) >= CARD]
        self.tops.append(top_card(next(self._tracks), at, card))
        self.give(Found(self.now, self.tops[-1]))
        self.wait(0.1)

    def resight(self, at, card=None):
        top = self.top_at(at)
        self._seen.pop(top.track, None)
        self.give(Resighting(self.now, top_card(top.track, at, card) if card else top))
        self.wait(0.1)

    def cover(self, at, obstructed=False):
        track = self.top_at(at).track
        self._seen[track] = self.now - FRAME_S
        self.give(Occlusion(self.now, track), *[Obstruction(self.now + FRAME_S, track)] * obstructed)

    def take(self, at, by, wait=0.5):
        top = self.top_at(at)
        self.tops.remove(top)
        self.give(Clearing(self.now, top.track, SEATS.get(by)))
        self.wait(wait)

    def make_pot(self, player):
        """A player moves their pile aside."""
        card = self.top_at(PILES[player]).probs
        self.take(PILES[player], player)
        self.lay(dict(card), ASIDE, player)

    def survey(self, *players):
        """Finds the decks of these players."""
        decks = (Detection(TablePoint(PILES[name].x - 1.7 * CARD, PILES[name].y), 0.9) for name in players)
        self.give(Survey(self.now, tuple(decks)))
        self.wait(0.1)

    def call(self, player, words="snap", confidence=1.0, wait=1.5):
        self.give(HeardCall(self.now, self.now + 0.4, words, confidence, player))
        self.wait(wait)

    def hand(self, player, after=0.0, speed=35, cover=0.9, sigma_s=0.008, on_hands=False, hand=0.95):
        return Touch(self.now + after, sigma_s, CENTRE, SEATS[player], speed, cover, on_hands, hand)

    def touch(self, *touches, impacts=(), wait=1.5):
        self.give(*(Impact(self.now + after, 40) for after in impacts), *touches)
        self.wait(wait)

    def slap(self, player, wait=1.5):
        self.touch(self.hand(player), impacts=[0], wait=wait)

    def logged(self, kind):
        """Every line of a kind that was logged, even one that was later corrected or withdrawn."""
        return [line for line in self.lines if isinstance(line, kind)]

    @property
    def flips(self):
        """Those that stand, as corrected."""
        flips = (each for each in self.referee.since(0) if isinstance(each, Flip))
        return [(flip.player, flip.card and str(flip.card)) for flip in flips]

    @property
    def rulings(self):
        """Every one that was given, even if it was withdrawn."""
        return [(ruling.kind, ruling.player) for ruling in self.logged(Ruling)]

    @property
    def state(self):
        return self.referee.preview().state
