"""Trees in bulk, with no Python object for each word."""

import dataclasses
import itertools
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pydfs._base.document import Document, word_tables
from pydfs._base.sentence import Sentence
from pydfs._io.word_table import Column, read_columns


def _no_strings() -> NDArray[np.object_]:
    return np.array([], object)


@dataclasses.dataclass(frozen=True, kw_only=True, eq=False)
class Arrays:
    """An entry for each word. A ``_`` is -1 among the heads, and empty among the strings.

    Heads count from 1 within their sentence. Sentence i is ``starts[i]:starts[i + 1]``.
    """

    __module__ = "pydfs"

    heads: NDArray[np.int32]
    deprels: NDArray[np.str_]
    upos: NDArray[np.str_]
    xpos: NDArray[np.str_]
    starts: NDArray[np.int64]
    # These hold Python strings, since NumPy pads each of its own to the length of the longest.
    forms: NDArray[np.object_] = dataclasses.field(default_factory=_no_strings)
    lemmas: NDArray[np.object_] = dataclasses.field(default_factory=_no_strings)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Pickles of the first release lack the forms and lemmas."""
        vars(self).update({"forms": _no_strings(), "lemmas": _no_strings()} | state)


def to_arrays(batch: Iterable[Sentence | Document]) -> Arrays:
    """Join sentences or documents, such as those from `Parser.parse_all` or `Parser.pipe`."""
    (buffers,) = word_tables(batch)
    columns = read_columns(buffers)
    sizes = np.frombuffer(columns["size"].values, np.int32)
    return Arrays(
        heads=_numbers(columns["head"]),
        deprels=_strings(columns["deprel"], str),
        upos=_strings(columns["upos"], str),
        xpos=_strings(columns["xpos"], str),
        starts=np.concatenate([[0], sizes.cumsum(dtype=np.int64)]),
        forms=_strings(columns["form"], object),
        lemmas=_strings(columns["lemma"], object),
    )


def _numbers(column: Column) -> NDArray[np.int32]:
    """With -1 for each missing value."""
    values = np.frombuffer(column.values, np.int32)
    bits = np.frombuffer(column.present, np.uint8)
    present = np.unpackbits(bits, count=len(values), bitorder="little")
    return np.where(present, values, np.int32(-1))


def _strings(column: Column, dtype: type) -> NDArray[Any]:
    offsets, letters = column.dictionary
    names = [str(letters[a:b], "utf-8") for a, b in itertools.pairwise(offsets.cast("i"))]
    table: NDArray[Any] = np.array([*names, ""], dtype)  # A missing value's place is -1.
    return table[_numbers(column)]
