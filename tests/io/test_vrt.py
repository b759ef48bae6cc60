"""The vertical format of CWB and Sketch Engine."""

import pytest
from helpers import as_jsonl, comments, run

from pydfs import _core


def test_a_vertical_file_keeps_its_columns_and_structure(parse):
    lines = ['<text id="t" genre="a&amp;b">', "<p>", "<s>", "We\tx", "<hi>", "won\ty", "</hi>"]
    lines += ["<g/>", ".\tz", "</s>", "</p>", "</text>"]
    content = "\n".join(lines) + "\n"
    written = parse("c.vrt", content, "--to", "vrt").splitlines()
    assert ["\t".join(line.split("\t")[:2]) for line in written] == lines
    assert written[3].split("\t")[2:4] == ["we", "PRON"]
    conllu = parse("c.vrt", content)
    assert comments(conllu, "meta::genre") == ["a&b"] and comments(conllu, "text") == ["We won."]
    assert conllu == parse("d.vert", "\ufeff" + content.replace("\n", "\r\n"))


def test_markup_in_a_text_stays_text_in_a_vertical_file(parse):
    content = as_jsonl([{"id": '"><x', "text": "a < b & </s>"}])
    written = parse("c.jsonl", content, "--to", "vrt")
    assert written.startswith('<text id="&quot;&gt;&lt;x">\n<s ') and written.endswith("</text>\n")
    assert written.count("</s>") == 1 and "\n&lt;\t" in written


@pytest.mark.parametrize(
    ("model", "text", "multiword"),
    [
        ("en", "I don't know John's, do you?", None),
        ("es", "Vamos al mar (del), ya.", "\n2-3\tal\t"),
    ],
)
def test_a_text_survives_the_round_trip(parse, model, text, multiword):
    vertical = run("parse", "-m", model, "--to", "vrt", stdin=text.encode()).stdout
    conllu = parse("c.vrt", vertical, "-m", model)
    assert comments(conllu, "text") == [text]
    assert multiword is None or multiword in conllu


@pytest.mark.parametrize(
    ("tag", "attributes"),
    [
        ("<doc id=G10 n = 3>", {"id": "G10", "n": "3"}),
        ('<doc url="x?a=1&copy=2&amp;b">', {"url": "x?a=1&copy=2&b"}),
        ("<doc url=http://x/?a=1/>", {"url": "http://x/?a=1/"}),
        ("<doc a='it&apos;s' b=\"Zo&#235; &#x20AC;\"/>", {"a": "it's", "b": "Zoë €"}),
        ('<doc title="A "good" day" n="1">', {"title": 'A "good" day', "n": "1"}),
        ("<doc title=A good day draft= n=1>", {"title": "A good day", "draft": "", "n": "1"}),
        ('<doc a="" draft>', {"a": "", "draft": ""}),
    ],
)
def test_attributes_as_people_write_them(tag, attributes):
    assert dict(_core.vrt_attributes(tag)) == attributes


def test_unquoted_attributes_name_texts_and_sentences(parse):
    conllu = parse("c.vrt", "<doc id=G10>\n<s id=a>\nWe\nwon\n</s>\n</doc>\n")
    assert (comments(conllu, "newdoc id"), comments(conllu, "sent_id")) == (["G10"], ["G10-a"])


def test_the_new_columns_line_up_after_short_lines(parse):
    written = parse("c.vrt", "<s>\nWe\nwon\ta\tb\n.\tc\n</s>\n", "--to", "vrt").splitlines()
    assert [line.split("\t")[:4] for line in written[1:-1]] == [
        ["We", "_", "_", "we"],
        ["won", "a", "b", "win"],
        [".", "c", "_", "."],
    ]
    late = f"<s n='{'x' * 1000}'>\nWe\n</s>\n" * 1100 + "<s>\nWe\ta\n</s>\n"
    assert "c.vrt:3302: 2 columns" in parse("c.vrt", late, "--to", "vrt", status=1)
