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
