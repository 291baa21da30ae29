from dataclasses import replace

import cv2
import numpy as np
import pytest

from training.drawn.deck import draw_card, random_brand
from training.scenes.frames import CONDITIONS, load_scenes
from vision.cards import RANKS, CardReader, Reading
from vision.cards.finder import BAND_PX, CARD_PX, quarter_turns
from vision.cards.occlusion import settled
from vision.geometry import overlap

NAMELESS = ("back", "buried", "clutter", "joker")
READABLE = [name for name in CONDITIONS if name not in (*NAMELESS, "slap")]


def tops(image, card_px, reader=None):
    return [each for each in (reader or CardReader()).read_pile(image, [len(image) / 2] * 2, card_px) if each.top]


def names(readings):
    return [each.card for each in readings if each.top and each.card]


@pytest.mark.parametrize("condition", READABLE)
def test_top_card_is_named_and_never_wrongly(condition):
    pairs = [(names(tops(image, card_px)), top) for image, card_px, top in load_scenes(condition)]
    assert all(named in ([], [top], [top[:-1] + "?"]) for named, top in pairs), pairs
    assert sum(named == [top] for named, top in pairs) >= len(pairs) - 1, pairs


@pytest.mark.parametrize("condition", NAMELESS)
def test_no_top_card_is_named_where_there_is_none(condition):
    assert [names(CardReader().read_picture(image)) for image, _, _ in load_scenes(condition)] == [[]] * 6


def test_card_under_a_whole_hand_is_never_confidently_wrong():
    seen = [(each, top) for image, card_px, top in load_scenes("slap") for each in tops(image, card_px)]
    assert [top for each, top in seen if each.confidence > 0.9 and RANKS[each.rank_probs.argmax()] != top[:-1]] == []


def test_joker_is_a_top_card_with_no_rank():
    found = [each for image, card_px, _ in load_scenes("joker") for each in tops(image, card_px)]
    assert sum(each.no_rank_prob > 0.5 for each in found) >= 5
    assert all(each.rank_probs.sum() == pytest.approx(1, abs=1e-4) for each in found)


@pytest.mark.parametrize("condition", ["tall", "four-indices"])
@pytest.mark.parametrize("mirrored", [False, True])
def test_mirroring_is_noticed_and_outlines_stay_in_the_pictures_own_coordinates(condition, mirrored):
    reader = CardReader()
    assert reader.mirrored is None
    scenes = load_scenes(condition)
    found = [tops(cv2.flip(image, 1) if mirrored else image, card_px, reader) for image, card_px, _ in scenes]
    assert found.count([]) <= mirrored  # one neat, washed-out pile is missed in the mirror
    for (image, card_px, top), (seen, *_) in (each for each in zip(scenes, found, strict=True) if each[1]):
        x, y = tops(image, card_px)[0].centre
        assert seen.card == top
        assert seen.centre == pytest.approx((len(image) - 1 - x if mirrored else x, y), abs=3)
        assert cv2.contourArea(seen.outline, oriented=True) > 0
    assert reader.mirrored is mirrored


def test_one_card_seen_again_and_again_does_not_decide_the_mirroring():
    reader, (image, card_px, _) = CardReader(), load_scenes("tall")[1]  # a 3: an ace looks the same mirrored
    for _ in range(5):
        tops(cv2.flip(image, 1), card_px, reader)
    assert (reader.mirrored, reader.seems_mirrored) == (None, True)


@pytest.mark.parametrize("zoom", [0.66, 1, 2.5, 7])
def test_whole_picture_is_read_at_any_scale(zoom):
    scenes = load_scenes("tall")[:2]
    picture = np.hstack([image for image, _, _ in scenes])
    picture = cv2.resize(picture, None, None, zoom, zoom, cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
    assert sorted(names(CardReader().read_picture(picture))) == sorted(top for _, _, top in scenes)


def test_card_that_fills_the_picture_is_read():
    image, card_px, top = load_scenes("tall")[0]
    fill = np.float32([(4, 4), (296, 4), (296, 416), (4, 416)])
    close = cv2.warpPerspective(image, cv2.getPerspectiveTransform(tops(image, card_px)[0].outline, fill), (300, 420))
    assert names(CardReader().read_picture(close)) == [top]


def test_card_across_two_bands_of_a_tall_picture_is_found():
    image, card_px, top = load_scenes("tall")[0]
    above = round(BAND_PX * card_px / CARD_PX - len(image) / 2)
    tall, reader = cv2.copyMakeBorder(image, above, 300, 0, 0, cv2.BORDER_REPLICATE), CardReader()
    assert reader.name(tall, reader.find(tall, card_px)[0]).card == top


def test_rough_outline_is_corrected():
    image, card_px, top = load_scenes("tall")[1]
    exact = tops(image, card_px)[0].outline
    corrected = CardReader().name(image, exact + np.float32([3, -3]))
    assert corrected.card == top
    assert np.abs(corrected.outline - exact).mean() < 1.5


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (60, 60), (200, 300)])
@pytest.mark.parametrize("level", [0, 255])
def test_blank_picture_of_any_size_has_no_cards(shape, level):
    blank = np.full((*shape, 3), level, np.uint8)
    assert CardReader().read_picture(blank) == []
    assert not any(each.top for each in CardReader().read_pile(blank, (-50, 5000), 60))


def reading_at(x, top_prob):
    outline = np.float32([(x, 0), (x + 60, 0), (x + 60, 84), (x, 84)])
    return Reading(outline, np.eye(len(RANKS))[0], np.eye(4)[0], top_prob, "AS", True, 1.0)


def test_of_overlapping_cards_only_the_likeliest_is_top():
    kept = settled([reading_at(30, 0.7), reading_at(0, 0.99), reading_at(2, 0.9), reading_at(200, 0.6)])
    assert {int(each.outline[0, 0]): each.top for each in kept} == {0: True, 200: True, 30: False}
    assert overlap(reading_at(0, 1).outline, reading_at(30, 1).outline) == pytest.approx(0.5)


def test_outline_shrunk_against_a_neighbour_is_a_covered_card():
    shrunk = replace(reading_at(0, 0.999), outline=reading_at(0, 1).outline * np.float32([0.7, 1]))
    assert [each.top for each in settled([shrunk, reading_at(42, 0.98)])] == [True, False]
    assert settled([shrunk, reading_at(42, 0.98)])[0].width == 60
    assert all(each.top for each in settled([reading_at(0, 0.999), reading_at(61, 0.98)]))


def test_a_plainly_named_card_may_look_smaller_than_its_neighbour():
    far = replace(reading_at(0, 0.999), outline=reading_at(0, 1).outline * np.float32([1, 0.75]), confidence=0.999)
    assert all(each.top for each in settled([far, reading_at(61, 0.98)]))
    assert not all(each.top for each in settled([replace(far, confidence=0.9), reading_at(61, 0.98)]))


def test_a_square_looking_card_that_was_outlined_sideways_is_turned():
    """As from a low camera, with a strip of the pile's paper beside the card."""
    card = cv2.resize(
        draw_card("7H", random_brand(np.random.default_rng(3)))[..., :3], (84, 84), interpolation=cv2.INTER_AREA
    )
    picture = np.zeros((300, 300, 3), np.uint8)
    picture[108:192, 75:112] = card[40, 4]
    picture[108:192, 108:192] = card
    sideways = np.float32([(75, 192), (75, 108), (192, 108), (192, 192)])
    assert CardReader().name(picture, sideways).card != "7H"
    assert "7H" in [CardReader().name(picture, corners).card for corners in quarter_turns(sideways)]
    assert names(tops(picture, 84)) == ["7H"]
