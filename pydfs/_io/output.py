"""Write files so that they are either whole or untouched."""

import contextlib
import importlib
import os
import stat
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from pydfs._io.input import StrPath

_DESCRIPTORS = "/proc/self/fd"
_COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}


def _open_nameless(folder: Path) -> IO[bytes] | None:
    """Such a file leaves nothing behind even after a kill, but not every system has them."""
    if not hasattr(os, "O_TMPFILE") or not Path(_DESCRIPTORS).is_dir():
        return None
    try:
        return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
    except OSError:
        return None


@contextlib.contextmanager
def open_atomically(path: StrPath) -> Iterator[IO[bytes]]:
    """Write beside ``path``, and take its place only if the block succeeds."""
    if Path(path).exists() and not Path(path).is_file():  # a device or pipe cannot be replaced
        with Path(path).open("wb") as device:
            yield device
        return
    target = Path(path).resolve()
    temporary = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.tmp")
    try:
        nameless = _open_nameless(target.parent)
        with nameless or temporary.open("xb") as file:
            if target.exists():
                os.fchmod(file.fileno(), stat.S_IMODE(target.stat().st_mode))
            yield file
            file.flush()
            if nameless:
                # Any directory descriptor makes Python call linkat, which follows the link.
                os.link(f"{_DESCRIPTORS}/{file.fileno()}", temporary, src_dir_fd=file.fileno())
        temporary.replace(target)
    except OSError as error:
        if error.filename in (None, str(temporary)):
            error.filename, error.filename2 = os.fspath(path), None
        raise
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


@contextlib.contextmanager
def open_output(path: StrPath | None) -> Iterator[IO[bytes]]:
    """Standard output for None or ``-``; otherwise a file, compressed as its suffix says."""
    if path is None or os.fspath(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with open_atomically(path) as file:
        module = _COMPRESSIONS.get(Path(path).suffix)
        if module is None:
            yield file
            return
        library: Any = importlib.import_module(module)
        # Without a name or a time in it, a gzip file is the same on every run.
        with (
            library.GzipFile("", "wb", 3, file, mtime=0)
            if module == "gzip"
            else library.open(file, "wb")
        ) as compressed:
            yield compressed
