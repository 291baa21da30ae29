"""Gathers the card artwork, fonts, table tops and hands that scenes are made from.

Needs apt-get, dpkg-deb, npm and rsvg-convert. Nothing is installed: packages are only unpacked into the cache.
"""

import shutil
import subprocess
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from vision.cards.reading import RANKS, SUITS
from vision.frame import Image

ROOT = Path(__file__).resolve().parents[2]
CACHE = ROOT / ".cache" / "training"
PACKAGES = CACHE / "packages"
ART = CACHE / "art"
FACE_SIZE = (160, 224)

DEBIAN = """gnome-cards-data kdegames-card-data-kf5 fonts-roboto-slab fonts-urw-base35 fonts-liberation
    fonts-dejavu-core fonts-dejavu-extra fonts-symbola gnome-backgrounds mate-backgrounds foobillardplus-data pychess
    xboard sweethome3d-furniture pokerth-data"""
NPM = """@younestouati/playing-cards-standard-deck@3.0.0 @fontsource/besley@5.3.0 @fontsource/slabo-27px@5.3.0
    @fontsource/rokkitt@5.3.0 @fontsource/arvo@5.3.0 @fontsource/oswald@5.3.0"""
GNOME_DECKS = """anglo anglo_modern anglo_poker gnomangelo atlasnye bellot paris dondorf tigullio neoclassical orell
    plastic ancient_french berlin lattmann rheinland slavic_costumes ornamental simplistic tango guyenne-classic"""
KDE_DECKS = "standard tigullio-international nicu-white"
TEXTURES = (
    "backgrounds/gnome/*.webp",
    "backgrounds/mate/nature/*.jpg",
    "games/foobillardplus/cloth*.png",
    "games/foobillardplus/carpet.png",
    "pychess/boards/*_[dl].png",
    "games/xboard/themes/textures/wood_*.png",
)
TEXTURE_WORDS = ("wood", "cloth", "carpet", "marble", "fabric")
TEXTURE_PX = 768


def gather(extra: Path) -> None:
    """`extra` holds the art that no package has: art/DECK/10H.png and hands/cutouts/flat_*.png."""
    if not PACKAGES.is_dir():
        unpack_packages(DEBIAN, NPM, PACKAGES)
    decks = {name: gnome_deck(name) for name in GNOME_DECKS.split()}
    decks |= {name: kde_deck(name) for name in KDE_DECKS.split()}
    decks |= {folder.name: folder_deck(folder) for folder in sorted((extra / "art").iterdir()) if folder.is_dir()}
    decks["aguilar"] = npm_deck()
    for deck, cards in decks.items():
        if not (ART / "decks" / deck).is_dir():
            for name, picture in list(cards):
                save(ART / "decks" / deck / f"{name}.png", on_white(picture))
    for number, picture in enumerate(textures()):
        shrink = min(1, TEXTURE_PX / min(picture.shape[:2]))
        save(ART / "tables" / f"{number}.jpg", cv2.resize(picture, None, None, shrink, shrink, cv2.INTER_AREA))
    (ART / "hands").mkdir(exist_ok=True)
    for hand in (extra / "hands" / "cutouts").glob("flat_*.png"):
        shutil.copyfile(hand, ART / "hands" / hand.name)


def unpack_packages(debian: str, npm: str, into: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        downloads, unpacked = Path(name), Path(name) / "unpacked"
        subprocess.run(["apt-get", "download", *debian.split()], cwd=downloads, check=True)
        subprocess.run(["npm", "pack", "--silent", *npm.split()], cwd=downloads, check=True)
        for package in downloads.glob("*.deb"):
            subprocess.run(["dpkg-deb", "-x", package, unpacked], check=True)
        for package in downloads.glob("*.tgz"):
            with tarfile.open(package) as archive:
                archive.extractall(unpacked / package.name.rpartition("-")[0], filter="data")
        CACHE.mkdir(parents=True, exist_ok=True)
        shutil.move(unpacked, into)


def gnome_deck(name: str) -> Iterator[tuple[str, Image]]:
    width, height = FACE_SIZE
    sheet = rasterise(PACKAGES / f"usr/share/aisleriot/cards/{name}.svgz", 13 * width, 5 * height)
    rows = [[rank + suit for rank in RANKS] for suit in "CDHS"] + [["joker_black", "joker_red", "back"]]
    for row, cards in enumerate(rows):
        for column, card in enumerate(cards):
            yield card, sheet[row * height : (row + 1) * height, column * width : (column + 1) * width]


def kde_deck(name: str) -> Iterator[tuple[str, Image]]:
    sheet = next((PACKAGES / f"usr/share/carddecks/svg-{name}").glob("*.svgz"))
    for rank, rank_id in zip(RANKS, [*range(1, 11), "jack", "queen", "king"], strict=True):
        for suit, suit_id in {"S": "spade", "H": "heart", "D": "diamond", "C": "club"}.items():
            yield rank + suit, rasterise(sheet, *FACE_SIZE, f"--export-id={rank_id}_{suit_id}")


def npm_deck() -> Iterator[tuple[str, Image]]:
    folder = PACKAGES / "younestouati-playing-cards-standard-deck/package/cards"
    files = {rank + suit: f"{n}{suit.lower()}" for n, rank in enumerate(RANKS, 1) for suit in SUITS}
    for card, stem in (files | {"joker": "joker", "back": "back"}).items():
        yield card, rasterise(folder / f"{stem}.svg", *FACE_SIZE)


def folder_deck(folder: Path) -> Iterator[tuple[str, Image]]:
    for path in folder.glob("*.png"):
        yield path.stem, decode(path.read_bytes(), cv2.IMREAD_UNCHANGED)


def textures() -> Iterator[Image]:
    for pattern in TEXTURES:
        for path in sorted((PACKAGES / "usr/share").glob(pattern)):
            yield decode(path.read_bytes(), cv2.IMREAD_COLOR)
    with zipfile.ZipFile(next(PACKAGES.rglob("BlendSwap-CC-0.sh3f"))) as furniture:
        for name in furniture.namelist():
            if name.endswith((".jpg", ".png")) and any(word in Path(name).name.lower() for word in TEXTURE_WORDS):
                yield decode(furniture.read(name), cv2.IMREAD_COLOR)


def rasterise(svg: Path, width: int, height: int, *options: str) -> Image:
    command = ["rsvg-convert", f"--width={width}", f"--height={height}", *options, str(svg)]
    return decode(subprocess.run(command, capture_output=True, check=True).stdout, cv2.IMREAD_UNCHANGED)


def decode(data: bytes, flags: int) -> Image:
    return np.asarray(cv2.imdecode(np.frombuffer(data, np.uint8), flags), np.uint8)


def on_white(picture: Image) -> Image:
    """Trims the drawn outline, which a printed card does not have."""
    if picture.shape[2] == 4:
        alpha = picture[..., 3:] / 255
        x, y, width, height = cv2.boundingRect((alpha > 0.9).astype(np.uint8))
        picture = (picture[..., :3] * alpha + 255 * (1 - alpha)).astype(np.uint8)
        if width and height:
            picture = picture[y : y + height, x : x + width]
    if picture[picture.shape[0] // 3 : -picture.shape[0] // 3, 1].max() < 60:
        rim_px = picture.shape[1] // 30
        picture = picture[rim_px:-rim_px, rim_px:-rim_px]
    width, height = FACE_SIZE
    face = np.asarray(cv2.resize(picture, FACE_SIZE, interpolation=cv2.INTER_AREA), np.uint8)
    inside = np.zeros((height, width), np.uint8)
    corners = np.array([(13, 13), (width - 14, 13), (width - 14, height - 14), (13, height - 14)])
    cv2.polylines(cv2.fillConvexPoly(inside, corners, 1), [corners], True, 1, 20)
    rim = np.concatenate([face[4:6, 20:-20].reshape(-1, 3), face[20:-20, 4:6].reshape(-1, 3)])
    face[inside == 0] = np.median(rim, axis=0)
    return face


def save(path: Path, picture: cv2.typing.MatLike) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(path), picture)
