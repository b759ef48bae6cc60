"""Turn a file, however it is encoded, into blocks of UTF-8."""

import codecs
import contextlib
import os
import stat
from collections.abc import Callable, Iterator

from pydfs import _core
from pydfs._base.errors import InputError
from pydfs._base.platform import has_input
from pydfs._io.raw import RawInput, UnreadableError, open_raw
from pydfs._io.raw import StrPath as StrPath
from pydfs._io.raw import source_name as source_name
from pydfs._io.signatures import describe_format

Read = Callable[[], bytes]

_PIPE_PATIENCE = 0.01  # seconds
_CONTROLS = bytes([*range(9), *range(14, 27)])
_UNDECODABLE = "pydfs.undecodable"  # It leaves a mark that cannot be encoded, for the line's sake.
codecs.register_error(_UNDECODABLE, lambda error: ("\udfff", getattr(error, "end", 0)))
# UTF-32's little-endian mark starts with UTF-16's, so it must be tried first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}


def check_encoding(encoding: str) -> str:
    """Return the codec's own name; raise ValueError unless it is a text encoding."""
    try:
        "".encode(encoding)
        return codecs.lookup(encoding).name
    except LookupError:
        raise ValueError(f"unknown encoding {encoding!r}") from None


@contextlib.contextmanager
def open_input(path: StrPath, encoding: str | None = None) -> Iterator["Input"]:
    """Give a function that returns the next block, and no bytes at the end. ``-`` is stdin."""
    encoding = encoding and check_encoding(encoding)
    with open_raw(path) as raw:
        yield Input(raw, encoding)


class Input:
    def __init__(self, raw: RawInput, encoding: str | None) -> None:
        detected = _detect_encoding(raw.start, encoding)
        # If not, the bytes come as they are, and HTML or XML may declare an encoding of its own.
        self.has_known_encoding = bool(encoding) or detected != "utf-8"
        self._blocks = filter(None, _with_line_feeds(_as_utf8(raw, detected)))
        self._name = raw.name
        self._file = raw.file
        self._line = 1
        self._unread = b""

    def unread(self, block: bytes) -> None:
        self._unread = block

    def peek(self, size: int) -> bytes:
        """At least that many bytes, if the file has them. They stay unread."""
        start = b""
        while len(start) < size and (block := self()):
            start += block
        self.unread(start)
        return start

    @property
    def is_stream(self) -> bool:
        """Whether it is a pipe or a terminal, where what has arrived so far is up to chance."""
        try:
            return not stat.S_ISREG(os.fstat(self._file.fileno()).st_mode)
        except (OSError, ValueError, AttributeError):
            return False

    def is_ready(self) -> bool:
        """Whether a read would return soon; on a pipe, it may wait for the other end."""
        return has_input(self._file, _PIPE_PATIENCE)

    def __call__(self) -> bytes:
        if self._unread:
            block, self._unread = self._unread, b""
            return block
        try:
            block = next(self._blocks, b"")
        except UnreadableError as error:
            raise InputError(f"{self._name}:{self._line}: {error}") from None
        self._line += _core.count_lines(block)
        return block


def _detect_encoding(start: bytes, named: str | None) -> str:
    marked = next((name for mark, name in _MARKS.items() if start.startswith(mark)), None)
    if marked or named:
        return marked or named or ""
    # UTF-16 without a mark: nearly all of CoNLL-U is ASCII, whose high bytes are zero.
    even, odd = start[0:64:2], start[1:64:2]
    if odd.count(0) > len(odd) / 2 and 0 not in even:
        return "utf-16-le"
    if even.count(0) > len(even) / 2 and 0 not in odd:
        return "utf-16-be"
    return "utf-8"


def control_share(start: bytes) -> float:
    """The share of the bytes that are control characters, or 0 if there are only a few."""
    controls = len(start) - len(start.translate(None, _CONTROLS))
    return controls / len(start) if controls > 3 else 0.0


def _is_binary(start: bytes) -> bool:
    """Text has few control characters, and those that it has are amid valid UTF-8."""
    start = start[: 1 << 16]
    return control_share(start) > 0.01 and "\ufffd" in start.decode(errors="replace")[:-1]


def _as_utf8(raw: RawInput, encoding: str) -> Iterator[bytes]:
    start, blocks = raw.start, raw.blocks()
    if not encoding.startswith(("utf-16", "utf-32")) and _is_binary(start):
        found = describe_format(start[:1024]) or "a binary file, such as a picture"
        raise UnreadableError(f"not text, but {found}")
    if encoding == "utf-8":  # The core validates it, and knows the line.
        yield from blocks
        return
    try:
        for text in codecs.iterdecode(blocks, encoding, _UNDECODABLE):
            yield text.encode()
    except UnicodeError as error:
        if isinstance(error, UnicodeEncodeError):
            yield error.object[: error.start].encode()
        raise UnreadableError(
            f"not {encoding}; name the encoding that it has with --encoding"
        ) from None


def _with_line_feeds(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Convert files whose lines end in a carriage return alone; the core handles CRLF."""
    first = next(blocks, b"")
    classic_mac = b"\n" not in first and b"\r" in first.rstrip(b"\r")
    yield first.replace(b"\r", b"\n") if classic_mac else first
    for block in blocks:
        yield block.replace(b"\r", b"\n") if classic_mac else block
