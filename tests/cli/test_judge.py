import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from snapref.cli import COMMANDS, main

FIXTURES = Path(__file__).parents[2] / "fixtures"
SCENARIOS = sorted((FIXTURES / "scenarios").glob("*.jsonl"))
FIRST_CALL_WINS = FIXTURES / "scenarios" / "snap-first-call-wins.jsonl"


@pytest.fixture
def snapref(capsys):
    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


def outcome(text):
    extra = ("reason", "next", "claims", "reaction_ms")
    records = (record for record in map(json.loads, text.splitlines()) if record["type"] in ("ruling", "state"))
    return [{key: value for key, value in record.items() if key not in extra} for record in records]


@pytest.mark.parametrize("scenario", sorted((FIXTURES / "scenarios").rglob("*.jsonl")), ids=lambda path: path.stem)
def test_scenarios(scenario, snapref):
    status, out, err = snapref("judge", scenario, "--json")
    assert (status, outcome(out), err) == (0, outcome(scenario.read_text()), "")


def test_what_it_prints_can_be_judged_again_from_standard_input(snapref, monkeypatch):
    _, first, _ = snapref("judge", *SCENARIOS, FIXTURES / "formats" / "log-1.jsonl", "--json")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(first.encode())))
    assert snapref("judge", "-", "--json") == (0, first, "")


def test_options_override_the_log(snapref):
    _, out, _ = snapref("judge", FIRST_CALL_WINS, "--json", "--rule", "tie_ms=200", "--dealer", "north")
    tie, state = outcome(out)
    assert (tie["kind"], state["cards"]) == ("tie", {"north": 16, "east": 18, "south": 16})


def test_a_setting_of_another_game_is_warned_of(snapref):
    status, _, err = snapref("judge", FIRST_CALL_WINS, "--rule", "doubles=true")
    assert (status, err) == (0, "snapref: warning: the setting 'doubles' has no effect in Snap\n")


def test_a_bad_file_does_not_stop_the_rest(snapref, tmp_path):
    status, out, err = snapref("judge", tmp_path / "lost.jsonl", FIRST_CALL_WINS, "--json")
    assert (status, outcome(out)) == (2, outcome(FIRST_CALL_WINS.read_text()))
    assert "lost.jsonl: no such file" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--game", "poker"], "--game: unknown game 'poker'"),
        (["--rule", "doubels=true"], "did you mean 'doubles'?"),
        (["--rule", "doubles"], "write doubles=VALUE"),
        (["--rule", "tie_ms=soon"], "give a whole number"),
        (["--rule", "animals={"], "not valid JSON"),
        (["--dealer", "west"], "--dealer: unknown player 'west'"),
        (["--jsn"], "see `snapref judge --help`"),
    ],
)
def test_a_bad_option_gets_one_line(arguments, message, snapref):
    status, out, err = snapref("judge", FIRST_CALL_WINS, *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_the_account_tells_the_game(snapref):
    _, out, _ = snapref("judge", FIXTURES / "formats" / "log-1.jsonl")
    for told in (
        "north and south play Snap. south deals.",
        "House rules: minutes=1 handicap_ms=south:300",
        "0:02.00  south flips an unread card",
        "0:02.48  WIN: north takes 2 cards",
        "Two 7s! north called first.",
        "north, take both piles",
        "correction of #2: it was 7?",
        "WHO WAS FIRST: north or south?",
        "1:11.00  GAME OVER: north wins",
        "Cards: north 26, south 25 and a pot of 1.",
    ):
        assert told in out


def test_names_stay_text_in_any_terminal(tmp_path):
    log = tmp_path / "a.jsonl"
    log.write_text(FIRST_CALL_WINS.read_text().replace("east", "[/red]:cat: 東"), encoding="utf-8")
    command = [sys.executable, "-m", "snapref", "judge", log]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "WIN: [/red]:cat: \\u6771 takes 2 cards" in done.stdout


def test_judging_loads_none_of_the_senses():
    code = "import sys; from snapref.cli import main; main(sys.argv[1:]); print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", code, "judge", FIRST_CALL_WINS], capture_output=True, text=True)
    assert "snapref.rules" in done.stderr.split()
    assert not {"numpy", "cv2", "av", "onnxruntime"} & set(done.stderr.split())


def test_the_help_lists_every_command(snapref):
    status, out, _ = snapref("--help")
    assert status == 0
    assert all(command in out for command in COMMANDS)
