from itertools import count

from vision.evidence import Clearing, Found, Landing, TablePoint, TopCard
from vision.hands.centre_pile import CentrePile

WIDTH = 20
tracks = count(1)


def top(card, x):
    return TopCard(next(tracks), (TablePoint(x, 90),) * 4, {card: 0.99})


def land(pile, card, x, onto=None, laid=0.95):
    landed = top(card, x)
    pile.follow([Landing(0, landed, 0, (onto.track,) if onto else (), laid=laid)], WIDTH)
    return landed


def test_the_pile_is_where_the_flips_land():
    pile = CentrePile(TablePoint(160, 90))
    first = land(pile, "2S", 200)
    assert pile.at.x == 200
    land(pile, "9D", 210, first)
    assert pile.at.x == 210


def test_a_pile_that_is_dragged_home_is_not_followed():
    pile = CentrePile(TablePoint(160, 90))
    jack = land(pile, "JS", 165)
    halfway = land(pile, "JS", 200, jack)
    home = land(pile, "JS", 240, halfway)
    assert pile.at.x == 165
    land(pile, "4C", 245, home, laid=0.1)
    assert pile.at.x == 165


def test_a_cleared_pile_is_expected_where_the_flips_were():
    pile = CentrePile(TablePoint(160, 90))
    last = land(pile, "3S", 180)
    last = land(pile, "3S", 205, last)
    pile.follow([Clearing(0, last.track)], WIDTH)
    assert pile.at.x == 180


def test_a_pile_far_from_the_expected_place_is_followed_from_its_second_card():
    pile = CentrePile(TablePoint(60, 90))
    first = land(pile, "2S", 260)
    assert pile.at.x == 60
    land(pile, "9D", 262, first)
    assert pile.at.x == 262


def test_of_the_cards_that_lay_there_at_the_start_the_nearest_is_the_pile():
    pile = CentrePile(TablePoint(160, 90))
    pile.follow([Found(0, top(card, x)) for card, x in (("2S", 220), ("3S", 150), ("4S", 100), ("5S", 310))], WIDTH)
    assert pile.at.x == 150
