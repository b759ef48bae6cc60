"""A dense model: its training, and the core's integers against PyTorch."""

import dataclasses
import itertools
import random

import numpy as np
import pytest
from helpers import SELECTIONS, invent_treebank, is_tree, run, to_conllu, tokens_of

import pydfs
from pydfs import _core
from pydfs._base.sentence import sentence_from_columns
from pydfs._models.archives import as_archive
from pydfs._models.registry import shipped_path

pytestmark = pytest.mark.neural


@pytest.fixture(scope="module")
def torch():
    import torch

    torch.set_num_threads(1)
    return torch


def dataset_of(sentences):
    from pydfs._train.data import Dataset
    from pydfs._train.examples import Example, vocabulary_of

    examples = [Example(sentence.words) for sentence in sentences]
    dataset = Dataset(vocabulary_of(examples))
    return dataset, dataset.add(examples)


def trained(path, epochs, checkpoints=None):
    """Return the student, its dataset, and its model before calibration."""
    from pydfs._train.options import TrainOptions
    from pydfs._train.student.export import export
    from pydfs._train.student.training import StudentConfig, train_student
    from pydfs._train.text.model import train_text_model

    dataset, gold = dataset_of(pydfs.read_conllu(path))
    options = TrainOptions(files=(path,), passes=epochs, device="cpu")
    student = train_student(dataset, gold, gold[:0], {}, options, StudentConfig(), checkpoints)
    return student, dataset, train_text_model([path]) | export(student, True, None)


def outputs_of(torch, student, dataset, numbers):
    """Run every layer on every word."""
    batch = dataset.batch(np.array(numbers), torch.device("cpu"))
    with torch.no_grad():
        return list(student.eval()(batch, torch.full((len(student.layers) - 1, 2, 1), 1e3)))


@pytest.fixture(scope="module")
def parent(torch, train_file):
    return trained(train_file, 3)


def test_the_core_scores_arcs_as_pytorch_does_at_each_layer(torch, parent, train_file):
    student, dataset, archive = parent
    parser, vocabulary = pydfs.Parser(archive, "none"), student.vocabulary
    errors, sizes, agreed = [], [], []
    for number, gold in zip(range(20), pydfs.read_conllu(train_file), strict=False):
        outputs = outputs_of(torch, student, dataset, [number])
        bare = sentence_from_columns(tokens_of(gold))
        trace = parser._engine.trace(bare._columns, bare._index)
        for found, stage in zip(outputs, trace["stages"], strict=True):
            heads, words = np.array(trace["arcs"])[stage["scored"]].T
            wanted = found.arcs[0].numpy()[words - 1, heads]
            errors += [*abs(np.array(stage["scores"]) / _core.SCORE_UNIT - wanted)]
            sizes += [*abs(wanted)]
        parsed = parser.parse(tokens_of(gold))
        labels = student.label_scores(outputs[-1].vectors, torch.tensor([parsed.heads]))
        agreed += [*(np.array(vocabulary.labels)[labels[0].argmax(-1)] == parsed.deprels)]
        tags = [vocabulary.coarse_tags[n] for n in outputs[-1].coarse_tags[0].argmax(-1)]
        assert [word.upos for word in parsed] == tags
    # The core rounds its gates' inputs, so its scores are close to PyTorch's but not equal.
    assert np.mean(errors) < 0.03 * np.mean(sizes) and max(errors) < 1.5
    assert np.mean(agreed) > 0.97  # The core also repairs labels that break the rules.


def test_the_lstm_kernel_agrees_with_pytorchs_lstm(torch):
    from pydfs._train.student.lstm import BiLstm

    torch.manual_seed(0)
    layer, lengths = BiLstm(24, 32, 64), torch.tensor([5, 1, 0, 9, 5])
    words, weights = torch.randn(20, 24, requires_grad=True), torch.randn(7, 64)
    results = []
    for lstm in (layer, layer.in_pytorch):
        outputs = lstm(words, lengths) @ weights.T
        inputs = [words, *layer.parameters()]
        results.append([outputs, *torch.autograd.grad(outputs.square().sum(), inputs)])
    for ours, theirs in zip(*results, strict=True):
        assert (ours - theirs).norm() < 0.06 * theirs.norm()


@pytest.fixture(scope="module")
def inflected(torch, folder):
    """A model of 343 noun tags, each of which the first and last letters of a form decide."""
    nouns = [
        (f"{a}oo{b}{c}", "NOUN", f"N{a}+{b}", f"Case={c}", 1, "obj")
        for a, b, c in itertools.product("bcdfghj", "klmnpqr", "stvwxyz")
    ]
    rng, verb = random.Random(0), ("see", "VERB", "V", "_", 0, "root")
    sentences = [[verb, *rng.sample(nouns, 7)] for _ in range(600)]
    (folder / "inflected.conllu").write_text(to_conllu(sentences))
    return nouns, *trained(folder / "inflected.conllu", 10)


def test_every_one_of_hundreds_of_tags_of_one_upos_can_be_predicted(torch, inflected):
    nouns, student, dataset, archive = inflected
    parser = pydfs.Parser(archive, "none")
    found = {word[:1] + word[3:6] for n in nouns for word in parser.parse(["see", n[0]])[1:]}
    assert len({word[1:] for word in found} & {noun[1:4] for noun in nouns}) > 330

    agreed = []
    for number in range(50):
        last = outputs_of(torch, student, dataset, [number])[-1]
        best = student.morphology(last.vectors, last.coarse_tags.argmax(-1))[0].argmax(-1)
        parsed = parser.parse([word.form for word in dataset.words(number)])
        for word, tag in zip(parsed, best, strict=True):
            agreed.append((word.xpos, word.feats or "") == student.vocabulary.tags[tag][1:])
    assert np.mean(agreed) > 0.99


def test_a_given_xpos_limits_only_its_own_words_features(inflected):
    from pydfs._train.student.export import _lines

    _, student, _, archive = inflected
    # Each XPOS now has a feature of its own, so a word's FEATS show which tag was chosen for it.
    tags = [f"{upos}\t{xpos}\t{feats}|Of={xpos}" for upos, xpos, feats in student.vocabulary.tags]
    parser = pydfs.Parser(archive | as_archive({"dense.tags": _lines(tags)}), "none")
    xpos = ["V", "Nj+r", None, "Unknown"]
    words = sentence_from_columns(["see", *["books"] * 3], upos=["VERB", *["NOUN"] * 3], xpos=xpos)
    (parsed,) = parser.parse_all([words])
    assert [word.feats[-7:] for word in parsed[1:]] == ["Of=Nj+r", "Of=Nb+k", "Of=Nb+k"]


@pytest.mark.parametrize("name", ["morphology.attributes", "morphology.starts"])
@pytest.mark.parametrize("value", [-1, 1 << 30])
def test_damaged_attributes_are_refused(parent, name, value):
    damaged = parent[2].array(name).copy()
    damaged[1] = value
    with pytest.raises(pydfs.ModelError, match="attributes"):
        pydfs.Parser(parent[2] | as_archive({name: damaged}), "none")


def warm_started(torch, dataset, archive, **widths):
    from pydfs._train.student.embedding_index import build_index
    from pydfs._train.student.embeddings import Embeddings
    from pydfs._train.student.network import Shape, Student
    from pydfs._train.student.warm_start import warm_start

    torch.manual_seed(1)
    shape = dataclasses.replace(Shape(), **widths)
    index = build_index(dataset, 60_000, {}, None, np.zeros(0, np.uint32))
    embeddings = Embeddings(index, shape.embedding, 0)
    student = Student(shape, dataset.vocabulary, embeddings, 0)
    warm_start(student, archive, None, True)
    return student


LARGER = {"embedding": 96, "vector": 224, "key": 64, "label": 96, "layers": (96, 128, 64, 32)}


@pytest.mark.parametrize("widths", [{}, LARGER], ids=["same", "larger"])
def test_a_warm_start_computes_what_its_parent_did(torch, parent, widths):
    student, dataset, archive = parent
    heads = dataset.batch(np.arange(20), torch.device("cpu")).targets.head.best
    scores = []
    for network in (student, warm_started(torch, dataset, archive, **widths)):
        last = outputs_of(torch, network, dataset, range(20))[-1]
        tags = network.morphology(last.vectors, heads * 0)
        scores.append(
            [last.arcs, last.coarse_tags, network.label_scores(last.vectors, heads), tags]
        )
    for theirs, ours in zip(*scores, strict=True):
        assert (ours - theirs).abs().mean() < 0.1


def test_a_smaller_warm_start_keeps_the_weights_that_fit(torch, parent):
    student, dataset, archive = parent
    small = warm_started(torch, dataset, archive, embedding=32, vector=128, key=32, layers=(32,))
    gates = student.layers[0].inputs.quantized().view(6, 64, 64)[:, :32, :32]
    assert torch.equal(small.layers[0].inputs.quantized(), gates.flatten(0, 1))
    assert torch.equal(small.word.quantized()[:, -32:], student.word.quantized()[:, -48:-16])


def test_a_warm_start_from_a_shipped_model_keeps_its_tags_and_trees(torch, english):
    from pydfs._train.student.export import export

    text = (
        "She has written three longer letters to them. The children were playing in the gardens. "
        "He walks home, and they walked back. We will see a better film."
    )
    gold = english(text).sentences
    dataset, _ = dataset_of(gold * 20)
    shipped = pydfs.load(shipped_path("en"))._archive
    student = warm_started(torch, dataset, shipped, **LARGER)
    text_model = shipped.without("dense").without("entities")
    parser = pydfs.Parser(text_model | export(student, True, None), "none")
    scores = pydfs.evaluate(gold, [parser.parse(tokens_of(sentence)) for sentence in gold])
    assert min(scores.las, scores.xpos, scores.feats) > 90


@pytest.fixture(scope="module")
def pruned(torch, train_file):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pydfs._train.student.pruning._MIN_STEPS", 1)
        return trained(train_file, 6)


def share_of_blocks(archive, name, inputs):
    """The share of a stored matrix's blocks of 32 by 4 that are not zero."""
    return archive.array(f"{name}.weights").reshape(-1, 32, inputs // 4, 4).any((1, 3)).mean()


def test_pruning_leaves_each_part_its_share_and_the_model_still_parses(pruned, parent, test_file):
    from pydfs._train.student.pruning import Densities

    archive, densities = pruned[2], Densities()
    assert share_of_blocks(archive, "dense.pair", 224) == pytest.approx(densities.pair, abs=0.01)
    recurrent = share_of_blocks(archive, "dense.layers.0.recurrent", 64)
    both = (6 * recurrent + 5 * share_of_blocks(archive, "dense.exits.0", 128)) / 11
    assert both == pytest.approx(densities.layers[0], abs=0.01)
    assert share_of_blocks(archive, "dense.layers.0.inputs", 64) == 1
    assert share_of_blocks(parent[2], "dense.pair", 224) == 1  # Its run was too short.
    gold = list(pydfs.read_conllu(test_file))
    assert pydfs.evaluate(gold, pydfs.Parser(archive, "none").parse_all(gold)).las > 80


def test_the_blocks_that_matter_least_are_pruned(torch, parent):
    from pydfs._train.student.pruning import BlockPruner, Densities

    student = warm_started(torch, *parent[1:])
    pruner, mask = BlockPruner(student, Densities(pair=0.25), 1500), student.pair.mask
    sizes = torch.randperm(mask.numel()).view_as(mask)
    for step in range(850):
        mask.grad = sizes * (-1.0) ** step
        pruner.step()
    assert torch.equal(mask > 0, sizes >= 0.75 * mask.numel())


@pytest.mark.parametrize("widths", [{}, {"layers": (64, 96, 128)}], ids=["same", "wider"])
def test_a_warm_start_keeps_pruned_blocks_pruned_and_new_ones_open(torch, pruned, widths):
    student, dataset, archive = pruned
    child = warm_started(torch, dataset, archive, **widths)
    assert torch.equal(child.layers[1].inputs.mask, student.layers[1].inputs.mask)
    own, theirs = (one.layers[2].recurrent.mask for one in (child, student))
    assert (own == 0).sum() == (theirs == 0).sum() > 0


@pytest.mark.parametrize("rows", [(1,), (128,), (3, 50)])
def test_products_in_bfloat16_are_close_to_the_plain_ones(torch, monkeypatch, rows):
    from pydfs._teacher import devices
    from pydfs._train.student.products import linear, sum_of_outer_products

    def results():
        output = linear(*inputs)
        outer = sum_of_outer_products(direction.flatten(0, -2), inputs[0].flatten(0, -2))
        return output, *torch.autograd.grad(output, inputs, direction), outer

    torch.manual_seed(0)
    inputs = [torch.randn(size, requires_grad=True) for size in ((*rows, 48), (20, 48), 20)]
    direction = torch.randn(*rows, 20)
    monkeypatch.setattr(devices, "has_bfloat16", lambda _: True)
    with devices.fast_products(torch.device("cpu")):
        rounded = results()
    plain = results()
    assert torch.equal(plain[0], torch.nn.functional.linear(*inputs))
    assert not torch.equal(rounded[0], plain[0])
    for found, wanted in zip(rounded, plain, strict=True):
        assert (found - wanted).norm() < 0.01 * wanted.norm()


def test_muon_takes_the_steps_of_pytorchs(torch):
    from pydfs._train.student.muon import Muon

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


def test_a_resumed_run_ends_as_an_unbroken_one(torch, test_file, tmp_path, monkeypatch):
    from pydfs._train import loop

    monkeypatch.setattr("pydfs._train.student.pruning._MIN_STEPS", 1)
    whole, step, calls = trained(test_file, 2)[2], loop._step, itertools.count(1)

    def interrupted(*arguments):
        if next(calls) == 15:
            raise KeyboardInterrupt
        step(*arguments)

    monkeypatch.setattr(loop, "_step", interrupted)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "_CHECKPOINT_SECONDS", -1)
        trained(test_file, 2, tmp_path)
    assert trained(test_file, 2, tmp_path)[2].to_bytes() == whole.to_bytes()
    assert next(calls) < 30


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
    assert "NE=" not in pydfs.load(dense_file).parse(words).to_conllu()
