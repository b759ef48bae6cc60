"""Read lexicon files, which have a form, its lemma and its UPOS on each line."""

from collections.abc import Iterator, Sequence

from pydfs._base.errors import InputError
from pydfs._io.input import StrPath, source_name
from pydfs._io.lines import read_lines

Entry = tuple[str, str, str]


def read_lexicon(paths: Sequence[StrPath], encoding: str | None) -> list[Entry]:
    entries: list[Entry] = []
    for path in paths:
        known = len(entries)
        entries += _entries(path, encoding)
        if len(entries) == known:
            raise InputError(f"{source_name(path)}:1: the lexicon has no entries")
    return entries


def _entries(path: StrPath, encoding: str | None) -> Iterator[Entry]:
    for number, line in read_lines(path, encoding):
        cells = [cell.strip() for cell in line.split("\t")]
        if len(cells) == 1 and line.startswith("#"):
            continue
        if len(cells) != 3 or not all(cells):
            raise InputError(
                f"{source_name(path)}:{number}: expected a form, a lemma and a UPOS with tabs "
                f"between them, found {line[:40]!r}"
            )
        yield cells[0], cells[1], cells[2]
