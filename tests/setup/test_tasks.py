"""The steps that look and listen, without the page."""

from dataclasses import replace

import pytest

from calibration.table import Seat, Table
from snapref.capture import FileSource
from snapref.formats.log import read_log
from snapref.rules import Slap
from snapref.setup.new_cards import Eyes
from snapref.setup.steps.av_sync import AvSyncStep
from snapref.setup.steps.camera import CameraStep, gauges
from snapref.setup.steps.dealer import Drawing
from snapref.setup.steps.seats import SeatsStep
from snapref.setup.steps.voices import VoiceStep
from snapref.sound import Block
from tests.screen.puppet import Puppet
from tests.screen.test_commands import DEMO
from training.drawn.voices import load_voice
from vision.frame import Frame


@pytest.fixture(scope="module")
def eyes():
    return Eyes()


@pytest.fixture
def puppet():
    return Puppet().open()


def perform(puppet, task, looks=2):
    """Has the task follow what the family does, and then look at the table as they left it."""
    puppet.then(*[None] * 12)
    while puppet.is_busy:
        event = puppet.get()
        (task.see if isinstance(event, Frame) else task.hear)(event)
    for _ in range(looks):
        task.look(puppet.frame)


def test_the_gauges_say_what_is_wrong_with_the_picture(puppet, eyes):
    framing = CameraStep(eyes)
    perform(puppet, framing, looks=1)
    assert gauges(framing.sight, 0)[0].grade == "unknown"
    puppet.lay("8D", (0.5, 0.5))
    perform(puppet, framing, looks=1)
    assert [gauge.grade for gauge in gauges(framing.sight, 30)] == ["good"] * 3

    framing.look(Frame.of(0, puppet.frame.small(600, 338) // 5))
    size, light, rate = gauges(framing.sight, 15)
    assert (size.grade != "good", light.grade, rate.grade) == (True, "poor", "fair")
    assert "lamp" in light.advice


def test_only_a_new_card_in_a_new_place_makes_a_seat(puppet, eyes):
    laying = SeatsStep(eyes, piles=[(0.5, 0.2)])
    puppet.lay("QH", (0.5, 0.55))
    perform(puppet, laying)
    puppet.lay("2S", (0.51, 0.2))
    perform(puppet, laying)
    assert laying.laid == ()
    puppet.lay("3S", (0.8, 0.5), arm_from=(1, 0.3))
    perform(puppet, laying)
    (laid,) = laying.laid
    assert laid.pile == pytest.approx((0.8, 0.5), abs=0.02)
    assert laid.at == pytest.approx((1, 0.3), abs=0.07)


def test_at_a_known_table_all_may_draw_at_once_and_only_those_level_draw_again(puppet, eyes):
    piles = {"north": (0.5, 0.2), "east": (0.8, 0.5), "south": (0.5, 0.8)}
    drawing = Drawing(tuple(piles), Table(tuple(Seat(name, at, at) for name, at in piles.items())), eyes)
    perform(puppet, drawing, looks=1)
    for cards, waiting in [(("9H", "4C", "9S"), ("north", "south")), (("2D", "AS", "3C"), ())]:
        for card, pile in zip(cards, piles.values(), strict=True):
            puppet.lay(card, pile)
        perform(puppet, drawing, looks=3)
        assert drawing.waiting == waiting
    assert drawing.dealer == "south"


def test_a_parents_word_before_the_shouts_is_not_kept_as_one(puppet):
    shouting = VoiceStep("north")
    puppet.then(*[None] * 20, lambda: puppet.make_sound(0.2 * load_voice(1)["cow"][0]), *[None] * 90)
    puppet.shout(0, takes=(0, 1))
    perform(puppet, shouting)
    assert len(shouting.shouts) == 2
    puppet.shout(0, takes=(2, 3))
    perform(puppet, shouting)
    assert len(shouting.shouts) == 3


def test_a_filmed_slap_gives_the_delay_that_was_put_into_its_sound():
    slap = next(each for each in read_log(DEMO / "truth.jsonl")[0].observations if isinstance(each, Slap))
    slapping = AvSyncStep()
    for event in FileSource(DEMO / "game.mp4"):
        if event.t > slap.t + 1:
            break
        if isinstance(event, Block):
            slapping.hear(replace(event, t=event.t - 0.1))
        else:
            slapping.see(event)
    assert slapping.delays_ms == pytest.approx([-100], abs=35)
