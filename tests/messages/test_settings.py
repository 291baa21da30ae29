from snapref.messages import SETTING_LABELS
from snapref.rules import SETTINGS


def test_every_setting_and_every_choice_has_its_words():
    labelled = {name: tuple(label.choices) for name, label in SETTING_LABELS.items()}
    assert labelled == {name: setting.choices for name, setting in SETTINGS.items()}
