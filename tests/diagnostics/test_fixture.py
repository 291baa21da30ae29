import json
from dataclasses import replace
from pathlib import Path

import pytest

from snapref.diagnostics.fixture import Expected, read_fixture
from snapref.diagnostics.fixture_maker import AFTERMATH_S, TimeWindow, make_fixture, parse_expectations
from snapref.errors import BadInput
from snapref.rules import Correction, Game, Recount, give, undo
from tests.diagnostics.games import case_of, clean_game, keep, wins_of

SAMPLE = Path(__file__).parents[2] / "fixtures" / "formats" / "fixture-1.jsonl"
GAME = clean_game()
FIRST, SECOND = wins_of(GAME)[:2]


def number_of(player):
    return f"Player {GAME.game.players.index(player) + 1}"


def other_than(player):
    return next(name for name in GAME.game.players if name != player)


def giving_away(win):
    def tap(engine, t):
        engine.tell(give(engine.referee, engine.referee.rulings[-1], other_than(win.player), t))

    return win.t + 1.2, tap


def changes_in(fixture):
    return [item for run in fixture.runs for item in run.inputs if isinstance(item, Correction | Recount)]


def saved(fixture, folder):
    (folder / "fixture.jsonl").write_text(fixture.text())
    return read_fixture(folder / "fixture.jsonl")


def test_a_whole_game_expects_its_rulings_and_is_read_back_as_it_was(tmp_path):
    fixture = make_fixture(case_of(keep(GAME)))
    assert saved(fixture, tmp_path) == fixture
    wins = [(each.player, each.cards) for each in fixture.expected if each.kind == "win"]
    assert wins == [(number_of(win.player), win.cards) for win in wins_of(GAME)]
    assert fixture.failures() == []


@pytest.mark.parametrize("change", [{"kind": "miscall"}, {"player": "Player 9"}, {"cards": 99}, {"t": FIRST.t + 0.5}])
def test_any_difference_fails_it(change):
    fixture = make_fixture(case_of(keep(GAME)))
    first, *rest = fixture.expected
    failures = replace(fixture, expected=(first.model_copy(update=change), *rest)).failures()
    assert [each.split()[0] for each in failures] == ["expected", "ruled"]


def test_a_moment_keeps_the_evidence_up_to_its_aftermath_and_checks_nothing_else():
    fixture = make_fixture(case_of(keep(GAME)), TimeWindow.at(FIRST.t, FIRST.t))
    assert [(each.kind, each.player) for each in fixture.expected] == [("win", number_of(FIRST.player))]
    assert FIRST.t + 3 < max(getattr(item, "t", 0) for item in fixture.runs[0].inputs) <= FIRST.t + 1 + AFTERMATH_S
    assert fixture.failures() == []


@pytest.mark.parametrize(("said", "failures"), [([("win", FIRST.player)], 0), ([("tie", None)], 2), ([], 1)])
def test_the_ruling_that_is_said_to_be_right_is_the_one_expected(said, failures):
    assert len(make_fixture(case_of(keep(GAME)), TimeWindow.at(FIRST.t, FIRST.t), said).failures()) == failures


@pytest.mark.parametrize("moment", [None, TimeWindow.at(FIRST.t, FIRST.t)])
def test_the_players_correction_becomes_the_expectation_and_is_not_replayed(moment):
    fixture = make_fixture(case_of(keep(GAME, [giving_away(FIRST)])), moment)
    assert fixture.expected[0].player == number_of(other_than(FIRST.player))
    assert changes_in(fixture) == []
    assert f"not expected: win {number_of(FIRST.player)}" in " ".join(fixture.failures())


def test_a_ruling_that_the_players_undid_is_expected_not_to_be_given():
    tap = FIRST.t + 1.2, lambda engine, t: engine.tell(undo(engine.referee, engine.referee.rulings[-1], t))
    fixture = make_fixture(case_of(keep(GAME, [tap])), TimeWindow.at(FIRST.t, FIRST.t))
    assert fixture.expected == () and len(fixture.failures()) == 1


def test_an_earlier_correction_is_replayed_and_finds_its_claim_under_any_id(tmp_path):
    fixture = saved(
        make_fixture(case_of(keep(GAME, [giving_away(FIRST)])), TimeWindow.at(SECOND.t, SECOND.t)), tmp_path
    )
    [correction] = changes_in(fixture)
    moved = replace(correction, of=tuple(each + 500 for each in correction.of))
    inputs = tuple(moved if item == correction else item for item in fixture.runs[0].inputs)
    corrected = tuple(replace(each, id=each.id + 500) for each in fixture.corrected)
    log = replace(fixture, runs=(replace(fixture.runs[0], inputs=inputs),), corrected=corrected).judged().log
    assert log == fixture.judged().log and any(isinstance(line, Correction) for line in log)


def test_in_a_moment_a_wrong_ruling_fails_it_even_if_it_is_withdrawn():
    case = case_of(keep(GAME, [giving_away(FIRST)]))
    expected = (Expected(t=FIRST.t, kind="win", player=other_than(FIRST.player)),)
    observations = tuple(line for line in case.log if getattr(line, "id", None))
    fixture = replace(make_fixture(case, TimeWindow.at(FIRST.t, FIRST.t)), runs=case.runs, expected=expected)
    [failure] = replace(fixture, corrected=observations).failures()
    assert "and withdrawn" in failure


def test_expectations_are_read_forgivingly():
    game = Game("snap", ("Mary Ann", "bo"))
    assert parse_expectations(["WIN mary  ann", "game-over", "tie"], game) == [
        ("win", "Mary Ann"),
        ("game_over", None),
        ("tie", None),
    ]
    assert parse_expectations(["none"], game) == []


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["wins bo"], "is not a ruling"),
        (["none", "tie"], "by itself"),
        (["win"], "needs a player"),
        (["tie bo"], "names no player"),
        (["win zed"], "zed"),
        ([""], "is not a ruling"),
    ],
)
def test_an_expectation_that_makes_no_sense_is_refused(texts, cause):
    with pytest.raises(BadInput, match=f"--expect: .*{cause}"):
        parse_expectations(texts, Game("snap", ("Mary Ann", "bo")))


@pytest.mark.parametrize(
    ("line", "change", "cause"),
    [
        (0, {"version": 2}, "newer snapref"),
        (0, {"betwen": [1, 2]}, "line 1: key 'betwen'"),
        (1, {"kind": "won"}, "line 2: key 'kind'"),
        (1, {"player": "Player 7"}, "Player 7"),
        (1, {"within": -1}, "line 2: key 'within'"),
        (3, {"type": "bogus"}, "line 4"),
    ],
)
def test_a_mistake_in_the_file_is_named_with_its_line(tmp_path, line, change, cause):
    lines = SAMPLE.read_text().splitlines()
    lines[line] = json.dumps(json.loads(lines[line]) | change)
    (tmp_path / "bad.jsonl").write_text("\n".join(lines))
    with pytest.raises(BadInput, match=cause):
        read_fixture(tmp_path / "bad.jsonl")


def test_the_sample_of_version_1_opens_whole():
    fixture = read_fixture(SAMPLE)
    assert [each.kind for each in fixture.expected] == ["win"] and fixture.between
    assert len(fixture.runs[0].inputs) == len(SAMPLE.read_text().splitlines()) - 3
