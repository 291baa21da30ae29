"""Runs the model `hands.onnx`, which finds each hand at a pile and says what it has just done."""

from dataclasses import dataclass
from enum import IntEnum
from math import exp, tau

import numpy as np
from numpy.typing import NDArray

from vision.nets import shipped

SECTORS = 32
"""The model answers for each of so many directions from which a forearm may come."""
MEMORY = (1, 96, 7, SECTORS)
"""The shape of what it keeps of the frames before."""
REMEMBERS_S = 0.2
"""For how long after a contact it reports it."""
TIME_UNIT_S, SPEED_UNIT, TURN_UNIT = 0.05, 16.0, 0.3
"""Seconds, card widths a second and radians to one unit of its outputs."""
_LEAST = 0.25  # the probability from which a hand or a contact is passed on


class Output(IntEnum):
    """The model's rows. Probabilities are logits, and spreads and the speed are logarithms."""

    HAND = 0
    CONTACT = 1
    AGE = 2
    AGE_SPREAD = 3
    SLAP = 4
    FLIP = 5
    REACH = 6
    ON_HANDS = 7
    OWNER = 8
    OWNER_SPREAD = 9
    SPEED = 10
    COVER = 11
    WAITING = 12


@dataclass(frozen=True)
class SeenHand:
    """A hand at the pile in one frame. Directions are bearings from the pile."""

    forearm: float
    owner: float
    """Where its player sits."""
    owner_sigma: float
    hand: float
    """The probability that there is a hand."""
    waiting: float
    """The probability that it keeps still over the top card."""
    contact: float
    """The probability that it has just come down on the pile. The rest describes that contact."""
    age_s: float
    sigma_s: float
    gestures: tuple[float, float, float]
    """The probabilities of a slap, a flip and a reach."""
    on_hands: float
    """The probability that it lies on another hand."""
    speed: float
    cover: float


class HandModel:
    """Takes the frames of one pile in order, and remembers the last few."""

    def __init__(self) -> None:
        self._net, self._memory = shipped("hands"), np.zeros(MEMORY, np.float32)

    def see(self, channels: NDArray[np.int8]) -> list[SeenHand]:
        """The hands in the next frame, which is one of `pile_view.model_input`."""
        outputs, self._memory = self._net(channels, self._memory)
        return hands_in(outputs[0, :, 0])


def hands_in(outputs: NDArray[np.float32]) -> list[SeenHand]:
    """One hand for each peak in the model's outputs for one frame. A fresh contact outranks a hand beside it."""
    probs = 1 / (1 + np.exp(-outputs.clip(-30, 30)))
    score = np.maximum(probs[Output.HAND] / 2, probs[Output.CONTACT])
    peaks = (score >= np.roll(score, 1)) & (score > np.roll(score, -1))
    peaks &= np.maximum(probs[Output.HAND], probs[Output.CONTACT]) >= _LEAST
    return [_hand(outputs, probs, score, int(sector)) for sector in np.flatnonzero(peaks)]


def _hand(outputs: NDArray[np.float32], probs: NDArray[np.float32], score: np.ndarray, sector: int) -> SeenHand:
    near = np.arange(sector - 1, sector + 2)
    weights = score[near % SECTORS] ** 2 / (score[near % SECTORS] ** 2).sum()
    mean, chance = (outputs[:, near % SECTORS] @ weights).tolist(), (probs[:, near % SECTORS] @ weights).tolist()
    forearm = float((near + 0.5) @ weights) * tau / SECTORS
    slap, flip, reach = (
        exp(each - max(mean[Output.SLAP : Output.REACH + 1])) for each in mean[Output.SLAP : Output.REACH + 1]
    )
    total = slap + flip + reach
    return SeenHand(
        forearm=forearm % tau,
        owner=(forearm + TURN_UNIT * mean[Output.OWNER]) % tau,
        owner_sigma=TURN_UNIT * exp(min(mean[Output.OWNER_SPREAD], 2)),
        hand=float(probs[Output.HAND, sector]),
        waiting=chance[Output.WAITING],
        contact=float(probs[Output.CONTACT, sector]),
        age_s=min(max(TIME_UNIT_S * mean[Output.AGE], 0), REMEMBERS_S),
        sigma_s=TIME_UNIT_S * exp(min(mean[Output.AGE_SPREAD], 2)),
        gestures=(slap / total, flip / total, reach / total),
        on_hands=chance[Output.ON_HANDS],
        speed=SPEED_UNIT * exp(min(mean[Output.SPEED], 2)),
        cover=chance[Output.COVER],
    )
