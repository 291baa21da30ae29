"""Writes models/dictionary.txt.xz from the files in PocketSphinx's wheel: `python -m training.words.dictionary`."""

import lzma
import math
from importlib.resources import files
from pathlib import Path

from pocketsphinx import NGramModel

PATH = Path(__file__).resolve().parents[2] / "models" / "dictionary.txt.xz"
RAREST = -150_000
"""In the language model's logarithms to base 1.0001: about one word in three million. Rarer words get a zero."""


def write_dictionary() -> None:
    """One sorted line for each word: its spelling, its frequency on the Zipf scale, and each way to say it."""
    folder = files("pocketsphinx") / "model" / "en-us"
    language, sayings = NGramModel.readfile(str(folder / "en-us.lm.bin")), dict[str, list[str]]()
    for line in (folder / "cmudict-en-us.dict").read_text("utf-8").splitlines():
        entry, _, sound = line.partition(" ")
        sayings.setdefault(entry.partition("(")[0], []).append(sound)
    lines = []
    for word, sounds in sayings.items():
        logarithm = language.prob([word])
        zipf = f"{9 + logarithm * math.log10(1.0001):.2f}" if logarithm > RAREST else "0"
        lines.append(",".join([word, zipf, *sounds]))
    PATH.write_bytes(lzma.compress("\n".join(sorted(lines)).encode(), preset=9))


if __name__ == "__main__":
    write_dictionary()
