"""Decide whether the quotation marks of a TSV file enclose cells, or are part of its text.

Spreadsheets quote as CSV does. Most programs write no quotes, and a cell may then start with one.
"""

import csv
import dataclasses
import enum
import re
from collections.abc import Sequence


class Quotes(enum.Enum):
    ARE_TEXT = enum.auto()
    ENCLOSE_CELLS = enum.auto()
    MAY_ENCLOSE_CELLS = enum.auto()  # They seem to, but no row has needed them yet.


class AmbiguousQuotesError(Exception):
    """Both readings are possible, and they give different rows."""

    def __init__(self, line: int) -> None:
        self.line = line  # from 0, among those that were judged


@dataclasses.dataclass
class _QuotedReading:
    """What turns up when the lines are read as a spreadsheet would have written them."""

    bad_rows: int = 0
    first_joined: int | None = None  # a line that starts a row of several lines that each fit
    has_bare_quote: bool = False  # in a cell that a spreadsheet would have quoted
    has_doubled_quote: bool = False
    has_needless_quotes: bool = False
    has_bare_comma: bool = False  # Excel quotes a cell with a comma, even in TSV.
    unquoted_columns: set[int] = dataclasses.field(default_factory=set)
    quoted_columns: set[int] = dataclasses.field(default_factory=set)

    def look_at(self, row: str, cells: list[str]) -> None:
        start = 0
        for column, cell in enumerate(cells):
            if row.startswith('"', start):
                self.quoted_columns.add(column)
                self.has_doubled_quote |= '"' in cell
                self.has_needless_quotes |= not re.search('[",;|\t\r\n]', cell)
                start += cell.count('"') + 2
            elif cell:
                self.unquoted_columns.add(column)
                self.has_bare_quote |= '"' in cell
                self.has_bare_comma |= "," in cell
            start += len(cell) + 1


def fits(line: str, separator: str, columns: int) -> bool:
    """Whether the line is a whole row when quotes mean nothing."""
    return line.count(separator) + 1 == columns


def _read_quoted(lines: Sequence[str], judged: int, separator: str, columns: int) -> _QuotedReading:
    found = _QuotedReading()
    start = 0
    while start < judged:
        later = (lines[at] for at in range(start, len(lines)))
        reader = csv.reader(later, delimiter=separator, strict=True)
        try:
            cells = next(reader)
        except csv.Error:
            found.bad_rows += 1
            start += 1
            continue
        taken = lines[start : start + reader.line_num]
        found.bad_rows += len(cells) != columns and any(map(str.strip, cells))
        found.look_at("".join(taken), cells)
        each_fits = all(line.isspace() or fits(line, separator, columns) for line in taken)
        if len(taken) > 1 and each_fits and found.first_joined is None:
            found.first_joined = start
        start += len(taken)
    return found


def judge_quotes(lines: Sequence[str], judged: int, separator: str, columns: int) -> Quotes:
    """Judge by the rows that start in the first ``judged`` lines. Raises AmbiguousQuotesError."""
    quoted = _read_quoted(lines, judged, separator, columns)
    bad_lines = sum(
        not (line.isspace() or fits(line, separator, columns)) for line in lines[:judged]
    )
    if quoted.bad_rows > bad_lines or (quoted.has_bare_quote and quoted.bad_rows == bad_lines):
        return Quotes.ARE_TEXT
    if quoted.bad_rows < bad_lines:
        if quoted.has_bare_quote and quoted.first_joined is not None:
            raise AmbiguousQuotesError(quoted.first_joined)
        return Quotes.ENCLOSE_CELLS
    if quoted.first_joined is not None:
        # With several columns, a cell that holds whole rows is far rarer than a stray quote.
        if columns > 1 and not quoted.has_doubled_quote:
            return Quotes.ARE_TEXT
        if columns == 1 and quoted.has_doubled_quote:
            return Quotes.ENCLOSE_CELLS
        raise AmbiguousQuotesError(quoted.first_joined)
    if quoted.has_doubled_quote:
        return Quotes.ENCLOSE_CELLS
    always_quoted = judged > 1 and not quoted.quoted_columns & quoted.unquoted_columns
    quoted_where_needed = not (quoted.has_needless_quotes or quoted.has_bare_comma)
    return Quotes.MAY_ENCLOSE_CELLS if always_quoted or quoted_where_needed else Quotes.ARE_TEXT
