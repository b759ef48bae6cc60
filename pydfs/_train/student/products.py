"""The student's large matrix products, in bfloat16 while `fast_products` allows it.

oneDNN compiles a kernel for each shape, which takes longer than the product. Every batch has its
own number of words, so the rows are padded to a few sizes.
"""

from typing import Any

import torch
from torch import nn

_ROW_MULTIPLE = 128


def linear(inputs: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
    if not _may_round(inputs):
        return nn.functional.linear(inputs, weight, bias)
    function: Any = _RoundedLinear
    return torch.unflatten(
        function.apply(inputs.flatten(0, -2), weight, bias), 0, inputs.shape[:-1]
    )


def sum_of_outer_products(left: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    return (_padded(left).T @ _padded(right)).float() if _may_round(left) else left.T @ right


def _may_round(rows: torch.Tensor) -> bool:
    return rows.is_cpu and torch.get_float32_matmul_precision() == "medium"


def _padded(rows: torch.Tensor) -> torch.Tensor:
    size = len(rows) + -len(rows) % _ROW_MULTIPLE
    padded = torch.empty(size, rows.shape[1], dtype=torch.bfloat16)
    padded[: len(rows)], padded[len(rows) :] = rows, 0
    return padded


class _RoundedLinear(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, rows: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor
    ) -> torch.Tensor:
        padded, rounded = _padded(rows), weight.bfloat16()
        context.save_for_backward(padded, rounded)
        return (padded @ rounded.T)[: len(rows)].float().add_(bias)

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, ...]:
        (rows, weight), (gradient,) = context.saved_tensors, gradients
        padded = _padded(gradient)
        by_rows = (padded @ weight)[: len(gradient)]
        return by_rows.float(), (padded.T @ rows).float(), gradient.sum(0)
