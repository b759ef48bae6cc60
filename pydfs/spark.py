"""Parse a column of a Spark DataFrame. It needs the ``spark`` extra on the driver and executors."""

import io
import itertools
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.json
from pyspark.sql import DataFrame, types
from pyspark.sql.pandas.types import from_arrow_type

from pydfs import _core
from pydfs._io.input import StrPath
from pydfs._parser import DEFAULT_MAX_LOSS, Parser, load

__all__ = ["parse"]

_WORD = pa.struct(
    [
        ("id", pa.int32()),
        *((name, pa.string()) for name in ("form", "lemma", "upos", "xpos", "feats")),
        ("head", pa.int32()),
        ("deprel", pa.string()),
        ("start_char", pa.int64()),
        ("end_char", pa.int64()),
    ]
)
_SENTENCE = pa.struct([("text", pa.string()), ("words", pa.list_(_WORD))])
_BYTES_AT_ONCE = 500_000
_parsers: dict[str, Parser] = {}  # A Python worker serves many tasks.


def parse(
    df: DataFrame,
    column: str,
    *,
    model: StrPath | None = None,
    output: str = "sentences",
    selection: str = "dynamic",
    max_loss: float = DEFAULT_MAX_LOSS,
) -> DataFrame:
    """The same rows with two more columns: ``output``, and ``output`` + ``"_error"``.

    A null text gives a null in both. A text that cannot be read gives a null and the cause.
    ``model`` is a language's code or a file on the driver, and is sent to the executors.
    """
    if column not in df.columns or not isinstance(
        df.schema[column].dataType, types.StringType | types.BinaryType
    ):
        raise ValueError(f"{column!r} is not a column of strings; there are {df.columns}")
    if taken := {output, f"{output}_error"} & set(df.columns):
        raise ValueError(f"there is a column {taken.pop()!r} already; choose another output=")
    parser = load(model, selection=selection, max_loss=max_loss)  # It fails here, not in each task.
    shipped = (
        None
        if model is None
        else df.sparkSession.sparkContext.broadcast(parser._archive.to_bytes())
    )
    key = f"{parser._archive.checksum()} {selection} {max_loss}"

    def parse_batches(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        from pydfs.spark import _parse_batches, _parsers

        if key not in _parsers:
            archive = (
                load()._archive if shipped is None else _core.Archive.from_bytes(shipped.value)
            )
            _parsers[key] = Parser(archive, selection, max_loss)
        return _parse_batches(_parsers[key], batches, column, output)

    schema = types.StructType(
        [
            *df.schema.fields,
            types.StructField(output, from_arrow_type(pa.list_(_SENTENCE))),
            types.StructField(f"{output}_error", types.StringType()),
        ]
    )
    return df.mapInArrow(parse_batches, schema)


def _parse_batches(
    parser: Parser, batches: Iterator[pa.RecordBatch], column: str, output: str
) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        # As bytes, since Spark's strings need not be valid UTF-8.
        texts = batch.column(column).cast(pa.large_binary()).to_pylist()
        start = size = 0
        for end, text in enumerate(texts, 1):
            size += len(text or b"")
            if size >= _BYTES_AT_ONCE or end == len(texts):
                part = batch.slice(start, end - start)
                columns = [*part.columns, *_parse_texts(parser, texts[start:end])]
                yield pa.RecordBatch.from_arrays(
                    columns, [*batch.schema.names, output, f"{output}_error"]
                )
                start, size = end, 0


def _parse_texts(parser: Parser, texts: list[bytes | None]) -> tuple[Any, Any]:
    """Arrow reads the core's JSON lines, so Python makes no object for a word."""
    readable = []
    errors: list[str | None] = []
    for text in texts:
        try:
            readable.append((text or b"").decode())
            errors.append(None)
        except UnicodeDecodeError as error:
            readable.append("")
            errors.append(f"not UTF-8 at byte {error.start}")
    results = [lines for lines, _ in parser._engine.parse_texts(readable, True)]
    sentences = pa.array([], _SENTENCE)
    if data := "".join(results).encode():
        table = pa.json.read_json(
            io.BytesIO(data),
            pa.json.ReadOptions(
                use_threads=False, block_size=max(map(len, data.splitlines())) + (1 << 22)
            ),
            pa.json.ParseOptions(pa.schema(_SENTENCE), unexpected_field_behavior="ignore"),
        )
        sentences = table.to_struct_array().combine_chunks()
    offsets = pa.array(
        itertools.accumulate((lines.count("\n") for lines in results), initial=0), pa.int32()
    )
    nulls = pa.array(
        [text is None or error is not None for text, error in zip(texts, errors, strict=True)]
    )
    return pa.ListArray.from_arrays(offsets, sentences, mask=nulls), pa.array(errors, pa.string())
