"""The texts of a corpus with their IDs and metadata, as the core takes them."""

import collections
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from pydfs import _core
from pydfs._base.errors import InputError
from pydfs._io.input import Read
from pydfs._io.prefixes import Prefixes, usable_in_id

MAX_RECORD_BYTES = 64 << 20


class Record(NamedTuple):
    id: str
    prefix: str  # of its sentences' IDs; without one, they go on counting
    meta: Sequence[tuple[str, str]] = ()
    meta_json: Sequence[str] = ()  # each value as JSON, or empty for a string


class Text(str):
    """A text that knows the ID and the metadata of its record."""

    __module__ = "pydfs"

    id: str
    meta: dict[str, Any]

    def __new__(cls, text: str, id: str = "", meta: dict[str, Any] | None = None) -> "Text":
        self = super().__new__(cls, text)
        self.id, self.meta = id, meta or {}
        return self

    def _record(self) -> Record:
        import json  # It is slow to import, and plain text does not need it.

        fields, as_json = [], []
        for key, value in self.meta.items():
            # JSON has no dates, for example, so such values become strings.
            typed = json.dumps(value, ensure_ascii=False, default=str)
            is_string = typed.startswith('"')
            fields.append((str(key), json.loads(typed) if is_string else typed))
            as_json.append("" if is_string else typed)
        id = str(self.id)
        return Record(id, f"{usable_in_id(id)}-" if id else "", fields, as_json)


class Piece(NamedTuple):
    text: bytes
    line: int
    record: Record | None  # None goes on with the last


class Corpus(NamedTuple):
    """What a reader needs to know of the file at hand."""

    name: str
    text_field: str
    id_field: str | None  # None takes `id` where there is one
    quoting: str  # of a table: auto, csv or none
    unnamed: str  # comes before the number of a record that has no ID
    prefixes: Prefixes
    reject: Callable[[InputError, bytes], None]  # raises the error, or sets the lines aside

    def record(
        self,
        own_id: str,
        number: int,
        meta: Sequence[tuple[str, str]],
        meta_json: Sequence[str] = (),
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


class LongLineError(InputError):
    """A line is over the limit. It has been passed over, so reading can go on."""

    start = b""


class Lines:
    """A file's lines with their ends and without byte-order marks. Some can be put back."""

    def __init__(self, read: Read, name: str) -> None:
        self._read, self._name = read, name
        self._unfinished = bytearray()
        self._is_passing_over = False
        self.waiting: collections.deque[bytes] = collections.deque()
        self.number = 0  # of the last one given

    def __iter__(self) -> "Lines":
        return self

    def __next__(self) -> bytes:
        while not self.waiting:
            if not self._read_more():
                raise StopIteration
        self.number += 1
        line = self.waiting.popleft()
        if len(line) > MAX_RECORD_BYTES:
            error = LongLineError(
                f"{self._name}:{self.number}: the line has over {MAX_RECORD_BYTES >> 20} MiB; "
                "put each record on a line of its own, and split any that is so long"
            )
            error.start = line[:1000]
            raise error
        return line.removeprefix(b"\xef\xbb\xbf")

    def _read_more(self) -> bool:
        block = self._read()
        if not block and not self._unfinished:
            return False
        if self._is_passing_over:
            _, line_break, block = block.partition(b"\n")
            self._is_passing_over = not line_break
            if not block:
                return True
        first, *later = (block or b"\n").split(b"\n")
        self._unfinished += first
        if later:
            self.waiting.append(bytes(self._unfinished) + b"\n")
            self._unfinished = bytearray(later.pop())
            self.waiting.extend(line + b"\n" for line in later)
        elif len(self._unfinished) > MAX_RECORD_BYTES:
            self.waiting.append(bytes(self._unfinished))
            self._unfinished, self._is_passing_over = bytearray(), True
        return True

    def peek(self, size: int) -> list[bytes]:
        """The lines that start in the next ``size`` bytes. They stay unread."""
        while sum(map(len, self.waiting)) < size and self._read_more():
            pass
        starts = itertools.accumulate(map(len, self.waiting), initial=0)
        return [line for line, start in zip(self.waiting, starts, strict=False) if start < size]

    def put_back(self, lines: Sequence[bytes]) -> None:
        self.waiting.extendleft(reversed(lines))
        self.number -= len(lines)


def require_text(pieces: Iterator[Piece], corpus: Corpus) -> Iterator[Piece]:
    """The same pieces, and then an error if none of them had any text."""
    piece, has_text = None, False
    for piece in pieces:
        has_text = has_text or bool(piece.text.strip())
        yield piece
    if piece is not None and not has_text:
        raise InputError(
            f"{corpus.name}: the field {corpus.text_field!r} is empty in every record; "
            "name the one that has the text with --text-field"
        )


def in_batches(pieces: Iterator[Piece], may_wait: Callable[[], bool]) -> Iterator[list[Piece]]:
    """A batch ends before a read that might wait, and before an error."""
    batch: list[Piece] = []
    size = 0
    try:
        for piece in pieces:
            batch.append(piece)
            size += len(piece.text) + 100
            if may_wait() or size > 1 << 18:
                yield batch
                batch, size = [], 0
    except InputError:
        yield batch
        raise
    yield batch


def decoded(content: bytes, name: str, first_line: int) -> str:
    try:
        return content.decode()
    except UnicodeDecodeError as error:
        line = first_line + content.count(b"\n", 0, error.start)
        raise InputError(f"{name}:{line}: {_core.NOT_UTF8}") from None
