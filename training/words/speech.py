"""Synthetic speech with a wide vocabulary, as the recordings that may be trained on hold few words."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from scipy.signal import resample_poly

from snapref.hearing.words.dictionary import common_words, frequency, near_words, pronunciations
from snapref.rules import NOISES
from training.drawn.voices import speak
from training.voices.synthetic import Kokoro, trimmed
from training.voices.takes import Take

PIPER_REPOSITORY = "rhasspy/piper-voices"
PIPER_VOICES = {
    "en/en_US/ljspeech/medium/en_US-ljspeech-medium": 900,
    "en/en_US/john/medium/en_US-john-medium": 900,
    "en/en_GB/cori/high/en_GB-cori-high": 160,
}
"""Each with its number of takes. All were made from recordings in the public domain."""
KOKORO_TAKES, ESPEAK_TAKES = 860, 1200
_ESPEAK_ACCENTS = ("en-us", "en-us", "en-gb", "en-gb-scotland", "en-gb-x-gbclan", "en-029")
_ESPEAK_VARIANTS = "m1 m2 m4 m5 m6 f1 f3 f5 klatt2 klatt3 klatt4 Annie Alicia steph belinda max paul zac david"
"""None is a voice of the simulator."""
_LIKE_SNAP = "snack snack snack snapshot snapshot snappy snapper snatch snag snip snake slap sap nap stop step stamp"
_KOKORO_SPELLING = {"eɪ": "A", "aɪ": "I", "aʊ": "W", "ɔɪ": "Y", "oʊ": "O", "əʊ": "Q", "dʒ": "ʤ", "tʃ": "ʧ", "ɚ": "əɹ"}  # noqa: RUF001


def script(rng: np.random.Generator, count: int, lengths: tuple[float, ...], everyday: float = 0.58) -> list[str]:
    """Calls, words like them and everyday words. `lengths` is the chance of one word, of two, and so on.

    `everyday` is the weight of everyday words, against 0.42 for all the others.
    """
    animals = (*NOISES, *NOISES.values())
    short = [word for word in common_words(3.3) if len(pronunciations(word)[0].split()) <= 5 and _is_word(word)]
    weights = np.array([10 ** (0.35 * frequency(word)) for word in short])
    pools = {
        0.06: ["snap", "snap pot", "snap pot", "snap pool"],
        0.09: _LIKE_SNAP.split(),
        0.15: [*animals[:8], *animals[len(NOISES) :][:8], *animals],
        0.12: [word for word in near_words(animals, 12) if _is_word(word)],
        everyday: rng.choice(short, 5000, p=weights / weights.sum()).tolist(),
    }
    odds = np.array(list(pools)) / sum(pools)
    chosen = (rng.choice(list(pools), 1 + rng.choice(len(lengths), p=lengths), p=odds) for _ in range(count))
    return [" ".join(pools[share][rng.integers(len(pools[share]))] for share in shares) for shares in chosen]


def _is_word(word: str) -> bool:
    """Not initials or an abbreviation, which the dictionary and the synthesisers would say differently."""
    sounds = pronunciations(word)
    return len(sounds) == 1 and len(sounds[0].split()) <= len(word) and not set(word).isdisjoint("aeiouy")


def _phonemes(texts: list[str], accent: str) -> list[str]:
    command = ["espeak-ng", "-q", "--ipa", "-v", accent]
    lines = "".join(f"{text}!\n" for text in texts)
    return subprocess.run(command, input=lines, capture_output=True, text=True, check=True).stdout.strip().split("\n")


def kokoro_takes(rng: np.random.Generator) -> Iterator[Take]:
    """Each by another blend of two voices. They are slow to make, so most are of calls and words like them."""
    kokoro, texts = Kokoro(), script(rng, KOKORO_TAKES, (0.4, 0.45, 0.15), everyday=0.2)
    for number, (text, *accents) in enumerate(
        zip(texts, _phonemes(texts, "en-us"), _phonemes(texts, "en-gb"), strict=True)
    ):
        british = rng.random() < 0.3
        phonemes = accents[british] if british else accents[british].replace("ɜː", "ɜɹ").replace("ː", "")  # noqa: RUF001
        for usual, own in _KOKORO_SPELLING.items():
            phonemes = phonemes.replace(usual, own)
        ending = str(rng.choice(["!", "!", ".", "?"]))
        yield Take.of(f"kw-{number}", text, kokoro.speak(phonemes + ending, kokoro.blend(number, rng), rng))


def piper_takes(rng: np.random.Generator) -> Iterator[Take]:
    """Words and short runs of words from each of Piper's voices."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    for voice, count in PIPER_VOICES.items():
        model = onnxruntime.InferenceSession(hf_hub_download(PIPER_REPOSITORY, f"{voice}.onnx"), options)
        settings = json.loads(Path(hf_hub_download(PIPER_REPOSITORY, f"{voice}.onnx.json")).read_text("utf-8"))
        ids, texts = settings["phoneme_id_map"], script(rng, count, (0.45, 0.3, 0.25))
        for number, (text, phonemes) in enumerate(
            zip(texts, _phonemes(texts, settings["espeak"]["voice"]), strict=True)
        ):
            marks = "^_" + "".join(f"{each}_" for each in phonemes + str(rng.choice(["!", "."])) if each in ids) + "$"
            inputs = {
                "input": np.array([[ids[each][0] for each in marks]]),
                "input_lengths": np.array([len(marks)]),
                "scales": np.array([0.6, rng.uniform(0.9, 1.25), 0.6], np.float32),
            }
            sound = resample_poly(model.run(None, inputs)[0].ravel(), 320, 441)
            yield Take.of(f"pi-{number}", text, trimmed(sound))


def espeak_takes(rng: np.random.Generator) -> Iterator[Take]:
    """Robotic, but cheap and in many accents."""
    for number, text in enumerate(script(rng, ESPEAK_TAKES, (0.7, 0.2, 0.1))):
        voice = f"{rng.choice(_ESPEAK_ACCENTS)}+{rng.choice(_ESPEAK_VARIANTS.split())}"
        sound = speak(text, voice, int(rng.integers(20, 90)), int(rng.integers(130, 190)))
        yield Take.of(f"es-{number}", text, trimmed(sound))
