import json
import re

import pytest
from helpers import SELECTIONS, invent_treebank, is_projective, is_tree, run, to_conllu

import pydfs
from pydfs._models.templates import load_groups, of_kind
from pydfs._train.sparse.ranking import cut_into_groups
from pydfs._train.treebank import read_treebank

SMALL_TEMPLATES = "[arcs]\nhead.upos mod.upos distance\n[arcs]\nhead.upos mod.marker_before\n"


def score(parser, gold):
    return pydfs.evaluate(gold, parser.parse_all(pydfs.read_conllu(gold)))


def word(head, deprel="dep"):
    return ("w", "X", "_", "_", head, deprel)


@pytest.mark.parametrize("selection", SELECTIONS)
def test_learns_the_grammar_and_keeps_within_the_loss(model_file, test_file, selection):
    full = score(pydfs.load(model_file, selection="none"), test_file)
    pruned = score(pydfs.load(model_file, selection=selection, max_loss=0.5), test_file)
    assert pruned.las > 95 and full.uas - pruned.uas <= 0.5


def test_more_loss_buys_fewer_features(tmp_path, model_file, test_file):
    def cost(*flags):
        run("parse", "-m", model_file, test_file, "--stats", tmp_path / "stats", *flags)
        return json.loads((tmp_path / "stats").read_text())["feature_cost"]

    assert cost("--selection", "none") == cost("--max-loss", 0) == 1
    assert cost("--max-loss", 20) < cost("--max-loss", 0.3) < 0.4
    assert cost("--selection", "winners", "--max-loss", 1) < 0.6


def test_the_seed_alone_decides_the_model(train_file):
    first, again, other = (
        pydfs.train(train_file, seed=seed, threads=threads)._archive
        for seed, threads in [(5, 1), (5, 3), (6, 1)]
    )
    assert first.to_bytes() == again.to_bytes()
    assert (first.array("weights.arcs.0") != other.array("weights.arcs.0")).any()


def test_held_out_sentences_are_never_learned(train_file, test_file):
    splits = read_treebank([train_file], test_file, True, None).splits()
    assert all(not set(split.train) & set(split.held_out) for split in splits)
    assert sorted(n for split in splits for n in split.held_out) == list(range(700))


@pytest.mark.parametrize("order", [1, 2])
def test_crossing_arcs_are_chosen_when_they_pay(tmp_path, order):
    train = invent_treebank(tmp_path / "train", 400, 1, crossing=0.6)
    test = invent_treebank(tmp_path / "test", 100, 2, crossing=0.6)
    parser = pydfs.train(train, order=order)
    parsed = list(parser.parse_all(pydfs.read_conllu(test)))
    assert parser.info()["trees"] == "non-projective"
    assert all(is_tree(s.heads) for s in parsed) and not all(is_projective(s.heads) for s in parsed)
    assert pydfs.evaluate(test, parsed, by="relation").by["acl"]["f1"] > 95


@pytest.mark.parametrize(
    ("change", "floor"),
    [
        (lambda w: (w[0], w[1], "_", "_", *w[4:]), 94),
        (lambda w: (w[0], "_", w[1], "_", *w[4:]), 94),
        (lambda w: (w[0], "_", "_", "_", *w[4:]), 80),
        (lambda w: (w[0], w[0], "_", "_", *w[4:]), 80),
    ],
    ids=["upos only", "xpos only", "no tags", "many tags"],
)
def test_any_columns_will_do(tmp_path, change, floor):
    parser = pydfs.train(invent_treebank(tmp_path / "train", 400, 1, change=change))
    assert score(parser, invent_treebank(tmp_path / "test", 100, 2, change=change)).las > floor


def test_tags_stay_apart_when_xpos_repeats_upos(tmp_path):
    def change(w):
        return ("w", w[1], w[1], "_", *w[4:])

    parser = pydfs.train(invent_treebank(tmp_path / "train", 200, 1, change=change))
    gold = invent_treebank(tmp_path / "test", 100, 2, change=change)
    by = pydfs.evaluate(gold, parser.parse_all(pydfs.read_conllu(gold)), by="relation").by
    assert min(by[label]["f1"] for label in ("det", "amod", "nsubj")) == 100


def test_hundreds_of_labels(tmp_path):
    rows = [
        [("v", "V", "_", "_", 0, "TOP"), (chr(0x4E00 + n), "N", "_", "_", 1, f"L{n}")]
        for n in range(400)
    ]
    (tmp_path / "train").write_text(to_conllu(rows * 5), "utf-8")
    parser = pydfs.train(tmp_path / "train")
    assert len(parser.info()["labels"]) == 401 and score(parser, tmp_path / "train").las > 99


def test_gaps_in_the_annotation_teach_nothing(tmp_path, test_file, caplog):
    def erase(w):
        return (
            (*w[:4], "_", "_") if w[0][-1] in "acegik" else (*w[:5], "_") if w[0][-1] == "m" else w
        )

    parser = pydfs.train(invent_treebank(tmp_path / "train", 500, 1, change=erase), order=2)
    assert "partly annotated" in caplog.text and "_" not in parser.info()["labels"]
    assert score(parser, test_file).las > 93


@pytest.mark.parametrize("rows", [[word(0, "_")], [word(2, "_"), word(0, "_")]])
def test_one_unlabelled_sentence_is_enough(tmp_path, rows):
    (tmp_path / "train").write_text(to_conllu([rows]))
    sentence = pydfs.train(tmp_path / "train", order=2, rank=True).parse(["a", "b", "c"])
    assert is_tree(sentence.heads) and sorted(sentence.deprels) == ["dep", "dep", "root"]


def test_every_error_is_listed_before_any_work(tmp_path):
    bad = [[word(0), word(3), word(2)], [word(0), word(0)], [word(9)], [word(0), word(2)]]
    (tmp_path / "bad").write_text(to_conllu(bad))
    result = run("train", tmp_path / "bad", "-o", tmp_path / "model", status=1)
    found = re.findall(r"bad:(\d+): (a cycle|a second root|HEAD is 9)", result.stderr.decode())
    assert found == [
        ("2", "a cycle"),
        ("6", "a second root"),
        ("8", "HEAD is 9"),
        ("11", "a cycle"),
    ]
    assert [path.name for path in tmp_path.iterdir()] == ["bad"]


def test_several_roots_need_the_flag_unless_they_are_stray(tmp_path, caplog):
    (tmp_path / "train").write_text(to_conllu([[word(0), word(0)]] * 40))
    assert pydfs.train(tmp_path / "train", multiple_roots=True).parse(
        ["w", "w"], upos=["X", "X"]
    ).heads == [0, 0]
    (tmp_path / "train").write_text(to_conllu([[word(0), word(0)], *[[word(0), word(1)]] * 1000]))
    assert pydfs.train(tmp_path / "train").info()["single_root"]
    assert "train:2: a second root" in caplog.text


def test_a_file_without_heads_is_refused(tmp_path, train_file):
    (tmp_path / "bare").write_text("# note\n" + to_conllu([[word("_", "_")]]))
    for files, dev in ((tmp_path / "bare", None), (train_file, tmp_path / "bare")):
        with pytest.raises(pydfs.InputError, match="bare:2: no word has a HEAD"):
            pydfs.train(files, dev=dev)


def test_own_templates_are_stored_and_can_be_printed_again(tmp_path, train_file, test_file):
    (tmp_path / "own").write_bytes(
        ("# mine\n" + SMALL_TEMPLATES).replace("\n", "\r\n").encode("utf-16")
    )
    run("train", train_file, "--templates", tmp_path / "own", "-o", tmp_path / "model")
    printed = run("info", tmp_path / "model", "--templates").stdout.decode()
    assert printed.replace("\n\n", "\n").startswith(SMALL_TEMPLATES + "[labels]")
    assert score(pydfs.load(tmp_path / "model"), test_file).las > 85


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("head.form\n", "1: a template before any group"),
        ("[arcs]\nhead.colour\n", "2: unknown atom 'head.colour'"),
        ("[arcs]\nhead[+4].form\n", "2: the offset"),
        ("[arcs]\nmod.marker\n", "2: the first [arcs] group has no tree"),
        ("[arcs]\nsibling.form\n", "2: only a [siblings] group"),
        ("[arcs]\nmod.form mod.form\n", "2: 'mod.form' is repeated"),
        ("[arcs]\n[arcs]\ndistance\n", "1: the group has no templates"),
        ("[trees]\n", "1: unknown group"),
        ("", "1: there are no templates"),
        ("[tags]\nmod.form\n", "2: unknown atom"),
        ("[boundaries]\nword.upos\n", "2: unknown atom"),
        ("[arcs]\nword.form\n", "2: unknown atom"),
    ],
)
def test_template_errors_name_their_line(tmp_path, train_file, text, message):
    (tmp_path / "own").write_text(text)
    with pytest.raises(pydfs.InputError, match=re.escape(f"own:{message}")):
        pydfs.train(train_file, templates=tmp_path / "own")


def test_the_mst_set_is_of_the_papers_size_and_kind():
    groups = load_groups("mst", 2)
    arcs, siblings = (
        {t for g in of_kind(groups, k) for t in g.templates} for k in ("arcs", "siblings")
    )
    assert (len(arcs), len(siblings)) == (268, 112)
    assert any("between.tags" in t for t in arcs) and not any(g.reads_tree for g in groups)


def test_ranking_moves_the_useful_templates_first(tmp_path, train_file):
    useless = [
        f"mod[{n:+}].{atom}" for n in (-2, -1, 1, 2) for atom in ("form", "upos", "tag", "shape")
    ]
    useful, tree = "head.upos mod.upos distance", "head.upos mod.marker"
    (tmp_path / "own").write_text("\n".join(["[arcs]", *useless, "[arcs]", tree, useful]))
    info = pydfs.train(train_file, templates=tmp_path / "own", rank=True).info()
    groups = [group["templates"] for group in info["groups"] if group["kind"] == "arcs"]
    assert groups[0][0] == useful and groups[2][0] == tree
    assert sorted(t for group in groups for t in group) == sorted([*useless, useful, tree])


def test_groups_share_the_gain_equally():
    steady = [(str(n), float(n)) for n in range(48)]
    assert [len(g.templates) for g in cut_into_groups(steady, 3, 100)] == [24, 16, 8]
    early = [(str(n), float(min(n, 15))) for n in range(100)]
    assert [len(g.templates) for g in cut_into_groups(early, 3, 8)] == [8, 8, 24, 48, 12]
