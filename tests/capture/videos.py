"""Writes small videos and sounds in the ways that phones and webcams do."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange

_FAST = {
    "libx264": {"preset": "ultrafast", "crf": "18", "g": "15"},
    "libx265": {"preset": "ultrafast", "crf": "18", "x265-params": "log-level=none:pools=1"},
    "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8", "crf": "20", "b": "0"},
    "mjpeg": {"qmin": "3", "qmax": "3"},
}
PATCHES = {(0.25, 0.25): (40, 30, 200), (0.75, 0.25): (245, 245, 245), (0.25, 0.75): (60, 130, 30)}
"""Red ink, white card and green cloth, by their places in `chart`."""
CLICK_AT = 1.0


@dataclass(frozen=True)
class Kind:
    name: str
    codec: str = "libx264"
    pixels: str = "yuv420p"
    size: tuple[int, int] = (320, 180)
    """Upright."""
    fps: int = 30
    slows_at: float | None = None
    """From here on every other picture is left out, as in failing light."""
    rotation: int = 0
    mirrored: bool = False
    """The file says that its pictures are to be mirrored, after the rotation."""
    bt709: bool = False
    hlg: bool = False
    sound: str | None = "aac"
    rate: int = 48000
    layout: str = "mono"
    sound_from: float = 0.0
    origin: float = 0.0
    sound_stamps: Callable[[float], float] = lambda t: t
    options: dict = field(default_factory=dict)
    container: dict = field(default_factory=dict)
    tags: dict = field(default_factory=dict)

    def times(self, seconds):
        every = [n / self.fps for n in range(round(seconds * self.fps))]
        return [t for n, t in enumerate(every) if self.slows_at is None or t < self.slows_at or n % 2 == 0]


def chart(t, size=(320, 180)):
    """Three colours, and a quarter whose grey tells the time."""
    width, height = size
    image = np.full((height, width, 3), round(20 + 100 * t) % 256, np.uint8)
    for (x, y), colour in PATCHES.items():
        left, top = round((x - 0.25) * width), round((y - 0.25) * height)
        image[top : top + height // 2, left : left + width // 2] = colour
    return image


def colour_at(image, x, y):
    return image[round(y * image.shape[0]), round(x * image.shape[1])].astype(int)


def time_shown(image):
    rounded_down = 1.3  # levels, on average, by FFmpeg's quick conversion
    return (colour_at(image, 0.75, 0.75).mean() + rounded_down - 20) / 100


def room(seconds, rate=48000, click_at=CLICK_AT):
    """Faint noise, and one loud burst."""
    samples = np.random.default_rng(0).normal(0, 0.002, round(seconds * rate)).astype(np.float32)
    burst = samples[round(click_at * rate) :][: rate // 20]
    burst += 0.6 * np.sin(2 * np.pi * 1000 * np.arange(len(burst)) / rate)
    return samples


def click_time(blocks, channel=0):
    for block in blocks:
        if len(loud := np.flatnonzero(np.abs(block.samples[:, channel]) > 0.2)):
            return block.t + loud[0] / block.rate
    return None


def write_chart(folder, kind, seconds=2.0):
    pictures = ((t, chart(t, kind.size)) for t in kind.times(seconds))
    return write_video(folder / kind.name, kind, pictures, room(seconds, kind.rate))


def write_video(path, kind, pictures, samples):
    """`pictures` are (time, upright image), or None for sound alone; `samples` are mono at `kind.rate`."""
    with av.open(f"file:{path}", "w", options=kind.container) as container:
        container.metadata.update(kind.tags)
        video = _add_video(container, kind) if pictures is not None else None
        sound = container.add_stream(kind.sound, rate=kind.rate, layout=kind.layout) if kind.sound else None
        packets = [*(_encode_video(video, kind, pictures) if video else ())]
        packets += _encode_sound(sound, kind, samples) if sound else ()
        container.mux(sorted(packets, key=lambda packet: (packet.dts or 0) * packet.time_base))
    return path


def _add_video(container, kind):
    stream = container.add_stream(kind.codec, rate=kind.fps, options=_FAST.get(kind.codec, {}) | kind.options)
    stream.width, stream.height = kind.size[::-1] if kind.rotation % 180 else kind.size
    stream.pix_fmt = kind.pixels
    stream.codec_context.thread_count = 1
    if kind.bt709:
        stream.codec_context.colorspace = 1
    if kind.hlg:
        context = stream.codec_context
        context.colorspace, context.color_primaries, context.color_trc = 9, 9, 18
    if kind.rotation or kind.mirrored:
        stream.set_display_rotation(kind.rotation, hflip=kind.mirrored)
    return stream


def _encode_video(stream, kind, pictures):
    matrix = "BT2020" if kind.hlg else "ITU709" if kind.bt709 else "ITU601"
    levels = ColorRange.JPEG if kind.pixels.startswith("yuvj") else ColorRange.MPEG
    for t, image in pictures:
        image = image[:, ::-1] if kind.mirrored else image
        stored = np.ascontiguousarray(np.rot90(_as_hlg(image) if kind.hlg else image, -kind.rotation // 90))
        frame = av.VideoFrame.from_ndarray(stored, "bgr24")
        frame = frame.reformat(format=kind.pixels, dst_colorspace=matrix, dst_color_range=levels, threads=1)
        frame.pts, frame.time_base = round((t + kind.origin) * kind.fps), Fraction(1, kind.fps)
        yield from stream.encode(frame)
    yield from stream.encode(None)


def _as_hlg(image):
    """Ordinary white at 75% of the signal, in the wide colours of BT.2020, as ITU-R BT.2408 has it."""
    light = cv2.LUT(image, ((np.arange(256) / 255) ** 2.4).astype(np.float32))
    light = cv2.transform(light, np.array([[0.896, 0.088, 0.016], [0.011, 0.920, 0.069], [0.043, 0.329, 0.627]]))
    scene = (np.linspace(0, 1, 65536) * 0.203) ** (1 / 1.2)
    bright = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-6)) + 0.55991073
    curve = np.round(255 * np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright)).astype(np.uint8)
    return curve[(np.minimum(light, 1) * 65535).astype(np.uint16)]


def _encode_sound(stream, kind, samples):
    first = round(kind.sound_from * kind.rate)
    planes = np.tile(samples[first:], (av.AudioLayout(kind.layout).nb_channels, 1))
    for start in range(0, planes.shape[1], 1024):
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(planes[:, start : start + 1024]), "fltp", kind.layout)
        frame.rate, frame.time_base = kind.rate, Fraction(1, kind.rate)
        frame.pts = round((kind.sound_stamps((first + start) / kind.rate) + kind.origin) * kind.rate)
        yield from stream.encode(frame)
    yield from stream.encode(None)
