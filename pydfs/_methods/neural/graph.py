"""Kiperwasser and Goldberg's (2016) first-order graph-based parser."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from pydfs import _core
from pydfs._methods.neural.layers import hinge_loss, tagged_bilstm
from pydfs._teacher.batch import Batch
from pydfs._teacher.encoders import gather_positions
from pydfs._teacher.network import Prediction
from pydfs._teacher.vocabulary import Vocabulary
from pydfs._train.data import Targets
from pydfs._train.teacher import TrainableNetwork

_HIDDEN = 100
_WORDS_AT_ONCE = 64  # The hidden layer has a vector for every arc, so long sentences are split up.


class GraphParser(TrainableNetwork):
    kind = "graph"
    reads_tags = True
    learning_rate = 5e-3

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__(vocabulary)
        self.encoder = tagged_bilstm(vocabulary)
        self.as_head = nn.Linear(self.encoder.width, _HIDDEN)
        self.as_modifier = nn.Linear(self.encoder.width, _HIDDEN, bias=False)
        self.arc_output = nn.Linear(_HIDDEN, 1, bias=False)
        self.labeller = nn.Sequential(
            nn.Linear(2 * self.encoder.width, _HIDDEN),
            nn.Tanh(),
            nn.Linear(_HIDDEN, len(vocabulary.labels)),
        )

    def _arc_scores(self, heads: torch.Tensor, modifiers: torch.Tensor) -> torch.Tensor:
        scores: torch.Tensor = self.arc_output(torch.tanh(heads + modifiers))[..., 0]
        return scores

    @torch.no_grad()
    def _all_scores(self, heads: torch.Tensor, modifiers: torch.Tensor) -> NDArray[np.float64]:
        strips = torch.split(modifiers, _WORDS_AT_ONCE, 1)
        scores = [self._arc_scores(heads[:, :, None], strip[:, None]) for strip in strips]
        return torch.cat(scores, 2).cpu().double().numpy()

    def _label_scores(self, vectors: torch.Tensor, heads: torch.Tensor) -> torch.Tensor:
        pairs = torch.cat([gather_positions(vectors, heads), vectors[:, 1:]], -1)
        scores: torch.Tensor = self.labeller(pairs)
        return scores

    def loss(self, batch: Batch, targets: Targets, epoch: int) -> torch.Tensor:
        vectors = self.encoder(batch)
        heads, modifiers = self.as_head(vectors), self.as_modifier(vectors)
        gold, known = targets.head.best, targets.head.mask
        # Cost-augmented decoding: every wrong arc gains 1, which is to say the gold arcs lose it.
        scores = self._all_scores(heads, modifiers)
        rows, words = known.cpu().numpy().nonzero()
        scores[rows, gold.cpu().numpy()[rows, words], words + 1] -= 1
        rival = _decode(scores, batch)
        gold_score = self._arc_scores(gather_positions(heads, gold), modifiers[:, 1:])
        rival_score = self._arc_scores(gather_positions(heads, rival), modifiers[:, 1:])
        margins = ((rival_score + 1 - gold_score) * (known & (rival != gold))).sum(1)

        labels, labelled = targets.label.best, targets.label.mask
        right = nn.functional.one_hot(labels[labelled], len(self.vocabulary.labels)).bool()
        return margins.relu().sum() + hinge_loss(self._label_scores(vectors, gold)[labelled], right)

    def predict(self, batch: Batch) -> list[Prediction]:
        vectors = self.encoder(batch)
        heads = _decode(self._all_scores(self.as_head(vectors), self.as_modifier(vectors)), batch)
        labels = self.mask_labels(self._label_scores(vectors, heads), heads).argmax(-1)
        rows = zip(heads.tolist(), labels.tolist(), batch.lengths, strict=True)
        return [Prediction(heads[:n], self.label_names(labels[:n])) for heads, labels, n in rows]


def _decode(scores: NDArray[np.float64], batch: Batch) -> torch.Tensor:
    pairs = zip(scores, batch.lengths, strict=True)
    return batch.pad([_core.eisner(matrix[: n + 1, : n + 1], True) for matrix, n in pairs])
