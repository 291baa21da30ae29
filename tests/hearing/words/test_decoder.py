from itertools import groupby, product

import numpy as np
import pytest

from snapref.hearing.words.decoder import Decoder, Entry

AB, AA, C = Entry("ab", (1, 2), 1.0), Entry("aa", (1, 1), 1.0), Entry("c", (3,), 1.0)
DECODER = Decoder([AB, AA, C])


def heard(*columns, sure=0.97):
    return np.log(np.where(np.eye(4)[list(columns)], sure, (1 - sure) / 3))


def path(logs, inside=None):
    found = DECODER.best_path(logs, np.zeros(len(logs)) if inside is None else np.array(inside))
    return [(each.entry.text, each.start, each.end) for each in found]


def test_words_are_found_with_their_steps():
    assert path(heard(0, 1, 0, 2, 0, 0, 3, 0)) == [("ab", 1, 4), ("c", 6, 7)]
    assert path(heard(0, 0, 0)) == []


def test_a_held_phone_is_one_and_a_blank_makes_it_two():
    assert path(heard(1, 1, 2)) == [("ab", 0, 3)]
    assert path(heard(1, 0, 1)) == [("aa", 0, 3)]


def test_no_word_spans_a_silence():
    assert ("ab", 0, 4) not in path(heard(1, 0, 0, 2), inside=[0, -9, -9, 0])


def test_the_probability_of_a_word_is_that_of_all_its_alignments():
    chances = np.random.default_rng(0).dirichlet(np.ones(4), 5)
    expected = dict.fromkeys((entry.phones for entry in DECODER.entries), 0.0)
    for alignment in product(range(4), repeat=5):
        if (phones := tuple(phone for phone, _ in groupby(alignment) if phone)) in expected:
            expected[phones] += chances[range(5), alignment].prod()
    assert DECODER.probabilities(np.log(chances)) == pytest.approx(list(expected.values()), rel=1e-5)
