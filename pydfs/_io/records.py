"""The texts of a corpus with their IDs and metadata, as the core takes them."""

import collections
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from pydfs._base.errors import InputError
from pydfs._io.input import Read

MOST_BYTES = 64 << 20  # of one record
_NOT_IN_SENTENCE_ID = re.compile(r"[\s/\x00-\x1f\x7f-\x9f]")


class Record(NamedTuple):
    id: str
    prefix: str  # of its sentences' IDs; without one, they go on counting
    meta: Sequence[tuple[str, str]] = ()
    meta_json: str = ""  # the same, if its values are not all strings


class Piece(NamedTuple):
    text: bytes
    line: int
    record: Record | None  # None goes on with the last


class Prefixes:
    """Starts for the IDs of sentences, none of which comes twice."""

    def __init__(self) -> None:
        self._seen: Any = None

    def take(self, name: str) -> str:
        if self._seen is None:
            import sqlite3

            # It spills to a temporary file, so memory stays flat for any number of records.
            self._seen = sqlite3.connect("").cursor()
            self._seen.execute("CREATE TABLE seen (name TEXT PRIMARY KEY, uses) WITHOUT ROWID")
        wanted = name = _NOT_IN_SENTENCE_ID.sub("_", name)
        execute = self._seen.execute
        while not execute("INSERT OR IGNORE INTO seen VALUES (?, 1)", (name,)).rowcount:
            execute("UPDATE seen SET uses = uses + 1 WHERE name = ?", (wanted,))
            (uses,) = execute("SELECT uses FROM seen WHERE name = ?", (wanted,)).fetchone()
            name = f"{wanted}~{uses}"
        return f"{name}-"

    def close(self) -> None:
        if self._seen is not None:
            self._seen.connection.close()


class Corpus(NamedTuple):
    """What a reader needs to know of the file at hand."""

    name: str
    text_field: str
    id_field: str | None  # None takes `id` where there is one
    unnamed: str  # comes before the number of a record that has no ID
    prefixes: Prefixes
    fault: Callable[[InputError, bytes], None]  # raises the error, or sets the lines aside

    def record(
        self, own_id: str, number: int, meta: Sequence[tuple[str, str]], meta_json: str = ""
    ) -> Record:
        name = own_id or f"{self.unnamed}{number}"
        return Record(name, self.prefixes.take(name), meta, meta_json)

    def check_fields(self, found: Iterable[str], line: int) -> None:
        for field, flag in ((self.text_field, "--text-field"), (self.id_field, "--id-field")):
            if field is not None and field not in found:
                listed = ", ".join(f"{name!r:.40}" for name in list(found)[:30]) or "none"
                raise InputError(
                    f"{self.name}:{line}: no field {field!r}; the fields are {listed}; "
                    f"choose one with {flag}"
                )


class Lines:
    """A file's lines with their ends and without byte-order marks. Some can be put back."""

    def __init__(self, read: Read, name: str) -> None:
        self._read, self._name = read, name
        self._rest = b""
        self.waiting: collections.deque[bytes] = collections.deque()
        self.number = 0  # of the last one given

    def __iter__(self) -> "Lines":
        return self

    def __next__(self) -> bytes:
        while not self.waiting:
            block = self._read()
            if not block and not self._rest:
                raise StopIteration
            *whole, self._rest = (self._rest + (block or b"\n")).split(b"\n")
            self.waiting.extend(line + b"\n" for line in whole)
            if len(self._rest) > MOST_BYTES:
                raise InputError(
                    f"{self._name}:{self.number + 1}: the line has over {MOST_BYTES >> 20} MiB; "
                    "put each record on a line of its own"
                )
        self.number += 1
        return self.waiting.popleft().removeprefix(b"\xef\xbb\xbf")

    def put_back(self, lines: Sequence[bytes]) -> None:
        self.waiting.extendleft(reversed(lines))
        self.number -= len(lines)


def in_batches(pieces: Iterator[Piece], lines: Lines) -> Iterator[list[Piece]]:
    """A batch ends before a read that might wait, and before a fault."""
    batch: list[Piece] = []
    size = 0
    try:
        for piece in pieces:
            batch.append(piece)
            size += len(piece.text) + 100
            if not lines.waiting or size > 1 << 18:
                yield batch
                batch, size = [], 0
    except InputError:
        yield batch
        raise
    yield batch


def decoded(line: bytes, name: str, number: int) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        raise InputError(
            f"{name}:{number}: not UTF-8; name the file's encoding with --encoding, such as cp1252"
        ) from None
