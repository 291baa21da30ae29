from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from snapref.errors import BadInput
from snapref.formats.pictures import MAX_SIDE_PX, load_picture
from training.scenes.frames import load_scenes
from vision.cards import CardReader

SCENE, _, TOP = load_scenes("tall")[0]
PICTURE = Image.fromarray(SCENE[:-20, :, ::-1])


def test_colours_come_as_blue_green_red(tmp_path):
    PICTURE.save(tmp_path / "カード 1.png")
    assert np.array_equal(load_picture(tmp_path / "カード 1.png"), SCENE[:-20])


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp"])
def test_exif_rotation_is_applied(tmp_path, suffix):
    exif = Image.Exif()
    exif[0x0112] = 6
    PICTURE.transpose(Image.Transpose.ROTATE_90).save(tmp_path / f"a.{suffix}", exif=exif)
    assert np.abs(load_picture(tmp_path / f"a.{suffix}").astype(int) - SCENE[:-20]).mean() < 6


def test_a_heic_photograph_in_tiles_and_on_its_side_is_read_upright(tmp_path):
    fixtures = Path(__file__).parents[2] / "fixtures"
    heic = fixtures / "photographs" / "tilted.heic"
    assert np.abs(load_picture(heic).astype(int) - load_picture(fixtures / "frames" / "tilted.jpg")).mean() < 6
    (cut := tmp_path / "IMG_1.HEIC").write_bytes(heic.read_bytes()[:9000])
    with pytest.raises(BadInput, match="the picture is damaged or cut short"):
        load_picture(cut)


@pytest.mark.parametrize(
    ("mode", "suffix"),
    [("L", "jpg"), ("CMYK", "jpg"), ("RGBA", "png"), ("LA", "png"), ("P", "gif"), ("I;16", "png"), ("F", "tiff")],
)
def test_rank_is_read_in_any_colour_mode(tmp_path, mode, suffix):
    deep = Image.fromarray(np.asarray(PICTURE.convert("L"), np.uint16) * 257)
    (deep if mode == "I;16" else PICTURE.convert(mode)).save(tmp_path / f"a.{suffix}")
    card = CardReader().read_picture(load_picture(tmp_path / f"a.{suffix}"))[0].card
    assert card in (TOP, TOP[:-1] + "?")


def test_what_is_see_through_is_not_seen(tmp_path):
    Image.fromarray(np.dstack([SCENE, np.zeros(SCENE.shape[:2], np.uint8)])).save(tmp_path / "a.png")
    assert np.ptp(load_picture(tmp_path / "a.png"), axis=(0, 1)).max() == 0


def test_each_fault_is_named(tmp_path):
    PICTURE.save(tmp_path / "whole.jpg")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "whole.jpg").read_bytes()[:3000])
    (tmp_path / "empty.png").touch()
    (tmp_path / "folder").mkdir()
    Image.new("1", (MAX_SIDE_PX + 1, 8)).save(tmp_path / "wide.png")
    (tmp_path / "vast.pgm").write_bytes(b"P5 90000 90000 255\n")
    faults = {"cut.jpg": "cut short", "empty.png": "not a picture", "gone.jpg": "no such file", "folder": "cannot open"}
    for name, cause in (faults | {"wide.png": "smaller copy", "vast.pgm": "smaller copy"}).items():
        with pytest.raises(BadInput, match=f"{name}: .*{cause}"):
            load_picture(tmp_path / name)
