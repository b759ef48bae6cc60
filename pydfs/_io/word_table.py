"""The core's table of words, whose buffers numpy and Arrow read where they lie."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pydfs import _core

_SENTENCE_COLUMNS = {"size": "int32", "text": "string"}


class Column(NamedTuple):
    type: str
    present: memoryview  # a bit for each value
    values: memoryview  # for strings, their indices in the dictionary; 0 where missing
    dictionary: tuple[memoryview, ...]  # offsets and bytes


def _buffers(rest: memoryview) -> Iterator[memoryview]:
    while rest:
        size = int.from_bytes(rest[:8], "little")
        yield rest[8 : 8 + size]
        rest = rest[8 + size + -size % 8 :]


def word_columns(meta_fields: Sequence[str]) -> dict[str, str]:
    """Return the name and type of each column that has an entry for each word."""
    return _core.WORD_COLUMNS | {f"meta.{name}": "string" for name in meta_fields}


def read_columns(table: bytes, meta_fields: Sequence[str] = ()) -> dict[str, Column]:
    """The words' columns, then ``size`` and ``text``, which have an entry for each sentence."""
    take = _buffers(memoryview(table)).__next__
    return {
        name: Column(kind, take(), take(), (take(), take()) if kind == "string" else ())
        for name, kind in (word_columns(meta_fields) | _SENTENCE_COLUMNS).items()
    }
