from io import BytesIO

import av
import cv2
import numpy as np
import pytest

from snapref.errors import BadInput
from snapref.recording import Footage, PhotoFinish, Still, save_clip
from snapref.recording.highlights import Highlights
from snapref.recording.highlights_film import highlights_film
from snapref.recording.lettering import Label, Lettering
from snapref.recording.photo_finish import SOUND_RATE, to_jpeg
from snapref.rules import Slap
from snapref.sound import Block
from tests.rules.script import make, observations

RACES = (
    "1 n JH; 1.5 n slap; 1.8 s slap; 5 n JS; 5.4 s slap; 5.46 n slap; 9 s JD; 9.7 n slap; "
    "13 n JC; 13.5 s slap; 13.65 n slap"
)
MAGENTA = (255, 0, 255)


def finish_at(t, player="s"):
    grey = to_jpeg(np.full((180, 320, 3), 128, np.uint8))
    stills = tuple(Still(t + step / 10, grey) for step in range(-3, 4))
    tone = 0.3 * np.sin(2 * np.pi * 800 * np.arange(round(0.7 * SOUND_RATE)) / SOUND_RATE, dtype=np.float32)
    return PhotoFinish.of([Slap(t, player)], Footage(stills, Block(t - 0.3, tone[:, None], SOUND_RATE)))


def highlights(script=RACES, finish_of=lambda ruling: finish_at(ruling.t)):
    return Highlights.of(make("slapjack"), observations(script), finish_of)


def drawn(label):
    return Lettering({label: cv2.imencode(".png", np.full((64, 256, 4), (*MAGENTA, 255), np.uint8))[1].tobytes()})


def shows_magenta(frame):
    return (np.abs(frame.to_ndarray(format="bgr24").astype(int) - MAGENTA).max(axis=2) < 40).sum() > 500


def test_the_film_builds_up_to_the_closest_race():
    assert [(race.verdict.text, race.detail.text) for race, _ in highlights().shown()] == [
        ("n wins by a paw!", "300 ms ahead"),
        ("s wins by a nose!", "150 ms ahead"),
        ("s wins by a whisker!", "60 ms ahead"),
    ]


def test_a_race_with_no_footage_makes_way_for_the_next():
    shown = highlights(finish_of=lambda ruling: None if ruling.t == 5.4 else finish_at(ruling.t)).shown()
    assert [race.detail.text for race, _ in shown] == ["In 0.70 seconds", "300 ms ahead", "150 ms ahead"]


def test_an_upright_film_has_slowed_sound_and_the_names_that_the_page_drew():
    film = highlights_film(highlights("1 n JH; 1.5 s slap"), "upright", drawn(Label("tag", "s")))
    with av.open(BytesIO(film)) as container:
        frames = [frame for number, frame in enumerate(container.decode(video=0)) if number % 30 == 0]
        container.seek(0)
        sound = np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
    assert (frames[0].width, frames[0].height) == (720, 1280)
    assert [shows_magenta(frames[second]) for second in (0, 4, -1)] == [False, True, True]
    pitches = [np.abs(np.fft.rfft(sound[round(t * 48_000) :][:9600])).argmax() * 5 for t in (1.7, 2.6)]
    assert pitches == [800, 200]


def test_a_name_in_any_script_shows_in_a_clip(tmp_path):
    save_clip(finish_at(1, "名前"), tmp_path / "clip.mp4", drawn(Label("tag", "名前")))
    with av.open(str(tmp_path / "clip.mp4")) as container:
        first, *_, last = container.decode(video=0)
    assert (shows_magenta(first), shows_magenta(last)) == (False, True)


@pytest.mark.parametrize("picture", [b"", b"\x89PNG\r\n\x1a\n" + bytes(30), np.zeros((600, 8, 4)), np.zeros((8, 8, 3))])
def test_a_label_that_is_no_small_transparent_picture_is_refused(picture):
    png = picture if isinstance(picture, bytes) else cv2.imencode(".png", picture.astype(np.uint8))[1].tobytes()
    with pytest.raises(BadInput, match="not a small PNG"):
        Lettering({Label("tag", "n"): png})
