import dataclasses

from snapref.rules import SETTINGS, Rules


def test_every_house_rule_has_a_setting():
    assert set(SETTINGS) == {field.name for field in dataclasses.fields(Rules)}
    assert all(setting.default in setting.choices for setting in SETTINGS.values() if setting.type == "choice")
