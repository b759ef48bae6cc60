"""What a pretrained encoder knows of each word by itself, and the words worth asking it about."""

import collections
import re
from collections.abc import Sequence

import numpy as np
import torch

from pydfs import _core
from pydfs._io.input import StrPath
from pydfs._neural.pretrained import open_encoder, split_words
from pydfs._student.lessons import Numbers
from pydfs._train.raw_text import tokenized

_FORM = re.compile(rb"^\d+\t([^\t]*)", re.MULTILINE)
_LENGTH = 2  # of every vector


def count_forms(
    tokenizer: _core.Archive, raw_text: Sequence[StrPath], encoding: str | None
) -> dict[str, int]:
    counts: collections.Counter[bytes] = collections.Counter()
    for block in tokenized(tokenizer, raw_text, encoding):
        counts.update(_FORM.findall(block))
    return {form.decode(): count for form, count in counts.items()}


@torch.no_grad()
def word_vectors(encoder: str, forms: Sequence[str]) -> Numbers:
    """The mean of the encoder's embeddings of each form's pieces, where the first and the last
    count double. What all the forms share, such as their language, is taken away."""
    tokenizer, model = open_encoder(encoder, True, torch.device("cpu"))
    table = model.get_input_embeddings().weight
    bags = [[pieces[0], *pieces, pieces[-1]] for pieces in split_words(tokenizer, forms)]
    starts = torch.tensor(np.cumsum([0, *map(len, bags[:-1])]))
    pieces = torch.tensor([piece for bag in bags for piece in bag])
    vectors = torch.nn.functional.embedding_bag(pieces, table, starts)
    return (_LENGTH * torch.nn.functional.normalize(vectors - vectors.mean(0))).half().numpy()
