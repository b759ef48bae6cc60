"""The student: each layer adds to a vector for each word, from which all else is read.

The first layer runs on every word. A later one runs only on the words still in doubt and on their
candidate heads, as if the rest were not there. Training settles words at random margins, so that
the network suits any.
"""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import nn

from pydfs._student.batches import Batch
from pydfs._student.course import Course
from pydfs._student.layers import STREAM, BiLstm, Linear, Weights, rounded

_LENGTH_BINS = (1, 2, 3, 4, 6, 10)  # the longest arc of each; one more bin takes the rest
_SIDE_BINS = len(_LENGTH_BINS) + 1
_ROOT_BIN = 2 * _SIDE_BINS
_BINS = _ROOT_BIN + 1
_BARRED = -1e4
_EARLY_WEIGHT, _FULL_TAG_WEIGHT, _ENTITY_WEIGHT = 0.35, 0.5, 0.7


@dataclasses.dataclass(frozen=True)
class Shape:
    """Widths. A word's vector is its query as a modifier, a middle part, and its key as a head."""

    row: int = 64
    vector: int = 160
    key: int = 48
    layers: tuple[int, ...] = (64, 96, 64)
    label: int = 64
    entity: int = 32


class Exit(NamedTuple):
    """What is known after a layer, by sentence and word."""

    live: torch.Tensor  # whether the layer ran on the word
    vectors: torch.Tensor
    arcs: torch.Tensor  # by head, from the root
    in_play: torch.Tensor  # the arcs that had not lost before this layer
    coarse: torch.Tensor


class Student(nn.Module):
    def __init__(self, shape: Shape, course: Course, dropout: float = 0) -> None:
        super().__init__()
        self.shape = shape
        labels, entities = course.outputs.tolist()
        self.rows = Weights(len(course.keys) + 1, shape.row, STREAM, gain=0.6, largest=127)
        self.start = Linear(shape.row, shape.vector, 64)
        first, *later = shape.layers
        self.layers = nn.ModuleList(
            [BiLstm(shape.row, first, 64), *(BiLstm(shape.vector, width, 128) for width in later)]
        )
        self.exits = nn.ModuleList(Linear(2 * width, shape.vector, 32) for width in shape.layers)
        self.word = Linear(shape.vector, _BINS + int(course.menu_of_tag.max()) + 1, 64)
        self.full_tags = Linear(shape.vector, len(course.menu_of_tag), 64)
        self.root = Weights(1, shape.vector, STREAM, largest=127)
        self.pair = Linear(2 * (shape.vector - shape.key), shape.label, 128, gain=1)
        self.pair_bins = Weights(_BINS, shape.label, STREAM, largest=127)
        self.labels = Linear(shape.label, labels, 32)
        self.entity_layer = BiLstm(shape.vector, shape.entity, 128) if entities else None
        self.entities = Linear(2 * shape.entity, entities, 8, gain=2) if entities else None
        self.dropout = nn.Dropout(dropout)
        self.register_buffer("menu_of_tag", torch.tensor(course.menu_of_tag), persistent=False)
        self._bins: dict[int, torch.Tensor] = {}

    def bins(self, words: int) -> torch.Tensor:
        """By word and head: a bin for the arc's side and length."""
        if words not in self._bins:
            offsets = torch.arange(words + 1) - torch.arange(1, words + 1)[:, None]
            bins = torch.bucketize(offsets.abs(), torch.tensor(_LENGTH_BINS))
            bins += _SIDE_BINS * (offsets > 0)
            bins[:, 0] = _ROOT_BIN
            self._bins[words] = bins.to(self.rows.values.device)
        return self._bins[words]

    def forward(self, batch: Batch, margins: torch.Tensor) -> Iterator[Exit]:
        """``margins`` is by later layer, then arcs and tags, then sentence."""
        present, words = batch.present, batch.present.shape[1]
        rows = nn.functional.embedding(batch.rows, self.rows(), padding_idx=0)
        rows = self.dropout(rounded((rows * (batch.rows > 0)[..., None]).sum(-2), STREAM))
        vectors = rounded(self.start(rows), STREAM)
        allowed = nn.functional.pad(present, (1, 0), value=True)[:, None] & present[..., None]
        allowed &= ~torch.eye(words + 1, dtype=torch.bool, device=present.device)[1:]
        live, in_play = present, allowed
        for number, (layer, exit_) in enumerate(zip(self.layers, self.exits, strict=True)):
            if number == 0:
                states = layer(rows, present)
            else:
                packed, order = live.byte().sort(dim=1, descending=True, stable=True)
                order = order[..., None]
                states = layer(self.dropout(vectors.take_along_dim(order, 1)), packed.bool())
                states = torch.zeros_like(states).scatter(1, order.expand_as(states), states)
            vectors = rounded(vectors + exit_(self.dropout(states)) * live[..., None], STREAM)
            own = self.word(vectors)
            arcs = self._arcs(vectors, own).masked_fill(~allowed, _BARRED)
            found = Exit(live, vectors, arcs, in_play, own[..., _BINS:])
            yield found
            if number < len(margins):
                live, in_play = _settle(found, *margins[number])

    def _arcs(self, vectors: torch.Tensor, own: torch.Tensor) -> torch.Tensor:
        key = self.shape.key
        # A key stands in for a row of weights, so it loses its lowest bit.
        keys = rounded(vectors[..., -key:] - 0.5 / STREAM, STREAM // 2, -64, 63)
        products = vectors[..., :key] @ nn.functional.pad(keys / 2, (0, 0, 1, 0)).transpose(1, 2)
        return products + own.gather(2, self.bins(vectors.shape[1]).expand_as(products))

    def label_scores(self, vectors: torch.Tensor, heads: torch.Tensor) -> torch.Tensor:
        key, words = self.shape.key, vectors.shape[1]
        above = torch.cat([self.root().expand(len(vectors), 1, -1), vectors], 1)
        above = above[..., key:].take_along_dim(heads[..., None], 1)
        bins = self.bins(words)[torch.arange(words, device=heads.device), heads]
        pair = self.pair(torch.cat([vectors[..., :-key], above], -1))
        pair = pair + nn.functional.embedding(bins, self.pair_bins())
        scores: torch.Tensor = self.labels(rounded(pair, STREAM, 0))
        return scores

    def full_tag_scores(self, vectors: torch.Tensor, coarse: torch.Tensor) -> torch.Tensor:
        scores: torch.Tensor = self.full_tags(vectors)
        return scores.masked_fill(self.get_buffer("menu_of_tag") != coarse[..., None], _BARRED)

    def entity_scores(self, vectors: torch.Tensor, present: torch.Tensor) -> torch.Tensor:
        assert self.entities and self.entity_layer
        scores: torch.Tensor = self.entities(self.entity_layer(self.dropout(vectors), present))
        return scores

    def loss(self, batch: Batch) -> torch.Tensor:
        """Summed over the words. One that a layer skips keeps the loss that it had."""
        columns = batch.columns
        targets = {
            name: (columns[name], columns[f"rival_{name}"], columns[f"rival_{name}_percent"])
            for name in ("head", "coarse", "label")
        }
        heads = columns["head"].clamp(min=0)
        losses: list[torch.Tensor] = []
        arcs = torch.zeros((), device=heads.device)
        for found in self(batch, _random_margins(len(self.layers) - 1, heads)):
            arcs = torch.where(found.live, _surprise(found.arcs, *targets["head"]), arcs)
            coarse = _surprise(found.coarse, *targets["coarse"])
            labels = _surprise(self.label_scores(found.vectors, heads), *targets["label"])
            losses.append((arcs + coarse + labels).sum())
        full = _surprise(self.full_tag_scores(found.vectors, columns["coarse"]), columns["full"])
        total = _EARLY_WEIGHT * sum(losses[:-1]) + losses[-1] + _FULL_TAG_WEIGHT * full.sum()
        if self.entities:
            scores = self.entity_scores(found.vectors, batch.present)
            total = total + _ENTITY_WEIGHT * _surprise(scores, columns["entity"]).sum()
        return total


@torch.no_grad()
def _settle(
    found: Exit, margin: torch.Tensor, tag_margin: torch.Tensor
) -> tuple[torch.Tensor, torch.Tensor]:
    """The words that the next layer runs on, and the arcs that it scores."""
    scores = found.arcs.masked_fill(~found.in_play, 2 * _BARRED)
    in_play = found.in_play & (scores >= scores.amax(-1, keepdim=True) - margin[:, None, None])
    is_open = in_play.sum(-1) > 1
    in_play &= is_open[..., None]
    close = found.coarse > found.coarse.amax(-1, keepdim=True) - tag_margin[:, None, None]
    return is_open | in_play.any(1)[:, 1:] | (found.live & (close.sum(-1) > 1)), in_play


def _random_margins(layers: int, like: torch.Tensor) -> torch.Tensor:
    """From eager to careful, in nats; a few sentences settle nothing."""
    draws = torch.rand(layers + 1, 2, len(like), device=like.device)
    first = torch.where(draws[0, 0] < 0.12, 1000, 5.5 * draws[0, 1] + 0.7)
    shrinking = 0.45 + 0.55 * draws[1:, 0]
    shrinking[:1] = 1
    arcs = first * shrinking.cumprod(0)
    return torch.stack([arcs, arcs * (0.3 + 0.7 * draws[1:, 1])], 1)


def _surprise(scores: torch.Tensor, target: torch.Tensor, *rival: torch.Tensor) -> torch.Tensor:
    """Cross-entropy with the target, which may share its probability with a rival."""
    odds = scores.log_softmax(-1)

    def at(choice: torch.Tensor) -> torch.Tensor:
        return odds.gather(-1, choice.clamp(min=0)[..., None])[..., 0]

    found = at(target).lerp(at(rival[0]), rival[1] / 100) if rival else at(target)
    return -found * (target >= 0)


def fixed_margins(margins: Sequence[tuple[float, float]], batch: Batch) -> torch.Tensor:
    """The same margins, for arcs and for tags, in every sentence."""
    pairs = torch.tensor(margins, device=batch.rows.device).reshape(-1, 2, 1)
    return pairs.expand(-1, -1, len(batch.rows))
