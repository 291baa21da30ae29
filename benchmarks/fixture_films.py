"""The fixtures' films, as the benchmarks that run the real commands use them."""

import sys
from pathlib import Path

import av
import numpy as np

from snapref.capture import FileSource
from snapref.formats.log import read_log
from snapref.recording.segments import to_planes
from snapref.sound import join_blocks

DEMO = Path(__file__).resolve().parents[1] / "fixtures" / "demo"
SNAPREF = (sys.executable, "-m", "snapref")


def settings(folder: Path) -> list[str]:
    """The options that referee a fixture's film."""
    game = read_log(folder / "truth.jsonl")[0].game
    rules = [f"--rule={key}={value}" for key, value in game.rules.changed.items()]
    return [f"--table={folder / 'table.toml'}", f"--game={game.game}", f"--dealer={game.dealer}", *rules]


def write_small(folder: Path, path: Path, seconds: int, width: int, fps: int) -> None:
    """A cheaper copy of a fixture's film, cut short or filled out with its last picture and the room's noise."""
    film = FileSource(folder / "game.mp4")
    height = round(film.height * width / film.width / 2) * 2
    with av.open(str(path), "w") as file:
        video = file.add_stream("libx264", rate=fps, options={"preset": "veryfast", "crf": "20", "bf": "0"})
        video.width, video.height, video.pix_fmt = width, height, "yuv420p"
        audio = file.add_stream("aac", rate=film.rate, layout="mono")
        frames = film.frames()
        frame = next(frames)
        for number in range(seconds * fps):
            while frame.t < number / fps - 0.001 and (later := next(frames, None)):
                frame = later
            picture = av.VideoFrame.from_ndarray(to_planes(frame.small(width, height)), format="yuv420p")
            picture.pts = number
            file.mux(video.encode(picture))
        samples = join_blocks(list(film.blocks())).samples[: -film.rate // 4, 0][: seconds * film.rate]
        filled = np.concatenate(
            [samples, np.resize(samples[film.rate // 4 : film.rate], seconds * film.rate - len(samples))]
        )
        sound = av.AudioFrame.from_ndarray(filled[None], format="fltp", layout="mono")
        sound.sample_rate, sound.pts = film.rate, 0
        file.mux([*audio.encode(sound), *audio.encode(None), *video.encode(None)])
