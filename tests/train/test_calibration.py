"""The search for thresholds, and the shortcuts that it chooses among."""

import numpy as np
import pytest

import pydfs
from pydfs import _core
from pydfs._models.archives import with_arrays
from pydfs._train.calibration.measurement import measure, thresholds
from pydfs._train.calibration.search import dynamic_knobs, search, winner_knobs
from pydfs._train.treebank import read_treebank


@pytest.fixture
def trial(model_file, test_file):
    parser = pydfs.load(model_file)
    treebank = read_treebank([test_file], None, True, None)
    treebank.corpus.reserve_codes()
    treebank.corpus.encode(parser._archive, treebank.sample(treebank.train), False)
    return parser._engine.model, treebank.sample(treebank.train)


@pytest.mark.parametrize("selection", ["dynamic", "winners"])
def test_each_step_is_more_eager_and_so_is_each_stage(trial, selection):
    stages = trial[0].stages
    knobs, place = {
        "dynamic": (dynamic_knobs(trial[0]), slice(-2 * stages, -stages)),
        "winners": (winner_knobs(stages, stages), slice(-stages, None)),
    }[selection]
    baseline = measure([trial], thresholds(stages))
    settings, outcomes = zip(*search(knobs, [trial], baseline), strict=True)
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
        knobs = dynamic_knobs(one)
        assert knobs.most_steps[knobs.groups] == spare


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
