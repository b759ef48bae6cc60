import functools
import itertools
import json
import random
import shutil

import numpy as np
import pytest
from helpers import invent_treebank, is_projective, is_tree, run, to_conllu, tokens_of

import pydfs
from pydfs._methods.neural.arc_hybrid import Configurations
from pydfs.cli import main

pytestmark = pytest.mark.neural


def neural(*arguments):
    return main(["neural", *map(str, arguments), "--device", "cpu", "--threads", "1"])


def parse(model, path, *flags):
    assert neural("parse", "-m", model, path, "-o", model / "out.conllu", *flags) == 0
    return list(pydfs.read_conllu(model / "out.conllu"))


@pytest.fixture(scope="module")
def teacher(folder, train_file):
    assert neural("train", train_file, "-o", folder / "teacher", "--passes", 10) == 0
    return folder / "teacher"


@pytest.mark.parametrize("kind", ["graph", "transition"])
def test_each_bilstm_parser_learns(tmp_path, train_file, test_file, kind):
    assert (
        neural(
            "train", train_file, "--dev", test_file, "-o", tmp_path, "--kind", kind, "--passes", 6
        )
        == 0
    )
    parsed = parse(tmp_path, test_file)
    assert pydfs.evaluate(test_file, parsed).las > 92
    assert all(
        is_tree(s.heads) and is_projective(s.heads) and s.deprels.count("root") == 1 for s in parsed
    )


def test_the_biaffine_parser_learns_trees_and_tags(tmp_path, teacher, test_file):
    untagged = invent_treebank(tmp_path / "bare", 200, 2, change=lambda w: (w[0], *"_____"))
    parsed = parse(teacher, untagged)
    scores = pydfs.evaluate(test_file, parsed)
    assert scores.las > 92 and min(scores.upos, scores.xpos, scores.feats) > 97
    mistagged = invent_treebank(tmp_path / "odd", 200, 2, change=lambda w: (w[0], "ODD", *"____"))
    assert {word.upos for sentence in parse(teacher, mistagged) for word in sentence} == {"ODD"}
    assert parse(teacher, mistagged, "--retag") == parsed


def test_a_pretrained_encoder_learns_beyond_its_window(
    tmp_path, tiny_encoder, train_file, test_file
):
    shutil.copytree(tiny_encoder, tmp_path / "encoder")
    assert (
        neural(
            "train",
            train_file,
            "-o",
            tmp_path / "model",
            "--encoder",
            tmp_path / "encoder",
            "--passes",
            6,
        )
        == 0
    )
    shutil.rmtree(tmp_path / "encoder")  # The model must not need it.
    assert pydfs.evaluate(test_file, parse(tmp_path / "model", test_file)).las > 85
    odd = [(form, *"_____") for form in ["noa", "\u00ad", "x" * 900] * 200]
    (tmp_path / "long").write_text("# only a comment\n\n" + to_conllu([odd]), "utf-8")
    comment, sentence = parse(tmp_path / "model", tmp_path / "long")
    assert comment.to_conllu() == "# only a comment\n\n" and is_tree(sentence.heads)
    assert {path.suffix for path in (tmp_path / "model").rglob("*.*")} <= {
        ".json",
        ".safetensors",
        ".txt",
        ".conllu",
    }


def test_windows_give_every_subword_one_place():
    from pydfs._teacher.subwords import windows

    for subwords, size in itertools.product(range(1, 60), (4, 7, 12)):
        starts, owners = windows(subwords, size, range(subwords))
        assert len(owners) == subwords and starts[-1] == max(subwords - size, 0)
        for subword, owner in enumerate(owners):
            before, after = subword - starts[owner], starts[owner] + size - 1 - subword
            assert before >= min(subword, size // 4) and after >= min(
                subwords - 1 - subword, size // 4
            )


def test_a_stopped_run_resumes_to_the_same_weights(tmp_path, test_file, monkeypatch, capsys):
    from pydfs._train import loop

    command = ("train", test_file, "--dev", test_file, "--kind", "transition", "--passes", 2, "-o")
    assert neural(*command, tmp_path / "whole") == 0
    learn, calls = loop._step, itertools.count(1)

    def interrupted(*arguments):
        if next(calls) == 10:
            raise KeyboardInterrupt
        learn(*arguments)

    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", -1)
    monkeypatch.setattr(loop, "_step", interrupted)
    assert neural(*command, tmp_path / "cut") == 130 and neural(*command, tmp_path / "cut") == 0
    whole, cut = (
        (tmp_path / name / "weights.safetensors").read_bytes() for name in ("whole", "cut")
    )
    assert whole == cut and next(calls) < 20
    assert neural(*command, tmp_path / "cut", "--seed", 1) == 1
    assert "other data or settings" in capsys.readouterr().err


def test_the_oracle_agrees_with_exhaustive_search():
    def after(moves, words):
        state = Configurations([words])
        for move in moves:
            state.apply(np.array([move]), np.array([0]))
        return state

    rng = random.Random(0)
    for words in (1, 2, 3, 4, 4, 5):
        trees = [
            h
            for h in itertools.product(range(words + 1), repeat=words)
            if is_tree(h) and is_projective(h)
        ]
        tree = rng.choice(trees)

        @functools.cache
        def most_right(moves, words=words, tree=tree):
            state, heads = after(moves, words), np.array([[-100, *tree]])
            legal = np.flatnonzero(state.legal()[0])
            if not len(legal):
                assert is_tree(state.heads[0, 1:].tolist())
                return int((state.heads == heads).sum())
            best = {move: most_right((*moves, move)) for move in legal}
            # The one arc to the root aside, a move's cost is what it takes from the best tree.
            assert all(
                abs(max(best.values()) - best[m] - state.costs(heads)[0, m]) <= 1 for m in legal
            )
            if max(best.values()) == words:
                assert all((best[m] == words) == (state.costs(heads)[0, m] == 0) for m in legal)
            return max(best.values())

        assert most_right(()) == words


def test_compiling_passes_the_teachers_knowledge_on_and_caches_its_labels(
    tmp_path, teacher, test_file, monkeypatch
):
    from pydfs._teacher import inference

    gold = invent_treebank(tmp_path / "gold", 12, 5)
    raw = pydfs.read_conllu(invent_treebank(tmp_path / "raw", 900, 3))
    (tmp_path / "raw.txt").write_text("\n\n".join(" ".join(tokens_of(s)) for s in raw))
    model = tmp_path / "model"
    command = [
        "compile",
        gold,
        "--teacher",
        teacher,
        "--raw-text",
        tmp_path / "raw.txt",
        "-o",
        model,
        "--words",
        9000,
        "--passes",
        8,
    ]
    assert main(list(map(str, command))) == 0
    pydfs.train(gold).save(tmp_path / "alone")
    before, after = (
        pydfs.evaluate(
            test_file, pydfs.load(path, retag=True).parse_all(pydfs.read_conllu(test_file))
        ).las
        for path in (tmp_path / "alone", model)
    )
    assert after > max(before + 2, 92)
    # A few of them are held out.
    assert 8500 <= json.loads(run("info", model, "--json").stdout)["model_labelled_words"] < 9080
    first = model.read_bytes()
    monkeypatch.delattr(inference, "parse")
    assert main(list(map(str, command))) == 0 and model.read_bytes() == first


def test_a_teacher_that_reads_tags_compiles_into_a_sparse_model(tmp_path, test_file, raw_file):
    assert neural("train", test_file, "-o", tmp_path / "t", "--kind", "graph", "--passes", 6) == 0
    gold, model = invent_treebank(tmp_path / "gold", 40, 5), tmp_path / "model"
    flags = ("--teacher", tmp_path / "t", "--raw-text", raw_file, "--words", 2000)
    assert main(list(map(str, ("compile", gold, *flags, "--scorer", "sparse", "-o", model)))) == 0
    labelled = pydfs.read_conllu(tmp_path / "model.labels/model-labelled.conllu.xz")
    assert all(word.upos and word.deprel for sentence in labelled for word in sentence)
    info = pydfs.load(model).info()
    assert info["scorer"] == "sparse" and 2000 <= info["model_labelled_words"] < 2080


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.json", b"[]", "damaged"),
        ("model.json", b'{"format_version": 99}', "upgrade pydfs"),
        ("weights.safetensors", b"\x80\x04pickle", "damaged weights"),
    ],
)
def test_a_bad_model_is_named(tmp_path, teacher, test_file, capsys, name, content, message):
    shutil.copytree(teacher, tmp_path / "model")
    (tmp_path / "model" / name).write_bytes(content)
    assert neural("parse", "-m", tmp_path / "model", test_file) == 1
    assert message in capsys.readouterr().err


def test_bad_usage_is_plain(tmp_path, test_file):
    train = ("neural", "train", test_file, "-o", tmp_path / "model")
    assert (
        b"only --kind biaffine" in run(*train, "--kind", "graph", "--encoder", "x", status=2).stderr
    )
    parse = ("neural", "parse", test_file, "-m", tmp_path, "-o", tmp_path / "out.csv")
    assert b"cannot write csv" in run(*parse, status=2).stderr
    assert b"no device" in run(*train, "--device", "abacus", status=1).stderr
    assert b"cannot load the encoder" in run(*train, "--encoder", tmp_path, status=1).stderr
