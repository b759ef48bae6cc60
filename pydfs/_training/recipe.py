"""Training from start to finish; docs/training.md gives the reasons for each step."""

import functools
import json
import os
from collections.abc import Iterable
from pathlib import PurePath
from typing import Any

from pydfs import _core
from pydfs._input import StrPath, source_name
from pydfs._measurement import Trial, measure, thresholds
from pydfs._parser import SELECTIONS, Parser
from pydfs._templates import load_groups
from pydfs._threads import thread_count
from pydfs._training import calibration
from pydfs._training.data import Ids, Treebank, read_treebank
from pydfs._training.progress import Progress
from pydfs._training.ranking import rank_groups
from pydfs._training.scorers import train_scorers, with_arrays
from pydfs._training.winners import train_winners

_TREES = {"auto": (True, False), "projective": (True,), "non-projective": (False,)}


def train(
    files: StrPath | Iterable[StrPath],
    *,
    dev: StrPath | None = None,
    order: int = 1,
    trees: str = "auto",
    templates: StrPath = "default",
    rank: bool = False,
    multiple_roots: bool = False,
    seed: int = 0,
    threads: int | None = None,
    encoding: str | None = None,
    credit: str | None = None,
) -> Parser:
    """Train a parser on CoNLL-U. The same data and seed give the same model.

    Args:
        dev: sentences to tune on; parts of the training files are held out too, as needed.
        order: 2 also scores pairs of siblings.
        trees: auto, projective or non-projective.
        templates: default, mst or a template file.
        rank: order and group the templates for this treebank first.
        multiple_roots: accept sentences with several roots.
        credit: who made the data and under what licence, for ``pydfs info`` to show.
    """
    paths = [files] if isinstance(files, str | os.PathLike) else list(files)
    if not paths:
        raise ValueError("there are no training files")
    if order not in (1, 2):
        raise ValueError(f"order is {order!r}; choose 1 or 2")
    if trees not in _TREES:
        raise ValueError(f"trees is {trees!r}; choose auto, projective or non-projective")
    progress = Progress(thread_count(threads))
    groups = load_groups(templates, order)
    treebank = read_treebank(paths, dev, not multiple_roots, encoding)
    splits = treebank.splits()
    seed_bits = seed % 2**64
    if rank:
        richest = max(splits, key=lambda split: treebank.count_words(split.held_out))
        groups = rank_groups(treebank, richest, groups, seed_bits, progress)

    models = train_scorers(treebank, [split.train for split in splits], groups, seed_bits, progress)
    tuner = _Tuner(treebank, models, [split.held_out for split in splits], progress)
    tuner.choose_style(_TREES[trees], (True, False) if multiple_roots else (True,))
    tuner.apply(train_winners(tuner.trials(slice(0, None, 2)), order == 2, progress))
    card = {
        "trained_on": [PurePath(source_name(path)).name for path in paths],
        "sentences": len(treebank.train),
        "words": treebank.count_words(treebank.train),
        "seed": seed,
        "credit": credit,
        **tuner.calibrate(order == 2),
    }
    return Parser(with_arrays(tuner.models[0], {"card": json.dumps(card).encode()}))


class _Tuner:
    """Makes each choice on sentences that a model has not seen, and applies it to every model."""

    def __init__(
        self, treebank: Treebank, models: list[_core.Model], held_out: list[Ids], progress: Progress
    ) -> None:
        self.models = models
        self._treebank = treebank
        self._held_out = held_out
        self._progress = progress
        self._stages = models[0].stages

    def trials(self, part: slice = slice(None), **changes: Any) -> list[Trial]:
        return [
            (with_arrays(model, changes), self._treebank.sample(ids[part]))
            for model, ids in zip(self.models, self._held_out, strict=True)
        ]

    def apply(self, arrays: dict[str, Any]) -> None:
        self.models = [with_arrays(model, arrays) for model in self.models]

    def choose_style(self, projective: Iterable[bool], single_root: Iterable[bool]) -> None:
        styles = [bytes([p, s]) for p in projective for s in single_root]
        careful = thresholds(self._stages, margins=[7] * self._stages)
        outcomes = self._progress.run(
            [functools.partial(measure, self.trials(style=style), careful) for style in styles]
        )
        accuracies = [outcome.uas for outcome in outcomes]
        self.apply({"style": styles[accuracies.index(max(accuracies))]})

    def calibrate(self, second_order: bool) -> dict[str, Any]:
        """Store each selection's thresholds and confidences; return their figures for the card."""
        options = {
            name: calibration.candidates(name, self._stages, second_order) for name in SELECTIONS
        }
        knots = len(self.models[0].array("confidence.none"))
        everything = self.trials()
        unseen_by_classifier = self.trials(slice(1, None, 2))
        curves = {}
        total = sum(len(family) for families in options.values() for family in families)
        with self._progress.phase("Calibrating", total, "settings"):
            run_unpruned = functools.partial(
                measure, settings=thresholds(self._stages), labels=True
            )
            baseline, half_baseline = self._progress.run(
                [functools.partial(run_unpruned, t) for t in (everything, unseen_by_classifier)]
            )
            for name in SELECTIONS:
                trials, unpruned = (
                    (unseen_by_classifier, half_baseline)
                    if name == "winners"
                    else (everything, baseline)
                )
                curves[name] = min(
                    (
                        calibration.loss_curve(trials, family, unpruned, self._progress)
                        for family in options[name]
                    ),
                    key=lambda curve: calibration.default_point(curve).outcome.spent,
                )
            calibration.add_label_margins(everything, curves["dynamic"], self._progress)
        for name, curve in curves.items():
            confidences = calibration.confidence_knots(
                calibration.default_point(curve).outcome, knots
            )
            self.apply(
                {f"curve.{name}": calibration.curve_array(curve), f"confidence.{name}": confidences}
            )
        return {
            "held_out": {
                "words": len(baseline.leads),
                "uas": round(baseline.uas, 2),
                "las": round(baseline.las, 2),
            },
            "calibration": {name: calibration.describe_curve(c) for name, c in curves.items()},
        }
