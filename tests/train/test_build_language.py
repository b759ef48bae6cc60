import build_language
import pytest
from helpers import invent_treebank, is_tree, tokens_of
from language_build import data, tokens
from language_build.recipes import Recipe

import pydfs
from pydfs._base.sentence import sentence_from_columns, with_words


@pytest.fixture
def command(tmp_path, server, tiny_encoder):
    raw = pydfs.read_conllu(invent_treebank(tmp_path / "raw", 200, 3))
    (tmp_path / "data/raw-text/languages").mkdir(parents=True)
    text = "\n".join(" ".join(tokens_of(sentence)) for sentence in raw)
    (tmp_path / "data/raw-text/languages/xx.txt").write_text(text)
    command = ["xx", "--treebank", "Invented-Small", "--fetch", "--source", server.url]
    command += ["--data", tmp_path / "data", "--work", tmp_path, "--encoder", tiny_encoder]
    return [*map(str, command), "--device", "cpu", "--threads", "1", "--passes", "2"]


@pytest.mark.neural
def test_one_command_builds_a_language_and_resumes(tmp_path, command, monkeypatch, capsys):
    from pydfs._neural import parsing, training

    def interrupt(*arguments, **keywords):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(parsing, "parse", interrupt)
        build_language.main(command)
    monkeypatch.delattr(training, "_Run")  # The teacher is not trained again.
    assert build_language.main([*command, "--labels-only"]) == 0
    labelled = list(pydfs.read_conllu(tmp_path / "xx/labelled.conllu.xz"))
    assert len(labelled) > 150 and all(is_tree(s.heads) and s[0].upos for s in labelled)
    assert build_language.main(command) == 0
    model, gold = pydfs.load(tmp_path / "xx.pydfs"), tmp_path / "data/ud/xx_small/test.conllu"
    assert pydfs.evaluate(gold, model.parse_all(pydfs.read_conllu(gold))).uas > 60
    assert model.info()["language"] == "xx" and model.info()["model_labelled_words"] > 1000
    assert build_language.main([*command, "--passes", "3"]) == 1
    assert "another recipe" in capsys.readouterr().err


@pytest.mark.neural
def test_the_quick_teacher_improves_on_a_first_model(tmp_path, command, monkeypatch):
    from language_build import quick_steps

    monkeypatch.setattr(quick_steps, "_MOST_PASSES", 4)
    assert build_language.main([*command, "--quick-teacher"]) == 0
    labelled = list(pydfs.read_conllu(tmp_path / "xx/quick.conllu.xz"))
    assert len(labelled) > 150 and all(is_tree(s.heads) and s[0].upos for s in labelled)
    model, gold = pydfs.load(tmp_path / "xx.pydfs"), tmp_path / "data/ud/xx_small/test.conllu"
    assert pydfs.evaluate(gold, model.parse_all(pydfs.read_conllu(gold))).uas > 60
    assert model.info()["model_labelled_words"] > 1000
    assert pydfs.load(tmp_path / "xx/first.pydfs").info()["model_labelled_words"] == 0


@pytest.mark.neural
def test_a_quick_teacher_inherits_by_name_and_adds_only_names(tmp_path, tiny_encoder):
    import torch
    from language_build import frozen, names, quick_teacher

    from pydfs._neural.data import Vocabulary

    gold = list(pydfs.read_conllu(invent_treebank(tmp_path / "gold", 30, 1)))
    words = frozen.FrozenWords(str(tiny_encoder), tmp_path, torch.device("cpu"))
    finer = [[w._replace(deprel=f"{w.deprel}:{len(w.form) % 2}") for w in s] for s in gold]
    shared, teacher = (
        quick_teacher.new_teacher(Vocabulary.of(own, {"B-LOC", "I-LOC"}), words)
        for own in (gold, finer)
    )
    with torch.no_grad():
        shared.entity_tagger.bias[shared.vocabulary.entities.index("I-LOC")] = 100
    quick_teacher.inherit(teacher, shared)
    for label, row in zip(teacher.vocabulary.labels, teacher.labeller.weight, strict=True):
        assert torch.equal(row, shared.labeller.weight[shared.vocabulary.label_ids[label[:-2]]])
    for before, after in zip(gold, names.with_names(teacher, gold), strict=True):
        assert [word[:9] for word in before] == [word[:9] for word in after]
        assert [word.misc[-8:] for word in after] == ["NE=B-LOC"] + ["NE=I-LOC"] * (len(after) - 1)


def test_nothing_from_the_test_file_or_the_held_out_part_is_learned(tmp_path):
    (tmp_path / "ud/xx_a").mkdir(parents=True)
    dev = list(pydfs.read_conllu(invent_treebank(tmp_path / "ud/xx_a/dev.conllu", 100, 1)))
    data.write_sentences(tmp_path / "ud/xx_a/test.conllu", dev[::7])
    data.write_gold(tmp_path, Recipe("xx_a", 1, hold_out=5), tmp_path)
    train, held = (set(pydfs.read_conllu(tmp_path / f"{x}.conllu")) for x in ("train", "dev"))
    assert train | held == set(dev) - set(dev[::7])
    assert not train & held and 3 * len(held) < len(train) < 5 * len(held)


def test_the_timing_text_is_set_aside_evenly(tmp_path):
    for name in "ab":
        (tmp_path / name).write_text("".join(f"{name} line {n}\n" for n in range(100)) * 2)
    data.write_raw_text([tmp_path / "a", tmp_path / "b"], 150, tmp_path)
    timing, raw = (
        (tmp_path / f"{x}.txt").read_text().split("\n\n")[:-1] for x in ("timing", "raw")
    )
    assert len({*timing, *raw}) == len(timing) + len(raw) == 200
    assert [sum(line[0] == name for line in timing) for name in "ab"] == [25, 25]


def test_repeats_and_very_long_sentences_are_not_labelled():
    sentences = (sentence_from_columns(["a"] * length) for length in (2, 80, 81, 2, 1))
    assert [len(sentence) for sentence in tokens.worth_labelling(sentences)] == [2, 80, 1]


@pytest.mark.neural
def test_a_layer_on_bytes_stays_close_despite_one_huge_input():
    import torch
    from language_build.byte_layers import use_bytes

    torch.manual_seed(0)
    inputs = torch.randn(2, 100, 64)
    inputs[..., 5] = 20 * inputs[..., 5] + 200
    model = torch.nn.Sequential(torch.nn.Linear(64, 32))
    with torch.no_grad():
        wanted = model(inputs[1:])
        use_bytes(model, inputs[:1])
        assert not isinstance(model[0], torch.nn.Linear)
        assert (model(inputs[1:]) - wanted).norm() < 0.02 * (wanted - wanted.mean(1)).norm()


@pytest.mark.neural
def test_teaching_names_changes_nothing_else(tmp_path, english):
    import torch
    from language_build import names

    from pydfs._student.teaching import Plan

    towns = ["Paris", "London", "Berlin", "Boston", "Madrid", "Rome"]
    texts = [f"{who} lives in {town} now." for who in ("She", "Peter", "The man") for town in towns]
    gold = [english(text).sentences[0] for text in texts]
    data.write_sentences(tmp_path / "gold.conllu", gold)
    named = [
        with_words(s, (w._replace(misc="NE=B-TOWN") if w.form in towns else w for w in s))
        for s in gold
    ]
    data.write_sentences(tmp_path / "named.conllu", named * 40)
    (tmp_path / "gold.iob2").write_text("1\tin\tO\n2\tRome\tB-TOWN\n")
    before, plan = english._archive, Plan(10, start=english._archive)
    files = (tmp_path / "gold.conllu", [tmp_path / "gold.iob2"], tmp_path / "named.conllu")
    after = names.teach_names(*files, plan, {}, torch.device("cpu"))
    assert after.without("entities").to_bytes() == before.without("entities").to_bytes()
    names.credited(after, "Credit.", None).save(tmp_path / "after.pydfs")
    parser = pydfs.load(tmp_path / "after.pydfs", entities=True)
    found = parser("Peter lives in Boston now.").sentences[0].entities
    assert parser.info()["credit"] == "Credit."
    assert [(span.label, span.text) for span in found] == [("TOWN", "Boston")]
