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

from pydfs._student.arithmetic import rounded
from pydfs._student.batches import Batch
from pydfs._student.course import Course
from pydfs._student.layers import STREAM, BiLstm, Dropout, Linear, Weights
from pydfs._student.rows import Rows

_LENGTH_BINS = (1, 2, 3, 4, 6, 10)  # the longest arc of each; one more bin takes the rest
_SIDE_BINS = len(_LENGTH_BINS) + 1
_ROOT_BIN = 2 * _SIDE_BINS
ARC_BINS = _ROOT_BIN + 1
_BARRED = -1e4
_EARLY_WEIGHT, _FULL_TAG_WEIGHT, _ENTITY_WEIGHT = 0.35, 0.5, 1.0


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
    vectors: torch.Tensor  # a row for each word, the sentences end to end
    arcs: torch.Tensor  # by head, from the root
    in_play: torch.Tensor  # the arcs that had not lost before this layer
    coarse: torch.Tensor


class Student(nn.Module):
    def __init__(self, shape: Shape, course: Course, dropout: float = 0) -> None:
        super().__init__()
        self.shape = shape
        labels, entities = course.outputs.tolist()
        self.rows = Rows(course, shape.row)
        self.start = Linear(shape.row, shape.vector, 64)
        first, *later = shape.layers
        self.layers = nn.ModuleList(
            [BiLstm(shape.row, first, 64), *(BiLstm(shape.vector, width, 128) for width in later)]
        )
        self.exits = nn.ModuleList(Linear(2 * width, shape.vector, 32) for width in shape.layers)
        self.word = Linear(shape.vector, ARC_BINS + int(course.menu_of_tag.max()) + 1, 64)
        self.full_tags = Linear(shape.vector, len(course.menu_of_tag), 64)
        self.root = Weights(1, shape.vector, STREAM, largest=127)
        self.pair = Linear(2 * (shape.vector - shape.key), shape.label, 128, gain=1)
        self.pair_bins = Weights(ARC_BINS, shape.label, STREAM, largest=127)
        self.labels = Linear(shape.label, labels, 32)
        self.entity_layer = BiLstm(shape.vector, shape.entity, 128) if entities else None
        self.entities = Linear(2 * shape.entity, entities, 8, gain=2) if entities else None
        self.dropout = Dropout(dropout)
        menus = torch.tensor(course.menu_of_tag)
        off_menu = (menus != torch.arange(int(menus.max()) + 1)[:, None]) * _BARRED
        self.register_buffer("off_menu", off_menu, persistent=False)
        self._bins: dict[int, torch.Tensor] = {}

    def bins(self, words: int) -> torch.Tensor:
        """By word and head: a bin for the arc's side and length."""
        if words not in self._bins:
            offsets = torch.arange(words + 1) - torch.arange(1, words + 1)[:, None]
            bins = torch.bucketize(offsets.abs(), torch.tensor(_LENGTH_BINS))
            bins += _SIDE_BINS * (offsets > 0)
            bins[:, 0] = _ROOT_BIN
            self._bins[words] = bins.to(self.rows.own.device)
        return self._bins[words]

    def forward(self, batch: Batch, margins: torch.Tensor) -> Iterator[Exit]:
        """``margins`` is by later layer, then arcs and tags, then sentence."""
        present, words = batch.present, batch.present.shape[1]
        rows = self.dropout(rounded(self.rows(batch.rows.flatten(0, 1)), STREAM))
        vectors = rounded(self.start(rows), STREAM)
        allowed = nn.functional.pad(present, (1, 0), value=True)[:, None] & present[..., None]
        allowed &= ~torch.eye(words + 1, dtype=torch.bool, device=present.device)[1:]
        live, in_play, barred = present, allowed, ~allowed * _BARRED
        for number, (layer, exit_) in enumerate(zip(self.layers, self.exits, strict=True)):
            chosen = live.flatten().nonzero()[:, 0]
            inputs = vectors.index_select(0, chosen)
            read = self.dropout(inputs) if number else rows.index_select(0, chosen)
            added = exit_(self.dropout(layer(read, live.sum(1))))
            vectors = vectors.index_copy(0, chosen, rounded(inputs + added, STREAM))
            own = self.word(vectors).unflatten(0, present.shape)
            arcs = self._arcs(torch.unflatten(vectors, 0, present.shape), own) + barred
            found = Exit(live, vectors, arcs, in_play, own[..., ARC_BINS:])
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
        key, (sentences, words) = self.shape.key, heads.shape
        firsts = words * torch.arange(sentences, device=heads.device)[:, None]
        above = torch.cat([self.root()[:, key:], vectors[:, key:]])
        above = above.index_select(0, ((heads + firsts) * (heads > 0)).flatten())
        bins = self.bins(words)[torch.arange(words, device=heads.device), heads]
        pair = self.pair(torch.cat([vectors[:, :-key], above], -1))
        pair = pair + self.pair_bins().index_select(0, bins.flatten())
        scores: torch.Tensor = self.labels(rounded(pair, STREAM, 0))
        return torch.unflatten(scores, 0, heads.shape)

    def full_tag_scores(self, vectors: torch.Tensor, coarse: torch.Tensor) -> torch.Tensor:
        scores: torch.Tensor = self.full_tags(vectors)
        return scores + self.get_buffer("off_menu").index_select(0, coarse)

    def entity_scores(self, vectors: torch.Tensor, chosen: torch.Tensor) -> torch.Tensor:
        """A row for each chosen word."""
        assert self.entities and self.entity_layer
        inputs = self.dropout(vectors.index_select(0, chosen.flatten().nonzero()[:, 0]))
        scores: torch.Tensor = self.entities(self.entity_layer(inputs, chosen.sum(1)))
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
        total = _EARLY_WEIGHT * sum(losses[:-1]) + losses[-1]
        tagged = (columns["full"].flatten() >= 0).nonzero()[:, 0]
        coarse, full = (columns[name].flatten()[tagged] for name in ("coarse", "full"))
        scores = self.full_tag_scores(found.vectors.index_select(0, tagged), coarse)
        total = total + _FULL_TAG_WEIGHT * _surprise(scores, full).sum()
        if self.entities:
            named = columns["entity"] >= 0
            scores = self.entity_scores(found.vectors, named)
            total = total + _ENTITY_WEIGHT * _surprise(scores, columns["entity"][named]).sum()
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
    if not rival:
        return -odds.gather(-1, target.clamp(min=0)[..., None])[..., 0] * (target >= 0)
    both = odds.gather(-1, torch.stack([target.clamp(min=0), rival[0].clamp(min=0)], -1))
    shares = torch.stack([rival[1] - 100, -rival[1]], -1) * (target >= 0)[..., None] / 100
    return (both * shares).sum(-1)


def fixed_margins(margins: Sequence[tuple[float, float]], batch: Batch) -> torch.Tensor:
    """The same margins, for arcs and for tags, in every sentence."""
    pairs = torch.tensor(margins, device=batch.rows.device).reshape(-1, 2, 1)
    return pairs.expand(-1, -1, len(batch.rows))
