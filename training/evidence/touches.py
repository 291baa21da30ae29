"""What the camera would report of hands on the centre pile, and of shadows and flicker that look like them."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from training.evidence.arms import anywhere, traced
from training.evidence.dice import Dice
from training.evidence.layout import Layout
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
    "lay": Look(0.96, (9, 0.45), (0.24, 0.13), (0.05, 0.02)),
    "slap": Look(1.0, (39, 0.25), (0.93, 0.1), (0.0, 0.0)),
    "grasp": Look(0.85, (6, 0.7), (0.25, 0.2), (0.0, 0.05)),
    "pass": Look(0.4, (12, 0.5), (0.5, 0.3), (0.0, 0.05)),
    "miss": Look(0.4, (28, 0.4), (0.08, 0.1), (0.0, 0.02)),
    "hover": Look(0.5, (5, 0.6), (0.3, 0.25), (0.0, 0.05)),
}
LOOKS_WITH_ELBOWS_OUT = LOOKS | {
    "lay": Look(0.96, (14, 0.6), (0.32, 0.17), (0.14, 0.05)),
    "slap": Look(1.0, (28, 0.35), (0.9, 0.16), (0.008, 0.01)),
    "grasp": Look(0.85, (15, 0.4), (0.6, 0.3), (0.0, 0.05)),
}
_SLAP_ON_HANDS_SPREAD = 0.45  # of the logarithm of its speed, as the last stretch is hidden
_MISSED_ON_HANDS = 30  # times as often as a slap on the bare pile
_PATS = 0.05  # of slaps: a small child's, at a third of the speed
_SEEMS_STILL = 0.12  # of touches that are no slaps: the speed comes out at about nothing
_HAND_STIRS = 0.35  # of slaps: the hand gives one more touch as it lifts, mostly with no speed
_SEEMS_ON_HANDS = (0.03, 0.25)  # of lone touches, and of lone slaps
_HAND_IN_DOUBT = (0.12, 0.02)  # the same: the detector finds no hand, as it is blurred or half out of the crop
_HAND_FOUND, _NO_HAND_FOUND = 0.98, 0.12  # what the camera then gives `hand`
_PHANTOM_LIKE_A_HAND = 0.15
_HOVER_S = 1.5


def touches(options: Options, layout: Layout, record: Record) -> Iterator[Report]:
    """The touches and hovering of a centre game. Phantoms are added to the record, as they stir the pile too."""
    dice, looks = options.dice("touches"), LOOKS_WITH_ELBOWS_OUT if layout.elbows_out else LOOKS
    present: list[Reach] = []
    for reach in sorted(record.reaches, key=lambda reach: reach.t):
        present = [other for other in present if other.end > reach.t] + [reach]
        look, others = looks[reach.manner], any(other.manner in ("slap", "grasp") for other in present[:-1])
        if reach.manner == "slap":
            on_top = any(other.manner == "slap" and other.t < reach.t for other in present)
            look = look._replace(reported=1 - options.faults.unseen_slap * (_MISSED_ON_HANDS if on_top else 1))
            look = look._replace(speed=(look.speed[0], _SLAP_ON_HANDS_SPREAD)) if on_top else look
        if record.count(f"touch of {reach.act.kind}", dice.chance(look.reported)):
            yield _touch(reach, look, others, options, dice)
        if reach.manner == "slap" and dice.chance(_HAND_STIRS):
            lift = reach._replace(t=reach.end, manner="grasp", act=record.act("lift", reach.end, reach.act.player))
            yield _touch(lift, looks["grasp"], others, options, dice)
        if reach.end - reach.t > _HOVER_S and dice.chance(0.9):
            hand = _hand(False, dice) if reach.manner == "hover" else dice.random()
            hovering = Hovering(round(reach.t + _HOVER_S, 3), traced(reach.arm, False, dice), round(hand, 3))
            yield Report(hovering.t, hovering, reach.act)
    for t in dice.moments(options.faults.phantom_touches, record.duration):
        yield _phantom(t, record, dice)


def _touch(reach: Reach, look: Look, on_hands: bool, options: Options, dice: Dice) -> Report:
    slap = reach.manner == "slap"
    sigma_s = max(0.004, dice.about(0.0065 if slap and not on_hands else 0.012, 0.35))
    t = reach.t - dice.gauss(*look.early_s) + dice.gauss(0, 0.8 * sigma_s)
    speed = min(80, dice.about(*look.speed) / (3 if slap and dice.chance(_PATS) else 1))
    if reach.act.kind == "lift" or (not slap and dice.chance(_SEEMS_STILL)):
        speed = dice.gauss(-4, 7) if reach.act.kind == "lift" else dice.gauss(1, 1.5)
    touch = Touch(
        round(t, 3),
        round(sigma_s, 4),
        point(reach.place.at),
        traced(reach.arm, dice.chance(options.faults.lost_arm * (1.0 if on_hands else 0.25)), dice),
        round(max(0.0, speed), 1),
        round(dice.share(*((1.0, 0.06) if on_hands else look.cover)), 2),
        on_hands or dice.chance(_SEEMS_ON_HANDS[slap]),
        round(_hand(slap, dice), 3),
    )
    return Report(t + 0.04 + dice.about(0.09 if on_hands else 0.04, 0.4), touch, reach.act, awaited=True)


def _hand(slap: bool, dice: Dice) -> float:
    if not dice.chance(_HAND_IN_DOUBT[slap]):
        return _HAND_FOUND
    return _NO_HAND_FOUND if dice.chance(0.75) else dice.uniform(_NO_HAND_FOUND, _HAND_FOUND)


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
