"""A record's metadata on its way to sentences, matches, counts and tables."""

import csv
import datetime
import io
import json
import pickle

import pytest
from helpers import run

import pydfs
from pydfs._io.records import Text

SPEECHES = [
    {"id": "a 1", "party": "red", "year": 1999, "text": "We sold the boat. They sold a boat."},
    {
        "id": "b",
        "party": "=b, c",
        "year": 2000,
        "secret": "x",
        "text": "He sold the old boat, too.",
    },
    {"id": "c", "year": 1999, "text": "She sold a car."},
]
SOLD = "{lemma:sell} >obj {}=what"


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    """The same records as JSON lines, as CoNLL-U and in the vertical format."""
    folder = tmp_path_factory.mktemp("metadata")
    paths = {name: folder / f"speeches.{name}" for name in ("jsonl", "conllu", "vrt")}
    paths["jsonl"].write_text("".join(json.dumps(record) + "\n" for record in SPEECHES))
    for name in ("conllu", "vrt"):
        run("parse", paths["jsonl"], "-o", paths[name])
    return paths


@pytest.fixture(params=["jsonl", "conllu", "vrt"])
def corpus(request, corpora):
    return corpora[request.param]


def output(*arguments):
    return run(*arguments).stdout.decode()


def table(text, delimiter=","):
    return list(csv.DictReader(io.StringIO(text), delimiter=delimiter))


def test_sentences_and_matches_have_their_records_metadata(english, corpora):
    documents = list(english.pipe(pydfs.read(corpora["jsonl"]), threads=2))
    assert "".join(d.to_conllu() for d in documents) == corpora["conllu"].read_text()
    second = documents[0].sentences[1]
    copies = [second, english.parse(second), pickle.loads(pickle.dumps(second))]
    copies.append(pickle.loads(pickle.dumps(documents[0])).sentences[1])
    for sentence in copies:
        assert (sentence.id, sentence.doc_id) == ("a_1-2", "a 1")
        assert sentence.meta == {"party": "red", "year": 1999}
    found = [(match.doc_id, match.meta["year"]) for match in pydfs.search(SOLD, documents)]
    assert found == [("a 1", 1999), ("a 1", 1999), ("b", 2000), ("c", 1999)]
    assert list(pydfs.read_conllu(corpora["conllu"]))[1].meta == {"party": "red", "year": "1999"}


def test_a_text_may_have_any_metadata_or_none(english):
    (plain,) = english("Go.")
    assert (plain.doc_id, plain.meta) == (None, {})
    meta = {"day": datetime.date(2020, 1, 2), "tags": ["é", None], "quote": '"a"\n'}
    (sentence,) = english(Text("Go.", meta=meta))
    assert sentence.doc_id is None and sentence.meta == meta | {"day": "2020-01-02"}
    assert len(pickle.loads(pickle.dumps(english(Text("", "empty"))))) == 0


def test_counts_by_metadata(corpus):
    by_party = output("search", SOLD, corpus, "--count", "meta.party")
    assert by_party == "2\tred\n1\t=b, c\n1\t_\n"
    pairs = ("--count", "meta.year", "--count", "what.lemma", "--meta", "party")
    assert output("search", SOLD, corpus, *pairs) == "2\t1999\tboat\n1\t1999\tcar\n1\t2000\tboat\n"


def test_where_keeps_the_records_that_have_the_values(corpus):
    def found(*conditions):
        flags = [f"--where={condition}" for condition in conditions]
        rows = table(output("search", SOLD, corpus, "--to", "csv", *flags))
        return [row["doc_id"] for row in rows]

    assert found("year=1999") == ["a 1", "a 1", "c"]
    assert found("year=1999", "party=red", "party==b, c") == ["a 1", "a 1"]
    assert found("party=") == ["c"] and found("year=1") == []


def test_records_that_where_refuses_are_not_parsed(tmp_path):
    records = ({"n": n, "text": f"We sold {n} boats."} for n in range(9000))
    (tmp_path / "a.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    flags = ("--where", "n=8999", "--threads", 2, "--stats", tmp_path / "stats")
    assert output("search", SOLD, tmp_path / "a.jsonl", *flags).startswith("9000-1\t")
    assert json.loads((tmp_path / "stats").read_text())["sentences"] == 1


@pytest.mark.parametrize("format", ["conllu", "jsonl", "vrt"])
def test_meta_keeps_only_the_named_fields(corpus, format):
    written = output("parse", corpus, "--to", format, "--meta", "year")
    assert "2000" in written and "a 1" in written
    assert "secret" not in written and "party" not in written


def test_tables_have_a_column_for_each_named_field(corpora):
    plain = table(output("parse", corpora["jsonl"], "--to", "csv"))
    assert list(plain[0])[-1] == "lang"
    for format, delimiter in (("csv", ","), ("tsv", "\t")):
        flags = ("--to", format, "--meta", "year", "party", "year")
        rows = table(output("parse", corpora["jsonl"], *flags), delimiter)
        assert list(rows[0])[-2:] == ["meta.year", "meta.party"]
        meta = {(row["doc_id"], row.pop("meta.year"), row.pop("meta.party")) for row in rows}
        assert meta == {("a 1", "1999", "red"), ("b", "2000", "'=b, c"), ("c", "1999", "")}
        assert rows == plain
    rows = table(output("search", SOLD, corpora["jsonl"], "--to", "csv", "--meta", "year"))
    assert [row["meta.year"] for row in rows] == ["1999", "1999", "2000", "1999"]


@pytest.mark.arrow
def test_parquet_and_arrow_have_the_named_fields(english, corpora, tmp_path):
    from pyarrow import parquet

    run("parse", corpora["jsonl"], "-o", tmp_path / "out.parquet", "--meta", "party")
    written = parquet.read_table(tmp_path / "out.parquet")
    assert set(written["meta.party"].to_pylist()) == {"red", "=b, c", None}
    in_python = pydfs.to_arrow(english.pipe(pydfs.read(corpora["jsonl"])), meta=["party"])
    assert in_python.to_pylist() == written.to_pylist()


@pytest.mark.parametrize(
    "flags", [("--where", "prty=red"), ("--count", "meta.prty"), ("--meta", "prty")]
)
def test_a_field_that_no_record_has_is_an_error(corpora, tmp_path, flags):
    result = run("search", SOLD, corpora["jsonl"], "-o", tmp_path / "out", *flags, status=1)
    assert b"'prty'; the fields are 'party', 'secret', 'year'" in result.stderr
    assert not (tmp_path / "out").exists()


def test_concordances_have_three_columns(corpora, tmp_path):
    flags = ("--to", "kwic", "--where", "year=2000", "--meta", "party")
    assert output("search", "{lemma:boat} >amod {}", corpora["jsonl"], *flags).splitlines() == [
        "doc_id\tsent_id\tleft\tmatch\tright\tmeta.party",
        "b\tb-1\tHe sold the\told boat\t, too.\t=b, c",
    ]
    for suffix, delimiter in (("csv", ","), ("tsv", "\t")):
        run("search", SOLD, corpora["jsonl"], "-o", tmp_path / f"out.{suffix}", *flags)
        (row,) = table((tmp_path / f"out.{suffix}").read_text(), delimiter)
        assert list(row.values())[2:] == ["He", "sold the old boat", ", too.", "'=b, c"]
