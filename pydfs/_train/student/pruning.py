"""Prune blocks of weights while the student trains. The parser's kernels skip those blocks.

A block's importance is the mean square of the gradient at its mask (Molchanov and others 2019).
The least important go first, on Zhu and Gupta's cubic schedule, so that the rest can take over.
"""

import dataclasses
from collections.abc import Sequence
from typing import Any

import torch

from pydfs._train.student.network import Student
from pydfs._train.student.quantization import QuantizedMatrix

_START, _END = 0.02, 0.55  # Blocks are pruned between these shares of a run.
_MIN_STEPS = 1500  # A shorter run could not repair the damage, so it prunes nothing.
_SMOOTHING = 0.01


@dataclasses.dataclass(frozen=True)
class Densities:
    """The share of its blocks that each part keeps. What is cached for a word type stays whole."""

    layers: tuple[float, ...] = (0.55, 0.45, 0.55)  # The last also serves any further layers.
    word: float = 0.65
    morphology: float = 0.5
    pair: float = 0.4
    entities: float = 0.7


class BlockPruner(torch.optim.Optimizer):
    """The optimizer of a student's masks. The matrices of one part compete for its blocks."""

    def __init__(self, student: Student, densities: Densities, steps: int) -> None:
        groups = [
            {"params": [matrix.mask for matrix in matrices], "density": density}
            for matrices, density in _parts(student, densities)
        ]
        super().__init__(groups, {"lr": 0})
        self._steps = steps

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        if self._steps < _MIN_STEPS:
            return
        for group in self.param_groups:
            masks = group["params"]
            for mask in masks:
                if not (state := self.state[mask]):
                    state.update(importance=torch.zeros_like(mask), step=torch.zeros(()))
                state["step"] += 1
                if mask.grad is not None:
                    state["importance"].lerp_(mask.grad.square(), _SMOOTHING)
            done = (float(state["step"]) / self._steps - _START) / (_END - _START)
            pruned_share = (1 - group["density"]) * (1 - (1 - min(max(done, 0), 1)) ** 3)
            self._prune(masks, pruned_share)

    def _prune(self, masks: Sequence[torch.Tensor], share: float) -> None:
        ranks = [self.state[mask]["importance"].where(mask > 0, -1).flatten() for mask in masks]
        order = torch.cat(ranks).argsort(stable=True)
        kept = torch.ones_like(order).index_fill(0, order[: round(share * len(order))], 0)
        for mask, own in zip(masks, torch.split(kept, list(map(len, ranks))), strict=True):
            mask.mul_(own.view_as(mask))


def _parts(student: Student, densities: Densities) -> list[tuple[list[QuantizedMatrix], float]]:
    parts: list[tuple[list[Any], float]] = [
        ([student.word], densities.word),
        ([student.morphology.output], densities.morphology),
        ([student.pair], densities.pair),
    ]
    for number, (layer, exit_) in enumerate(zip(student.layers, student.exits, strict=True)):
        matrices = [layer.recurrent, exit_, *([layer.inputs] if number else [])]
        parts.append((matrices, densities.layers[min(number, len(densities.layers) - 1)]))
    if student.entities:
        layer = student.entities["layer"]
        parts.append(([layer.recurrent, layer.inputs], densities.entities))
    return parts
