import json

import av
import pytest

from calibration.table import Table
from snapref.cli import main
from snapref.formats.table_file import save_table
from snapref.sound import save_sound
from tests.hearing.scenes import said, scene, seat

CODECS = {"flac": "flac", "mp3": "mp3", "m4a": "aac", "mkv": "aac"}


@pytest.fixture(autouse=True)
def no_vosk(monkeypatch):
    monkeypatch.delenv("SNAPREF_VOSK_MODEL", raising=False)


def encode(block, path):
    with av.open(str(path), "w") as file:
        stream = file.add_stream(CODECS[path.suffix[1:]], rate=44100, layout="stereo")
        frame = av.AudioFrame.from_ndarray(block.samples.T.copy(), "flt", "mono")
        frame.sample_rate, frame.pts = block.rate, 0
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return str(path)


def test_each_file_gets_a_line_and_a_bad_one_does_not_stop_the_rest(tmp_path, capsys):
    save_table(Table((seat(tmp_path, "north"), seat(tmp_path, "east"))), tmp_path / "table.toml")
    files = [encode(scene((0.7, said("east"))), tmp_path / f"ein Ruf ü.{kind}") for kind in CODECS]
    status = main(["hear", str(tmp_path / "gone.wav"), *files, "--table", str(tmp_path / "table.toml"), "--json"])
    out, err = capsys.readouterr()
    lines = [json.loads(line) for line in out.splitlines()]
    assert (status, [line["file"] for line in lines]) == (2, files)
    for line in lines:
        (call,) = [each for each in line["heard"] if each["type"] == "call"]
        assert (call["words"], call["player"], call["t"]) == ("snap", "east", pytest.approx(0.7, abs=0.05))
    assert "built-in engine" in err
    assert "gone.wav: no such file" in err


def test_the_account_is_for_a_person(tmp_path, capsys):
    save_sound(scene((0.7, said("north", "cat"))), tmp_path / "cat.wav")
    save_sound(scene(seconds=1), tmp_path / "quiet.wav")
    assert (
        main(
            [
                "hear",
                str(tmp_path / "cat.wav"),
                str(tmp_path / "quiet.wav"),
                "--words",
                "Cat, dog",
                "--engine",
                "builtin",
            ]
        )
        == 0
    )
    out, err = capsys.readouterr()
    assert '"cat" from an unknown player' in out
    assert out.endswith("quiet.wav\n  nothing heard\n")
    assert err == ""


@pytest.mark.parametrize(
    ("flags", "cause"), [(["--words", "cat,zzyzzle"], "zzyzzle"), (["--engine", "vosk"], "no Vosk model")]
)
def test_a_bad_setting_gets_one_line(capsys, flags, cause):
    assert main(["hear", "any.wav", *flags]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
