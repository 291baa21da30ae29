from dataclasses import replace

import cv2
import pytest

from snapref.formats.deck_file import load_examples
from snapref.setup.steps.deck import DeckStep
from tests.screen.puppet import CARD_PX
from tests.vision.cards.test_learned import show
from vision.cards import RANKS


@pytest.fixture
def step(reader, perform):
    step = DeckStep(reader, "S")
    perform(step)
    return step


@pytest.fixture
def lay(step, puppet, perform):
    def lay(card, at=(0.5, 0.5)):
        puppet.lay(card, at, arm_from=(0.5, 1))
        perform(step)
        return step.doubt and (step.doubt.why, step.doubt.like)

    return lay


def test_a_card_that_plainly_reads_as_another_is_questioned(step, lay):
    assert (lay("JH"), step.asked) == (("another", "JH"), "AS")
    assert (lay("AS"), step.asked) == (None, "2S")
    assert cv2.contourArea(step.shown[0].outline) == pytest.approx(CARD_PX**2 * 88 / 63, rel=0.15)
    assert lay("KS") == ("another", "KS")
    step.insist()
    assert [each.card for each in step.shown] == ["AS", "2S"]


def test_a_card_that_is_shown_twice_or_face_down_gets_a_message(step, lay, puppet, perform):
    lay("AS")
    puppet.clear()
    assert lay("AS", (0.52, 0.5)) == ("again", "AS")
    step.insist()
    lay("back", (0.52, 0.5))
    puppet.then(*[None] * 50)
    perform(step)
    assert (step.doubt.why, step.asked) == ("no_card", "2S")


def test_a_skipped_card_is_asked_for_in_the_other_suits(reader):
    step, asked = DeckStep(reader, "S"), []
    for _ in range(5):
        asked.append(step.asked)
        step.skip()
    assert asked == ["AS", "AH", "AD", "AC", "2S"]


def test_a_deck_is_kept_only_once_it_reads_every_card_that_was_shown(step, puppet, perform, tmp_path):
    cards = {each.card: each for each in show("S", RANKS[1:])}
    step.taken = {"AS": None, **cards, "QS": replace(cards["JS"], card="QS")}
    perform(step)
    assert (step.checked, set(step.failed) - {"JS", "QS"}, step.asked) == (False, set(), step.failed[0])
    step.taken = {"AS": None, **cards}
    perform(step)
    assert step.checked
    assert step.learn(tmp_path / "deck.json")
    assert len(load_examples(tmp_path / "deck.json")) == 12
