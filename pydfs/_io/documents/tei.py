"""Novels, plays and transcripts in the XML of the Text Encoding Initiative."""

import re

from pydfs._io.documents.markup import Element, tag_of, text_of
from pydfs._io.documents.sections import Section, SectionBuilder, collapse_spaces

_DIVISION = re.compile(r"div\d?")
_BLOCK = re.compile(
    r"TEI|text|group|front|body|back|div\d?|p|ab|head|lg|sp|spGrp|u|list|item|table|row|cell"
    r"|trailer|opener|closer|salute|signed|dateline|byline|epigraph|argument|postscript"
    r"|titlePage|titlePart|docAuthor|docImprint|docEdition|castList|castItem|set|floatingText"
)
# Headers, running heads, descriptions, deletions, and the readings that an editor rejected.
_NOT_TEXT = re.compile(
    "teiHeader|standOff|facsimile|sourceDoc|speaker|fw|figDesc|desc|del|index|binaryObject|rdg"
)
_REPLACED_IN_CHOICE = ("sic", "orig", "abbr")
_INTERRUPTIONS = ("note", "stage", "figure")


def read_tei(root: Element) -> list[Section]:
    builder = SectionBuilder({})
    _add_element(root, builder)
    return builder.finish()


def _add_element(element: Element, builder: SectionBuilder) -> None:
    tag = tag_of(element)
    if _NOT_TEXT.fullmatch(tag):
        return
    if tag in _INTERRUPTIONS:
        apart = SectionBuilder(builder.meta | {"speaker": "", "part": tag})
        _add_content(element, apart)
        builder.add_after_paragraph(apart.finish())
    elif tag in ("lb", "pb", "cb"):
        _add_break(element, builder)
    elif tag == "choice" and len(element):
        kept = (child for child in element if tag_of(child) not in _REPLACED_IN_CHOICE)
        _add_element(next(kept, element[0]), builder)
    elif _BLOCK.fullmatch(tag) or element.find("{*}teiHeader") is not None:
        _add_block(element, builder)
    else:
        _add_inline(element, builder)


def _add_content(element: Element, builder: SectionBuilder) -> None:
    builder.add_text(element.text)
    for child in element:
        _add_element(child, builder)
        builder.add_text(child.tail)


def _add_break(element: Element, builder: SectionBuilder) -> None:
    if tag_of(element) == "pb":
        builder.meta["page"] = element.get("n", "")
    if element.get("break") == "no":
        builder.join(without_hyphen=True)
    else:
        builder.add_space()


def _add_block(element: Element, builder: SectionBuilder) -> None:
    own = _metadata_of(element, builder.meta.get("chapter", ""))
    outer = {key: builder.meta.get(key, "") for key in own}
    builder.end_paragraph()
    builder.meta.update(own)
    _add_content(element, builder)
    builder.end_paragraph()
    builder.meta.update(outer)


def _add_inline(element: Element, builder: SectionBuilder) -> None:
    # A sentence may run over several lines of verse, so those do not end a paragraph.
    is_verse = tag_of(element) == "l"
    if is_verse:
        builder.end_line()
    if tag_of(element) == "s":
        builder.add_space()
    if element.get("join") in ("left", "both"):
        builder.join()
    _add_content(element, builder)
    if element.get("join") in ("right", "both"):
        builder.join()
    if is_verse:
        builder.end_line()


def _label(element: Element | None) -> str:
    """The text of a heading or a name, without its notes."""
    if element is None:
        return ""
    builder = SectionBuilder({})
    _add_content(element, builder)
    return collapse_spaces(" ".join(text for text, meta in builder.finish() if "part" not in meta))


def _metadata_of(element: Element, outer_chapter: str) -> dict[str, str]:
    tag = tag_of(element)
    if (statement := element.find("{*}teiHeader/{*}fileDesc/{*}titleStmt")) is not None:
        return {"title": text_of(statement.find("{*}title")), "page": ""}
    if tag in ("sp", "u"):
        # The printed name varies and may be shortened, so the ID is what counts a speaker's words.
        who = element.get("who", "").replace("#", "")
        return {"speaker": who or _label(element.find("{*}speaker")).rstrip(".:")}
    if _DIVISION.fullmatch(tag):
        numbered = f"{element.get('type', '')} {element.get('n')}" if element.get("n") else ""
        name = _label(element.find("{*}head")) or numbered.strip()
        return {"chapter": " / ".join(filter(None, (outer_chapter, name)))}
    return {}
