"""What the camera would report of hands on the centre pile, and of shadows and flicker that look like them."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from training.evidence.arms import anywhere, traced
from training.evidence.dice import Dice
from training.evidence.options import Options
from training.evidence.record import Cover, Manner, Reach, Record, Report, point
from vision.evidence import Hovering, Touch


class Look(NamedTuple):
    """How one manner of reaching for the pile shows in a touch."""

    reported: float
    """The share of such reaches that give a touch."""
    speed: tuple[float, float]
    """The median, in card widths a second, and the spread of its logarithm."""
    cover: tuple[float, float]
    """Mean and standard deviation."""
    early_s: tuple[float, float]
    """How long before the act the hand seems to arrive: mean and standard deviation."""


LOOKS: dict[Manner, Look] = {
    "lay": Look(0.9, (9, 0.6), (0.27, 0.13), (0.055, 0.025)),
    "slap": Look(1.0, (38, 0.28), (0.92, 0.1), (0.0, 0.0)),
    "grasp": Look(0.85, (7, 0.7), (0.35, 0.28), (0.0, 0.05)),
    "pass": Look(0.4, (12, 0.5), (0.5, 0.3), (0.0, 0.05)),
    "miss": Look(0.4, (28, 0.4), (0.08, 0.1), (0.0, 0.02)),
    "hover": Look(0.5, (5, 0.6), (0.3, 0.25), (0.0, 0.05)),
}
_MISSED_ON_HANDS = 30  # times as often as a slap on the bare pile
_SLAP_ON_HANDS = Look(1.0, (30, 0.5), (0.92, 0.1), (0.0, 0.0))
_SWUNG_FLIP = Look(0.9, (28, 0.4), (0.33, 0.18), (0.15, 0.04))  # a forearm that swings in from the elbow
_SWINGS = 0.3  # of players
_PATS = 0.06  # of slaps: a small child's, at a third of the speed
_HAND_STIRS = 0.1  # of slaps: the hand gives one more touch as it shifts or lifts
_HAND_IN_DOUBT = 0.06  # of real hands: blurred, gloved or half out of the crop
_PHANTOM_LIKE_A_HAND = 0.15
_HOVER_S = 1.5


def touches(options: Options, record: Record) -> Iterator[Report]:
    """The touches and hovering of a centre game. Phantoms are added to the record, as they stir the pile too."""
    dice = options.dice("touches")
    swings = {name: dice.chance(_SWINGS) for name in record.decks}
    present: list[Reach] = []
    for reach in sorted(record.reaches, key=lambda reach: reach.t):
        present = [other for other in present if other.end > reach.t] + [reach]
        others = any(other.manner in ("slap", "grasp") for other in present[:-1])
        look = _SWUNG_FLIP if reach.act.kind == "flip" and swings[reach.act.player or ""] else LOOKS[reach.manner]
        if reach.manner == "slap":
            beneath = [other for other in present if other.manner == "slap" and other.t < reach.t]
            missed = options.faults.unseen_slap * (_MISSED_ON_HANDS if beneath else 1)
            look = (_SLAP_ON_HANDS if beneath else look)._replace(reported=1 - missed)
        if record.count(f"touch of {reach.act.kind}", dice.chance(look.reported)):
            yield _touch(reach, look, others, options, dice)
        if reach.manner == "slap" and dice.chance(_HAND_STIRS):
            stir = reach._replace(t=dice.uniform(reach.t + 0.25, reach.end), manner="grasp")
            stir = stir._replace(act=record.act("pass", stir.t, reach.act.player))
            yield _touch(stir, LOOKS["grasp"], others, options, dice)
        if reach.end - reach.t > _HOVER_S and dice.chance(0.9):
            hand = _hand(dice) if reach.manner == "hover" else dice.random()
            hovering = Hovering(round(reach.t + _HOVER_S, 3), traced(reach.arm, False, dice), round(hand, 3))
            yield Report(hovering.t, hovering, reach.act)
    for t in dice.moments(options.faults.phantom_touches, record.duration):
        yield _phantom(t, record, dice)


def _touch(reach: Reach, look: Look, on_hands: bool, options: Options, dice: Dice) -> Report:
    slap = reach.manner == "slap"
    sigma_s = max(0.004, dice.about(0.006 if slap and not on_hands else 0.011, 0.35))
    t = reach.t - dice.gauss(*look.early_s) + dice.gauss(0, sigma_s)
    touch = Touch(
        round(t, 3),
        round(sigma_s, 4),
        point(reach.place.at),
        traced(reach.arm, dice.chance(options.faults.lost_arm * (1.0 if on_hands else 0.25)), dice),
        round(min(80, dice.about(*look.speed) / (3 if slap and dice.chance(_PATS) else 1)), 1),
        round(dice.share(*(LOOKS["slap"].cover if on_hands else look.cover)), 2),
        on_hands or dice.chance(0.03),
        round(_hand(dice), 3),
    )
    return Report(t + 0.04 + dice.about(0.09 if on_hands else 0.04, 0.4), touch, reach.act, awaited=True)


def _hand(dice: Dice) -> float:
    return dice.uniform(0.25, 0.85) if dice.chance(_HAND_IN_DOUBT) else dice.uniform(0.85, 0.99)


def _phantom(t: float, record: Record, dice: Dice) -> Report:
    act = record.act("phantom", t)
    place = record.centres[bisect_right(record.centres, t, key=lambda each: each[0]) - 1][1]
    if dice.chance(0.6):
        place.covers.append(Cover(t - 0.03, t + dice.about(0.15, 0.6), False, act))
    hand = dice.uniform(0.3, 0.95) if dice.chance(_PHANTOM_LIKE_A_HAND) else dice.uniform(0.01, 0.3)
    speed, sigma_s = round(min(80, dice.about(20, 0.8)), 1), round(dice.about(0.014, 0.4), 4)
    cover, on_hands = round(dice.random(), 2), dice.chance(0.2)
    touch = Touch(act.t, sigma_s, point(place.at), anywhere(dice), speed, cover, on_hands, round(hand, 3))
    return Report(t + 0.04 + dice.about(0.06, 0.5), touch, act, awaited=True)
