"""What the listener would report: calls with a guess at each voice, and impacts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from snapref.hearing.reports import DOUBTFUL, HeardCall, Impact
from snapref.rules import Game
from training.evidence.dice import Dice
from training.evidence.options import Options
from training.evidence.races import WORD_S
from training.evidence.record import Act, Record, Report, Shout

_NAMED = 0.9  # the probability from which a call is given its player
_FAIRLY_SURE = 0.4  # of voices that are not plainly one player's: they are named all the same
_SAME_ONSET_S = 0.04  # two voices that start so close cannot be put in order
_LEVEL_HEARD_AS_ONE = 0.15
_CLOSE_RACE_S = 0.15  # a rival so soon after makes the first voice harder to name
_BURIED = 0.25  # of calls that start while another lasts: they are not heard
_MISSED_RIVAL_S, _RIVAL_NOTICED = 0.7, 0.8  # a call that follows an unheard one is mostly given no player
_SIGMA_S, _OVERLAP_SIGMA_S = 0.01, 0.03
_FIRST_REPORT_S, _FINAL_REPORT_S = 0.2, 0.46  # after the end of the words
_TALK_PER_KNOCK = 0.05

_IMPACT_HEARD = {"slap": 0.95, "miss": 0.8, "flip": 0.08, "tidy": 0.3, "take": 0.05}
_SLAP_ON_HANDS_HEARD = 0.7
_IMPACTS_APART_S = 0.03


def calls(options: Options, game: Game, record: Record) -> Iterator[Report]:
    """Each call that is heard; a plain "snap" that could become "snap pot" is reported twice."""
    dice, faults = options.dice("calls"), options.faults
    shouts = sorted(record.shouts, key=lambda shout: shout.act.t)
    unheard_t = last_t = -10.0
    last_heard: HeardCall | None = None
    for shout, following in zip(shouts, [*shouts[1:], None], strict=False):
        t, gap = shout.act.t, shout.act.t - last_t
        level, overlaps, last_t = gap < _SAME_ONSET_S, gap < WORD_S, t
        rival_s = following.act.t - t if following else _CLOSE_RACE_S
        if level and (last_heard is None or not last_heard.voices):
            continue
        lost = dice.chance(_BURIED if overlaps and not level else 0 if level else faults.unheard_call)
        if record.count("buried_call" if overlaps else "unheard_call", lost):
            unheard_t, last_heard = unheard_t if overlaps else t, None
            continue
        unsure = dice.chance(faults.unsure_voice * (2 if overlaps or rival_s < _CLOSE_RACE_S else 1))
        voices = _voices(shout.act.player or "", game.players, unsure, dice) if options.seats_known else ()
        if (t - unheard_t < _MISSED_RIVAL_S and dice.chance(_RIVAL_NOTICED)) or (
            rival_s < _SAME_ONSET_S and faults.unsure_voice and dice.chance(_LEVEL_HEARD_AS_ONE)
        ):
            voices = ()
        sigma_s = _OVERLAP_SIGMA_S if overlaps and not level else _SIGMA_S
        start = last_heard.t if level and last_heard else round(t + dice.gauss(0, 0.7 * sigma_s), 3)
        doubtful = record.count("doubtful_call", dice.chance(faults.doubtful_call))
        last_heard = _call(start, shout, voices, sigma_s, doubtful, dice)
        yield from _reports(last_heard, shout.act, game, dice)
    for t in dice.moments(faults.stray_sounds * _TALK_PER_KNOCK, record.duration - 3):
        talk = Shout(record.act("talk", t, dice.choice(game.players)), dice.choice(game.words))
        voices = _voices(talk.act.player or "", game.players, True, dice) if options.seats_known else ()
        yield from _reports(_call(talk.act.t, talk, voices, _SIGMA_S, dice.chance(0.8), dice), talk.act, game, dice)


def impacts(options: Options, record: Record) -> Iterator[Report]:
    """Slaps, the louder noises of cards, and knocks on the table. Two that come together are heard as one."""
    dice = options.dice("impacts")
    for t in dice.moments(options.faults.stray_sounds, record.duration):
        record.act("knock", t)
    delay_s = dice.gauss(0, 0.008 if options.seats_known else 0.03)  # what is left of the sound's delay
    last_t = last_slap_t = -10.0
    for act in sorted(record.acts, key=lambda act: act.t):
        on_hands = act.kind == "slap" and act.t - last_slap_t < 1
        last_slap_t = act.t if act.kind == "slap" else last_slap_t
        share = 1.0 if act.kind == "knock" else _SLAP_ON_HANDS_HEARD if on_hands else _IMPACT_HEARD.get(act.kind)
        if share and record.count(f"impact of {act.kind}", dice.chance(share) and act.t - last_t > _IMPACTS_APART_S):
            last_t, loud = act.t, act.kind in ("slap", "miss")
            t = max(0.0, act.t + delay_s + dice.gauss(0, 0.002))
            strength_db = max(12.0, dice.gauss(36 - 6 * on_hands if loud else 20, 6))
            yield Report(t + dice.uniform(0.04, 0.07), Impact(round(t, 3), round(strength_db, 1)), act, awaited=True)


def _voices(caller: str, players: Sequence[str], unsure: bool, dice: Dice) -> tuple[tuple[str, float], ...]:
    """Calibrated: each player is the caller as often as their probability says."""
    if not unsure:
        top = 1 - dice.about(0.001, 0.7)
    else:
        top = dice.uniform(_NAMED, 0.99) if dice.chance(_FAIRLY_SURE) else dice.uniform(0.5, _NAMED)
    rest = sorted((dice.expovariate(1) ** 2 for _ in players[1:]), reverse=True)
    probs = [top, *((1 - top) * share / sum(rest) for share in rest)]
    names = dice.sample([name for name in players if name != caller], len(players) - 1)
    names.insert(dice.choices(range(len(players)), probs)[0], caller)
    return tuple((name, round(prob, 5)) for name, prob in zip(names, probs, strict=True))


def _call(
    t: float, shout: Shout, voices: tuple[tuple[str, float], ...], sigma_s: float, doubtful: bool, dice: Dice
) -> HeardCall:
    drowned = doubtful and shout.words == "snap pot" and dice.chance(0.3)
    words = "snap" if drowned else shout.words
    end = round(t + WORD_S * len(words.split()) * dice.uniform(0.8, 1.2), 3)
    confidence = DOUBTFUL if doubtful else round(dice.uniform(0.8, 1.0), 2)
    return HeardCall(
        t, end, words, confidence, voices[0][0] if voices and voices[0][1] >= _NAMED else None, voices, sigma_s
    )


def _reports(call: HeardCall, act: Act, game: Game, dice: Dice) -> Iterator[Report]:
    if game.own_piles and call.words == "snap":
        yield Report(call.end + dice.about(_FIRST_REPORT_S, 0.15), replace(call, may_grow=True), act, awaited=True)
        yield Report(call.end + dice.uniform(_FINAL_REPORT_S - 0.05, _FINAL_REPORT_S + 0.07), call, act)
    else:
        yield Report(call.end + dice.about(_FIRST_REPORT_S, 0.3), call, act, awaited=True)
