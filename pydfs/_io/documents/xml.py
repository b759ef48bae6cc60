"""The text of an XML document. TEI is read by its own conventions."""

from pydfs._io.documents.html import add_html
from pydfs._io.documents.markup import Element, parse_xml, tag_of, text_of
from pydfs._io.documents.sections import Section, SectionBuilder
from pydfs._io.documents.tei import read_tei


def read_xml(content: bytes, name: str, encoding: str | None) -> list[Section]:
    root = parse_xml(content, name, encoding)
    if tag_of(root) in ("TEI", "TEI.2", "teiCorpus"):
        return read_tei(root)
    if tag_of(root) == "html":
        builder = SectionBuilder({"title": text_of(root.find("{*}head/{*}title"))})
        add_html(root, builder)
    else:
        builder = SectionBuilder({})
        _add_element(root, builder)
    return builder.finish()


def _add_element(element: Element, builder: SectionBuilder) -> None:
    """With no schema to go by, elements amid text are inline, and all others are paragraphs."""
    if tag_of(element) in ("script", "style"):
        return
    own_texts = [element.text, *(child.tail for child in element)]
    is_mixed = any(text and not text.isspace() for text in own_texts)
    builder.add_text(element.text)
    for child in element:
        is_block = not is_mixed or tag_of(child).lower() in ("p", "para", "paragraph")
        if is_block:
            builder.end_paragraph()
        if tag_of(child) in ("br", "lb"):
            builder.end_line()
        _add_element(child, builder)
        if is_block:
            builder.end_paragraph()
        builder.add_text(child.tail)
