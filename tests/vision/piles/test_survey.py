from itertools import pairwise

import pytest

from tests.vision.drawn_table import DrawnTable, in_working_frame, only
from training.drawn.deck import BACK
from vision.evidence import Survey


def test_a_survey_follows_each_landing_and_shows_decks_but_not_tracked_cards():
    table = DrawnTable("baize")
    table.lies(BACK, (200, 400))
    table.flip(1.0, "6H")
    first, second = only(table.watch(3), Survey)
    assert first.t == 0 and 1.0 < second.t <= 1.7
    assert second.decks[0].at == pytest.approx(in_working_frame((200, 400)), abs=4)
    assert second.faces == ()


def test_quick_flips_are_surveyed_twice_a_second_at_most():
    table = DrawnTable()
    for number, card in enumerate(["2S", "7D", "KC", "9H", "4S"]):
        table.lies(card, (200 + 140 * number, 270), since=0.2 + 0.2 * number)
    times = [each.t for each in only(table.watch(2), Survey)]
    assert times[-1] > 1.0
    assert min(later - earlier for earlier, later in pairwise(times)) >= 0.499
