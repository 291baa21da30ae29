import os
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from calibration.table import Seat, Table
from snapref.errors import BadInput
from snapref.formats.table_file import load_table, save_table

FORMATS = Path(__file__).parents[2] / "fixtures" / "formats"
TYPED = (
    'centre = [0.5, 0.5]\n\n[[seat]]\nname = "north"\nat = [0.5, 0.0]\n\n[[seat]]\nname = "south"\nat = [0.5, 1.0]\n'
)
TABLE = Table((Seat("north", (0.5, 0.0)), Seat("south", (0.5, 1.0))), centre=(0.5, 0.5))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "кухня 1.toml"


def test_version_1_is_read():
    voice = (FORMATS / "voices/north-1.wav", FORMATS / "voices/north-2.wav")
    seats = (Seat("north", (0.5, 0), (0.5, 0.22), voice, None, 1, "a"), Seat("south", (0.5, 1), mic="Headset"))
    wanted = Table(seats, (0.5, 0.5), 0.07, False, -80, FORMATS / "decks/ours.npz", "USB Camera", "USB Audio")
    assert load_table(FORMATS / "table-1.toml") == wanted


def test_what_is_saved_reads_back_the_same(path):
    path.write_bytes((FORMATS / "table-1.toml").read_bytes())
    table = load_table(path)
    table = replace(table, seats=(replace(table.seats[0], name='名 "1" \\ [b]'), table.seats[1]))
    save_table(table, path)
    assert load_table(path) == table
    assert '"voices/north-1.wav"' in path.read_text(encoding="utf-8")
    assert list(path.parent.iterdir()) == [path]


def test_learned_numbers_are_rounded_and_kept_in_the_picture(path):
    save_table(replace(TABLE, centre=(np.float32(0.123456), -0.01), card_width=np.float32(0.1)), path)
    assert load_table(path) == replace(TABLE, centre=(0.1235, 0), card_width=0.1)


def test_a_failed_save_leaves_the_old_file(path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path.write_text(TYPED)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BadInput, match="No space left"):
        save_table(replace(TABLE, mirrored=True), path)
    assert (load_table(path), list(path.parent.iterdir())) == (TABLE, [path])


@pytest.mark.parametrize(
    "saved",
    [
        TYPED.encode(),
        TYPED.encode("utf-8-sig"),
        TYPED.encode("utf-16"),
        TYPED.replace("\n", "\r\n").encode(),
        TYPED.replace("\n", "  \n\n\t").encode(),
        TYPED.replace("name", "Name").replace("[seat]", "[ SEAT ]").replace("centre", "Center").encode(),
        TYPED.replace("[seat]", "[Seat]", 1).encode(),
        TYPED.replace('"north"', "' north '").replace("1.0", "1").replace(" = ", "\u00a0=").encode(),
    ],
)
def test_a_table_as_people_type_and_save_it(saved, path):
    path.write_bytes(saved)
    assert load_table(path) == TABLE


def test_one_voice_needs_no_list_and_may_have_backslashes(path):
    path.write_text(TYPED + "voice = 'calls\\south.wav'")
    assert load_table(path).seats[1].voice == (path.parent / "calls" / "south.wav",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "key 'seat' is missing"),
        (TYPED.replace("centre", "cetnre"), "unknown key 'cetnre'; did you mean 'centre'?"),
        (TYPED.replace("name", "nmae"), "seat 1: unknown key 'nmae'; did you mean 'name'?"),
        (TYPED.replace("seat", "seats"), "unknown key 'seats'; did you mean 'seat'?"),
        (TYPED + "mirrored = true", "seat 2: unknown key 'mirrored'; move it above the first [[seat]]"),
        (TYPED.replace("at = [0.5, 1.0]", ""), "seat 2: key 'at' is missing"),
        *(
            (TYPED.replace("[0.5, 1.0]", at), "seat 2: key 'at' has")
            for at in ("[640, 720]", "[0,5, 1]", "[nan, 1]", "[1]")
        ),
        (TYPED.replace("south", "NORTH"), "seat 2: another seat has the name 'NORTH'"),
        (TYPED.replace("south", "\\u001b[2J"), "seat 2: key 'name' has"),
        (TYPED.replace('"south"', "south"), "line 8"),
        (TYPED.replace('"south"', "\u201csouth\u201d"), "straight quotes"),
        (TYPED.replace("[[seat]]", "[seat]"), "double brackets"),
        (TYPED + 'voice = ["C:\\Users\\a.wav"]', "write / in place of"),
        (TYPED[:-3], "cut off"),
        (TYPED + TYPED[20:] * 4, "key 'seat' is given 10 times;"),
        ("version = 2\nnovel = 1\n" + TYPED, "newer snapref"),
        pytest.param("a = " + "[\n" * 5000, "nested too deeply", id="deep"),
        pytest.param("a." * 5000 + "a = 1", "line 1: a key is nested more than 32 deep", id="dotted"),
        pytest.param("#" * 20_000, "line 1: longer than 16,384 characters", id="long"),
        pytest.param("#\n" * 200_000, "larger than the 256 KB", id="large"),
    ],
)
def test_a_fault_is_named(text, message, path):
    path.write_text(text, encoding="utf-8")
    with pytest.raises(BadInput, match=f"^{re.escape(str(path))}.*{re.escape(message)}"):
        load_table(path)
