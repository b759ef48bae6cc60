"""`pydfs.search` and `pydfs search`."""

import collections
import csv
import io
import itertools
import json
import pickle
import random
import re
import subprocess
import sys

import pytest
from helpers import DATA, EXAMPLE_TEXT, run
from search_reference import RandomPattern, random_tree

import pydfs

SOLD = "{lemma:sell}=v >obj {}=what"
TREES = """\
# sent_id = a
# text = We don't sell boats.
1 We we PRON PRP _ 4 nsubj _ _
2-3 don't _ _ _ _ _ _ _ _
2 do do AUX VBP _ 4 aux _ _
3 n't not PART RB _ 4 advmod _ _
4 sell sell VERB VB VerbForm=Inf 0 root _ _
5 boats boat NOUN NNS Number=Plur 4 obj _ SpaceAfter=No
6 . . PUNCT . _ 4 punct _ _

1-2 del _ _ _ _ _ _ _ _
1 de de ADP _ _ 3 case _ _
2 el el DET _ _ 3 det _ _
3 An\u0303o año PROPN _ _ 0 root _ NE=B-LOC

# sent_id = c
1 Sold sell VERB VBD Tense=Past 0 root _ _
2 =1+1 =1+1 X _ _ 1 obj _ _
3 boats boat NOUN NNS Number=Plur 1 obj _ _

"""


def save(path, text):
    lines = (line if line[:1] == "#" else line.replace(" ", "\t") for line in text.split("\n"))
    path.write_text("\n".join(lines), "utf-8")
    return path


@pytest.fixture
def trees(tmp_path):
    return save(tmp_path / "trees.conllu", TREES)


def flat(tmp_path, forms):
    rows = (f"{at} {form} _ _ _ _ {int(at > 1)} dep _ _\n" for at, form in enumerate(forms, 1))
    return save(tmp_path / "flat.conllu", "".join(rows))


def forms(pattern, path):
    matches = pydfs.search(pattern, pydfs.read_conllu(path))
    return [" ".join(word.form for word in match.words) for match in matches]


def search(*arguments, **settings):
    return run("search", *arguments, **settings).stdout.decode()


def test_random_patterns_find_what_the_reference_finds(tmp_path):
    rng = random.Random(1)
    (tmp_path / "trees").write_text("\n".join(random_tree(rng) for _ in range(200)), "utf-8")
    sentences = list(pydfs.read_conllu(tmp_path / "trees"))
    fruitful = 0
    for _ in range(1500):
        pattern = RandomPattern(rng)
        if len(pattern.nodes) > 6 or len(pattern.text) > 900:
            continue
        for sentence in rng.sample(sentences, 4):
            expected = pattern.matches(sentence)
            found = [match._ids for match in pydfs.search(pattern.text, sentence)]
            assert found == expected, (pattern.text, sentence.to_conllu())
            fruitful += bool(found)
    assert 1000 < fruitful < 5000


def test_a_damaged_pattern_runs_or_is_refused_with_its_place(trees):
    rng = random.Random(2)
    sentences = list(pydfs.read_conllu(trees))
    outcomes = collections.Counter()
    for _ in range(3000):
        text = RandomPattern(rng).text
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice([*"{}[]()/\\!?=:;|<>.$#@~,0é\0\udc80", ""]) + text[at + 1 :]
        text = text[: rng.choice([None, None, at + 1])]
        try:
            list(itertools.islice(pydfs.search(text, sentences), 100))
            outcomes["ran"] += 1
        except pydfs.InputError as error:
            place = re.fullmatch(r"pattern, character (\d+): .+", str(error))
            assert place and 1 <= int(place[1]) <= len(text) + 1, (text, error)
            outcomes["refused"] += 1
    assert min(outcomes["ran"], outcomes["refused"]) > 100


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("{lemma:sell} >nsubj {} >obj {}", ["We sell boats"]),
        ("{lemma:sell} !>nsubj {}", ["Sold"]),
        ("{lemma:sell} ![!>obj {}]", ["sell", "Sold"]),
        ("{lemma:sell} ?>obj {}", ["sell boats", "Sold =1+1", "Sold boats"]),
        ("{$} >aux {} >punct {} | >det {}", ["do sell .", "el An\u0303o"]),
        ("{} >obj {}=a >obj ({} -- {}=a)", ["Sold =1+1 boats"]),
        ("({lemma:sell}\n>obj{tag:/NN.?/})>aux{}", ["do sell boats"]),
        ("{pos:/NN/}", []),
        ("{word:n't} . {UPOS:VERB}", ["n't sell"]),
        ("{word:Año}", ["An\u0303o"]),
        (r"{word:/\p{Lu}.o/}", ["An\u0303o"]),
        (r"{lemma:/(?i)AÑ\w/;ner:LOC}", ["An\u0303o"]),
        ("{ner!:O}", ["An\u0303o"]),
        ("{misc:{SpaceAfter:No};lemma:/(?!sell).*/}", ["boats"]),
        ("{word:/[a-z&&[^a-m]].*/}", ["n't", "sell"]),
        ("{word:/[^a-z&&[^d]]./}", ["We", "do", "de"]),
        ("{word:/[d[e-l]]{2}/}", ["de", "el"]),
        ("{word:/[[.=]1.1/}", ["=1+1"]),
        ("{morphofeatures:{__:Plur}}", ["boats", "boats"]),
        ("{lemma:sell;morphofeatures:{__!:Past}}", ["sell"]),
        ("{morphofeatures:{/Tense|Number/:/P.*t|Inf/}}", ["Sold"]),
        ("{lemma:/sell|we/;feats:{/V.*/:__}}", ["sell"]),
        ("[{upos:ADP}=w | {upos:DET}=w]", ["de", "el"]),
    ],
)
def test_patterns_mean_what_the_manual_says(trees, pattern, expected):
    assert forms(pattern, trees) == expected


@pytest.mark.parametrize(
    ("pattern", "character", "named"),
    [
        ("", 1, "ends where a word"),
        ("sell", 1, "'sell'"),
        ("{word:é} @ {}", 10, "alignment"),
        ("{} > {} :: uniq", 9, "uniq"),
        ("{} >=arc {}", 5, "named arc"),
        ("{} >obj~r {}", 8, "named relation"),
        ("{word:/a/#1%x}", 10, "variable group"),
        ("{#}", 2, "empty node"),
        ("(?i: {})", 1, "flags"),
        ("{colour:red}", 2, "'colour' is not a column"),
        ("{upos:NOUN|VERB}", 11, "regular expression"),
        ("{lemma:sell", 12, "'}'"),
        ("{} !>obj {}=o", 13, "under a negation"),
        ("{}=a > !{}=a", 12, "any word but"),
        ("{} .obj {}", 5, "takes no label"),
        ("{} 3,2>> {}", 4, "depth"),
        ("{word:/ab}", 7, "no closing"),
        ("{word:/[a[b]--c]/}", 13, "ambiguous"),
        ("{word:/a)/}", 9, "bad regular expression"),
        ("{word:/a{999999999}/}", 7, "repeats too much"),
        ("{word:/((a{99}){99}){99}/}", 7, "repeats too much"),
        ("{word:/a|(?R)/}", 10, "call of a group"),
        pytest.param("(" * 10_000, 52, "brackets", id="deep"),
        pytest.param("{}" + " > {}" * 1000, 754, "parts", id="long"),
    ],
)
def test_anything_else_is_refused_by_name_and_position(pattern, character, named):
    with pytest.raises(pydfs.InputError, match=f"^pattern, character {character}: .*{named}"):
        pydfs.search(pattern, [])


def test_matches_give_their_sentence_and_words(trees):
    sentences = list(pydfs.read_conllu(trees))
    first, second = pydfs.search("{lemma:sell}=v ?>nsubj {}=who", sentences)
    assert first.sentence is sentences[0] and first["who"] == sentences[0][0]
    assert second.names == {"v": sentences[2][0], "who": None} and "who" in second
    assert repr(first) == "<Match v='sell' who='We'>" and first != second
    with pytest.raises(KeyError):
        first["what"]


def test_search_is_lazy_and_takes_documents(english):
    docs = itertools.cycle([english("It rains. They sold the boat.")])
    assert next(pydfs.search(SOLD, docs))["what"].form == "boat"
    with pytest.raises(TypeError, match="not str"):
        next(pydfs.search(SOLD, "They sold the boat."))


@pytest.mark.parametrize(("head", "cause"), [("2", "cycle"), ("9", "HEAD is 9")])
def test_a_faulty_tree_is_named(tmp_path, head, cause):
    path = save(tmp_path / "bad.conllu", f"1 a _ _ _ _ 0 x _ _\n2 b _ _ _ _ {head} x _ _\n")
    with pytest.raises(pydfs.InputError, match=f"bad.conllu:2: .*{cause}"):
        forms("{} >> {}", path)
    assert re.search(f"bad.conllu:2: .*{cause}", str(run("search", "{}", path, status=1).stderr))


def test_a_missing_tree_is_not_taken_for_no_match(tmp_path):
    path = save(tmp_path / "words.conllu", "1 a _ _ _ _ _ _ _ _\n2 b _ _ _ _ _ _ _ _\n")
    assert forms("{} . {}", path) == ["a b"]
    with pytest.raises(pydfs.InputError, match=r"words\.conllu:1: .*parse it first"):
        forms("{} > {}", path)


def test_dead_ends_are_not_tried(tmp_path):
    assert forms("{}" + " .. {}" * 20 + " >obj {}", flat(tmp_path, ["a"] * 200)) == []


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("{} .. {} .. {} .. {} .. {}", "over 1000000 matches"),
        ("{}=a .. {} .. {} .. {} .. {} .. {} .. {}=a", "takes too long to try"),
        ("{word:/(a|aa)+(?=b)./}", "takes too long on 'aaa"),
        ("{word:/" + "(a*)" * 9 + r"\1\2\3\4(?=b)./}", "takes too long on 'aaa"),
        ("{word:/" + "(a|aa)" * 40 + "(?=b)./}", "takes too long on 'aaa"),
    ],
)
def test_endless_work_is_refused(tmp_path, pattern, cause):
    result = run("search", pattern, flat(tmp_path, ["a" * 90] * 200), "--threads", 2, status=1)
    assert cause in result.stderr.decode()


def test_each_match_is_a_line_in_context(trees):
    assert search(SOLD, trees).splitlines() == [
        "a\tv=sell what=boats\tWe don't [sell] [boats].",
        "c\tv=Sold what==1+1\t[Sold] [=1+1] boats",
        "c\tv=Sold what=boats\t[Sold] =1+1 [boats]",
    ]
    assert search("{lemma:/not|el/}", trees).splitlines() == [
        "a\t\tWe do[n't] sell boats.",
        f"{trees}:11\t\t[del] An\u0303o",
    ]


def test_a_long_context_is_cut_and_control_characters_are_not_shown(tmp_path):
    path = flat(tmp_path, [*"x" * 30, "a", *"x" * 50, "b\x1b\u2028b", *"x" * 30])
    near = "x " * 20
    assert search("{word:a} .. {word:/b.*/}", path).split("\t")[2] == (
        f"… {near}[a] {near}… {near}[b  b] {near}…\n"
    )


def test_counts_come_commonest_first(trees):
    assert search(SOLD, trees, "--count", "what.lemma") == "2\tboat\n1\t=1+1\n"
    both = ("--count", "what.Number", "--count", "v.form")
    assert search(SOLD, trees, *both) == "1\tPlur\tSold\n1\tPlur\tsell\n1\t_\tSold\n"
    assert search(SOLD, trees, "--count", "what.lemma", "--limit", 1) == "2\tboat\n"


def test_composed_and_decomposed_spellings_are_counted_together(tmp_path):
    path = flat(tmp_path, ["x", "x", "é", "e\u0301", "e\u0301"])
    assert search("{}=w", path, "--count", "w.form") == "3\té\n2\tx\n"


MARY = "Mary lives in Boston."


def test_a_pattern_about_entities_runs_the_recognizer(tmp_path, english):
    parsed = tmp_path / "parsed.conllu"
    parsed.write_text(english(MARY).to_conllu())
    for inputs in ([], [parsed]):
        assert "[Mary]" in search("{ner:PER}", *inputs, stdin=MARY.encode())
        assert "[Boston]" in search("{misc:{NE:B-LOC}}", *inputs, stdin=MARY.encode())
        counts = search("{upos:PROPN}=w", "--count", "w.ner", *inputs, stdin=MARY.encode())
        assert counts == "1\tLOC\n1\tPER\n"
    refused = run(
        "search", "{ner:PER}", "-m", DATA / "format-2.sparse.pydfs", stdin=b"Maria lacht.", status=2
    )
    assert b"needs named entities" in refused.stderr


def test_an_inputs_own_entities_are_kept(tmp_path, english):
    unmarked = english(MARY).to_conllu()
    marked = "1 Rex _ _ _ _ 0 root _ NE=B-DOG\n\n".replace(" ", "\t")
    (tmp_path / "gold.conllu").write_text(unmarked * 50 + marked)
    found = search("{ner!:O}=w", tmp_path / "gold.conllu", "--count", "w.ner")
    assert found == "1\tDOG\n"


def test_entities_that_were_not_looked_for_are_an_error(english, trees):
    document = english(MARY)
    sentences = [document.sentences[0], english.parse(MARY.split())]
    sentences += pickle.loads(pickle.dumps(sentences))
    sentences += pickle.loads(pickle.dumps(document))
    for sentence in sentences:
        with pytest.raises(pydfs.InputError, match="entities=True"):
            _ = sentence.entities
        with pytest.raises(pydfs.InputError, match="entities=True"):
            list(pydfs.search("{ner:PER}", sentence))
    assert pydfs.load(entities=True)("It rained.").sentences[0].entities == []
    assert [len(sentence.entities) for sentence in pydfs.read_conllu(trees)] == [0, 1, 0]


@pytest.mark.parametrize(
    ("pattern", "advice"),
    [
        ("{} >dobj {}", "character 5: .* label 'dobj'; did you mean 'obj'"),
        ("{} !<nsubjpass {}", "did you mean 'nsubj:pass'"),
        ("{deprel:advmd}", "did you mean 'advmod'"),
        ("{} >/dobj|pobj/ {}", "it gives acl, "),
        ("{pos:NOUN}", "did you mean {upos:NOUN}"),
        ("{upos:/VB.*/}", r"did you mean {xpos:/VB\.\*/}"),
        ("{upos:noun}", "did you mean 'NOUN'"),
        ("{Numbr:Sing}", "did you mean 'Number'"),
        ("{Tense:past}", "did you mean 'Past'"),
        ("{feats:Past}", "did you mean {Tense:Past}"),
        ("{feats:{__:Singular}}", "never gives such a feature"),
        ("{deps:__}", "does not predict"),
        ("{ner:PERSON}", "did you mean 'PER'"),
    ],
)
def test_a_value_that_the_model_never_gives_is_refused(pattern, advice):
    parser = pydfs.load(entities=True)
    for parsed in (parser(MARY), parser.parse(MARY.split())):
        with pytest.raises(pydfs.InputError, match=advice):
            list(pydfs.search(pattern, parsed))


@pytest.mark.parametrize("model", ["en", "de", "ko", DATA / "format-1.pydfs"])
def test_every_value_that_the_model_gives_is_accepted(model):
    document = pydfs.load(model)(EXAMPLE_TEXT.read_text("utf-8"))
    for word in itertools.chain.from_iterable(document):
        tests = [item.split("=") for item in word.feats.split("|")] if word.feats else []
        tests += [(name, getattr(word, name)) for name in ("upos", "xpos", "deprel")]
        pattern = ";".join(f"{name}:/{re.escape(value)}/" for name, value in tests if value)
        assert any(pydfs.search(f"{{{pattern}}}", document))


def test_only_what_the_model_supplies_is_checked(tmp_path, english):
    def status(pattern, text, *flags):
        path = save(tmp_path / "input", text)
        return subprocess.run(
            [sys.executable, "-m", "pydfs", "search", pattern, path, *flags], capture_output=True
        ).returncode

    parsed = "1 sold _ V _ _ 0 root _ _\n2 it _ N _ _ 1 dobj _ _\n\n"
    tagged = "1 sold _ V _ _ _ _ _ _\n2 it _ N _ _ _ _ _ _\n\n"
    assert search("{upos:V} >dobj {}", save(tmp_path / "old.conllu", parsed)).endswith("[it]\n")
    assert status("{} >pobj {}", parsed) == status("{upos:V}", tagged) == 0
    assert status("{} >dobj {}", tagged) == status("{upos:V}", parsed, "--retag") == 2
    refused = run("search", "{} >dobj {}", "-o", tmp_path / "out", stdin=b"Go.", status=2)
    assert b"did you mean 'obj'?" in refused.stderr and not (tmp_path / "out").exists()
    assert len(list(pydfs.search("{upos:V}", english.parse(["go"], upos=["V"])))) == 1
    assert not list(pydfs.search("{} >pobj {}", pydfs.read_conllu(tmp_path / "old.conllu")))


def test_the_other_outputs(trees):
    first, _, third = pydfs.read_conllu(trees)
    assert search(SOLD, trees, "--to", "conllu") == first.to_conllu() + third.to_conllu()
    records = map(json.loads, search(SOLD + " ?>aux {}=x", trees, "--to", "jsonl").splitlines())
    assert [
        (r["id"], r["match"]["id"], r["names"]["what"]["id"], not r["names"]["x"]) for r in records
    ] == [
        ("a", 4, 5, False),
        ("c", 1, 2, True),
        ("c", 1, 3, True),
    ]
    rows = csv.DictReader(io.StringIO(search(SOLD, trees, trees, "--to", "csv", "--limit", 4)))
    assert [(row["sent_id"], row["form"], row["what.form"]) for row in rows] == [
        ("a", "sell", "boats"),
        ("c", "Sold", "'=1+1"),
        ("c", "Sold", "boats"),
        ("a", "sell", "boats"),
    ]


def test_given_trees_are_left_alone_and_the_rest_are_parsed(tmp_path, english):
    odd = "1 They _ _ _ _ 0 root _ _\n2 sold _ _ _ _ 0 root _ _\n\n"
    bare = "1 They _ _ _ _ _ _ _ _\n2 sold _ _ _ _ _ _ _ _\n3 boats _ _ _ _ _ _ _ _\n\n"
    odd_text = odd.replace(" ", "\t")
    parsed = english.parse(["They", "sold", "boats"]).to_conllu()
    path = save(tmp_path / "mixed.conllu", odd + bare + odd)
    assert search("{}", path, "--to", "conllu") == odd_text + parsed + odd_text


def test_text_gives_the_matches_of_its_parse_on_any_threads(tmp_path):
    text = tmp_path / "text.txt"
    paragraphs = (f"{EXAMPLE_TEXT.read_text('utf-8')} We sold {n} boats." for n in range(1500))
    text.write_text("\n\n".join(paragraphs), "utf-8")
    run("parse", text, "-o", tmp_path / "parsed.conllu")
    pattern = r"{upos:/NOUN|VERB/}=a > {word:/\d+|[a-m].*/}=b"
    expected = search(pattern, tmp_path / "parsed.conllu", "--threads", 1)
    in_python = pydfs.search(pattern, pydfs.read_conllu(tmp_path / "parsed.conllu"))
    assert [line.split("\t")[1] for line in expected.splitlines()] == [
        f"a={match['a'].form} b={match['b'].form}" for match in in_python
    ]
    assert expected.count("\n") > 1500 and search(pattern, text, "--threads", 3) == expected
    search(pattern, text, "--threads", 3, "--limit", 1400, "-o", tmp_path / "first")
    assert (tmp_path / "first").read_text("utf-8").splitlines() == expected.splitlines()[:1400]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["{} @ {}"], "character 4"),
        ([SOLD, "--count", "who.lemma"], "it has v, what"),
        ([SOLD, "--count", "what.colour"], "'colour' is not a column"),
        ([SOLD, "--count", "what"], "NAME.COLUMN"),
        ([SOLD, "--count", "what.lemma", "--to", "csv"], "not allowed with"),
    ],
)
def test_bad_usage_is_refused_before_any_work(arguments, named):
    assert named in run("search", *arguments, status=2).stderr.decode()


def test_the_input_is_not_written_over(trees):
    before = trees.read_bytes()
    run("search", SOLD, trees, "--to", "conllu", "-o", trees, status=1)
    assert trees.read_bytes() == before


@pytest.mark.parametrize(
    ("flags", "line"),
    [((), "'=B2\ta==A1\t[=A1] sells"), (("--count", "a.form"), "1\t'=A1")],
)
def test_a_formula_stays_text_in_a_tsv_file(tmp_path, flags, line):
    rows = "1\t=A1\t_\tNOUN\t_\t_\t2\tobj\t_\t_\n2\tsells\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n"
    text = f"# sent_id = =B2\n{rows}".encode()
    run("search", "{upos:NOUN}=a", *flags, "-o", tmp_path / "out.tsv", stdin=text)
    assert (tmp_path / "out.tsv").read_text() == f"{line}\n"
