"""A photo finish as a video to keep or send: once at real speed with its sound, then in slow motion."""

from io import BytesIO
from pathlib import Path

import av
import cv2
import numpy as np

from snapref.formats.text import write_atomically
from snapref.recording.lettering import Label, Lettering
from snapref.recording.photo_finish import SOUND_RATE, Onset, PhotoFinish, Still
from snapref.recording.segments import add_pictures, to_planes, video_frame
from vision.frame import Image

SLOW_MOTION = 5
_H264 = {"preset": "veryfast", "crf": "22"}
_STRIP_PX = 72
_PAPER, _INK, _WAVE, _MARK = (32, 24, 24), (255, 255, 255), (200, 160, 90), (60, 200, 255)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def save_clip(finish: PhotoFinish, path: Path, lettering: Lettering | None = None) -> None:
    """Writes an MP4, atomically."""
    clip = BytesIO()
    with av.open(clip, "w", format="mp4") as container:
        _write(container, finish, lettering or Lettering())
    write_atomically(path, clip.getvalue())


def _write(container: av.container.OutputContainer, finish: PhotoFinish, lettering: Lettering) -> None:
    pictures = [to_planes(_captioned(finish, still, lettering)) for still in finish.stills]
    video = add_pictures(container, pictures[0], _H264)
    if finish.sound:
        audio = container.add_stream("aac", SOUND_RATE, layout="mono")
        samples = finish.sound.samples[max(0, round((finish.start - finish.sound.t) * SOUND_RATE)) :]
        sound = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples.T), format="fltp", layout="mono")
        sound.sample_rate, sound.pts = SOUND_RATE, 0
        container.mux([*audio.encode(sound), *audio.encode(None)])
    last_ms = -1
    for slowness in (1, SLOW_MOTION):
        first_ms = last_ms + 1
        for still, planes in zip(finish.stills, pictures, strict=True):
            last_ms = max(last_ms + 1, first_ms + round((still.t - finish.start) * 1000 * slowness))
            container.mux(video.encode(video_frame(planes, last_ms)))
    container.mux(video.encode(None))


def _captioned(finish: PhotoFinish, still: Still, lettering: Lettering) -> Image:
    image = np.asarray(cv2.imdecode(np.frombuffer(still.jpeg, np.uint8), cv2.IMREAD_COLOR), np.uint8)
    tall, room = max(26, image.shape[0] // 16), image.shape[1] // 3
    for row, onset in enumerate(onset for onset in finish.onsets if onset.t <= still.t):
        name = Label("tag", onset.player) if onset.player else Label("words", "?")
        labels = (Label("words", f"{row + 1}."), name, Label("words", _standing(finish, onset) or " "))
        widths = [min(lettering.width(label, tall - 4), room) + 8 for label in labels]
        cv2.rectangle(image, (0, tall * row), (sum(widths) + 8, tall * (row + 1)), _PAPER, cv2.FILLED)
        for place, label in enumerate(labels):
            lettering.stamp(image, label, (8 + sum(widths[:place]), tall * (row + 0.5)), tall - 4, room, align=0)
    return np.vstack([image, _strip(finish, still.t, image.shape[1])])


def _standing(finish: PhotoFinish, onset: Onset) -> str:
    if onset.bottom:
        return "landed first"
    if onset.t == finish.t:
        return "level" if finish.margin_ms == 0 and not finish.onsets[0].bottom else ""
    doubt = f" (+/- {finish.sigma_ms:.0f})" if onset is finish.onsets[1] and finish.sigma_ms else ""
    return f"+{(onset.t - finish.t) * 1000:.0f} ms{doubt}"


def _strip(finish: PhotoFinish, t: float, width: int) -> Image:
    """The waveform, with a mark for each onset and a line for now."""

    def column(when: float) -> int:
        return round((when - finish.start) / ((finish.end - finish.start) or 1) * (width - 1))

    strip = np.full((_STRIP_PX, width, 3), _PAPER, np.uint8)
    from_the_middle = np.abs(np.linspace(-1.1, 1.1, _STRIP_PX))[:, None]
    strip[from_the_middle <= np.maximum(finish.waveform(width), 0.02)] = _WAVE
    for place, onset in enumerate(finish.onsets, 1):
        cv2.line(strip, (column(onset.t), 0), (column(onset.t), _STRIP_PX), _MARK, 1)
        label_at = (column(onset.t) + 3, 14 if place % 2 else _STRIP_PX - 4)
        cv2.putText(strip, str(place), label_at, _FONT, 0.45, _MARK, 1, cv2.LINE_AA)
    cv2.line(strip, (column(t), 0), (column(t), _STRIP_PX), _INK, 2)
    return strip
