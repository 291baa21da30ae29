"""R11. Ruling live."""

import pytest

from snapref.rules import Call, Correction, Flip, Referee, Retract, RuleError, Ruling, Tick, judge
from snapref.rules import referee as referee_module
from tests.rules.script import brief, cards, make, observations

PAIR = "1 n 5H; 2 s 5C"


def fed(script, **game):
    referee = Referee(make(**game))
    for observation in observations(script):
        assert referee.observe(observation) == []
    return referee


def rulings(lines):
    return brief(line for line in lines if isinstance(line, Ruling))


@pytest.mark.parametrize(
    ("script", "game", "closes", "ruling"),
    [
        (f"{PAIR}; 3 n snap", {}, 3.05, "3 win n 2"),
        ("1 n 5H; 3 n snap", {}, 3.2, "3 miscall n 1"),
        ("1 n 5H; 1.9 n snap; 2 s 5C", {}, 2.05, "2 win n 2"),
        (f"{PAIR}; 3 n snap", {"handicap_ms": {"n": 300}}, 3.35, "3 win n 2"),
        (f"{PAIR}; 3 s snap", {"handicap_ms": {"n": 300}}, 3.05, "3 win s 2"),
        ("1 n JH; 3 n slap", {"game": "slapjack"}, 3.05, "3 win n 1"),
        ("1 n 2H; 3 n slap", {"game": "slapjack"}, 2.999, "3 miscall n 1"),
        (f"{PAIR}; 2.9 n snap; 3 n slap", {"piles": "single"}, 3.05, "3 win n 2"),
        (f"{PAIR}; 2.9 n snap; 3 n slap; 3.02 s slap", {"piles": "single"}, 3.72, "3 win n 2"),
    ],
)
def test_a_ruling_comes_as_soon_as_its_window_has_passed(script, game, closes, ruling):
    referee = fed(script, **game)
    assert rulings(referee.advance(closes)) == ""
    assert rulings(referee.advance(closes + 0.001)) == ruling


def test_the_end_of_the_input_closes_every_window():
    assert rulings(fed(f"{PAIR}; 3 n snap").finish()) == "3 win n 2"


def test_time_alone_logs_the_tick_that_it_needs():
    referee = fed("1 n JH", game="slapjack", minutes=1)
    assert referee.advance(10.9) == []
    assert [type(line).__name__ for line in referee.advance(11)] == ["Tick", "Notice"]
    assert referee.advance(60.9) == []
    assert referee.advance(61.2) == [Tick(61.2), Ruling(61, "game_over", "s")]
    assert referee.advance(99) == []
    assert judge(referee.game, referee.observations).rulings == referee.rulings


def test_an_observation_behind_the_watermark_is_judged_at_its_time():
    referee = fed(f"{PAIR}; 2.6 n snap; 4 n 2H")
    [win] = referee.advance(5)
    assert referee.observe(Call(2.4, "s")) == [Retract(5, win), Ruling(2.4, "win", "s", 2)]
    assert referee.observe(Call(2.9, "n")) == []


def test_rulings_of_one_moment_are_given_again_in_order():
    referee = fed("1 n 5H; 2 e 5C; 2.5 e snap", hands=(1, 5, 5))
    referee.advance(5)
    lines = referee.observe(Correction(6, (3,), player="s"))
    assert brief(line.ruling for line in lines if isinstance(line, Retract)) == "2.5 out n; 2.5 win e 2"
    assert rulings(lines) == "2.5 win s 2; 2.5 out n"


def test_one_correction_of_a_misread_card_restores_every_count():
    referee = fed("1 n 6H; 2 s 9C; 2.5 n snap")
    [miscall] = referee.advance(5)
    lines = referee.observe(Correction(6, (2,), card=cards("6C")[0]))
    assert lines == [Retract(6, miscall), Ruling(2.5, "win", "n", 2)]
    assert (referee.state.cards, referee.state.pots) == ({"n": 27, "s": 25}, ())


def test_a_preview_changes_nothing():
    referee = fed(f"{PAIR}; 2.5 n snap")
    referee.advance(2.52)
    assert brief(referee.preview().rulings) == "2.5 win n 2"
    assert brief(referee.preview(Call(2.53, "s")).rulings) == "2.5 tie 2"
    assert brief(referee.preview(Correction(3, (2,), card=cards("9C")[0])).rulings) == "2.5 miscall n 1"
    assert (referee.rulings, referee.state.match_stands, len(referee.observations)) == ([], True, 3)
    referee.advance(3)
    assert brief(referee.preview(Call(2.4, "s")).retracted) == "2.5 win n 2"


def test_a_resumed_game_does_not_repeat_its_rulings():
    referee = Referee(make(), observations(f"{PAIR}; 2.5 n snap"))
    assert (brief(referee.rulings), referee.advance(4)) == ("2.5 win n 2", [])


def test_a_race_holds_its_slower_claims():
    referee = fed("1 n 5H; 1.9 n snap; 2 s 5C; 2.4 s snap; 6 s snap")
    [win] = referee.finish()
    assert (win.claims, [claim.id for claim in referee.race(win)]) == ((2,), [2, 4])


def test_an_unknown_player_is_refused_and_not_logged():
    referee = Referee(make())
    with pytest.raises(RuleError, match="unknown player"):
        referee.observe(Flip(1, "w", None))
    assert referee.observations == ()


def test_a_correction_judges_again_from_a_snapshot(monkeypatch):
    referee = Referee(make("slapjack", deck=1000), observations(";".join(f"{t} {'ns'[t % 2]} 2H" for t in range(900))))
    steps, step = [], referee_module.step
    monkeypatch.setattr(referee_module, "step", lambda *arguments: steps.append(1) or step(*arguments))
    referee.observe(Correction(900, (895,), cancel=True))
    assert referee.state.centre_size == 899
    assert len(steps) <= 6 + referee_module.SNAPSHOT_EVERY
