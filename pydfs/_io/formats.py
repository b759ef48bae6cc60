"""Choose the reader for a file, by its name and its first lines."""

import os
import re

from pydfs._base.errors import InputError
from pydfs._io import sniffing
from pydfs._io.compression import SUFFIX_PATTERN
from pydfs._io.input import Input, StrPath, control_share, source_name
from pydfs._io.signatures import describe_format, format_by_signature

MARKUP_FORMATS = ("json", "html", "xml")
# Each with the container that it is stored in.
BINARY_FORMATS = {"parquet": "parquet", "xlsx": "zip", "epub": "zip", "docx": "zip", "pdf": "pdf"}
FORMATS = (
    *("auto", "conllu", "text", "horizontal", "vertical", "jsonl", "csv", "vrt"),
    *MARKUP_FORMATS,
    *BINARY_FORMATS,
)

_FORMAT_OF_SUFFIX = {
    **dict.fromkeys(("jsonl", "ndjson", "json"), "jsonl"),
    **dict.fromkeys(("vrt", "vert"), "vrt"),
    **dict.fromkeys(("htm", "html", "xhtml"), "html"),
    **dict.fromkeys(("xml", "tei"), "xml"),
    **{
        name: name
        for name in ("csv", "tsv", "parquet", "svg", "png", "pdf", "xlsx", "docx", "epub")
    },
}
_SUFFIX = re.compile(rf"\.(?!(?i:gz|bz2|xz|zst)$)(\w+){SUFFIX_PATTERN}$")
_SAMPLE_BYTES = 1 << 15
_SENTENCE_END = re.compile(rb"^[^#\r\n].*\n\s*\n", re.MULTILINE)


def suffix_of(path: StrPath) -> str:
    """In lower case, without the full stop or a suffix of compression."""
    found = _SUFFIX.search(os.fspath(path))
    return found[1].lower() if found else ""


def format_by_suffix(path: StrPath) -> str | None:
    """The format that the name promises, whether or not pydfs reads or writes it."""
    suffix = suffix_of(path)
    return "conllu" if suffix.startswith("conll") else _FORMAT_OF_SUFFIX.get(suffix)


def peek(read: Input) -> bytes:
    """The start of the file, which stays unread. On a pipe, this waits for one sentence at most."""
    start = b""
    while len(start) < _SAMPLE_BYTES:
        has_sentence = _SENTENCE_END.search(start) or sniffing.looks_like_json_lines(start)
        if (has_sentence and not read.is_ready()) or not (block := read()):
            break
        start += block
    read.unread(start)
    return start[:_SAMPLE_BYTES].replace(b"\xef\xbb\xbf", b"")


def resolve_format(
    name: str, path: StrPath, read: Input, text_field: str = "text", is_corpus: bool = False
) -> str:
    """The format that ``auto`` stands for. Raises InputError for one that pydfs cannot read.

    With ``is_corpus``, the user has said that the file holds records.
    """
    if name != "auto":
        return name
    named = format_by_suffix(path)
    if named in ("conllu", "vrt"):
        return named
    start = peek(read)
    if sniffing.looks_like_vrt(start):
        return "vrt"
    if markup := _markup_format(path, start, named):
        return markup
    if named == "jsonl" or sniffing.looks_like_json_lines(start):
        return "jsonl"
    is_table = named in ("csv", "tsv")
    if is_corpus or (is_table and sniffing.has_corpus_header(start, text_field)):
        return "csv"
    if sniffing.looks_like_table(start, text_field):
        return "csv"
    if sniffing.looks_like_conllu(start):
        return "conllu"
    if not is_table and sniffing.looks_like_numbered_rows(start):
        raise InputError(
            f"{source_name(path)}:1: a table with no header row; add a first line that names "
            "the columns, such as id and text, or use --from text to parse it as it is"
        )
    return "csv" if is_table else "text"


def require_prose(path: StrPath, read: Input) -> None:
    """Raise InputError unless the file is running text, for a command that takes nothing else."""
    kind = resolve_format("auto", path, read)
    if kind != "text":
        raise InputError(
            f"{source_name(path)}:1: the file's format is {kind}, but running text is needed here"
        )


def _markup_format(path: StrPath, start: bytes, named: str | None) -> str | None:
    """One of `MARKUP_FORMATS`, or None. Raises InputError for another format that is not text."""
    signed = format_by_signature(start)
    if named in ("html", "xml") and re.search(rb"<[A-Za-z][^<>]*>", start):
        return "html" if "html" in (named, signed) else "xml"
    if signed in MARKUP_FORMATS:
        return signed
    if named == "jsonl" and start.lstrip().startswith(b"["):
        return "json"
    found = describe_format(start)
    if not found and control_share(start) > 0.2:
        found = "binary data, or UTF-16 whose --encoding was not named"
    if found:
        raise InputError(
            f"{source_name(path)}:1: this is {found}, which this command does not read; "
            "save its text as plain text, or use --from text to parse it as it is"
        )
    return None
