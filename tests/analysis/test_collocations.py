import collections
import csv
import io
import json
import math
import random
import re

import pytest
from helpers import run

from pydfs.cli import main

SPEECHES = [
    {"party": "red", "text": "We sold the boat. They sold a boat. She bought a boat."},
    {"party": "blue", "text": "We sold the car. He sold a boat."},
    {"text": "We sold the house."},
]
LEMMAS = ["run", "Run", "dog", "caf\u00e9", "cafe\u0301", "a,b", '"', "fast", *"stuvwxyz"]


@pytest.fixture
def collocations(tmp_path):
    def collocations(*arguments, suffix="csv"):
        output = tmp_path / f"out.{suffix}"
        assert main(["collocations", *map(str, arguments), "-o", str(output)]) == 0
        text = output.read_text("utf-8")
        return list(csv.DictReader(io.StringIO(text))) if suffix == "csv" else text

    return collocations


@pytest.fixture
def speeches(tmp_path):
    (tmp_path / "s.jsonl").write_text("".join(json.dumps(one) + "\n" for one in SPEECHES))
    return tmp_path / "s.jsonl"


def conllu(words):
    """Each word is a lemma, a UPOS, a head and a label."""
    rows = (
        f"{n}\tw\t{lemma}\t{upos}\t_\t_\t{head}\t{label}\t_\t_\n"
        for n, (lemma, upos, head, label) in enumerate(words, 1)
    )
    return "".join(rows) + "\n"


@pytest.fixture(scope="module")
def corpus(folder):
    """Random trees in documents of three groups, which fill many chunks."""
    rng, documents = random.Random(0), []
    for _ in range(150):
        sentences = [
            [
                (
                    rng.choice(LEMMAS),
                    rng.choice(["NOUN", "VERB"]),
                    rng.randrange(1, n) if n > 1 else 0,
                    rng.choice(["obj", "nsubj", "nsubj:pass", "punct"]) if n > 1 else "root",
                )
                for n in range(1, rng.randrange(2, 14))
            ]
            for _ in range(rng.randrange(1, 60))
        ]
        documents.append((rng.choice(["red", "blue", ""]), sentences))
    with (folder / "random.conllu").open("w", encoding="utf-8") as file:
        for number, (party, sentences) in enumerate(documents):
            file.write(f"# newdoc id = d{number}\n")
            file.write(f"# meta::party = {party}\n" if party else "")
            file.writelines(map(conllu, sentences))
    return folder / "random.conllu", documents


def reference(documents, headword, upos, by_party):
    uses, links, sizes = (collections.Counter() for _ in range(3))
    for party, sentences in documents:
        group = party if by_party else None
        for sentence in sentences:
            words = [(lemma.replace("e\u0301", "\u00e9"), *rest) for lemma, *rest in sentence]
            for lemma, tag, head, label in words:
                uses[group, lemma] += 1
                if label in ("root", "punct"):
                    continue
                governor, governors_tag = words[head - 1][:2]
                if governor == headword and upos in (None, governors_tag):
                    links[group, label, lemma] += 1
                if lemma == headword and upos in (None, tag):
                    links[group, f"{label}-of", governor] += 1
    for (group, relation, _), count in links.items():
        sizes[group, relation] += count
    return {
        (group, relation, lemma): (
            count,
            round(14 + math.log2(2 * count / (sizes[group, relation] + uses[group, lemma])), 2),
        )
        for (group, relation, lemma), count in links.items()
    }


@pytest.mark.parametrize(
    ("headword", "upos", "by_party", "min_count", "threads"),
    [("run", None, False, 1, 1), ("run", "VERB", True, 3, 3), ("caf\u00e9", None, True, 1, 2)],
)
def test_counts_and_scores_agree_with_a_plain_reference(
    collocations, corpus, headword, upos, by_party, min_count, threads
):
    flags = ["--min-count", min_count, "--threads", threads]
    flags += ["--upos", upos] if upos else []
    flags += ["--by", "meta.party"] if by_party else []
    rows = collocations(headword, corpus[0], *flags)
    keys = [(row.get("meta.party"), row["relation"], row["lemma"]) for row in rows]
    values = [(int(row["count"]), float(row["logdice"])) for row in rows]
    wanted = reference(corpus[1], headword, upos, by_party).items()
    assert sorted(zip(keys, values, strict=True)) == sorted(
        item for item in wanted if item[1][0] >= min_count
    )
    assert len(rows) > 80
    # Each relation's rows are together, and the best comes first.
    blocks = [key[:2] for key in keys]
    ranks = [(blocks.index(key[:2]), -value[1]) for key, value in zip(keys, values, strict=True)]
    assert ranks == sorted(ranks)


def test_raw_text_is_parsed_and_relations_have_a_direction(collocations, speeches):
    score = f"{14 + math.log2(2 * 3 / (5 + 4)):.2f}"
    wanted = {"relation": "obj", "lemma": "boat", "count": "3", "logdice": score}
    assert [row for row in collocations("sell", speeches) if row["relation"] == "obj"] == [wanted]
    rows = collocations("boat", speeches, "--min-count", 1, "--by", "meta.party")
    assert [list(row.values())[:4] for row in rows if row["relation"] == "obj-of"] == [
        ["blue", "obj-of", "sell", "1"],
        ["red", "obj-of", "sell", "2"],
        ["red", "obj-of", "buy", "1"],
    ]
    assert (
        collocations("unicorn", speeches) == collocations("sell", speeches, "--upos", "NOUN") == []
    )


def test_where_gives_the_rows_of_that_group(collocations, speeches):
    groups = collocations("sell", speeches, "--by", "meta.party")
    red = [row for row in groups if row.pop("meta.party") == "red"]
    assert red and collocations("sell", speeches, "--where", "party=red") == red


def test_a_misspelt_field_is_an_error(speeches):
    assert b"patry" in run("collocations", "sell", speeches, "--by", "meta.patry", status=1).stderr


def test_every_format_has_the_same_rows(collocations, speeches):
    rows = collocations("sell", speeches)
    table = [line.split("\t") for line in collocations("sell", speeches, suffix="tsv").splitlines()]
    assert table == [list(rows[0]), *(list(row.values()) for row in rows)]
    objects = map(json.loads, collocations("sell", speeches, suffix="jsonl").splitlines())
    assert [{key: str(value) for key, value in one.items()} for one in objects] == rows


def test_the_word_sketch_shows_every_collocate_and_escapes_it(tmp_path, collocations):
    lemmas = ["<script>", *(f"n{number:02}" for number in range(20))]
    sentences = (conllu([("a&b", "VERB", 0, "root"), (one, "NOUN", 1, "obj")]) for one in lemmas)
    (tmp_path / "in.conllu").write_text("# newdoc\n# meta::k = <i>\n" + "".join(sentences) * 2)
    page = collocations("a&b", tmp_path / "in.conllu", "--by", "meta.k", suffix="html")
    assert "<h1><bdi>a&amp;b</bdi></h1>" in page and "<h2>meta.k = &lt;i&gt;</h2>" in page
    assert re.findall("<bdi>(.*?)</bdi></td>", page) == ["&lt;script&gt;", *lemmas[1:]]
    assert "<h3>obj</h3>" in page and "9 more" in page and not re.search("<script|http", page)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--by", "party"), b"is not meta.KEY"),
        (("--meta", "party"), b"use --by"),
        (("--upos", "verb"), b"never gives 'verb'"),
        (("-o", "out.parquet"), b"cannot write parquet"),
    ],
)
def test_bad_options_are_refused(speeches, flags, cause):
    assert cause in run("collocations", "sell", speeches, *flags, status=2).stderr


def test_a_formula_stays_text_in_tsv():
    rows = b"1\tsell\tsell\tVERB\t_\t_\t0\troot\t_\t_\n2\t=A1\t=A1\tNOUN\t_\t_\t1\tobj\t_\t_\n\n"
    table = run("collocations", "sell", "--to", "tsv", stdin=rows * 2).stdout
    assert table.splitlines()[1] == b"obj\t'=A1\t2\t14.0"
