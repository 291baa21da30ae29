"""A pack of cards as the scene maker deals it: its faces, its shape and the truth about each face."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from vision.frame import Image

Shape = Literal["oblong", "square", "round"]
USUAL_CORNER = 1 / 16


@dataclass(frozen=True, eq=False)
class Face:
    name: str
    """A card such as "10H", or "joker", "picture" or "back"."""
    image: Image
    letter: str | None = None
    """What its index says, if that is known."""
    pips: str | None = None
    """The rank that its pips show, on a misprint whose index says another."""


@dataclass(frozen=True, eq=False)
class Pack:
    faces: Sequence[Face]
    shape: Shape = "oblong"
    corner: float = USUAL_CORNER
    """The radius of its corners, in card widths."""

    @property
    def has_pictures(self) -> bool:
        return self.faces[0].name == "picture"

    @staticmethod
    def of(faces: dict[str, Image]) -> "Pack":
        """From pictures named like "10H". Courts and aces vary most between decks, so they are dealt more often."""
        cards = [Face(name, image) for name, image in faces.items() if not name.startswith(("back", "joker"))]
        return Pack(weighted(cards))


def weighted(cards: list[Face]) -> list[Face]:
    return cards + [card for card in cards if card.name[0] in "AJQK"] + [card for card in cards if card.name == "AS"]
