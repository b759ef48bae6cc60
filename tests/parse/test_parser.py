import concurrent.futures
import itertools
import multiprocessing
import pickle
import random
import subprocess
import sys

import pytest
from helpers import EXAMPLE, SELECTIONS, is_projective, is_tree, to_conllu

import pydfs

TAGS = ["NOUN", "VERB", "DET", "ADP", "ADJ", "PUNCT", "UNSEEN", None]


def word_salad(rng, count):
    return [rng.choice(["a", "pra", "noa", "日本", "_"]) for _ in range(count)], rng.choices(
        TAGS, k=count
    )


def test_parses_words_with_upos_alone(english):
    words = ["The", "cat", "sat", "on", "a", "mat", "."]
    sentence = english.parse(words, upos=["DET", "NOUN", "VERB", "ADP", "DET", "NOUN", "PUNCT"])
    assert sentence.heads == [2, 3, 0, 6, 6, 3, 3]
    assert sentence.deprels == ["det", "nsubj", "root", "case", "det", "obl", "punct"]
    assert sentence[1][:4] == (2, "cat", "cat", "NOUN")


@pytest.mark.parametrize("selection", SELECTIONS)
def test_the_harshest_pruning_still_leaves_a_tree(model_file, selection):
    parser = pydfs.load(model_file, selection=selection, max_loss=100)
    rng = random.Random(0)
    for count in [*range(1, 40), *range(1, 40), 150]:
        words, upos = word_salad(rng, count)
        sentence = parser.parse(words, upos=upos)
        assert is_tree(sentence.heads) and is_projective(sentence.heads)
        assert [label == "root" for label in sentence.deprels] == [h == 0 for h in sentence.heads]


def test_the_longest_sentence_gets_one_tree(english):
    words, upos = word_salad(random.Random(1), 100_000)
    assert is_tree(english.parse(words, upos=upos).heads)


def test_windows_of_a_long_sentence_join_into_one_sensible_tree(english):
    words = ["The", "old", "dog", "saw", "a", "bird", "in", "the", "garden", ";"]
    sentence = english.parse(words * 200)
    assert (
        is_tree(sentence.heads)
        and is_projective(sentence.heads)
        and sentence.deprels.count("root") == 1
    )
    assert all(word.head == word.id + 1 for word in sentence if word.form in ("old", "a", "the"))


@pytest.mark.parametrize("selection", SELECTIONS)
def test_a_tree_does_not_depend_on_batch_order_or_thread(model_file, test_file, selection):
    sentences = list(pydfs.read_conllu(test_file))
    parser = pydfs.load(model_file, selection=selection, max_loss=2, confidence=True)
    wanted = [parser.parse(sentence) for sentence in reversed(sentences)][::-1]
    for threads in (1, 3):
        assert list(parser.parse_all(sentences * 4, threads=threads)) == wanted * 4
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert list(pool.map(parser.parse, sentences)) == wanted


@pytest.mark.parametrize("threads", [1, 2])
def test_parse_all_is_lazy_and_yields_what_precedes_a_fault(english, threads):
    sentence = next(pydfs.read_conllu(EXAMPLE))
    endless = english.parse_all(itertools.repeat(sentence), threads=threads)
    assert next(endless) == english.parse(sentence)
    parsed = english.parse_all([sentence, "not one"], threads=threads)
    assert next(parsed) == english.parse(sentence)
    with pytest.raises(TypeError, match="takes Sentences"):
        next(parsed)


def test_pickles_with_its_settings_and_without_its_file(tmp_path, model_file, test_file):
    pydfs.load(model_file).save(tmp_path / "copy")
    parser = pydfs.load(tmp_path / "copy", selection="winners", confidence=True)
    pickled = pickle.dumps(parser)
    (tmp_path / "copy").unlink()
    sentence = parser.parse(next(pydfs.read_conllu(test_file)))
    assert pickle.loads(pickled).parse(sentence) == pickle.loads(pickle.dumps(sentence))


@pytest.mark.parametrize("selection", SELECTIONS)
def test_any_given_arcs_are_kept(tmp_path, model_file, selection):
    rng = random.Random(2)
    rows = []
    for count in [*range(1, 25)] * 8:
        order = rng.sample(range(1, count + 1), count)
        heads = {word: rng.choice(order[:at] or [0]) for at, word in enumerate(order)}
        share = rng.random()
        marks = [
            (heads[w], rng.choice(["mine", "_"])) if rng.random() < share else ("_", "_")
            for w in sorted(heads)
        ]
        rows.append([("w", rng.choice(TAGS[:-1]), "_", "_", *mark) for mark in marks])
    (tmp_path / "in").write_text(to_conllu(rows))
    given = list(pydfs.read_conllu(tmp_path / "in"))
    parser = pydfs.load(model_file, selection=selection, max_loss=5, keep_heads=True)
    for before, after in zip(given, parser.parse_all(given), strict=True):
        assert is_tree(after.heads) and None not in after.deprels
        for old, new in zip(before, after, strict=True):
            assert old.head in (None, new.head) and old.deprel in (None, new.deprel)


def test_given_arcs_that_fit_no_tree_are_refused_by_line(tmp_path):
    fine = [("a", "X", "_", "_", "_", "_")]
    cycle = [*fine, ("b", "X", "_", "_", 3, "_"), ("c", "X", "_", "_", 2, "_")]
    (tmp_path / "in").write_text(to_conllu([fine, cycle]))
    with pytest.raises(pydfs.InputError, match="in:4: a cycle"):
        list(pydfs.load(keep_heads=True).parse_all(pydfs.read_conllu(tmp_path / "in")))


def test_confidence_is_lower_where_the_grammar_is_noisy(model_file, test_file):
    parser = pydfs.load(model_file, confidence=True)
    parsed = list(parser.parse_all(pydfs.read_conllu(test_file)))
    words = [word for sentence in parsed for word in sentence]
    for labels, low, high in (({"det"}, 0.97, 1), ({"obl", "nmod"}, 0.7, 0.95)):
        values = [word.confidence for word in words if word.deprel in labels]
        assert low <= sum(values) / len(values) <= high
    assert parser.parse(parsed[0]) == parsed[0]  # replaced, not added again


@pytest.mark.parametrize(
    ("words", "options", "message"),
    [
        ([], {}, "from 1 to 100000 words"),
        (["a"] * 100_001, {}, "from 1 to 100000 words"),
        (["a", "b"], {"upos": ["X"]}, "upos has 1 values for 2 words"),
        (["a\tb"], {}, "tab or line break"),
        ([""], {}, "empty"),
        (["\ud800"], {}, "surrogate"),
    ],
)
def test_bad_words_are_refused(english, words, options, message):
    with pytest.raises(pydfs.InputError, match=message):
        english.parse(words, **options)


def test_bad_arguments_are_refused(english):
    with pytest.raises(TypeError, match="not one string"):
        english.parse("Dogs bark")
    with pytest.raises(ValueError, match="choose dynamic"):
        pydfs.load(selection="fast")
    with pytest.raises(ValueError, match="max_loss"):
        pydfs.load(max_loss=float("nan"))
    with pytest.raises(ValueError, match="threads"):
        english.parse_all([], threads=0)


def test_parsing_imports_no_other_package(tmp_path):
    code = f"""
import sys, pydfs.cli
assert pydfs.cli.main(["parse", {str(EXAMPLE)!r}, "-o", "out"]) == 0
assert not {{"numpy", "scipy", "sklearn", "tqdm", "matplotlib", "torch"}} & set(sys.modules)"""
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=False).returncode == 0


def test_a_parser_reaches_a_spawned_process_without_its_file(tmp_path, model_file):
    pydfs.load(model_file).save(tmp_path / "copy")
    parser = pydfs.load(tmp_path / "copy")
    (tmp_path / "copy").unlink()
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        (document,) = pool.map(parser, ["dea noa vea nob pua"])
    assert document.sentences[0].words == parser(document.text).sentences[0].words


def test_arrays_hold_what_the_words_do(english):
    documents = list(english.pipe(["Dogs don't purr. Cats do.", "", "Café!"]))
    sentences = [sentence for document in documents for sentence in document]
    arrays = pydfs.to_arrays(documents)
    columns = (arrays.heads, arrays.deprels, arrays.upos, arrays.xpos)
    assert list(zip(*columns, strict=True)) == [
        (w.head, w.deprel, w.upos, w.xpos) for s in sentences for w in s
    ]
    assert arrays.starts.tolist() == [0, 5, 8, 10]
    assert set(pydfs.to_arrays(pydfs.read_conllu(EXAMPLE)).heads) == {-1}
    assert pydfs.to_arrays([]).starts.tolist() == [0]


def test_a_korean_possessor_is_a_nominal_modifier():
    """The treebank has det:poss for it, which Universal Dependencies forbids on a noun."""
    text = "태양의 빛이 지구의 표면을 데운다. 작가의 친구가 영화의 결말을 바꿨다."
    words = [word for sentence in pydfs.load("ko")(text) for word in sentence]
    assert [word.deprel for word in words if word.form.endswith("의")] == ["nmod"] * 4
