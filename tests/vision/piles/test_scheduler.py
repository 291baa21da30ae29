from tests.vision.drawn_table import CARD_WIDTH, WIDTH, DrawnTable, card_of, only, perception
from vision.cards import CardReader
from vision.evidence import Clearing, Landing, Scale
from vision.perception import TablePerception


class CountingReader(CardReader):
    searches = 0

    def find(self, *arguments):
        self.searches += 1
        return super().find(*arguments)


def test_a_still_table_needs_no_network_after_the_first_frame():
    table, reader = DrawnTable(), CountingReader()
    table.lies("AS")
    watching = TablePerception(reader, card_width=CARD_WIDTH / WIDTH, watch_hands=False)
    for frame in table.frames(1):
        watching.see(frame)
    assert reader.searches == 1


def test_a_card_that_keeps_moving_does_not_hold_up_other_piles():
    table = DrawnTable()
    table.lies("5C", (250, 150), since=0.2, until=1.2)
    table.card(
        "8S",
        (0.5, (700, 380)),
        *((0.8 + n / 10, (700 + 25 * (n % 2), 380 + 25 * (n % 2))) for n in range(30)),
        since=0.5,
    )
    table.flip(1.8, "10H", (250, 400))
    evidence = table.watch(2.4, watch_hands=False)
    assert "10H" in map(card_of, only(evidence, Landing))
    assert only(evidence, Landing)[0].top.track in [each.track for each in only(evidence, Clearing)]


def test_cards_of_an_unexpected_size_are_found_and_measured():
    table = DrawnTable()
    table.flip(0.5, "QD")
    evidence = table.watch(1.5, card_width=2 * CARD_WIDTH / WIDTH)
    assert list(map(card_of, only(evidence, Landing))) == ["QD"]
    assert [(round(each.card_width / 3), each.measured) for each in only(evidence, Scale)] == [(14, False), (7, True)]


def test_no_landing_is_dated_before_the_watermark_that_was_given_earlier():
    table, watching, landings = DrawnTable(), perception(), 0
    for number, card in enumerate(["2S", "7D", "KC"]):
        table.flip(0.5 + 0.7 * number, card, (480 + 9 * number, 270), 180 * number, turn=15 * number)
    for frame in table.frames(2.5):
        until = watching.until
        for landing in only(watching.see(frame), Landing):
            landings += 1
            assert landing.t >= until
    assert landings == 3
