import io
import json
import platform
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from snapref.diagnostics.anonymise import Anonymiser
from snapref.diagnostics.fixture_maker import TimeWindow, make_fixture
from snapref.diagnostics.report import case_of_report, make_report
from snapref.errors import Problem
from snapref.formats.log import Overrides
from snapref.hearing import HeardCall
from snapref.rules import (
    Answer,
    Call,
    Card,
    Correction,
    Game,
    Pause,
    Recount,
    Resume,
    Rules,
    Slap,
    give,
    standing_rulings,
)
from tests.diagnostics.games import case_of, clean_game, keep, wins_of
from tests.recording.media import keep_game

SAMPLE = Path(__file__).parents[2] / "fixtures" / "formats" / "report-1.zip"
SECRETS = ("Fluffy", "Grandma", "Quentin", "kitchen-cam", "hunter2", "Yolanda", "Wilhelmina", "Ignatius")
AWKWARD = [
    ("Zoë Q. O'Brien-Xu", "Zoë"),
    ("遊び太郎", "مريم"),
    ('Xan "the \\ Great"', "{player} $1 (.*)"),
    ("Xim", "Ximena"),
]
WORDS_OF_OURS = [("Jack", "I"), ("Player 2", "Player 1"), ("snap", "win"), ("a", "cards")]


def files_of(report):
    with zipfile.ZipFile(io.BytesIO(report)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def eventful(names):
    """Menagerie, with a name or something private in every place that can hold text."""
    rules = {"call": "animal", "animals": {"east": "lion"}, "handicap_ms": {"west": 20}}
    simulated = clean_game("snap", rules=rules)
    assert simulated.game.players == ("east", "west")
    first, (east, west) = wins_of(simulated)[0], names

    def fail(engine, t):
        engine.report(t, Problem("camera", "The camera at rtsp://Quentin:hunter2@kitchen-cam is lost.", "Ask Grandma."))
        engine.take(Pause(t, "Yolanda's tea", id=f"Wilhelmina-{east}"))
        engine.take(Resume(t + 0.01, "Yolanda's tea", id=west))
        engine.take(HeardCall(t + 0.1, t + 0.4, f"Ignatius {east}", 0.3, west, ((west, 0.9), (east, 0.1))))
        engine.take(Call(t + 0.2, east, "Ignatius", id="Quentin"))
        engine.tell(Correction(t + 0.3, ("Quentin", west), words="Grandma", player=west))
        engine.tell(Answer(t + 0.3, east))

    def correct(engine, t):
        engine.tell(give(engine.referee, engine.referee.rulings[-1], west, t))
        engine.tell(Recount(t, draw={east: 20}, cards={west: 30}, piles={east: (Card("7", "H"),)}, turn=west))

    texts = {"east": "\0n", "west": "\0s", "\0n": east, "\0s": west, "lion": "Fluffy"}
    taps = [(0.2, fail), (first.t + 2, correct)]
    return keep(
        simulated, taps, texts, camera="kitchen-cam", mic="Grandma's headset", table_file=Path("/Quentin/t.toml")
    )


@pytest.mark.parametrize("names", AWKWARD)
def test_nothing_that_somebody_typed_is_in_a_report_or_a_fixture(names, tmp_path):
    recording = eventful(names)
    kept = "".join(path.read_text() for path in recording.folder.glob("*.json*"))
    assert all(secret in kept for secret in SECRETS)
    files = files_of(make_report(case_of(recording), said=[("win", names[0])]))
    text = "".join([*files, *files.values(), make_fixture(case_of(recording)).text()]).casefold()
    for private in (*names, *SECRETS, str(tmp_path), recording.name, f'"{platform.node()}"'):
        assert private.casefold() not in text and json.dumps(private)[1:-1].casefold() not in text
    assert "The right ruling was: win Player 1." in files["README.txt"]


@pytest.mark.parametrize("names", [*WORDS_OF_OURS, AWKWARD[0]])
def test_a_report_is_the_same_whatever_the_players_are_called(names):
    """So a name that is also a word of the referee's leaves its sentences whole."""
    assert make_report(case_of(eventful(names))) == make_report(case_of(eventful(("one", "other"))))


def test_a_report_holds_only_text_and_gives_the_same_rulings_again(tmp_path):
    case = case_of(eventful(AWKWARD[0]))
    (tmp_path / "report.zip").write_bytes(report := make_report(case))
    files, again = files_of(report), case_of_report(tmp_path / "report.zip", Overrides())
    assert {Path(name).suffix for name in files} == {".txt", ".json", ".jsonl"}
    assert json.loads(files["versions.json"])["models"].keys() >= {"reader.onnx", "survey.onnx"}
    numbers = {None: None, AWKWARD[0][0]: "Player 1", AWKWARD[0][1]: "Player 2"}
    rulings = [(each.t, each.kind, numbers[each.player], each.cards) for each in standing_rulings(case.log)]
    for log in (again.log, again.original):
        assert [(each.t, each.kind, each.player, each.cards) for each in standing_rulings(log)] == rulings != []
    assert "Player 2 called first." in files["game.jsonl"] and "Player 2 called first." in files["explanation.txt"]


def test_a_report_of_a_moment_explains_only_that():
    simulated = clean_game()
    second = wins_of(simulated)[1]
    files = files_of(make_report(case_of(keep(simulated)), TimeWindow.at(second.t, second.t)))
    [record] = map(json.loads, files["explanation.jsonl"].splitlines())
    assert record["ruling"]["t"] == pytest.approx(second.t, abs=0.1)


def test_a_game_that_kept_only_its_log_can_be_reported():
    files = files_of(make_report(case_of(keep_game())))
    assert files["evidence.jsonl"] == "" and "Player 1 wins 2 cards" in files["explanation.txt"]
    assert "north" not in "".join(files.values())


def test_text_in_a_field_that_is_not_known_is_emptied():
    @dataclass(frozen=True)
    class Newcomer:
        remark: str
        notes: dict
        player: str

    renamed = Anonymiser(Game("snap", ("ann", "bo"))).value(Newcomer("ann did it", {"ann": 1}, "bo"))
    assert renamed == Newcomer("", {}, "Player 2")


def test_hands_and_the_dealer_are_renamed_and_known_animals_are_kept():
    rules = Rules(call="animal", animals={"ann": "Mr Tibbles", "bo": "owl"})
    game = Anonymiser(Game("snap", ("ann", "bo"), "ann", rules, hands={"bo": 3, "ann": 4})).game
    assert (game.dealer, game.hands) == ("Player 1", {"Player 2": 3, "Player 1": 4})
    assert game.animals["Player 2"] == "owl" and "tibbles" not in game.animals["Player 1"]


def test_the_sample_of_version_1_opens():
    case = case_of_report(SAMPLE, Overrides())
    assert case.game.players == ("Player 1", "Player 2") and case.runs[0].inputs
    assert standing_rulings(case.original)[0].kind == "win"


def test_ages_are_left_out_but_their_head_starts_and_the_robot_stay():
    anonymiser = Anonymiser(Game("slapjack", ("Mia", "Dad"), rules=Rules(ages={"Mia": 5}, robot="quick")))
    assert (anonymiser.game.rules.ages, anonymiser.game.handicap_ms("Player 2")) == ({}, 400)
    assert anonymiser.value(Slap(1, "Robot")) == Slap(1, "Robot")
