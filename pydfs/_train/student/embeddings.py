"""Embed each word as the sum of embeddings for its form, affixes, shape and given tags."""

import torch
from torch import nn

from pydfs._train.data import EncodedBatch
from pydfs._train.student.embedding_index import FORM, SHAPE, EmbeddingIndex
from pydfs._train.student.quantization import fake_quantize

# The shares of training sentences that are unchanged, and in upper, lower and title case.
_CASINGS = (0.9, 0.05, 0.04, 0.01)
# Which of UPOS, XPOS and FEATS are given, in what share of the training sentences.
_GIVEN_TAGS = {
    (0, 0, 0): 0.74,
    (1, 1, 1): 0.16,
    (1, 0, 0): 0.05,
    (1, 0, 1): 0.02,
    (1, 1, 0): 0.02,
    (0, 1, 0): 0.01,
}
_PARTLY_TAGGED = 0.05  # In this share of the sentences, half of the words lose their given tags.
_RARE_COUNT = 0.5  # An embedding that occurs this often is dropped half of the time.


class Embeddings(nn.Module):
    """A word's embedding is its own weights plus a projection of its pretrained vector."""

    def __init__(self, index: EmbeddingIndex, width: int, dropout: float) -> None:
        super().__init__()
        self.keys = index.keys
        self.by_form = nn.Buffer(torch.tensor(index.by_form))
        self.by_casing = nn.Buffer(torch.tensor(index.by_casing))
        self.by_tag = nn.Buffer(torch.tensor(index.by_tag))
        self.pretrained = nn.Buffer(torch.tensor(index.pretrained))
        self.is_pretrained = nn.Buffer(self.pretrained.any(1))
        counts = torch.tensor(index.counts).float()
        is_learned = (counts > 0) & ~self.is_pretrained
        self.weight = nn.Parameter(torch.randn(len(counts), width) * 0.06 * is_learned[:, None])
        self.projection = nn.Parameter(torch.randn(width, self.pretrained.shape[1]) * 0.03)

        # Dropping a rare word's own weights teaches the projection to do without them.
        self.weight_dropout = nn.Buffer(~is_learned * _RARE_COUNT / (_RARE_COUNT + counts))
        all_counts = counts + torch.tensor(index.raw_counts).float()
        self.rare_dropout = nn.Buffer(_RARE_COUNT / (_RARE_COUNT + all_counts))
        self.key_dropout = nn.Buffer(torch.full(self.by_form.shape[1:], dropout / 2))
        self.key_dropout[FORM], self.key_dropout[SHAPE] = dropout, 0

    def forward(self, batch: EncodedBatch) -> torch.Tensor:
        """Return a row for each word. Outside training, no tags are given."""
        numbers = self._augmented(batch) if self.training else self.by_form[batch.forms]
        numbers = (numbers * batch.present[..., None]).flatten(0, 1)
        used, places = torch.unique(numbers[numbers > 0], return_inverse=True)
        sizes = (numbers > 0).sum(1)
        starts = sizes.cumsum(0) - sizes
        return nn.functional.embedding_bag(places, self.table(used), starts, mode="sum")

    def _augmented(self, batch: EncodedBatch) -> torch.Tensor:
        """Vary each sentence's casing and given tags, and drop some embeddings."""
        sentences, device = len(batch.forms), batch.forms.device
        casing = torch.multinomial(torch.tensor(_CASINGS), sentences, replacement=True)
        spelling = self.by_form[batch.forms]
        spelling[..., SHAPE] = self.by_casing[batch.forms, casing[:, None].to(device)]
        dropout = self.rare_dropout[spelling] + self.key_dropout
        spelling *= torch.rand_like(dropout) >= dropout

        given = torch.multinomial(
            torch.tensor([*_GIVEN_TAGS.values()]), sentences, replacement=True
        )
        columns = torch.tensor(list(_GIVEN_TAGS))[given]
        is_partial = torch.rand(sentences, 1) < _PARTLY_TAGGED
        is_tagged = ~is_partial | (torch.rand(batch.forms.shape) < 0.5)
        tags = self.by_tag[batch.tags] * (columns[:, None] * is_tagged[..., None]).to(device)
        return torch.cat([spelling, tags], -1)

    def table(self, numbers: torch.Tensor) -> torch.Tensor:
        """Return these embeddings, quantized. The gradient of their own weights is sparse."""
        own = nn.functional.embedding(numbers, self.weight, sparse=True)
        if self.training:
            dropout = self.weight_dropout[numbers, None]
            own = own * (torch.rand_like(dropout) >= dropout)
        words = self.is_pretrained[numbers].nonzero()[:, 0]
        projected = self.pretrained[numbers[words]].float() @ self.projection.T
        return fake_quantize(own.index_add(0, words, projected), low=-127)
