"""Contact sheets, for looking at a film."""

from collections.abc import Sequence

import cv2
import numpy as np

from training.sim.film import Film
from vision.frame import Image

COLUMNS, TILE = 4, (480, 270)


def contact_sheet(film: Film, times: Sequence[float]) -> Image:
    tiles = []
    for t in times:
        tile = cv2.resize(film.picture(t), TILE, interpolation=cv2.INTER_AREA)
        tiles.append(cv2.putText(tile, f"{t:.2f}", (4, 18), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (0, 255, 255), 2))
    tiles += [np.zeros_like(tiles[0])] * (-len(tiles) % COLUMNS)
    return np.asarray(np.vstack([np.hstack(tiles[n : n + COLUMNS]) for n in range(0, len(tiles), COLUMNS)]), np.uint8)
