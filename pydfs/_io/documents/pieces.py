"""Turn a document or a binary corpus into the records that the core parses."""

import contextlib
import zipfile
from collections.abc import Iterable, Iterator
from typing import IO, Any

from pydfs._base.errors import InputError
from pydfs._io.documents import corpora
from pydfs._io.documents.sections import Section
from pydfs._io.input import Input
from pydfs._io.jsonl import piece_of
from pydfs._io.raw import BlockFile, UnreadableError
from pydfs._io.records import MAX_RECORD_BYTES, Corpus, Piece, require_text

MAX_DOCUMENT_BYTES = 256 << 20  # A document is read whole, unlike a corpus.


@contextlib.contextmanager
def _reporting_errors(name: str, format: str) -> Iterator[None]:
    """The libraries raise errors of many types for a damaged file."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except UnreadableError as error:
        raise InputError(f"{name}: {error}") from None
    except Exception as error:
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise InputError(f"{name}: cannot read it as {format.upper()} ({cause:.200})") from None


def markup_pieces(format: str, read: Input, corpus: Corpus) -> Iterator[Piece]:
    """For html, xml and json."""
    with _reporting_errors(corpus.name, format):
        if format == "json":
            yield from _json_pieces(read, corpus)
            return
        from pydfs._io.documents import html, xml

        content = bytearray()
        while block := read():
            content += block
            _check_size(len(content))
        encoding = "utf-8" if read.has_known_encoding else None
        if format == "xml":
            sections = xml.read_xml(bytes(content), corpus.name, encoding)
        else:
            text = _decoded(
                content, encoding or html.declared_encoding(bytes(content)), corpus.name
            )
            sections = html.read_html(text, corpus.name)
        yield from _section_pieces(sections, corpus)


def binary_pieces(
    format: str, file: IO[bytes], archive: zipfile.ZipFile | None, corpus: Corpus
) -> Iterator[Piece]:
    """For pdf and parquet, and with the file opened as an archive, for epub, docx and xlsx."""
    with _reporting_errors(corpus.name, format):
        if format in ("parquet", "xlsx"):
            read_rows = corpora.read_parquet if format == "parquet" else corpora.read_xlsx
            yield from require_text(_record_pieces(read_rows(file, corpus), corpus), corpus)
            return
        from pydfs._io.documents import books, pdf

        if archive is None:
            yield from _section_pieces(pdf.read_pdf(file, corpus.name), corpus)
            return
        texts = (entry for entry in archive.infolist() if entry.filename.endswith(("ml", "htm")))
        _check_size(sum(entry.file_size for entry in texts))
        if format == "epub":
            sections = books.read_epub(archive, corpus.name)
        else:
            sections = books.read_docx(file, archive, corpus.name)
        yield from _section_pieces(sections, corpus)


def _check_size(size: int) -> None:
    if size > MAX_DOCUMENT_BYTES:
        raise UnreadableError(f"the document has over {MAX_DOCUMENT_BYTES >> 20} MiB; split it")


def _decoded(content: bytearray, encoding: str, name: str) -> str:
    try:
        return content.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{name}:{line}: not {encoding}; name the encoding that it has with --encoding"
        ) from None


def _json_pieces(read: Input, corpus: Corpus) -> Iterator[Piece]:
    start = read().removeprefix(b"\xef\xbb\xbf")
    if not start.lstrip().startswith(b"["):
        raise InputError(f"{corpus.name}:1: not a JSON array; for JSON lines, use --from jsonl")
    read.unread(start)
    items = corpora.read_json_array(BlockFile(iter(read, b"")), corpus.name)
    yield from require_text(_record_pieces(items, corpus), corpus)


def _record_pieces(rows: Iterable[tuple[int, Any]], corpus: Corpus) -> Iterator[Piece]:
    """A row's place in its file stands for its line in messages."""
    for number, (place, fields) in enumerate(rows, 1):
        try:
            if not isinstance(fields, dict):
                raise InputError(f"{corpus.name}:{place}: the record is not an object with fields")
            if len(str(fields.get(corpus.text_field))) > MAX_RECORD_BYTES:
                raise InputError(f"{corpus.name}:{place}: the text has over 64 MiB; split it")
            yield piece_of(dict(fields), number, place, corpus)
        except InputError as error:
            corpus.reject(error, f"{fields!r:.100000}".encode(errors="replace"))


def _section_pieces(sections: list[Section], corpus: Corpus) -> Iterator[Piece]:
    if not sections:
        raise InputError(f"{corpus.name}: the document has no text")
    corpus = corpus._replace(unnamed="" if corpus.name == "<stdin>" else f"{corpus.name}:")
    for number, (text, meta) in enumerate(sections, 1):
        yield Piece(text.encode(errors="replace"), 1, corpus.record("", number, list(meta.items())))
