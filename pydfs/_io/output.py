"""Write files so that they are either whole or untouched."""

import contextlib
import errno
import importlib
import os
import stat
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from pydfs._base.platform import give_name, open_nameless
from pydfs._io.input import StrPath

_COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}


@contextlib.contextmanager
def open_atomically(path: StrPath) -> Iterator[IO[bytes]]:
    """Write beside ``path``, and take its place only if the block succeeds."""
    if os.path.basename(path) in ("", ".", "..") or Path(path).is_dir():  # noqa: PTH119
        raise IsADirectoryError(errno.EISDIR, "names a folder; add a file name", os.fspath(path))
    if Path(path).exists() and not Path(path).is_file():  # a device or pipe cannot be replaced
        with Path(path).open("wb") as device:
            yield device
        return
    target = Path(path).resolve()
    temporary = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.tmp")
    try:
        nameless = open_nameless(target.parent)
        with nameless or temporary.open("xb") as file:
            if target.exists():
                mode = stat.S_IMODE(target.stat().st_mode)
                os.chmod(file.fileno() if nameless else temporary, mode)  # noqa: PTH101
            yield file
            file.flush()
            if nameless:
                give_name(file, temporary)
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
