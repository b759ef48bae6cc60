"""A graph-based parser that also predicts tags and named entities, and its decoding."""

import abc
from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from pydfs import _core
from pydfs._teacher.batch import Array, Batch
from pydfs._teacher.network import IMPOSSIBLE, Network, Prediction

_MIN_SECOND_SHARE = 0.02  # A less likely second choice is not reported.


class TaggingParser(Network):
    """Vectors have the root at position 0. Scores are indexed by sentence, word and class."""

    kind = "biaffine"

    @abc.abstractmethod
    def encode(self, batch: Batch) -> torch.Tensor: ...

    @abc.abstractmethod
    def arc_scores(self, vectors: torch.Tensor, batch: Batch) -> torch.Tensor: ...

    @abc.abstractmethod
    def label_scores(self, vectors: torch.Tensor, heads: torch.Tensor) -> torch.Tensor: ...

    @abc.abstractmethod
    def tag_scores(self, vectors: torch.Tensor) -> torch.Tensor: ...

    @abc.abstractmethod
    def entity_scores(self, vectors: torch.Tensor) -> torch.Tensor: ...

    def predict(self, batch: Batch) -> list[Prediction]:
        vocabulary, vectors = self.vocabulary, self.encode(batch)
        arc_scores = self.arc_scores(vectors, batch).log_softmax(-1)
        matrices = nn.functional.pad(arc_scores, (0, 0, 1, 0)).mT.cpu().double().numpy()
        trees = [
            _core.chu_liu_edmonds(matrix[: n + 1, : n + 1], True)
            for matrix, n in zip(matrices, batch.lengths, strict=True)
        ]
        heads = batch.pad(trees)
        label_scores = self.mask_labels(self.label_scores(vectors, heads), heads)
        tag_scores = self.tag_scores(vectors)
        upos_names = ["_", *vocabulary.counts["upos"]]
        upos_of_tag = torch.tensor(vocabulary.upos_of_tag, device=batch.device)
        upos_scores = pool_scores(tag_scores, upos_of_tag, len(upos_names))
        labels, upos = label_scores.argmax(-1), upos_scores.argmax(-1)
        tags = tag_scores.masked_fill(upos_of_tag != upos[..., None], -torch.inf).argmax(-1)

        entities: list[list[str]] = [[] for _ in trees]
        if vocabulary.entities:
            rows = zip(self.entity_scores(vectors).cpu().numpy(), batch.lengths, strict=True)
            entities = [best_entities(row[:length], vocabulary.entities) for row, length in rows]
        seconds: list[list[list[str]]] = [[[] for _ in tree] for tree in trees]
        _add_second_choices(seconds, "Rival", range(vectors.shape[1]), arc_scores, heads)
        _add_second_choices(seconds, "RivalUpos", upos_names, upos_scores, upos)
        _add_second_choices(seconds, "RivalLabel", vocabulary.labels, label_scores, labels)
        label_rows, tag_rows = labels.tolist(), tags.tolist()
        return [
            Prediction(
                heads=trees[row],
                labels=self.label_names(label_rows[row][:length]),
                tags=[vocabulary.tags[tag] for tag in tag_rows[row][:length]],
                entities=entities[row],
                second_choices=seconds[row],
            )
            for row, length in enumerate(batch.lengths)
        ]


def pool_scores(scores: torch.Tensor, group_of_class: torch.Tensor, groups: int) -> torch.Tensor:
    """Return the log probability of each group of classes."""
    totals = scores.new_full((*scores.shape[:-1], groups), 1e-20)
    return totals.index_add(-1, group_of_class, scores.softmax(-1)).log()


def _add_second_choices(
    items: list[list[list[str]]],
    key: str,
    names: Sequence[object],
    scores: torch.Tensor,
    chosen: torch.Tensor,
) -> None:
    """Append KEY=NAME:PERCENT for each word, with the second choice's share of the best two."""
    second_scores, seconds = scores.scatter(-1, chosen[..., None], -torch.inf).max(-1)
    shares = (second_scores - scores.gather(-1, chosen[..., None])[..., 0]).sigmoid()
    for sentence in zip(items, seconds.tolist(), shares.tolist(), strict=True):
        for word_items, second, share in zip(*sentence, strict=False):
            if share >= _MIN_SECOND_SHARE:
                word_items.append(f"{key}={names[second]}:{100 * share:.0f}")


def dot_products(queries: torch.Tensor, keys: torch.Tensor, batch: Batch) -> torch.Tensor:
    """Score each word's heads, in float32, and rule out padding and the word itself."""
    with torch.autocast(batch.device.type, enabled=False):
        scores = queries.float() @ keys.float().transpose(1, 2)
    positions = torch.arange(keys.shape[1], device=batch.device)
    padding = positions > batch.length_column()[..., None]
    return scores.masked_fill(padding | (positions == positions[1:, None]), IMPOSSIBLE)


def best_entities(scores: Array, tags: Sequence[str]) -> list[str]:
    """Return the best IOB2 sequence in which every I- tag continues an entity of its type."""
    follows = np.array([[b[0] != "I" or a[1:] == b[1:] for b in tags] for a in tags])
    barred = np.where(follows, 0, -np.inf)
    totals, back = np.where([tag[0] != "I" for tag in tags], scores[0], -np.inf), []
    for word_scores in scores[1:]:
        candidates = totals[:, None] + barred
        back.append(candidates.argmax(0))
        totals = candidates.max(0) + word_scores
    path = [int(totals.argmax())]
    for previous in reversed(back):
        path.append(int(previous[path[-1]]))
    return [tags[tag] for tag in reversed(path)]
