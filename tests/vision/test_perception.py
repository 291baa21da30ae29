"""Real light and real cameras, on a simulated game that is altered after it has been drawn."""

import json
from dataclasses import asdict
from functools import cache

import cv2
import numpy as np
import pytest

from snapref import rules
from tests.vision.drawn_table import EAST, DrawnTable, card_of, only, perception
from training.sim.film import Film
from training.sim.options import Options
from vision import cards
from vision.cards.advice import TOO_DARK
from vision.evidence import Clearing, Found, Landing, Scale, TablePoint, Touch, Visibility
from vision.frame import Frame

SECONDS = 8


@cache
def film(top):
    options = Options(
        seed=5, players=2, seconds=SECONDS, height=480, top=top, match_rate=0.3, miscall_rate=0, silent=True
    )
    return Film(options)


@cache
def thumbnails(top):
    return [frame.thumbnail for frame in film(top).frames() if frame.t < SECONDS]


class AlteredFrame(Frame):
    def __init__(self, top, number, alter):
        t, options = number / 30, film(top).options
        super().__init__(t, options.width, options.height, lambda: alter(film(top).picture(t), t))
        self.thumbnail = alter(thumbnails(top)[number], t)


def watch(alter, top="pine"):
    """The evidence and the advice, once the contract's promises have been checked."""
    watching, evidence, advice, blind = perception(card_width=None), [], set(), False
    for number in range(len(thumbnails(top))):
        until = watching.until
        for each in watching.see(AlteredFrame(top, number, alter)):
            assert isinstance(each, Visibility) or not blind
            if isinstance(each, Visibility):
                assert each.t >= until
                blind = each.fault is not None
            evidence.append(each)
        advice.update(watching.advice)
    assert isinstance(evidence[0], Scale)
    return evidence, advice


def truth(kind, top="pine"):
    return [each for each in film(top).truth if isinstance(each, kind) and each.t < SECONDS - 0.3]


def assert_play_is_seen(evidence, top="pine", since=0):
    flips = [flip for flip in truth(rules.Flip, top) if flip.t > since]
    landings = [each for each in only(evidence, Landing) if each.t < SECONDS - 0.3]
    assert [card_of(each) for each in landings] == [str(flip.card) for flip in flips] != []
    assert [each.t for each in landings] == pytest.approx([flip.t for flip in flips], abs=0.25)
    slaps, hands = truth(rules.Slap, top), [each.t for each in only(evidence, Touch) if each.hand >= 0.2]
    assert slaps and all(min(abs(slap.t - t) for t in hands) < 0.06 for slap in slaps)
    assert min(hands) > flips[0].t - 0.4


def faults(evidence):
    return [(each.fault, each.t) for each in only(evidence, Visibility)]


def lit(gain):
    return lambda picture, t: cv2.convertScaleAbs(picture, alpha=float(gain(t)))


def banded(depth, bands=3, rolls_hz=1.3):
    def alter(picture, t):
        phase = 2 * np.pi * (bands * np.linspace(0, 1, len(picture), dtype=np.float32) + rolls_hz * t)
        return (picture * (1 - depth * (1 + np.sin(phase)) / 2)[:, None, None]).astype(np.uint8)

    return alter


def moved(place):
    """`place` gives the shift, in widths of the picture, and the roll in degrees."""

    def alter(picture, t):
        (height, width), (shift, roll) = picture.shape[:2], place(t)
        matrix = cv2.getRotationMatrix2D((width / 2, height / 2), roll, 1)
        matrix[:, 2] += (shift * width, shift * width / 4)
        return cv2.warpAffine(picture, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE)

    return alter


def blurred(amount):
    """`amount` is in widths of the picture."""
    return lambda picture, t: (
        cv2.GaussianBlur(picture, (0, 0), amount(t) * picture.shape[1]) if amount(t) > 0 else picture
    )


PLAYABLE = {
    "nothing": lit(lambda t: 1),
    "bands": banded(0.3),
    "deep narrow bands": banded(0.45, bands=5, rolls_hz=-4),
    "slow bands": banded(0.2, bands=1.5, rolls_hz=0.15),
    "dark start": lit(lambda t: min(1, t / 1.5)),
    "dim start": lit(lambda t: min(1, 0.2 + t / 2)),
    "one black frame first": lit(lambda t: t > 0),
    "one black frame later": lit(lambda t: round(t * 30) != 100),
    "blurred start": blurred(lambda t: 0.01 * (1 - t)),
    "a moment out of focus": blurred(lambda t: 0.008 * (2.7 < t < 3.0)),
    "knock": moved(lambda t: (0.12, 4) if t > 2.8 else (0, 0)),
    "in the hand": moved(lambda t: (0.02 * np.sin(1.5 * t) + 0.002 * np.sin(13 * t), np.sin(t))),
}


@pytest.mark.parametrize(
    ("kind", "top"),
    [
        *((kind, "pine") for kind in PLAYABLE if kind != "in the hand"),
        ("in the hand", "gingham"),  # on a plain table two arms can hide every landmark, and sight is lost
        ("bands", "white"),
        ("bands", "gingham"),
        ("knock", "white"),
        ("knock", "gingham"),
    ],
)
def test_play_is_followed_through(kind, top):
    evidence, advice = watch(PLAYABLE[kind], top)
    assert faults(evidence) == []
    assert TOO_DARK not in advice
    assert_play_is_seen(evidence, top)
    places = [[each.top.at for each in only(seen, Landing)] for seen in (evidence, unaltered(top))]
    assert np.abs(np.subtract(*places)).max() < 3


@cache
def unaltered(top):
    return watch(PLAYABLE["nothing"], top)[0]


def still_life(alter, seconds, top="pine"):
    table = DrawnTable(top)
    table.lies("7H", (400, 270))
    table.lies("KS", (620, 200))
    watching = perception()
    return [each for frame in table.frames(seconds, alter) for each in watching.see(frame)], watching


def during(start, end, alter):
    return lambda picture, t: alter(picture, t) if start <= t < end else picture


BLINDING = {
    "dark": lit(lambda t: 0.05),
    "blurred": blurred(lambda t: 0.009 * abs(np.sin(4 * (t - 1) + 0.8))),
    "moving": moved(lambda t: (0.45 * np.sin(np.pi * (t - 1) / 2) ** 0.3 + 0.03 * np.sin(9 * t), 0)),
    "flicker": banded(0.85, rolls_hz=3),
}


@pytest.mark.parametrize("fault", BLINDING)
def test_a_fault_is_named_once_from_its_start_and_the_cards_are_found_again(fault):
    evidence, _ = still_life(during(1, 3, BLINDING[fault]), 4.2, "flowered")
    (named, began), (none, ended) = faults(evidence)
    assert (named, none) == (fault, None)
    assert 0.95 <= began <= (2 if fault == "blurred" else 1.25) and 3 <= ended <= 3.7
    assert only(evidence, Landing, Clearing, Touch) == []
    before, after = ({card_of(each): each.top for each in only(evidence, Found) if each.t == t} for t in (0, ended))
    assert before.keys() == after.keys() == {"7H", "KS"}
    assert min(top.track for top in after.values()) > max(top.track for top in before.values())
    assert after["KS"].at == pytest.approx(before["KS"].at, abs=1)


def test_a_camera_that_was_knocked_in_the_dark_keeps_the_tables_coordinates():
    knock = moved(lambda t: (0.1, 3) if t > 1.2 else (0, 0))
    evidence, watching = still_life(lambda picture, t: during(0.5, 1.5, BLINDING["dark"])(knock(picture, t), t), 2.5)
    before, after = (each.top for each in only(evidence, Found) if card_of(each) == "7H")
    assert after.at == pytest.approx(before.at, abs=1)
    assert watching.to_fractions([after.at])[0] == pytest.approx((400 / 960 + 0.1, 0.55), abs=0.01)


def test_a_camera_that_travels_on_reports_no_card_as_laid():
    evidence, _ = still_life(lambda picture, t: np.roll(picture, round(200 * max(0, t - 0.5)), axis=1), 5, "flowered")
    assert [fault for fault, _ in faults(evidence)] == ["moving"]
    assert only(evidence, Landing, Touch) == []


def test_a_camera_that_stays_dark_from_the_start_says_so_and_then_names_the_next_fault():
    evidence, _ = still_life(lambda picture, t: picture // 20 if t < 3 else blurred(lambda _: 0.009)(picture, t), 5.2)
    assert faults(evidence) == [("dark", 0), ("blurred", pytest.approx(5, abs=0.1))]
    assert only(evidence, Found) == []


def test_a_dim_table_gets_advice_for_as_long_as_it_is_dim():
    assert still_life(lit(lambda t: 0.2), 3.2)[1].advice == (TOO_DARK,)
    assert still_life(lit(lambda t: 0.2 if t < 3 else 0.6), 4)[1].advice == ()


def test_evidence_is_plain_and_survives_json():
    records = [asdict(each) for each in unaltered("pine")]
    assert "np." not in repr(records)
    assert json.dumps(json.loads(json.dumps(records))) == json.dumps(records)


@pytest.mark.parametrize("shape", [(2, 2), (16, 900), (480, 270)])
@pytest.mark.parametrize("level", [0, 128, 255])
def test_blank_pictures_of_any_shape_hold_no_card_even_when_the_shape_changes(shape, level):
    watching = perception()
    frames = [Frame.of(n / 5, np.full((*(shape if n < 10 else (90, 120)), 3), level, np.uint8)) for n in range(20)]
    evidence = [each for frame in frames for each in watching.see(frame)]
    assert isinstance(evidence[0], Scale)
    assert only(evidence, Found, Landing, Touch) == []


def test_a_frame_that_is_no_later_than_the_last_is_ignored():
    table, watching = DrawnTable(), perception()
    table.lies("7H")
    first = next(table.frames(1))
    assert only(watching.see(first), Found) != []
    assert watching.see(first) == []


def test_vision_and_the_rules_list_the_ranks_alike():
    """Neither may import the other."""
    assert cards.RANKS == rules.RANKS


@pytest.mark.parametrize("top", ["pine", "white"])
def test_an_arm_that_leaves_the_first_frame_is_not_taken_for_the_camera_moving(top):
    table, watching = DrawnTable(top), perception()
    table.arm(EAST, (0, (380, 270)), (0.1, (380, 270)), (2.1, (1000, 270)))
    evidence = [each for frame in table.frames(1.5) for each in watching.see(frame)]
    assert faults(evidence) == []
    assert watching.to_fractions([TablePoint(160, 90)])[0] == pytest.approx((0.5, 0.5), abs=0.005)
    assert watching.until > 1.3


def seen_in(options, start, end):
    playing, watching = Film(options), perception(card_width=None)
    return [each for n in range(round(30 * start), round(30 * end)) for each in watching.see(playing.frame_at(n / 30))]


PLAIN_TABLE = Options(
    seed=24, players=4, rules={"counting": True, "penalty": "underneath"}, seconds=75, brisk=True, decks_in_hand=True
).troubled_by("untidy", "quick_flips", "near_misses", "noisy_room")
"""A white table with nothing on it but two decks and the pile."""


def test_a_plain_table_whose_pile_has_been_taken_is_not_called_blurred():
    evidence = seen_in(PLAIN_TABLE, 0, 7)
    assert only(evidence, Clearing)
    assert faults(evidence) == []


def test_four_arms_that_hide_all_there_is_on_a_plain_table_are_not_taken_for_the_camera_moving():
    evidence = seen_in(PLAIN_TABLE, 30, 40.5)
    assert len(only(evidence, Touch)) >= 3
    assert faults(evidence) == []


def test_a_low_camera_finds_the_card_that_the_deal_left_in_the_centre():
    options = Options(seed=5, players=3, low=True)
    dealt = Film(options).game.centre[-1]
    assert [card_of(each) for each in only(seen_in(options, 0, 0.2), Found)] == [str(dealt)]


def test_the_watermark_passes_a_slap_and_its_dead_heat_within_four_frames():
    playing, watching = (
        Film(Options(seed=3, players=2, seconds=12, brisk=True, height=480)),
        perception(card_width=None),
    )
    slaps = [each.t for each in playing.truth if isinstance(each, rules.Ruling) and each.kind == "win"]
    watermarks = [(frame.t, watching.until) for frame in playing.frames() if watching.see(frame) is not None]
    assert slaps
    for slap in slaps:
        assert next(t for t, until in watermarks if until > slap + 0.05) < slap + 4 / 30
