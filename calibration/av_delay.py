"""The delay between picture and sound, from a slap that was both seen and heard."""

from collections.abc import Sequence
from statistics import median

REACH_S = 0.4
"""Webcams lag their sound by 50 to 150 ms, and phones that stream by up to about 300."""
LEAST_MOTION = 0.004
"""Share of the picture that must change from frame to frame: a quarter of a hand, over a table for eight."""
FULL_SPEED = 0.6
"""A frame with this share of the swing's motion still shows the hand in flight."""
STOPPED = 0.25
STOPPING_S = 0.14
"""A slap stops dead, where a hand that only reaches slows down. Two frames at 15 a second."""


def slap_delay_ms(motion: Sequence[tuple[float, float]], heard_at: float) -> float | None:
    """How much later the slap was heard than seen, or None if no hand stopped dead near then.

    `motion` has each frame's time, and the share of the picture that changed since the frame before.
    """
    stops = [stop for index in range(1, len(motion)) if (stop := _stop_after(motion, index))]
    near = [(speed, t) for speed, t in stops if abs(heard_at - t) <= REACH_S]
    return round((heard_at - max(near)[1]) * 1000, 1) if near else None


def agreed_delay_ms(delays: Sequence[float]) -> float:
    return round(median(delays))


def _stop_after(motion: Sequence[tuple[float, float]], index: int) -> tuple[float, float] | None:
    """The speed and time of a stop, if this is the last frame of a swing."""
    (before, earlier), (start, last) = motion[index - 1], motion[index]
    speed = max(earlier, last)
    if speed < LEAST_MOTION or last < FULL_SPEED * speed:
        return None
    t = before
    for now, moved in motion[index:]:
        if now > start and (moved >= FULL_SPEED * speed or now - start > STOPPING_S):
            return None
        # A frame with half the motion means that the hand flew for half of it.
        t += (now - before) * moved / speed
        before = now
        if moved <= STOPPED * speed:
            return speed, t
    return None
