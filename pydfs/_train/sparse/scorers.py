"""Train the weights of a parser for each split of the data."""

import functools
import operator
from collections.abc import Sequence

from pydfs import _core
from pydfs._models.templates import Group, format_groups
from pydfs._train.job import Job
from pydfs._train.treebank import Ids

_TRAINERS = {
    "arcs": _core.train_arcs,
    "siblings": _core.train_siblings,
    "labels": _core.train_labels,
    "vine": _core.train_vine,
}
# Siblings learn on top of the arcs; the two chains are independent.
_CHAINS = (("arcs", "siblings"), ("labels", "vine"))


def train_scorers(
    job: Job, gold: Sequence[Ids], groups: list[Group], kinds: Sequence[str] = tuple(_TRAINERS)
) -> list[_core.Model]:
    """Return one model for each set of gold sentences, with groups of these kinds trained."""
    kinds = [kind for kind in kinds if any(group.kind == kind for group in groups)]
    training = [job.mixed(ids, job.treebank.model_labelled) for ids in gold]
    samples = [job.treebank.sample(ids) for ids in training]

    def with_tables(at: int, tables: list[_core.Archive]) -> _core.Model:
        return _core.open_model(functools.reduce(operator.or_, tables, models[at].archive))

    def train_chain(chain: Sequence[str], at: int) -> list[_core.Archive]:
        tables: list[_core.Archive] = []
        for kind in (kind for kind in chain if kind in kinds):
            schedule = job.schedule(kind, training[at])
            tables.append(_TRAINERS[kind](with_tables(at, tables), samples[at], schedule))
        return tables

    total = sum(job.work(kind, ids) for kind in kinds for ids in training)
    with job.progress.phase("Learning weights", total, "words"):
        text = format_groups(groups)
        models = job.progress.run([functools.partial(_core.blank_model, s, text) for s in samples])
        tasks = [(chain, at) for chain in _CHAINS for at in range(len(models))]
        results = job.progress.run([functools.partial(train_chain, *task) for task in tasks])
    for (_, at), tables in zip(tasks, results, strict=True):
        models[at] = with_tables(at, tables)
    return models
