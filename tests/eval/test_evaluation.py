import random

import pytest
from helpers import invent_treebank, run, to_conllu
from official import assert_agrees_with_official

import pydfs

RELATIONS = ["obj", "obl", "obl:x", "det", "case", "punct"]


def random_annotation(text, rng):
    """Any tokens, sentences, multiword tokens, tags and trees over the text."""
    rows = []
    while text:
        tokens = []
        for _ in range(rng.choice([1, 2, 2, 3])):
            size = rng.choice([1, 1, 2])
            tokens += [text[:size]] * bool(text)
            text = text[size:]
        count = 0
        for token in tokens:
            forms = rng.choices("aAb", k=2) if rng.random() < 0.2 else [token]
            if len(forms) > 1:
                rows.append(f"{count + 1}-{count + 2}\t{token}" + "\t_" * 8)
            for form in forms:
                choices = (["x", "y", "_"], "NV", ["n", "_"], ["Case=A", "Case=A|Odd=1", "_"])
                head = rng.randint(1, count) if count else 0
                cells = [form, *map(rng.choice, choices), head, rng.choice(RELATIONS)]
                count += 1
                rows.append("\t".join(map(str, [count, *cells, "_", "_"])))
        rows.append("")
    return "\n".join(rows) + "\n"


def test_agrees_with_the_official_scorer_on_a_parse(tmp_path, test_file):
    run("parse", test_file, "-m", "en", "-o", tmp_path / "system")
    assert 5 < assert_agrees_with_official(test_file, tmp_path / "system")["LAS"] < 95


@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_the_official_scorer_when_tokens_differ(tmp_path, seed):
    rng = random.Random(seed)
    text = "".join(rng.choices("ab", k=2000))
    for name in ("gold", "system"):
        (tmp_path / name).write_text(random_annotation(text, rng))
    assert 20 < assert_agrees_with_official(tmp_path / "gold", tmp_path / "system")["Words"] < 90


def test_punctuation_and_breakdowns(tmp_path):
    words = [
        ("a", "NOUN", "_", "_"),
        ("b", "VERB", "_", "_"),
        ("c", "NOUN", "_", "_"),
        (".", "PUNCT", "_", "_"),
    ]
    trees = {
        "gold": [(2, "nsubj:pass"), (0, "root"), (2, "obj"), (2, "punct")],
        "system": [(2, "nsubj"), (0, "root"), (2, "nsubj"), (3, "punct")],
    }
    for name, arcs in trees.items():
        (tmp_path / name).write_text(
            to_conllu([[w + arc for w, arc in zip(words, arcs, strict=True)]])
        )
    files = (tmp_path / "gold", tmp_path / "system")
    scores = pydfs.evaluate(*files, by="relation")
    assert (scores.uas, scores.las) == (75, 50)
    assert scores.by["nsubj"] == pytest.approx(
        {"gold": 1, "system": 2, "precision": 50, "recall": 100, "f1": 200 / 3}
    )
    scores = pydfs.evaluate(*files, punct=False, by="length")
    assert (scores.uas, scores.by["1"]["recall"], list(scores.by)) == (100, 50, ["root", "1"])
    assert (
        "LAS         66.67" in run("eval", *files, "--no-punct", "--by", "length").stdout.decode()
    )


def test_another_text_is_refused(tmp_path, test_file):
    with pytest.raises(pydfs.InputError, match=r"other:1: the text differs"):
        pydfs.evaluate(test_file, invent_treebank(tmp_path / "other", 3, seed=9))
    with pytest.raises(pydfs.InputError, match=r"its end where .*test.conllu:\d+ has"):
        pydfs.evaluate(test_file, invent_treebank(tmp_path / "short", 3, seed=2))


@pytest.mark.parametrize("heads", [(0, 3, 2), (0, 2, 1), (2, 3, 1)])
def test_a_cycle_is_refused_on_either_side(tmp_path, heads):
    for name, column in (("tree", (0, 1, 2)), ("cycle", heads)):
        rows = (f"{n}\ta\t_\tX\t_\t_\t{head}\tdep\t_\t_\n" for n, head in enumerate(column, 1))
        (tmp_path / name).write_text("".join(rows))
    for sides in (("tree", "cycle"), ("cycle", "tree")):
        with pytest.raises(pydfs.InputError, match="cycle:1: the heads form a cycle through word"):
            pydfs.evaluate(*(tmp_path / side for side in sides))
