"""Read lexicon files, whose lines have a form, its lemma, its UPOS and perhaps its FEATS."""

import os
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence

from pydfs._base.errors import InputError
from pydfs._io.input import StrPath, source_name
from pydfs._io.lines import read_lines

Entry = tuple[str, str, str]  # A form, its lemma and its UPOS.
Inflection = tuple[str, str, str]  # A form, its UPOS and its FEATS.
Lexicon = StrPath | Iterable[StrPath | Sequence[str]]  # A file, or a list of files and entries.

_UNIVERSAL_TAGS = frozenset(
    {"ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN"}
    | {"PUNCT", "SCONJ", "SYM", "VERB", "X"}
)
_CELL = r"[^\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]+"  # It has nothing that could break a row.
_FEATURE = r"[A-Z][A-Za-z0-9]*(?:\[[a-z0-9]+\])?=[A-Z0-9][A-Za-z0-9,]*"
_FEATS = re.compile(rf"_|{_FEATURE}(?:\|{_FEATURE})*")


def read_lexicon(paths: Sequence[StrPath], encoding: str | None) -> list[Entry]:
    """Read the entries for training, which accepts any tags."""
    return list(dict.fromkeys(entry for path in paths for _, entry, _ in _rows(path, encoding)))


def read_inflections(paths: Sequence[StrPath], encoding: str | None) -> list[Inflection]:
    """Read the entries that have features."""
    rows = (row for path in paths for row in _rows(path, encoding))
    return [(form, upos, feats) for _, (form, _, upos), feats in rows if feats != "_"]


def read_user_lexicon(
    given: Lexicon, model_tags: Collection[str], encoding: str | None = None
) -> tuple[Entry, ...]:
    """Read the entries for parsing, each with its form in both NFC and NFD.

    Of several for one form and tag, the last counts. A tag that is neither universal nor the
    model's would silently never match, so it is an error.
    """
    lemmas: dict[tuple[str, str], str] = {}
    for place, (form, lemma, tag) in _given_entries(given, encoding):
        if tag not in _UNIVERSAL_TAGS and tag not in model_tags:
            raise InputError(
                f"{place}: {tag!r} is not a UPOS tag, such as NOUN, or one of the model's tags; "
                "the columns are form, lemma and UPOS"
            )
        for spelling in (form, *(unicodedata.normalize(kind, form) for kind in ("NFC", "NFD"))):
            lemmas[spelling, tag] = lemma
    return tuple((form, lemma, tag) for (form, tag), lemma in lemmas.items())


def _given_entries(given: Lexicon, encoding: str | None) -> Iterator[tuple[str, Entry]]:
    items = [given] if isinstance(given, str | os.PathLike) else given
    for number, item in enumerate(items, 1):
        if isinstance(item, str | os.PathLike):
            yield from ((place, entry) for place, entry, _ in _rows(item, encoding))
        elif entry := _as_entry(item):
            yield f"lexicon entry {number}", entry
        else:
            raise InputError(
                f"lexicon entry {number}: expected a form, a lemma and a UPOS, found {item!r:.60}"
            )


def _rows(path: StrPath, encoding: str | None) -> list[tuple[str, Entry, str]]:
    """Return each line's file name and number, its entry, and its FEATS."""
    entries, name = [], source_name(path)
    for number, line in read_lines(path, encoding):
        cells = [cell.strip() for cell in line.split("\t")]
        if len(cells) == 1 and line.startswith("#"):
            continue
        # A spreadsheet pads the rows that have no features with an empty cell.
        feats = (cells.pop() or "_") if len(cells) == 4 else "_"
        if not (entry := _as_entry(cells)):
            raise InputError(
                f"{name}:{number}: expected a form, a lemma and a UPOS with tabs "
                f"between them, found {line[:40]!r}"
            )
        if not _FEATS.fullmatch(feats):
            raise InputError(
                f"{name}:{number}: expected a form, a lemma and a UPOS, and then nothing or "
                f"features such as Mood=Imp|Person=2, found {feats[:40]!r}"
            )
        entries.append((f"{name}:{number}", entry, feats))
    if not entries:
        raise InputError(f"{name}:1: the lexicon has no entries")
    return entries


def _as_entry(cells: Sequence[str]) -> Entry | None:
    if len(cells) != 3 or not all(isinstance(c, str) and re.fullmatch(_CELL, c) for c in cells):
        return None
    return cells[0], cells[1], cells[2]
