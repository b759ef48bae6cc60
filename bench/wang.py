"""Rerun the comparisons of Wang's thesis on a treebank.

Each figure is the UAS on TEST from gold tags, with no selection, for a model trained on a sample of
TRAIN. It is the mean over the seeds, each of which draws its own sample.
"""

import argparse
import dataclasses
import statistics
from collections.abc import Iterator

import numpy as np
from tables import print_table

from pydfs import _core
from pydfs._methods.wang import boosting, lexical, local_margin, semi_convex
from pydfs._methods.wang.learners import groups_for, make_tasks
from pydfs._methods.wang.task import Task
from pydfs._models.templates import Group, format_groups, load_groups
from pydfs._train.calibration.measurement import measure, thresholds
from pydfs._train.job import Job
from pydfs._train.progress import Progress
from pydfs._train.sparse.front_end import train_front_end
from pydfs._train.sparse.scorers import train_scorers
from pydfs._train.treebank import read_treebank

PUBLISHED = {
    "lexical": "79.9, against 71.1 from tags alone",
    "local-margin, no tags, with the Laplacian": "gains",
    "boosting, last round": "gains",
    "semi-convex, no tags, with raw text": "gains",
}


def scores(options: argparse.Namespace, seed: int) -> Iterator[tuple[str, float]]:
    whole = read_treebank([options.train], options.test, False, None)
    drawn = np.random.default_rng(seed).permutation(whole.train)[: options.sentences]
    treebank = dataclasses.replace(whole, train=np.sort(drawn))
    job, groups = Job(treebank, seed, Progress(1)), groups_for("boosting", "default")
    front_end = train_front_end(job, format_groups(groups), options.raw_text, (), None, crf=False)

    def uas(model: _core.Model) -> float:
        return measure([(model, treebank.sample(treebank.dev))], thresholds(model.stages)).uas

    def with_arcs(task: Task, arcs: _core.Archive) -> float:
        return uas(_core.open_model(task.model.archive | arcs))

    (task,) = make_tasks(job, front_end, [treebank.train], groups_for("lexical", "default"))
    yield "lexical, unsmoothed", with_arcs(task, lexical.learn(task, smoothed=False))
    yield "lexical", with_arcs(task, lexical.learn(task))
    # The papers on margins had no tags: only the pair of words, and its distance.
    for note, used in ((", no tags", [Group("arcs", ["distance"]), *groups[1:]]), ("", groups)):
        (task,) = make_tasks(job, front_end, [treebank.train], used)
        yield f"local-margin{note}", with_arcs(task, local_margin.learn(task, laplacian=0))
        yield f"local-margin{note}, with the Laplacian", with_arcs(task, local_margin.learn(task))
        yield f"semi-convex{note}", with_arcs(task, semi_convex.learn(task, raw_weight=0))
        yield f"semi-convex{note}, with raw text", with_arcs(task, semi_convex.learn(task))
    first, *_, last = boosting.rounds(task)
    yield "boosting, first round", with_arcs(task, first)
    yield "boosting, last round", with_arcs(task, last)
    for name, used in (("the same", groups), ("its own", load_groups("default", 1))):
        (model,) = train_scorers(job, [treebank.train], used, ["arcs"])
        yield f"softmax, {name} templates", uas(model)


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("train", metavar="TRAIN", help="CoNLL-U file to draw training samples from.")
    cli.add_argument("test", metavar="TEST", help="CoNLL-U file to measure on.")
    cli.add_argument("raw_text", nargs="+", metavar="RAW_TEXT", help="Files of plain text.")
    cli.add_argument(
        "--sentences", type=int, default=1000, help="Number of sentences in each sample."
    )
    cli.add_argument("--seeds", type=int, default=3, help="Number of samples to average over.")
    options = cli.parse_args()
    runs = [dict(scores(options, seed)) for seed in range(options.seeds)]
    rows = (
        (name, statistics.mean(run[name] for run in runs), PUBLISHED.get(name, ""))
        for name in runs[0]
    )
    print_table(("Learner", "UAS", "Published"), rows)


if __name__ == "__main__":
    main()
