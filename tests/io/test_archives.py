"""Tar and zip archives are read as folders."""

import gzip
import io
import tarfile
import zipfile

import pytest
from helpers import comments, run

FILES = {
    "a.txt": b"We won.",
    "b/.hidden": b"No.",
    "b/c.jsonl.gz": gzip.compress(b'{"text": "They lost."}\n'),
    "__MACOSX/a.txt": b"No.",
}


def tar(files, mode="w"):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode=mode) as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in reversed(files.items()):
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize("content", [tar(FILES), tar(FILES, "w:xz"), zipped(FILES)], ids=range(3))
def test_each_file_is_parsed_in_its_own_format(parse, tmp_path, content):
    parsed = parse("in", content)
    assert comments(parsed, "newdoc id") == [
        f"{tmp_path}/in/a.txt",
        f"{tmp_path}/in/b/c.jsonl.gz:1",
    ]
    piped = run("parse", stdin=content).stdout.decode()
    assert comments(parsed, "text") == comments(piped, "text") == ["We won.", "They lost."]


@pytest.mark.parametrize("pack", [tar, zipped])
def test_a_bad_member_is_named_and_can_be_skipped(parse, tmp_path, pack):
    content = pack({"0.rtf": b"{\\rtf1 x}", **FILES})
    assert "in/0.rtf:1: this is an RTF" in parse("in", content, status=1)
    parse("in", content, "--on-error", "skip", "-o", tmp_path / "out", status=1)
    assert comments((tmp_path / "out").read_text(), "text") == ["We won.", "They lost."]


@pytest.mark.parametrize(
    "content",
    [
        tar(FILES)[:1024],
        tar(FILES)[:515],
        tar(FILES)[:1024] + b"X" + tar(FILES)[1025:],
        tar(FILES, "w:gz")[:-6],
        tar(FILES) * 2,
        zipped(FILES)[:-30],
    ],
    ids=range(6),
)
def test_damage_is_never_taken_for_the_end(parse, content):
    assert "cut or damaged" in parse("in", content, status=1)


def test_size_and_nesting_have_limits(parse):
    nested = zipped({"b.tar": tar({"c.zip": zipped(FILES)})})
    assert comments(parse("in", nested), "text") == ["We won.", "They lost."]
    assert "nested over 3 deep" in parse("in", tar({"a.zip": nested}), status=1)
    entry = tarfile.TarInfo("a.txt")
    entry.size = 300 << 20
    assert "unpacks to over 256 MiB" in parse("in", entry.tobuf(), status=1)
