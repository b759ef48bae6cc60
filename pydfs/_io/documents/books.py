"""EPUB and DOCX. Both are zip archives whose text can be read as HTML."""

import posixpath
import urllib.parse
import zipfile
from typing import IO

import mammoth

from pydfs._base.errors import InputError
from pydfs._io.documents.html import add_html, parse_html
from pydfs._io.documents.markup import Element, parse_xml, title_of
from pydfs._io.documents.sections import Section, SectionBuilder

_DOCX_PROPERTIES = "docProps/core.xml"
_DOCX_NOTE_LINKS = "//a[starts-with(@href, '#footnote-') or starts-with(@href, '#endnote-')]"


def _xml_member(archive: zipfile.ZipFile, name: str, member: str) -> Element:
    if member not in archive.namelist():
        raise InputError(f"{name}: the book lists the file {member!r}, but does not hold it")
    return parse_xml(archive.read(member), f"{name}/{member}")


def _resolve(base: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), urllib.parse.unquote(link)))


def _encrypted_members(archive: zipfile.ZipFile, name: str) -> set[str]:
    if "META-INF/encryption.xml" not in archive.namelist():
        return set()
    references = _xml_member(archive, name, "META-INF/encryption.xml").iter("{*}CipherReference")
    return {_resolve("", reference.get("URI", "")) for reference in references}


def read_epub(archive: zipfile.ZipFile, name: str) -> list[Section]:
    """The documents of the spine, in reading order, without the table of contents."""
    rootfile = _xml_member(archive, name, "META-INF/container.xml").find(".//{*}rootfile")
    package_path = "" if rootfile is None else rootfile.get("full-path", "")
    package = _xml_member(archive, name, package_path)
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    encrypted = _encrypted_members(archive, name)
    builder = SectionBuilder({"title": title_of(package)})
    for reference in package.iterfind("{*}spine/{*}itemref"):
        if (item := items.get(reference.get("idref"))) is None:
            raise InputError(f"{name}/{package_path}:{reference.sourceline}: no such item")
        if "html" not in item.get("media-type", "") or "nav" in item.get("properties", "").split():
            continue
        if (member := _resolve(package_path, item.get("href", ""))) in encrypted:
            raise InputError(f"{name}: the book is copy-protected (DRM), so it cannot be read")
        add_html(_xml_member(archive, name, member), builder)
    return builder.finish()


def read_docx(file: IO[bytes], archive: zipfile.ZipFile, name: str) -> list[Section]:
    """With tracked changes accepted, and footnotes at the end."""
    page = mammoth.convert_to_html(
        file, convert_image=lambda image: [], include_embedded_style_map=False
    )
    has_properties = _DOCX_PROPERTIES in archive.namelist()
    title = title_of(_xml_member(archive, name, _DOCX_PROPERTIES)) if has_properties else ""
    builder = SectionBuilder({"title": title})
    for root in parse_html(page.value, name):
        for link in root.xpath(_DOCX_NOTE_LINKS):
            link.set("hidden", "")
        add_html(root, builder)
    return builder.finish()
