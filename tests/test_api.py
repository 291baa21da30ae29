import doctest
import subprocess
import sys
from pathlib import Path

import pytest

import snapref
from snapref.recording import Recording

ROOT = Path(__file__).resolve().parents[1]
MANUAL = ROOT / "docs" / "api.md"
SAMPLE = ROOT / "fixtures" / "formats" / "recording-1"


def test_the_examples_in_the_manual(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, attempted = doctest.testfile(str(MANUAL), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 10) == (0, True)


@pytest.mark.parametrize("name", snapref.__all__)
def test_every_public_name_is_there_and_documented(name):
    assert getattr(snapref, name).__name__ == name
    assert f"`{name}" in MANUAL.read_text(encoding="utf-8")


def test_judging_loads_no_heavy_library():
    code = "import sys, snapref; snapref.judge; print({'numpy', 'cv2', 'av'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_script_needs_no_main_guard_to_replay_a_recording(tmp_path):
    (script := tmp_path / "script.py").write_text(
        f"import snapref\nprint(snapref.replay({str(SAMPLE)!r}).log[-1]['type'])"
    )
    assert subprocess.check_output([sys.executable, script], text=True).split() == ["state"]


def test_replay_needs_to_know_who_plays_exactly_once():
    with pytest.raises(snapref.BadInput, match="not known who plays"):
        snapref.replay(ROOT / "fixtures" / "demo" / "game.mp4")
    with pytest.raises(snapref.BadInput, match="leave the game out"):
        snapref.replay(SAMPLE, Recording(SAMPLE).game)


def test_the_house_rules_of_the_first_release_keep_their_places_and_defaults():
    rules = snapref.Rules(52, None, 50, 1000, 1000, 200, "single", "ten", "snap", {}, False, "at_once", True)
    assert (rules.piles, rules.match, rules.doubles, rules.sandwiches + 1) == ("single", "ten", False, 1)
    ratscrew = [snapref.Game("ratscrew", ("a", "b"), rules=each) for each in (rules, snapref.Rules(doubles=False))]
    assert [game.setting("doubles") for game in ratscrew] == [True, False]
    assert ratscrew[1].rules.changed == {"doubles": False}
