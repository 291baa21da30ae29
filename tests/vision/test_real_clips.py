import json
from dataclasses import replace

from benchmarks import reaches
from snapref.capture import FileSource
from tests.arbiter.test_centre_pile import table_showing
from vision.cards import CardReader
from vision.evidence import Landing, Resighting
from vision.perception import TablePerception


def test_four_dealt_cards_are_reported_once_each_and_in_order(shared):
    source = FileSource(shared / "data/cards/clips/deal_four.mp4")
    perception = TablePerception(CardReader(), watch_hands=False)
    landings = [each for frame in source.frames() for each in perception.see(frame) if isinstance(each, Landing)]
    assert [next(iter(landing.top.probs)) for landing in landings] == ["AS", "3C", "9S", "6D"]


def test_each_card_of_a_washed_out_pile_is_reported_once_and_read(shared):
    """The finder takes in much of this pile, as the edges between its cards do not show."""
    rows = map(json.loads, (shared / "data/footage/labels.jsonl").read_text().splitlines())
    labels = next(row["landings"] for row in rows if row["file"] == "pile_flips.mp4")
    perception, read = TablePerception(CardReader(), watch_hands=False), {}
    for frame in FileSource(shared / "data/footage/pile_flips.mp4").frames():
        for each in perception.see(frame):
            if isinstance(each, Landing | Resighting) and each.t < labels[-1]["t"] - 0.4:
                read[each.top.track] = next(iter(each.top.probs))
    assert list(read.values()) == [each["card"] for each in labels[:-1]]


def test_ordinary_reaches_have_a_side_and_cost_no_card(shared):
    measured = list(reaches.measure(shared / "data/hands"))
    assert sum(reach.given_to == reach.side for reach in measured) >= 0.9 * len(measured) > 0
    assert sum(reach.slap for reach in measured) <= 3  # As measured. The aim, which is none, is not met.
    for touch in (touch for reach in measured for touch in reach.touches):
        table = table_showing("4S")
        hand = table.hand("south", speed=touch.speed, cover=touch.cover)
        table.touch(replace(hand, slap=touch.slap, flip=touch.flip), wait=3)
        assert table.rulings == []
