"""Corpora of records: JSON lines and tables."""

import csv
import gzip
import io
import json
import random
import re

import pytest
from helpers import EXAMPLE, as_jsonl, comments, run

import pydfs
from pydfs._io.prefixes import Prefixes
from pydfs._io.records import Corpus, Lines
from pydfs._io.tables import read_table

RECORDS = [
    {"id": "a/1", "text": "We sold it. Zoë left.", "year": "1999"},
    {"id": "b", "text": 'He said "no",\nand went.', "year": "x\ty\nz"},
]


def as_table(records, **how):
    file = io.StringIO()
    writer = csv.DictWriter(file, list(records[0]), **how)
    writer.writeheader()
    writer.writerows(records)
    return file.getvalue()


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


def test_a_table_that_is_conllu_stays_one(parse):
    assert parse("c.tsv", EXAMPLE.read_bytes()) == run("parse", EXAMPLE).stdout.decode()


def texts_of(content, name="c.tsv", quoting="auto"):
    """The text of each record, straight from the table reader."""
    blocks = iter([content.encode()])
    corpus = Corpus(name, "text", None, quoting, "", Prefixes(), reject)
    return [
        piece.text.decode() for piece in read_table(Lines(lambda: next(blocks, b""), name), corpus)
    ]


def reject(error, text):
    raise error


def random_texts(rng, pieces):
    return [
        "".join(rng.choices(pieces, k=rng.randint(1, 5))) + "." * rng.randint(0, 1)
        for _ in range(30)
    ]


@pytest.mark.parametrize(
    "header", [["text"], ["id", "text"], ["text", "label"], ["id", "text", "n"]]
)
def test_every_row_of_a_tsv_survives_whoever_wrote_it(header):
    rng = random.Random(1)
    for _ in range(100):
        texts = random_texts(rng, ["We", " won", '"', '"', ",", '"so"'])
        rows = [header, *([text if name == "text" else "7" for name in header] for text in texts)]
        assert texts_of("".join("\t".join(row) + "\n" for row in rows)) == texts
        texts = random_texts(rng, ["We", "x\ny", "x\ty", '"', ",", '"so"'])
        records = [{name: text if name == "text" else "7" for name in header} for text in texts]
        quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        assert texts_of(as_table(records, delimiter="\t", quoting=quoting)) == texts


@pytest.mark.parametrize(
    ("rows", "texts"),
    [
        ('1\t"Best ever\n2\tIt broke.\n3\tIt is 5"\n', ['"Best ever', "It broke.", 'It is 5"']),
        ('1\t"Go."\n2\tShe left.\n', ['"Go."', "She left."]),
        ('1\t"Yes, go."\n2\tShe left.\n', ["Yes, go.", "She left."]),
        ('1\t"Yes, go."\n2\tSo, she left.\n', ['"Yes, go."', "So, she left."]),
        ('1\t"Go."\n2\t"She left."\n', ["Go.", "She left."]),
        ('1\t"Go."\n2\t"A ""b""."\n3\tNo.\n', ["Go.", 'A "b".', "No."]),
    ],
)
def test_the_whole_table_decides_what_its_quotes_mean(rows, texts):
    assert texts_of("id\ttext\n" + rows) == texts
    assert texts_of("id|text\n" + rows.replace("\t", "|"), "c.csv") == texts


def test_quotes_that_can_be_read_both_ways_stop_the_run(parse):
    content = 'text\nFine.\n"Best ever\nIt is 5"\n'
    assert re.search("c.tsv:3: a quotation mark .* --quoting", parse("c.tsv", content, status=1))
    assert parse("c.tsv", content, "--quoting", "none").count("# newdoc") == 3
    assert parse("c.tsv", content, "--quoting", "csv").count("# newdoc") == 2


@pytest.mark.parametrize(
    ("name", "content"),
    [("c.csv", "id,text,body\n1,,A.\n2, ,B.\n"), ("c.jsonl", '{"text": null, "body": "A."}\n')],
)
def test_a_text_field_that_is_always_empty_is_an_error(parse, name, content):
    assert "'text' is empty in every record" in parse(name, content, status=1)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.jsonl", '{"text": "We won."}\n{"text": "%s"}\n{"text": "We lost."}\n'),
        ("c.csv", "text\nWe won.\n%s\nWe lost.\n"),
    ],
)
def test_an_oversized_record_can_be_skipped(parse, tmp_path, name, content):
    content %= "x" * (66 << 20)
    assert "the line has over 64 MiB" in parse(name, content, status=1)
    parse(name, content, "--on-error", "skip", "-o", tmp_path / "out")
    written = (tmp_path / "out").read_text()
    assert comments(written, "text") == ["We won.", "We lost."]
    assert comments(written, "newdoc id") == ["1", "3"]


@pytest.mark.parametrize(
    ("kind", "good", "bad"),
    [("conllu", EXAMPLE.read_text("utf-8"), "# x\n"), ("horizontal", "We won .\n", "x y ")],
    ids=["conllu", "horizontal"],
)
def test_an_oversized_sentence_can_be_skipped(parse, tmp_path, kind, good, bad):
    flags = ("--from", kind, "--on-error", "skip", "-o", tmp_path / "out")
    parse("in", good + bad * (5 << 20) + "\n" + good, *flags)
    assert (tmp_path / "out").read_text("utf-8") == parse("in", good * 2, "--from", kind)
    assert (tmp_path / "out.skipped").stat().st_size > 20 << 20
