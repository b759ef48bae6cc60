"""The student's bidirectional LSTM: a C++ kernel on a CPU, and PyTorch's own on other devices."""

import warnings
from typing import Any

import torch
from torch import nn

from pydfs import _core
from pydfs._train.student.products import sum_of_outer_products
from pydfs._train.student.quantization import (
    STATE_SCALE,
    QuantizedLinear,
    QuantizedMatrix,
    fake_quantize,
)


class BiLstm(nn.Module):
    """The input gate is one minus the forget gate, which saves a quarter of the work.

    The weights' rows are the forget gates, cell inputs and output gates of the forward direction,
    and then those of the backward direction.
    """

    def __init__(self, inputs: int, width: int, input_weight_scale: int = 128) -> None:
        super().__init__()
        self.width = width
        self.inputs = QuantizedLinear(inputs, 6 * width, input_weight_scale, gain=0.8)
        self.recurrent = QuantizedMatrix(width, 6 * width, 32)
        # At first, the cells remember from two words to about twelve.
        self.inputs.bias.data.view(2, 3, width)[:, 0] = torch.linspace(0, 2.5, width)

    def forward(self, inputs: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
        """``inputs`` has a row for each word of sentences with these ``lengths``."""
        if len(inputs) == 0:
            return inputs.new_zeros(0, 2 * self.width)
        if not inputs.is_cpu:
            return self.in_pytorch(inputs, lengths)
        kernel: Any = _CpuRecurrence
        states: torch.Tensor = kernel.apply(
            self.inputs(inputs), self.recurrent.quantized(), lengths
        )
        return states

    def in_pytorch(self, words: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
        present = torch.arange(int(lengths.max()), device=lengths.device) < lengths[:, None]
        inputs = words.new_zeros(*present.shape, words.shape[1]).index_put((present,), words)
        # An extra input marks padding and closes the gates there. Seven more keep rows aligned.
        inputs = torch.cat([inputs, (~present)[..., None].expand(-1, -1, 8)], -1)
        closing = words.new_zeros(2, 4 * self.width, 8)
        closing[:, : 2 * self.width, 0] = -30
        from_inputs = torch.cat([self._with_input_gate(self.inputs.quantized()), closing], -1)
        recurrent = self._with_input_gate(self.recurrent.quantized())
        bias = self._with_input_gate(self.inputs.bias)
        directions = zip(from_inputs, recurrent, bias, torch.zeros_like(bias), strict=True)
        weights = [part for direction in directions for part in direction]
        start = inputs.new_zeros(2, len(inputs), self.width)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # cuDNN would like the weights in one block.
            states = torch.lstm(
                inputs, (start, start), weights, True, 1, 0.0, self.training, True, True
            )
        return fake_quantize(states[0][present], STATE_SCALE)

    def _with_input_gate(self, rows: torch.Tensor) -> torch.Tensor:
        rows = torch.unflatten(rows, 0, (2, -1))
        return torch.cat([-rows[:, : self.width], rows], 1)


class _CpuRecurrence(torch.autograd.Function):
    """The kernel overwrites ``gates``: first with their activations, and then with the gradient."""

    @staticmethod
    def forward(
        ctx: Any, gates: torch.Tensor, weights: torch.Tensor, lengths: torch.Tensor
    ) -> torch.Tensor:
        ctx.kernel = _core.Recurrence(lengths.tolist(), weights.shape[1])
        ctx.weights, ctx.gates = weights.detach().numpy(), gates.detach().contiguous().numpy()
        ctx.cells, states, ctx.previous = ctx.kernel.forward(ctx.weights, ctx.gates)
        return torch.from_numpy(states)

    @staticmethod
    def backward(ctx: Any, gradient: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        ctx.kernel.backward(ctx.weights, ctx.cells, gradient.numpy(), ctx.gates)
        gates, previous = torch.from_numpy(ctx.gates), torch.from_numpy(ctx.previous)
        directions = zip(gates.chunk(2, 1), previous.chunk(2, 1), strict=True)
        return gates, torch.cat([sum_of_outer_products(*both) for both in directions]), None
