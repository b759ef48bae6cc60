"""The interface of a neural parser."""

import abc
import contextlib
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import torch
from torch import nn

from pydfs._teacher.batch import Batch
from pydfs._teacher.devices import has_bfloat16
from pydfs._teacher.subwords import Subwords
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

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.subwords: Subwords | None = None  # A network with a pretrained encoder sets this.

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def input_length(self, sentence: Words) -> int:
        """Count words or an encoder's subwords, plus three for the root and special tokens."""
        forms = [word.form for word in sentence]
        return 3 + (self.subwords.count(forms) if self.subwords else len(forms))

    def weights(self) -> dict[str, torch.Tensor]:
        """Return what a folder stores."""
        return self.state_dict()

    def load_weights(self, weights: dict[str, torch.Tensor]) -> None:
        if weights.keys() != self.weights().keys():
            raise KeyError
        self.load_state_dict(weights, strict=False)

    def mixed_precision(self) -> contextlib.AbstractContextManager[Any]:
        if self.uses_bfloat16 and has_bfloat16(self.device):
            return torch.autocast(self.device.type, torch.bfloat16)
        return contextlib.nullcontext()

    @abc.abstractmethod
    def predict(self, batch: Batch) -> list[Prediction]: ...

    def mask_labels(self, scores: torch.Tensor, heads: torch.Tensor) -> torch.Tensor:
        allowed = torch.tensor(self.vocabulary.allowed_labels, device=scores.device)
        return scores.masked_fill(~allowed[(heads == 0).long()], IMPOSSIBLE)

    def label_names(self, labels: Sequence[int]) -> list[str]:
        return [self.vocabulary.labels[label] for label in labels]
