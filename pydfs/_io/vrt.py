"""Cut the vertical format of CWB and Sketch Engine into its texts. The core reads their lines."""

import re
from collections.abc import Iterator

from pydfs import _core
from pydfs._base.errors import InputError
from pydfs._io.input import Read
from pydfs._io.records import Corpus, Piece, Record, decoded

_MAX_SENTENCE_BYTES = 16 << 20
_TEXT = re.compile(rb"^(?:\xef\xbb\xbf)?[ \t]*<(text|doc)(?:[ \t][^\n]*)?>[ \t\r]*\n", re.MULTILINE)
_TEXT_START = re.compile(rb"<(?:text|doc)[^\n]*")
_HAS_ELEMENTS = re.compile(rb"^[ \t]*<s(entence)?[ \t>]", re.MULTILINE)
_TO_LAST_ELEMENT = re.compile(rb".*</s(entence)?>[ \t\r]*\n", re.DOTALL)
_TO_LAST_STOP = re.compile(rb".*\n([ \t\r]*\n|[.!?](\t[^\n]*|\r)?\n(?=[^<]))", re.DOTALL)


def read_vrt(read: Read, corpus: Corpus, whole_file: Record) -> Iterator[list[Piece]]:
    record: Record | None = whole_file
    line, texts, element = 1, 0, b""
    for block in _whole_sentences(read, corpus.name):
        pieces, start = [], 0
        for opening in _text_openings(block):
            # Where both elements are used, the outer one is the record.
            if opening[1] != (element := element or opening[1]):
                continue
            pieces.append(Piece(block[start : opening.start()], line, record))
            line += _core.count_lines(pieces[-1].text)
            start, texts = opening.start(), texts + 1
            record = _record(decoded(opening[0], corpus.name, line), texts, line, corpus)
        pieces.append(Piece(block[start:], line, record))
        line += _core.count_lines(pieces[-1].text)
        record = None
        yield pieces


def _text_openings(block: bytes) -> Iterator[re.Match[bytes]]:
    """A search for a literal is many times faster than one for the start of a line."""
    for found in _TEXT_START.finditer(block):
        if opening := _TEXT.match(block, block.rfind(b"\n", 0, found.start()) + 1):
            yield opening


def _record(tag: str, number: int, line: int, corpus: Corpus) -> Record:
    fields = dict(_core.vrt_attributes(tag.strip()))
    corpus.check_fields([corpus.text_field, *fields], line)
    return corpus.record(fields.pop(corpus.id_field or "id", ""), number, list(fields.items()))


def _whole_sentences(read: Read, name: str) -> Iterator[bytes]:
    pending, line, has_elements = b"", 1, False
    while block := read():
        pending += block
        has_elements = has_elements or bool(_HAS_ELEMENTS.search(pending))
        if whole := (_TO_LAST_ELEMENT if has_elements else _TO_LAST_STOP).match(pending):
            yield whole[0]
            pending, line = pending[whole.end() :], line + _core.count_lines(whole[0])
        elif len(pending) > _MAX_SENTENCE_BYTES:
            raise InputError(f"{name}:{line}: no sentence ends in the next 16 MiB; add </s> tags")
    yield pending
