"""Muon (Jordan and others 2024): momentum, with each matrix's step made nearly orthogonal.

PyTorch's own works in bfloat16, which is very slow on a CPU that only emulates it.
"""

from collections.abc import Iterable
from typing import Any

import torch

_MOMENTUM = 0.9
_NEWTON_SCHULZ_STEPS, _NEWTON_SCHULZ_TERMS = 5, (3.4445, -4.775, 2.0315)
_STEP_RMS = 0.2  # This matches the size of AdamW's steps.


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[torch.Tensor], rate: float, decay: float) -> None:
        super().__init__(matrices, {"lr": rate, "decay": decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for matrix in (one for one in group["params"] if one.grad is not None):
            if not (state := self.state[matrix]):
                state["momentum"] = torch.zeros_like(matrix)
            direction = matrix.grad.lerp(
                state["momentum"].lerp_(matrix.grad, 1 - _MOMENTUM), _MOMENTUM
            )
            size = group["lr"] * _STEP_RMS * max(matrix.shape) ** 0.5
            matrix.mul_(1 - group["lr"] * group["decay"]).sub_(_orthogonal(direction), alpha=size)


def _orthogonal(matrix: torch.Tensor) -> torch.Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    first, second, third = _NEWTON_SCHULZ_TERMS
    matrix = matrix / torch.linalg.matrix_norm(matrix).clamp(min=1e-7)
    for _ in range(_NEWTON_SCHULZ_STEPS):
        gram = matrix @ matrix.T
        factor = torch.addmm(gram, gram, gram, beta=second, alpha=third)
        matrix = torch.addmm(matrix, factor, matrix, beta=first)
    return matrix
