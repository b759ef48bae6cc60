"""Layers that simulate the core's integers. cpp/dense/network.h has the same steps."""

import warnings
from typing import Any

import torch
from torch import nn

from pydfs._student.arithmetic import linear, recurrence, rounded

STREAM, HIDDEN = 32, 128  # what 1.0 is, as a byte of a word's vector and of an LSTM's output
# Two such weights times two bytes fit sixteen bits, which AVX2 needs.
_LARGEST_WEIGHT = 63
_STRIP = 1 << 21
_CLOSED = -30.0  # a gate's input at padding


class Dropout(nn.Module):
    """Its masks are cut from one long strip, since drawing them would take a third of a step."""

    def __init__(self, share: float) -> None:
        super().__init__()
        strip = (torch.rand(_STRIP) >= share) / (1 - share)
        self.strip: torch.Tensor = nn.Buffer(strip, persistent=False)

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        if not self.training:
            return values
        while len(self.strip) < 2 * values.numel():
            self.strip = self.strip.repeat(2)
        start = int(torch.randint(len(self.strip) - values.numel(), ()))
        return values * self.strip[start : start + values.numel()].view_as(values)


class Weights(nn.Module):
    """A matrix with a row for each output, in whole multiples of ``1 / one``."""

    def __init__(
        self, outputs: int, inputs: int, one: int, gain: float = 1, largest: int = _LARGEST_WEIGHT
    ) -> None:
        super().__init__()
        self.one, self.largest = one, largest
        self.values = nn.Parameter(torch.randn(outputs, inputs) * gain / inputs**0.5)
        self.clamp()

    def forward(self) -> torch.Tensor:
        return rounded(self.values, self.one, -self.largest - 1, self.largest + 1)

    @torch.no_grad()
    def clamp(self) -> None:
        self.values.clamp_(-self.largest / self.one, self.largest / self.one)

    def integers(self) -> torch.Tensor:
        whole: torch.Tensor = (self().detach() * self.one).round()
        return whole.to(torch.int8)


class Linear(nn.Module):
    def __init__(self, inputs: int, outputs: int, one: int, gain: float = 0.5) -> None:
        super().__init__()
        self.weights = Weights(outputs, inputs, one, gain)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return linear(inputs, self.weights(), self.bias)


class BiLstm(nn.Module):
    """Its input gate is one less its forget gate, which saves a quarter of the work.

    Rows are the forget gates, new values and output gates going forwards, then going backwards.
    """

    def __init__(self, inputs: int, width: int, input_one: int) -> None:
        super().__init__()
        self.width = width
        self.inputs = Linear(inputs, 6 * width, input_one, gain=0.8)
        self.recurrent = Weights(6 * width, width, 32, gain=1)
        with torch.no_grad():  # Memories start with spans from two words to about twelve.
            self.inputs.bias.view(2, 3, width)[:, 0] = torch.linspace(0, 2.5, width)
        # One more input marks padding, and clears the state. The other seven keep rows aligned.
        closing = torch.zeros(2, 4, width, 8)
        closing[:, :2, :, 0] = _CLOSED
        self.register_buffer("closing", closing.flatten(1, 2), persistent=False)

    def _with_input_gate(self, rows: torch.Tensor) -> torch.Tensor:
        rows = torch.unflatten(rows, 0, (2, -1))
        return torch.cat([-rows[:, : self.width], rows], 1)

    def forward(self, inputs: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
        """Of sentences end to end."""
        if len(inputs) == 0:
            return inputs.new_zeros(0, 2 * self.width)
        if inputs.is_cpu:
            return recurrence(self.inputs(inputs), self.recurrent(), lengths)
        return self.in_pytorch(inputs, lengths)

    def in_pytorch(self, words: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
        present = torch.arange(int(lengths.max()), device=lengths.device) < lengths[:, None]
        inputs = words.new_zeros(*present.shape, words.shape[1]).index_put((present,), words)
        padding = (~present)[..., None].expand(-1, -1, 8)
        inputs = torch.cat([inputs, padding], -1)
        from_inputs = self._with_input_gate(self.inputs.weights())
        from_inputs = torch.cat([from_inputs, self.get_buffer("closing")], -1)
        recurrent, bias = map(self._with_input_gate, (self.recurrent(), self.inputs.bias))
        sides = zip(from_inputs, recurrent, bias, torch.zeros_like(bias), strict=True)
        weights: Any = [part for side in sides for part in side]
        start = inputs.new_zeros(2, len(inputs), self.width)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # cuDNN would like the weights in one block.
            states = torch.lstm(
                inputs, (start, start), weights, True, 1, 0.0, self.training, True, True
            )
        return rounded(states[0][present], HIDDEN)
