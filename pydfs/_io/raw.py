"""The bytes of a file, decompressed, before anything is known of its format or encoding."""

import contextlib
import errno
import io
import os
import stat
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from pydfs import _core
from pydfs._base.errors import InputError
from pydfs._base.platform import widen_pipe
from pydfs._io.compression import compression_of, open_decompressor

StrPath = str | os.PathLike[str]


def source_name(path: StrPath) -> str:
    """What messages call the file."""
    name = os.fspath(path)
    return "<stdin>" if name == "-" else name.encode(errors="backslashreplace").decode()


class UnreadableError(Exception):
    """The cause of a failure, to which the caller adds the place."""


class BlockFile:
    """Blocks of bytes as a file that can be read once."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = blocks
        self._current = io.BytesIO()

    def read(self, size: int = -1, /) -> bytes:
        if (data := self._current.read(size)) or size == 0:
            return data
        self._current = io.BytesIO(next(self._blocks, b""))
        return self._current.read(size)


class RawInput:
    """``start`` has the first line at least, and no more than a pipe had ready."""

    def __init__(self, file: Any, name: str) -> None:
        self.file, self.name = file, name
        self._failures: tuple[type[Exception], ...] = (OSError, EOFError)
        self._read = file.read1
        try:
            self.start = self._first_line()
            self._compression = compression_of(self.start)
            if self._compression:
                decompressor, damaged = open_decompressor(self.stream(), self._compression)
                self._failures += (damaged,)
                self._read = decompressor.read
                self.start = self._next_block()
        except UnreadableError as error:
            raise InputError(f"{name}:1: {error}") from None

    def _next_block(self, read: Any = None) -> bytes:
        try:
            block: bytes = (read or self._read)(_core.READ_BYTES)
        except self._failures as error:
            if getattr(error, "errno", None) == errno.EBADF:
                raise UnreadableError("it is closed") from None
            raise UnreadableError(
                f"cannot read on; is the file cut or damaged? ({error})"
            ) from None
        return block

    def _first_line(self) -> bytes:
        start = b""
        while b"\n" not in start and len(start) < _core.READ_BYTES and (more := self._next_block()):
            start += more
        return start

    def blocks(self) -> Iterator[bytes]:
        """All the bytes, from the start. This raises UnreadableError."""
        return self._blocks_from(self.start, self._read)

    def _blocks_from(self, block: bytes, read: Any) -> Iterator[bytes]:
        while block:
            yield block
            block = self._next_block(read)

    def stream(self) -> Any:
        return BlockFile(self.blocks())

    def stored_size(self) -> int | None:
        """The size on disk, unless it comes from a pipe or an archive."""
        with contextlib.suppress(OSError, ValueError, AttributeError):
            status = os.fstat(self.file.fileno())
            if stat.S_ISREG(status.st_mode):
                return status.st_size
        return None

    @contextlib.contextmanager
    def seekable(self, limit: int) -> Iterator[IO[bytes]]:
        """The bytes as a file with random access. Up to ``limit`` are copied if they must be."""
        if not self._compression and self.stored_size() is not None:
            self.file.seek(0)
            yield self.file
            return
        import tempfile

        with tempfile.TemporaryFile() as copy:
            for block in self.blocks():
                if copy.tell() + len(block) > limit:
                    raise UnreadableError(f"it unpacks to over {limit >> 20} MiB, the limit")
                copy.write(block)
            copy.seek(0)
            yield copy


@contextlib.contextmanager
def open_raw(path: StrPath) -> Iterator[RawInput]:
    """``-`` is standard input."""
    name = source_name(path)
    with contextlib.ExitStack() as stack:
        try:
            is_stdin = os.fspath(path) == "-"
            file: Any = sys.stdin.buffer if is_stdin else stack.enter_context(Path(path).open("rb"))
        except OSError as error:
            raise InputError(f"{name}: {error.strerror}") from None
        widen_pipe(file, _core.READ_BYTES)
        yield RawInput(file, name)
