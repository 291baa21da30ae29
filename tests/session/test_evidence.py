"""A recording's evidence gives its log again exactly."""

import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st

from snapref.arbiter.inputs import Buzz, End, Watermark
from snapref.errors import BadInput
from snapref.formats.log import to_record
from snapref.recording import Recording
from snapref.rules import Card, Correction, Flip, Recount, Slap, State
from snapref.session.rejudge import judge_evidence
from snapref.sound import Block
from tests.recording.media import clock_frame
from tests.session.rig import SLAPJACK, Late, Rig, jack, killed_copy, outcome
from training.evidence import options_for, simulate

STEP_S, RATE = 0.2, 8000
TIMES = ("t", "end", "hidden_since")


def pick(things, n):
    return things[n % len(things)]


TAPS = {
    "wait": lambda rig, n: None,
    "undo": lambda rig, n: rig.session.undo(),
    "answer": lambda rig, n: rig.session.answer(pick((*rig.session.game.players, None), n)),
    "buzz": lambda rig, n: rig.session.game.words and rig.session.buzz(pick(rig.session.game.players, n)),
    "pause": lambda rig, n: rig.session.pause(),
    "play on": lambda rig, n: rig.session.resume(),
    "photo finish": lambda rig, n: rig.session.pause("replay", rig.devices.t - 0.5),
    "recount": lambda rig, n: rig.session.tell(Recount(0, cards={pick(rig.session.game.players, n): n})),
    "give": lambda rig, n: (
        rig.session.rulings and rig.session.give(pick(rig.session.rulings, n), pick(rig.session.game.players, n))
    ),
    "name a card": lambda rig, n: (
        (flips := rig.session.snapshot().flips) and rig.session.name_card(pick(flips, n).id, Card("J"))
    ),
    "microphone gone": lambda rig, n: rig.devices.fail("microphone"),
    "hearing behind": lambda rig, n: setattr(rig.listeners[-1], "lag_s", n / 4),
    "error in vision": lambda rig, n: rig.script.append(Late(0, ArithmeticError())),
}
steps = st.lists(st.tuples(st.integers(1, 40), st.sampled_from(list(TAPS)), st.integers(0, 20)), min_size=2, max_size=6)
kills = st.tuples(st.sampled_from(["game.jsonl", "evidence.jsonl"]), st.integers(0, 3000))
EVERY_TAP = [(12, tap, 1) for tap in TAPS]


def sensed(simulated, start):
    """What its senses report, as if it were played from `start` on."""
    reports = (
        each for each in simulated.reports if each.at < 50 and not isinstance(each.input, Watermark | Buzz | End)
    )
    return [
        Late(start + at, replace(item, **{name: getattr(item, name) + start for name in TIMES if hasattr(item, name)}))
        for at, item in ((report.at, report.input) for report in reports)
    ]


def play(rig, script):
    for frames, tap, n in script:
        for _ in range(frames):
            t = round(rig.devices.t + STEP_S, 3)
            rig.devices.give(clock_frame(t), Block(t - STEP_S, np.zeros((round(RATE * STEP_S), 1), np.float32), RATE))
        TAPS[tap](rig, n)


def cut_short(path, lost_bytes):
    """As a kill or a power cut can leave it. The game line is there from the start."""
    data = path.read_bytes()
    path.write_bytes(data[: max(len(data) - lost_bytes, data.index(b"\n") + 1 if path.stem == "game" else 0)])


def records(lines):
    return [to_record(line) for line in lines if not isinstance(line, State)]


@settings(
    max_examples=8,
    deadline=None,
    derandomize=True,
    phases=[Phase.explicit, Phase.generate],  # Shrinking a game takes minutes.
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.integers(0, 1000), steps, st.lists(st.tuples(kills, steps), max_size=2))
@example(0, EVERY_TAP, [(("game.jsonl", 300), EVERY_TAP)])
@example(1, EVERY_TAP, [(("evidence.jsonl", 3000), EVERY_TAP[::-1])])
def test_whatever_was_tapped_and_however_it_was_killed(monkeypatch, seed, first, resumptions):
    simulated = simulate(options_for(seed))
    with closing(Rig(monkeypatch)) as rig, tempfile.TemporaryDirectory() as scratch:
        session = rig.play(simulated.game, sensed(simulated, 0), simulated.table)
        play(rig, first)
        for number, ((name, lost_bytes), script) in enumerate(resumptions):
            folder = killed_copy(session, Path(scratch, str(number)))
            session.stop()
            cut_short(folder / name, lost_bytes)
            session = rig.resume(folder)
            rig.stage(sensed(simulated, rig.devices.t))
            play(rig, script)
        session.stop()
        assert session.failure is None
        again = rig.afresh(session.folder)
        assert records(again.lines) == records(Recording(session.folder).log.lines) == records(session.lines)
        assert again.snapshot().state == session.snapshot().state
        assert records(judge_evidence(again.evidence())[0].lines) == records(again.lines)


def test_it_is_the_evidence_that_is_judged_and_not_the_log(rig):
    live = rig.play(SLAPJACK, jack(1))
    rig.devices.run(3)
    live.stop()
    evidence = live.folder / "evidence.jsonl"
    evidence.write_text(evidence.read_text().replace('"JS"', '"4S"'))
    assert outcome(rig.afresh(live.folder).rulings)[0] == ("miscall", "north")


def test_most_watermarks_are_left_out(rig):
    live = rig.play(SLAPJACK, jack(1))
    rig.devices.run(10)
    live.stop()
    [run] = Recording(live.folder).evidence
    assert 0 < sum(isinstance(item, Watermark) for item in run.inputs) <= 12


def test_a_recording_with_no_evidence_can_be_resumed_and_then_judged_whole(rig):
    first = rig.play(SLAPJACK, jack(1))
    rig.devices.run(3)
    first.stop()
    (first.folder / "evidence.jsonl").unlink()
    second = rig.resume(first.folder, jack(6, "south"))
    rig.devices.run(5)
    second.stop()
    assert outcome(second.rulings) == [("win", "north"), ("win", "south")]
    assert records(rig.afresh(first.folder).lines) == records(second.lines)


def test_a_log_that_outlasted_its_evidence_is_judged_to_its_end(rig):
    live = rig.play(SLAPJACK, (*jack(1), *jack(3, "south")))
    rig.devices.run(2.6)
    evidence = (live.folder / "evidence.jsonl").read_bytes()
    rig.devices.run(3)
    live.stop()
    (live.folder / "evidence.jsonl").write_bytes(evidence)
    assert records(rig.afresh(live.folder).lines) == records(live.lines)


def test_a_kept_correction_follows_its_flip_when_the_ids_have_changed(rig):
    live = rig.play(SLAPJACK, (Flip(0.2, "north", Card("4"), id="a"), Flip(1, "south", None, id="b"), Slap(2, "north")))
    rig.devices.run(4)
    live.name_card("b", Card("J"))
    live.stop()
    evidence = live.folder / "evidence.jsonl"
    evidence.write_text(evidence.read_text().replace('"id":"b"', '"id":"c"').replace('"id":"a"', '"id":"b"'))
    again = rig.afresh(live.folder)
    assert [line.of for line in again.lines if isinstance(line, Correction)] == [("c",)]
    assert outcome(again.rulings) == outcome(live.rulings) == [("win", "north")]


def test_damaged_evidence_is_named_and_does_not_keep_a_game_from_being_resumed(rig):
    live = rig.play(SLAPJACK, jack(1))
    rig.devices.run(3)
    live.stop()
    evidence = live.folder / "evidence.jsonl"
    evidence.write_text(evidence.read_text().replace("\n", "\n\0\0\0\n", 1))
    with pytest.raises(BadInput, match=r"evidence\.jsonl, line 2: damaged"):
        rig.afresh(live.folder)
    assert rig.resume(live.folder).rulings == live.rulings
