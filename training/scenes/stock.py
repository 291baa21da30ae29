"""The decks, tables, arms and clutter that one batch of scenes draws on."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from training.scenes.arms import Arm, drawn_arm, vary_arm
from training.scenes.art import ART, PACKAGES, decode
from training.scenes.clip_art import TRAINED_ON, clip_art
from training.scenes.faces import GiantIndexDeck, InventedDeck, Parts, joker
from training.scenes.inks import reprinted
from training.scenes.packs import Pack
from training.scenes.paint import Random, glyph, pick, recoloured, u8
from training.scenes.picture_decks import Artwork, PictureDeck
from training.scenes.surfaces import card_back, clutter, table_top
from vision.cards.reading import SUITS
from vision.frame import Image

INVENTED_DECKS, GIANT_INDEX_DECKS, REPRINTED_DECKS, PICTURE_DECKS = 80, 12, 32, 400
PICTURES_OF_A_DECK = 7
# Their courts are unlike a printed deck's, or their indices reach into the picture.
NO_COURTS = {"simplistic", "z_minimal", "spatz_jumbo", "sylly", "nicu-white", "ornamental"}
NO_PIPS = {"z_minimal", "spatz_jumbo", "bidly_photo", "ornamental", "tigullio-international"}
FONTS = (
    "RobotoSlab-[BR]*.otf C059-Bold.otf C059-Roman.otf URWBookman-Demi.otf URWBookman-Light.otf URWGothic-Demi.otf "
    "NimbusSans*-Bold.otf NimbusSans*-Regular.otf NimbusRoman-Bold.otf P052-Bold.otf LiberationSerif-Bold.ttf "
    "LiberationSerif-Regular.ttf LiberationMono-Bold.ttf DejaVuS*Condensed.ttf DejaVuS*Condensed-Bold.ttf "
    "*-latin-[467]00-normal.woff"
)
# Unicode's animals, plants, food and ornaments.
EMBLEMS = [*range(0x1F400, 0x1F43D), *range(0x1F330, 0x1F370), *range(0x2739, 0x274B), *range(0x1F3E0, 0x1F3F0)]


@dataclass(frozen=True)
class Stock:
    decks: Sequence[Pack]
    backs: Sequence[Image]
    jokers: Sequence[Image]
    tables: Sequence[Image]
    arms: Sequence[Arm]
    clutter: Sequence[tuple[Image, float, float]]
    picture_decks: Sequence[Pack] = ()
    subjects: Sequence[Image] = ()
    """The drawings that those show."""


def training_stock(rng: Random) -> Stock:
    art = {folder.name: read_all(folder) for folder in sorted((ART / "decks").iterdir())}
    photographs, hands = list(read_all(ART / "tables").values()), list(read_all(ART / "hands").values())
    symbols = next(PACKAGES.rglob("Symbola*.ttf"))
    emblems = [glyph(symbols, chr(code), stroke) for code in EMBLEMS for stroke in (0, 1)]
    subjects = [_coloured(rng, each) for name in TRAINED_ON for each in clip_art(name)]
    parts = Parts(
        fonts=fonts(),
        pips=[{suit: cut_pip(deck["3" + suit]) for suit in SUITS} for name, deck in art.items() if name not in NO_PIPS],
        courts=[deck for name, deck in art.items() if name not in NO_COURTS],
        photographs=photographs,
        emblems=emblems,
        subjects=subjects,
    )
    decks = [Pack.of(deck) for deck in art.values()] + [InventedDeck(rng, parts).pack() for _ in range(INVENTED_DECKS)]
    decks += [GiantIndexDeck(rng, parts).pack() for _ in range(GIANT_INDEX_DECKS)]
    artwork = Artwork(subjects, photographs, parts.fonts)
    spares = [(name, picture) for deck in art.values() for name, picture in deck.items()]
    return Stock(
        decks=decks + [reprinted(rng, pick(rng, decks)) for _ in range(REPRINTED_DECKS)],
        backs=[picture for name, picture in spares if name.startswith("back")]
        + [card_back(rng, emblems, parts.fonts) for _ in range(200)],
        jokers=[picture for name, picture in spares if name.startswith("joker")]
        + [joker(rng, parts) for _ in range(60)],
        tables=[table_top(rng, photographs, emblems) for _ in range(250)],
        arms=[vary_arm(rng, pick(rng, hands), emblems) for _ in range(130)] + [drawn_arm(rng) for _ in range(100)],
        clutter=[clutter(rng, photographs, emblems) for _ in range(200)],
        picture_decks=[PictureDeck(rng, artwork).pack(PICTURES_OF_A_DECK) for _ in range(PICTURE_DECKS)],
        subjects=subjects,
    )


def fonts() -> list[Path]:
    files = sorted(path for path in PACKAGES.rglob("*") if path.suffix in (".otf", ".ttf", ".woff"))
    return [font for names in FONTS.split() for font in files if font.match(names)]


def _coloured(rng: Random, subject: Image) -> Image:
    """The same drawing, now and then in other hues."""
    return np.dstack([recoloured(rng, subject[..., :3].copy()), subject[..., 3]]) if rng.random() < 0.3 else subject


def read_all(folder: Path) -> dict[str, Image]:
    return {path.stem: decode(path.read_bytes(), cv2.IMREAD_UNCHANGED) for path in sorted(folder.iterdir())}


def cut_pip(three: Image) -> Image:
    """The mask of the middle pip of a Three."""
    middle = three[84:140, 50:110].min(axis=2)
    _, _, boxes, _ = cv2.connectedComponentsWithStats(u8(middle < 150))
    x, y, width, height, _ = max(boxes[1:], key=lambda box: box[cv2.CC_STAT_AREA])
    return u8(np.interp(middle[y : y + height, x : x + width], [90, 210], [255, 0]))
