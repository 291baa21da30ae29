import json
from pathlib import Path

import pytest

from snapref.errors import BadInput
from snapref.formats.gallery_file import beside, load_pictures
from snapref.rules import Card, Flip, Pack, judge
from snapref.session.pictures import PictureKeeper
from tests.rules.script import make
from tests.vision.cards.test_pictures import name, view
from training.drawn.animals import draw_animal
from vision.cards.gallery import Gallery

SAMPLE = Path(__file__).resolve().parents[2] / "fixtures" / "formats" / "pictures-1.json"


def state(size=None):
    return judge(make(), [Pack(0, cards="pictures", size=size)]).state


def play(keeper, *animals):
    return [name(keeper.gallery, view(draw_animal(number))) for number in animals]


def test_the_sample_still_knows_its_pictures():
    gallery = Gallery(load_pictures(SAMPLE))
    assert [name(gallery, view(draw_animal(number), 3.0)) for number in (2, 5, 1)] == ["P2", "P3", "P1"]


def test_a_table_remembers_its_deck_and_a_resumed_game_its_numbers(tmp_path):
    table, first = tmp_path / "table.toml", PictureKeeper(tmp_path / "table.toml", None, ())
    play(first, 1, 2, 3)
    first.save(first.gallery.snapshot(), state(36), tmp_path)
    assert play(PictureKeeper(table, tmp_path, ()), 3, 4) == ["P3", "P4"]

    same, other = PictureKeeper(table, None, ()), PictureKeeper(table, None, ())
    assert (play(same, 3, 1), play(other, 7, 8)) == (["P1", "P2"], ["P1", "P2"])
    assert same.remembered_size(same.gallery.snapshot(), state()).size == 36
    assert other.remembered_size(other.gallery.snapshot(), state()) is None


def test_a_game_resumed_without_its_pictures_uses_no_number_twice(tmp_path):
    assert play(PictureKeeper(None, tmp_path, [Flip(1, "n", Card("P6"))]), 1) == ["P7"]


@pytest.mark.parametrize("change", [{"version": 2}, {"pictures": [{"views": [{"portrait": "AAAA", "shown": ""}]}]}])
def test_a_file_that_cannot_be_read_stops_no_game_and_is_left_alone(tmp_path, change):
    path, text = beside(tmp_path / "table.toml"), json.dumps(json.loads(SAMPLE.read_text()) | change)
    path.write_text(text)
    with pytest.raises(BadInput, match=r"table-pictures\.json"):
        load_pictures(path)
    keeper = PictureKeeper(tmp_path / "table.toml", None, ())
    assert (play(keeper, 1), bool(keeper.trouble)) == (["P1"], True)
    keeper.save(keeper.gallery.snapshot(), state(), None)
    assert path.read_text() == text
