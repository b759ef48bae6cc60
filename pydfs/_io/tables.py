"""Read CSV and TSV: a header, and then a record in each row."""

import csv
import re
from collections.abc import Iterator

from pydfs._base.errors import InputError
from pydfs._io.records import MOST_BYTES, Corpus, Lines, Piece, decoded

_SEPARATORS = ",\t;|"
_DECLARATION = re.compile(rb'"?sep=(.)"?\s*$')  # Excel's


class _Rows:
    def __init__(self, lines: Lines, name: str, separator: str) -> None:
        self._lines, self._name, self._separator = lines, name, separator
        self.taken: list[bytes] = []  # the lines of the last row
        self.line = 0
        csv.field_size_limit(MOST_BYTES)
        self._reader = csv.reader(iter(self._take, None), delimiter=separator, strict=True)

    def _take(self) -> str | None:
        if (line := next(self._lines, None)) is None:
            return None
        self.taken.append(line)
        return decoded(line, self._name, self._lines.number)

    def next(self) -> list[str] | None:
        self.taken, self.line = [], self._lines.number + 1
        try:
            return next(self._reader, None)
        except csv.Error as error:
            cause = str(error).partition(" - ")[0]
        # The fault may be a quote that was never closed, so the later lines get their own turn.
        self._lines.put_back(self.taken[1:])
        del self.taken[1:]
        self._reader = csv.reader(iter(self._take, None), delimiter=self._separator, strict=True)
        if self._separator == "\t":  # Most programs write these with no quoting at all.
            return self.taken[0].decode().rstrip("\r\n").split("\t")
        raise InputError(
            f"{self._name}:{self.line}: not valid CSV ({cause}); a cell in quotes must end "
            "with one, and have any others doubled"
        )


def read_table(lines: Lines, corpus: Corpus) -> Iterator[Piece]:
    first = next((line for line in lines if not line.isspace()), None)
    if first is None:
        return
    if declared := _DECLARATION.match(first):
        separator = declared[1].decode("latin-1")
    else:
        separator = _separator(decoded(first, corpus.name, lines.number), corpus.text_field)
        lines.put_back([first])
    rows = _Rows(lines, corpus.name, separator)
    header = [name.strip() for name in rows.next() or ()]
    for wanted in {corpus.text_field, corpus.id_field or "id"} - set(header):
        header = [wanted if name.casefold() == wanted.casefold() else name for name in header]
    corpus.check_fields(header, rows.line)
    if twice := next((name for name in header if name and header.count(name) > 1), None):
        raise InputError(f"{corpus.name}:{rows.line}: two columns are called {twice!r}; rename one")
    number = 0
    while True:
        try:
            if (cells := rows.next()) is None:
                return
            if any(map(str.strip, cells)):
                number += 1
                yield _piece(header, cells, number, rows.line, corpus)
        except InputError as error:
            if not rows.taken:  # The file itself cannot be read on.
                raise
            corpus.fault(error, b"".join(rows.taken))


def _separator(header: str, text_field: str) -> str:
    def fitness(separator: str) -> tuple[bool, int]:
        names = [name.strip(' "\r\n') for name in header.casefold().split(separator)]
        return text_field.casefold() in names, len(names)

    return max(_SEPARATORS, key=fitness)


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
