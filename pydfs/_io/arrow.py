"""The table of words in Apache Arrow and in Parquet files."""

from collections.abc import Iterable, Sequence
from typing import IO, Any

from pydfs import _core
from pydfs._base.extras import require_extra
from pydfs._io.word_table import Column, read_columns, word_columns

# ruff: noqa: E402
require_extra("arrow", "Arrow and Parquet support")

import pyarrow as pa

_OFFSETS = ("start_char", "end_char")
_GROUP_WORDS = 200_000


def to_array(column: Column) -> Any:
    """Strings come in a dictionary array."""
    kind = pa.type_for_alias("int32" if column.dictionary else column.type)
    buffers = [pa.py_buffer(column.present), pa.py_buffer(column.values)]
    numbers = pa.Array.from_buffers(kind, len(column.values) * 8 // kind.bit_width, buffers)
    if not column.dictionary:
        return numbers
    offsets, characters = map(pa.py_buffer, column.dictionary)
    strings = pa.Array.from_buffers(pa.string(), offsets.size // 4 - 1, [None, offsets, characters])
    return pa.DictionaryArray.from_arrays(numbers, strings, safe=False)


def to_table(buffers: bytes, meta_fields: Sequence[str] = ()) -> Any:
    columns, names = read_columns(buffers, meta_fields), list(word_columns(meta_fields))
    return pa.Table.from_arrays([to_array(columns[name]) for name in names], names)


def join_tables(tables: Iterable[bytes], meta_fields: Sequence[str]) -> Any:
    schema = pa.schema(word_columns(meta_fields).items())
    return pa.concat_tables(to_table(buffers, meta_fields).cast(schema) for buffers in tables)


class ParquetWriter:
    """Holds one row group at a time."""

    def __init__(self, file: IO[bytes], meta_fields: Sequence[str]) -> None:
        from pyarrow import parquet

        self._tables: list[Any] = []
        self._words = 0
        self._meta_fields = meta_fields
        schema = to_table(_core.WordTable(meta_fields).buffers(), meta_fields).schema
        # Without Arrow's own schema, readers see plain strings and not categories.
        self._writer = parquet.ParquetWriter(
            file,
            schema,
            store_schema=False,
            write_statistics=False,
            use_dictionary=[name for name in schema.names if name not in _OFFSETS],
            column_encoding=dict.fromkeys(_OFFSETS, "DELTA_BINARY_PACKED"),
        )

    def write(self, buffers: bytes) -> None:
        self._tables.append(to_table(buffers, self._meta_fields))
        self._words += self._tables[-1].num_rows
        if self._words >= _GROUP_WORDS:
            self._write_group()

    def _write_group(self) -> None:
        tables, words = self._tables, self._words
        self._tables, self._words = [], 0
        if words:
            self._writer.write_table(pa.concat_tables(tables).unify_dictionaries())

    def close(self, metadata: dict[str, str]) -> None:
        self._write_group()
        self._writer.add_key_value_metadata(metadata)
        self._writer.close()
