from snapref.engine.pauses import Pauses
from snapref.rules import Flip, Pause, Resume


def ends(pauses, *landings):
    return [resume.t for resume in pauses.ended_by(Flip(t, "north", None) for t in landings)]


def test_a_pause_starts_and_ends_once():
    pauses = Pauses((), 0)
    said = [pauses.end(1, "a"), pauses.start(2, "a"), pauses.start(3, "a"), pauses.end(4, "a"), pauses.end(5, "a")]
    assert said == [None, Pause(2, "a"), None, Resume(4, "a"), None]
    assert ends(pauses, 3) == []


def test_a_card_that_was_on_its_way_does_not_end_a_pause_but_the_next_does():
    pauses = Pauses((), 0)
    pauses.start(11.5, "replay", until_flip_after=11)
    assert ends(pauses, 10.9, 13, 14) == [13]


def test_a_card_that_landed_before_the_pause_began_leaves_nothing_of_it():
    pauses = Pauses((), 0)
    pauses.start(11.5, "replay", until_flip_after=11)
    assert ends(pauses, 11.4) == [11.5]


def test_a_card_that_is_recognised_after_the_pause_ran_out_still_ends_it_earlier():
    pauses = Pauses((), 0)
    pauses.start(11.5, "replay", until_flip_after=11)
    pauses.end(17.5, "replay")
    assert ends(pauses, 17.2, 18) == [17.2]
