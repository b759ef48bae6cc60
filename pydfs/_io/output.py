"""Write files so that they are either whole or untouched."""

import contextlib
import errno
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from pydfs._base.platform import give_name, open_nameless
from pydfs._io.compression import SUFFIXES, open_compressor
from pydfs._io.identity import File
from pydfs._io.input import StrPath


@contextlib.contextmanager
def as_private_as(inputs: Iterable[File]) -> Iterator[None]:
    """Keep new files from the group, and from others, if one of the inputs is kept from them."""
    mask = 0
    for file in inputs:
        with contextlib.suppress(OSError, ValueError):
            mode = os.stat(file).st_mode  # noqa: PTH116
            if stat.S_ISREG(mode):
                mask |= 0 if mode & stat.S_IRGRP else stat.S_IRWXG
                mask |= 0 if mode & stat.S_IROTH else stat.S_IRWXO
    earlier = os.umask(0o077)
    os.umask(earlier | mask)
    try:
        yield
    finally:
        os.umask(earlier)


def _descriptor(path: StrPath) -> int | None:
    """Return the number of the open file that a name such as /dev/stdout stands for."""
    if found := re.fullmatch(r"/(?:dev|proc/self)/fd/(\d+)", os.fspath(path)):
        return int(found[1])
    return {"/dev/stdout": 1, "/dev/stderr": 2}.get(os.fspath(path))


@contextlib.contextmanager
def open_atomically(path: StrPath, private_as: StrPath | None = None) -> Iterator[IO[bytes]]:
    """Write beside ``path``, and take its place only if the block succeeds.

    A file that is replaced keeps its permissions. With ``private_as``, it gets those of a new file
    instead, less any that the named file lacks.
    """
    if os.path.basename(path) in ("", ".", "..") or Path(path).is_dir():  # noqa: PTH119
        raise IsADirectoryError(errno.EISDIR, "names a folder; add a file name", os.fspath(path))
    if (descriptor := _descriptor(path)) is not None and Path(path).is_file():
        # The shell opened this file, perhaps to append to it, so it must not be replaced.
        with open(os.dup(descriptor), "wb") as stream:  # noqa: PTH123
            yield stream
        return
    if Path(path).exists() and not Path(path).is_file():  # a device or pipe cannot be replaced
        with Path(path).open("wb") as device:
            yield device
        return
    target = Path(path).resolve()
    if target.exists() and not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
        cause = "the file is read-only; choose another output, or remove it"
        raise PermissionError(errno.EACCES, cause, os.fspath(path))
    temporary = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.tmp")
    try:
        nameless = open_nameless(target.parent)
        with nameless or temporary.open("xb") as file:
            mode = new_mode = stat.S_IMODE(os.fstat(file.fileno()).st_mode)
            if private_as is None and target.exists():
                mode = stat.S_IMODE(target.stat().st_mode)
            elif private_as is not None and Path(private_as).is_file():
                mode &= Path(private_as).stat().st_mode
            if mode != new_mode:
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
        if compression := SUFFIXES.get(Path(path).suffix.lower()):
            with open_compressor(file, compression) as compressed:
                yield compressed
        else:
            yield file
