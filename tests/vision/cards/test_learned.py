import json
from pathlib import Path

import cv2
import numpy as np
import pytest

from snapref.errors import BadInput
from snapref.formats.deck_file import learn_deck, load_card_reader, load_examples
from training.drawn.deck import JOKER, Brand
from training.scenes.frames import face
from vision.cards import RANKS, CardReader, Shown

SAMPLE = Path(__file__).resolve().parents[3] / "fixtures" / "formats" / "deck-1.json"
OUTLINE = np.float32([(20, 20), (100, 20), (100, 132), (20, 132)])
# Each court has another's figure, and a sign in place of its letter.
ODD_COURTS = {"J": ("K", cv2.MARKER_TRIANGLE_UP), "Q": ("J", cv2.MARKER_CROSS), "K": ("Q", cv2.MARKER_SQUARE)}


def odd_card(name):
    figure, sign = ODD_COURTS.get(name[:-1], (name[:-1], None))
    card = face(figure + name[-1], Brand()).copy()
    for _ in range(0 if sign is None else 2):
        card[6:34, 2:25] = Brand().paper
        cv2.drawMarker(card, (13, 21), Brand().red if name[-1] in "HD" else Brand().black, sign, 16, 3)
        card = cv2.flip(card, -1)
    return cv2.copyMakeBorder(cv2.resize(card, (80, 112), None, 0, 0, cv2.INTER_AREA), *[20] * 4, 0, None, (60, 90, 40))


def show(suit, ranks=RANKS):
    return [Shown(rank + suit, odd_card(rank + suit), OUTLINE) for rank in ranks]


def misread(reader, cards):
    return [each.card for each in cards if reader.name(each.image, each.outline).card != each.card]


@pytest.fixture(scope="module")
def taught():
    """The stored sample was learned from the odd deck's Hearts."""
    return load_card_reader(SAMPLE)


def test_odd_courts_are_read_in_every_suit_after_one_is_shown(taught):
    assert len(misread(CardReader(), show("S", "JQK") + show("D", "JQK") + show("C", "JQK"))) >= 7
    assert misread(taught, show("S") + show("D") + show("C")) == []


def test_joker_does_not_become_a_court_card(taught):
    assert taught.name(odd_card(JOKER), OUTLINE).card is None


@pytest.mark.parametrize("mirrored", [False, True])
def test_learning_stores_the_cards_as_the_sample_does(tmp_path, mirrored):
    shown = [Shown(each.card, cv2.flip(each.image, 1), OUTLINE - (1, 0)) if mirrored else each for each in show("H")]
    learn_deck(shown, tmp_path / "новая колода" / "deck.json", mirrored)
    for new, old in zip(load_examples(tmp_path / "новая колода" / "deck.json"), load_examples(SAMPLE), strict=True):
        assert new.card == old.card
        assert cv2.absdiff(new.patch, old.patch).mean() < 5


def test_part_of_a_suit_is_refused(tmp_path):
    with pytest.raises(BadInput, match="no Q, K was shown"):
        learn_deck(show("H", RANKS[:-2]), tmp_path / "deck.json")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "newer snapref"),
        ({"version": "1"}, "damaged"),
        ({"format": "other"}, "not a learned deck"),
        ({"cards": []}, "damaged"),
        ({"cards": [{"card": "ZZ", "jpeg": ""}]}, "damaged"),
        ({"cards": [{"card": "AS", "jpeg": "AAAA"}]}, "damaged"),
    ],
)
def test_bad_file_is_refused_by_name(tmp_path, change, message):
    (tmp_path / "deck.json").write_text(json.dumps(json.loads(SAMPLE.read_text()) | change))
    with pytest.raises(BadInput, match=rf"deck\.json: .*{message}"):
        load_card_reader(tmp_path / "deck.json")


@pytest.mark.parametrize("content", [b"", b"[]", b"\xff\xd8\x00", b"{"], ids=len)
def test_other_kind_of_file_is_refused(tmp_path, content):
    (tmp_path / "deck.json").write_bytes(content)
    with pytest.raises(BadInput, match="not a learned deck"):
        load_card_reader(tmp_path / "deck.json")
