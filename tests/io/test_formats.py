"""Which reader a file gets. Nothing structured is parsed as prose, and all prose is."""

import io
import tarfile
import zipfile

import pytest
from helpers import EXAMPLE, comments, run

import pydfs
from pydfs._io.formats import resolve_format
from pydfs._io.input import open_input


def format_of(tmp_path, name, content, **options):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    with open_input(path) as read:
        return resolve_format("auto", path, read, **options)


def tar(mode):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        entry = tarfile.TarInfo("notes.txt")
        entry.size = len(text := b"We sold it.\n" * 4000)
        archive.addfile(entry, io.BytesIO(text))
    return buffer.getvalue()


def stored_zip():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("a.txt", "We sold it.\n" * 4000)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("part-00000", '{"id": 1, "text": "We won."}\n', "jsonl"),
        ("a.txt", '\ufeff\n{ "body" : "We won."}\n', "jsonl"),
        ("a.ndjson.zst", "", "jsonl"),
        ("a.csv", "ID,PLATFORM,text\n1,web,We won.\n", "csv"),
        ("a.csv", "#,text\n1,We won.\n", "csv"),
        ("a.tsv", "id\tlabel\tsentence\n1\tpos\tYes\n2\tneg\tNo\n", "csv"),
        ("a.tsv", "n\ta\tb\tc\td\n" + "1\tx\tx\tx\tx\n" * 3, "csv"),
        ("export", "id,text\r\n1,We won.\r\n", "csv"),
        ("export", "id, Text\n1, We won.\n", "csv"),
        ("export", "id\tlabel\tsentence\n1\tpos\tWe won.\n", "csv"),
        ("export", '<doc id="1">\n<s>\nWe\tPP\nwon\tVVD\n</s>\n</doc>\n', "vrt"),
        ("a.tsv", "ID\tFORM\tUPOS\n1\tRain\tNOUN\n", "conllu"),
        ("a.csv", EXAMPLE.read_bytes(), "conllu"),
        ("page", "<!DOCTYPE html>\n<html><p>We won.", "html"),
        ("page", "\ufeff<!-- saved -->\n<DIV>We won.</DIV>", "html"),
        ("a.htm", "We <b>won</b>.", "html"),
        ("play", '<?xml version="1.0"?>\n<TEI/>', "xml"),
        ("play", "<corpus>\n<item>We won.", "xml"),
        ("wiki_00", '<doc id="1">\nWe won it.\n</doc>\n', "xml"),
        ("export", '[\n  {"text": "We won."}\n]', "json"),
    ],
    ids=range(20),
)
def test_structured_input_gets_its_reader(tmp_path, name, content, expected):
    assert format_of(tmp_path, name, content) == expected


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("{\\rtf1\\ansi We won.}", "an RTF document"),
        ("%PDF-1.4\n1 0 obj", "a PDF file"),
        ("1\n00:00:01,000 --> 00:00:02,000\nWe won.\n", "subtitles"),
        ("".join(f"{n}\tWe won it.\n" for n in range(1, 6)), "no header row"),
        ("Кошка спит.".encode("utf-16-le"), "UTF-16"),
        (tar("w"), "a tar archive"),
        (tar("w:gz"), "a tar archive"),
        (stored_zip(), "a zip archive"),
    ],
    ids=range(8),
)
def test_other_formats_are_refused_by_name(tmp_path, content, named):
    with pytest.raises(pydfs.InputError, match=named):
        format_of(tmp_path, "input", content)


@pytest.mark.parametrize(
    "text",
    [
        "<anna> we won\n<bo> we did\n",
        "<3 you all\n",
        "[1] We won.\n",
        "[[Oslo]] is a city.\n",
        '["Go," she said.]\n',
        "{laughter} We won.\n",
        "Call, text, or write\nto Anna, Bo, or me\nby noon, or so, today\n",
        "\tWe won\n\tThey lost\n\tAll left\n",
        "Anna:\tWe won.\nBo:\tWe did.\nAnna:\tGood.\n",
        "1999 was a good year.\n",
    ],
)
def test_prose_stays_prose(tmp_path, text):
    assert format_of(tmp_path, "input", text) == "text"


def test_a_text_field_settles_that_a_pipe_has_a_corpus():
    parsed = run("parse", "--text-field", "body", stdin=b"body\nWe won.\n").stdout.decode()
    assert comments(parsed, "text") == ["We won."]
    failed = run("parse", "--text-field", "body", stdin=b"We won.\n", status=1)
    assert b"no field 'body'" in failed.stderr


def test_from_text_takes_markup(parse):
    assert "<p>" in "".join(comments(parse("a.html", "<p>We won.", "--from", "text"), "text"))


def test_a_corpus_is_not_taken_as_raw_text_for_training(tmp_path, train_file):
    (tmp_path / "raw").write_text('{"text": "We won."}\n')
    flags = ("--raw-text", tmp_path / "raw", "-o", tmp_path / "model")
    assert b"format is jsonl" in run("train", train_file, *flags, status=1).stderr
