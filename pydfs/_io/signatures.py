"""Name formats by their first bytes, so that none of them is parsed as prose."""

import re

_HTML_ELEMENTS = rb"html|head|body|div|p|h[1-6]|table|span|br|meta|title|article|section|ul|script"
_SIGNATURES = {
    "a tar archive": rb"(?s:.{257})ustar(\x00|  \x00)",
    "a zip archive, or a DOCX, XLSX, ODT or EPUB file": rb"PK(\x03\x04|\x05\x06)",
    "an old Word or Excel file": rb"\xd0\xcf\x11\xe0",
    "a 7z, RAR or LZ4 archive": rb"7z\xbc\xaf|Rar!\x1a|\x04\x22\x4d\x18",
    "a Parquet file": rb"PAR1[\x15\x19]",
    "an Arrow file": rb"ARROW1\x00",
    "an SQLite database": rb"SQLite format 3\x00",
    "a PDF file": rb"%PDF-\d",
    "a PostScript file": rb"%!PS",
    "an RTF document": rb"\s*\{\\rtf",
    "a LaTeX document": rb"(\s*%.*\n)*\s*\\documentclass\b",
    "a web archive (WARC)": rb"WARC/\d\.\d",
    "a file of subtitles": rb"WEBVTT\b|\s*\d+\r?\n\d\d:\d\d:\d\d[,.]\d+ --> ",
    "a JSON array": rb'\s*\[\s*(\{\s*["}]|\[\s*["{]|"([^"\\\n]|\\.)*"\s*(,\s*"|\]\s*\Z))',
    "an HTML page": rb"\s*(<\?xml[^>]*>\s*)?(<!--(?s:.*?)-->\s*)?(?i:<!doctype\s+html|<(%s)[\s/>])"
    % _HTML_ELEMENTS,
    # A chat log starts with <name> too, but has no attribute or closing tag.
    "an XML document": rb"""\s*<(\?xml|!DOCTYPE|[\w:.-]+\s+[\w:.-]+\s*=\s*["']"""
    rb"|(?P<root>[A-Za-z][\w:.-]*)>(\s*<[A-Za-z]|(?s:.*)</(?P=root)>))",
}
_READERS = {
    "a tar archive": "tar",
    "a zip archive, or a DOCX, XLSX, ODT or EPUB file": "zip",
    "a Parquet file": "parquet",
    "a PDF file": "pdf",
    "a JSON array": "json",
    "an HTML page": "html",
    "an XML document": "xml",
}
# Each signature starts so, or is a tar archive's. Most prose does not, which saves compiling them.
_FIRST_BYTES = re.compile(rb"\s*([<{\[%\\\d\x04\xd0]|PK|Rar!|PAR1|ARROW|SQLite|WARC|WEBVTT)")


def describe_format(start: bytes) -> str | None:
    """What a file that starts with these bytes is, unless it is text or a table."""
    start = start.removeprefix(b"\xef\xbb\xbf")
    if not _FIRST_BYTES.match(start) and not start.startswith(b"ustar", 257):
        return None
    return next((name for name, pattern in _SIGNATURES.items() if re.match(pattern, start)), None)


def format_by_signature(start: bytes) -> str | None:
    """The name that `--from` has for such a file, or tar or zip; None if there is no reader."""
    return _READERS.get(describe_format(start) or "")


def binary_format(start: bytes) -> str | None:
    found = format_by_signature(start[:512])
    return found if found in ("tar", "zip", "pdf", "parquet") else None
