"""A game's highlights as an MP4: each race at speed, again in slow motion, and held on its verdict; then the score."""

from collections.abc import Iterator
from io import BytesIO
from typing import Literal, NamedTuple

import av
import cv2
import numpy as np
from numpy.typing import NDArray

from snapref.recording.highlights import FINAL_SCORE, OPENING, SLOW_MOTION, Highlights, Race
from snapref.recording.lettering import Label, Lettering
from snapref.recording.photo_finish import SOUND_RATE, PhotoFinish, Still
from snapref.recording.segments import add_pictures, to_planes, video_frame
from vision.frame import Image

Shape = Literal["wide", "upright"]
SIZES: dict[Shape, tuple[int, int]] = {"wide": (1280, 720), "upright": (720, 1280)}
FPS, AUDIO_RATE = 30, 48_000
SLOWER = 4
BEFORE_S, AFTER_S, LONGEST_SLOW_S = 0.3, 0.15, 0.9
"""The slow motion starts so long before the first claim, and ends so long after the second."""
OPENING_S, VERDICT_S, SCORE_S = 1.5, 2.0, 3.5
FADE_S = 0.02
_H264 = {"preset": "veryfast", "crf": "19"}
_FELT, _FELT_DARK = (80, 97, 29), (58, 66, 18)


class Shot(NamedTuple):
    """One picture, how long it stays, and the sound that begins with it."""

    image: Image
    seconds: float
    sound: NDArray[np.float32] | None = None


def highlights_film(highlights: Highlights, shape: Shape, lettering: Lettering) -> bytes:
    """Returns the content of the file. Its frame rate is constant, as some phones play no other."""
    film, painter = BytesIO(), _Painter(highlights, shape, lettering)
    with av.open(film, "w", format="mp4") as container:
        video = add_pictures(container, to_planes(painter.blank()), _H264)
        audio = container.add_stream("aac", AUDIO_RATE, layout="mono")
        now, frames, sounds = 0.0, 0, []
        for shot in painter.shots():
            if shot.sound is not None:
                sounds.append((round(now * AUDIO_RATE), shot.sound))
            now, planes = now + shot.seconds, to_planes(shot.image)
            while frames < round(now * FPS):
                container.mux(video.encode(video_frame(planes, round(frames * 1000 / FPS))))
                frames += 1
        container.mux(video.encode(None))
        track = np.zeros((1, round(now * AUDIO_RATE)), np.float32)
        for start, sound in sounds:
            track[0, start : start + len(sound)] = sound[: track.shape[1] - start]
        block = av.AudioFrame.from_ndarray(track, format="fltp", layout="mono")
        block.sample_rate, block.pts = AUDIO_RATE, 0
        container.mux([*audio.encode(block), *audio.encode(None)])
    return film.getvalue()


class _Painter:
    def __init__(self, highlights: Highlights, shape: Shape, lettering: Lettering) -> None:
        self._highlights, self._lettering = highlights, lettering
        self._width, self._height = SIZES[shape]
        self._upright = shape == "upright"

    def shots(self) -> Iterator[Shot]:
        yield Shot(self._opening(), OPENING_S)
        for race, finish in self._highlights.shown():
            yield from self._run(finish, finish.start, finish.end, 1)
            second = finish.onsets[:2][-1].t
            end = min(second + AFTER_S, finish.t - BEFORE_S + LONGEST_SLOW_S, finish.end)
            yield from self._run(finish, finish.t - BEFORE_S, end, SLOWER)
            yield Shot(self._verdict(race, finish, end), VERDICT_S)
        yield Shot(self._score(), SCORE_S)

    def blank(self) -> Image:
        return np.full((self._height, self._width, 3), _FELT, np.uint8)

    def _write(self, image: Image, label: Label, y: float, height: int) -> None:
        self._lettering.stamp(image, label, (self._width / 2, y), height, self._width - 60)

    def _opening(self) -> Image:
        image, names, middle = self.blank(), self._highlights.game.claimants, self._height / 2
        self._write(image, self._highlights.title, middle - 190, 130)
        self._write(image, OPENING, middle - 90, 70)
        step = min(230, (self._width - 60) // len(names))
        for place, name in enumerate(names):
            x = self._width / 2 + (place - (len(names) - 1) / 2) * step
            self._lettering.stamp(image, Label("face", name), (x, middle + 110), step - 20, step)
        return image

    def _run(self, finish: PhotoFinish, start: float, end: float, slower: int) -> Iterator[Shot]:
        stills = [still for still in finish.stills if start <= still.t <= end] or [finish.stills[-1]]
        ends = [*(still.t for still in stills[1:]), stills[-1].t + 1 / FPS]
        sound = _sound(finish, stills[0].t, ends[-1], slower)
        for still, until in zip(stills, ends, strict=True):
            image = self._race(finish, still)
            if slower > 1:
                self._banner(image, SLOW_MOTION)
            yield Shot(image, (until - still.t) * slower, sound)
            sound = None

    def _race(self, finish: PhotoFinish, still: Still) -> Image:
        """The table, with the name of each player who has claimed by now, in their order."""
        image = self.blank()
        picture = self._fitted(
            np.asarray(cv2.imdecode(np.frombuffer(still.jpeg, np.uint8), cv2.IMREAD_COLOR), np.uint8)
        )
        top, left = (self._height - picture.shape[0]) // 2, (self._width - picture.shape[1]) // 2
        image[top : top + picture.shape[0], left : left + picture.shape[1]] = picture
        claimed = [onset.player for onset in finish.onsets if onset.player and onset.t <= still.t]
        for place, name in enumerate(claimed[:3]):
            label, y = Label("tag", name), 56 + 84 * place
            width = min(self._lettering.width(label, 64), self._width // 2)
            cv2.line(image, (56, y), (20 + width, y), _FELT_DARK, 76, cv2.LINE_AA)
            self._lettering.stamp(image, label, (24, y), 64, width, align=0)
        return image

    def _fitted(self, picture: Image) -> Image:
        """An upright film of a centre game shows the square round the pile, so that the hands are large."""
        height, width = picture.shape[:2]
        if self._upright and self._highlights.focus and width > height:
            left = min(max(round(self._highlights.focus[0] * width - height / 2), 0), width - height)
            picture, width = picture[:, left : left + height], height
        scale = min(self._width / width, self._height / height)
        how = cv2.INTER_AREA if scale <= 1 else cv2.INTER_CUBIC
        return np.asarray(cv2.resize(picture, (int(width * scale), int(height * scale)), interpolation=how), np.uint8)

    def _banner(self, image: Image, *labels: Label) -> None:
        """Along the foot of the film: the first label large, and any second one smaller."""
        tall = 280 if self._upright else 150 if labels[1:] else 84
        band = image[-tall:]
        band[:] = cv2.addWeighted(band, 0.15, np.full_like(band, _FELT_DARK), 0.85, 0)
        middle = self._height - tall / 2
        if labels[1:]:
            self._write(image, labels[0], middle - 22, 92)
            self._write(image, labels[1], middle + 46, 48)
        else:
            self._write(image, labels[0], middle, 60)

    def _verdict(self, race: Race, finish: PhotoFinish, t: float) -> Image:
        image = self._race(finish, min(finish.stills, key=lambda still: abs(still.t - t)))
        self._banner(image, race.verdict, race.detail)
        return image

    def _score(self) -> Image:
        image, highlights = self.blank(), self._highlights
        top = 0
        if self._upright and highlights.winner:
            self._write(image, Label("face", highlights.winner), 210, 300)
            top = 360
        self._write(image, highlights.result, top + 90, 120)
        self._write(image, FINAL_SCORE, top + 185, 50)
        row = min(130, (self._height - top - 260) // len(highlights.scores))
        left, right = (50, self._width - 50) if self._upright else (280, self._width - 280)
        for place, (name, score) in enumerate(highlights.scores):
            y, size = top + 240 + row * (place + 0.5), round(row * 0.75)
            self._lettering.stamp(image, Label("tag", name), (left, y), size, (right - left) * 3 // 5, align=0)
            self._lettering.stamp(image, score, (right, y), size, (right - left) // 3, align=1)
        return image


def _sound(finish: PhotoFinish, start: float, end: float, slower: int) -> NDArray[np.float32] | None:
    """What was heard between two times. Slowed down it is deeper, as on tape."""
    if finish.sound is None:
        return None
    heard = finish.sound.samples[:, 0]
    times = np.arange(start, end, 1 / (AUDIO_RATE * slower))
    samples = np.interp(times, finish.sound.t + np.arange(len(heard)) / SOUND_RATE, heard, left=0, right=0)
    fade = np.minimum(1, np.minimum(times - start, end - times) * slower / FADE_S)
    loudest = max(float(np.abs(heard).max(initial=0)), 0.1)  # a quiet room is not turned up into a roar
    return np.asarray(samples * fade * 0.8 / loudest, np.float32)
