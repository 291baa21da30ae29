from dataclasses import replace

import pytest

from snapref.recording import recordings
from tests.recording.media import SLAPJACK, keep_game
from tests.session.commands import records, run


def test_an_empty_list_says_where_games_will_be_kept(capsys, data_folder):
    assert str(data_folder / "recordings") in run(capsys, "recordings")[1]
    assert run(capsys, "recordings", "--json") == (0, "", "")


def test_the_list_is_newest_first_and_names_stay_text(capsys):
    old, new = keep_game(), keep_game(replace(SLAPJACK, players=("north", "south", "[red]東")), day=1)
    assert [line["name"] for line in records(run(capsys, "recordings", "list", "--json")[1])] == [new.name, old.name]
    assert "north, south, [red]東: not finished" in run(capsys, "recordings")[1]


@pytest.mark.parametrize("damaged", ["recording.json", "game.jsonl"])
def test_a_damaged_recording_is_named_and_can_be_deleted(capsys, damaged):
    good, bad = keep_game(), keep_game(day=1)
    (bad.folder / damaged).write_text("?")
    status, out, err = run(capsys, "recordings")
    assert (status, good.name in out, bad.name in err) == (0, True, True)
    assert run(capsys, "recordings", "delete", bad.name)[0] == 0
    assert not bad.folder.exists()


def test_a_wrong_name_does_not_stop_the_rest_and_deletes_nothing_else(capsys, tmp_path):
    kept, by_name, by_path = (keep_game(day=day) for day in range(3))
    (other := tmp_path / "homework").mkdir()
    status, _, err = run(capsys, "recordings", "delete", other, "..", by_name.name, by_path.folder)
    assert (status, err.count("no such recording")) == (2, 2)
    assert other.exists()
    assert [recording.name for recording in recordings()] == [kept.name]


def test_everything_is_deleted_only_when_that_is_asked_for(capsys):
    name = keep_game().name
    (ours := recordings()[0].folder.with_name("piano lessons")).mkdir()
    for arguments in ["delete"], ["delete", name, "--all"], ["--all"]:
        assert (run(capsys, "recordings", *arguments)[0], len(recordings())) == (2, 1)
    assert records(run(capsys, "recordings", "delete", "--all", "--json")[1]) == [{"deleted": name}]
    assert (recordings(), ours.exists()) == ([], True)
