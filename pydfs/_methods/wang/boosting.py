"""Structured boosting (Wang, Lin and Schuurmans 2007).

A local classifier says whether two words are linked. The training sentences are parsed with its
scores, the pairs that the parser gets wrong gain weight, and the classifier is trained again.
"""

from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import LogisticRegression

from pydfs import _core
from pydfs._methods.wang.arc_matrix import ArcMatrix, as_tables
from pydfs._methods.wang.task import Task

_ROUNDS = 6
_COST = 0.05
_GAIN = 1.0


def rounds(task: Task) -> Iterator[_core.Archive]:
    arcs = ArcMatrix(task.model, task.job.treebank.sample(task.sentences))
    arcs.keep(arcs.useful_slots())
    importance = arcs.known.astype(float)
    weights = np.zeros(len(arcs.slots))
    for _ in range(_ROUNDS):
        if (arcs.known & ~arcs.gold).any():
            classifier = LogisticRegression(solver="liblinear", C=_COST, tol=0.003, random_state=0)
            weights = classifier.fit(arcs.features, arcs.gold, importance).coef_[0]
        yield as_tables(task.model, arcs.weights_by_slot(weights))
        chosen = arcs.best_trees(arcs.features @ weights.astype(np.float32))
        importance += _GAIN * (arcs.known & (chosen != arcs.gold))


def learn(task: Task) -> _core.Archive:
    *_, last = rounds(task)
    return last
