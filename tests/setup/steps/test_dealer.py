import pytest

from calibration.table import Seat, Table
from snapref.setup.steps.dealer import DealerStep

PILES = {"north": (0.5, 0.2), "east": (0.8, 0.5), "south": (0.5, 0.8)}


@pytest.fixture
def step(reader, perform):
    step = DealerStep(tuple(PILES), Table(tuple(Seat(name, at, at) for name, at in PILES.items())), reader)
    perform(step)
    return step


@pytest.fixture
def draw(step, puppet, perform):
    def lay(**cards):
        for name, card in cards.items():
            puppet.lay(card, PILES[name])
        perform(step)

    return lay


def test_at_a_known_table_all_may_draw_at_once_and_only_those_level_draw_again(step, draw):
    draw(north="9H", east="4C", south="9S")
    assert step.waiting == ("north", "south")
    draw(north="2D", east="AS", south="3C")
    assert (step.waiting, step.dealer) == ((), "south")


def test_a_second_card_of_the_same_rank_in_the_same_place_counts(step, draw, puppet, perform):
    draw(north="9H", east="4C", south="9S")
    puppet.lay("9D", PILES["north"], arm_from=(0.5, 0))
    perform(step)
    draw(south="3C")
    assert (str(step.cards["north"]), step.dealer) == ("9D", "north")


def test_pushing_the_first_card_aside_is_no_second_draw(step, draw, puppet, perform):
    draw(north="9H", east="4C", south="9S")
    puppet.clear()
    puppet.lay("9H", (0.35, 0.2), arm_from=(0.5, 0))
    perform(step)
    assert step.waiting == ("north", "south")


def test_a_joker_counts_for_nothing(step, draw):
    draw(north="joker")
    assert step.cards == {}
    draw(north="5D")
    assert step.waiting == ("east", "south")


def test_a_card_laid_exactly_on_one_of_its_rank_that_lay_there_before_counts_once(puppet, reader, perform):
    puppet.lay("9S", PILES["north"])
    step = DealerStep(("north", "south"), None, reader)
    perform(step)
    assert step.cards == {}
    puppet.lay("9C", PILES["north"])
    perform(step)
    perform(step)
    assert ({name: str(card) for name, card in step.cards.items()}, step.waiting) == ({"north": "9C"}, ("south",))
