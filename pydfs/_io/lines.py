"""Small files that list one thing on each line."""

from collections.abc import Iterator

from pydfs._base.errors import InputError
from pydfs._io.input import StrPath, open_input, source_name


def read_lines(path: StrPath, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, stripped, each with its number."""
    with open_input(path, encoding) as read:
        content = b"".join(iter(read, b""))
    for number, line in enumerate(content.split(b"\n"), 1):
        try:
            text = line.decode("utf-8-sig").strip()
        except UnicodeDecodeError:
            raise InputError(
                f"{source_name(path)}:{number}: not UTF-8; save the file as UTF-8"
            ) from None
        if text:
            yield number, text
