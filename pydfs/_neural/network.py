"""What every kind of neural parser provides."""

import abc
from typing import NamedTuple

import torch
from torch import nn

from pydfs._neural.data import Batch, Vocabulary


class Prediction(NamedTuple):
    """One sentence, as numbers. Only some kinds give tags, or each word's odds on every head."""

    heads: list[int]
    labels: list[int]
    tags: list[int] | None = None
    probabilities: torch.Tensor | None = None  # by word, then head


class Network(nn.Module, abc.ABC):
    label_penalties: torch.Tensor

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.register_buffer("label_penalties", vocabulary.label_penalties(), persistent=False)

    @abc.abstractmethod
    def loss(self, batch: Batch, first_pass: bool) -> torch.Tensor:
        """Summed over the words."""

    @abc.abstractmethod
    def predict(self, batch: Batch) -> list[Prediction]: ...

    def best_labels(self, scores: torch.Tensor, heads: torch.Tensor) -> list[list[int]]:
        return (scores + self.label_penalties[(heads == 0).long()]).argmax(-1).tolist()


def mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.Tanh(), nn.Linear(hidden, outputs))


def hinge(scores: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    """In each row, the best right score should beat the best wrong one by 1."""
    best_right, best_wrong = (scores.masked_fill(out, -1e4).amax(-1) for out in (~right, right))
    return (1 + best_wrong - best_right).relu().sum()
