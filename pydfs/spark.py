"""Parse a column of a Spark DataFrame. It needs the ``spark`` extra on the driver and executors."""

import functools
import pickle

from pydfs._base.extras import require_extra

# ruff: noqa: E402
require_extra("spark", "pydfs.spark")

import pyarrow as pa
from pyspark.sql import DataFrame, types
from pyspark.sql.pandas.types import from_arrow_type

from pydfs._integrations.spark_worker import SENTENCE, parse_batches
from pydfs._io.input import StrPath
from pydfs._parse.parser import DEFAULT_MAX_LOSS, load

__all__ = ["parse"]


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
    if df.columns.count(column) > 1:
        raise ValueError(f"several columns are called {column!r}; rename the others")
    if taken := {output, f"{output}_error"} & set(df.columns):
        raise ValueError(f"there is a column {taken.pop()!r} already; choose another output=")
    parser = load(model, selection=selection, max_loss=max_loss)  # It fails here, not in each task.
    # The task itself carries the parser, since Spark Connect has no broadcasts.
    key = f"{parser._archive.checksum()} {selection} {max_loss}"
    task = functools.partial(parse_batches, key, pickle.dumps(parser), df.columns.index(column))

    # mapInArrow takes a dot in a name for the way into a struct, so it gets plain names.
    plain = df.toDF(*(f"c{place}" for place in range(len(df.columns))))
    added = [
        types.StructField("sentences", from_arrow_type(pa.list_(SENTENCE))),
        types.StructField("error", types.StringType()),
    ]
    parsed = plain.mapInArrow(task, types.StructType([*plain.schema.fields, *added]))
    return parsed.toDF(*df.columns, output, f"{output}_error")
