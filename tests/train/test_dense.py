"""A dense model: its training, and the core's integers against PyTorch."""

import numpy as np
import pytest
from helpers import SELECTIONS, invent_treebank, is_tree, run, tokens_of

import pydfs
from pydfs import _core

pytestmark = pytest.mark.neural


@pytest.fixture(scope="module")
def torch():
    import torch

    torch.set_num_threads(1)
    return torch


@pytest.fixture(scope="module")
def lesson(torch, train_file):
    from pydfs._student.teaching import ModelLabelled, Plan, gather_course

    gold = list(pydfs.read_conllu(train_file))
    return gather_course(gold, ModelLabelled([], None), [], Plan(), {})


def trained(torch, course, work=None, passes=3):
    from pydfs._student.network import Shape, Student
    from pydfs._student.training import Regime, train_student

    torch.manual_seed(0)
    student = Student(Shape(), course, 0.1)
    train_student(student, course, Regime(passes, 400, 0.1, 0.1), torch.device("cpu"), work)
    return student


def test_the_core_scores_arcs_as_pytorch_does_at_each_layer(torch, lesson, train_file):
    from pydfs._student.batches import Batches
    from pydfs._student.export import export
    from pydfs._student.network import fixed_margins
    from pydfs._train.text.model import train_text_model

    course, inventory = lesson
    student = trained(torch, course)
    archive = train_text_model([train_file]) | export(student, course.keys, inventory, True, None)
    parser = pydfs.Parser(archive, "none")
    batches, errors, sizes, agreed = Batches(course, torch.device("cpu"), 0), [], [], []
    for number, gold in zip(range(20), pydfs.read_conllu(train_file), strict=False):
        batch = batches.draw(torch.tensor([number]), len(gold), varied=False)
        with torch.no_grad():
            exits = list(student(batch, fixed_margins([(1e3, 1e3)] * 2, batch)))
        bare = pydfs._base.sentence.sentence_from_columns(tokens_of(gold))
        trace = parser._engine.trace(bare._columns, bare._index)
        for found, stage in zip(exits, trace["stages"], strict=True):
            heads, words = np.array(trace["arcs"])[stage["scored"]].T
            wanted = found.arcs[0].numpy()[words - 1, heads]
            errors += [*abs(np.array(stage["scores"]) / _core.SCORE_UNIT - wanted)]
            sizes += [*abs(wanted)]
        parsed = parser.parse(tokens_of(gold))
        labels = student.label_scores(exits[-1].vectors, torch.tensor([parsed.heads]))
        agreed += [*(np.array(inventory.labels)[labels[0].argmax(-1)] == parsed.deprels)]
        tags = [list(inventory.menus)[n] for n in exits[-1].coarse[0].argmax(-1)]
        assert [word.upos for word in parsed] == tags
    # The core's gates are close to a sigmoid and a tanh, but not equal.
    assert np.mean(errors) < 0.03 * np.mean(sizes) and max(errors) < 1.5
    assert np.mean(agreed) > 0.97  # It also mends labels that break the rules.


def test_the_cores_training_arithmetic_agrees_with_pytorchs(torch):
    from pydfs._student.arithmetic import linear
    from pydfs._student.layers import BiLstm

    torch.manual_seed(0)
    layer, lengths = BiLstm(24, 32, 64), torch.tensor([5, 1, 0, 9, 5])
    words, weights = torch.randn(20, 24, requires_grad=True), torch.randn(7, 64, requires_grad=True)
    results = []
    for lstm, product in ((layer, linear), (layer.in_pytorch, torch.nn.functional.linear)):
        outputs = product(lstm(words, lengths), weights)
        inputs = [words, weights, *layer.parameters()]
        results.append([outputs, *torch.autograd.grad(outputs.square().sum(), inputs)])
    for ours, theirs in zip(*results, strict=True):
        assert (ours - theirs).norm() < 0.06 * theirs.norm()


@pytest.mark.parametrize("sizes", [(1, 1, 1), (7, 33, 5), (45, 801, 70), (17, 0, 40), (64, 32, 96)])
@pytest.mark.parametrize("turned", [False, True])
def test_the_cores_product_is_exact_for_small_whole_numbers(torch, sizes, turned):
    from pydfs._student.arithmetic import product

    torch.manual_seed(0)
    left, right = (torch.randint(-64, 64, sizes[at : at + 2]).float() for at in (0, 1))
    laid_out = (one.T.contiguous().T if turned else one for one in (left, right))
    assert torch.equal(product(*laid_out), left @ right)


def test_muon_takes_the_steps_of_pytorchs(torch):
    from pydfs._student.muon import Muon

    if not hasattr(torch.optim, "Muon"):
        pytest.skip("this PyTorch is older than its Muon")
    torch.manual_seed(0)
    ours, theirs = (torch.nn.Parameter(torch.ones(48, 16)) for _ in range(2))
    reference = torch.optim.Muon([theirs], 0.1, 0.05, 0.9, adjust_lr_fn="match_rms_adamw")
    optimizers = [Muon([ours], 0.1, 0.05), reference]
    for gradient in torch.randn(4, 48, 16):
        ours.grad, theirs.grad = gradient.clone(), gradient.clone()
        for optimizer in optimizers:
            optimizer.step()
    assert (ours - theirs).norm() < 0.05 * (theirs - 1).norm()


def test_a_resumed_run_ends_as_an_unbroken_one(torch, lesson, tmp_path, monkeypatch):
    from pydfs._neural import checkpoints
    from pydfs._student import training

    def save_and_stop(*arguments, save=checkpoints.save):
        save(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(training, "_CHECKPOINT_SECONDS", 0)
        patch.setattr(checkpoints, "save", save_and_stop)
        trained(torch, lesson[0], tmp_path, 2)
    assert len(list(tmp_path.iterdir())) == 1
    resumed, whole = (trained(torch, lesson[0], work, 2).state_dict() for work in (tmp_path, None))
    assert all(torch.equal(resumed[name], whole[name]) for name in whole)


@pytest.fixture(scope="module")
def dense_file(folder, train_file):
    """Its names are the nouns that end in a, with an adjective before them."""
    rows = []
    for sentence in pydfs.read_conllu(train_file):
        tags = ["O"] * len(sentence)
        for at, word in enumerate(sentence):
            if word.form == "noa":
                has_adjective = at > 0 and sentence[at - 1].upos == "ADJ"
                tags[at - has_adjective : at + 1] = ["B-X", "I-X"][: 1 + has_adjective]
        rows += [f"{w.id}\t{w.form}\t{tag}" for w, tag in zip(sentence, tags, strict=True)] + [""]
    (folder / "names.iob2").write_text("\n".join(rows))
    flags = ("--entities", folder / "names.iob2", "--passes", 12, "--threads", 1)
    run("train", train_file, *flags, "--device", "cpu", "-o", folder / "dense.pydfs")
    return folder / "dense.pydfs"


@pytest.mark.parametrize("selection", SELECTIONS)
def test_the_command_trains_a_model_that_parses(tmp_path, dense_file, selection):
    gold = list(pydfs.read_conllu(invent_treebank(tmp_path / "gold", 100, seed=7)))
    parser = pydfs.load(dense_file, selection=selection, retag=True)
    parsed = list(parser.parse_all(gold))
    scores = pydfs.evaluate(gold, parsed)
    assert parser.info()["scorer"] == "dense" and all(is_tree(s.heads) for s in parsed)
    assert scores.las > 88 and scores.upos > 99 and scores.feats > 95


def test_it_finds_the_entities_that_it_was_taught(dense_file):
    words = ["dea", "ajb", "noa", "vec", "deb", "noc", "prb", "noa", "pua"]
    found = pydfs.load(dense_file, entities=True).parse(words).entities
    assert [(span.label, [word.id for word in span.words]) for span in found] == [
        ("X", [2, 3]),
        ("X", [8]),
    ]
    assert pydfs.load(dense_file).parse(words).entities == []
