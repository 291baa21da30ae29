import json
import shutil
from pathlib import Path

import cv2
import pytest

from snapref.cli import main
from snapref.formats.pictures import load_picture, save_picture
from training.scenes.frames import load_scenes
from vision import nets

SCENE, _, TOP = load_scenes("tall")[0]
DECK = Path(__file__).resolve().parents[2] / "fixtures" / "formats" / "deck-1.json"
MODELS = Path(__file__).resolve().parents[2] / "models"


@pytest.fixture
def picture(tmp_path):
    save_picture(tmp_path / "[red]стол 1.png", SCENE)
    return str(tmp_path / "[red]стол 1.png")


def test_json_has_one_line_for_each_picture_and_a_bad_one_stops_nothing(picture, tmp_path, capsys):
    save_picture(tmp_path / "mirror.png", cv2.flip(SCENE, 1))
    assert main(["read", "--json", str(tmp_path / "mirror.png"), "gone.jpg", picture]) == 2
    out, err = capsys.readouterr()
    mirror, plain = map(json.loads, out.splitlines())
    assert (mirror["mirrored"], plain["mirrored"], plain["file"]) == (True, False, picture)
    for line in (mirror, plain):
        (card,) = [each for each in line["cards"] if each["top"]]
        assert (card["card"], len(card["outline"])) == (TOP, 4)
        assert card["confidence"] > 0.9
    assert err.count("\n") == 1
    assert "gone.jpg" in err


def test_people_get_words_and_advice(picture, tmp_path, capsys):
    save_picture(tmp_path / "night.png", SCENE * 0)
    assert main(["read", picture, str(tmp_path / "night.png")]) == 0
    first, second, tip = capsys.readouterr().out.splitlines()
    assert first.startswith(f"{picture}: {TOP} (")
    assert second.endswith("no uncovered card")
    assert "light" in tip


def test_drawing_marks_the_card_and_overwrites_nothing(picture, tmp_path):
    assert main(["read", "--draw", str(tmp_path / "marked"), picture, picture]) == 0
    first, _ = (tmp_path / "marked").iterdir()
    assert (cv2.absdiff(load_picture(first), SCENE).max(axis=2) > 80).sum() > 500


def test_drawing_where_no_folder_can_be_still_prints_the_cards(picture, capsys):
    assert main(["read", "--draw", picture, picture]) == 2
    out, err = capsys.readouterr()
    assert TOP in out
    assert "cannot write" in err


def test_table_brings_its_learned_deck(picture, tmp_path, capsys):
    seats = "".join(f'[[seat]]\nname = "{name}"\nat = [0.5, {y}]\n' for name, y in (("north", 0), ("south", 1)))
    (tmp_path / "table.toml").write_text(f'deck = "deck.json"\n{seats}')
    (tmp_path / "deck.json").write_text(json.dumps(json.loads(DECK.read_text()) | {"version": 9}))
    assert main(["read", "--table", str(tmp_path / "table.toml"), picture]) == 2
    assert "newer snapref" in capsys.readouterr().err


@pytest.fixture
def own_models(tmp_path, monkeypatch):
    monkeypatch.setenv(nets.MODELS_VARIABLE, "")
    (folder := tmp_path / "models").mkdir()
    yield folder
    nets.shipped.cache_clear()


def test_a_folder_of_models_replaces_only_those_that_it_holds(own_models, picture, capsys):
    marked = nets.weights("reader") + b"\x32\x04mine"  # sets the model's description, which is field 6
    (own_models / "reader.onnx").write_bytes(marked)
    assert main(["--models", str(own_models), "read", "--json", picture]) == 0
    assert TOP in capsys.readouterr().out
    assert nets.weights("reader") == marked and nets.weights("finder") == (MODELS / "finder.onnx").read_bytes()


@pytest.mark.parametrize(
    ("source", "cause"), [(None, "holds no model"), ("reader.md", "does not load"), ("survey.onnx", "other inputs")]
)
def test_a_folder_without_a_usable_model_is_refused(own_models, picture, capsys, source, cause):
    if source:
        shutil.copy(MODELS / source, own_models / "reader.onnx")
    assert main(["--models", str(own_models), "read", picture]) == 2
    assert cause in " ".join(capsys.readouterr().err.split())
