"""Tell CoNLL-U from running text. In doubt it is CoNLL-U, whose reader names what is wrong."""

import os
import re

from pydfs._io.input import Input, StrPath

FORMATS = ("auto", "conllu", "text", "horizontal", "vertical")

_NAME = re.compile(r"\.conll\w*(\.gz|\.bz2|\.xz)?$", re.IGNORECASE)
_ENOUGH = 1 << 15
_SENTENCE_END = re.compile(rb"^[^#\r\n].*\n\s*\n", re.MULTILINE)
_SIGNS = (
    rb'ID"?[\t,;].{0,200}FORM',
    rb"# *(sent_id|text|newdoc id|global\.columns) *=",
    rb'\d+([-.]\d+)?"? *(\t[^\t\n]*){4}',  # a row, even if it has lost columns
    rb"1\t[^ \t\n]+(\t.*)?\n2\t[^ \t\n]+(\t.*)?$",  # or nearly all of them
    rb"([^\t\n]*\t){4,8}_(\t|\r?$)",  # or its ID
    rb'\d+"?[ ,;].{0,300}[ ,;]"?_"?[ ,;]+"?_"?(\s|$|[,;])',  # other separators
    rb"\d+([ ,;]+[^ ,;\n]+){2}[ ,;]+[A-Z]+([ ,;]+[^ ,;\n]+){2}[ ,;]+\d+[ ,;]+[a-z]",
)
_CONLLU = re.compile(rb'^(\xef\xbb\xbf)?[ \t]{0,8}"?(' + b"|".join(_SIGNS) + b")", re.MULTILINE)


def resolve_format(name: str, path: StrPath, read: Input) -> str:
    """The format that ``auto`` stands for. On a pipe, this waits for one sentence at most."""
    if name != "auto":
        return name
    if _NAME.search(os.fspath(path)):
        return "conllu"
    start = b""
    while (
        len(start) < _ENOUGH
        and (read.is_ready() or not _SENTENCE_END.search(start))
        and (block := read())
    ):
        start += block
    read.unread(start)
    return "conllu" if _CONLLU.search(start[:_ENOUGH]) else "text"
