"""The student's network. Each layer adds to a vector for each word, which the outputs read.

The first layer runs on every word. A later one runs only on the words still in doubt and on their
candidate heads, as if the rest were not there. Training settles words at random margins, so that
one network suits any `--max-loss`.
"""

import dataclasses
import functools
from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import nn

from pydfs._teacher.network import IMPOSSIBLE
from pydfs._teacher.vocabulary import Vocabulary
from pydfs._train.data import EncodedBatch, soft_cross_entropy
from pydfs._train.student.embeddings import Embeddings
from pydfs._train.student.lstm import BiLstm
from pydfs._train.student.morphology import Morphology
from pydfs._train.student.quantization import (
    STATE_SCALE,
    VECTOR_SCALE,
    QuantizedLinear,
    QuantizedMatrix,
    fake_quantize,
)

_LENGTH_BINS = (1, 2, 3, 4, 6, 10)  # The longest arc of each bin. One more bin takes the rest.
_SIDE_BINS = len(_LENGTH_BINS) + 1
_ROOT_BIN = 2 * _SIDE_BINS
ARC_BINS = _ROOT_BIN + 1
_EARLY_EXIT_WEIGHT, _FULL_TAG_WEIGHT = 0.35, 0.5
_NOISE_SIZE = 1 << 21


@dataclasses.dataclass(frozen=True)
class Shape:
    """Widths. A word's vector is its query as a dependent, a middle part, and its key as a head."""

    embedding: int = 64
    vector: int = 160
    key: int = 48
    label: int = 64
    entity: int = 32
    layers: tuple[int, ...] = (64, 96, 64)


class LayerOutput(NamedTuple):
    """Each tensor is indexed by sentence and word."""

    active: torch.Tensor  # Whether the layer ran on the word.
    vectors: torch.Tensor
    arcs: torch.Tensor  # The score of each head, starting with the root.
    candidates: torch.Tensor  # The heads that no earlier layer has ruled out.
    coarse_tags: torch.Tensor


class _Dropout(nn.Module):
    """Cuts its masks from one long random vector, as drawing them would take a third of a step."""

    def __init__(self, share: float) -> None:
        super().__init__()
        self.noise: torch.Tensor = nn.Buffer((torch.rand(_NOISE_SIZE) >= share) / (1 - share))

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        if not self.training:
            return values
        while len(self.noise) < _NOISE_SIZE + values.numel():
            self.noise = self.noise.repeat(2)
        start = int(torch.randint(_NOISE_SIZE, ()))
        return values * self.noise[start : start + values.numel()].view_as(values)


class Student(nn.Module):
    """The modules have the names of their arrays in a model file."""

    def __init__(
        self, shape: Shape, vocabulary: Vocabulary, embeddings: Embeddings, dropout: float
    ) -> None:
        super().__init__()
        self.shape, self.vocabulary, self.embeddings = shape, vocabulary, embeddings
        self.dropout = _Dropout(dropout)
        self.start = QuantizedLinear(shape.embedding, shape.vector, 64)
        self.layers = nn.ModuleList([BiLstm(shape.embedding, shape.layers[0], 64)])
        self.layers.extend(BiLstm(shape.vector, width) for width in shape.layers[1:])
        self.exits = nn.ModuleList(
            QuantizedLinear(2 * width, shape.vector, 32, input_scale=STATE_SCALE)
            for width in shape.layers
        )
        self.word = QuantizedLinear(shape.vector, ARC_BINS + len(vocabulary.coarse_tags), 64)
        self.morphology = Morphology(vocabulary, shape.vector)
        self.root = QuantizedMatrix(shape.vector, 1, VECTOR_SCALE, limit=127)
        self.pair = QuantizedLinear(2 * (shape.vector - shape.key), shape.label, 128, gain=1)
        self.pair_bins = QuantizedMatrix(shape.label, ARC_BINS, VECTOR_SCALE, limit=127)
        self.labels = QuantizedLinear(shape.label, len(vocabulary.labels), 32)
        self.entities = nn.ModuleDict()
        if vocabulary.entities:
            self.entities["layer"] = BiLstm(shape.vector, shape.entity)
            self.entities["output"] = QuantizedLinear(
                2 * shape.entity, len(vocabulary.entities), 8, gain=2, input_scale=STATE_SCALE
            )

    def forward(self, batch: EncodedBatch, margins: torch.Tensor) -> Iterator[LayerOutput]:
        """``margins`` is indexed by later layer, then by arcs or tags, and then by sentence."""
        present, length = batch.present, batch.present.shape[1]
        embedded = self.dropout(fake_quantize(self.embeddings(batch)))
        vectors = fake_quantize(self.start(embedded))
        allowed = nn.functional.pad(present, (1, 0), value=True)[:, None] & present[..., None]
        allowed &= ~torch.eye(length + 1, dtype=torch.bool, device=present.device)[1:]
        active, candidates, penalties = present, allowed, ~allowed * IMPOSSIBLE
        for number, (layer, exit_) in enumerate(zip(self.layers, self.exits, strict=True)):
            chosen = active.flatten().nonzero()[:, 0]
            before = vectors.index_select(0, chosen)
            inputs = self.dropout(before) if number else embedded.index_select(0, chosen)
            added = exit_(self.dropout(layer(inputs, active.sum(1))))
            vectors = vectors.index_copy(0, chosen, fake_quantize(before + added))
            by_sentence = vectors.view(*present.shape, -1)
            scores = self.word(by_sentence)
            arcs = self._arc_scores(by_sentence, scores) + penalties
            output = LayerOutput(active, by_sentence, arcs, candidates, scores[..., ARC_BINS:])
            yield output
            if number < len(margins):
                active, candidates = _settle(output, *margins[number])

    def _arc_scores(self, vectors: torch.Tensor, bin_scores: torch.Tensor) -> torch.Tensor:
        key = self.shape.key
        # The parser multiplies by keys as it does by weights, so each loses its lowest bit.
        keys = fake_quantize(vectors[..., -key:] - 0.5 / VECTOR_SCALE, VECTOR_SCALE // 2, -64, 63)
        products = vectors[..., :key] @ nn.functional.pad(keys / 2, (0, 0, 1, 0)).mT
        bins = _arc_bins(vectors.shape[1], vectors.device)
        return products + bin_scores.gather(2, bins.expand_as(products))

    def label_scores(self, vectors: torch.Tensor, heads: torch.Tensor) -> torch.Tensor:
        key, (sentences, length) = self.shape.key, heads.shape
        firsts = length * torch.arange(sentences, device=heads.device)[:, None]
        as_head = torch.cat([self.root.quantized(), vectors.flatten(0, 1)])[:, key:]
        head_vectors = nn.functional.embedding((heads + firsts) * (heads > 0), as_head)
        bins = _arc_bins(length, heads.device)[torch.arange(length, device=heads.device), heads]
        pair = self.pair(torch.cat([vectors[..., :-key], head_vectors], -1))
        pair = pair + nn.functional.embedding(bins, self.pair_bins.quantized())
        scores: torch.Tensor = self.labels(fake_quantize(pair, low=0))
        return scores

    def loss(self, batch: EncodedBatch) -> torch.Tensor:
        """Sum the loss over the words. A word that a layer skips keeps the loss that it had."""
        targets, device = batch.targets, batch.present.device
        margins = _random_margins(len(self.layers) - 1, len(batch.present)).to(device)
        losses: list[torch.Tensor] = []
        arcs = torch.zeros((), device=device)
        for output in self(batch, margins):
            arcs = torch.where(output.active, soft_cross_entropy(output.arcs, targets.head), arcs)
            tags = soft_cross_entropy(output.coarse_tags, targets.coarse_tag)
            label_scores = self.label_scores(output.vectors, targets.head.best)
            losses.append((arcs + tags + soft_cross_entropy(label_scores, targets.label)).sum())
        total = _EARLY_EXIT_WEIGHT * sum(losses[:-1]) + losses[-1]
        tag_scores = self.morphology(output.vectors, targets.coarse_tag.best)
        total += _FULL_TAG_WEIGHT * soft_cross_entropy(tag_scores, targets.full_tag).sum()
        if self.entities:
            words = batch.present & targets.entity.mask.any(1, keepdim=True)
            states = self.entities["layer"](self.dropout(output.vectors[words]), words.sum(1))
            entity_scores = self.entities["output"](states)
            total += soft_cross_entropy(entity_scores, targets.entity.select(words)).sum()
        return total


@functools.lru_cache(128)
def _arc_bins(length: int, device: torch.device) -> torch.Tensor:
    """For each word and head, return the bin for the arc's direction and length."""
    offsets = torch.arange(length + 1) - torch.arange(1, length + 1)[:, None]
    bins = torch.bucketize(offsets.abs(), torch.tensor(_LENGTH_BINS)) + _SIDE_BINS * (offsets > 0)
    bins[:, 0] = _ROOT_BIN
    return bins.to(device)


@torch.no_grad()
def _settle(
    output: LayerOutput, arc_margin: torch.Tensor, tag_margin: torch.Tensor
) -> tuple[torch.Tensor, torch.Tensor]:
    """Return the words that the next layer runs on, and the candidate heads that it scores."""
    scores, tags = output.arcs.masked_fill(~output.candidates, 2 * IMPOSSIBLE), output.coarse_tags
    close_heads = scores >= scores.amax(-1, keepdim=True) - arc_margin[:, None, None]
    head_in_doubt = (output.candidates & close_heads).sum(-1) > 1
    candidates = output.candidates & close_heads & head_in_doubt[..., None]
    close_tags = tags > tags.amax(-1, keepdim=True) - tag_margin[:, None, None]
    tag_in_doubt = output.active & (close_tags.sum(-1) > 1)
    return head_in_doubt | candidates.any(1)[:, 1:] | tag_in_doubt, candidates


def _random_margins(layers: int, sentences: int) -> torch.Tensor:
    """Margins, in nats, run from aggressive to conservative. A few sentences settle nothing."""
    draws = torch.rand(layers + 1, 2, sentences)
    first = torch.where(draws[0, 0] < 0.12, 1000, 5.5 * draws[0, 1] + 0.7)
    shrinking = 0.45 + 0.55 * draws[1:, 0]
    shrinking[:1] = 1
    arcs = first * shrinking.cumprod(0)
    return torch.stack([arcs, arcs * (0.3 + 0.7 * draws[1:, 1])], 1)
