import cv2

from tests.vision.drawn_table import EAST, MIDDLE, DrawnTable, in_working_frame
from vision.geometry import Footprint, upright_card
from vision.piles.bare_table import BareTable
from vision.scene.background import BackgroundModel
from vision.scene.first_hands import FirstHands


def test_a_hand_in_the_first_frame_is_forgotten_and_a_tracked_card_is_never_learned():
    table, empty = DrawnTable(), next(DrawnTable().frames(1))
    table.arm(EAST, (0, (600, 120)), (0.3, (600, 120)), (0.6, (1000, 120)))
    table.lies("KH", since=1)
    background, card = BackgroundModel(next(table.frames(1))), upright_card(in_working_frame(MIDDLE), 21)
    scenes = map(background.see, table.frames(6.3))
    bare = BareTable(next(scenes))
    # As in a game, the stabiliser is warned of the hand: on so plain a table all its landmarks are on that arm.
    background.normaliser.beware_of(FirstHands(bare.levels.copy(), [upright_card(in_working_frame((690, 120)), 50)]))
    error = cv2.absdiff(bare.levels, truth := BackgroundModel(empty).see(empty).levels)
    assert error.max() > 40
    for scene in scenes:
        bare.update(scene, [card])
    error = cv2.absdiff(bare.levels, truth)
    assert error.max() < 10
    assert Footprint(card, error.shape).pixels(cv2.absdiff(scene.levels, truth)).max() > 40


def test_an_outline_that_grows_onto_the_table_is_told_from_one_that_grows_to_the_whole_card():
    table = DrawnTable()
    table.lies("KH", since=0.2)
    background = BackgroundModel(next(table.frames(1)))
    first, *_, last = map(background.see, table.frames(2.5))
    bare, (panel, card, grown) = BareTable(first), (upright_card(in_working_frame(MIDDLE), w) for w in (13, 20, 29))
    assert bare.lies_between(last, grown, card)
    assert not bare.lies_between(last, card, panel)
