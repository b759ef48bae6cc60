"""What a treebank's builders use: `audit`, confidences, and `eval -m`."""

import json
import random

import pytest
from helpers import EXAMPLE, is_tree, run

import pydfs
from pydfs._base.sentence import with_words


def with_wrong_heads(sentences, share, rng):
    """The sentences, still trees, and the places of the words whose heads changed."""
    changed, result = set(), []
    for number, sentence in enumerate(sentences):
        heads = list(sentence.heads)
        for at in range(len(heads)):
            if len(heads) > 2 and heads[at] and rng.random() < share:
                tries = ([*heads[:at], head, *heads[at + 1 :]] for head in range(1, len(heads) + 1))
                if others := [one for one in tries if one != heads and is_tree(one)]:
                    heads = rng.choice(others)
                    changed.add((number, at + 1))
        words = (w._replace(head=head) for w, head in zip(sentence, heads, strict=True))
        result.append(with_words(sentence, words))
    return result, changed


def found_among_first(path, gold, limit, *flags):
    sentences, changed = with_wrong_heads(list(pydfs.read_conllu(gold)), 0.02, random.Random(0))
    path.write_text("".join(sentence.to_conllu() for sentence in sentences), "utf-8")
    lines = path.read_text("utf-8").split("\n")
    disputes = json.loads(run("audit", path, "--json", "--limit", limit, *flags).stdout)
    assert len(disputes) == limit
    assert all(lines[d["line"] - 1].startswith(f"{d['id']}\t{d['form']}\t") for d in disputes)
    return sum((lines[: d["line"]].count(""), d["id"]) in changed for d in disputes)


def test_audit_puts_changed_heads_first(tmp_path, test_file, model_file):
    assert found_among_first(tmp_path / "noisy", test_file, 20, "-m", model_file) >= 18


@pytest.mark.treebank
def test_audit_finds_changed_heads_in_english(tmp_path, treebanks):
    found = found_among_first(tmp_path / "noisy", treebanks / "en_ewt/dev.conllu.gz", 100)
    print(f"{found} of the first 100 were changed")
    assert found >= 80


def test_audit_disputes_a_wrong_tag_and_label(tmp_path, english):
    rows = english("The old dog ate the bone.").to_conllu()
    (tmp_path / "t").write_text(rows.replace("\tADJ\t", "\tAUX\t").replace("\tobj\t", "\tcc\t"))
    disputes = json.loads(run("audit", tmp_path / "t", "--json").stdout)
    found = {(d["form"], d["column"], d["model"]) for d in disputes}
    assert found >= {("old", "upos", "ADJ"), ("bone", "deprel", "obj")}


def test_labels_and_predicted_tags_have_confidences():
    parser = pydfs.load(confidence=True)
    clear, unclear = parser.parse(["The", "dog", "barked", "."]), parser.parse(["zorb", "blick"])
    assert min(min(word.label_confidence, word.tag_confidence) for word in clear) > 0.9
    assert min(word.tag_confidence for word in unclear) < 0.9
    assert parser.parse(["Dogs", "bark"], upos=["NOUN", "VERB"])[0].tag_confidence is None


def test_eval_with_a_model_equals_parsing_and_then_scoring(tmp_path):
    found = json.loads(run("eval", EXAMPLE, "-m", "en", "--json").stdout)
    assert list(found) == ["gold_tags", "gold_tokens", "raw_text"]
    for name, flags in (("gold_tags", ()), ("gold_tokens", ("--retag",))):
        run("parse", EXAMPLE, *flags, "-o", tmp_path / name)
        assert json.loads(run("eval", EXAMPLE, tmp_path / name, "--json").stdout) == found[name]
