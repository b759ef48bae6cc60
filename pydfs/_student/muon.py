"""Muon (Jordan and others 2024): momentum, with each matrix's step made nearly orthogonal.

PyTorch's own works in bfloat16, which is very slow on a CPU that only emulates it.
"""

from collections.abc import Iterable
from typing import Any

import torch

from pydfs._student.arithmetic import product

_MOMENTUM = 0.9
_ROUNDS, _TERMS = 5, (3.4445, -4.775, 2.0315)  # of the Newton-Schulz iteration
_SPREAD = 0.2  # of a step's entries, which is about that of AdamW's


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
            size = group["lr"] * _SPREAD * max(matrix.shape) ** 0.5
            matrix.mul_(1 - group["lr"] * group["decay"]).sub_(_orthogonal(direction), alpha=size)


def _orthogonal(matrix: torch.Tensor) -> torch.Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    first, second, third = _TERMS
    matrix = matrix / torch.linalg.matrix_norm(matrix).clamp(min=1e-7)
    for _ in range(_ROUNDS):
        gram = product(matrix, matrix.T)
        factor = product(gram, gram).mul_(third).add_(gram, alpha=second)
        matrix = product(factor, matrix).add_(matrix, alpha=first)
    return matrix
