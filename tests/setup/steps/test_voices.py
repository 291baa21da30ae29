import pytest

from snapref.setup.steps.voices import VoiceStep
from training.drawn.voices import load_voice


def test_a_parents_word_before_the_shouts_is_not_kept_as_one(puppet, perform):
    step = VoiceStep("north")
    puppet.then(*[None] * 20, lambda: puppet.make_sound(0.2 * load_voice(1)["cow"][0]), *[None] * 90)
    puppet.shout(0, takes=(0, 1))
    perform(step)
    assert len(step.shouts) == 2
    puppet.shout(0, takes=(2, 3))
    perform(step)
    assert len(step.shouts) == 3


def shout(puppet, *words):
    for word in words:
        puppet.then(*[None] * 20, lambda word=word: puppet.make_sound(load_voice(0)[word][0]), *[None] * 60)


def test_another_word_is_refused_however_loud(puppet, perform):
    step = VoiceStep("north")
    puppet.shout(0, takes=(0,))
    shout(puppet, "cow", "your turn", "dog")
    perform(step)
    assert (len(step.shouts), step.refused) == (1, True)


@pytest.mark.parametrize("word", ["snack", "slap", "schnipp", "snapshot", "oh snap"])
def test_a_word_that_is_nearly_the_call_is_refused(puppet, perform, speak, word):
    step = VoiceStep("north")
    puppet.shout(0, takes=(0,))
    puppet.then(*[None] * 20, lambda: puppet.make_sound(speak(word)), *[None] * 60)
    perform(step)
    assert (len(step.shouts), step.refused) == (1, True)


def test_another_word_is_refused_however_often_it_comes(puppet, perform):
    step = VoiceStep("north")
    shout(puppet, "meow", "meow", "meow")
    perform(step)
    assert (step.shouts, step.refused) == ((), True)


def test_a_word_of_the_familys_own_is_taken_once_it_has_come_three_times_running(puppet, perform):
    step = VoiceStep("north", own_way=True)
    shout(puppet, "your turn", "meow", "meow")
    perform(step)
    assert len(step.shouts) == 2
    shout(puppet, "meow")
    perform(step)
    assert step.done
