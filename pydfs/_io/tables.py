"""Read CSV and TSV: a header, and then a record in each row."""

import csv
import re
from collections.abc import Iterator, Sequence

from pydfs._base.errors import InputError
from pydfs._io.formats import suffix_of
from pydfs._io.quoting import AmbiguousQuotesError, Quotes, fits, judge_quotes
from pydfs._io.records import MAX_RECORD_BYTES, Corpus, Lines, LongLineError, Piece, decoded
from pydfs._io.sniffing import SEPARATORS, separator_of

_DECLARATION = re.compile(rb'"?sep=(.)"?\s*$')  # Excel's
_SAMPLE_BYTES = 1 << 20  # The rows that start in this many decide what quotes mean.
_QUOTING_ADVICE = "use --quoting csv if quotes enclose cells, or --quoting none if they are text"


class _Rows:
    def __init__(self, lines: Lines, corpus: Corpus, separator: str) -> None:
        self._lines, self._name, self._separator = lines, corpus.name, separator
        # Files with tabs or bars often have no quoting at all.
        self._is_guessing = corpus.quoting == "auto" and separator in "\t|"
        self._quotes: Quotes | None = None
        if not self._is_guessing:
            self._quotes = Quotes.ARE_TEXT if corpus.quoting == "none" else Quotes.ENCLOSE_CELLS
        self._columns = 0
        self._unquoted_rows: list[str] = []  # Some earlier ones, as evidence.
        self.taken: list[bytes] = []  # the lines of the last row
        self.line = 0
        csv.field_size_limit(MAX_RECORD_BYTES)

    def _take(self) -> str | None:
        if (line := next(self._lines, None)) is None:
            return None
        self.taken.append(line)
        return decoded(line, self._name, self._lines.number)

    def header(self) -> list[str]:
        names = self.next() or []
        self._columns = len(names)
        return names

    def next(self) -> list[str] | None:
        self.taken, self.line = [], self._lines.number + 1
        if (first := self._take()) is None:
            return None
        if '"' in first and self._quotes is None:
            self._quotes = self._judge_quotes(first)
        if '"' in first and self._quotes not in (None, Quotes.ARE_TEXT):
            return self._quoted_row(first)
        if self._quotes is None and self._columns and len(self._unquoted_rows) < 100:
            self._unquoted_rows.append(first)
        return first.rstrip("\r\n").split(self._separator)

    def _judge_quotes(self, first: str) -> Quotes | None:
        if not self._columns:  # Names in quotes show that the writer quotes.
            has_quoted_name = f'{self._separator}"' in self._separator + first
            return Quotes.ENCLOSE_CELLS if has_quoted_name else None
        ahead = self._lines.peek(4 * _SAMPLE_BYTES)
        judged = len(self._lines.peek(_SAMPLE_BYTES))
        earlier = [*self._unquoted_rows, first]
        lines = [*earlier, *(line.decode(errors="replace") for line in ahead)]
        try:
            return judge_quotes(lines, len(earlier) + judged, self._separator, self._columns)
        except AmbiguousQuotesError as error:
            self.taken = []
            raise self._ambiguity(self.line + error.line - len(self._unquoted_rows)) from None

    def _ambiguity(self, line: int) -> InputError:
        return InputError(
            f"{self._name}:{line}: a quotation mark here either opens a cell of several lines, "
            f"or is part of the text of one row; {_QUOTING_ADVICE}"
        )

    def _quoted_row(self, first: str) -> list[str]:
        def lines() -> Iterator[str]:
            yield first
            yield from iter(self._take, None)

        try:
            cells = next(csv.reader(lines(), delimiter=self._separator, strict=True))
        except csv.Error as error:
            cause = str(error).partition(" - ")[0]
            # The quote may never have been closed, so the later lines get their own turn.
            self._lines.put_back(self.taken[1:])
            del self.taken[1:]
            advice = "a cell in quotes must end with one, and have any others doubled"
            if self._is_guessing:
                advice = f"other rows have cells in quotes; {_QUOTING_ADVICE}"
            raise InputError(
                f"{self._name}:{self.line}: not valid CSV ({cause}); {advice}"
            ) from None
        if self._quotes is Quotes.MAY_ENCLOSE_CELLS and self._joins_whole_rows():
            raise self._ambiguity(self.line)
        return cells

    def _joins_whole_rows(self) -> bool:
        lines = [line.decode() for line in self.taken]
        each_fits = all(fits(line, self._separator, self._columns) for line in lines)
        return len(lines) > 1 and each_fits


def read_table(lines: Lines, corpus: Corpus) -> Iterator[Piece]:
    first = next((line for line in lines if not line.isspace()), None)
    if first is None:
        return
    if declared := _DECLARATION.match(first):
        separator = declared[1].decode("latin-1")
    else:
        candidates = "\t" + SEPARATORS if suffix_of(corpus.name) == "tsv" else SEPARATORS
        names = decoded(first, corpus.name, lines.number)
        separator = separator_of(names, corpus.text_field, candidates)
        lines.put_back([first])
    rows = _Rows(lines, corpus, separator)
    header = column_names(rows.header(), corpus, rows.line)
    number = 0
    while True:
        try:
            if (cells := rows.next()) is None:
                return
            if any(map(str.strip, cells)):
                number += 1
                yield _piece(header, cells, number, rows.line, corpus)
        except LongLineError as error:
            number += 1
            corpus.reject(error, b"".join(rows.taken) + error.start)
        except InputError as error:
            if not rows.taken:  # The file itself cannot be read on.
                raise
            corpus.reject(error, b"".join(rows.taken))


def column_names(header: Sequence[str], corpus: Corpus, line: int) -> list[str]:
    """The header's names, with the text's and the ID's spelled as the user spelled them."""
    names = [name.strip() for name in header]
    for wanted in {corpus.text_field, corpus.id_field or "id"} - set(names):
        names = [wanted if name.casefold() == wanted.casefold() else name for name in names]
    corpus.check_fields(names, line)
    if twice := next((name for name in names if name and names.count(name) > 1), None):
        raise InputError(f"{corpus.name}:{line}: two columns are called {twice!r}; rename one")
    return names


def _piece(header: list[str], cells: list[str], number: int, line: int, corpus: Corpus) -> Piece:
    fields = dict(zip(header, cells, strict=False))
    if any(cells[len(header) :]) or any(header[len(cells) :]):
        raise InputError(
            f"{corpus.name}:{line}: the row has {len(cells)} cells and the header {len(header)}; "
            "a cell with a separator or a line break in it needs quotes"
        )
    id_field = corpus.id_field or "id"
    own_id = fields.get(id_field, "").strip()
    meta = [
        (name or f"column{at}", cell)
        for at, (name, cell) in enumerate(zip(header, cells, strict=False), 1)
        if name not in (corpus.text_field, id_field) and (name or cell)
    ]
    return Piece(fields[corpus.text_field].encode(), line, corpus.record(own_id, number, meta))
