"""Group sentences into batches, and turn a batch into a network's inputs."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from pydfs._teacher.vocabulary import FIELDS, UNKNOWN, Vocabulary, Words

Array = NDArray[Any]


@dataclasses.dataclass
class Batch:
    """Sentences of similar length. Tensors have a row for each, padded on the right."""

    sentences: Sequence[Words]
    vocabulary: Vocabulary
    device: torch.device
    # Each sentence's treebank, by number, when a batch mixes several.
    treebanks: Sequence[int] = ()

    @property
    def lengths(self) -> list[int]:
        return [len(sentence) for sentence in self.sentences]

    def pad(self, rows: Sequence[Sequence[int]], padding: int = 0) -> torch.Tensor:
        return pad(rows, self.device, padding)

    def length_column(self) -> torch.Tensor:
        return self.pad([self.lengths]).T

    def field(self, name: str) -> torch.Tensor:
        ids, read = self.vocabulary.input_ids[name], FIELDS[name]
        return self.pad([[ids.get(read(word), UNKNOWN) for word in s] for s in self.sentences])


def pad(rows: Sequence[Sequence[int]], device: torch.device, padding: int = 0) -> torch.Tensor:
    padded = np.full((len(rows), max(map(len, rows))), padding, np.int64)
    for target, row in zip(padded, rows, strict=True):
        target[: len(row)] = row
    return torch.from_numpy(padded).to(device, non_blocking=device.type == "cuda")


def group_by_length(
    lengths: Array, batch_size: int, rng: np.random.Generator | None = None
) -> list[Array]:
    """Return batches of indices, whose lengths add up to about ``batch_size``.

    With ``rng``, the batches differ from call to call, and come in random order.
    """
    jitter = rng.uniform(0.96, 1.04, len(lengths)) if rng else 1
    order = np.argsort(lengths * jitter, kind="stable")
    # A short sentence has a fixed overhead, and a long one has a quadratic number of arcs.
    costs = np.maximum(lengths[order], 8) * np.maximum(lengths[order] / 100, 1)
    cuts = np.flatnonzero(np.diff(costs.cumsum() // batch_size)) + 1
    batches = np.split(order, cuts) if len(order) else []
    if rng:
        rng.shuffle(batches)
    return batches
