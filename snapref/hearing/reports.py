"""What hearing tells the arbiter. Times are seconds of media time."""

from dataclasses import dataclass

from snapref.errors import Problem

DOUBTFUL = 0.5
"""A call with no more confidence than this may win, but should cost nobody a card."""
NARROW_BAND = Problem(
    "bandwidth",
    "The microphone cuts off high sounds, as a Bluetooth headset does, so more calls are missed or asked about.",
    "Use the laptop's or the webcam's own if you can.",
)


@dataclass(frozen=True)
class HeardCall:
    """One voice's call. Overlapping voices are a call each, with the same `t` when their order is unknown."""

    t: float
    """The start of the first word."""
    end: float
    """The end of the last word."""
    words: str
    confidence: float
    """The probability that these words were really called; see DOUBTFUL."""
    player: str | None = None
    """Who called; None when unsure."""
    voices: tuple[tuple[str, float], ...] = ()
    """Each player with the probability that it was their voice, likeliest first; empty when nothing is known."""
    sigma_s: float = 0.01
    """The standard deviation of `t`."""
    may_grow: bool = False
    """More words may yet follow, or the shout is not over.

    The call is then always reported again, with the same `t` and this false. One that stops being doubtful before
    that is reported in between as well.
    """


@dataclass(frozen=True)
class Impact:
    """A slap, a knock or any other sudden sound."""

    t: float
    strength_db: float
    """How far it rose above the room's noise."""


@dataclass(frozen=True)
class Report:
    """What was heard in one step of sound, and how far hearing has got."""

    at: float
    """The time of the last sample that was used."""
    heard: tuple[HeardCall | Impact, ...]
    calls_until: float
    """No call that starts before this is still to come, but for later reports of one that may grow."""
    impacts_until: float
    """No impact before this is still to come."""
    narrow_band: bool = False
    """The voices so far have had nothing over 4 kHz; see NARROW_BAND."""
