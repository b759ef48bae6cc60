"""Kiperwasser and Goldberg's (2016) first-order graph-based parser."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from pydfs import decode
from pydfs._neural.data import NO_TARGET, Batch, Vocabulary
from pydfs._neural.encoders import pick, tagged_bilstm
from pydfs._neural.network import Network, Prediction, hinge, mlp

_HIDDEN = 100
_WORDS_AT_ONCE = 64  # The hidden layer has a vector for every arc, so long sentences go in strips.


class GraphParser(Network):
    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__(vocabulary)
        self.encoder = tagged_bilstm(vocabulary)
        self.as_head = nn.Linear(self.encoder.width, _HIDDEN)
        self.as_modifier = nn.Linear(self.encoder.width, _HIDDEN, bias=False)
        self.arc_output = nn.Linear(_HIDDEN, 1, bias=False)
        self.labeller = mlp(2 * self.encoder.width, _HIDDEN, len(vocabulary.labels))

    def _arc_scores(self, heads: torch.Tensor, modifiers: torch.Tensor) -> torch.Tensor:
        scores: torch.Tensor = self.arc_output(torch.tanh(heads + modifiers))[..., 0]
        return scores

    @torch.no_grad()
    def _all_scores(self, heads: torch.Tensor, modifiers: torch.Tensor) -> NDArray[np.float32]:
        strips = torch.split(modifiers, _WORDS_AT_ONCE, 1)
        scores = [self._arc_scores(heads[:, :, None], strip[:, None]) for strip in strips]
        return torch.cat(scores, 2).cpu().numpy()

    def _label_scores(self, vectors: torch.Tensor, heads: torch.Tensor) -> torch.Tensor:
        scores: torch.Tensor = self.labeller(torch.cat([pick(vectors, heads), vectors[:, 1:]], -1))
        return scores

    def loss(self, batch: Batch, first_pass: bool) -> torch.Tensor:
        vectors = self.encoder(batch)
        heads, modifiers = self.as_head(vectors), self.as_modifier(vectors)
        gold = batch.heads()
        known = gold != NO_TARGET
        gold = gold.clamp(min=0)
        # Cost-augmented decoding: every wrong arc gains 1, which is to say the gold arcs lose it.
        scores = self._all_scores(heads, modifiers)
        rows, words = known.cpu().numpy().nonzero()
        scores[rows, gold.cpu().numpy()[rows, words], words + 1] -= 1
        rival = _decode(scores, batch)
        gold_score, rival_score = (
            self._arc_scores(pick(heads, tree), modifiers[:, 1:]) for tree in (gold, rival)
        )
        margins = ((rival_score + 1 - gold_score) * (known & (rival != gold))).sum(1)

        labels = batch.labels()
        labelled = labels != NO_TARGET
        right = nn.functional.one_hot(labels[labelled], len(self.vocabulary.labels)).bool()
        return margins.relu().sum() + hinge(self._label_scores(vectors, gold)[labelled], right)

    def predict(self, batch: Batch) -> list[Prediction]:
        vectors = self.encoder(batch)
        heads = _decode(self._all_scores(self.as_head(vectors), self.as_modifier(vectors)), batch)
        labels = self.best_labels(self._label_scores(vectors, heads), heads)
        rows = zip(heads.tolist(), labels, batch.lengths, strict=True)
        return [Prediction(heads[:n], labels[:n]) for heads, labels, n in rows]


def _decode(scores: NDArray[np.float32], batch: Batch) -> torch.Tensor:
    pairs = zip(scores, batch.lengths, strict=True)
    return batch.pad([decode.eisner(matrix[: n + 1, : n + 1]) for matrix, n in pairs], 0)
