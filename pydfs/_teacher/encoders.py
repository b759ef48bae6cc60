"""Encode each word as a vector in its context. The root's vector is at position 0."""

import torch
from torch import nn

from pydfs._teacher.batch import Batch
from pydfs._teacher.vocabulary import UNKNOWN, Vocabulary

_WORD_DROPOUT = 0.25  # Kiperwasser and Goldberg's alpha


class Embeddings(nn.Module):
    """Embeds some fields of each word. Word dropout hides rare values more often."""

    def __init__(self, vocabulary: Vocabulary, widths: dict[str, int]) -> None:
        super().__init__()
        self.width = sum(widths.values())
        self.tables = nn.ModuleDict()
        for name, width in widths.items():
            counts = torch.tensor([0, *vocabulary.counts[name].values()])
            self.tables[name] = table = nn.Embedding(len(counts), width)
            nn.init.normal_(table.weight, std=0.1)
            hidden = _WORD_DROPOUT / (_WORD_DROPOUT + counts)
            self.register_buffer(f"{name}_dropout", hidden, persistent=False)

    def forward(self, batch: Batch) -> torch.Tensor:
        vectors = []
        for name, table in self.tables.items():
            ids = batch.field(name)
            if self.training:
                chances = self.get_buffer(f"{name}_dropout")[ids]
                ids = ids.masked_fill(torch.rand_like(chances) < chances, UNKNOWN)
            vectors.append(table(ids))
        return torch.cat(vectors, -1)


class BiLstm(nn.Module):
    def __init__(self, words: nn.Module, inputs: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.words = words
        self.width = 2 * hidden
        self.root = nn.Parameter(torch.randn(inputs) * 0.1)
        self.dropout = nn.Dropout(dropout)
        self.forwards, self.backwards = (
            nn.ModuleList(nn.LSTM(size, hidden, batch_first=True) for size in (inputs, self.width))
            for _ in range(2)
        )

    def forward(self, batch: Batch) -> torch.Tensor:
        words = self.words(batch)
        vectors = torch.cat([self.root.expand(len(words), 1, -1), words], 1)
        lengths = batch.length_column() + 1
        for forwards, backwards in zip(self.forwards, self.backwards, strict=True):
            vectors = run_both_ways(forwards, backwards, self.dropout(vectors), lengths)
        result: torch.Tensor = self.dropout(vectors)
        return result


def run_both_ways(
    forwards: nn.Module, backwards: nn.Module, vectors: torch.Tensor, lengths: torch.Tensor
) -> torch.Tensor:
    """Each direction is its own LSTM over padded rows, which on a CPU is faster than packing."""
    positions = torch.arange(vectors.shape[1], device=vectors.device)
    # These positions reverse each row and leave its padding at the end.
    mirror = torch.where(positions < lengths, lengths - 1 - positions, positions)
    # cuDNN's mixed precision is float16, whose small gradients would vanish.
    with torch.autocast("cuda", enabled=False):
        vectors = vectors.float() if vectors.is_cuda else vectors
        mirrored = backwards(gather_positions(vectors, mirror))[0]
        return torch.cat([forwards(vectors)[0], gather_positions(mirrored, mirror)], -1)


def gather_positions(vectors: torch.Tensor, positions: torch.Tensor) -> torch.Tensor:
    """Return the vectors at these positions of each sentence."""
    return vectors.gather(1, positions[..., None].expand(-1, -1, vectors.shape[-1]))
