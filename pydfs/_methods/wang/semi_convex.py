"""Semi-supervised convex training (Wang, Schuurmans and Lin 2008).

The objective is the structured hinge on trees plus, on raw sentences, the squared distance from
the arcs' scores to the nearest relaxed adjacency matrix. Both are convex in the weights.
"""

from collections.abc import Iterator

import numpy as np

from pydfs import _core
from pydfs._methods.wang.arc_matrix import ArcMatrix, as_tables
from pydfs._methods.wang.task import Task
from pydfs._train.sparse.word_classes import Numbers

RAW_WEIGHT = 0.002
_EPOCHS, _LEARNING_RATE = 8, 0.1
_SENTENCES_IN_STEP = 32
_PROJECTION_ROUNDS, _THRESHOLD_ROUNDS = 3, 12
_NATS = 2  # A margin of 1 becomes this many nats in the model.


def learn(task: Task, raw_weight: float = RAW_WEIGHT) -> _core.Archive:
    rng = np.random.default_rng(task.job.seed % 2**64)
    sample = task.job.treebank.sample
    trees = ArcMatrix(task.model, sample(rng.permutation(task.sentences)))
    raw = ArcMatrix(task.model, sample(rng.permutation(task.raw), predicted_tags=True))
    slots = trees.useful_slots()
    trees.keep(slots)
    raw.keep(slots)
    weights, mean = np.zeros((2, len(slots)), np.float32)
    squares = np.ones(len(slots), np.float32)
    raw_steps = _steps(raw, rng) if raw_weight and len(task.raw) else None
    steps = _steps(trees, rng)
    for number in range(_EPOCHS * len(range(0, len(trees.starts) - 1, _SENTENCES_IN_STEP))):
        gradient = _hinge_gradient(trees, *next(steps), weights)
        if raw_steps:
            gradient += raw_weight * _squares_gradient(raw, *next(raw_steps), weights)
        squares += gradient**2
        weights -= _LEARNING_RATE * gradient / np.sqrt(squares)
        mean += (weights - mean) * (2 / (number + 2))  # Later steps count for more.
    return as_tables(task.model, _NATS * trees.weights_by_slot(mean))


def _steps(arcs: ArcMatrix, rng: np.random.Generator) -> Iterator[tuple[int, int]]:
    """Yield minibatches of consecutive sentences for ever."""
    count = len(arcs.starts) - 1
    while True:
        for first in rng.permutation(range(0, count, _SENTENCES_IN_STEP)).tolist():
            yield first, min(first + _SENTENCES_IN_STEP, count)


def _hinge_gradient(arcs: ArcMatrix, first: int, last: int, weights: Numbers) -> Numbers:
    rows = slice(arcs.starts[first], arcs.starts[last])
    features, gold, known = arcs.features[rows], arcs.gold[rows], arcs.known[rows]
    worst = arcs.best_trees(features @ weights + (known & ~gold), first, last)
    gradient: Numbers = features.T @ ((worst & known).astype(np.float32) - gold)
    return gradient


def _squares_gradient(arcs: ArcMatrix, first: int, last: int, weights: Numbers) -> Numbers:
    rows = slice(arcs.starts[first], arcs.starts[last])
    features = arcs.features[rows]
    scores = features @ weights
    # No tree changes if all the arcs into a word gain the same, so that is left free.
    word = arcs.modifiers[rows] - arcs.modifiers[rows.start]
    scores = scores - (np.bincount(word, scores) - 1)[word] / np.bincount(word)[word]
    nearest = nearest_adjacency(scores, arcs.heads[rows], arcs.modifiers[rows])
    gradient: Numbers = features.T @ (scores - nearest).astype(np.float32)
    return gradient


def nearest_adjacency(
    scores: Numbers, heads: Numbers, modifiers: Numbers, rounds: int = _PROJECTION_ROUNDS
) -> Numbers:
    """Find the nearest relaxed adjacency matrix by Dykstra's projections.

    Its entries add up to 1 over each word's heads, and to at most 1 over an arc and its reverse.
    Longer cycles are not ruled out.
    """
    word = np.unique(modifiers, return_inverse=True)[1]
    ends = np.sort([heads, modifiers], axis=0).astype(np.int64)
    pair = np.unique(ends[0] << 32 | ends[1], return_inverse=True)[1]
    shares, owed_by_word, owed_by_pair = scores.astype(float), 0.0 * scores, 0.0 * scores
    for _ in range(rounds):
        wanted = shares + owed_by_pair
        excess = (np.bincount(pair, wanted) - 1).clip(0) / np.bincount(pair)
        owed_by_pair = excess[pair]
        wanted += owed_by_word - owed_by_pair
        shares = _onto_simplices(wanted, word)
        owed_by_word = wanted - shares
    return shares


def _onto_simplices(values: Numbers, group: Numbers) -> Numbers:
    """Project each group onto the probability simplex, by Michelot's method."""
    active = np.ones(len(values), bool)
    for _ in range(_THRESHOLD_ROUNDS):
        floors = (np.bincount(group, values * active) - 1) / np.bincount(group, active)
        active = values > floors[group]
    shares: Numbers = (values - floors[group]).clip(0)
    return shares
