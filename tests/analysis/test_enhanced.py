"""The enhanced graph, searches that follow it, and triples. Most trees are given, so that no test
depends on a model's choices."""

import csv
import io
import json
import pickle
import random
import subprocess
import sys

import pytest
from helpers import ROOT, run
from official import validate

import pydfs


def conllu(words):
    """Each word is FORM/UPOS/HEAD/DEPREL, perhaps with /FEATS. Its lemma is its form."""
    rows = []
    for number, word in enumerate(words.split(), 1):
        form, upos, head, deprel, feats = [*word.split("/"), "Typo=No"][:5]
        rows.append(f"{number}\t{form}\t{form}\t{upos}\tX\t{feats}\t{head}\t{deprel}\t_\t_\n")
    return "".join(rows) + "\n"


def read(text, tmp_path):
    (tmp_path / "given.conllu").write_text(text, "utf-8")
    return list(pydfs.read_conllu(tmp_path / "given.conllu"))


@pytest.fixture(scope="module")
def enhancer():
    return pydfs.load(keep_heads=True, enhanced=True)


CONTROL = (
    "she/PRON/2/nsubj want/VERB/0/root to/PART/4/mark sing/VERB/2/xcomp in/ADP/6/case "
    "Rome/PROPN/4/obl and/CCONJ/8/cc smile/VERB/2/conj"
)
RELATIVE = (
    "man/NOUN/5/nsubj who/PRON/3/nsubj/PronType=Rel own/VERB/1/acl:relcl it/PRON/3/obj "
    "leave/VERB/0/root"
)


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        (
            CONTROL,
            {"she": "2:nsubj|4:nsubj:xsubj|8:nsubj", "Rome": "4:obl:in", "smile": "2:conj:and"},
        ),
        (RELATIVE, {"man": "3:nsubj|5:nsubj", "who": "1:ref"}),
        (
            "we/PRON/2/nsubj ask/VERB/0/root him/PRON/2/obj go/VERB/2/xcomp",
            {"we": "2:nsubj", "him": "2:obj|4:nsubj:xsubj"},
        ),
        (
            "sell/VERB/0/root a/NOUN/1/obj b/NOUN/2/conj or/CCONJ/5/cc c/NOUN/2/conj",
            {"b": "1:obj|2:conj:or", "c": "1:obj|2:conj:or"},
        ),
        (
            "go/VERB/0/root to/ADP/3/case a/NOUN/1/obl &/CCONJ/6/cc From/ADP/6/case b/NOUN/3/conj",
            {"b": "1:obl:from|3:conj:and"},
        ),
        (
            "go/VERB/0/root because/ADP/4/case of/ADP/2/fixed a/NOUN/1/obl",
            {"a": "1:obl:because_of"},
        ),
        ("meet/VERB/0/root @/ADP/3/case noon/NOUN/1/obl", {"noon": "1:obl"}),
        ("boat/NOUN/0/root we/PRON/3/nsubj sell/VERB/1/acl:relcl", {"boat": "0:root|3:obj"}),
        (
            "he/PRON/2/nsubj fall/VERB/0/root and/CCONJ/5/cc be/AUX/5/aux:pass hurt/VERB/2/conj",
            {"he": "2:nsubj|5:nsubj:pass"},
        ),
        (
            "he/PRON/2/nsubj buy/VERB/0/root and/CCONJ/4/cc sell/VERB/2/conj cars/NOUN/2/obj",
            {"cars": "2:obj|4:obj"},
        ),
        (
            "he/PRON/2/nsubj sing/VERB/0/root she/PRON/4/nsubj dance/VERB/2/conj",
            {"he": "2:nsubj"},
        ),
    ],
)
def test_each_enhancement(enhancer, tmp_path, words, wanted):
    (sentence,) = enhancer.parse_all(read(conllu(words), tmp_path))
    assert {word.form: word.deps for word in sentence if word.form in wanted} == wanted


def test_a_given_graph_is_kept_and_the_default_adds_none(enhancer, english, tmp_path):
    given = "1\ta\ta\tX\tX\t_\t0\troot\t0:root\t_\n2\tb\tb\tX\tX\t_\t1\tdep\t0:root|1:dep\t_\n\n"
    (sentence,) = enhancer.parse_all(read(given, tmp_path))
    assert sentence[1].deps == "0:root|1:dep"
    assert {word.deps for word in english.parse(["We", "won"])} == {None}
    assert pickle.loads(pickle.dumps(enhancer)).parse(["We", "won"])[0].deps == "2:nsubj"


def random_sentence(rng, number):
    labels = "nsubj nsubj:pass obj obl nmod conj conj cc case mark xcomp acl acl:relcl advmod cop"
    size = rng.randint(1, 14)
    order = rng.sample(range(1, size + 1), size)
    heads = {word: rng.choice(order[:at]) if at else 0 for at, word in enumerate(order)}
    forms, words = rng.choices(["w", "É", "1", "a-b"], k=size), []
    for word, form in enumerate(forms, 1):
        upos, kind = rng.choice(["VERB", "NOUN", "ADP"]), rng.choice(["Rel", "Prs"])
        label = rng.choice(labels.split()) if heads[word] else "root"
        words.append(f"{form}/{upos}/{heads[word]}/{label}/PronType={kind}")
    return f"# sent_id = {number}\n# text = {' '.join(forms)}\n{conllu(' '.join(words))}"


def test_the_graph_of_any_tree_is_valid_and_searched_as_a_plain_reference_would(tmp_path):
    rng = random.Random(0)
    text = "".join(random_sentence(rng, number) for number in range(400))
    run("parse", "--keep-heads", "--enhanced", "-o", tmp_path / "out.conllu", stdin=text.encode())
    validate(tmp_path / "out.conllu")
    for sentence in pydfs.read_conllu(tmp_path / "out.conllu"):
        assert all(triple.subject or triple.object for triple in sentence.triples)
        heads = {(int(arc.split(":")[0]), w.id) for w in sentence for arc in w.deps.split("|")}
        paths = arcs = {(head, word) for head, word in heads if head}
        for _ in sentence:
            paths = paths | {(a, d) for a, b in paths for c, d in arcs if b == c and a != d}
        either = arcs | {(word, head) for head, word in arcs}
        for relation, wanted in {">": arcs, ">>": paths, "<>": either}.items():
            matches = pydfs.search(f"{{}}=a {relation} {{}}=b", sentence, enhanced=True)
            assert sorted((match["a"].id, match["b"].id) for match in matches) == sorted(wanted)


def test_a_long_coordination_stays_small(enhancer, tmp_path):
    words = ["we/PRON/2/nsubj", "sell/VERB/0/root", *["buy/VERB/2/conj"] * 1000]
    (sentence,) = enhancer.parse_all(read(conllu(" ".join(words)), tmp_path))
    assert 2 < sentence[0].deps.count("|") < 30


@pytest.mark.parametrize(
    ("relation", "basic", "enhanced"),
    [
        (">nsubj", ["want"], ["sing", "smile", "want"]),
        (">nsubj:xsubj", [], ["sing"]),
        (">obl", ["sing"], ["sing"]),
        (">obl:in", [], ["sing"]),
        (">/conj:(and|or)/", [], ["want"]),
    ],
)
def test_a_search_follows_the_graph_only_when_asked(relation, basic, enhanced):
    for flags, wanted in (((), basic), (("--enhanced",), enhanced)):
        pattern = f"{{}}=v {relation} {{}}"
        found = run("search", pattern, "--count", "v.form", *flags, stdin=conllu(CONTROL).encode())
        assert found.stdout.decode().split()[1::2] == wanted


def test_a_search_of_text_takes_enhanced_labels_but_no_impossible_ones(enhancer):
    doc = enhancer("We live in Rome.")
    assert [match["x"].form for match in pydfs.search("{} >obl:in {}=x", doc)] == ["Rome"]
    text = b"We live in Rome.\n"
    assert b"x=Rome" in run("search", "--enhanced", "{} >obl:in {}=x", stdin=text).stdout
    assert b"'obj'" in run("search", "--enhanced", "{} >dobj {}", stdin=text, status=2).stderr


def shown(triple):
    words = (triple.subject, triple.predicate, triple.object)
    flags = " negated" * triple.negated + " passive" * triple.passive
    return " ".join(word.form if word else "-" for word in words) + flags


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        (CONTROL, ["she want -", "she sing -", "she smile -"]),
        (RELATIVE, ["man own it", "man leave -"]),
        ("it/PRON/2/nsubj:pass shut/VERB/0/root us/PRON/2/obl:agent", ["us shut it passive"]),
        (
            "es/PRON/4/nsubj:pass von/ADP/3/case uns/PRON/4/obl geprüft/VERB/0/root",
            ["uns geprüft es passive"],
        ),
        ("it/PRON/2/nsubj:pass shut/VERB/0/root", ["- shut it passive"]),
        ("gate/NOUN/0/root shut/VERB/1/acl us/PRON/2/obl:agent", ["us shut gate passive"]),
        (
            "we/PRON/4/nsubj do/AUX/4/aux not/PART/4/advmod buy/VERB/0/root or/CCONJ/6/cc "
            "sell/VERB/4/conj",
            ["we buy - negated", "we sell - negated"],
        ),
        ("we/PRON/2/nsubj see/VERB/0/root no/DET/4/det cow/NOUN/2/obj", ["we see cow negated"]),
        (
            "a/NOUN/3/nsubj b/NOUN/1/conj see/VERB/0/root c/NOUN/3/obj d/NOUN/4/conj",
            ["a see c", "a see d", "b see c", "b see d"],
        ),
        ("Paris/PROPN/3/nsubj be/AUX/3/cop city/NOUN/0/root", ["Paris be city"]),
        ("she/PRON/4/nsubj be/AUX/4/cop in/ADP/4/case Rome/PROPN/0/root", []),
        ("go/VERB/0/root", []),
    ],
)
def test_triples(tmp_path, words, wanted):
    (sentence,) = read(conllu(words), tmp_path)
    assert [shown(triple) for triple in sentence.triples] == wanted


@pytest.mark.parametrize(
    ("model", "text", "phrases"),
    [
        (
            "en",
            "The farmer who owns the field sold Bo's cows and a horse.",
            [
                ("The farmer", "owns", "the field"),
                ("The farmer who owns the field", "sold", "Bo's cows"),
                ("The farmer who owns the field", "sold", "a horse"),
            ],
        ),
        ("en", "Paris is not a small city.", [("Paris", "is not", "a small city")]),
        ("es", "El dueño del barco vendió la casa.", [("El dueño del barco", "vendió", "la casa")]),
    ],
)
def test_triples_have_their_whole_phrases(model, text, phrases):
    (sentence,) = pydfs.load(model)(text)
    assert [triple[-3:] for triple in sentence.triples] == phrases


def test_triples_need_a_valid_tree(tmp_path):
    for words, cause in (("a/X/_/_", "no tree"), ("a/X/2/dep b/X/1/dep", "cycle")):
        with pytest.raises(pydfs.InputError, match=cause):
            read(conllu(words), tmp_path)[0].triples  # noqa: B018


def test_the_command_writes_triples_with_their_records(tmp_path):
    records = [
        {"id": "a", "party": "x,y", "text": "The bridge was closed by the council."},
        {"id": "b", "party": "z", "text": "We did not give up the boats."},
    ]
    (tmp_path / "c.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    table = run("triples", tmp_path / "c.jsonl", "--meta", "party").stdout.decode()
    header = [
        "doc_id",
        "sent_id",
        "subject",
        "predicate",
        "object",
        "negated",
        "passive",
        "particle",
    ]
    header += ["subject_text", "predicate_text", "object_text", "lang", "meta.party"]
    texts = ["the council", "was closed", "The bridge"], ["We", "did not give up", "the boats"]
    assert list(csv.reader(io.StringIO(table))) == [
        header,
        ["a", "a-1", "council", "close", "bridge", "false", "true", "", *texts[0], "en", "x,y"],
        ["b", "b-1", "we", "give", "boat", "true", "false", "up", *texts[1], "en", "z"],
    ]
    assert run("triples", tmp_path / "c.jsonl", "--where", "party=z").stdout.count(b"\n") == 2
    run("triples", tmp_path / "c.jsonl", "-o", tmp_path / "out.conllu", status=2)


@pytest.mark.treebank
def test_the_graphs_of_gold_trees_agree_with_the_treebank(treebanks):
    script = [sys.executable, ROOT / "bench/enhanced.py", treebanks / "en_ewt/dev.conllu.gz"]
    row = subprocess.run(script, capture_output=True, text=True, check=True).stdout.split("\n")[2]
    _, _, las, elas, *_ = row.split("|")
    assert float(las) == 100 and 99 < float(elas) < 100
