import pytest

from tests.vision.drawn_table import CARD_WIDTH, SHRINK, DrawnTable, in_working_frame
from vision.piles.bare_table import BareTable
from vision.piles.change_map import ChangeMap
from vision.scene.background import BackgroundModel

WIDTH = CARD_WIDTH / SHRINK


def first_and_last(table, seconds):
    frames = list(table.frames(seconds))
    background = BackgroundModel(frames[0])
    scenes = [background.see(frame) for frame in frames]
    return ChangeMap(scenes[0], BareTable(scenes[0])), scenes[-1]


def test_a_new_card_is_pointed_at_until_it_has_been_read():
    table = DrawnTable()
    table.lies("9S", (300, 200), since=0.1)
    change_map, scene = first_and_last(table, 0.3)
    point = change_map.most_changed(scene, WIDTH)
    assert point == pytest.approx(in_working_frame((300, 200)), abs=WIDTH / 2)
    change_map.mark_read(scene, point, 1.5 * WIDTH)
    assert change_map.most_changed(scene, WIDTH) is None


def test_a_card_in_the_air_is_not_pointed_at():
    table = DrawnTable()
    table.card("9S", (0.1, (100, 200)), (0.5, (800, 200)), since=0.1)
    change_map, scene = first_and_last(table, 0.3)
    assert change_map.most_changed(scene, WIDTH) is None


def test_an_arm_at_rest_is_not_pointed_at():
    table = DrawnTable()
    table.slap(0.35)
    change_map, scene = first_and_last(table, 0.5)
    assert change_map.most_changed(scene, WIDTH) is None
