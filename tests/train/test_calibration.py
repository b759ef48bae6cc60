"""The search for thresholds, and the shortcuts that it chooses among."""

from types import SimpleNamespace

import numpy as np
import pytest
from helpers import DATA, invent_treebank

import pydfs
from pydfs import _core
from pydfs._models.archives import with_arrays, with_card
from pydfs._models.card import ModelCard
from pydfs._train.calibration.dense import estimate_loss, tune_dense
from pydfs._train.calibration.measurement import measure, thresholds
from pydfs._train.calibration.search import dynamic_space, search, winner_space
from pydfs._train.job import Job
from pydfs._train.progress import Progress
from pydfs._train.treebank import read_treebank


@pytest.fixture
def trial(model_file, test_file):
    parser = pydfs.load(model_file)
    treebank = read_treebank([test_file], None, True, None)
    treebank.corpus.reserve_codes()
    treebank.corpus.encode(parser._archive, treebank.sample(treebank.train), False)
    return parser._engine.model(), treebank.sample(treebank.train)


@pytest.mark.parametrize("selection", ["dynamic", "winners"])
def test_each_step_is_more_aggressive_and_so_is_each_stage(trial, selection):
    stages = trial[0].stages
    space, place = {
        "dynamic": (dynamic_space(trial[0]), slice(-2 * stages, -stages)),
        "winners": (winner_space(stages, stages), slice(-stages, None)),
    }[selection]
    baseline = measure([trial], thresholds(stages))
    settings, outcomes = zip(*search(space, [trial], baseline), strict=True)
    rows = [one.to_row() for one in settings]
    by_stage = np.array(rows)[:, place]
    assert (np.diff(by_stage, axis=0) <= 0).all() and (np.diff(by_stage, axis=1) <= 0).all()
    assert len(set(map(tuple, rows))) == len(settings) > 10
    assert outcomes[-1].spent < outcomes[0].spent <= baseline.spent


def test_groups_that_serve_predicted_tags_are_never_left_out(trial):
    model = trial[0]
    text = model.archive.text("templates.arcs").replace(b"runner_up", b"shape")
    without = with_arrays(model, {"templates.arcs": text})
    for one, spare in ((model, 0), (without, model.stages - 1)):
        space = dynamic_space(one)
        assert space.max_steps[space.groups] == spare


def test_later_dictionaries_allow_only_shorter_arcs(trial):
    lengths = trial[0].archive.array("lengths").reshape(_core.DICTIONARIES, -1)
    assert (np.diff(lengths, axis=0) <= 0).all() and lengths[-1].sum() < lengths[0].sum()


def test_unused_groups_are_as_if_they_weighed_nothing(trial):
    model, sample = trial
    names = [f"weights.arcs.{stage}" for stage in range(1, model.stages)]
    zeros = {name: model.archive.array(name) * 0 for name in names}
    blank = with_arrays(model, zeros)
    plain = measure([(blank, sample)], thresholds(model.stages))
    # The first group is never left out.
    short = measure([trial], thresholds(model.stages, unused_stages=99))
    assert (short.leads == plain.leads).all() and (short.heads == plain.heads).all()
    assert short.spent < plain.spent and short.unpruned == plain.unpruned


def uas(parser, gold, **settings):
    return pydfs.evaluate(gold, parser._with(**settings).parse_all(gold, threads=1)).uas


def recalibrate(parser, gold_file, model_labelled_file=None):
    treebank = read_treebank([gold_file], None, False, None)
    treebank.dev = treebank.train
    if model_labelled_file:
        treebank.add_model_labelled(model_labelled_file, None)
    archive, figures = tune_dense(Job(treebank, 0, Progress(1)), parser._archive, [True], False)
    return pydfs.Parser(with_card(archive, ModelCard(**figures)))


def write(path, sentences):
    path.write_text("".join(sentence.to_conllu() for sentence in sentences), "utf-8")
    return path


def loss_of(words, broken, mended, still_wrong, changes_in_text=()):
    """Estimate the loss of a setting that changes so many heads in each of three ways."""
    counts = [broken, mended, still_wrong, words - broken - mended - still_wrong]
    before, after, heads = (
        np.repeat(values, counts) for values in ([1, 0, 0, 1], [0, 1, 0, 1], [1, 1, 1, 0])
    )
    return estimate_loss(
        SimpleNamespace(heads=heads * 0, right_heads=before),
        SimpleNamespace(heads=heads, right_heads=after),
        np.array(changes_in_text, bool),
    )


def test_a_small_sample_allows_a_few_harmless_changes_but_hides_no_measured_loss():
    assert 0 < loss_of(2500, 7, 6, 4) < 0.2
    assert loss_of(400, 1, 0, 0) < 0.2
    assert loss_of(2500, 17, 0, 0) >= 100 * 16 / 2500
    # That many changes cancel out in a small sample is luck, but in a large one it is evidence.
    assert loss_of(2500, 30, 30, 15) > 0.5 > 0.1 > loss_of(250_000, 3000, 3000, 1500)


def test_plenty_of_text_decides_how_many_heads_a_setting_changes():
    few, many = (np.arange(40_000) < changed for changed in (120, 1200))
    assert loss_of(2000, 9, 7, 8, few) < 0.2 < loss_of(2000, 9, 7, 8)
    assert loss_of(2000, 1, 1, 1) < 0.2 < loss_of(2000, 1, 1, 1, many)


def test_a_dense_models_losses_come_from_gold_trees(tmp_path, test_file):
    model = pydfs.load(DATA / "format-2.dense.pydfs")
    text = list(pydfs.read_conllu(invent_treebank(tmp_path / "text", 100, seed=3)))
    # The most pruned model labels the text, so on that text pruning seems to lose nothing.
    labelled = write(tmp_path / "labelled", model._with(retag=True, max_loss=100).parse_all(text))
    parser = recalibrate(model, test_file, labelled)
    gold, largest_loss = list(pydfs.read_conllu(test_file)), 0
    one_word = 100 / sum(map(len, gold))
    for retag in (False, True):
        unpruned = uas(parser, gold, retag=retag, selection="none")
        for selection, points in parser.info()["calibration"].items():
            for max_loss in (point["max_loss"] for point in points):
                pruned = uas(parser, gold, retag=retag, selection=selection, max_loss=max_loss)
                assert unpruned - pruned <= max_loss + one_word + 1e-9, (retag, selection)
                largest_loss = max(largest_loss, unpruned - pruned)
    assert largest_loss > 0.2
    # Other labels for the same text must not change any loss.
    other = recalibrate(model, test_file, tmp_path / "text")
    for selection in ("dynamic", "vine"):
        assert other.info()["calibration"][selection] == parser.info()["calibration"][selection]


@pytest.mark.treebank
def test_the_default_loss_holds_on_gold_sentences_that_calibration_never_saw(tmp_path, treebanks):
    (path,) = (treebanks.parent / "ud/nb_bokmaal").glob("dev.conllu*")
    halves = [], []
    for number, sentence in enumerate(pydfs.read_conllu(path)):
        halves[number // 25 % 2].append(sentence)
    parser = recalibrate(pydfs.load("nb"), write(tmp_path / "half", halves[0]))
    for retag in (False, True):
        unpruned = uas(parser, halves[1], retag=retag, selection="none")
        # These sentences are a sample too, so the bound gets a margin for their own noise.
        assert unpruned - uas(parser, halves[1], retag=retag) <= 0.2 + 0.07
    points = parser.info()["calibration"]["dynamic"]
    assert min(point["feature_cost"] for point in points if point["max_loss"] <= 0.2) < 0.75
