"""Tell CoNLL-U from running text. In doubt it is CoNLL-U, whose reader names what is wrong."""

import os
import re

from pydfs._input import Read, StrPath

FORMATS = ("auto", "conllu", "text", "horizontal", "vertical")

_NAME = re.compile(r"\.conll\w*(\.gz|\.bz2|\.xz)?$", re.IGNORECASE)
_SIGNS = (
    rb"# *(sent_id|text|newdoc id|global\.columns) *=",
    rb'\d+([-.]\d+)?"? *(\t[^\t\n]*){4}',  # a row, even if it has lost columns
    rb"1\t[^ \t\n]+(\t.*)?\n2\t[^ \t\n]+(\t.*)?$",  # or nearly all of them
    rb"([^\t\n]*\t){4,8}_(\t|\r?$)",  # or its ID
    rb'\d+"?[ ,;].{0,300}[ ,;]"?_"?[ ,;]+"?_"?(\s|$|[,;])',  # other separators
    rb"\d+([ ,;]+[^ ,;\n]+){2}[ ,;]+[A-Z]+([ ,;]+[^ ,;\n]+){2}[ ,;]+\d+[ ,;]+[a-z]",
)
_CONLLU = re.compile(rb'^(\xef\xbb\xbf)?[ \t]{0,8}"?(' + b"|".join(_SIGNS) + b")", re.MULTILINE)


def resolve_format(name: str, path: StrPath, read: Read) -> tuple[str, Read]:
    """The format that ``auto`` stands for, and a reader that starts from the beginning again."""
    if name != "auto":
        return name, read
    if _NAME.search(os.fspath(path)):
        return "conllu", read
    unread = [read()]
    found = "conllu" if _CONLLU.search(unread[0]) else "text"
    return found, lambda: unread.pop() if unread else read()
