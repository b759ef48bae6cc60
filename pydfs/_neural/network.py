"""What every kind of neural parser provides."""

import abc
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import nn

from pydfs._neural.data import Batch, Vocabulary, Words


class Rivals(NamedTuple):
    """For each word, the likeliest other choice, and its share of the two choices' probability."""

    choices: list[int]
    shares: list[float]


class Prediction(NamedTuple):
    """One sentence, as numbers. Only some kinds give more than heads and labels."""

    heads: list[int]
    labels: list[int]
    tags: list[int] | None = None
    entities: list[int] | None = None
    rivals: tuple[Rivals, Rivals, Rivals] | None = None  # of the head, the UPOS and the label


class Network(nn.Module, abc.ABC):
    label_penalties: torch.Tensor

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.register_buffer("label_penalties", vocabulary.label_penalties(), persistent=False)

    @property
    def device(self) -> torch.device:
        return self.label_penalties.device

    def sizes(self, sentences: Sequence[Words]) -> list[int]:
        """The room that each sentence takes in a batch."""
        return [len(sentence) for sentence in sentences]

    @abc.abstractmethod
    def loss(self, batch: Batch, first_pass: bool) -> torch.Tensor:
        """Summed over the words."""

    @abc.abstractmethod
    def predict(self, batch: Batch) -> list[Prediction]: ...

    def possible_labels(self, scores: torch.Tensor, heads: torch.Tensor) -> torch.Tensor:
        return scores + self.label_penalties[(heads == 0).long()]

    def best_labels(self, scores: torch.Tensor, heads: torch.Tensor) -> list[list[int]]:
        return self.possible_labels(scores, heads).argmax(-1).tolist()


def mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.Tanh(), nn.Linear(hidden, outputs))


def hinge(scores: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    """In each row, the best right score should beat the best wrong one by 1."""
    best_right, best_wrong = (scores.masked_fill(out, -1e4).amax(-1) for out in (~right, right))
    return (1 + best_wrong - best_right).relu().sum()
