"""Read a user's list of abbreviations."""

import os
from collections.abc import Iterable

from pydfs._io.input import StrPath
from pydfs._io.lines import read_lines


def read_abbreviations(
    given: StrPath | Iterable[str] | None, encoding: str | None = None
) -> tuple[str, ...]:
    """From a file with one on each line, where ``#`` starts a comment; or from a list."""
    if not isinstance(given, str | os.PathLike):
        return tuple(given or ())
    lines = (line for _, line in read_lines(given, encoding) if not line.startswith("#"))
    # Of several words, such as "et al.", those with a full stop count, and the last.
    return tuple(w for line in lines for w in line.split() if w[-1] == "." or line.endswith(w))
