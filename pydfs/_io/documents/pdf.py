"""The text of a PDF file, a page to a section."""

import collections
import contextlib
import re
from typing import IO

import pypdfium2

from pydfs._base.errors import InputError
from pydfs._io.documents.sections import Section

_SENTENCE_END = re.compile(r"""[.!?…]["'”’»)\]]*(?=\s+[^\sa-z]|\s*\Z)|[。！？][」』”]*""")
_HYPHENATION = str.maketrans("", "", "\x02\ufffe")  # PDFium's marks for a word broken at a hyphen
_MIN_REPEATS = 3


def read_pdf(file: IO[bytes], name: str) -> list[Section]:
    with contextlib.closing(pypdfium2.PdfDocument(file)) as document:
        title = document.get_metadata_value("Title").strip()
        texts = [page.get_textpage().get_text_range() for page in document]
    pages = [_lines_of(text) for text in texts]
    if not any(pages):
        raise InputError(
            f"{name}: the PDF has no text; if its pages are scans, run OCR on it first"
        )
    _remove_running_lines(pages)
    meta = {"title": title} if title else {}
    whole = _with_whole_sentences(["\n".join(lines) for lines in pages])
    return [Section(text, meta | {"page": str(n)}) for n, text in enumerate(whole, 1) if text]


def _lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.translate(_HYPHENATION).strip().splitlines()]


def _offsets(line: str, page: int) -> set[int]:
    """How far each number at an end of the line is from the page's place in the file."""
    words = line.strip("-–— ").split()
    ends = words[:1] + words[-1:]
    return {int(word) - page for word in ends if word.isdecimal() and len(word) < 6}


def _remove_running_lines(pages: list[list[str]]) -> None:
    """Headers and footers: first or last lines that carry the page's number, or that recur."""
    edges = [{lines[0], lines[-1]} if len(lines) > 1 else set() for lines in pages]
    offsets = collections.Counter(
        offset
        for page, lines in enumerate(edges, 1)
        for line in lines
        for offset in _offsets(line, page)
    )
    patterns = collections.Counter(re.sub(r"\d+", "0", line) for lines in edges for line in lines)
    least = max(_MIN_REPEATS, len(pages) / 4)

    def is_running(line: str, page: int) -> bool:
        is_numbered = any(offsets[offset] >= least for offset in _offsets(line, page))
        recurs = patterns[re.sub(r"\d+", "0", line)] >= least and not _SENTENCE_END.search(
            line[-3:]
        )
        return is_numbered or recurs or line == str(page)

    for page, lines in enumerate(pages, 1):
        for edge in (-1, 0):
            if len(lines) > 1 and is_running(lines[edge], page):
                del lines[edge]


def _with_whole_sentences(pages: list[str]) -> list[str]:
    """A sentence that runs over a page break goes to the page where it starts."""
    for number in range(1, len(pages)):
        before, after = pages[number - 1], pages[number]
        if not before or not after or _SENTENCE_END.search(before[-3:]):
            continue
        is_continued = not after[0].isupper() or before[-1] in ",;-"
        last_line, *earlier = reversed(before.split("\n"))
        is_full_line = bool(earlier) and len(last_line) > 0.8 * max(map(len, earlier))
        if (is_continued or is_full_line) and (end := _SENTENCE_END.search(after)):
            pages[number - 1] = f"{before}\n{after[: end.end()]}"
            pages[number] = after[end.end() :].lstrip()
    return pages
