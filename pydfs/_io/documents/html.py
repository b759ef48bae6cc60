"""The visible text of an HTML page."""

import re
from typing import Any

from lxml import etree

from pydfs._base.errors import InputError
from pydfs._io.documents.markup import Element, tag_of, text_of
from pydfs._io.documents.sections import Section, SectionBuilder, collapse_spaces
from pydfs._io.input import check_encoding

# The last kind are custom elements, which browsers lay out inline too.
_INLINE = re.compile(
    "a|abbr|acronym|b|bdi|bdo|big|cite|code|data|del|dfn|em|font|i|img|ins|kbd|label|mark|nobr|q|rb"
    "|ruby|s|samp|small|span|strike|strong|sub|sup|time|tt|u|var|wbr"
    "|math|m[inos]|mrow|mfrac|msqrt|msub|msup|msubsup|mtext|semantics|.+[:-].+"
)
_NOT_TEXT = re.compile(
    "head|title|script|style|noscript|template|svg|iframe|object|audio|video|canvas|select|rt|rp"
    "|annotation|annotation-xml"
)
_HEADINGS = ("h1", "h2", "h3")
_PAGE_NUMBERS = frozenset({"pagebreak", "doc-pagebreak", "pagenum"})
_NOTE_MARKS = frozenset({"noteref", "doc-noteref", "doc-backlink", "fnanchor"})
_ROLE_ATTRIBUTES = ("class", "role", "epub:type", "{http://www.idpf.org/2007/ops}type")
_CHARSET = re.compile(
    rb"""(?i)<(?:meta\s[^>]*charset|\?xml\s[^>]*encoding)\s*=\s*["']?([\w:.-]+)"""
)


def declared_encoding(content: bytes) -> str:
    """What the page says of itself, as browsers understand it; UTF-8 if it says nothing."""
    found = None if content.startswith(b"\xef\xbb\xbf") else _CHARSET.search(content, 0, 4096)
    encoding = check_encoding(found[1].decode()) if found else "utf-8"
    if encoding in ("ascii", "iso8859-1"):
        return "cp1252"
    return "utf-8" if encoding.startswith("utf-16") else encoding


def parse_html(text: str, name: str) -> list[Element]:
    """The root, and whatever follows its end tag."""
    parser: Any = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
    )
    root = etree.fromstring(text.encode() or b" ", parser)
    for error in parser.error_log.filter_from_fatals():
        if error.type_name == "ERR_RESOURCE_LIMIT":
            raise InputError(f"{name}:{error.line}: the elements are nested over 2,048 deep")
    return [] if root is None else [root, *root.itersiblings()]


def read_html(text: str, name: str) -> list[Section]:
    roots = parse_html(text, name)
    builder = SectionBuilder({"title": text_of(roots[0].find("head/title")) if roots else ""})
    for root in roots:
        add_html(root, builder)
    return builder.finish()


def _roles(element: Element) -> set[str]:
    return {role for name in _ROLE_ATTRIBUTES for role in element.get(name, "").split()}


def _is_hidden(element: Element) -> bool:
    style = element.get("style", "").replace(" ", "").lower()
    return element.get("hidden") is not None or "display:none" in style


def _heading_text(heading: Element) -> str:
    builder = SectionBuilder({})
    builder.add_text(heading.text)
    for child in heading:
        add_html(child, builder, with_chapters=False)
    return collapse_spaces(" ".join(section.text for section in builder.finish()))


def add_html(root: Element, builder: SectionBuilder, with_chapters: bool = True) -> None:
    """The last heading becomes the chapter, and the last page marker the page."""
    walk: Any = etree.iterwalk(root, events=("start", "end"))
    preformatted = 0
    for event, element in walk:
        tag, roles = tag_of(element), _roles(element)
        is_text = not (
            _NOT_TEXT.fullmatch(tag) or _is_hidden(element) or roles & (_PAGE_NUMBERS | _NOTE_MARKS)
        )
        if is_text and tag != "br" and not _INLINE.fullmatch(tag):
            builder.end_paragraph()
        if tag == "pre":
            preformatted += 1 if event == "start" else -1
        if event == "end":
            _add_text(element.tail, builder, preformatted > 0)
            continue
        if roles & _PAGE_NUMBERS:
            label = element.get("title") or element.get("aria-label") or text_of(element)
            builder.meta["page"] = re.sub(r"(?i)^(pg|page|p)\b\.? *", "", label.strip("[]{} "))
        if not is_text:
            walk.skip_subtree()
            continue
        if tag == "br":
            _add_line_break(builder)
        elif tag in _HEADINGS and with_chapters:
            builder.meta["chapter"] = _heading_text(element)
        _add_text(element.text, builder, preformatted > 0)


def _add_line_break(builder: SectionBuilder) -> None:
    if builder.is_at_line_start:
        builder.end_paragraph()
    else:
        builder.end_line()


def _add_text(text: str | None, builder: SectionBuilder, is_preformatted: bool) -> None:
    first, *later = (text or "").split("\n") if is_preformatted else [text]
    builder.add_text(first)
    for line in later:
        _add_line_break(builder)
        builder.add_text(line)
