"""Works out the delay between picture and sound from slaps that were both seen and heard."""

from collections.abc import Iterable, Sequence
from statistics import median

MAX_DELAY_S = 0.4
"""Webcams lag their sound by 50 to 150 ms, and phones that stream by up to about 300."""


def slap_delay_ms(seen_at: Iterable[float], heard_at: float) -> float | None:
    """How much later a slap was heard than seen, given the times at which hands were seen to land.

    The nearest of those is taken for the slap. Returns None if no hand landed near the time of the sound.
    """
    delay = min((heard_at - t for t in seen_at), key=abs, default=None)
    return None if delay is None or abs(delay) > MAX_DELAY_S else round(delay * 1000, 1)


def agreed_delay_ms(delays: Sequence[float]) -> float:
    """One delay from those of several slaps: their median, so that an odd slap is outvoted."""
    return round(median(delays))
