"""A frozen linear layer with a low-rank adapter (LoRA, Hu and others 2022).

A transformer has a few channels with very large values, which would use up the range of int8. So
each input channel is centred, and part of its scale is moved into the weights (SmoothQuant, Xiao
and others 2023). The adapter reads the same smoothed input.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import nn

from pydfs._teacher.int8 import Int8Product


class AdaptedLinear(nn.Module):
    """With a rank of 0 there is no adapter, and the layer only gains the faster products."""

    def __init__(self, linear: nn.Linear, rank: int) -> None:
        super().__init__()
        outputs, inputs = linear.weight.shape
        self.weight = linear.weight
        self.bias = nn.Parameter(torch.zeros(outputs)) if linear.bias is None else linear.bias
        self.down = nn.Parameter(torch.randn(rank, inputs) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(outputs, rank))
        self.centre, self.scale = nn.Buffer(torch.zeros(inputs)), nn.Buffer(torch.ones(inputs))
        self.uses_int8 = False
        self._products: dict[str, Callable[..., torch.Tensor]] = {}
        self._offset: torch.Tensor | None = None

    @torch.no_grad()
    def calibrate(self, inputs: torch.Tensor) -> None:
        """Set the smoothing from a sample of input rows."""
        self.centre.copy_(inputs.mean(0))
        centred = inputs - self.centre
        # The fourth moment weighs the rare large values, yet is steadier than the maximum.
        sizes = centred.square().square().mean(0).pow(0.25).clamp(min=1e-4)
        scale = (sizes / self.weight.square().mean(0).sqrt().clamp(min=1e-4)).sqrt()
        self.scale.copy_(scale * (centred / scale).square().mean().sqrt().clamp(min=1e-4))
        self._products, self._offset = {}, None

    def train(self, mode: bool = True) -> "AdaptedLinear":
        for name in ("merged", "merged floats"):  # The adapter may have changed, or be about to.
            self._products.pop(name, None)
        return super().train(mode)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        if self._offset is None:
            self._offset = _exact_product(self.weight, self.centre)
        rows = inputs.flatten(0, -2)
        learns = self.training and self.up.requires_grad
        if learns and not self.uses_int8:
            result = nn.functional.linear(rows, self.weight, self.bias)
            result = result + self.smooth(rows) @ self.down.T @ self.up.T
        elif not self.uses_int8:
            result = self._merged_floats()(rows)
        elif learns:
            result = _Int8Step.apply(  # type: ignore[no-untyped-call]
                rows, self.down, self.up, self.bias + self._offset, self
            )
        else:
            result = self.product("merged")(rows, self.bias + self._offset)
        return torch.unflatten(result, 0, inputs.shape[:-1])

    def smooth(self, rows: torch.Tensor) -> torch.Tensor:
        return (rows - self.centre).mul_(self.scale.reciprocal())

    @torch.no_grad()
    def _merged_floats(self) -> Callable[[torch.Tensor], torch.Tensor]:
        if "merged floats" not in self._products:
            with torch.autocast(self.weight.device.type, enabled=False):
                change = self.up @ self.down / self.scale
                weight, bias = self.weight + change, self.bias - _exact_product(change, self.centre)
            self._products["merged floats"] = lambda rows: nn.functional.linear(rows, weight, bias)
        return self._products["merged floats"]

    @torch.no_grad()
    def product(self, name: str) -> Callable[..., torch.Tensor]:
        """Return the int8 product of the "forward" or "backward" pass, or the "merged" one."""
        if name not in self._products:
            if name == "backward":
                product = Int8Product(self.weight.T)
            else:
                change = self.up @ self.down if name == "merged" else 0
                product = Int8Product(self.weight * self.scale + change, self.centre, self.scale)
            self._products[name] = product
        return self._products[name]


def _exact_product(weight: torch.Tensor, centre: torch.Tensor) -> torch.Tensor:
    """A matrix product may be rounded to bfloat16, which is too coarse for the large centres."""
    return (weight * centre).sum(1)


class _Int8Step(torch.autograd.Function):
    """The frozen weights need no gradient, so both large products of a training step are int8."""

    @staticmethod
    def forward(
        context: Any,
        rows: torch.Tensor,
        down: torch.Tensor,
        up: torch.Tensor,
        bias: torch.Tensor,
        layer: AdaptedLinear,
    ) -> torch.Tensor:
        smoothed = layer.smooth(rows)
        narrow = smoothed @ down.T
        context.layer = layer
        context.save_for_backward(smoothed, narrow, down, up)
        return layer.product("forward")(rows, bias).addmm_(narrow, up.T)

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        smoothed, narrow, down, up = context.saved_tensors
        layer, by_output = context.layer, gradients[0].contiguous()
        by_narrow, by_input = by_output @ up, None
        if context.needs_input_grad[0]:
            by_input = layer.product("backward")(by_output).addmm_(by_narrow, down / layer.scale)
        by_up = (narrow.T @ by_output).T.contiguous()
        return by_input, by_narrow.T @ smoothed, by_up, by_output.sum(0), None
