"""Parse XML with lxml so that nothing outside the document is ever loaded."""

import html.entities
from typing import Any

from lxml import etree

from pydfs._base.errors import InputError
from pydfs._io.documents.sections import collapse_spaces

Element = Any  # of lxml

_XML_ENTITIES = ("lt", "gt", "amp", "quot", "apos")


class _StandardEntities(etree.Resolver):  # type: ignore[misc]
    """Stands in for every outside DTD. Documents use those for entities such as &nbsp;."""

    def resolve(self, url: str, public_id: str, context: Any) -> Any:
        declarations = (
            f'<!ENTITY {name} "&#{code};">'
            for name, code in html.entities.name2codepoint.items()
            if name not in _XML_ENTITIES
        )
        return self.resolve_string("".join(declarations), context, base_url=None)


def parse_xml(content: bytes, name: str, encoding: str | None = None) -> Element:
    """``encoding`` overrides the document's own declaration."""
    parser: Any = etree.XMLParser(
        encoding=encoding,
        load_dtd=True,
        no_network=True,
        resolve_entities="internal",
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    parser.resolvers.add(_StandardEntities())
    try:
        return etree.fromstring(content.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        cause = collapse_spaces(str(error.msg)).partition(", line ")[0]
        raise InputError(f"{name}:{error.lineno or 1}: not well-formed XML ({cause})") from None


def tag_of(element: Element) -> str:
    """Without its namespace."""
    return str(element.tag).rpartition("}")[2]


def text_of(element: Element | None) -> str:
    return "" if element is None else collapse_spaces("".join(element.itertext()))


def title_of(properties: Element) -> str:
    """From the Dublin Core elements of an EPUB or DOCX file."""
    return text_of(properties.find(".//{*}title"))
