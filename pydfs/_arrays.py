"""Trees in bulk, with no Python object for each word."""

import dataclasses
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from pydfs import _core
from pydfs._document import Document
from pydfs._sentence import Sentence


@dataclasses.dataclass(frozen=True, kw_only=True, eq=False)
class Arrays:
    """An entry for each word. A ``_`` is -1 among the heads, and empty among the strings.

    Heads count from 1 within their sentence. Sentence i is ``starts[i]:starts[i + 1]``.
    """

    heads: NDArray[np.int32]
    deprels: NDArray[np.str_]
    upos: NDArray[np.str_]
    xpos: NDArray[np.str_]
    starts: NDArray[np.int64]


def to_arrays(batch: Iterable[Sentence | Document]) -> Arrays:
    """Join sentences or documents, such as those from `Parser.parse_all` or `Parser.pipe`."""
    items = [batch] if isinstance(batch, Sentence | Document) else batch
    words, lengths, names = _core.read_columns("".join(item.to_conllu() for item in items))
    heads, *columns = words.reshape(-1, 4).T
    deprels, upos, xpos = (np.array(names, str)[column] for column in columns)
    starts = np.concatenate([[0], lengths.cumsum()])
    return Arrays(heads=heads.copy(), deprels=deprels, upos=upos, xpos=xpos, starts=starts)
