from pathlib import Path

import cv2
import pytest

from snapref.diagnostics.fixture import read_fixture
from snapref.rules import Flip
from tests.diagnostics.games import clean_game, keep, wins_of
from tests.recording.media import keep_game
from tests.session.commands import SETTINGS, TRUTH, records, run, write_opening
from vision.object_detector import KINDS

GAME = clean_game()
FIRST = wins_of(GAME)[0]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    return tmp_path / "here"


def test_a_wrong_ruling_becomes_a_report_and_the_report_a_fixture_that_fails(capsys):
    status, out, _ = run(capsys, "export", keep(GAME).name, "--as", "report", "--at", FIRST.t)
    assert status == 0 and "east is Player 1, west is Player 2" in out
    assert "Player" in run(capsys, "explain", "snapref-report.zip", "--at", FIRST.t)[1]
    status, out, _ = run(
        capsys, "export", "snapref-report.zip", "--as", "fixture", "--at", FIRST.t, "--expect", "miscall player 2"
    )
    assert status == 0 and "This version fails it" in out
    [expected] = read_fixture(Path("snapref-fixture.jsonl")).expected
    assert (expected.kind, expected.player) == ("miscall", "Player 2")


def test_a_missed_ruling_is_expected_at_the_time_given_and_not_at_another_ruling(capsys):
    at = round(FIRST.t - 2.5, 1)
    assert (
        "This version fails it" in run(capsys, "export", keep(GAME).name, "--as=fixture", "--at", at, "--expect=tie")[1]
    )
    assert [(each.t, each.kind) for each in read_fixture(Path("snapref-fixture.jsonl")).expected] == [(at, "tie")]


def test_a_video_becomes_a_fixture_that_passes(capsys, tmp_path):
    video = write_opening(tmp_path / "game.mkv")
    status, out, _ = run(capsys, "export", video, *SETTINGS, "--as", "fixture", "--out", "a/b.jsonl", "--json")
    [said] = records(out)
    assert (status, said["path"], said["failures"]) == (0, str(Path("a", "b.jsonl")), [])
    assert [each.kind for each in read_fixture(Path(said["path"])).expected] == [TRUTH.ruled[0].kind]
    assert "What I think happened" in run(capsys, "explain", said["path"])[1]


def test_a_data_set_has_a_label_file_for_each_picture_and_says_who_labelled_it(capsys, tmp_path, here):
    status, out, _ = run(capsys, "export", write_opening(tmp_path / "game.mkv"), *SETTINGS, "--as", "dataset")
    [folder] = here.iterdir()
    assert status == 0 and "model-labelled" in out and "model-labelled" in (folder / "README.md").read_text()
    settings = (folder / "data.yaml").read_text()
    assert "train: images/train\nval: images/val\nnames:\n  0: face\n  1: back\n  2: hand\n" in settings
    flip_t, slap_t = next(line.t for line in TRUTH.lines if isinstance(line, Flip)), TRUTH.ruled[0].t
    kinds = {}
    for split in ("train", "val"):
        pictures = sorted((folder / "images" / split).iterdir())
        assert pictures and [p.stem for p in pictures] == sorted(p.stem for p in (folder / "labels" / split).iterdir())
        for picture in pictures:
            assert cv2.imread(str(picture)).shape == (720, 1280, 3)
            rows = [row.split() for row in (folder / "labels" / split / f"{picture.stem}.txt").read_text().splitlines()]
            assert all(len(row) == 5 and all(0 < float(share) < 1 for share in row[1:]) for row in rows)
            kinds[int(picture.stem) / 1000] = {KINDS[int(row[0])] for row in rows}
    assert kinds[min(kinds)] == {"back"}
    assert any("face" in found for t, found in kinds.items() if flip_t - 0.1 < t < slap_t)
    assert any("hand" in found for t, found in kinds.items() if slap_t < t < slap_t + 0.3)


def test_nothing_is_overwritten_unasked(capsys, here):
    folder = keep(GAME).folder
    (here / "snapref-report.zip").write_text("mine")
    assert "Wrote snapref-report-2.zip" in run(capsys, "export", folder, "--as", "report")[1]
    assert "add --force" in run(capsys, "export", folder, "--as", "report", "-o", "snapref-report.zip")[2]
    assert "not an empty folder" in run(capsys, "export", folder, "--as", "dataset", "-o", here, "--force")[2]
    assert (
        "lies inside it" in run(capsys, "export", folder, "--as", "fixture", "-o", folder / "game.jsonl", "--force")[2]
    )
    assert (here / "snapref-report.zip").read_text() == "mine"
    assert run(capsys, "export", folder, "--as", "report", "-o", "snapref-report.zip", "--force")[0] == 0
    assert (here / "snapref-report.zip").read_bytes() == (here / "snapref-report-2.zip").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "--as"),
        (["--as", "film"], "film"),
        (["--as", "fixture", "--expect", "tie"], "add --at"),
        (["--as", "fixture", "--at", "3", "--expect", "win nobody"], "nobody"),
        (["--as", "fixture", "--out", "test.txt"], "end its name with .jsonl"),
        (["--as", "dataset", "--at", "3", "--expect", "tie"], "holds no rulings"),
        (["--as", "dataset"], "it has no video, which a data set needs"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing_behind(capsys, here, arguments, cause):
    status, out, err = run(capsys, "export", keep(GAME).folder, *arguments)
    assert (status, out, list(here.iterdir())) == (2, "", []) and cause in err and err.count("\n") == 1


def test_a_game_with_no_evidence_makes_no_fixture(capsys):
    status, _, err = run(capsys, "export", keep_game().folder, "--as", "fixture")
    assert status == 2 and "export it --as report" in err
