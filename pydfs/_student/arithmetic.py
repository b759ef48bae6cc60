"""The steps that take most of training's time. On a CPU, the core runs them several times as fast
as PyTorch does."""

from typing import Any

import torch
from torch import nn

from pydfs import _core


def rounded(values: torch.Tensor, one: int, low: int = -128, high: int = 127) -> torch.Tensor:
    """To whole multiples of ``1 / one``; the gradient passes straight through."""
    clipped = nn.functional.hardtanh(values, low / one, high / one)
    clipped.data.mul_(one).round_().mul_(1 / one)
    return clipped


def linear(
    inputs: torch.Tensor, weights: torch.Tensor, bias: torch.Tensor | None = None
) -> torch.Tensor:
    """``inputs`` has a row for each word, and ``weights`` one for each output."""
    if inputs.is_cpu:
        return _Linear.apply(inputs, weights, bias)  # type: ignore[no-untyped-call, no-any-return]
    return nn.functional.linear(inputs, weights, bias)


def recurrence(gates: torch.Tensor, weights: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
    """Both sides' states, for sentences of these lengths end to end. It uses up ``gates``, which
    holds what the inputs give."""
    return _Recurrence.apply(gates, weights, lengths)  # type: ignore[no-untyped-call, no-any-return]


def product(left: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    """Of two matrices, with no gradient."""
    return left.detach() @ right.detach()


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(
        step: Any, inputs: torch.Tensor, weights: torch.Tensor, bias: torch.Tensor | None
    ) -> torch.Tensor:
        step.save_for_backward(inputs, weights)
        outputs = product(inputs, weights.T)
        return outputs if bias is None else outputs.add_(bias)

    @staticmethod
    def backward(step: Any, gradient: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        inputs, weights = step.saved_tensors
        return (
            product(gradient, weights) if step.needs_input_grad[0] else None,
            product(gradient.T, inputs),
            gradient.sum(0) if step.needs_input_grad[2] else None,
        )


class _Recurrence(torch.autograd.Function):
    @staticmethod
    def forward(
        step: Any, gates: torch.Tensor, weights: torch.Tensor, lengths: torch.Tensor
    ) -> torch.Tensor:
        step.layer = _core.Recurrence(lengths.tolist(), weights.shape[1])
        step.weights, step.gates = weights.detach().numpy(), gates.detach().contiguous().numpy()
        step.cells, states, step.before = step.layer.forward(step.weights, step.gates)
        return torch.from_numpy(states)

    @staticmethod
    def backward(step: Any, gradient: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        step.layer.backward(step.weights, step.cells, gradient.numpy(), step.gates)
        gates, before = torch.from_numpy(step.gates), torch.from_numpy(step.before)
        sides = zip(gates.chunk(2, 1), before.chunk(2, 1), strict=True)
        return gates, torch.cat([product(own.T, read) for own, read in sides]), None
