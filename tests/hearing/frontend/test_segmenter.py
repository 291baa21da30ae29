from dataclasses import replace

import numpy as np

from snapref.hearing import Engine, HeardCall, Listener
from snapref.hearing.reports import DOUBTFUL
from snapref.hearing.speaker.voices import Voices
from snapref.rules import Rules
from snapref.sound import resample
from tests.hearing.scenes import PLAYERS, SNAP, recorded_seat, reports_of, said, scene, seat
from training.drawn.sounds import RATE


def test_snap_is_told_early_and_again_once_no_pot_has_come(stranger):
    reports = reports_of(stranger, scene((0.7, said("north")), seconds=3))
    (early_at, early), (final_at, final) = [(r.at, c) for r in reports for c in r.heard if isinstance(c, HeardCall)]
    assert (early.may_grow, final.may_grow, final.t) == (True, False, early.t)
    assert early_at - early.end < 0.3 < final_at - final.end < 0.55


def test_a_late_pot_makes_the_early_snap_grow(stranger):
    whole = said("east", "snap pot")
    middle = len(whole) // 2 - RATE // 10
    quietest = middle + int(np.convolve(whole[middle:][: RATE // 5] ** 2, np.ones(80), "valid").argmin())
    reports = reports_of(stranger, scene((0.7, np.insert(whole, quietest, np.zeros(RATE // 4)))))
    calls = [each for report in reports for each in report.heard if isinstance(each, HeardCall)]
    assert [(call.words, call.may_grow, call.t) for call in calls] == [
        ("snap", True, calls[0].t),
        ("snap pot", False, calls[0].t),
    ]


def told(listener, *sounds):
    reports = reports_of(listener, scene(*sounds))
    return reports, [(r.at, call) for r in reports for call in r.heard if isinstance(call, HeardCall)]


RACE = (0.7, said("north")), (0.95, said("east")), (1.2, said("south"))


def test_the_winner_of_a_race_is_told_while_the_losers_still_shout(listener):
    reports, [(at, first), *_] = told(listener, *RACE)
    assert (first.player, first.may_grow) == ("north", True)
    assert at < 0.7 + len(said("north")) / RATE + 0.25 < 1.2 + len(said("south")) / RATE
    assert next(report.calls_until for report in reports if report.at == at) > first.t + 0.1


def test_each_call_of_a_race_is_told_early_only_when_there_is_news_and_just_once_for_good(listener):
    _, calls = told(listener, *RACE)
    early = [(call.t, call.player, call.confidence > DOUBTFUL) for _, call in calls if call.may_grow]
    final = [(call.t, call.player) for _, call in calls if not call.may_grow]
    assert {(t, player) for t, player, _ in early} <= set(final)
    assert (len(set(early)), len(set(final))) == (len(early), len(final))
    assert [player for _, player in final][:2] == ["north", "east"]


def test_the_early_winner_of_a_race_can_cost_no_card_until_the_word_is_recognised(listener):
    _, calls = told(listener, (0.7, said("north")), (0.95, said("east")))
    early, *_, final = (call for _, call in calls if call.player == "north")
    assert early.confidence <= DOUBTFUL < final.confidence


def test_an_early_call_is_told_again_when_it_is_sure_without_the_wait_for_a_pot(listener, monkeypatch):
    match = Voices.match
    monkeypatch.setattr(Voices, "match", lambda *given: replace(match(*given), voices=2.0))
    _, calls = told(listener, (0.7, said("north")))
    (_, early), (at, sure), (_, final) = calls
    assert (early.may_grow, sure.may_grow, final.may_grow) == (True, True, False)
    assert early.confidence <= DOUBTFUL < sure.confidence
    assert at - sure.end < 0.3


def test_the_watermark_passes_the_time_in_which_a_card_could_land_while_a_pot_is_waited_for(stranger):
    short = resample(said("north")[:, None], RATE, 2 * RATE // 3)[:, 0]
    reports, [(at, early), _] = told(stranger, (0.7, short))
    assert early.end - early.t < 0.4
    assert next(report.calls_until for report in reports if report.at == at) > early.t + Rules().early_ms / 1000


def test_nothing_is_told_early_while_the_second_voice_may_be_only_talk(listener, monkeypatch):
    match = Voices.match
    monkeypatch.setattr(Voices, "match", lambda *given: replace(match(*given), voices=1.7))
    _, [(at, first), *_] = told(listener, *RACE)
    assert first.player == "north"
    assert at > 0.7 + len(said("north")) / RATE + 0.25


def test_the_winner_of_a_race_does_not_wait_for_the_echo_in_the_samples(tmp_path):
    def echoing(sound):
        tail = np.random.default_rng(0).normal(0, 0.03, RATE // 2) * np.geomspace(1, 0.001, RATE // 2)
        return replace(sound, samples=np.convolve(sound.samples[:, 0], np.r_[1, tail]).astype(np.float32)[:, None])

    listener = Listener(SNAP, [recorded_seat(tmp_path, name, echoing) for name in PLAYERS], Engine("builtin"))
    at = next(r.at for r in reports_of(listener, echoing(scene(*RACE))) for c in r.heard if isinstance(c, HeardCall))
    assert at < 0.7 + len(said("north")) / RATE + 0.1


def test_an_animals_noise_is_told_before_the_pause_after_it_is_over(tmp_path):
    words = ("moo", "meow")
    seats = [seat(tmp_path, name, words=word, takes=(0,)) for name in ("north", "east") for word in words]
    seats = [replace(one, voice=one.voice + other.voice) for one, other in (seats[:2], seats[2:])]
    _, [(at, early), (final_at, final)] = told(Listener(words, seats, Engine("builtin")), (0.7, said("east", "moo")))
    assert (early.words, early.player, early.may_grow) == ("moo", "east", True)
    assert (final.words, final.player, final.t, final.may_grow) == ("moo", "east", early.t, False)
    assert at < final_at - 0.05


def test_nothing_is_told_early_while_some_call_has_no_samples(tmp_path):
    seats = [seat(tmp_path, name, words="moo", takes=(0,)) for name in ("north", "east")]
    _, calls = told(Listener(("moo", "meow"), seats, Engine("builtin")), (0.7, said("east", "moo")))
    assert [(call.words, call.may_grow) for _, call in calls] == [("moo", False)]


def test_one_player_who_talks_on_is_not_told_early(listener):
    _, calls = told(listener, (0.7, said("north")), (0.65 + len(said("north")) / RATE, said("north", "that was mine")))
    assert all(at > 1.6 for at, _ in calls)


def test_a_snap_turns_doubtful_when_voices_that_never_pause_may_have_drowned_its_pot(stranger):
    after = 0.7 + len(said("north")) / RATE + 0.12
    din = [(after + 0.3 * place, said(name, "oh come on")) for place, name in enumerate(["east", "south"] * 3)]
    _, calls = told(stranger, (0.7, said("north")), *din)
    early, final = (call for _, call in calls)
    assert early.confidence > DOUBTFUL >= final.confidence
