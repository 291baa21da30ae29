import cv2
import pytest

from snapref.setup.steps.deck import DeckStep
from tests.screen.puppet import CARD_PX


@pytest.fixture
def step(reader, perform):
    step = DeckStep(reader, "S")
    perform(step)
    return step


def test_cards_that_the_reader_cannot_tell_apart_are_each_taken(step, puppet, perform):
    for card in ("JS", "JC", "joker"):
        puppet.lay(card, (0.5, 0.5), arm_from=(0.5, 1))
        perform(step)
    assert [shown.card for shown in step.shown] == ["AS", "2S", "3S"]
    assert cv2.contourArea(step.shown[-1].outline) == pytest.approx(CARD_PX**2 * 88 / 63, rel=0.15)


def test_a_card_that_is_nudged_or_reached_over_is_not_taken_twice(step, puppet, perform):
    puppet.lay("AS", (0.5, 0.5))
    perform(step)
    puppet.slap((0.5, 1), sound_late_frames=1)
    perform(step)
    puppet.clear()
    puppet.lay("AS", (0.52, 0.5))
    perform(step)
    assert step.asked == "2S"
