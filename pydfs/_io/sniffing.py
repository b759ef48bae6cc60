"""Recognise the formats that pydfs reads by the first lines of a file."""

import contextlib
import csv
import io
import re

SEPARATORS = ",\t;|"

_CONLLU_LINES = (
    rb'ID"?[\t,;](.{0,200}[\t,;])?"?FORM\b',
    rb"# *(sent_id|text|newdoc id|global\.columns) *=",
    # a row, even if it has lost columns, but not one of figures alone
    rb'(?=.*[A-Za-z_\x80-\xff])\d+([-.]\d+)?"? *(\t[^\t\n]*){4}',
    rb"1\t[^ \t\n]+(\t.*)?\n2\t[^ \t\n]+(\t.*)?$",  # or nearly all of them
    rb"([^\t\n]*\t){4,8}_(\t|\r?$)",  # or its ID
    rb'\d+"?[ ,;].{0,300}[ ,;]"?_"?[ ,;]+"?_"?(\s|$|[,;])',  # other separators
    rb"\d+([ ,;]+[^ ,;\n]+){2}[ ,;]+[A-Z]+([ ,;]+[^ ,;\n]+){2}[ ,;]+\d+[ ,;]+[a-z]",
)
_CONLLU = re.compile(rb'^[ \t]{0,8}"?(' + b"|".join(_CONLLU_LINES) + b")", re.MULTILINE)
_ROW = re.compile(rb'[ \t]*"?(\d+([-.]\d+)?"?[ \t,;]|ID\b)|([^\t]*\t){4}')
_FIRST_COMMENT = re.compile(rb"\s*# *(sent_id|global\.columns) *=")
_BLANK_OR_COMMENT = re.compile(rb'[\s,;"]*(#|$)')
# Python's way of printing a dictionary counts too, so that it gets the JSON reader's error.
_JSON_OBJECT = re.compile(rb"""\s*\{\s*("([^"\\\n]|\\.)*"\s*:|'[^'\n]*'\s*:|\}\s*\{)""")
_COLUMN_NAME = r"[\w .:#/()%@$-]{0,40}(?<![.])"


def looks_like_conllu(start: bytes) -> bool:
    """Prose may quote a row or hold a table, so most of the lines must be like rows too."""
    if not _CONLLU.search(start):
        return False
    lines = [line for line in start.split(b"\n") if not _BLANK_OR_COMMENT.match(line)]
    rows = sum(bool(_ROW.match(line)) for line in lines)
    return 2 * rows > len(lines) or not lines or bool(_FIRST_COMMENT.match(start))


def looks_like_json_lines(start: bytes) -> bool:
    return bool(_JSON_OBJECT.match(start))


def looks_like_vrt(start: bytes) -> bool:
    """Whether it has sentence tags on lines of their own, around lines of one token each."""
    if not start.lstrip().startswith(b"<") or not re.search(rb"(?m)^<s( [^<>]*)?>\r?$", start):
        return False
    lines = [line for line in start.split(b"\n") if line.strip()]
    forms = [line.split(b"\t")[0] for line in lines if not re.fullmatch(rb"\s*<[^<>]*>\s*", line)]
    words = sum(b" " not in form.strip() and b"</" not in form for form in forms)
    return words > 0.8 * len(forms)


def _first_line(start: bytes) -> str:
    return start.lstrip(b"\r\n ").partition(b"\n")[0].decode(errors="replace").rstrip("\r")


def _column_names(line: str, separator: str) -> list[str]:
    return [name.strip(' "').casefold() for name in line.split(separator)]


def separator_of(header: str, text_field: str, candidates: str = SEPARATORS) -> str:
    """The one that makes a column of ``text_field``, or else the most columns."""

    def fitness(separator: str) -> tuple[bool, int]:
        names = _column_names(header.rstrip("\r\n"), separator)
        return text_field.casefold() in names, len(names)

    return max(candidates, key=fitness)


def has_corpus_header(start: bytes, text_field: str) -> bool:
    """Whether a table starts with the names of a corpus's columns, and not as CoNLL-U does."""
    line = _first_line(start)
    names = _column_names(line, separator_of(line, text_field))
    if names[0] == "id" and "form" in names:
        return text_field.casefold() in names and not {"upos", "head"}.intersection(names)
    if names[0].startswith("#"):
        return text_field.casefold() in names and "=" not in names[0]
    return not names[0][:1].isdigit() and "_" not in names


def looks_like_table(start: bytes, text_field: str) -> bool:
    """Whether a file whose name says nothing is a corpus in CSV or TSV."""
    line = _first_line(start)
    if line.startswith("sep=") and len(line) == len("sep=,"):
        return True
    separator = separator_of(line, text_field)
    names = _column_names(line, separator)
    is_punctuation = f"{separator} " in line and "id" not in names
    if len(names) < 2 or is_punctuation or not has_corpus_header(start, text_field):
        return False
    if not all(re.fullmatch(_COLUMN_NAME, name) for name in names) or sum(map(bool, names)) < 2:
        return False
    if text_field.casefold() in names:
        return True
    widths: list[int] = []
    with contextlib.suppress(csv.Error):
        text = io.StringIO(start.decode(errors="replace"), newline="")
        widths.extend(len(row) for row in csv.reader(text, delimiter=separator) if row)
    fitting = widths.count(len(names))
    return fitting >= (3 if len(names) == 2 else 2) and fitting >= 0.8 * len(widths)


def looks_like_numbered_rows(start: bytes) -> bool:
    """Whether each line is a number, a tab and more, as in a corpus with no header row."""
    lines = start.splitlines()[:-1]
    return len(lines) > 2 and all(re.match(rb"\d+\t", line) for line in lines)
