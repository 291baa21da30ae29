"""Tells set-up whether a shout is the word that it asked for."""

from collections.abc import Sequence
from functools import cache

from snapref.hearing.speaker.model import Part, score_window
from snapref.hearing.speaker.samples import loudest_sample
from snapref.hearing.words.engine import UNKNOWN, Engine
from snapref.hearing.words.transcriber import Transcriber
from snapref.hearing.words.vocabulary import Vocabulary
from snapref.sound import Block

SAME_WORD, SAME_NOISE = 0.9, 0.6
"""The speaker model's probability from which a shout is taken for the same word as others, and leniently so."""


def is_word(shout: Block, word: str, taken: Sequence[Block]) -> bool:
    """Whether the built-in engine hears the word in a shout, and no other.

    If it can name no word, likeness to the shouts `taken` so far decides. The speaker model does not tell "snack" from
    "snap", so it never overrules the engine.
    """
    sample = loudest_sample(shout)
    heard = {each.text for each in _transcriber(word).words(sample.mix, 0.0)} if sample else set()
    return is_like(shout, taken) if heard <= {UNKNOWN} else heard == {word}


def is_like(shout: Block, others: Sequence[Block], *, leniently: bool = False) -> bool:
    """Whether a shout is the same word as the others, which came from `cut_shouts` as it did."""
    samples = [sample.bands for sample in map(loudest_sample, others) if sample]
    if not samples:
        return False
    scores = score_window(shout.samples, 0.0, [Part("", "", samples)], unsampled=False)
    return scores.any_call >= (SAME_NOISE if leniently else SAME_WORD)


@cache
def _transcriber(word: str) -> Transcriber:
    return Transcriber(Vocabulary.of([word]), Engine("builtin"))
