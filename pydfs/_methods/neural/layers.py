"""The encoder and the loss that both of Kiperwasser and Goldberg's parsers use."""

import torch

from pydfs._teacher.encoders import BiLstm, Embeddings
from pydfs._teacher.network import IMPOSSIBLE
from pydfs._teacher.vocabulary import Vocabulary


def tagged_bilstm(vocabulary: Vocabulary) -> BiLstm:
    words = Embeddings(vocabulary, {"form": 100, "upos": 25, "tag": 25})
    return BiLstm(words, words.width, hidden=125, dropout=0.2)


def hinge_loss(scores: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    """In each row, the best right score should beat the best wrong one by 1."""
    best_right = scores.masked_fill(~right, IMPOSSIBLE).amax(-1)
    best_wrong = scores.masked_fill(right, IMPOSSIBLE).amax(-1)
    return (1 + best_wrong - best_right).relu().sum()
