"""Building the teacher of many languages, refining with it, and adapting it in `compile`."""

import itertools
import json
import logging
import re
import shutil

import numpy as np
import pytest
from helpers import EXAMPLE, EXAMPLE_TEXT, ROOT, invent_treebank, is_tree, tokens_of
from tiny_teacher import HAN_WORDS, other_convention, write_han

import pydfs
from pydfs._models.languages import language_codes, load_language, read_recipe
from pydfs._teacher import shipped
from pydfs.cli import main

pytestmark = pytest.mark.neural


def open_network(path):
    import torch

    from pydfs._teacher.folder import load_adapted

    return load_adapted(path, torch.device("cpu"))


def parse(network, path):
    from pydfs._teacher.inference import parse

    return list(parse(network, pydfs.read_conllu(path), retag=True))


def test_the_recipe_keeps_to_free_treebanks_and_each_languages_reference():
    from language_build.teacher_data import RECIPE, TeacherRecipe

    recipe = read_recipe(RECIPE, TeacherRecipe)
    assert (
        len({name.partition("_")[0] for name in recipe.references}) == len(recipe.references) == 33
    )
    assert {load_language(code).data.treebank for code in language_codes()} <= set(
        recipe.references
    )
    assert "en_atis" not in recipe.budgets
    assert not re.search(r"-NC|\bGPL", " ".join(one.licence for one in recipe.all_credits()))


def test_no_test_sentence_of_a_language_is_learned_from_any_of_its_treebanks(
    teacher_build, tmp_path
):
    from language_build.teacher_data import TeacherRecipe, read_shares

    data = shutil.copytree(teacher_build / "data", tmp_path / "data")
    recipe = read_recipe(data / "recipe.toml", TeacherRecipe)
    before = dict(read_shares(data, recipe))
    shutil.copy(data / "ud/xx_plain/train.conllu", data / "ud/xx_other/test.conllu")
    after = dict(read_shares(data, recipe))
    assert len(before["xx_plain"].train) >= 300 and len(after["xx_plain"].train) <= 20


def test_a_budget_repeats_no_sentence_before_all_are_drawn():
    from pydfs._train.joint import draw_words

    lengths, rng = np.arange(1, 21), np.random.default_rng(0)
    for words in (1, 100, 210, 500):
        drawn = draw_words(lengths, words, rng)
        assert words <= lengths[drawn].sum() < words + 20
        assert np.ptp(np.bincount(drawn, minlength=20)) <= 1


def test_each_treebank_gets_its_own_conventions(teacher_build):
    network, data = open_network(teacher_build / "teacher"), teacher_build / "data/ud"
    for name, other in itertools.permutations(["xx_plain", "xx_other"]):
        network.use(name)
        right, wrong = (
            pydfs.evaluate(path, parse(network, path))
            for path in (data / name / "test.conllu", data / other / "test.conllu")
        )
        assert right.las > 85 and right.upos > 97
        assert wrong.las < right.las - 4 and wrong.upos < right.upos - 10


def test_entities_carry_over_to_a_treebank_without_any(teacher_build):
    network = open_network(teacher_build / "teacher")
    network.use("xx_other")
    words = list(itertools.chain(*parse(network, teacher_build / "data/ud/xx_other/test.conllu")))
    assert np.mean([(w.misc == "NE=B-LOC") == (w.upos == "NOUN") for w in words]) > 0.95


def test_the_export_is_small_and_as_accurate(teacher_build):
    test = teacher_build / "data/ud/xx_plain/test.conllu"
    folders = [teacher_build / name for name in ("teacher", "work")]
    rounded, exact = (pydfs.evaluate(test, parse(open_network(one), test)).las for one in folders)
    small, large = ((one / "weights.safetensors").stat().st_size for one in folders)
    assert abs(rounded - exact) < 1 and 3.5 * small < large
    credits = json.loads((folders[0] / "credits.json").read_text("utf-8"))["credits"]
    assert "UD Invented-Other 1" in [one["source"] for one in credits]


def test_scores_agree_with_labelling(shipped_teacher, teacher_build):
    teacher, network = shipped.load(), open_network(shipped_teacher)
    network.use("xx_other")
    vocabulary, same = teacher.vocabularies["xx_other"], []
    for sentence in parse(network, teacher_build / "data/ud/xx_other/test.conllu"):
        scores = teacher.score([word.form for word in sentence], "xx_other")
        rows = scores.arcs, scores.labels(sentence.heads), scores.tags, scores.entities
        assert all(np.exp(row).sum(1) == pytest.approx(1, abs=1e-4) for row in rows)
        for word, *best in zip(sentence, *(row.argmax(1) for row in rows), strict=True):
            found = best[0], vocabulary.labels[best[1]], vocabulary.tags[best[2]][0], best[3] > 0
            same.append(found == (word.head, word.deprel, word.upos, word.misc is not None))
    assert np.mean(same) > 0.97


def test_refining_gives_the_same_bytes_in_any_batches(shipped_teacher):
    paragraphs = [*EXAMPLE_TEXT.read_text("utf-8").split("\n\n"), "and a dog " * 30] * 2
    parser = pydfs.load(refine="all", confidence=True, entities=True)

    def rows(documents):
        return [[(*word[:9], word.confidence) for word in s] for d in documents for s in d]

    alone = rows(map(parser, paragraphs))
    assert rows(parser.pipe(paragraphs, threads=3)) == alone
    assert rows([parser("\n\n".join(paragraphs))]) == alone
    assert rows(map(pydfs.load(confidence=True), paragraphs)) != alone
    assert all(is_tree([row[6] for row in sentence]) for sentence in alone)
    with pytest.raises(pydfs.ModelError, match="has not learned sv_talbanken"):
        pydfs.load("sv", refine="all")


def test_a_missing_teacher_is_explained(tmp_path, test_file, monkeypatch, capsys):
    flags = ("--raw-text", EXAMPLE_TEXT, "-o", tmp_path / "model")
    for command in (("parse", EXAMPLE, "--refine", "all"), ("compile", test_file, *flags)):
        monkeypatch.setenv("PYDFS_TEACHER", str(tmp_path))
        assert main(list(map(str, command))) == 1
        assert "PYDFS_TEACHER must name a folder from tools/" in capsys.readouterr().err
    monkeypatch.delenv("PYDFS_TEACHER", raising=False)
    monkeypatch.setattr(shipped, "FOLDER", tmp_path)
    with pytest.raises(pydfs.ModelError, match="build one with tools/build_teacher"):
        shipped.load()


def test_the_encoder_comes_from_a_folder_and_must_be_the_right_one(
    shipped_teacher, tiny_encoder, tmp_path, monkeypatch
):
    from safetensors.torch import load_file, save_file

    from pydfs._teacher.pretrained import ENCODER

    teacher = shutil.copytree(shipped_teacher, tmp_path / "teacher")
    description = json.loads((teacher / "model.json").read_bytes())
    description["recipe"]["encoder"] = ENCODER
    (teacher / "model.json").write_text(json.dumps(description))
    encoder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    monkeypatch.setenv("PYDFS_ENCODER", str(encoder))
    assert open_network(teacher).treebank == "xx_plain"

    weights = load_file(tiny_encoder / "model.safetensors")
    weights["encoder.layer.1.output.dense.weight"] *= 1.01
    save_file(weights, encoder / "model.safetensors", {"format": "pt"})
    with pytest.raises(pydfs.ModelError, match=f"encoder: not the weights of {ENCODER}"):
        open_network(teacher)
    (encoder / "vocab.txt").unlink()
    with pytest.raises(pydfs.ModelError, match=r"cannot load the encoder.*set PYDFS_ENCODER"):
        open_network(teacher)


def test_the_segmenter_cuts_anew_only_for_a_treebank_that_it_fits(shipped_teacher, tmp_path):
    import torch

    from pydfs._train.distill.adaptation import find_segmenter
    from pydfs._train.distill.selection import RawSentence
    from pydfs._train.examples import Example

    def segmenter(language, tokenize=None, **how):
        gold = pydfs.read_conllu(write_han(tmp_path / "gold", 30, 9, **how))
        examples = [Example(one.words) for one in gold]
        return find_segmenter(examples, language, torch.device("cpu"), tokenize)

    miscut = RawSentence(("我喜", "欢北京大", "学生的大家生", "活"), bytes([0, 0, 0, 1]))
    spaced = RawSentence(("我喜欢北", "京的"), bytes([1, 1]))
    first, second = segmenter("qq-Hans")([miscut, spaced])
    assert first == ["我", "喜欢", "北京", "大学生", "的", "大家", "生活"] and set(first) == set(
        HAN_WORDS
    )
    assert second[:3] == ["我", "喜欢", "北"] and "".join(second[3:]) == "京的"
    assert segmenter("qq", cut=list) is segmenter("xx") is segmenter(None) is None
    assert segmenter("qq", list) is not None

    # The treebank cuts one rare word in two, which only its own tokenizer knows.
    count = itertools.count()

    def cut(word):
        return list(word) if word == "北京" and next(count) == 0 else [word]

    forms = [[w.form for w in s] for s in pydfs.read_conllu(write_han(tmp_path / "x", 30, 9, cut))]
    gold = [Example(sentence.words) for sentence in pydfs.read_conllu(tmp_path / "x")]
    perfect = {"".join(words): words for words in forms}.__getitem__
    assert find_segmenter(gold, "qq", torch.device("cpu")) is not None
    assert find_segmenter(gold, "qq", torch.device("cpu"), perfect) is None


def test_words_are_scored_by_their_spans():
    from pydfs._teacher.segmenter import word_f1, word_starts

    assert word_f1([(["a b", "c", "d"], ["a", "b", "c", "d"])]) == 200 * 2 / 7
    assert word_starts(["a b", "cd"]) == [True, False, True, False]


def test_the_nearest_model_is_that_of_a_related_language(caplog):
    from pydfs._train.distill.nearest import nearest_model

    for code in ("pt", "ko", "nb"):
        assert nearest_model(pydfs.load(code)(load_language(code).sample).sentences) == code
    assert not caplog.text


def test_compile_adapts_the_teacher_says_how_long_and_resumes(
    shipped_teacher, tmp_path, monkeypatch, caplog
):
    from pydfs._teacher import inference
    from pydfs._train import loop

    def convention(word):
        """No treebank of the teacher has this label or this feature."""
        form, upos, xpos, feats, head, deprel = other_convention(word)
        return (
            form,
            upos,
            xpos,
            feats.replace("Dat", "Abe"),
            head,
            deprel.replace("amod", "amod:odd"),
        )

    gold = invent_treebank(tmp_path / "gold", 60, 5, change=convention)
    test = invent_treebank(tmp_path / "test", 60, 6, change=convention)
    raw = pydfs.read_conllu(invent_treebank(tmp_path / "raw", 300, 3))
    (tmp_path / "raw.txt").write_text("\n\n".join(" ".join(tokens_of(s)) for s in raw))
    command = ["compile", gold, "--raw-text", tmp_path / "raw.txt", "--passes", 4, "--threads", 1]
    command = [*map(str, command), "--language", "xx", "-o", str(tmp_path / "model")]
    step, steps = loop._step, itertools.count(1)

    def interrupted(*arguments):
        if next(steps) == 9:
            raise KeyboardInterrupt
        step(*arguments)

    caplog.set_level(logging.INFO, "pydfs")
    with monkeypatch.context() as patch:
        patch.setattr(loop, "_CHECKPOINT_SECONDS", -1)
        patch.setattr(loop, "_step", interrupted)
        assert main(command) == 130
    estimate = r"about \d+ minutes: \d+ to adapt .*, \d+ to label [\d,]+ words, \d+ to train"
    assert re.search(estimate, caplog.text) and "the student starts from the" in caplog.text
    assert main(command) == 0 and "resuming after" in caplog.text

    labelled = pydfs.read_conllu(tmp_path / "model.labels/model-labelled.conllu.xz")
    adjectives = [
        word.deprel for sentence in labelled for word in sentence if word.form[:2] == "aj"
    ]
    assert adjectives.count("amod:odd") > 0.95 * len(adjectives) > 100
    model = pydfs.load(tmp_path / "model", retag=True)
    scores = pydfs.evaluate(test, model.parse_all(pydfs.read_conllu(test)))
    assert scores.las > 80 and scores.feats > 90
    # The treebank has no entities. To the teacher, every noun is a place.
    found = pydfs.load(tmp_path / "model", entities=True).parse_all(pydfs.read_conllu(test))
    right = [("NE=B-LOC" in (w.misc or "")) == (w.upos == "NOUN") for s in found for w in s]
    assert sum(right) > 0.95 * len(right) and model.info()["entities_unchecked"]
    credit = model.info()["credit"]
    assert "the teacher of pydfs, which learned from 4 UD treebanks" in credit
    assert "First weights: UD " in credit and "CC BY-SA 4.0" in model.info()["licence"]

    first = (tmp_path / "model").read_bytes()
    monkeypatch.delattr(inference, "predict")
    assert main(command) == 0 and (tmp_path / "model").read_bytes() == first


def test_the_benchmark_runs(shipped_teacher, teacher_build, monkeypatch, capsys):
    import runpy

    data = teacher_build / "data"
    monkeypatch.syspath_prepend(ROOT / "bench")
    monkeypatch.setattr("sys.argv", ["teacher.py", str(data), "--recipe", f"{data}/recipe.toml"])
    runpy.run_path(ROOT / "bench/teacher.py", run_name="__main__")
    rows = [line.strip("| ").split(" | ") for line in capsys.readouterr().out.splitlines()]
    accuracy, speed = (row for row in rows if row[0] == "`xx_plain`")
    assert min(map(float, accuracy[1:])) > 85 and abs(float(speed[-1]) - float(speed[-2])) < 1.5
    assert float([row for row in rows if row[0] == "`qq_han`"][1][1]) > 95
