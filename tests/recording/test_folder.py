import errno
import json
import shutil
from dataclasses import replace
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from calibration.table import Seat, Table
from snapref.errors import BadInput
from snapref.formats.log import read_log, to_json
from snapref.recording import Recording, family_records, recordings, recordings_folder, resumable
from snapref.recording.folder import Manifest, folder_named, game_to_resume, held, last_game_of
from snapref.recording.log import LineWriter
from snapref.recording.recorder import Recorder
from snapref.recording.summary import Damaged, summaries
from snapref.rules import Card, Flip, Rules, Slap, Tick
from tests.recording.media import A_RACE, SLAPJACK, keep_game, record, stream

TIMED = replace(SLAPJACK, rules=Rules(minutes=1))
TO_THE_END = (*A_RACE, Tick(100))


def begin(**manifest):
    recorder = Recorder(0.0)
    recorder.begin(SLAPJACK, Manifest(started=datetime.now(UTC), **manifest))
    return recorder


def test_recordings_are_listed_newest_first_even_from_one_second():
    names = [keep_game(day=day).name for day in (1, 3, 2, 3)]
    assert [recording.name for recording in recordings()] == [names[3], names[1], names[2], names[0]]
    assert len(set(names)) == 4


def test_only_the_last_game_with_a_flip_is_offered_again():
    assert resumable() is None
    cut_short = keep_game(day=1)
    keep_game(observations=(), day=2)
    assert resumable().folder == cut_short.folder
    keep_game(TIMED, TO_THE_END, day=3)
    assert resumable() is None


@pytest.mark.parametrize("name", ["game.jsonl", "recording.json"])
def test_no_older_game_is_resumed_in_place_of_a_damaged_one(name):
    keep_game(day=1)
    newest = keep_game(day=2)
    (newest.folder / name).write_text("junk\nmore junk\n")
    with pytest.raises(BadInput, match=f"{newest.name}, cannot be resumed.*{name}"):
        game_to_resume()
    assert resumable() is None


def test_a_game_that_is_being_played_is_neither_offered_nor_deleted():
    recording = keep_game()
    with held(recording.folder):
        assert resumable() is None
        with pytest.raises(BadInput, match="being played now"):
            recording.delete()
    recording.delete()
    assert not recording.folder.exists()


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ('{"version": 2, "begun": 7}', "made by a newer snapref"),
        ('{"version": 1}', "damaged"),
        ('{"version": "one"}', "damaged"),
        ("[" * 10_000, "damaged"),
        ("", "damaged"),
    ],
    ids=["newer", "no date", "wrong type", "deep", "empty"],
)
def test_a_folder_that_cannot_be_read_is_refused_and_hides_no_other(manifest, cause):
    good, bad = keep_game(), keep_game(day=1)
    (bad.folder / "recording.json").write_text(manifest)
    with pytest.raises(BadInput, match=cause):
        Recording(bad.folder)
    assert [recording.folder for recording in recordings()] == [good.folder]


def test_a_recording_is_whole_wherever_it_is_moved_and_holds_no_password(tmp_path):
    (voice := tmp_path / "north.wav").write_bytes(b"a sample")
    (deck := tmp_path / "our.deck.json").write_text("{}")
    seats = (Seat("north", (0.5, 0), voice=(voice,)), Seat("../south", (0.5, 1), voice=(voice,)))
    recorder = begin()
    recorder.keep_table(Table(seats, deck=deck, camera="rtsp://parent:secret@camera.invalid/"))
    recorder.close()
    moved = shutil.move(recorder.recording.folder, tmp_path / "elsewhere")
    voice.unlink()
    table = Recording(moved).table()
    assert [seat.voice[0].read_bytes() for seat in table.seats] == [b"a sample"] * 2
    assert table.deck.parent == moved
    assert "secret" not in (moved / "table.toml").read_text()


SAVED_AS = {
    "a torn line": lambda text: text.encode() + b'{"t":2.0,"type":"fl',
    "zeros after a crash": lambda text: text.encode() + bytes(300),
    "no last newline": lambda text: text.rstrip().encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "CRLF and a BOM": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 with no last newline": lambda text: text.rstrip().encode("utf-16"),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_a_log_goes_on_whole_however_it_was_left(save):
    path = keep_game().folder / "game.jsonl"
    path.write_bytes(save(path.read_text()))
    writer = LineWriter()
    writer.open(path)
    writer.append(to_json(Tick(5)) + "\n")
    writer.close()
    assert read_log(path, warn=pytest.fail)[0].observations == (*A_RACE, Tick(5))


def test_lines_that_met_a_full_disk_are_written_when_there_is_room_again():
    recorder, room = begin(), [100]
    file = recorder._log._file

    def write(data):
        if not room[0]:
            raise OSError(errno.ENOSPC, "No space left on device")
        written = file.write(data[: room[0]])
        room[0] -= written
        return written

    recorder._log._file = SimpleNamespace(write=write, fileno=file.fileno, close=file.close)
    recorder.append((), A_RACE[:3])
    assert recorder.failure.cause == "No space left on device"
    room[0] = 10_000
    recorder.append((), A_RACE[3:])
    recorder.close()
    assert recorder.recording.log.observations == A_RACE


def test_a_nearly_full_disk_stops_the_pictures_but_not_the_log(monkeypatch):
    recorder = begin(video=True)
    record(recorder, stream(0, 2))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1_000_000))
    recorder.check_disk()
    record(recorder, stream(2, 4))
    recorder.race_buffer.keep(3.5)
    recorder.append((), A_RACE)
    recorder.close()
    assert recorder.failure.cause == "the disk is nearly full"
    assert recorder.recording.video().duration == pytest.approx(2, abs=0.05)
    assert recorder.recording.log.observations == A_RACE
    assert recorder.footage(3.5).stills
    assert not (recorder.recording.folder / "finishes").exists()


def test_a_data_folder_that_cannot_be_made_is_a_failure_and_no_error(data_folder):
    data_folder.write_text("a file is in the way")
    recorder = begin(video=True)
    recorder.append((), A_RACE)
    record(recorder, stream(0, 1))
    recorder.close()
    assert "make room" not in recorder.failure.problem().remedy
    assert recorder.recording is None
    assert recordings() == []


def test_family_records():
    guess = (Flip(1, "north", Card("J", "S")), Slap(1.05, "south"))
    quick = (*[Flip(t, "north", Card("2", "S")) for t in (1, 2)], Flip(3, "north", Card("J")), Slap(3.2, "south"))
    games = [keep_game(TIMED, TO_THE_END), keep_game(TIMED, TO_THE_END, 1), keep_game(observations=guess, day=2)]
    games.append(keep_game(observations=quick, day=3))
    records = family_records(summaries())
    assert (records.games_won, records.games_played) == ({"north": 2}, {"north": 2, "south": 2})
    assert records.fastest == ("south", 200, games[3].started)
    assert records.biggest_pile == ("south", 3, games[3].started)
    assert family_records([]).fastest is None


def test_one_name_in_two_letter_cases_is_one_player():
    keep_game(TIMED, TO_THE_END)
    renamed = [replace(each, player=each.player.title()) for each in A_RACE]
    keep_game(replace(TIMED, players=("North", "South"), dealer="South"), (*renamed, Tick(100)), day=1)
    records = family_records(summaries())
    assert (records.games_won, records.games_played) == ({"North": 2}, {"North": 2, "South": 2})


def test_a_damaged_game_is_listed_as_such_and_a_deleted_one_leaves_no_name_behind(data_folder):
    good, bad = keep_game(), keep_game(day=1)
    assert len(summaries()) == 2
    (bad.folder / "game.jsonl").write_text("junk\nmore\n")
    damaged, readable = summaries()
    assert (type(damaged), damaged.name, readable.name) == (Damaged, bad.name, good.name)
    assert "game.jsonl, line 1" in damaged.problem
    good.delete()
    shutil.rmtree(bad.folder)
    assert (summaries(), [path for path in data_folder.rglob("*") if path.is_file()]) == ([], [])


def test_however_many_games_are_kept_only_the_logs_that_are_needed_are_read(monkeypatch):
    names = [keep_game(day=day).name for day in range(12)]
    summaries()
    read = []
    monkeypatch.setattr("snapref.recording.folder.read_log", lambda path, _: read.append(path) or read_log(path))
    assert (len(summaries()), last_game_of(("east", "west")), read) == (12, None, [])
    assert last_game_of(SLAPJACK.players) == resumable().game == Recording(folder_named(names[3])).game
    assert [path.parent.name for path in read] == [names[-1], names[-1], names[3]]


def test_the_manifest_has_its_version():
    assert json.loads((keep_game().folder / "recording.json").read_text())["version"] == 1
    assert keep_game().folder.parent == recordings_folder()
