"""The methods that are there for comparison: Wang's learners, coaching and learned priorities."""

import math

import numpy as np
import pytest
from helpers import SELECTIONS, invent_treebank, is_tree, run
from scipy import optimize

import pydfs
from pydfs import _core
from pydfs._methods import priorities
from pydfs._methods.wang.semi_convex import nearest_adjacency
from pydfs._train.calibration.measurement import measure, thresholds
from pydfs._train.calibration.winners import coach
from pydfs._train.treebank import read_treebank


@pytest.fixture(scope="module")
def small(folder):
    return invent_treebank(folder / "small.conllu", 120, seed=4)


@pytest.mark.parametrize(
    ("learner", "floor"),
    [("local-margin", 90), ("boosting", 90), ("semi-convex", 90), ("lexical", 75)],
)
def test_each_learner_gives_an_ordinary_model(tmp_path, small, test_file, raw_file, learner, floor):
    path = tmp_path / "model"
    run(
        "train", small, "--dev", test_file, "--raw-text", raw_file, "--learner", learner, "-o", path
    )
    gold = list(pydfs.read_conllu(invent_treebank(tmp_path / "gold", 100, seed=9)))
    for selection in SELECTIONS:
        parsed = list(pydfs.load(path, selection=selection).parse_all(gold))
        assert all(is_tree(sentence.heads) for sentence in parsed)
        assert pydfs.evaluate(gold, parsed).uas > floor
    parser = pydfs.load(path, selection="none")
    assert parser.info()["learner"] == learner
    assert b"<html" in run("explain", tmp_path / "gold", "-m", path).stdout
    forms = [word.form for word in gold[0]]
    same = parser.parse(forms, upos=["DET"] * len(forms)).heads == parser.parse(forms).heads
    assert same == (learner == "lexical")


def test_options_that_a_learner_cannot_serve_are_refused(tmp_path, small):
    flags = ("train", small, "-o", tmp_path / "m", "--learner", "boosting")
    assert b"need the learner softmax" in run(*flags, "--order", 2, status=2).stderr
    assert b"for a sparse model" in run(*flags, "--scorer", "dense", status=2).stderr
    (tmp_path / "t").write_text("[arcs]\nhead.upos mod.upos\n[arcs]\nhead.parent mod.upos\n")
    assert b"read the tree" in run(*flags, "--templates", tmp_path / "t", status=1).stderr


def test_the_projection_agrees_with_a_general_solver():
    heads, modifiers = np.array([(h, m) for m in (1, 2, 3) for h in range(4) if h != m]).T
    by_word = modifiers == np.arange(1, 4)[:, None]
    by_pair = [(heads + modifiers == total) & (heads > 0) for total in (3, 4, 5)]
    limits = [optimize.LinearConstraint(by_word, 1, 1), optimize.LinearConstraint(by_pair, 0, 1)]
    for scores in np.random.default_rng(0).normal(0.3, 1, (10, len(heads))):
        exact = optimize.minimize(
            lambda y, s=scores: ((y - s) ** 2).sum(),
            np.full(len(heads), 1 / 3),
            bounds=[(0, 1)] * len(heads),
            constraints=limits,
        )
        assert nearest_adjacency(scores, heads, modifiers, 200) == pytest.approx(exact.x, abs=2e-3)


def test_the_coach_asks_only_for_what_is_within_reach():
    correct, scores = np.array([1, 1, 0, 0]), np.array([1.0, -8, 1, -8])
    assert coach(correct, scores, 0).tolist() == [True, True, False, False]
    assert coach(correct, scores, 0.1).tolist() == [True, False, False, False]


def test_coaching_trains_another_winner_classifier(train_file, test_file):
    models = [pydfs.train(train_file, imitation=name) for name in ("dagger", "coaching")]
    dagger, coached = (model._archive.array("winners.meta") for model in models)
    assert dagger.tolist() != coached.tolist()
    parser = models[1]._with(selection="winners")
    assert pydfs.evaluate(test_file, parser.parse_all(pydfs.read_conllu(test_file))).uas > 93


def test_learned_priorities_save_pops(model_file, test_file):
    archive = pydfs.load(model_file)._archive
    treebank = read_treebank([test_file], None, True, None)
    sample, model = treebank.sample(treebank.train), _core.open_model(archive)
    treebank.corpus.reserve_codes()
    for guessed in (False, True):
        treebank.corpus.encode(archive, sample, guessed)
    lessons = _core.AgendaExamples(model, sample, thresholds(model.stages))
    uniform = priorities.evaluate(lessons, priorities.by_feature("surprise"))
    assert uniform.uas == pytest.approx(
        measure([(model, sample)], thresholds(model.stages)).uas, abs=1
    )
    learned = priorities.evaluate(lessons, priorities.policy_gradient(lessons, 0.05, True))
    # A tree takes at least two pops a word, and learning must save most of those beyond that.
    fewest = 2 * treebank.count_words(treebank.train)
    assert learned.pops - fewest < 0.25 * (uniform.pops - fewest)
    assert learned.uas > uniform.uas - 1
    # The oracle pops an arc and a finished span for each word, and nothing else.
    pops, right, _ = lessons.run(0, [0.0] * len(_core.PRIORITY_FEATURES), math.inf, True, 1, 0)
    assert pops == 2 * right == 2 * lessons.words(0)
