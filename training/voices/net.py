"""The speaker model: compares a window of sound with each part's sample calls, and finds who starts when.

A part is one player's way of calling one word. All parts go through the same layers, so there may be any number.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from snapref.hearing.speaker.direction import FEATURES
from snapref.hearing.speaker.features import BANDS

POINTS = (2, 3, 4, 5, 7, 8, 9, 11, 12, 14, 16, 18, 20, 22, 24, 26)
"""The steps of a sample call with which every step of the window is compared. The onset is at step 3."""
ENCODED, WIDTH, HIDDEN = 128, 96, 128
HEAD, LEARNED_HEADS, FIXED_HEADS = 32, 6, 4
DILATIONS = (1, 2, 4, 8, 2, 5)
FACTORISATION_ROUNDS = 10


def _neighbours(x: Tensor, dilation: int) -> Tensor:
    """Each step beside an earlier and a later one. A linear layer on this is faster than a CPU's convolution."""
    padded = functional.pad(x, (0, 0, dilation, dilation))
    return torch.cat([padded[..., : -2 * dilation, :], x, padded[..., 2 * dilation :, :]], dim=-1)


class Block(nn.Module):  # type: ignore[misc]
    """A residual convolution over time. With `rivals`, each part also sees the strongest response of any part."""

    def __init__(self, width: int, dilation: int, *, rivals: bool) -> None:
        super().__init__()
        self.dilation = dilation
        self.norm = nn.LayerNorm(width)
        self.widen = nn.Linear(3 * width, HIDDEN)
        self.rivals = nn.Linear(width, HIDDEN, bias=False) if rivals else None
        self.narrow = nn.Linear(HIDDEN, width, bias=False)
        nn.init.normal_(self.narrow.weight, std=0.02)

    def forward(self, x: Tensor) -> Tensor:
        normed = self.norm(x)
        hidden = self.widen(_neighbours(normed, self.dilation))
        if self.rivals:
            hidden = hidden + self.rivals(normed.amax(dim=-3, keepdim=True))
        return x + self.narrow(functional.relu(hidden))


class SpeakerNet(nn.Module):  # type: ignore[misc]
    """Takes mel powers and direction features for some tables, each with several races; see `forward`."""

    def __init__(self) -> None:
        super().__init__()
        heads = LEARNED_HEADS + FIXED_HEADS
        self.embed = nn.Linear(4 * BANDS, ENCODED)
        self.encoder = nn.Sequential(*(Block(ENCODED, dilation, rivals=False) for dilation in (1, 2)))
        self.query, self.key = (nn.Linear(ENCODED, LEARNED_HEADS * HEAD) for _ in range(2))
        self.key.load_state_dict(self.query.state_dict())
        self.compared, self.ahead = (nn.Linear((heads + 1) * len(POINTS), WIDTH) for _ in range(2))
        self.cues = nn.Linear(FEATURES + 4, WIDTH, bias=False)
        self.context = nn.Linear(ENCODED, WIDTH, bias=False)
        self.recalled = nn.Linear(2 * HEAD, WIDTH, bias=False)
        self.ask, self.offer = nn.Linear(WIDTH, 2 * HEAD), nn.Linear(ENCODED, 2 * HEAD)
        self.sought, self.held = nn.Linear(ENCODED, 2 * HEAD), nn.Linear(ENCODED, 2 * HEAD)
        self.blocks = nn.ModuleList(Block(WIDTH, dilation, rivals=True) for dilation in DILATIONS)
        self.norm = nn.LayerNorm(WIDTH)
        self.answers = nn.Linear(WIDTH, 4)
        self.stranger = nn.Sequential(nn.Linear(2 * WIDTH, 32), nn.ReLU(), nn.Linear(32, 1))
        self.register_buffer("fixed", _fixed_projections(), persistent=False)

    def forward(self, windows: Tensor, samples: Tensor, directions: Tensor, unsampled: Tensor) -> tuple[Tensor, Tensor]:
        """From (table, race, frame, band), (table, part, sample, frame, band) and (table, race, part, step, feature).

        Gives four logits for each table, race, part and step: that it starts clearly first, that it starts level with
        another, that it starts at all, and its share of the sound. Also one for each table, race and step: that
        somebody with no samples starts first. The logit of no call, or of a part not calling, is zero.
        """
        with torch.autocast("cpu", enabled=False):
            (windows, window_level), (samples, sample_level) = _levelled(windows), _levelled(samples)
            usual = samples.mean(dim=(1, 2, 3))
            windows, samples = windows / usual[:, None, None], samples / usual[:, None, None, None]
            level = sample_level.mean(dim=2)[:, None] - window_level[:, :, None]
        heard, heard_fixed = self._encode(windows)
        known, known_fixed = (each[..., POINTS, :] for each in self._encode(samples))
        used = _factorise(_per_step(windows).sqrt(), _per_step(samples)[..., POINTS, :].sqrt()).to(heard.dtype)
        likeness = _likeness(
            torch.cat([_unit_heads(self.query(heard)), heard_fixed], -1),
            torch.cat([_unit_heads(self.key(known)), known_fixed], -1),
        )
        amount = used.sqrt()[..., None]
        straight = torch.cat([likeness, amount], -1) * 2
        x = self.compared(straight.flatten(-2)) + self.ahead(_diagonal(straight).flatten(-2))
        flag = unsampled[:, None, None, None, None].expand_as(level)
        levels = torch.cat([level.clamp(-3, 3) / 2, level - level.mean(dim=2, keepdim=True), flag], -1)
        cues = [directions, used.sum(-1, keepdim=True) * 2, levels.expand(-1, -1, -1, directions.shape[3], -1)]
        x = x + self.cues(torch.cat([each.to(x.dtype) for each in cues], -1)) + self.context(heard)[:, :, None] / 2
        for number, block in enumerate(self.blocks):
            x = block(x)
            if number == 2:
                x = x + self._second_look(x, heard, known)
        x = self.norm(x)
        pooled = torch.cat([x.amax(dim=2), x.mean(dim=2)], -1)
        return self.answers(x).float() * 2 - 3, self.stranger(pooled)[..., 0].float() - 6 + 3 * unsampled[:, None, None]

    def _encode(self, power: Tensor) -> tuple[Tensor, Tensor]:
        """For each step, a learned description and the fixed heads."""
        logs = power.log() / 4 + 0.5
        pairs = torch.cat([logs[..., ::2, :], logs[..., 1::2, :]], -1)
        encoded = self.encoder(self.embed(_neighbours(pairs, 1)[..., BANDS:-BANDS]))
        return functional.layer_norm(encoded, (ENCODED,)), _unit_heads(_per_step(power).pow(0.15) @ self.fixed)

    def _second_look(self, x: Tensor, heard: Tensor, known: Tensor) -> Tensor:
        """Attends to the part's own samples, now that the other parts' claims on the sound are known."""
        known = known.flatten(2, 3)
        asked = self.ask(x).transpose(1, 2)
        weights = (asked.flatten(2, 3) @ self.offer(known).transpose(-1, -2) / 8).softmax(dim=-1)
        recalled = (weights @ self.held(known)).reshape(asked.shape).transpose(1, 2)
        return self.recalled(recalled * self.sought(heard)[:, :, None])


def _levelled(power: Tensor) -> tuple[Tensor, Tensor]:
    """Power as a share of the loudest frame's mean, with a floor 48 dB down; and the logarithm of that mean."""
    peak = power.mean(dim=-1, keepdim=True).amax(dim=-2, keepdim=True) + 1e-12
    return power / peak + 1.6e-5, peak.log()


def _per_step(frames: Tensor) -> Tensor:
    return frames[..., ::2, :] + frames[..., 1::2, :]


def _unit_heads(x: Tensor) -> Tensor:
    heads = x.reshape(-1, HEAD)
    return (heads * (heads.square().sum(dim=-1, keepdim=True) + 1e-4).rsqrt()).reshape(x.shape)


def _likeness(heard: Tensor, known: Tensor) -> Tensor:
    """The cosine with the likest sample, as table, race, part, step, point and head."""
    (tables, races, steps, _), (_, parts, samples, points, _) = heard.shape, known.shape
    left = heard.reshape(tables, races * steps, -1, HEAD).transpose(1, 2)
    right = known.transpose(1, 2).reshape(tables, samples * parts * points, -1, HEAD).permute(0, 2, 3, 1)
    best = (left @ right).reshape(tables, -1, races, steps, samples, parts * points).amax(dim=4)
    return best.reshape(tables, -1, races, steps, parts, points).permute(0, 2, 4, 3, 5, 1)


def _diagonal(x: Tensor) -> Tensor:
    """Moves each point's likeness back to the step at which a call with that point here would have started."""
    steps = x.shape[3]
    padded = functional.pad(x, (0, 0, 0, 0, 3, POINTS[-1]))
    return torch.stack([each[..., at : at + steps, :] for at, each in zip(POINTS, padded.unbind(4), strict=True)], 4)


def _factorise(heard: Tensor, atoms: Tensor) -> Tensor:
    """Non-negative factorisation of each step over all parts' sample spectra: each part's and point's share."""
    (tables, races, steps, _), (_, parts, samples, points, _) = heard.shape, atoms.shape
    with torch.no_grad(), torch.autocast("cpu", enabled=False):
        heard, atoms = heard.flatten(1, 2), atoms.flatten(1, 3)
        heard, atoms = heard / heard.sum(dim=-1, keepdim=True), atoms / atoms.sum(dim=-1, keepdim=True)
        across = atoms.transpose(1, 2)
        used = heard @ across
        for number in range(FACTORISATION_ROUNDS):
            gain = (heard / (used @ atoms + 1e-6)) @ across
            used = used * gain * gain if number else used * gain  # Squaring doubles the speed at which it settles.
            used = used / used.sum(dim=-1, keepdim=True) + 1e-9
    return used.reshape(tables, races, steps, parts, samples, points).sum(dim=4).transpose(2, 3)


def _fixed_projections() -> Tensor:
    """Three heads for the harmonics in the low, middle and high bands, and one for the spectrum's smooth shape."""
    bands = np.arange(BANDS)
    blur = np.exp(-0.5 * ((bands[:, None] - bands) / 3) ** 2)
    detail = np.eye(BANDS) - blur / blur.sum(axis=0)
    shape = np.cos(np.pi * (bands[:, None] + 0.5) * np.arange(1, HEAD + 1) / BANDS) * (np.arange(HEAD) < 16) / 4
    return torch.tensor(np.hstack([*(detail[:, at : at + HEAD] for at in (0, 22, 48)), shape]), dtype=torch.float32) * 4
