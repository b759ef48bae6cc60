"""Tell whether two names lead to one file, through links and other spellings."""

import os
import stat
from collections.abc import Hashable
from pathlib import Path

STDIN, STDOUT = 0, 1
File = str | os.PathLike[str] | int  # a path, or a descriptor


def identity(file: File) -> Hashable | None:
    """Of a file or folder that exists. Pipes and devices, which hold nothing to lose, have none."""
    try:
        status = os.stat(file)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    is_stored = stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)
    return (status.st_dev, status.st_ino) if is_stored else None


def destination(file: File) -> Hashable | None:
    """Like `identity`, also for a file that is still to be made."""
    if isinstance(file, int) or os.path.exists(file):  # noqa: PTH110
        return identity(file)
    path = Path(os.path.realpath(file))
    return identity(path) or (identity(path.parent) or path.parent, os.path.normcase(path.name))
