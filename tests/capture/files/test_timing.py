"""Files whose timestamps are not simply real time: slow motion, edit lists and clips that were joined."""

import struct
from dataclasses import replace

import numpy as np
import pytest

from snapref.capture import FileSource
from snapref.errors import BadInput
from tests.capture.videos import CLICK_AT, Kind, chart, click_time, room, time_shown, write_chart, write_video

KEEP_TAGS = {"movflags": "use_metadata_tags"}


def slow_motion(folder, tag, slowdown, sound_slowdown, fps=30):
    """Two seconds of life."""
    kind = Kind("a.mov", fps=fps, sound="pcm_s16le", container=KEEP_TAGS, tags={"com.android.capture.fps": tag})
    pictures = [(t, chart(t / slowdown)) for t in kind.times(2 * slowdown)]
    return FileSource(write_video(folder / kind.name, kind, pictures, room(2, kind.rate * sound_slowdown)))


@pytest.mark.parametrize(
    ("tag", "slowdown", "sound_slowdown", "fps"),
    [
        ("120.000000", 4, 4, 30),
        ("240", 8, 1, 30),
        ("120", 1, 1, 120),
        ("30.000000", 1, 1, 15),
        ("quick", 1, 1, 30),
        ("inf", 1, 1, 30),
    ],
    ids=["slowed sound", "sound as it was", "played as captured", "ordinary in dim light", "no number", "no rate"],
)
def test_slow_motion_is_read_at_the_speed_of_life(tmp_path, tag, slowdown, sound_slowdown, fps):
    source = slow_motion(tmp_path, tag, slowdown, sound_slowdown, fps)
    frames, blocks = list(source.frames()), list(source.blocks())
    assert [frame.t for frame in frames] == pytest.approx([time_shown(frame.image) for frame in frames], abs=0.03)
    assert (source.duration, frames[-1].t, blocks[-1].end) == pytest.approx((2, 2, 2), abs=0.08)
    assert (source.fps, source.warnings) == (fps * slowdown, [])
    assert time_shown(source.frame_at(1.5).image) == pytest.approx(1.5, abs=0.06)
    assert (click_time(blocks), click_time(source.blocks(0.8))) == pytest.approx((CLICK_AT, CLICK_AT), abs=0.003)
    spectrum = np.abs(np.fft.rfft(np.concatenate([block.samples[:, 0] for block in blocks]), 2 * source.rate))
    assert spectrum.argmax() / 2 == pytest.approx(1000, abs=10)


def with_edit(path, start, length):
    """Trims an MP4 as a phone's gallery does: all is kept, and each track's edit list says what to show."""
    data = bytearray(path.read_bytes())
    place = 0
    while (place := data.find(b"elst", place + 1)) > 0:
        (scale,) = struct.unpack_from(">I", data, data.find(b"mdhd", place) + 16)
        count, _, lead_in = struct.unpack_from(">IIi", data, place + 8)
        assert count == 1
        struct.pack_into(">Ii", data, place + 12, round(length * 1000), lead_in + round(start * scale))
    path.write_bytes(data)
    return path


@pytest.mark.parametrize(("start", "length", "shown"), [(0.7, 1.6, 1.6), (0, 1.2, 1.2), (0.4, 0.9, 0.9), (0.7, 5, 1.6)])
def test_an_edit_list_is_obeyed_and_is_no_cut(tmp_path, start, length, shown):
    source = FileSource(with_edit(write_chart(tmp_path, Kind("a.mp4", options={"bf": "2"}), 2.3), start, length))
    frames, blocks = list(source.frames()), list(source.blocks())
    assert [time_shown(frame.image) - start for frame in frames] == pytest.approx([f.t for f in frames], abs=0.03)
    assert (frames[0].t, frames[-1].t, blocks[-1].end) == pytest.approx((0, shown, shown), abs=0.05)
    assert click_time(blocks) == pytest.approx(CLICK_AT - start, abs=0.003)
    assert source.duration == pytest.approx(min(length, 2.3), abs=0.05)
    assert source.warnings == []


@pytest.mark.parametrize(
    "kind",
    [
        Kind("a.ts", origin=1.4),
        Kind("reordered.ts", origin=9.0, options={"bf": "2"}),
        Kind("fragments.mp4", container={"movflags": "frag_keyframe+empty_moov+default_base_moof+skip_trailer"}),
        Kind("silent.ts", sound=None),
        Kind("browser.webm", "libvpx-vp9", sound="libopus", container={"live": "1"}),
    ],
    ids=lambda kind: kind.name,
)
def test_clips_joined_with_their_own_timestamps_follow_one_another(tmp_path, kind):
    lengths = (2.0, 1.5, 2.0)
    clips = [write_chart(tmp_path, replace(kind, name=f"{n}{kind.name}"), each) for n, each in enumerate(lengths)]
    first, *others = (clip.read_bytes() for clip in clips)
    if kind.name.endswith(".mp4"):  # A stream's fragments share one header.
        others = [data[data.index(b"moof") - 4 :] for data in others]
    (path := tmp_path / kind.name).write_bytes(b"".join([first, *others]))
    source = FileSource(path)
    frames = list(source.frames())
    shown = [t for length in lengths for t in kind.times(length)]
    assert [time_shown(frame.image) for frame in frames] == pytest.approx(shown, abs=0.03)
    assert np.diff([frame.t for frame in frames]) == pytest.approx(1 / 30 + 0.03, abs=0.032)
    assert source.duration == pytest.approx(sum(lengths), abs=0.2)
    assert time_shown(source.frame_at(frames[-10].t).image) == pytest.approx(shown[-10], abs=0.03)
    assert source.warnings == []
    if kind.sound:
        for seen in (frame.t for frame, t in zip(frames, shown, strict=True) if t == CLICK_AT):
            assert click_time(source.blocks(seen - 0.5)) == pytest.approx(seen, abs=0.01)


def test_whole_mp4s_put_end_to_end_are_named_as_such(tmp_path):
    path = write_chart(tmp_path, Kind("a.mp4"), 0.5)
    path.write_bytes(2 * path.read_bytes())
    with pytest.raises(BadInput, match="2 videos end to end"):
        FileSource(path)
