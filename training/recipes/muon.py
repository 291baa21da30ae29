"""The Muon optimiser (Jordan and others, 2024), which steps along the nearest orthogonal matrix to the momentum.

torch.optim.Muon always works in bfloat16. On a CPU that has to emulate that, it costs more than the net's own step.
"""

import torch
from torch import Tensor

MOMENTUM, WEIGHT_DECAY = 0.95, 0.05
ADAM_RMS = 0.2
"""The size of AdamW's usual step, to which Muon's is scaled so that one rate serves both."""
_QUINTIC, _ROUNDS = (3.4445, -4.775, 2.0315), 5
"""The paper's Newton-Schulz iteration."""


def has_bfloat16() -> bool:
    """Whether the CPU computes in bfloat16. Emulated, it is slower than float32."""
    return bool(torch.cpu._is_avx512_bf16_supported())


class Muon:
    """Trains weights of two or more axes. Convolutions must be stored channels last."""

    def __init__(self, weights: list[Tensor]) -> None:
        self._weights = weights
        self._momenta = [torch.zeros_like(_as_matrix(weight)) for weight in weights]

    def step(self, rate: float) -> None:
        for weight, momentum in zip(self._weights, self._momenta, strict=True):
            gradient = _as_matrix(weight.grad)
            direction = _orthogonal(gradient.lerp(momentum.lerp_(gradient, 1 - MOMENTUM), MOMENTUM))
            length = rate * ADAM_RMS * max(gradient.shape) ** 0.5
            _as_matrix(weight).mul_(1 - rate * WEIGHT_DECAY).sub_(direction, alpha=length)


def _as_matrix(weight: Tensor) -> Tensor:
    """A view with a row for each output."""
    return (weight.permute(0, 2, 3, 1) if weight.ndim == 4 else weight).detach().view(len(weight), -1)


def _orthogonal(matrix: Tensor) -> Tensor:
    """The matrix with all its singular values near one."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    x = (matrix / matrix.norm().clamp(min=1e-7)).to(torch.bfloat16 if has_bfloat16() else torch.float32)
    linear, cubic, quintic = _QUINTIC
    for _ in range(_ROUNDS):
        gram = x @ x.T
        x = linear * x + (cubic * gram + quintic * gram @ gram) @ x
    return x
