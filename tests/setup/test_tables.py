import os

import pytest

from calibration.table import Seat, Table
from snapref.errors import BadInput
from snapref.formats.table_file import load_table
from snapref.recording.disk_failure import DiskFailure
from snapref.rules import RuleError
from snapref.setup import tables
from snapref.setup.draft import Draft, NameRow


def table_with(*voices):
    return Table((Seat("../north", (0.5, 0.0), voice=voices), Seat("south", (0.5, 1.0))))


def sound_file(folder, content):
    (path := folder / f"{content}.wav").write_text(content)
    return path


def test_a_table_keeps_its_own_copy_of_each_voice_and_drops_those_recorded_again(tmp_path):
    path = tables.keep(table_with(first := sound_file(tmp_path, "first")))
    first.unlink()
    (kept,) = load_table(path).seats[0].voice
    assert kept.read_text() == "first"
    tables.keep(table_with(sound_file(tmp_path, "second")), path)
    assert [file.read_text() for file in path.parent.rglob("*.wav")] == ["second"]


def test_nothing_is_deleted_beside_a_file_of_the_users_own(tmp_path):
    path, own = tmp_path / "table.toml", sound_file(tmp_path, "own")
    tables.keep(table_with(own), path)
    assert load_table(path).seats[0].voice == (own,)
    tables.keep(table_with(), path)
    assert own.exists()
    assert tables.remembered() == []


def test_the_last_one_used_comes_first_and_a_broken_one_says_why():
    good, broken = tables.keep(table_with()), tables.keep(table_with())
    broken.write_text("version = 99")
    for age, path in enumerate((good, broken)):
        os.utime(path, (age, age))
    tables.mark_used(good)
    first, second = tables.remembered()
    assert first.players == ("../north", "south")
    assert "newer snapref" in second.problem
    tables.forget(second.name)
    assert tables.remembered() == [first]
    with pytest.raises(BadInput):
        tables.forget("..")


def test_a_draft_changes_nothing_until_it_is_saved_and_keeps_those_who_stay():
    path = tables.keep(table_with())
    draft = Draft(load_table(path), path, (), None, None)
    draft.name_players([" west ", "", "south", "east"])
    with pytest.raises(BadInput, match="west has no seat"):
        draft.save()
    with pytest.raises(RuleError, match="2 to 8"):
        draft.name_players([])
    assert load_table(path) == table_with()
    draft.place("west", (0.2, 0.5))
    draft.name_players(["west", "south"])
    draft.rows = [NameRow("West", "west"), NameRow("south", "south")]
    assert [(seat.name, seat.at) for seat in load_table(draft.save()).seats] == [
        ("West", (0, 0.5)),
        ("south", (0.5, 1)),
    ]
    draft.close()


def test_a_lost_voice_file_is_named_and_the_table_still_plays_and_saves(tmp_path):
    (voice := tmp_path / "north.wav").write_bytes(b"sound")
    path = tables.keep(Table((Seat("north", (0.5, 0), voice=(voice,)), Seat("south", (0.5, 1)))))
    (lost,) = load_table(path).seats[0].voice
    lost.unlink()
    assert tables.remembered()[0].lost == "Files are missing: sample calls of north."
    draft = Draft(load_table(path), path, (), None, None)
    assert load_table(draft.save()).seats[0].voice == ()
    draft.close()
    problem = str(DiskFailure.of(FileNotFoundError(2, "No such file", str(lost))).problem())
    assert "record that voice" in problem
    assert "room" not in problem
