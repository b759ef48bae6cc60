"""Tables and JSON lines out."""

import csv
import gzip
import io
import json

import pytest
from helpers import EXAMPLE, as_jsonl, run

import pydfs
from pydfs._io.word_table import read_columns

RECORDS = [{"id": "a/1", "text": "We sold it. Zoë left."}, {"id": "b", "text": 'He said "no".'}]


def test_only_formulas_are_guarded_in_csv(parse):
    plain = ["-", "-5", "+3.5", "-1,000", "-2e-3", "-5%", "-LRB-", "--", "->", 'a"b', "a,b", "'s"]
    guarded = ["=1+1", "=)", "@a", "-A1", "-5-3", "+SUM(1)", "-cmd|x-", "-e5", "'=x", "'-5"]
    written = parse("in", " ".join(plain + guarded), "--from", "horizontal", "--to", "csv")
    rows = csv.DictReader(io.StringIO(written))
    assert [row["form"] for row in rows] == plain + [f"'{form}" for form in guarded]


def test_numbers_in_metadata_stay_as_written(parse):
    meta = '"a":1e999,"b":[0.10,{"c":-1E+400}],"d":12345678901234567890.5,"e":2.5,"f":true'
    content = f'{{"text": "Hi.", {meta}}}\n'
    assert f'"meta":{{{meta}}}' in parse("c.jsonl", content, "--to", "jsonl")
    assert "# meta::a = 1e999\n" in parse("c.jsonl", content)


@pytest.mark.parametrize("through_conllu", [False, True])
def test_a_large_field_is_written_in_the_first_sentence_only(parse, through_conllu):
    meta = {"html": "x" * 1001, "short": "y" * 1000}
    name, content = "c.jsonl", as_jsonl([{"text": "We won. We left.", **meta}] * 2)
    if through_conllu:
        name, content = "c.conllu", parse(name, content)
    sentences = map(json.loads, parse(name, content, "--to", "jsonl").splitlines())
    found = [(sentence["meta"], sentence.get("meta_omitted")) for sentence in sentences]
    assert found == [(meta, None), ({"short": meta["short"]}, ["html"])] * 2


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("x.jsonl.gz", "jsonl"),
        ("x.CSV.gz", "csv"),
        ("x.tsv.gz", "tsv"),
        ("x.vert.gz", "vrt"),
        ("x.gz", "conllu"),
    ],
)
def test_the_format_follows_the_suffix(tmp_path, name, format):
    run("parse", EXAMPLE, "-o", tmp_path / name)
    expected = run("parse", EXAMPLE, "--to", format).stdout
    assert gzip.decompress((tmp_path / name).read_bytes()) == expected


@pytest.mark.parametrize(("command", "name"), [("parse", "x.xlsx"), ("explain", "x.svg")])
def test_a_suffix_that_cannot_be_honoured_is_refused(tmp_path, command, name):
    assert b"cannot write" in run(command, EXAMPLE, "-o", tmp_path / name, status=2).stderr
    assert not list(tmp_path.iterdir())


def test_tsv_has_the_cells_of_csv(parse):
    commas, tabs = (parse("c.jsonl", as_jsonl(RECORDS), "--to", to) for to in ("csv", "tsv"))
    assert list(csv.reader(io.StringIO(tabs), delimiter="\t")) == list(
        csv.reader(io.StringIO(commas))
    )


@pytest.mark.arrow
def test_parquet_csv_and_arrow_hold_the_same_words(parse, tmp_path, english):
    from pyarrow import parquet

    parse("c.jsonl", as_jsonl(RECORDS), "-o", tmp_path / "out.parquet")
    table = parquet.read_table(tmp_path / "out.parquet").to_pydict()
    rows = list(csv.DictReader(io.StringIO(parse("c.jsonl", as_jsonl(RECORDS), "--to", "csv"))))
    for name in ("doc_id", "sent_id", "id", "form", "lemma", "upos", "feats", "head", "deprel"):
        assert ["" if v is None else str(v) for v in table[name]] == [row[name] for row in rows]
    direct = pydfs.to_arrow(english.pipe(record["text"] for record in RECORDS)).to_pydict()
    assert list(direct) == list(table)
    assert all(direct[name] == table[name] for name in ("form", "head", "deprel", "start_char"))
    metadata = parquet.read_metadata(tmp_path / "out.parquet").metadata
    assert json.loads(metadata[b"pydfs.models"]) == [english.info()["id"]]


def test_a_null_slot_holds_no_index_out_of_bounds(english):
    table = pydfs._core.WordTable()
    table.add(english("We won.")._columns, None, "")
    columns = read_columns(table.buffers())
    for name in ("feats", "deps"):
        entries = len(columns[name].dictionary[0].cast("i")) - 1
        assert all(0 <= index < entries for index in columns[name].values.cast("i"))


@pytest.mark.parametrize(
    ("name", "flags", "start"),
    [
        ("x.jsonl", [], '{"id":"1"'),
        ("x.conllu", [], "# newpar"),
        ("x.csv", ["--count", "w.form"], "count,w.form\n2,'=a\n"),
        ("x.jsonl", ["--count", "w.form"], '{"count": 2, "w.form": "=a"}\n'),
        ("x.tsv", ["--count", "w.form"], "2\t'=a\n"),
    ],
)
def test_search_follows_the_suffix_too(tmp_path, name, flags, start):
    flags = [*flags, "--from", "horizontal"] if flags else flags
    run("search", "{}=w", *flags, "-o", tmp_path / name, stdin=b"=a =a b\n")
    assert (tmp_path / name).read_text().startswith(start)


@pytest.mark.parametrize("word", ["Rain", "Snow"])
def test_matches_in_conllu_plus_keep_its_header(word):
    content = b"# global.columns = ID FORM X:Y\n1\tRain\ta\n\n1\tSnow\tb\n\n"
    written = run("search", f"{{word:{word}}}", "--to", "conllu", stdin=content).stdout
    assert written.startswith(b"# global.columns") and written.count(b"global") == 1
