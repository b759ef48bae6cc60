"""The interface of a neural parser."""

import abc
import contextlib
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import torch
from torch import nn

from pydfs._teacher.batch import Batch
from pydfs._teacher.devices import has_bfloat16
from pydfs._teacher.pretrained import PretrainedEncoder
from pydfs._teacher.vocabulary import Tag, Vocabulary, Words

IMPOSSIBLE = -1e4  # The score of a choice that is ruled out.


class Prediction(NamedTuple):
    """The analysis of one sentence. A list is empty if the network does not predict it."""

    heads: list[int]
    labels: list[str]
    tags: Sequence[Tag] = ()
    entities: Sequence[str] = ()
    # For each word, MISC items that give the second-best head, UPOS and label.
    second_choices: Sequence[list[str]] = ()


class Network(nn.Module, abc.ABC):
    kind: ClassVar[str]  # The value of `--kind`, which the model's folder records.
    reads_tags: ClassVar[bool] = False
    uses_bfloat16: ClassVar[bool] = False  # This applies only where the hardware has it.

    def __init__(self, vocabulary: Vocabulary, pretrained: PretrainedEncoder | None) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self._count_subwords = pretrained.count_subwords if pretrained else None
        # Row 0 has the labels of arcs from a word, and row 1 those of arcs from the root.
        sides = (vocabulary.other_labels, vocabulary.root_labels)
        allowed = [[label in side for label in vocabulary.labels] for side in sides]
        self.allowed_labels = nn.Buffer(torch.tensor(allowed), persistent=False)

    @property
    def device(self) -> torch.device:
        return self.allowed_labels.device

    def input_length(self, sentence: Words) -> int:
        """Count words or an encoder's subwords, plus three for the root and special tokens."""
        return 3 + (self._count_subwords(sentence) if self._count_subwords else len(sentence))

    def mixed_precision(self) -> contextlib.AbstractContextManager[Any]:
        if self.uses_bfloat16 and has_bfloat16(self.device):
            return torch.autocast(self.device.type, torch.bfloat16)
        return contextlib.nullcontext()

    @abc.abstractmethod
    def predict(self, batch: Batch) -> list[Prediction]: ...

    def mask_labels(self, scores: torch.Tensor, heads: torch.Tensor) -> torch.Tensor:
        return scores.masked_fill(~self.allowed_labels[(heads == 0).long()], IMPOSSIBLE)

    def label_names(self, labels: Sequence[int]) -> list[str]:
        return [self.vocabulary.labels[label] for label in labels]
