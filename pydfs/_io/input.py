"""Turn a file, however it is compressed and encoded, into blocks of UTF-8."""

import codecs
import contextlib
import fcntl
import importlib
import io
import os
import select
import sys
import zlib
from collections.abc import Callable, Iterator
from typing import IO, Any

from pydfs import _core
from pydfs._errors import InputError

StrPath = str | os.PathLike[str]
Read = Callable[[], bytes]

_PIPE_PATIENCE = 0.01  # seconds
_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ\0": "lzma"}
# UTF-32's little-endian mark starts with UTF-16's, so it must be tried first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}


def source_name(path: StrPath) -> str:
    """What messages call the file."""
    name = os.fspath(path)
    return "<stdin>" if name == "-" else name.encode(errors="backslashreplace").decode()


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
    name = source_name(path)
    encoding = encoding and check_encoding(encoding)
    with contextlib.ExitStack() as stack:
        try:
            file: Any = sys.stdin.buffer
            if os.fspath(path) != "-":
                file = stack.enter_context(open(path, "rb"))  # noqa: PTH123
        except OSError as error:
            raise InputError(f"{name}: {error.strerror}") from None
        _widen_pipe(file)
        blocks = _with_line_feeds(_as_utf8(_decompressed(file), encoding))
        yield Input(blocks, name, file)


def _widen_pipe(file: IO[bytes]) -> None:
    """Larger blocks parse faster. Only Linux allows this, and only for a pipe."""
    with contextlib.suppress(AttributeError, OSError, ValueError):
        fcntl.fcntl(file, fcntl.F_SETPIPE_SZ, _core.READ_BYTES)


class _UnreadableError(Exception):
    """The cause of a failure, which `Input` gives its place."""


class Input:
    def __init__(self, blocks: Iterator[bytes], name: str, file: IO[bytes]) -> None:
        self._blocks = filter(None, blocks)
        self._name = name
        self._file = file
        self._line = 1
        self._unread = b""

    def unread(self, block: bytes) -> None:
        self._unread = block

    def is_ready(self) -> bool:
        """Whether a read would return soon; on a pipe, it may wait for the other end."""
        try:
            return bool(select.select([self._file], [], [], _PIPE_PATIENCE)[0])
        except (OSError, ValueError):
            return True

    def __call__(self) -> bytes:
        if self._unread:
            block, self._unread = self._unread, b""
            return block
        try:
            block = next(self._blocks, b"")
        except _UnreadableError as error:
            raise InputError(f"{self._name}:{self._line}: {error}") from None
        self._line += _core.count_lines(block)
        return block


class _Rejoined(io.RawIOBase):
    """A stream with its first bytes put back, which works on pipes too."""

    def __init__(self, start: bytes, rest: IO[bytes]) -> None:
        self._start = io.BytesIO(start)
        self._rest = rest

    def read(self, size: int = -1, /) -> bytes:
        return self._start.read(size) or self._rest.read(size)


def _first_line(file: Any) -> bytes:
    """At least that: enough to tell the encoding by, and no more than a pipe has ready."""
    start = b""
    while (
        b"\n" not in start
        and len(start) < _core.READ_BYTES
        and (more := file.read1(_core.READ_BYTES))
    ):
        start += more
    return start


def _decompressed(file: Any) -> Iterator[bytes]:
    failures: tuple[type[Exception], ...] = (OSError, EOFError, zlib.error)
    try:
        start = _first_line(file)
        module = next((m for magic, m in _COMPRESSIONS.items() if start.startswith(magic)), None)
        if module:
            library = importlib.import_module(module)
            failures += (getattr(library, "LZMAError", OSError),)
            file = library.open(_Rejoined(start, file))
            start = file.read(_core.READ_BYTES)
        read = file.read if module else file.read1
        yield start
        yield from iter(lambda: read(_core.READ_BYTES), b"") if start else ()
    except failures as error:
        raise _UnreadableError(f"cannot read on; is the file cut or damaged? ({error})") from None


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


def _as_utf8(blocks: Iterator[bytes], encoding: str | None) -> Iterator[bytes]:
    block = next(blocks, b"")
    encoding = _detect_encoding(block, encoding)
    if encoding == "utf-8":  # The core validates it, and knows the line.
        yield block
        yield from blocks
        return
    decoder = codecs.getincrementaldecoder(encoding)()
    while True:
        state = decoder.getstate()
        try:
            yield decoder.decode(block, final=not block).encode(errors="surrogatepass")
        except UnicodeError as error:
            # Hand over what came before the fault, so that the line is right.
            decoder.setstate(state)
            decoder.errors = "ignore"
            unread = len(getattr(error, "object", block)) - getattr(error, "start", 0)
            with contextlib.suppress(UnicodeError):
                yield decoder.decode(block[: max(len(block) - unread, 0)]).encode()
            raise _UnreadableError(f"not {encoding}; name the encoding with --encoding") from None
        if not block:
            return
        block = next(blocks, b"")


def _with_line_feeds(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Convert files whose lines end in a carriage return alone; the core handles CRLF."""
    first = next(blocks, b"")
    classic_mac = b"\n" not in first and b"\r" in first.rstrip(b"\r")
    yield first.replace(b"\r", b"\n") if classic_mac else first
    for block in blocks:
        yield block.replace(b"\r", b"\n") if classic_mac else block
