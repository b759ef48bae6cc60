"""Train the weights of a model for each split of the data."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from pydfs import _core
from pydfs._templates import Group, format_groups
from pydfs._training.data import Ids, Treebank
from pydfs._training.progress import Progress

_TRAINERS = {
    "arcs": _core.train_arcs,
    "siblings": _core.train_siblings,
    "labels": _core.train_labels,
    "vine": _core.train_vine,
}
_PASSES = {"arcs": 6, "siblings": 4, "labels": 4, "vine": 3}
# Siblings learn on top of the arcs; the two chains are independent.
_CHAINS = (("arcs", "siblings"), ("labels", "vine"))


def with_arrays(model: _core.Model, arrays: dict[str, Any]) -> _core.Model:
    """A copy of the model with these arrays, or bytes, replaced."""
    typed = {
        k: np.frombuffer(v, np.uint8) if isinstance(v, bytes) else v for k, v in arrays.items()
    }
    return model.updated(_core.Archive(typed))


def train_scorers(
    treebank: Treebank,
    sentences: Sequence[Ids],
    groups: list[Group],
    seed: int,
    progress: Progress,
    kinds: Sequence[str] = tuple(_TRAINERS),
) -> list[_core.Model]:
    """One model for each set of sentences, with the groups of these kinds trained."""
    kinds = [kind for kind in kinds if any(group.kind == kind for group in groups)]
    samples = [treebank.sample(ids) for ids in sentences]

    def train_chain(chain: Sequence[str], at: int) -> list[_core.Archive]:
        tables: list[_core.Archive] = []
        for kind in (kind for kind in chain if kind in kinds):
            model = functools.reduce(_core.Model.updated, tables, models[at])
            tables.append(
                _TRAINERS[kind](model, samples[at], seed, _PASSES[kind], progress.advance)
            )
        return tables

    total = sum(map(treebank.count_words, sentences)) * sum(_PASSES[kind] for kind in kinds)
    with progress.phase("Learning weights", total, "words"):
        text = format_groups(groups)
        models = progress.run([functools.partial(_core.blank_model, s, text) for s in samples])
        jobs = [(chain, at) for chain in _CHAINS for at in range(len(models))]
        results = progress.run([functools.partial(train_chain, *job) for job in jobs])
    for (_, at), tables in zip(jobs, results, strict=True):
        models[at] = functools.reduce(_core.Model.updated, tables, models[at])
    return models
