"""Corpora in, and tables out: JSON lines, CSV, the vertical format and Parquet."""

import csv
import gzip
import io
import json
import random
import re

import pytest
from helpers import EXAMPLE, run

import pydfs

RECORDS = [
    {"id": "a/1", "text": "We sold it. Zoë left.", "year": "1999"},
    {"id": "b", "text": 'He said "no",\nand went.', "year": "x\ty\nz"},
]


def as_jsonl(records, **how):
    return "".join(json.dumps(record, **how) + "\n" for record in records)


def as_table(records, **how):
    file = io.StringIO()
    writer = csv.DictWriter(file, list(records[0]), **how)
    writer.writeheader()
    writer.writerows(records)
    return file.getvalue()


@pytest.fixture
def parse(tmp_path):
    def parse(name, content, *flags, status=0):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        result = run("parse", tmp_path / name, *flags, status=status)
        return (result.stderr if status else result.stdout).decode()

    return parse


def comments(conllu, key):
    return re.findall(rf"^# {key} = (.*)$", conllu, re.MULTILINE)


def test_records_keep_their_ids_and_metadata(parse):
    conllu = parse("c.jsonl", as_jsonl(RECORDS))
    assert comments(conllu, "newdoc id") == ["a/1", "b"]
    assert comments(conllu, "sent_id") == ["a_1-1", "a_1-2", "b-1"]
    assert comments(conllu, "meta::year") == ["1999", "x y z"]
    first, _, last = map(
        json.loads, parse("c.jsonl", as_jsonl(RECORDS), "--to", "jsonl").splitlines()
    )
    assert (first["doc_id"], last["meta"]) == ("a/1", {"year": "x\ty\nz"})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.ndjson", "\ufeff" + as_jsonl(RECORDS, ensure_ascii=False).replace("\n", "\r\n\r\n")),
        ("c.jsonl.gz", gzip.compress(as_jsonl(RECORDS).rstrip().encode())),
        ("c.csv", as_table(RECORDS).replace("id,text", "ID,Text")),
        ("c.csv", "\ufeff" + as_table(RECORDS, delimiter=";", quoting=csv.QUOTE_ALL)),
        ("c.csv", "sep=;\r\n" + as_table(RECORDS, delimiter=";")),
        ("c.tsv", as_table(RECORDS, delimiter="\t").encode("utf-16")),
    ],
    ids=range(6),
)
def test_a_corpus_gives_the_same_however_it_was_saved(parse, name, content):
    assert parse(name, content) == parse("clean.jsonl", as_jsonl(RECORDS))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "c.jsonl",
            '{"text": "A."}\n{"body": "B.", "n": 1}\n',
            ":2: no field 'text'; .* 'body', 'n'",
        ),
        ("c.jsonl", '{"text": "A."\n', ":1: not JSON"),
        ("c.jsonl", '{"text": 5}\n', ":1: the field 'text' holds 5"),
        ("c.csv", "id,body\n1,A.\n", ":1: no field 'text'; the fields are 'id', 'body'"),
        ("c.csv", "id,text\n1,A.\n2,B, and C.\n", ":3: the row has 3 cells"),
        ("c.csv", 'id,text\n1,"A.\n2,B.\n', ":2: not valid CSV"),
    ],
)
def test_a_bad_record_is_named(parse, name, content, message):
    assert re.search(name + message, parse(name, content, status=1))


def test_skipping_sets_only_the_bad_record_aside(parse, tmp_path):
    content = '{"text": "We won."}\n{"text": \n{"text": "We lost."}\n'
    parse("c.jsonl", content, "--on-error", "skip", "-o", tmp_path / "out")
    assert comments((tmp_path / "out").read_text(), "text") == ["We won.", "We lost."]
    assert '{"text": \n' in (tmp_path / "out.skipped").read_text()


def test_other_fields_can_be_named_and_ids_never_repeat(parse):
    content = as_jsonl([{"body": "We won.", "key": 7}] * 2)
    conllu = parse("c.txt", content, "--from", "jsonl", "--text-field", "body", "--id-field", "key")
    assert comments(conllu, "sent_id") == ["7-1", "7~2-1"]


def test_sentence_ids_are_unique_across_outputs(tmp_path):
    (tmp_path / "in").mkdir()
    for name in "ab":
        (tmp_path / "in" / f"{name}.txt").write_text("We won. We left.")
    run("parse", tmp_path / "in", "-o", tmp_path / "out/{}.conllu")
    ids = [s.id for name in "ab" for s in pydfs.read_conllu(tmp_path / f"out/{name}.conllu")]
    assert len(set(ids)) == 4


def test_the_text_can_be_rebuilt_exactly(parse):
    rng = random.Random(1)
    pieces = [
        "We",
        "won",
        ".",
        "é",
        "|",
        "\\",
        " ",
        " ",
        "  ",
        "\t",
        "\n",
        "\n\n",
        "\u00a0",
        "\u2003",
    ]
    texts = ["".join(rng.choices(pieces, k=30)) + "x" + rng.choice(pieces) for _ in range(60)]
    content = as_jsonl({"text": text} for text in texts)
    escapes = {"s": " ", "t": "\t", "n": "\n", "r": "\r", "p": "|", "\\": "\\"}

    def spaces(value):
        return re.sub(r"\\(u....|.)", lambda m: escapes.get(m[1]) or chr(int(m[1][1:], 16)), value)

    rebuilt = {}
    for line in parse("c.jsonl", content, "--to", "jsonl").split("\n")[:-1]:
        sentence = json.loads(line)
        assert not sentence["multiword_tokens"]
        for word in sentence["words"]:
            misc = dict(item.split("=", 1) for item in (word["misc"] or "a=").split("|"))
            text, owed = rebuilt.get(sentence["doc_id"], ("", ""))
            text += owed + spaces(misc.get("SpacesBefore", "")) + word["form"]
            text += spaces(misc.get("SpacesAfter", ""))
            rebuilt[sentence["doc_id"]] = (
                text,
                " " * misc.keys().isdisjoint({"SpaceAfter", "SpacesAfter"}),
            )
    assert [text for text, _ in rebuilt.values()] == texts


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


def test_a_formula_stays_text_in_csv(parse):
    forms = ["=1+1", "-", "@a", 'a"b', "a,b", "'=x"]
    written = parse("in", " ".join(forms), "--from", "horizontal", "--to", "csv")
    rows = list(csv.DictReader(io.StringIO(written)))
    assert [row["form"] for row in rows] == ["'=1+1", "-", "'@a", 'a"b', "a,b", "''=x"]


def test_a_table_that_is_conllu_stays_one(parse):
    assert parse("c.tsv", EXAMPLE.read_bytes()) == run("parse", EXAMPLE).stdout.decode()


def test_an_output_name_that_suggests_another_format_gets_a_note(tmp_path):
    assert b"add --to jsonl" in run("parse", EXAMPLE, "-o", tmp_path / "x.jsonl").stderr


@pytest.mark.arrow
def test_parquet_csv_and_arrow_hold_the_same_words(parse, tmp_path, english):
    from pyarrow import parquet

    parse("c.jsonl", as_jsonl(RECORDS), "--to", "parquet", "-o", tmp_path / "out")
    table = parquet.read_table(tmp_path / "out").to_pydict()
    rows = list(csv.DictReader(io.StringIO(parse("c.jsonl", as_jsonl(RECORDS), "--to", "csv"))))
    for name in ("doc_id", "sent_id", "id", "form", "lemma", "upos", "feats", "head", "deprel"):
        assert ["" if v is None else str(v) for v in table[name]] == [row[name] for row in rows]
    direct = pydfs.to_arrow(english.pipe(record["text"] for record in RECORDS)).to_pydict()
    assert list(direct) == list(table)
    assert all(direct[name] == table[name] for name in ("form", "head", "deprel", "start_char"))
