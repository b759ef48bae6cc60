"""Parse a column of a Spark DataFrame. It needs the ``spark`` extra on the driver and executors."""

import functools
import hashlib
import pickle

from pydfs._base.extras import require_extra

# ruff: noqa: E402
require_extra("spark", "pydfs.spark")

import pyarrow as pa
from pyspark.sql import DataFrame, types
from pyspark.sql.pandas.types import from_arrow_type

from pydfs._integrations.spark_worker import parse_batches, sentence_type
from pydfs._io.input import StrPath
from pydfs._io.lexicon import Lexicon
from pydfs._parse.parser import load
from pydfs._parse.settings import DEFAULT_MAX_LOSS

__all__ = ["parse"]


def parse(
    df: DataFrame,
    column: str,
    *,
    model: StrPath | None = None,
    output: str = "sentences",
    selection: str = "dynamic",
    max_loss: float = DEFAULT_MAX_LOSS,
    entities: bool = False,
    enhanced: bool = False,
    lexicon: Lexicon | None = None,
    refine: str | None = None,
    language_field: str | None = None,
) -> DataFrame:
    """The same rows with two more columns: ``output``, and ``output`` + ``"_error"``.

    A null text gives a null in both. A text that cannot be read gives a null and the cause.
    Each row goes to the model of its language, which the column ``language_field`` may state.
    ``model`` is instead a language's code or a file on the driver, and is sent to the executors.
    So is ``lexicon``, which is as in `pydfs.load`. ``entities`` gives each word a field ``entity``,
    and ``enhanced`` a field ``deps``. ``refine`` is as in `pydfs.load`; each executor then needs
    the ``neural`` extra and the teacher's encoder.
    """
    texts = _string_column(df, column)
    languages = None if language_field is None else _string_column(df, language_field)
    if taken := _columns_named(df, output) + _columns_named(df, f"{output}_error"):
        name = df.columns[taken[0]]
        raise ValueError(f"there is a column {name!r} already; choose another output=")
    # A bad model or setting fails here, and not in each task.
    parser = load(
        model,
        selection=selection,
        max_loss=max_loss,
        entities=entities,
        enhanced=enhanced,
        lexicon=lexicon,
        refine=refine,
        language_field=language_field,
    )
    # The task itself carries the parser, since Spark Connect has no broadcasts.
    pickled = pickle.dumps(parser)
    key = hashlib.sha256(pickled).hexdigest()
    task = functools.partial(parse_batches, key, pickled, texts, languages)

    # mapInArrow reads a dot in a name as access to a struct field, so it gets plain names.
    plain = df.toDF(*(f"c{place}" for place in range(len(df.columns))))
    added = [
        types.StructField("sentences", from_arrow_type(pa.list_(sentence_type(parser)))),
        types.StructField("error", types.StringType()),
    ]
    parsed = plain.mapInArrow(task, types.StructType([*plain.schema.fields, *added]))
    return parsed.toDF(*df.columns, output, f"{output}_error")


def _string_column(df: DataFrame, column: str) -> int:
    found = _columns_named(df, column)
    if len(found) > 1:
        raise ValueError(f"several columns are called {column!r}; rename the others")
    if not found or not isinstance(
        df.schema[found[0]].dataType, types.StringType | types.BinaryType
    ):
        raise ValueError(f"{column!r} is not a column of strings; there are {df.columns}")
    return found[0]


def _columns_named(df: DataFrame, name: str) -> list[int]:
    """Return the indices of the columns that Spark would resolve the name to."""
    if str(df.sparkSession.conf.get("spark.sql.caseSensitive")).lower() == "true":
        return [index for index, column in enumerate(df.columns) if column == name]
    return [index for index, column in enumerate(df.columns) if column.lower() == name.lower()]
