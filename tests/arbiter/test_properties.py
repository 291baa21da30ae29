"""What must hold of any game, tried on the simulator's evidence with all its faults."""

from dataclasses import replace
from functools import cache
from random import Random

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from snapref.arbiter import Arbiter
from snapref.arbiter.inputs import End, Watermark
from snapref.hearing import HeardCall, Impact
from snapref.rules import Call, Card, Correction, Flip, Observation, Pause, Resume, Slap, judge, standing_rulings
from training.evidence import VARIATIONS, options_for, simulate

SEEDS = st.integers(0, 3 * len(VARIATIONS) - 1)
FLIPS = 40
some_games = settings(max_examples=8, deadline=None, derandomize=True, phases=[Phase.generate])


@cache
def game_of(seed):
    return simulate(replace(options_for(seed), most_flips=FLIPS, match_rate=0.3, miscall_rate=0.08))


def judged(simulated, inputs):
    arbiter = Arbiter(simulated.game, simulated.table)
    return arbiter, [line for item in inputs for line in arbiter.take(item)]


@cache
def final_rulings(seed):
    return judged(game_of(seed), game_of(seed).inputs)[0].referee.rulings


def sense_of(item):
    if isinstance(item, Watermark):
        return item.sense
    return "calls" if isinstance(item, HeardCall) else "impacts" if isinstance(item, Impact) else "camera"


@some_games
@given(SEEDS, st.fixed_dictionaries(dict.fromkeys(("camera", "calls", "impacts"), st.floats(0, 10))), st.integers())
def test_delaying_any_sense_changes_no_final_ruling(seed, delays, jitter):
    simulated, rng, arrived, timed = game_of(seed), Random(jitter), {}, []
    for report in simulated.reports[:-1]:
        sense = sense_of(report.input)
        late = delays[sense] * (rng.random() if jitter % 2 else 1)  # a delay that varies keeps each sense's own order
        arrived[sense] = max(arrived.get(sense, 0), report.at + late)
        timed.append((arrived[sense], report.input))
    inputs = [item for _, item in sorted(timed, key=lambda each: each[0])]
    assert judged(simulated, [*inputs, End()])[0].referee.rulings == final_rulings(seed)


@some_games
@given(SEEDS, st.floats(0.1, 0.95), st.sampled_from(["suit", "pause"]), st.floats(0, 10))
def test_a_tap_about_something_else_changes_no_final_ruling(seed, moment, tap, hearing_behind):
    simulated = game_of(seed)
    behind = {"camera": 0, "calls": hearing_behind, "impacts": hearing_behind}
    reports = sorted(simulated.reports[:-1], key=lambda report: report.at + behind[sense_of(report.input)])
    arbiter, place = Arbiter(simulated.game, simulated.table), int(moment * len(reports))
    for report in reports[:place]:
        arbiter.take(report.input)
    now = max(report.at for report in reports[:place])
    read = [each for each in arbiter.referee.since(0) if isinstance(each, Flip) and each.card and each.t < now - 15]
    if tap == "suit" and read:  # no rule looks at a suit
        arbiter.take(Correction(now, (read[-1].id,), card=Card(read[-1].card.rank), id="tap"))
    else:
        arbiter.take(Pause(now, id="pause"))
        arbiter.take(Resume(now, id="resume"))
    for item in (*(report.input for report in reports[place:]), End()):
        arbiter.take(item)
    assert arbiter.referee.rulings == final_rulings(seed)


@some_games
@given(SEEDS)
def test_the_log_alone_gives_the_same_game_and_no_card_is_lost(seed):
    simulated = game_of(seed)
    arbiter, lines = judged(simulated, simulated.inputs)
    again = judge(simulated.game, [line for line in lines if isinstance(line, Observation)])
    assert again.rulings == standing_rulings(lines) == arbiter.referee.rulings
    state = again.state
    assert sum(state.cards.values()) + sum(map(len, state.pots)) + state.centre_size == simulated.game.deck
    assert state.cards == arbiter.beam.best.state.cards


@some_games
@given(SEEDS)
def test_a_claim_is_logged_at_the_time_at_which_it_was_made(seed):
    simulated = game_of(seed)
    made = [item.t for item in simulated.inputs if isinstance(item, HeardCall | Impact) or hasattr(item, "speed")]
    claims = [line for line in judged(simulated, simulated.inputs)[1] if isinstance(line, Call | Slap)]
    assert claims and all(min(abs(claim.t - t) for t in made) <= 0.061 for claim in claims)
