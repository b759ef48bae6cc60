"""Turn Arrow batches of texts into batches of trees, on Spark's Python workers."""

import itertools
import pickle
from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa
from pyarrow import compute

from pydfs import _core
from pydfs._io.arrow import to_array
from pydfs._io.word_table import Column, read_columns
from pydfs._parse.parser import Parser

_WORD_FIELDS = [
    ("id", pa.int32()),
    *((name, pa.string()) for name in ("form", "lemma", "upos", "xpos", "feats")),
    ("head", pa.int32()),
    ("deprel", pa.string()),
    ("start_char", pa.int64()),
    ("end_char", pa.int64()),
]
_BATCH_BYTES = 500_000
_parsers: dict[str, Parser] = {}  # A Python worker serves many tasks.


def _word_type(parser: Parser) -> Any:
    fields = list(_WORD_FIELDS)
    if parser._settings.entities:
        fields.append(("entity", pa.string()))
    if parser._settings.enhanced:
        fields.append(("deps", pa.string()))
    return pa.struct(fields)


def sentence_type(parser: Parser) -> Any:
    words = pa.list_(_word_type(parser))
    return pa.struct([("text", pa.string()), ("words", words), ("lang", pa.string())])


def parse_batches(
    key: str,
    pickled_parser: bytes,
    column: int,
    language_column: int | None,
    batches: Iterable[Any],
) -> Iterator[Any]:
    """Add the columns ``sentences`` and ``error``."""
    if key not in _parsers:
        _parsers[key] = pickle.loads(pickled_parser)
    for batch in batches:
        names = [*batch.schema.names, "sentences", "error"]
        # They are read as bytes, since Spark's strings need not be valid UTF-8.
        texts = batch.column(column).cast(pa.large_binary()).to_pylist()
        stated = []
        if language_column is not None:
            stated = batch.column(language_column).cast(pa.large_binary()).to_pylist()
        start = size = 0
        for end, text in enumerate(texts, 1):
            size += len(text or b"")
            if size >= _BATCH_BYTES or end == len(texts):
                parsed = _parse_texts(_parsers[key], texts[start:end], stated[start:end])
                part = batch.slice(start, end - start)
                yield pa.RecordBatch.from_arrays([*part.columns, *parsed], names)
                start, size = end, 0


def _parse_texts(
    parser: Parser, texts: list[bytes | None], stated: list[bytes | None]
) -> tuple[Any, Any]:
    """Arrow takes the core's columns as they are, so Python makes no object for a word."""
    errors = [_decoding_error(text or b"") for text in texts]
    readable = [b"" if error else text or b"" for text, error in zip(texts, errors, strict=True)]
    documents = parser._engine.parse_texts(readable, [code or b"" for code in stated], None)
    table = _core.WordTable()
    for document in documents:
        table.add(document, None, "")
    columns = read_columns(table.buffers())
    fields = list(_word_type(parser))
    words = pa.StructArray.from_arrays(
        [_word_field(columns, field.name).cast(field.type) for field in fields], fields=fields
    )
    starts = _offsets(columns["size"].values.cast("i"))
    sentences = pa.StructArray.from_arrays(
        [
            to_array(columns["text"]).cast(pa.string()),
            pa.ListArray.from_arrays(starts, words),
            to_array(columns["lang"]).take(starts[:-1]).cast(pa.string()),
        ],
        fields=list(sentence_type(parser)),
    )
    nulls = pa.array(
        [text is None or bool(error) for text, error in zip(texts, errors, strict=True)]
    )
    rows = pa.ListArray.from_arrays(_offsets(map(len, documents)), sentences, mask=nulls)
    return rows, pa.array(errors, pa.string())


def _word_field(columns: dict[str, Column], name: str) -> Any:
    if name != "entity":
        return to_array(columns[name])
    misc = to_array(columns["misc"]).cast(pa.string())
    return compute.struct_field(compute.extract_regex(misc, r"(?:^|\|)NE=(?P<tag>[^|]+)"), [0])


def _decoding_error(text: bytes) -> str | None:
    try:
        text.decode()
    except UnicodeDecodeError as error:
        return f"not UTF-8 at byte {error.start}"
    return None


def _offsets(sizes: Iterable[int]) -> Any:
    return pa.array(itertools.accumulate(sizes, initial=0), pa.int32())
