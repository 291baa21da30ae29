from dataclasses import replace

import numpy as np
import pytest

from calibration.table import Seat
from snapref.hearing import Engine, Listener
from snapref.sound import Block
from tests.hearing.scenes import PLAYERS, SNAP, calls_in, hear, reports_of, said, scene
from training.drawn.sounds import RATE

BUILTIN = Engine("builtin")
NO_SAMPLES = [Seat(name, (0.5, 0.5)) for name in PLAYERS]


def in_channels(*calls):
    """Each `(t, channel, sound)` is three times as loud in its own channel as in the other."""
    sides = [
        scene(*((t, sound if own == side else sound / 3) for t, own, sound in calls), seconds=3) for side in (0, 1)
    ]
    return Block(0.0, np.hstack([side.samples for side in sides]), RATE)


@pytest.mark.parametrize("how", [({"channel": 1}, {"channel": 2}), ({"mic": "one"}, {"mic": "two"})])
def test_the_loudest_channel_names_the_caller_whatever_the_voice(how):
    listener = Listener(SNAP, [replace(each, **own) for each, own in zip(NO_SAMPLES, how, strict=False)], BUILTIN)

    def calls(*calls):
        return calls_in(reports_of(listener, in_channels(*calls)))

    assert [call.player for call in calls((0.7, 1, said("north")))] == ["east"]
    first, second = calls((0.78, 0, said("north", take=1)), (0.7, 1, said("north")))
    assert (first.player, second.player, second.t - first.t) == ("east", "north", pytest.approx(0.08, abs=0.025))
    first, second = calls((0.7, 0, said("north")), (0.7, 1, said("east")))
    assert first.t == second.t
    assert [call.player for call in hear(listener, (0.7, said("north")))] == [None], "one channel names nobody"
