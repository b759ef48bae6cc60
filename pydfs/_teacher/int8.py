"""Multiply by a fixed matrix in 8-bit integers, through the oneDNN library inside PyTorch."""

import torch

from pydfs import _core

# Without VNNI, x86 adds pairs of products in 16 bits, which weights of 7 bits cannot overflow.
_MAX_WEIGHT = 63
_TINY = 1e-30


class Int8Product:
    """Computes ``(rows - centre) / scale @ weight.T``. Each row of either has its own step."""

    def __init__(
        self,
        weight: torch.Tensor,
        centre: torch.Tensor | float = 0,
        scale: torch.Tensor | float = 1,
    ) -> None:
        self._steps = weight.abs().amax(1).clamp(min=_TINY) / _MAX_WEIGHT
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        levels = (weight / self._steps[:, None]).round().to(torch.int8).contiguous()
        self._packed = torch.ops.onednn.qlinear_prepack(levels, None)
        ones = torch.ones(weight.shape[1])
        self._smoothing = (ones * centre).numpy(), (ones / scale).numpy()

    def __call__(self, rows: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
        quantized = _core.quantize_rows(rows.detach().numpy(), *self._smoothing)
        levels, steps = map(torch.from_numpy, quantized)
        weights = (self._packed, self._steps, self._zeros, None)
        sums: torch.Tensor = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, _core.ZERO_LEVEL, *weights, 1.0, 0, torch.float32, "none", [], ""
        )
        if bias is None:
            return sums.mul_(steps)
        return torch.addcmul(bias.detach(), sums, steps, out=sums)
