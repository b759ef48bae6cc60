"""Tell CoNLL-U from running text. In doubt it is CoNLL-U, whose reader names what is wrong."""

import os
import re

from pydfs._io.input import Input, StrPath

FORMATS = ("auto", "conllu", "text", "horizontal", "vertical", "jsonl", "csv", "vrt")

_NAME = re.compile(r"\.conll\w*(\.gz|\.bz2|\.xz)?$", re.IGNORECASE)
_SUFFIX = re.compile(
    r"\.(?:(?P<jsonl>jsonl?|ndjson)|(?P<csv>csv|tsv)|(?P<vrt>vrt|vert)|(?P<parquet>parquet))"
    r"(?:\.gz|\.bz2|\.xz)?$",
    re.IGNORECASE,
)
_ENOUGH = 1 << 15
_SENTENCE_END = re.compile(rb"^[^#\r\n].*\n\s*\n", re.MULTILINE)
_SIGNS = (
    rb'ID"?[\t,;].{0,200}FORM',
    rb"# *(sent_id|text|newdoc id|global\.columns) *=",
    # a row, even if it has lost columns, but not one of figures alone
    rb'(?=.*[A-Za-z_\x80-\xff])\d+([-.]\d+)?"? *(\t[^\t\n]*){4}',
    rb"1\t[^ \t\n]+(\t.*)?\n2\t[^ \t\n]+(\t.*)?$",  # or nearly all of them
    rb"([^\t\n]*\t){4,8}_(\t|\r?$)",  # or its ID
    rb'\d+"?[ ,;].{0,300}[ ,;]"?_"?[ ,;]+"?_"?(\s|$|[,;])',  # other separators
    rb"\d+([ ,;]+[^ ,;\n]+){2}[ ,;]+[A-Z]+([ ,;]+[^ ,;\n]+){2}[ ,;]+\d+[ ,;]+[a-z]",
)
_CONLLU = re.compile(rb'^(\xef\xbb\xbf)?[ \t]{0,8}"?(' + b"|".join(_SIGNS) + b")", re.MULTILINE)
_ROW = re.compile(rb'[ \t]*"?(\d+([-.]\d+)?"?[ \t,;]|ID\b)|([^\t]*\t){4}')
_CORPUS_HEADER = re.compile(rb'(?!.*#|.*FORM|"?\d)(\xef\xbb\xbf|.*[\t,;])?"?text"?[\t,;\r\n]')
_FIRST_COMMENT = re.compile(rb"(\xef\xbb\xbf)?\s*# *(sent_id|global\.columns) *=")
_BLANK_OR_COMMENT = re.compile(rb'(\xef\xbb\xbf)?[\s,;"]*(#|$)')


def is_named_conllu(path: StrPath) -> bool:
    return bool(_NAME.search(os.fspath(path)))


def format_by_suffix(path: StrPath) -> str | None:
    found = _SUFFIX.search(os.fspath(path))
    return found and found.lastgroup


def _looks_like_conllu(start: bytes) -> bool:
    """Prose may quote a row or hold a table, so most of the lines must be like rows too."""
    if not _CONLLU.search(start):
        return False
    lines = [line for line in start.split(b"\n") if not _BLANK_OR_COMMENT.match(line)]
    rows = sum(bool(_ROW.match(line.removeprefix(b"\xef\xbb\xbf"))) for line in lines)
    return 2 * rows > len(lines) or not lines or bool(_FIRST_COMMENT.match(start))


def resolve_format(name: str, path: StrPath, read: Input) -> str:
    """The format that ``auto`` stands for. On a pipe, this waits for one sentence at most."""
    if name != "auto":
        return name
    if is_named_conllu(path):
        return "conllu"
    named = format_by_suffix(path)
    if named in ("jsonl", "vrt"):
        return named
    start = b""
    while (
        len(start) < _ENOUGH
        and (read.is_ready() or not _SENTENCE_END.search(start))
        and (block := read())
    ):
        start += block
    read.unread(start)
    if named == "csv" and _CORPUS_HEADER.match(start):
        return named
    return "conllu" if _looks_like_conllu(start[:_ENOUGH]) else "csv" if named == "csv" else "text"
