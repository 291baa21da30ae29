import pytest

from snapref.errors import BadInput
from snapref.hearing import check_words
from training.drawn.voices import NOISES


def test_any_word_of_the_dictionary_can_be_a_call_and_no_other(engine):
    check_words((*NOISES, "aardvark"), engine)
    with pytest.raises(BadInput, match=r"'zzyzzle' is not in the dictionary.*spelling"):
        check_words(("cow", "zzyzzle"), engine)
