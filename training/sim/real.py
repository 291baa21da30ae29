"""Photographs and recordings that no model was trained on, in place of the drawn ones.

They are other people's: films made with them are for measuring, and are never committed. The folder is laid out as
docs/simulator.md says.
"""

import json
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from training.drawn.deck import cut_card
from training.drawn.hands import Person, Pose
from training.drawn.paint import Floats, floats, to_bytes
from training.drawn.pen import CARD_MM, PX_PER_MM
from training.drawn.sounds import RATE, read_sound, to_peak
from training.drawn.tables import Size
from training.drawn.voices import Voice
from training.sim.material import Material
from training.sim.options import Options
from training.sim.stage import Noise

WHOLE_DECK = "kentdoan"
"""The source that shows all 52 cards, one to a photograph, on black cloth."""
UPRIGHT_HANDS = ("00", "02", "10", "13", "15", "17", "20", "24", "28", "33", "36")
NOISE_FILES = {
    Noise.SLAP: "impact_*",
    Noise.SLAP_ON_HAND: "impact_*",
    Noise.TAP: "card_place_*",
    Noise.SLIDE: "card_slide*",
}


class RealMaterial(Material):
    def __init__(self, options: Options, folder: Path) -> None:
        super().__init__(options)
        self._folder = folder
        self._photographs = {
            row["top"][0]: row["file"] for row in _labels(folder / "cards") if row["source"] == WHOLE_DECK
        }

    def card(self, name: str) -> NDArray[np.uint8]:
        if name not in self._photographs:
            return super().card(name)
        return cut_card(_flattened_card(_read(self._folder / "cards" / self._photographs[name])))

    def hand(self, person: Person, pose: Pose) -> NDArray[np.uint8] | None:
        """Half of the players have a photographed hand, unless the camera is low: it is flat and has one pose."""
        if self.options.low or person.seed % 2:
            return None
        return _read(self._folder / "hands/cutouts" / f"back_{UPRIGHT_HANDS[person.seed % len(UPRIGHT_HANDS)]}.png")

    def table(self, size: Size) -> NDArray[np.uint8]:
        if self.options.top:
            return super().table(size)
        paths = sorted((self._folder / "hands/tables").glob("*.jpg"))
        tile = _read(paths[self.options.rng("table").integers(len(paths))])
        return np.pad(tile, ((0, size[0]), (0, size[1]), (0, 0)), "symmetric")[: size[0], : size[1]]

    def voice(self, player: int) -> Voice:
        """A real speaker's calls, while there are speakers enough and the game needs no other words."""
        rows = [row for row in _labels(self._folder / "speech") if row["kind"] in ("snap", "snap_pot")]
        speakers = sorted({row["speaker"] for row in rows})
        drawn = super().voice(player)
        if player >= len(speakers) or self.options.rules.get("call", "snap") != "snap":
            return drawn
        real: Voice = {}
        for row in rows:
            if row["speaker"] == speakers[(player + self.options.seed) % len(speakers)]:
                sound = read_sound(self._folder / "speech" / row["file"])
                take = sound[int(row["onset_s"] * RATE) : int((row["end_s"] + 0.03) * RATE)]
                real.setdefault(row["text"], []).append(to_peak(take))
        return drawn | real

    def noises(self, noise: Noise) -> list[Floats]:
        takes = [to_peak(read_sound(path)) for path in sorted((self._folder / "hands/sounds").glob(NOISE_FILES[noise]))]
        return [take[int(np.argmax(np.abs(take) > 0.1)) :] for take in takes]

    def room(self) -> Floats:
        name = "room_doing_the_dishes.wav" if self.options.noisy_room else "room_air_conditioner.wav"
        sound = read_sound(self._folder / "hands/sounds" / name)
        return floats(np.concatenate([sound, sound[::-1]]) / sound.std())


def _labels(folder: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (folder / "labels.jsonl").read_text(encoding="utf-8").splitlines()]


def _read(path: Path) -> NDArray[np.uint8]:
    return np.asarray(cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED), np.uint8)


def _flattened_card(photograph: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The palest large thing in the photograph, seen square on, with its paper made white."""
    _, pale = cv2.threshold(cv2.blur(photograph.min(axis=2), (3, 3)), 0, 255, cv2.THRESH_OTSU)
    outline = cv2.convexHull(
        max(cv2.findContours(pale, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=cv2.contourArea)
    )
    corners = floats(cv2.approxPolyN(outline, 4)).reshape(4, 2)
    if cv2.contourArea(corners, oriented=True) < 0:
        corners = corners[::-1]
    if np.linalg.norm(corners[1] - corners[0]) > np.linalg.norm(corners[2] - corners[1]):
        corners = np.roll(corners, 1, axis=0)
    width, height = (int(side * PX_PER_MM) for side in CARD_MM)
    square_on = floats([(-3, -3), (width + 3, -3), (width + 3, height + 3), (-3, height + 3)])
    card = floats(cv2.warpPerspective(photograph, cv2.getPerspectiveTransform(corners, square_on), (width, height)))
    return to_bytes(card * 238 / np.percentile(card[::4, ::4], 80, axis=(0, 1)))
