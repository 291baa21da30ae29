"""The small files of the data folder open as they were written."""

import shutil
from pathlib import Path

from snapref.capture.phones.phone import PHONES, phone_of
from snapref.screen.phones.pairing import Pairing
from snapref.setup.preferences import Preferences, preferences

SAMPLE = Path(__file__).parents[2] / "fixtures" / "formats" / "home-1"


def test_the_preferences_and_pairings_of_version_1_open(data_folder, monkeypatch):
    monkeypatch.setattr(PHONES, "paired", ())
    shutil.copytree(SAMPLE, data_folder)
    assert preferences() == Preferences(hints=True, shortcut_answered=True)
    pairing = Pairing()
    phone = pairing.phone_with("sample")
    assert (pairing.let_in, pairing.port, phone.job, phone.sound_delay_s) == (True, 48211, phone_of("north"), 0.04)
