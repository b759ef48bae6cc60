"""Train a model's arcs with one of the learners, and all else as usual."""

import itertools
from collections.abc import Callable, Sequence

import numpy as np

from pydfs import _core
from pydfs._base.errors import InputError
from pydfs._io.input import StrPath, source_name
from pydfs._methods.wang import boosting, lexical, local_margin, semi_convex
from pydfs._methods.wang.similarity import WordSpace
from pydfs._methods.wang.task import Task
from pydfs._models.templates import Group, load_groups, of_kind, read_built_in
from pydfs._train.job import Job
from pydfs._train.raw_text import spread_evenly, untagged_rows
from pydfs._train.sparse.front_end import FrontEnd
from pydfs._train.sparse.pipeline import ArcLearner
from pydfs._train.sparse.scorers import train_scorers
from pydfs._train.treebank import Ids

LEARNERS: dict[str, Callable[[Task], _core.Archive]] = {
    "local-margin": local_margin.learn,
    "boosting": boosting.learn,
    "semi-convex": semi_convex.learn,
    "lexical": lexical.learn,
}
_WORD_PAIRS = Group("arcs", ["head.form mod.form direction"])
_PAIR_TABLE_BITS = 22  # Raw text has far more pairs than the treebank that a table is sized by.
_RAW_WORDS = 100_000


def arc_learner(name: str) -> ArcLearner:
    """Adapt one of `LEARNERS` to the training pipeline of sparse models."""
    return ArcLearner(
        groups=lambda options: groups_for(name, options.templates),
        train=lambda *inputs: train_arcs(name, make_tasks(*inputs)),
        always_scores_siblings=name == "lexical",
    )


def groups_for(learner: str, templates: StrPath) -> list[Group]:
    """Return a learner's template groups, of which the last for arcs holds the word pairs."""
    groups = load_groups(templates, 1)
    arcs = of_kind(read_built_in("wang") if templates == "default" else groups, "arcs")
    if learner == "lexical":
        arcs = []
    elif any(group.reads_tree for group in arcs):
        raise InputError(
            f"{source_name(templates)}:1: {learner} cannot learn templates that read the tree"
        )
    return [*arcs, _WORD_PAIRS, *(group for group in groups if group.kind != "arcs")]


def make_tasks(
    job: Job, front_end: FrontEnd, gold: Sequence[Ids], groups: list[Group]
) -> list[Task]:
    """Return one task for each set of gold sentences, with its labeller already trained."""
    treebank, raw = job.treebank, front_end.raw
    models = train_scorers(job, gold, groups, ("labels", "vine"))
    texts = [(treebank.corpus, treebank.train)]
    tagged = np.zeros(0, np.int32)
    if raw:
        texts.append((raw, np.arange(len(raw), dtype=np.int32)))
        rows = untagged_rows(raw, spread_evenly(raw.counts()[:, 0], _RAW_WORDS))
        tagged = treebank.add(itertools.chain([rows, b""]).__next__, "<raw text>")
        treebank.corpus.reserve_codes()
        treebank.corpus.encode(front_end.archive, treebank.sample(tagged), True)
    space = WordSpace(texts)
    return [
        Task(job, _with_pair_table(model), job.mixed(ids, treebank.model_labelled), space, tagged)
        for model, ids in zip(models, gold, strict=True)
    ]


def train_arcs(learner: str, tasks: Sequence[Task]) -> list[_core.Model]:
    progress, models = tasks[0].job.progress, []
    with progress.phase("Learning arcs", len(tasks), "models"):
        for task in tasks:  # One at a time, since each holds all its arcs in memory.
            models.append(_core.open_model(task.model.archive | LEARNERS[learner](task)))
            progress.advance()
    return models


def _with_pair_table(model: _core.Model) -> _core.SparseModel:
    name, bits = f"weights.arcs.{model.stages - 1}", model.archive.array("table_bits.arcs")
    size = len(model.archive.array(name)) - (1 << int(bits[-1])) + (1 << _PAIR_TABLE_BITS)
    bits[-1] = _PAIR_TABLE_BITS
    larger = _core.Archive({name: np.zeros(size, np.uint8), "table_bits.arcs": bits})
    opened = _core.open_model(model.archive | larger)
    assert isinstance(opened, _core.SparseModel)
    return opened
