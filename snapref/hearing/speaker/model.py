"""Runs the speaker model (models/speaker.md) on a window of sound, and turns its logits into probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files

import numpy as np

from snapref.hearing.nets import load_net
from snapref.hearing.speaker.direction import Signature, direction_features
from snapref.hearing.speaker.features import MODEL_STEP_S, WINDOW_STEPS, mel_bands, power_of, spectra_of
from snapref.sound import Samples

_NEAR_STEPS = 2
"""An onset is the mean of the steps this near to the likeliest one."""


@dataclass(frozen=True, eq=False)
class Part:
    """One player's way of calling one word."""

    player: str
    word: str
    samples: Sequence[Samples]
    """The mel bands of each sample call."""
    signature: Signature | None = None
    """The player's direction."""


@dataclass(frozen=True, eq=False)
class Scores:
    """What the model makes of a window. Each array has a value for each part, and times are positions in seconds.

    All of `clear`, all of `level`, `stranger` and the probability of no call add up to one.
    """

    clear: Samples
    """The probability that the part starts first, clear of any other."""
    level: Samples
    """The probability that it starts first but level with others, shared equally among those who are level."""
    stranger: float
    """The probability that somebody with no samples starts first."""
    onset: float
    """When the first caller starts."""
    sigma_s: float
    """The standard deviation of `onset`."""
    called: Samples
    """The probability that the part calls at all."""
    onsets: Samples
    """When it starts if it does, in seconds after `onset`."""

    @property
    def any_call(self) -> float:
        """The probability that anybody starts any part's word in the window."""
        return float(self.clear.sum() + self.level.sum()) + self.stranger

    @property
    def first(self) -> Samples:
        """The probability that each part is first or level, given that one of them is."""
        return np.asarray((self.clear + self.level) / np.sum(self.clear + self.level))

    @staticmethod
    def mean(scores: Sequence["Scores"]) -> "Scores":
        """The mean of several looks at the same sound."""
        means = (np.mean([getattr(each, field.name) for each in scores], axis=0) for field in fields(Scores))
        return Scores(*(mean if mean.ndim else mean.item() for mean in means))


def score_window(
    sound: Samples, start: float, parts: Sequence[Part], *, unsampled: bool, levelled: bool = False
) -> Scores:
    """Scores sound that begins at the position `start`, and has a column for each channel.

    `unsampled` says that a player who is in no part may be calling too. `levelled` makes every sample as loud as
    the sound, so that loudness is no clue.
    """
    spectra, most = spectra_of(sound.T, WINDOW_STEPS), max(len(part.samples) for part in parts)
    samples = np.array([[part.samples[n % len(part.samples)] for n in range(most)] for part in parts])
    directions = direction_features(spectra, [part.signature for part in parts])
    window = mel_bands(power_of(spectra))
    if levelled:
        samples *= window.mean(axis=-1).max() / (samples.mean(axis=-1).max(axis=-1)[..., None, None] + 1e-20)
    return shipped_model().score(window, samples, directions, start, unsampled=unsampled)


class SpeakerModel:
    """An exported speaker model."""

    def __init__(self, weights: bytes) -> None:
        self._session = load_net(weights)

    def score(self, window: Samples, samples: Samples, directions: Samples, start: float, *, unsampled: bool) -> Scores:
        """Like `score_window`, from the model's own inputs."""
        flag = np.array([unsampled], np.float32)
        inputs = {"window": window, "samples": samples, "directions": directions, "unsampled": flag}
        answers, stranger = (np.exp(logits.astype(np.float64)) for logits in self._session.run(None, inputs))
        return _scores(answers, stranger, start)


def _scores(answers: Samples, stranger: Samples, start: float) -> Scores:
    """From the model's outputs as odds."""
    clear, level, starts = answers[..., 0], answers[..., 1], answers[..., 2]
    total = 1 + clear.sum() + level.sum() + stranger.sum()
    onset_s, sigma_s = _peak(clear.sum(axis=0) + level.sum(axis=0) + stranger)
    return Scores(
        clear.sum(axis=1) / total,
        level.sum(axis=1) / total,
        float(stranger.sum() / total),
        start + onset_s,
        sigma_s,
        starts.sum(axis=1) / (1 + starts.sum(axis=1)),
        np.array([_peak(odds)[0] - onset_s for odds in starts], np.float32),
    )


def _peak(odds: Samples) -> tuple[float, float]:
    """The time of the likeliest step, refined by its neighbours, and the spread of all steps round it."""
    places = np.arange(len(odds))
    peak = np.average(places, weights=odds * (np.abs(places - odds.argmax()) <= _NEAR_STEPS))
    return float(peak * MODEL_STEP_S), float(np.sqrt(np.average((places - peak) ** 2, weights=odds)) * MODEL_STEP_S)


@cache
def shipped_model() -> SpeakerModel:
    """The model that is installed with snapref, loaded once."""
    return SpeakerModel((files("vision.weights") / "speaker.onnx").read_bytes())
