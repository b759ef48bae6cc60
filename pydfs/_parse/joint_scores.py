"""Combine the teacher's scores with the fast model's, as a weighted product of experts."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pydfs import _core
from pydfs._models.archives import stored_lines, stored_tags

Matrix = NDArray[np.floating[Any]]  # a row for each word, and a column for each of its choices
# For each kind of choice, the weights of the teacher's scores and of the fast model's.
Weights = Mapping[str, Sequence[float]]

KINDS = ("heads", "labels", "coarse_tags", "full_tags", "entities")
_RULED_OUT = -1e6  # The core's decoders need finite scores.
_LOWEST = -30.0  # The teacher's log-probabilities are clipped here.
# A choice that the teacher never learned counts as this many nats behind the teacher's best.
_UNKNOWN_CHOICE = 3.0


class Translation:
    """Turns scores of the teacher's choices into scores of the fast model's."""

    def __init__(self, teachers: Sequence[Hashable], models: Sequence[Hashable]) -> None:
        """Both list their choices by name. The teacher may have a name several times."""
        numbers = {name: number for number, name in enumerate(models)}
        shared = sorted((numbers[name], at) for at, name in enumerate(teachers) if name in numbers)
        targets, self._sources = np.array(shared, np.intp).reshape(-1, 2).T
        self._targets, self._starts = np.unique(targets, return_index=True)
        self._width = len(models)

    def __call__(self, log_probabilities: Matrix) -> Matrix:
        """A choice that the teacher lacks gets minus infinity."""
        translated = np.full((len(log_probabilities), self._width), -np.inf, np.float32)
        if len(self._targets):
            shares = np.exp(np.maximum(log_probabilities[:, self._sources], _LOWEST))
            translated[:, self._targets] = np.log(np.add.reduceat(shares, self._starts, axis=1))
        return translated


def choices_of(model: _core.Archive) -> dict[str, list[Any]]:
    """Name the choices of each kind but heads, in the order in which the core scores them."""
    tags = stored_tags(model)
    return {
        "labels": stored_lines(model, "labels"),
        "coarse_tags": list(dict.fromkeys(upos or xpos for upos, xpos, _ in tags)),
        "full_tags": tags,
        "entities": stored_lines(model, "entities.tags"),
    }


def make_translations(vocabulary: Any, model: _core.Archive) -> dict[str, Translation]:
    """``vocabulary`` is the teacher's. A column of the tags that the model lacks is ignored."""
    choices = choices_of(model)
    is_used = [any(column) for column in zip(*choices["full_tags"], strict=True)]
    tags = [
        tuple(cell if used else "" for cell, used in zip(tag, is_used, strict=True))
        for tag in vocabulary.tags
    ]
    teachers = {
        "labels": vocabulary.labels,
        "coarse_tags": [upos or xpos for upos, xpos, _ in tags],
        "full_tags": tags,
        "entities": vocabulary.entities,
    }
    return {kind: Translation(teachers[kind], choices[kind]) for kind in choices}


class Opinion:
    """The teacher's scores for one sentence. The core calls `combine` for each kind of choice."""

    def __init__(self, scores: Any, translations: dict[str, Translation], weights: Weights) -> None:
        self._scores, self._translations, self._weights = scores, translations, weights

    def combine(self, kind: str, fast: Matrix, heads: list[int]) -> Matrix:
        """Return log-probabilities. ``fast`` has minus infinity for choices that are ruled out."""
        return joint_log_probabilities(self.teachers(kind, fast, heads), fast, self._weights[kind])

    def teachers(self, kind: str, fast: Matrix, heads: list[int]) -> Matrix:
        """Return the teacher's finite score for each of the fast model's choices."""
        if kind == "heads":
            return np.asarray(np.maximum(self._scores.arcs, _LOWEST))
        if kind == "labels":
            own = self._scores.labels(heads)
        else:
            own = self._scores.entities if kind == "entities" else self._scores.tags
        scores = self._translations[kind](own)
        best = scores.max(1, keepdims=True, where=fast > -np.inf, initial=_LOWEST)
        return np.where(scores == -np.inf, best - _UNKNOWN_CHOICE, scores)


def joint_log_probabilities(teachers: Matrix, fast: Matrix, weights: Sequence[float]) -> Matrix:
    is_allowed = fast > -np.inf
    totals = weights[0] * teachers + weights[1] * np.where(is_allowed, fast, 0)
    totals = np.where(is_allowed, totals, _RULED_OUT)
    totals -= totals.max(1, keepdims=True)
    return np.asarray(totals - np.log(np.exp(totals).sum(1, keepdims=True)))
