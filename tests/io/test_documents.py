"""HTML, XML, EPUB, DOCX and PDF; JSON arrays, Parquet and XLSX; and `pydfs.read`."""

import datetime
import gzip
import io
import json
import zipfile

import pytest
from helpers import as_jsonl, comments, run

import pydfs

pytestmark = pytest.mark.documents
RECORDS = [{"id": "a", "text": "We won.", "n": 1}, {"id": "b", "text": "Zoë left.", "n": 2.5}]


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return [(str(text), text.meta) for text in pydfs.read(tmp_path / name, **options)]

    return read


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_html_gives_its_visible_text(read):
    page = """<title>T</title><style>p {}</style><script>a < b</script>
    <h2>One<br>day</h2><p>We <b>so</b>ld<!-- x -->
      it<a role="doc-noteref">1</a> <span class="pagenum">[Pg 7]</span>all.
    <p>Then<br>this<br><br>End
    <p hidden>No.</p><ul><li>a<li>b</ul><pre>x\n y\n\nz</pre>
    </body></html><p>After."""
    meta = {"title": "T", "chapter": "One day"}
    assert read("a.html", page) == [
        ("One\nday\n\nWe sold it all.", meta),
        ("Then\nthis\n\nEnd\n\na\n\nb\n\nx\ny\n\nz\n\nAfter.", meta | {"page": "7"}),
    ]


@pytest.mark.parametrize(
    ("start", "encoding", "options"),
    [
        ("", "utf-8", {}),
        ("", "utf-8-sig", {}),
        ("<meta charset=utf-8>", "utf-16", {}),
        ('<meta http-equiv="Content-Type" content="text/html; charset=ISO-8859-1">', "cp1252", {}),
        ("<meta charset=utf-8>", "cp1252", {"encoding": "cp1252"}),
    ],
)
def test_html_in_each_encoding(read, start, encoding, options):
    assert read("a.html", f"{start}<p>“Zoë”".encode(encoding), **options) == [("“Zoë”", {})]


def test_tei_gives_speeches_with_their_metadata(read):
    play = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt>
    <title>Harbour</title></titleStmt></fileDesc></teiHeader><text><body><pb n="3"/>
    <div><head>Act 1</head><div type="scene" n="2"><sp who="#anna"><speaker>ANNA.</speaker>
    <p>We <stage>sadly</stage> sold the <choice><sic>bote</sic><corr>boat</corr></choice>
    to-<pb n="4" break="no"/> <fw>4</fw> day.</p></sp>
    <sp><speaker>Bo:</speaker><l>Then we</l> <l>will swim.</l></sp>
    </div></div></body></text></TEI>"""
    scene = {"title": "Harbour", "page": "4", "chapter": "Act 1 / scene 2"}
    assert read("a.xml", play) == [
        ("Act 1", {"title": "Harbour", "page": "3", "chapter": "Act 1"}),
        ("We sold the boat today.", scene | {"page": "3", "speaker": "anna"}),
        ("sadly", scene | {"page": "3", "part": "stage"}),
        ("Then we\nwill swim.", scene | {"speaker": "Bo"}),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "iso-8859-1", "utf-16"])
def test_other_xml_has_paragraphs_where_it_has_no_mixed_text(read, encoding):
    xml = f'<?xml version="1.0" encoding="{encoding}"?><a><b>Zoë</b><c>We <i>w</i>on.</c></a>'
    assert read("a.xml.gz", gzip.compress(xml.encode(encoding))) == [("Zoë\n\nWe won.", {})]


def test_xml_loads_nothing_from_outside(read, tmp_path):
    (tmp_path / "own.dtd").write_text('<!ENTITY word "outside">')
    doctype = f'<!DOCTYPE a SYSTEM "{tmp_path}/own.dtd" [<!ENTITY we "We">]>'
    assert read("a.xml", f"{doctype}<a>&we;&nbsp;won.</a>") == [("We\u00a0won.", {})]
    for start in (doctype, f'<!DOCTYPE a [<!ENTITY word SYSTEM "{tmp_path}/own.dtd">]>'):
        with pytest.raises(pydfs.InputError, match=r"a\.xml:2: .*'word' not defined"):
            read("a.xml", f"{start}\n<a>&word;</a>")


def epub(**more):
    def page(body):
        return f'<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body>{body}</body></html>'

    items = [("n", "nav.xhtml", "nav"), ("b", "a%20b.xhtml", ""), ("a", "../z.xhtml", "")]
    manifest = "".join(
        f'<item id="{key}" href="{link}" properties="{kind}" media-type="application/xhtml+xml"/>'
        for key, link, kind in items
    )
    spine = "".join(f'<itemref idref="{key}"/>' for key in "nab")
    contents = f"<manifest>{manifest}</manifest><spine>{spine}</spine>"
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="b/p.opf"/></container>',
            "b/p.opf": f"<package><title>T</title>{contents}</package>",
            "b/nav.xhtml": page("Contents"),
            "b/a b.xhtml": page("<h1>Two</h1>They lost."),
            "z.xhtml": page("<h1>One</h1><script/><p>We won.</p>"),
            **more,
        }
    )


def test_an_epub_is_read_in_the_order_of_its_spine(read):
    assert read("book", epub()) == [
        ("One\n\nWe won.", {"title": "T", "chapter": "One"}),
        ("Two\n\nThey lost.", {"title": "T", "chapter": "Two"}),
    ]


def test_docx_has_tracked_changes_accepted(read):
    def text(words):
        return f'<w:r><w:t xml:space="preserve">{words}</w:t></w:r>'

    heading = f'<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr>{text("One")}</w:p>'
    changes = f"<w:del><w:r><w:delText>lost</w:delText></w:r></w:del><w:ins>{text('won.')}</w:ins>"
    table = f"<w:tbl><w:tr><w:tc><w:p>{text('Cell')}</w:p></w:tc></w:tr></w:tbl>"
    body = f"<w:body>{heading}<w:p>{text('We ')}{changes}</w:p>{table}</w:body>"
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    files = {
        "[Content_Types].xml": "<Types/>",
        "docProps/core.xml": "<core><title>T</title></core>",
        "word/document.xml": f'<w:document xmlns:w="{space}">{body}</w:document>',
    }
    assert read("a.docx", zipped(files)) == [
        ("One\n\nWe won.\n\nCell", {"title": "T", "chapter": "One"})
    ]


def pdf(pages):
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    buffer = io.BytesIO()
    with PdfPages(buffer, metadata={"Title": "T"}) as document:
        for lines in pages:
            figure = Figure()
            for number, line in enumerate(lines):
                figure.text(0.1, 0.9 - number / 20, line)
            document.savefig(figure)
    return buffer.getvalue()


def test_a_pdf_loses_its_running_lines_and_keeps_its_sentences_whole(read):
    bodies = [["We won.", "Then we"], ["went home. They", "lost."], ["All slept."]]
    pages = [
        [f"{name} {10 + n}", *body, "Harbour Press"]
        for n, (name, body) in enumerate(zip("ABC", bodies, strict=True))
    ]
    assert read("a.pdf", pdf(pages)) == [
        (text, {"title": "T", "page": str(page)})
        for page, text in enumerate(
            ["We won.\nThen we\nwent home.", "They\nlost.", "All slept."], 1
        )
    ]
    with pytest.raises(pydfs.InputError, match=r"no text.*OCR"):
        read("scan.pdf", pdf([[]]))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.html", b"<p>\nZo\xeb", "a.html:2: not utf-8"),
        ("a.html", "<b>x" * 3000, "nested over"),
        ("a.html", "<html><script>a</script>", "has no text"),
        ("a.xml", "<a><b>\n</a>", "a.xml:2: not well-formed"),
        ("a.pdf", b"%PDF-1.4 and no more", "cannot read it as PDF"),
        ("a.epub", epub()[:-40], "cut or damaged"),
        (
            "a.epub",
            epub(**{"META-INF/encryption.xml": '<e><CipherReference URI="z.xhtml"/></e>'}),
            "DRM",
        ),
        ("a.odt", zipped({"mimetype": "", "content.xml": ""}), "OpenDocument"),
        ("a.json", '[{"text": "A."}, 5]', "a.json:2: the record is not an object"),
        ("a.json", '[{"text": "A."}, {"te', "record 2 is not valid JSON"),
        ("a.json", '[{"text": "A.", "n": NaN}]', "record 1 is not valid JSON .*NaN"),
        ("a.json", b'[{"text": "Zo\xeb!"}]', "record 1 is not valid JSON .*UTF8"),
        ("a.json", '[{"body": "A."}]', "choose one with text_field="),
    ],
    ids=range(13),
)
def test_a_bad_document_is_named(read, name, content, message):
    with pytest.raises(pydfs.InputError, match=message):
        read(name, content)


def workbook(*sheets):
    import openpyxl

    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.arrow
def test_a_corpus_gives_the_same_in_every_format(parse):
    import pyarrow
    from pyarrow import parquet

    records = [record | {"n": 2.5} for record in RECORDS]
    parquet.write_table(pyarrow.Table.from_pylist(records), table := io.BytesIO())
    sheet = workbook([["Notes"]], [[], ["ID", "Text", "n"], *(list(r.values()) for r in records)])
    expected = parse("a.jsonl", as_jsonl(records), "--to", "jsonl")
    assert parse("a.json", "\ufeff" + json.dumps(records, indent=1), "--to", "jsonl") == expected
    assert parse("a.xlsx", sheet, "--to", "jsonl") == expected
    assert run("parse", "--to", "jsonl", stdin=table.getvalue()).stdout.decode() == expected


def test_every_sheet_with_texts_is_read(read):
    sheets = [["text", "day"], [42, datetime.date(2001, 2, 3)]], [["text"], ["A.", "more"]]
    assert read("a.xlsx", workbook(*sheets)) == [
        ("42", {"sheet": "Sheet1", "day": "2001-02-03"}),
        ("A.", {"sheet": "Sheet2", "column2": "more"}),
    ]


def test_the_command_parses_a_document_from_a_pipe():
    parsed = run("parse", stdin=epub()).stdout.decode()
    assert comments(parsed, "text") == ["One", "We won.", "Two", "They lost."]
    assert comments(parsed, "meta::chapter") == ["One", "Two"]


def test_read_takes_the_text_formats_too(read, parse):
    expected = [(record["text"], {"n": record["n"]}) for record in RECORDS]
    assert read("a.jsonl", as_jsonl(RECORDS)) == expected
    assert read("a.txt", "\ufeffWe won.\n") == [("We won.\n", {})]
    for format in ("vrt", "conllu"):
        written = parse("a.jsonl", as_jsonl(RECORDS), "--to", format)
        assert read(f"a.{format}", written) == [
            (text, {"n": str(meta["n"])}) for text, meta in expected
        ]
