"""Opens photographs as people's cameras and programs save them."""

import warnings
from pathlib import Path

import cv2
import numpy as np
import pi_heif
from PIL import Image as Pillow
from PIL import ImageOps, UnidentifiedImageError

from snapref.errors import BadInput
from vision.frame import Image

MAX_SIDE_PX = 8192
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "BMP", "GIF", "PPM")
# What shows through a see-through picture: a card cut out of its background then still has an edge.
BACKDROP = (40, 90, 60, 255)

pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


def load_picture(path: Path) -> Image:
    """Reads a picture file as an upright colour image, eight bits deep."""
    too_large = BadInput(f"{path}: the picture is more than {MAX_SIDE_PX} pixels wide or high; save a smaller copy")
    damaged = BadInput(f"{path}: the picture is damaged or cut short; copy or save it again")
    try:
        with warnings.catch_warnings(action="ignore"), Pillow.open(path, formats=FORMATS) as opened:
            picture = _as_array(ImageOps.exif_transpose(opened)) if max(opened.size) <= MAX_SIDE_PX else None
    except FileNotFoundError:
        raise BadInput(f"{path}: there is no such file; check the name") from None
    except UnidentifiedImageError:
        if pi_heif.is_supported(path):  # by its first bytes
            raise damaged from None
        raise BadInput(f"{path}: this is not a picture that can be read; save it as JPEG or PNG") from None
    except Pillow.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        if isinstance(error, OSError) and error.strerror:
            raise BadInput(
                f"{path}: cannot open it ({error.strerror}); name a picture file that you may read"
            ) from None
        raise damaged from None
    if picture is None:
        raise too_large
    return picture


def _as_array(picture: Pillow.Image) -> Image:
    if picture.mode.startswith(("I", "F")):
        deep = np.nan_to_num(np.asarray(picture, np.float32)).clip(0)
        picture = Pillow.fromarray((deep * (255 / max(float(deep.max()), 1))).astype(np.uint8))
    elif picture.has_transparency_data:
        picture = Pillow.alpha_composite(Pillow.new("RGBA", picture.size, BACKDROP), picture.convert("RGBA"))
    return np.asarray(cv2.cvtColor(np.asarray(picture.convert("RGB")), cv2.COLOR_RGB2BGR), np.uint8)


def save_picture(path: Path, image: Image) -> None:
    """Writes an image in the format that the file's suffix names, making its folder if need be."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(cv2.imencode(path.suffix, image)[1].tobytes())
    except OSError as error:
        raise BadInput(f"{path}: cannot write the picture ({error.strerror}); choose another folder") from None
