"""Sentences as rows of CoNLL-U cells, and UDPipe's output formats of them."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator

from pydfs._base.sentence import Sentence

Row = list[str]
FORM, MISC = 1, 9
TAGS, TREE = slice(2, 6), slice(6, 9)

_ESCAPES = {"s": " ", "t": "\t", "r": "\r", "n": "\n", "p": "|", "\\": "\\"}


class Table:
    def __init__(self, sentence: Sentence) -> None:
        self.rows = [line.split("\t") for line in sentence.to_conllu()[:-2].split("\n")]
        self.words = [row for row in self.rows if row[0].isdigit()]

    def tokens(self) -> Iterator[tuple[Row, int]]:
        """Each row that is a piece of the text, with the index of its first word."""
        covered = 0
        for row in self.rows:
            first, _, last = row[0].partition("-")
            if first.isdigit() and int(first) > covered:
                covered = int(last or first)
                yield row, int(first) - 1

    def records_final_spaces(self) -> bool:
        """A text's last token has `SpacesAfter` if anything at all follows it."""
        return any("SpacesAfter=" in row[MISC] for row, _ in [*self.tokens()][-1:])

    def opens_paragraph(self) -> bool:
        return any(re.match(r"#\s*new(par|doc)\b", row[0]) for row in self.rows)


def misc_items(row: Row) -> list[str]:
    return [] if row[MISC] == "_" else row[MISC].split("|")


def _conllu(table: Table, options: Collection[str]) -> str:
    return "".join("\t".join(row) + "\n" for row in table.rows) + "\n"


def _horizontal(table: Table, options: Collection[str]) -> str:
    return " ".join(row[FORM].replace(" ", "\xa0") for row in table.words) + "\n"


def _vertical(table: Table, options: Collection[str]) -> str:
    return "".join(row[FORM] + "\n" for row in table.words) + "\n"


def _plaintext(table: Table, options: Collection[str]) -> str:
    normalized = "normalized_spaces" in options
    pieces = []
    for row, _ in table.tokens():
        misc = dict(item.partition("=")[::2] for item in misc_items(row))
        space = "" if misc.get("SpaceAfter") == "No" else " "
        for key, plain in (
            ("SpacesBefore", ""),
            ("SpacesInToken", row[FORM]),
            ("SpacesAfter", space),
        ):
            pieces.append(plain if normalized or key not in misc else _unescaped(misc[key]))
    return "".join(pieces[:-1]) + "\n" if normalized else "".join(pieces)


def _unescaped(spaces: str) -> str:
    def character(found: re.Match[str]) -> str:
        return _ESCAPES.get(found[1]) or chr(int(found[1][1:], 16))

    return re.sub(r"\\([strnp\\]|u(?![Dd][89A-Fa-f])[0-9A-Fa-f]{4})", character, spaces)


# Each has a writer, and an option with which a blank line comes between paragraphs.
OUTPUTS: dict[str, tuple[Callable[[Table, Collection[str]], str], str | None]] = {
    "conllu": (_conllu, None),
    "horizontal": (_horizontal, "paragraphs"),
    "vertical": (_vertical, "paragraphs"),
    "plaintext": (_plaintext, "normalized_spaces"),
}


def write(tables: Iterable[Table], output: str, options: Collection[str]) -> str:
    writer, paragraph_option = OUTPUTS[output]
    parted = paragraph_option in options
    pieces, last = [], None
    for table in tables:
        if parted and last and table.opens_paragraph():
            pieces.append("\n")
        pieces.append(writer(table, options))
        last = table
    text = "".join(pieces)
    if output == "plaintext" and last and not last.records_final_spaces():
        return text.removesuffix(" ")
    return text
