"""Layers for quantization-aware training. cpp/dense/network.h has the same steps in integers.

A value with the scale S is stored as the nearest integer to S times the value.
"""

import torch
from torch import nn

from pydfs._train.student.products import linear

VECTOR_SCALE = 32  # The scale of embeddings and word vectors.
STATE_SCALE = 128  # The scale of an LSTM's outputs.
# AVX2 needs the sum of two products of a weight and an input to fit in 16 bits.
_MAX_WEIGHT = 63
# The kernels multiply by blocks of so many outputs and inputs, and skip a block of zeros.
BLOCK_ROWS, BLOCK_COLUMNS = 32, 4


def fake_quantize(
    values: torch.Tensor, scale: int = VECTOR_SCALE, low: int = -128, high: int = 127
) -> torch.Tensor:
    """Round to multiples of ``1 / scale``, with a straight-through gradient."""
    clipped = nn.functional.hardtanh(values, low / scale, high / scale)
    clipped.data.mul_(scale).round_().mul_(1 / scale)
    return clipped


class QuantizedMatrix(nn.Module):
    """Weights with a row for each output. The mask is 1 for a block, or 0 once it is pruned."""

    def __init__(
        self,
        inputs: int,
        outputs: int,
        scale: int,
        gain: float = 1,
        limit: int = _MAX_WEIGHT,
        block_rows: int = BLOCK_ROWS,
    ) -> None:
        super().__init__()
        self.scale, self._limit, self._block_rows = scale, limit, block_rows
        self.weight = nn.Parameter(torch.randn(outputs, inputs) * gain / inputs**0.5)
        self.mask = nn.Parameter(torch.ones(-(-outputs // block_rows), inputs // BLOCK_COLUMNS))

    def quantized(self) -> torch.Tensor:
        """First clamp the weights, which an optimizer's step may have moved out of range."""
        self.weight.data.clamp_(-self._limit / self.scale, self._limit / self.scale)
        by_row = self.mask.repeat_interleave(self._block_rows, 0)[: len(self.weight)]
        weights = self.weight * by_row.repeat_interleave(BLOCK_COLUMNS, 1)
        return fake_quantize(weights, self.scale, -self._limit - 1, self._limit + 1)

    def blocks_with(self, marked: torch.Tensor) -> torch.Tensor:
        """``marked`` has the weights' shape. Say of each block whether it has a marked weight."""
        size = (self._block_rows, BLOCK_COLUMNS)
        return nn.functional.max_pool2d(marked[None].float(), size, ceil_mode=True)[0] > 0


class QuantizedLinear(QuantizedMatrix):
    def __init__(
        self,
        inputs: int,
        outputs: int,
        scale: int,
        gain: float = 0.5,
        input_scale: int = VECTOR_SCALE,
        block_rows: int = BLOCK_ROWS,
    ) -> None:
        super().__init__(inputs, outputs, scale, gain, block_rows=block_rows)
        self.bias = nn.Parameter(torch.zeros(outputs))
        self.bias_scale = scale * input_scale

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return linear(inputs, self.quantized(), self.bias)
