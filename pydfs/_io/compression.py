"""gzip, bzip2, xz and Zstandard. Each library is imported only when a file needs it."""

import importlib
import re
import sys
from collections.abc import Callable
from typing import IO, Any

SUFFIXES = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": "zstd"}
SUFFIX_PATTERN = r"(?i:\.gz|\.bz2|\.xz|\.zst)?"

_BLOCK_BYTES = 1 << 16
# Prose can start with "BZh", so more of bzip2's header is checked.
_MAGIC = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<bz2>BZh[1-9](?:1AY&SY|\x17rE8P\x90))|(?P<lzma>\xfd7zXZ\x00)"
    rb"|(?P<zstd>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)"
)
_LARGEST_ZSTD_WINDOW_BITS = 31  # Large corpora are compressed with `zstd --long=31`.


def compression_of(start: bytes) -> str | None:
    """The compression of a file that starts with these bytes."""
    magic = _MAGIC.match(start)
    return magic and magic.lastgroup


def _library(compression: str) -> Any:
    if compression == "zstd":
        compression = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
    return importlib.import_module(compression)


def open_compressor(file: IO[bytes], compression: str) -> Any:
    library = _library(compression)
    if compression == "gzip":  # Without a name or a time in it, the file is the same on every run.
        return library.GzipFile("", "wb", 3, file, mtime=0)
    if compression == "zstd":  # Without a checksum, damage could go unnoticed.
        return library.open(file, "wb", options={library.CompressionParameter.checksum_flag: 1})
    return library.open(file, "wb")


def open_decompressor(file: Any, compression: str) -> tuple[Any, type[Exception]]:
    """Something to ``read`` from, and the error that its library raises for damaged data."""
    library = _library(compression)
    if compression == "gzip":
        return library.open(file), _library("zlib").error
    if compression == "bz2":
        return _Streams(file, library.BZ2Decompressor), OSError
    if compression == "lzma":
        return _Streams(
            file, lambda: library.LZMADecompressor(library.FORMAT_XZ)
        ), library.LZMAError
    options = {library.DecompressionParameter.window_log_max: _LARGEST_ZSTD_WINDOW_BITS}
    return _Streams(file, lambda: library.ZstdDecompressor(options=options)), library.ZstdError


class _Streams:
    """Reads concatenated streams. The libraries' own files stop silently at a damaged one."""

    def __init__(self, file: IO[bytes], new_decompressor: Callable[[], Any]) -> None:
        self._file = file
        self._new_decompressor = new_decompressor
        self._decompressor = new_decompressor()

    def read(self, size: int) -> bytes:
        output = bytearray()
        while len(output) < size and (data := self._next_input()) is not None:
            output += self._decompressor.decompress(data, size - len(output))
        return bytes(output)

    def _next_input(self) -> bytes | None:
        """None at the end of the last stream."""
        if self._decompressor.eof:
            data: bytes = self._decompressor.unused_data
            while not (data := data.lstrip(b"\0")):  # Zeros may pad a stream.
                if not (data := self._file.read(_BLOCK_BYTES)):
                    return None
            self._decompressor = self._new_decompressor()
            return data
        if not self._decompressor.needs_input:
            return b""
        if data := self._file.read(_BLOCK_BYTES):
            return data
        raise EOFError("it ends in the middle of a stream")
