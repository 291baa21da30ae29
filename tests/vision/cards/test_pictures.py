from dataclasses import replace
from functools import partial

import cv2
import numpy as np
import pytest

from training.drawn.animals import draw_animal
from training.scenes.canvas import UNIT_SQUARE, card_alpha, turned
from vision.cards import CardReader, PictureReader
from vision.cards.appearance import Appearance
from vision.cards.finder import find_outlines
from vision.cards.gallery import Gallery
from vision.cards.picture_outlines import DeckShape
from vision.cards.reading import SURE, ShownMap
from vision.cards.shape_search import CardShape, sought
from vision.geometry import overlap

SIDE, CARD_PX = 256, 72


def lay(face, angle, picture=None, at=(0, 0), shape="oblong"):
    """The picture with one more card on it, and that card's corners."""
    picture = np.full((SIDE, SIDE, 3), (60, 90, 120), np.uint8) if picture is None else picture
    face = cv2.resize(face, (CARD_PX, CARD_PX * 7 // 5 if shape == "oblong" else CARD_PX), interpolation=cv2.INTER_AREA)
    size = np.float32(face.shape[1::-1])
    corners = np.float32((UNIT_SQUARE * size) @ turned(angle) + SIDE / 2 + at)
    move = cv2.getPerspectiveTransform((UNIT_SQUARE + 0.5) * size, corners)
    alpha = cv2.warpPerspective(card_alpha(*face.shape[1::-1], 0.5 if shape == "round" else 0.06), move, (SIDE, SIDE))
    over = cv2.warpPerspective(face, move, (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE)
    alpha, shade = alpha[..., None] / 255, 1 - cv2.blur(alpha, (5, 5))[..., None] / 700
    return np.uint8(picture * shade * (1 - alpha) + over * alpha), corners


def view(face, angle=0.0, light=(1, 1, 1), off=0):
    picture, corners = lay(face, angle)
    return Appearance.within(np.uint8(picture * light), corners + np.float32([off, -off]))


def name(gallery, seen):
    card, p = next(iter(gallery.names(gallery.identify(seen, learn=True), SURE).items()), (None, 0))
    return card if p >= SURE else None


@pytest.mark.parametrize("shape", ["oblong", "square", "round"])
def test_the_top_cards_of_piles_are_numbered_in_the_order_first_seen(shape):
    rng, reader, pictures, names = np.random.default_rng(0), CardReader(), PictureReader(), []
    for number in (4, 7, 4, 1, 7):
        picture, _ = lay(draw_animal(9), rng.uniform(0, 7), at=rng.uniform(14, 22, 2), shape=shape)
        picture, corners = lay(draw_animal(number), rng.uniform(0, 7), picture, shape=shape)
        (top,) = (each for each in reader.read_pile(picture, (SIDE / 2, SIDE / 2), CARD_PX) if each.top)
        assert top.centre == pytest.approx(corners.mean(axis=0), abs=0.1 * CARD_PX)
        assert top.is_round == (shape == "round")
        names.append(pictures.named(picture, top).card)
    assert names == ["P1", "P2", "P1", "P3", "P2"]


@pytest.mark.parametrize("shape", ["oblong", "square", "round"])
def test_a_card_of_a_known_shape_is_found_on_an_untidy_pile_by_its_edges(shape):
    rng, picture = np.random.default_rng(1), None
    for number in range(6):
        picture, corners = lay(draw_animal(number), rng.uniform(0, 7), picture, rng.uniform(-20, 20, 2), shape)
    known = CardShape(CARD_PX, 1.4 if shape == "oblong" else 1, shape == "round")
    found = sought(picture, np.float32([SIDE / 2] * 2), known)
    assert found.mean(axis=0) == pytest.approx(corners.mean(axis=0), abs=0.07 * CARD_PX)
    assert shape == "round" or overlap(found, corners) > 0.9


@pytest.mark.parametrize(("size", "is_round"), [(0.5, True), (0.7, False), (1.25, False)])
def test_the_cards_before_mend_an_outline_of_a_panel_or_of_the_whole_pile(size, is_round):
    reader, shape = CardReader(), DeckShape()
    for number in range(4):
        picture, corners = lay(draw_animal(number), 0.4, shape="square")
        shape.note(right := reader.name(picture, corners))
    wrong = replace(right, outline=np.float32(SIDE / 2 + (corners - SIDE / 2) * size), is_round=is_round)
    mended = shape.found_again(picture, wrong, partial(reader.name, picture))
    assert (mended.width, mended.is_round) == (pytest.approx(CARD_PX, rel=0.06), False)


def test_a_card_that_the_finder_barely_sees_is_read_once_the_deck_is_known_to_have_pictures(monkeypatch):
    def faintly(image, card_px, least_score):
        return [replace(each, score=0.1) for each in find_outlines(image, card_px) if least_score < 0.1]

    def tops(reader, number):
        return sum(each.top for each in reader.read_pile(lay(draw_animal(number), 0.4)[0], [SIDE / 2] * 2, CARD_PX))

    used = CardReader()
    assert [tops(used, number) for number in range(4)] == [1] * 4
    monkeypatch.setattr("vision.cards.reader.find_outlines", faintly)
    assert (tops(CardReader(), 7), tops(used, 7)) == (0, 1)


def test_a_picture_is_known_upside_down_in_other_light_and_off_its_outline():
    gallery = Gallery()
    names = [name(gallery, view(draw_animal(number))) for number in range(12)]
    assert names == [f"P{number}" for number in range(1, 13)]
    assert [name(gallery, view(draw_animal(number), 3.0, (0.4, 0.5, 0.6), 3)) for number in range(12)] == names
    assert not gallery.has_near_twins


@pytest.mark.parametrize("off", [(11, 0), (0, -12), (-8, 11)])
def test_a_picture_whose_outline_lies_well_beside_it_is_not_taken_for_a_new_one(off):
    gallery, names = Gallery(), []
    for number in range(6):
        name(gallery, view(draw_animal(number)))
    for number in range(6):
        picture, corners = lay(draw_animal(number), 0, lay(draw_animal(9), 0, at=off)[0])
        names.append(name(gallery, Appearance.within(picture, corners + np.float32(off))))
    assert names == [f"P{number}" for number in range(1, 7)]


def test_what_a_finger_hides_does_not_count_and_too_little_is_unread():
    gallery = Gallery()
    name(gallery, view(draw_animal(1)))
    picture, corners = lay(draw_animal(1), 0)
    for hidden_from, wanted in ((140, "P1"), (112, None)):
        picture[:, hidden_from:] = (120, 150, 205)
        shown = ShownMap(np.float32(np.tile(np.arange(SIDE) < hidden_from - 2, (SIDE, 1))), np.eye(3))
        assert name(gallery, Appearance.within(picture, corners, showing=shown)) == wanted
    assert gallery.named == 1


def numbered(digit):
    card = np.full((352, 252, 3), 250, np.uint8)
    card[16:-16, 16:-16] = (190, 90, 30)
    cv2.ellipse(card, (126, 176), (85, 140), 25, 0, 360, (250, 250, 250), 8)
    return cv2.putText(card, digit, (86, 216), cv2.FONT_HERSHEY_SIMPLEX, 4, (250, 250, 250), 14)


def test_near_twins_are_not_matched_and_are_said_to_be_such():
    gallery = Gallery()
    names = list(filter(None, (name(gallery, view(numbered(digit))) for digit in "12457")))
    assert len(set(names)) == len(names)
    assert gallery.has_near_twins


def test_a_view_that_is_never_reported_takes_no_number():
    gallery = Gallery()
    gallery.identify(view(draw_animal(1)), learn=True)
    assert (gallery.snapshot(), name(gallery, view(draw_animal(2)))) == ((), "P1")
