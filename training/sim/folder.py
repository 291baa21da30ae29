"""Writes a film as game.mp4, table.toml, the players' sample calls and truth.jsonl."""

from pathlib import Path

import av
import cv2
import numpy as np

from snapref.formats.log import to_json
from snapref.formats.table_file import save_table
from snapref.sound import Block
from training.drawn.sounds import RATE
from training.sim.film import Film

WEBCAM_QUALITY = 23
"""H.264's constant rate factor: higher is smaller and worse."""


def write_folder(film: Film, folder: Path, compact: int | None = None) -> None:
    """`compact` is a rate factor for a film that must be small: it has no grain, and is encoded slowly."""
    folder.mkdir(parents=True, exist_ok=True)
    save_table(film.table(folder), folder / "table.toml")
    (folder / "truth.jsonl").write_text("".join(f"{to_json(line)}\n" for line in film.truth), encoding="utf-8")
    _write_video(film, folder / "game.mp4", compact)


def _write_video(film: Film, path: Path, compact: int | None) -> None:
    options = film.options
    settings = {"crf": str(compact or WEBCAM_QUALITY), "preset": "faster" if compact else "ultrafast", "threads": "1"}
    with av.open(str(path), "w", options={"movflags": "faststart"}) as file:
        video = file.add_stream("libx264", rate=options.fps, options=settings)
        video.width, video.height, video.pix_fmt = options.width, options.height, "yuv420p"
        audio = file.add_stream("aac", rate=RATE, layout="mono", bit_rate=48000) if film.has_sound else None
        for each in film:
            if not isinstance(each, Block):
                planes = cv2.cvtColor(film.picture(each.t, grain=not compact), cv2.COLOR_BGR2YUV_I420)
                picture = av.VideoFrame.from_ndarray(np.asarray(planes, np.uint8), "yuv420p")
                picture.pts = round(each.t * options.fps)
                file.mux(video.encode(picture))
            elif audio:
                sound = av.AudioFrame.from_ndarray(each.samples.reshape(1, -1), "fltp", "mono")
                sound.sample_rate, sound.pts = RATE, round(each.t * RATE)
                file.mux(audio.encode(sound))
        file.mux([*video.encode(None), *(audio.encode(None) if audio else ())])
