"""A table on which evidence is scripted by hand, with no pictures."""

from itertools import count

import numpy as np

from calibration.table import Seat, Table
from snapref.arbiter import Arbiter, Seating
from snapref.arbiter.clerk import Clerk
from snapref.arbiter.naming import mask_of
from snapref.hearing import HeardCall, Impact, Report
from snapref.rules import Card, Flip, Game, Referee, Rules, Ruling
from vision.changes import Clearing, Landing, Rereading, Top, Touch
from vision.geometry import upright_card
from vision.piles.track import same_pile

SIZE, CARD = (320, 180), 20
SEATS = {"north": (160, 0), "east": (320, 90), "south": (160, 180)}
PILES = {"north": (160, 35), "east": (260, 90), "south": (160, 145)}
CENTRE, ASIDE = (160, 90), (70, 90)
FRAME_S = 1 / 30


def chances_of(cards):
    """A card, None for an unread one, or a mapping from cards to probabilities."""
    shares = {} if cards is None else cards if isinstance(cards, dict) else {cards: 1}
    chances = sum((mask_of([Card.parse(card)]) * share for card, share in shares.items()), np.full((13, 4), 1e-5))
    return (chances / chances.sum()).astype(np.float32)


class ScriptedTable:
    """It is also the arbiter's eyes."""

    card_width = CARD

    def __init__(self, game="snap", hands=None, seated=True, **rules):
        self.game = Game(game, tuple(SEATS), rules=Rules(**rules), hands=hands)
        self.clerk = Clerk(Referee(self.game))
        seats = tuple(
            Seat(name, np.divide(at, SIZE), tuple(np.divide(PILES[name], SIZE))) for name, at in SEATS.items()
        )
        self.seating = Seating(self.game.players, SIZE, Table(seats, (0.5, 0.5)) if seated else None)
        self.arbiter = Arbiter(self.clerk, self.seating, self)
        self.now, self.tops, self.lines = 0.0, [], []
        self.stirred, self.hidden, self.decks = {}, set(), []
        self.hand_confirmed, self.unknown_face = True, False
        self._ids = count(1)

    @property
    def until(self):
        return self.now

    def in_doubt(self, top_id):
        return top_id in self.stirred

    def is_hidden(self, top_id):
        return top_id in self.hidden

    def last_seen(self, top_id):
        return self.stirred.get(top_id, self.now) if any(top.id == top_id for top in self.tops) else None

    def sees_hand(self, point):
        return self.hand_confirmed

    def sees_unknown_face(self, point):
        return self.unknown_face

    def decks_near(self, point):
        return self.decks

    def wait(self, seconds):
        for _ in range(round(seconds / FRAME_S)):
            self.now += FRAME_S
            self.arbiter.decide()
            self.lines += self.clerk.take_lines()

    def top_at(self, at):
        return next(top for top in self.tops if same_pile(top.outline, upright_card(at, CARD)))

    def lay(self, card, at, by=None, bared=False, wait=1.5):
        top = Top(next(self._ids), upright_card(at, CARD), chances_of(card))
        covered = [old for old in self.tops if same_pile(old.outline, top.outline)]
        since = min((self.last_seen(old.id) for old in covered), default=self.now)
        self.tops = [*(old for old in self.tops if old not in covered), top]
        self.arbiter.see([Landing(self.now, top, since, tuple(old.id for old in covered), SEATS.get(by), bared)])
        self.wait(wait)

    def flip(self, player, card, wait=1.5):
        self.lay(card, PILES[player] if self.game.own_piles else CENTRE, player, wait=wait)

    def reread(self, at, card):
        top = self.top_at(at)
        self.arbiter.see([Rereading(self.now, Top(top.id, top.outline, chances_of(card)))])
        self.wait(0.1)

    def take(self, at, by, wait=0.5):
        top = self.top_at(at)
        self.tops.remove(top)
        self.arbiter.see([Clearing(self.now, top, SEATS.get(by))])
        self.wait(wait)

    def cover(self, at):
        self.stirred[self.top_at(at).id] = self.now - FRAME_S

    def hear(self, *heard):
        self.arbiter.hear(Report(self.now, heard, self.now, self.now))

    def call(self, player, words="snap", confidence=1.0, wait=1.5):
        self.hear(HeardCall(self.now, self.now + 0.4, words, confidence, player))
        self.wait(wait)

    def hand(self, player, after=0.0, speed=35, cover=0.9, sigma_s=0.008, on_hands=False):
        return Touch(self.now + after, sigma_s, SEATS[player], speed, cover, on_hands)

    def touch(self, *touches, impacts=(), wait=1.5):
        self.hear(*(Impact(self.now + after, 40) for after in impacts))
        self.arbiter.see(touches)
        self.wait(wait)

    def logged(self, kind):
        return [line for line in self.lines if isinstance(line, kind)]

    @property
    def flips(self):
        return [(flip.player, flip.card and str(flip.card)) for flip in self.logged(Flip)]

    @property
    def rulings(self):
        return [(ruling.kind, ruling.player) for ruling in self.logged(Ruling)]

    @property
    def state(self):
        return self.clerk.state
