"""Corpora of records in JSON arrays, Parquet files and Excel workbooks."""

import datetime
import decimal
import math
from collections.abc import Iterator
from typing import IO, Any

from pydfs._base.errors import InputError
from pydfs._io.jsonl import ExactNumber
from pydfs._io.records import Corpus
from pydfs._io.tables import column_names

Fields = dict[str, Any]

_PARQUET_BATCH_ROWS = 1000


def _as_json(value: Any) -> Any:
    """The value in the types that JSON has."""
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    if isinstance(value, decimal.Decimal):
        return ExactNumber(str(value))
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return value if isinstance(value, str | int | float | None) else str(value)


def read_json_array(file: Any, name: str) -> Iterator[tuple[int, Any]]:
    """Each item with its number."""
    import ijson

    number = 0
    try:
        for number, item in enumerate(ijson.items(file, "item"), 1):
            yield number, _as_json(item)
    except ijson.JSONError as error:
        cause = error.args[0]  # Its second line shows the text around the error.
        lines = (cause.decode(errors="replace") if isinstance(cause, bytes) else cause).split("\n")
        shown = " Near: ".join(filter(None, map(str.strip, lines[:2])))
        raise InputError(f"{name}: record {number + 1} is not valid JSON ({shown})") from None


def read_parquet(file: IO[bytes], corpus: Corpus) -> Iterator[tuple[int, Fields]]:
    from pyarrow import parquet

    table = parquet.ParquetFile(file)
    names = column_names(table.schema_arrow.names, corpus, 1)
    batches = table.iter_batches(_PARQUET_BATCH_ROWS, use_threads=False)
    for number, row in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
        yield number, dict(zip(names, map(_as_json, row.values()), strict=True))


def read_xlsx(file: IO[bytes], corpus: Corpus) -> Iterator[tuple[int, Fields]]:
    """The rows of every sheet whose header has the text's column, each with its row number."""
    import openpyxl

    workbook = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    tables = []
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # Some writers state them wrongly.
        rows = _filled_rows(sheet)
        if first := next(rows, None):
            header = ["" if cell is None else str(cell).strip() for cell in first[1]]
            tables.append((sheet.title, first[0], header, rows))
    wanted = corpus.text_field.casefold()
    corpora = [table for table in tables if wanted in map(str.casefold, table[2])] or tables[:1]
    for title, line, header, rows in corpora:
        names = column_names(header, corpus, line)
        for number, cells in rows:
            fields = _fields_of_row(names, cells, corpus.text_field)
            yield number, fields if len(corpora) == 1 else {"sheet": title} | fields


def _filled_rows(sheet: Any) -> Iterator[tuple[int, tuple[Any, ...]]]:
    for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
        if any(cell is not None and str(cell).strip() for cell in cells):
            yield number, cells


def _fields_of_row(names: list[str], cells: tuple[Any, ...], text_field: str) -> Fields:
    fields: Fields = dict.fromkeys(filter(None, names))
    for column, cell in enumerate(cells):
        name = names[column] if column < len(names) else ""
        if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
            cell = cell.date()  # Excel has no type for a date alone.
        if cell is not None:
            fields[name or f"column{column + 1}"] = _as_json(cell)
    if fields[text_field] is not None:  # Excel makes a number of a text such as "42".
        fields[text_field] = str(fields[text_field])
    return fields
