"""Films a game with an invented picture deck, whose artwork no model was trained on.

The script still deals ranks, so the true log names each picture as a rank, and the deck has four copies of each.
"""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from snapref.rules import RANKS
from training.drawn.deck import BACK, JOKER, cut_card
from training.scenes.art import ART
from training.scenes.canvas import card_alpha
from training.scenes.clip_art import HELD_OUT, clip_art
from training.scenes.paint import resized
from training.scenes.picture_decks import Artwork, PictureDeck
from training.scenes.stock import fonts, read_all
from training.sim.material import Material
from training.sim.options import Options

LAYOUTS = ("one", "one", "scene", "scatter", "one", "photograph", "trading")
"""Those of children's decks and their like. Counting and numeral decks are near twins, and are not promised."""


@cache
def held_out_artwork() -> Artwork:
    """Needs `python -m training.recipes --only art`."""
    return Artwork(clip_art(HELD_OUT), list(read_all(ART / "tables").values()), fonts())


class PictureMaterial(Material):
    """Drawn material, but for the faces of the cards."""

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        rng, art = options.rng("pictures"), held_out_artwork()
        layout = LAYOUTS[options.seed % len(LAYOUTS)]
        self.deck = PictureDeck(rng, art, "oblong" if layout == "trading" else None, layout)
        self._faces = {rank: self.deck.face() for rank in RANKS}

    def card(self, name: str) -> NDArray[np.uint8]:
        card = super().card(name) if name in (BACK, JOKER) else cut_card(self._faces[name[:-1]])
        if self.deck.shape == "oblong":
            return card
        side, top = card.shape[1], (len(card) - card.shape[1]) // 2
        square = resized(card, side, side)
        if self.deck.shape == "round":
            square[..., 3] = cv2.min(square[..., 3], card_alpha(side, side, 0.5))
        padded = np.pad(square, ((top, len(card) - side - top), (0, 0), (0, 0)), mode="edge")
        padded[:top, :, 3] = padded[top + side :, :, 3] = 0
        return padded
