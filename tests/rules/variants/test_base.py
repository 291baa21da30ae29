"""A new game is one class, even one that is unlike the others."""

import pytest

from snapref.rules import Code, Message, awards
from snapref.rules.variants import VARIANTS
from snapref.rules.variants.slapjack import Slapjack
from tests.rules.script import slapjack


class TwoForAJack(Slapjack):
    """For two players, with no claims. After a Jack the other player flips twice, and then its player takes all."""

    claim_types = ()

    def matches(self, position):
        return ()

    def flip(self, position, flip):
        position.play_from_deck(flip.player)
        position.add_to_centre(flip.card)
        ranks = [card.rank for card in reversed(position.centre)]
        paid = ranks.index("J") if "J" in ranks else None
        if paid != 1:
            position.pass_turn(flip.player)
        if paid == 2:
            winner = position.leader
            awards.award(position, "win", winner, Message(Code.CHOSEN, winner), self.collect(position, None, winner))


@pytest.fixture(autouse=True)
def in_place_of_slapjack(monkeypatch):
    monkeypatch.setitem(VARIANTS, "slapjack", TwoForAJack)


def test_a_turn_need_not_advance():
    assert slapjack("1 n JH; 2 s 2H").state.turn == "s"
    assert slapjack("1 n JH; 2 s 2H; 3 s 3H").notices("out_of_turn") == ""


def test_a_win_needs_no_race_and_has_the_usual_effects():
    played = slapjack("1 n JH; 2 s 2H; 3 s 3H")
    assert (played.rulings, played.counts, played.state.turn) == ("3 win n 3", (28, 24), "n")
    last = slapjack("1 n JH; 2 s 2H; 3 s 3H; 4 n JS; 5 s 4H; 6 s 5H", hands=(2, 4))
    assert (last.rulings, last.state.last_chance) == ("3 win n 3; 6 win n 3", ("s",))


def test_a_game_may_have_no_claims():
    played = slapjack("1 n 2H; 1.5 s slap; 3 s JH; 3.5 n slap; 3.6 n snap")
    assert (played.rulings, played.judgement.notices) == ("", [])
