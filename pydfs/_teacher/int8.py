"""Multiply by a fixed matrix in 8-bit integers, through the oneDNN library inside PyTorch."""

import torch

_ZERO, _MAX_INPUT = 128, 127
# Without VNNI, x86 adds pairs of products in 16 bits, which weights of 7 bits cannot overflow.
_MAX_WEIGHT = 63
_TINY = 1e-30


class Int8Product:
    """Computes ``rows @ weight.T``. Each row of either has its own scale."""

    def __init__(self, weight: torch.Tensor) -> None:
        self._steps = weight.abs().amax(1).clamp(min=_TINY) / _MAX_WEIGHT
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        levels = (weight / self._steps[:, None]).round().to(torch.int8).contiguous()
        self._packed = torch.ops.onednn.qlinear_prepack(levels, None)

    def __call__(self, rows: torch.Tensor) -> torch.Tensor:
        largest = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
        steps = largest.clamp_(min=_TINY) / _MAX_INPUT
        # The conversion truncates, so adding a half rounds.
        levels = (rows * steps.reciprocal()).add_(_ZERO + 0.5).to(torch.uint8)
        weights = (self._packed, self._steps, self._zeros, None)
        sums: torch.Tensor = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, _ZERO, *weights, 1.0, 0, torch.float32, "none", [], ""
        )
        return sums.mul_(steps)
