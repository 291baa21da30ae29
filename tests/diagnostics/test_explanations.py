from dataclasses import replace
from typing import get_args

import pytest

from snapref.arbiter import ActionKind
from snapref.diagnostics.case import case_of_evidence
from snapref.diagnostics.evidence_wording import EvidenceWording
from snapref.diagnostics.explanations import explanation_record, explanations, moment_near, of_moment
from snapref.diagnostics.wording import ACTIONS, in_words
from snapref.errors import BadInput
from snapref.formats.evidence_log import EvidenceRun
from snapref.hearing import HeardCall
from snapref.rules import Ruling, undo
from tests.diagnostics.games import case_of, clean_game, keep, wins_of
from tests.recording.media import keep_game
from training.evidence import options_for, simulate
from vision.evidence import Landing, TablePoint, TopCard

GAME = clean_game()
FIRST = wins_of(GAME)[0]


def words(case):
    return "\n".join(in_words(explanations(case), case))


def test_every_kind_of_action_has_words():
    assert set(ACTIONS) == set(get_args(ActionKind))


@pytest.mark.parametrize("seed", range(4))
def test_every_ruling_of_a_game_full_of_faults_is_explained(seed):
    simulated = simulate(replace(options_for(seed), most_flips=40))
    case = case_of_evidence([EvidenceRun(simulated.game, simulated.table, tuple(simulated.inputs))], "the game")
    found = explanations(case)
    assert {each.ruling for each in found} - {None} == {line for line in case.log if isinstance(line, Ruling)} != set()
    assert all(each.evidence and each.alternatives for each in found)
    assert [each.t for each in found] == sorted(each.t for each in found)
    assert sum(line.startswith("At ") for line in in_words(found, case)) == len(found)


def test_a_win_is_told_with_the_table_the_evidence_and_the_account():
    text = words(case_of(keep(GAME))).split("\n\n")[0]
    assert f"{FIRST.player} wins {FIRST.cards} card" in text.splitlines()[0]
    for part in (
        "the Jack of",
        "on top",
        "A hand came to the pile",
        "What I think happened",
        f"{FIRST.player} slapped",
    ):
        assert part in text


def test_a_ruling_that_the_players_undid_is_still_explained_and_says_so():
    tap = FIRST.t + 1.2, lambda engine, t: engine.tell(undo(engine.referee, engine.referee.rulings[-1], t))
    case = case_of(keep(GAME, [tap]))
    first = explanations(case)[0]
    assert first.ruling.player == FIRST.player and first.alternatives
    assert explanation_record(first, case.log)["withdrawn"] == pytest.approx(FIRST.t + 1.2, abs=0.01)
    assert "when the players corrected it" in words(case)


def test_a_resumed_game_is_explained_across_the_break():
    cut = next(n for n, report in enumerate(GAME.reports) if report.at > FIRST.t + 4.5)
    scale, before, after = GAME.inputs[0], GAME.inputs[:cut], GAME.inputs[cut:]
    case = case_of_evidence(
        [EvidenceRun(GAME.game, GAME.table, (*part,)) for part in (before, [scale, *after])], "the game"
    )
    wins = [each for each in explanations(case) if each.ruling and each.ruling.kind == "win"]
    assert [each.ruling.player for each in wins] == [win.player for win in wins_of(GAME)]
    assert all(each.alternatives for each in wins)


def test_with_only_a_log_the_claims_and_flips_are_the_evidence():
    text = words(case_of(keep_game()))
    assert "What the log holds" in text and "south flipped the Jack of spades." in text
    assert "At 1.5 s: no ruling\n  This came 0.12 s after the first claim." in text


def test_a_time_means_the_nearest_moment_if_there_is_one():
    case = case_of(keep(GAME))
    found = explanations(case)
    assert [each.ruling.player for each in of_moment(moment_near(FIRST.t + 1.3, found, case), found)] == [FIRST.player]
    assert moment_near(FIRST.t + 5.5, found[:1], case) is None
    with pytest.raises(BadInput, match="the game is only"):
        moment_near(GAME.duration + 60, found, case)


def test_doubt_is_put_into_words():
    top = TopCard(1, (TablePoint(0, 0),) * 4, {"6H": 0.4, "6D": 0.2, "9H": 0.3, "2C": 0.01})
    call = HeardCall(2.0, 2.4, "snap", 0.5, None, (("north", 0.6), ("south", 0.4)))
    evidence = [call, replace(call, may_grow=True), Landing(1.0, top, 0.9, on_table=0.2)]
    assert [line.strip() for line in EvidenceWording(case_of(keep(GAME))).lines(evidence)] == [
        "1.00 s  A new top card: the 6 of hearts (60%), or the 9 of hearts (30%). It may have been in somebody's hand.",
        "2.00 s  I may have heard \"snap\". The voice was north's (60%) or south's (40%).",
    ]
