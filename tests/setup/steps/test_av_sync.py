from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest

from snapref.capture import FileSource
from snapref.formats.log import read_log
from snapref.rules import Slap
from snapref.setup.device_loop import Step
from snapref.setup.steps.av_sync import AvSyncStep
from snapref.sound import Block
from training.drawn import sounds

DEMO = files("snapref.demo")


@pytest.mark.parametrize("delay_ms", [-250, -100, 60])
def test_a_simulated_slap_gives_the_delay_that_was_put_into_its_sound(reader, delay_ms):
    slap = next(each for each in read_log(DEMO / "truth.jsonl")[0].observations if isinstance(each, Slap))
    step = AvSyncStep(reader)
    for event in FileSource(DEMO / "game.mp4"):
        if event.t > slap.t + 1:
            break
        if isinstance(event, Block):
            step.hear(replace(event, t=event.t + delay_ms / 1000))
        else:
            step.see(event)
    assert step.delays_ms == pytest.approx([delay_ms], abs=20)


def test_a_clap_with_no_hand_on_the_table_gives_no_delay_and_says_so(reader, puppet, perform):
    step = AvSyncStep(reader)
    puppet.then(*[None] * 20, lambda: puppet.make_sound(2 * sounds.slap(np.random.default_rng(0))))
    perform(step)
    assert (step.delays_ms, step.unseen) == ((), True)
    puppet.slap((0, 0.6), sound_late_frames=3)
    perform(step)
    assert (step.delays_ms, step.unseen) == (pytest.approx([120], abs=25), False)


@pytest.mark.parametrize("cards", [[], [(0.5, 0.2), (0.5, 0.8)], [(0.56, 0.55), (0.25, 0.5)]], ids=len)
def test_a_slap_at_the_ring_is_seen_whatever_cards_were_left_lying(reader, puppet, perform, cards):
    for at in cards:
        puppet.lay("7S", at)
    perform(Step())
    step = AvSyncStep(reader)
    perform(step)
    puppet.slap((1, 0.6), sound_late_frames=2, at=step.target)
    perform(step)
    assert step.delays_ms == pytest.approx([80], abs=25)
