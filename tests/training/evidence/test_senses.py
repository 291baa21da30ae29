from collections import Counter
from statistics import mean, median

from snapref.arbiter.inputs import End, Watermark
from snapref.hearing.reports import HeardCall, Impact
from vision.evidence import Scale, Survey, Touch


def reported(games, kind):
    return [report for game in games for report in game.reports if isinstance(report.input, kind)]


def sense_of(item):
    return {HeardCall: "calls", Impact: "impacts"}.get(type(item), "camera")


def test_inputs_come_in_order_of_recognition_and_never_before_they_happen(games):
    for game in games:
        assert isinstance(game.inputs[0], Scale) and game.inputs[-1] == End()
        assert [report.at for report in game.reports] == sorted(report.at for report in game.reports)
        timed = [report for report in game.reports if hasattr(report.input, "t")]
        assert all(report.input.t <= report.at + 0.001 for report in timed)
        assert [report.input.t for report in timed] != sorted(report.input.t for report in timed)


def test_each_sense_of_the_game_keeps_the_promise_of_its_watermarks(games):
    for game in games:
        until = {}
        for report in game.reports:
            if isinstance(report.input, Watermark):
                assert until.get(report.input.sense, 0) < report.input.until < report.at
                until[report.input.sense] = report.input.until
            elif report.awaited:
                assert report.input.t >= until.get(sense_of(report.input), 0)
        assert set(until) == {"camera", *["calls"] * bool(game.game.words), *["impacts"] * (not game.game.own_piles)}


def test_slaps_are_fast_and_cover_the_card_but_some_flips_are_as_fast(games):
    touches = reported(games, Touch)
    slaps, flips = ([each.input for each in touches if each.cause.kind == kind] for kind in ("slap", "flip"))
    assert median(touch.speed for touch in slaps) > 2 * median(touch.speed for touch in flips)
    assert median(touch.cover for touch in slaps) > 0.8 > 0.4 > median(touch.cover for touch in flips)
    assert max(touch.speed for touch in flips) > median(touch.speed for touch in slaps)


def test_most_phantom_touches_look_like_no_hand_but_some_do(games):
    hands = [each.input.hand for each in reported(games, Touch) if each.cause.kind == "phantom"]
    assert 0.03 < mean(hand > 0.5 for hand in hands) < 0.2


def test_the_voices_of_a_call_are_right_as_often_as_they_say(games):
    calls = [each for each in reported(games, HeardCall) if each.input.voices and not each.input.may_grow]
    for low, high, slack in ((0.0, 0.9, 0.12), (0.99, 1.0, 0.01)):
        band = [(each.input.voices[0], each.cause.player) for each in calls if low <= each.input.voices[0][1] < high]
        assert abs(mean(name == caller for (name, _), caller in band) - mean(prob for (_, prob), _ in band)) < slack


def test_a_call_that_may_grow_is_always_reported_again(games):
    for game in games:
        calls = Counter((each.input.t, each.input.may_grow) for each in reported([game], HeardCall))
        assert all(calls[t, False] >= number for (t, may_grow), number in calls.items() if may_grow)
    assert any(each.input.may_grow for each in reported(games, HeardCall))


def test_surveys_find_most_decks_and_some_that_are_not_there(games):
    surplus = Counter()
    for game in games:
        for report in reported([game], Survey):
            there = sum([size for t, size in sizes if t <= report.at][-1] > 0 for sizes in game.decks.values())
            surplus[max(-1, min(1, len(report.input.decks) - there))] += 1
    assert surplus[0] > surplus.total() / 3 and surplus[-1] > 0 and surplus[1] > 0
