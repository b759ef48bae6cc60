"""A biaffine parser over an adapted encoder, for one treebank or for many."""

import contextlib
import dataclasses
import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import nn

from pydfs._teacher.adapted_encoder import AdaptedEncoder
from pydfs._teacher.attributes import OUTPUTS, ClassScorer, choose_attributes
from pydfs._teacher.batch import Batch
from pydfs._teacher.devices import has_bfloat16
from pydfs._teacher.encoders import gather_positions, run_both_ways
from pydfs._teacher.tagging import TaggingParser, dot_products
from pydfs._teacher.vocabulary import Vocabulary, numbered, word_shape

_WORD_WIDTH, _LSTM_WIDTH, _ARC_WIDTH, _LABEL_WIDTH, _TAG_WIDTH = 384, 128, 256, 192, 192
_WIDTH = _WORD_WIDTH + 2 * _LSTM_WIDTH
_DROPOUT = 0.1
_SHAPES = numbered(["a", "Aa", "A", "AA", "aA"])
# Arcs are grouped by direction, and by the first of these lengths that they do not exceed.
_LENGTHS = (1, 2, 3, 4, 5, 7, 10, 15, 22, 35)
_DISTANCES = 2 * (len(_LENGTHS) + 1) + 1  # The last is for arcs from the root.


@dataclasses.dataclass(frozen=True)
class Outputs:
    """What a network can predict. The first treebank is the default."""

    treebanks: dict[str, Vocabulary]
    attributes: dict[str, list[str]]  # The attributes of labels, of tags and of entities.

    @classmethod
    def of(
        cls, treebanks: dict[str, Vocabulary], known: Mapping[str, Sequence[str]] | None = None
    ) -> "Outputs":
        attributes = {
            output: choose_attributes(treebanks.values(), output, known[output] if known else ())
            for output in OUTPUTS
        }
        return cls(treebanks, attributes)


def _layer(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, outputs), nn.GELU())


def _zeros(*shape: int) -> nn.Parameter:
    return nn.Parameter(torch.zeros(shape))


class AdaptedParser(TaggingParser):
    """It is told which treebank it reads, since treebanks differ in their conventions."""

    def __init__(self, outputs: Outputs, encoder: AdaptedEncoder) -> None:
        self.treebank = next(iter(outputs.treebanks))
        super().__init__(outputs.treebanks[self.treebank])
        self.outputs, self.encoder, self.subwords = outputs, encoder, encoder.subwords
        self.treebank_ids = numbered(outputs.treebanks)
        self._scorers: dict[tuple[str, str], ClassScorer] = {}
        encoder.add_adapters()
        # One treebank's vector for the encoder would only repeat a bias.
        self.conditions = _zeros(len(outputs.treebanks), encoder.width)
        self.treebank_vectors = _zeros(len(outputs.treebanks), _WORD_WIDTH)
        # Many encoders are uncased, and case is the best clue to a proper noun.
        self.shapes = _zeros(len(_SHAPES), _WORD_WIDTH)
        self.centre, self.scale = (nn.Buffer(torch.full((encoder.width,), x)) for x in (0.0, 1.0))
        self.words = nn.Linear(2 * encoder.width, _WORD_WIDTH)
        self.root = nn.Parameter(torch.randn(_WORD_WIDTH) * 0.5)
        self.forwards, self.backwards = (
            nn.LSTM(_WORD_WIDTH, _LSTM_WIDTH, batch_first=True) for _ in range(2)
        )
        self.dropout = nn.Dropout(_DROPOUT)
        self.arc_head, self.arc_modifier = (_layer(_WIDTH, _ARC_WIDTH) for _ in range(2))
        self.biaffine = nn.Linear(_ARC_WIDTH, _ARC_WIDTH)
        self.distances = nn.Linear(_ARC_WIDTH, _DISTANCES)
        self.label_head, self.label_modifier = (_layer(_WIDTH, _LABEL_WIDTH) for _ in range(2))
        self.label_distances = _zeros(_DISTANCES, _LABEL_WIDTH)
        self.label_hidden = nn.Linear(3 * _LABEL_WIDTH, _LABEL_WIDTH)
        self.tag_hidden, self.entity_hidden = (_layer(_WIDTH, _TAG_WIDTH) for _ in range(2))
        self.attributes = nn.ParameterDict(
            {output: _zeros(len(outputs.attributes[output]), _TAG_WIDTH) for output in OUTPUTS}
        )

    def use(self, treebank: str) -> None:
        """Read later sentences as this treebank's."""
        self.treebank, self.vocabulary = treebank, self.outputs.treebanks[treebank]

    @torch.no_grad()
    def add_treebank(self, name: str, vocabulary: Vocabulary, like: str | None) -> None:
        """Make a new treebank the default. It starts as ``like``, or as the mean of them all."""

        def with_first_row(table: torch.Tensor) -> nn.Parameter:
            row = table[self.treebank_ids[like]] if like else table.mean(0)
            return nn.Parameter(torch.cat([row[None], table]))

        self.conditions = with_first_row(self.conditions)
        self.treebank_vectors = with_first_row(self.treebank_vectors)
        attributes = Outputs.of({name: vocabulary}, self.outputs.attributes).attributes
        for output, table in list(self.attributes.items()):
            added = len(attributes[output]) - len(table)
            self.attributes[output] = nn.Parameter(nn.functional.pad(table, (0, 0, 0, added)))
        self.outputs = Outputs({name: vocabulary} | self.outputs.treebanks, attributes)
        self.treebank_ids = numbered(self.outputs.treebanks)
        self.use(name)

    def weights(self) -> dict[str, torch.Tensor]:
        """The encoder's frozen weights are left out."""
        trained = {name for name, weight in self.named_parameters() if weight.requires_grad}
        return {
            name: weight
            for name, weight in self.state_dict().items()
            if name in trained or name.rpartition(".")[2] in ("centre", "scale")
        }

    def mixed_precision(self) -> contextlib.AbstractContextManager[Any]:
        """A CPU is faster in int8, which the encoder uses by itself."""
        if self.device.type != "cpu" and has_bfloat16(self.device):
            return torch.autocast(self.device.type, torch.bfloat16)
        return contextlib.nullcontext()

    @torch.no_grad()
    def calibrate(self, sentences: Sequence[Sequence[str]]) -> None:
        """Measure the encoder's channels on a sample of sentences, before any training."""
        split = self.encoder.subwords.split
        subwords = [[subword for form in forms for subword in split(form)] for forms in sentences]
        self.encoder.calibrate(subwords)
        outputs = (self.encoder([sentence]) for sentence in subwords)
        states = torch.cat([table[places[0]] for table, places in outputs])
        self.centre.copy_(states.mean(0))
        self.scale.copy_(states.std(0, correction=0).clamp(min=1e-3))

    def encode(self, batch: Batch) -> torch.Tensor:
        """A word is read from its first and its last subword."""
        split = self.encoder.subwords.split
        pieces = [[split(word.form) for word in words] for words in batch.sentences]
        treebanks = list(batch.treebanks) or [self.treebank_ids[self.treebank]] * len(pieces)
        conditions = self.conditions[treebanks] if len(self.conditions) > 1 else None
        table, places = self.encoder([list(itertools.chain(*p)) for p in pieces], conditions)
        edges = []
        for words, row in zip(pieces, places, strict=True):
            spans = itertools.pairwise(itertools.accumulate(map(len, words), initial=0))
            edges.append([row[at] for start, end in spans for at in (start, end - 1)])
        states = nn.functional.embedding(batch.pad(edges), (table - self.centre) / self.scale)
        shapes = [[_SHAPES[word_shape(word.form)] for word in words] for words in batch.sentences]
        words = self.words(states.reshape(len(pieces), -1, self.words.in_features))
        words = words + nn.functional.embedding(batch.pad(shapes), self.shapes)
        vectors = torch.cat([self.root.expand(len(words), 1, -1), words], 1)
        vectors = self.dropout(vectors + self.treebank_vectors[treebanks, None])
        context = run_both_ways(self.forwards, self.backwards, vectors, batch.length_column() + 1)
        return torch.cat([vectors, 2 * context], -1)

    def arc_scores(self, vectors: torch.Tensor, batch: Batch) -> torch.Tensor:
        modifiers = self.arc_modifier(vectors[:, 1:])
        queries = self.biaffine(modifiers) / _ARC_WIDTH**0.5
        heads = torch.arange(vectors.shape[1], device=vectors.device)
        groups = _distance_groups(heads[1:, None], heads).expand(len(vectors), -1, -1)
        by_distance: torch.Tensor = self.distances(modifiers).float().gather(-1, groups)
        return dot_products(queries, self.arc_head(vectors), batch) + by_distance

    def attribute_scores(
        self, output: str, vectors: torch.Tensor, heads: torch.Tensor | None = None
    ) -> torch.Tensor:
        """Labels need the ``heads``."""
        if heads is None:
            hidden = (self.tag_hidden if output == "tag" else self.entity_hidden)(vectors[:, 1:])
        else:
            head = self.label_head(gather_positions(vectors, heads))
            modifier = self.label_modifier(vectors[:, 1:])
            groups = _distance_groups(torch.arange(1, vectors.shape[1], device=heads.device), heads)
            hidden = self.label_hidden(torch.cat([head, modifier, head * modifier], -1))
            hidden = nn.functional.gelu(hidden + self.label_distances[groups])
        return nn.functional.linear(hidden, self.attributes[output])

    def scorer(self, treebank: str, output: str) -> ClassScorer:
        if (treebank, output) not in self._scorers:
            vocabulary, names = self.outputs.treebanks[treebank], self.outputs.attributes[output]
            self._scorers[treebank, output] = ClassScorer(vocabulary, output, names, self.device)
        return self._scorers[treebank, output]

    def label_scores(self, vectors: torch.Tensor, heads: torch.Tensor) -> torch.Tensor:
        return self.scorer(self.treebank, "label")(self.attribute_scores("label", vectors, heads))

    def tag_scores(self, vectors: torch.Tensor) -> torch.Tensor:
        return self.scorer(self.treebank, "tag")(self.attribute_scores("tag", vectors))

    def entity_scores(self, vectors: torch.Tensor) -> torch.Tensor:
        return self.scorer(self.treebank, "entity")(self.attribute_scores("entity", vectors))


def _distance_groups(words: torch.Tensor, heads: torch.Tensor) -> torch.Tensor:
    lengths = torch.bucketize((heads - words).abs(), torch.tensor(_LENGTHS, device=heads.device))
    return torch.where(heads == 0, _DISTANCES - 1, 2 * lengths + (heads > words))
