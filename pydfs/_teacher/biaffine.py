"""A biaffine parser (Dozat and Manning 2017) over a BiLSTM."""

import torch
from torch import nn

from pydfs._teacher.batch import Batch
from pydfs._teacher.encoders import BiLstm, Embeddings, gather_positions
from pydfs._teacher.format_1 import FineTunedEncoder
from pydfs._teacher.tagging import TaggingParser, dot_products
from pydfs._teacher.vocabulary import Vocabulary

_HIDDEN, _ARC_WIDTH, _LABEL_WIDTH = 256, 384, 256
_EMBEDDING_WIDTHS = {"form": 100, "prefix": 24, "suffix": 48, "ending": 24, "shape": 12}


def _layer(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, outputs), nn.LeakyReLU(0.1))


class BiaffineParser(TaggingParser):
    uses_bfloat16 = True

    def __init__(self, vocabulary: Vocabulary, pretrained: FineTunedEncoder | None = None) -> None:
        super().__init__(vocabulary)
        self.subwords = pretrained.subwords if pretrained else None
        words = pretrained or Embeddings(vocabulary, _EMBEDDING_WIDTHS)
        self.encoder = BiLstm(words, words.width, _HIDDEN, dropout=0.3)
        width = self.encoder.width
        self.arc_head, self.arc_modifier = (_layer(width, _ARC_WIDTH) for _ in range(2))
        self.biaffine = nn.Linear(_ARC_WIDTH, _ARC_WIDTH)
        nn.init.zeros_(self.biaffine.weight)
        self.label_head, self.label_modifier = (_layer(width, _LABEL_WIDTH) for _ in range(2))
        self.labeller = nn.Linear(3 * _LABEL_WIDTH, len(vocabulary.labels))
        self.tagger = nn.Linear(width, len(vocabulary.tags))
        # A tag's score includes that of its UPOS, so that rare tags learn from frequent ones.
        self.upos = nn.Linear(width, len(vocabulary.counts["upos"]) + 1)
        self.upos_of_tag = nn.Buffer(torch.tensor(vocabulary.upos_of_tag), persistent=False)
        if vocabulary.entities:
            self.entity_tagger = nn.Linear(width, len(vocabulary.entities))

    def encode(self, batch: Batch) -> torch.Tensor:
        vectors: torch.Tensor = self.encoder(batch)
        return vectors

    def arc_scores(self, vectors: torch.Tensor, batch: Batch) -> torch.Tensor:
        queries = self.biaffine(self.arc_modifier(vectors[:, 1:]))
        return dot_products(queries, self.arc_head(vectors), batch)

    def label_scores(self, vectors: torch.Tensor, heads: torch.Tensor) -> torch.Tensor:
        head = self.label_head(gather_positions(vectors, heads))
        modifier = self.label_modifier(vectors[:, 1:])
        scores: torch.Tensor = self.labeller(torch.cat([head, modifier, head * modifier], -1))
        return scores.float()

    def tag_scores(self, vectors: torch.Tensor) -> torch.Tensor:
        upos = self.upos(vectors[:, 1:]).index_select(-1, self.upos_of_tag)
        scores: torch.Tensor = self.tagger(vectors[:, 1:]).float() + upos
        return scores

    def entity_scores(self, vectors: torch.Tensor) -> torch.Tensor:
        scores: torch.Tensor = self.entity_tagger(vectors[:, 1:])
        return scores.float()
