"""What a film is made of. These things are drawn; `real` puts photographs and recordings in their place."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from training.drawn import sounds
from training.drawn.deck import draw_card, random_brand
from training.drawn.hands import Person, Pose
from training.drawn.paint import Floats
from training.drawn.tables import TOPS, Size, draw_table
from training.drawn.voices import VOICES, Voice, load_voice
from training.sim.options import Options
from training.sim.stage import Noise

TAKES_OF_A_NOISE = 6


class Material:
    def __init__(self, options: Options) -> None:
        self.options = options
        self._brand = random_brand(options.rng("deck"))

    def card(self, name: str) -> NDArray[np.uint8]:
        return draw_card(name, self._brand)

    def hand(self, person: Person, pose: Pose) -> NDArray[np.uint8] | None:
        """A cut-out hand to use in place of the modelled one: fingers up, with its wrist at the bottom edge."""
        return None

    def table(self, size: Size) -> NDArray[np.uint8]:
        rng = self.options.rng("table")
        return draw_table(self.options.top or str(rng.choice(list(TOPS))), size, rng)

    def voice(self, player: int) -> Voice:
        return load_voice((self.options.seed + player) % len(VOICES))

    def noises(self, noise: Noise) -> list[Floats]:
        rng = self.options.rng(noise.value)
        makers: dict[Noise, Callable[[np.random.Generator], Floats]] = {
            Noise.SLAP: sounds.slap,
            Noise.SLAP_ON_HAND: partial(sounds.slap, on_hand=True),
            Noise.TAP: sounds.card_tap,
            Noise.SLIDE: sounds.card_slide,
        }
        return [makers[noise](rng) for _ in range(TAKES_OF_A_NOISE)]

    def room(self) -> Floats:
        return sounds.room_noise(self.options.rng("room"))
