"""PocketSphinx, whose model comes inside its wheel, held to a short list of words."""

from importlib.resources import files

from pocketsphinx import Decoder

from snapref.hearing.engine import Word
from snapref.hearing.vocabulary import Vocabulary, pronunciations, unknown_word
from snapref.sound import Samples, to_pcm

NEAR_WORD_ODDS = 1e-6
"""Against a call. The model takes frames for independent evidence, so its odds are far too steep, and these match."""
TALK_ODDS = 1e-6
NEXT_WORD_ODDS = 1e-6
CONFIDENCE = 0.9
"""The decoder gives none."""
_FRAME_S = 0.01
_START, _END = 0, 1


class BuiltinRecogniser:
    def __init__(self, vocabulary: Vocabulary) -> None:
        if missing := [word for word in vocabulary.words if not pronunciations(word)]:
            raise unknown_word(missing[0])
        model = str(files("pocketsphinx").joinpath("model/en-us/en-us"))
        self._decoder = Decoder(
            hmm=model, lm=None, dict=None, bestpath=False, beam=1e-60, wbeam=1e-45, pbeam=1e-60, loglevel="FATAL"
        )
        talk = dict.fromkeys(vocabulary.table_talk(), TALK_ODDS)
        near = dict.fromkeys(vocabulary.near_words(), NEAR_WORD_ODDS)
        for word in dict.fromkeys([*vocabulary.words, *talk, *near]):
            for number, sound in enumerate(pronunciations(word), start=1):
                self._decoder.add_word(word if number == 1 else f"{word}({number})", sound, False)
        self._add_grammar("lenient", vocabulary, talk)
        self._add_grammar("strict", vocabulary, near | talk)

    def transcribe(self, samples: Samples, *, lenient: bool = False) -> list[Word]:
        decoder = self._decoder
        decoder.activate_search("lenient" if lenient else "strict")
        decoder.reinit_feat()  # Forgets the noise of earlier sounds.
        decoder.start_utt()
        decoder.process_raw(to_pcm(samples), full_utt=True)
        decoder.end_utt()
        return [
            Word(
                found.word.partition("(")[0], found.start_frame * _FRAME_S, (found.end_frame + 1) * _FRAME_S, CONFIDENCE
            )
            for found in decoder.seg() or ()
            if found.word[0] not in "<[("
        ]

    def _add_grammar(self, name: str, vocabulary: Vocabulary, others: dict[str, float]) -> None:
        """Any number of calls and other words, in any order."""
        arcs: list[tuple[int, int, float] | tuple[int, int, float, str]] = [(_END, _START, NEXT_WORD_ODDS)]
        arcs += [(_START, _END, odds, word) for word, odds in others.items()]
        states: dict[tuple[str, ...], int] = {(): _START}
        for phrase in vocabulary.spoken:
            for length, word in enumerate(phrase, start=1):
                after = _END if length == len(phrase) else states.setdefault(phrase[:length], len(states) + 1)
                arcs.append((states[phrase[: length - 1]], after, 1.0, word))
        self._decoder.add_fsg(name, self._decoder.create_fsg(name, _START, _END, arcs))
