"""Make the choices that need held-out sentences."""

import functools
from collections.abc import Iterable
from typing import Any

import numpy as np

from pydfs import _core
from pydfs._models.archives import with_arrays
from pydfs._parse.settings import SELECTIONS
from pydfs._train.calibration import loss_curves
from pydfs._train.calibration.measurement import Trial, measure, thresholds
from pydfs._train.job import Job
from pydfs._train.treebank import Ids


class Tuner:
    """Makes each choice on sentences that a model has not seen, and applies it to every model."""

    def __init__(self, job: Job, models: list[_core.Model], held_out: list[Ids]) -> None:
        self.models = models
        self._treebank = job.treebank
        self._held_out = held_out
        self._progress = job.progress
        self._stages = models[0].stages

    def trials(
        self, part: slice = slice(None), predicted_tags: bool = False, **changes: Any
    ) -> list[Trial]:
        return [
            (with_arrays(model, changes), self._treebank.sample(ids[part], predicted_tags))
            for model, ids in zip(self.models, self._held_out, strict=True)
        ]

    def apply(self, arrays: dict[str, Any]) -> None:
        self.models = [with_arrays(model, arrays) for model in self.models]

    def choose_style(self, projective: Iterable[bool], single_root: Iterable[bool]) -> None:
        """Choose the most accurate kind of tree among those that are allowed."""
        styles = [bytes([p, s]) for p in projective for s in single_root]
        conservative = thresholds(self._stages, margins=[7] * self._stages)
        outcomes = self._progress.run(
            [functools.partial(measure, self.trials(style=style), conservative) for style in styles]
        )
        accuracies = [outcome.uas for outcome in outcomes]
        self.apply({"style": styles[accuracies.index(max(accuracies))]})

    def calibrate(self, second_order: bool) -> dict[str, Any]:
        """Store each selection's thresholds and confidences; return their figures for the card."""
        everything = self.trials()
        unseen_by_classifier = self.trials(slice(1, None, 2))
        with self._progress.phase("Calibrating", len(SELECTIONS), "selections"):
            run_unpruned = functools.partial(
                measure, settings=thresholds(self._stages), labels=True
            )
            baseline, half_baseline = self._progress.run(
                [functools.partial(run_unpruned, t) for t in (everything, unseen_by_classifier)]
            )

            def find_curve(name: str) -> list[loss_curves.Point]:
                trials, unpruned = (
                    (unseen_by_classifier, half_baseline)
                    if name == "winners"
                    else (everything, baseline)
                )
                points = loss_curves.measure_losses(name, trials, unpruned, second_order)
                curve = loss_curves.loss_curve(points, self._progress)
                self._progress.advance()
                return curve

            found = self._progress.run([functools.partial(find_curve, s) for s in SELECTIONS])
            curves = dict(zip(SELECTIONS, found, strict=True))
            loss_curves.add_label_margins(everything, curves["dynamic"], self._progress)
        return self.store(curves)

    def store(self, curves: dict[str, list[loss_curves.Point]]) -> dict[str, Any]:
        """Store the curves, fit confidences at their default points, and return the figures."""
        knots = len(self.models[0].archive.array("confidence.none")) // 2
        outcomes = {}
        for name, curve in curves.items():
            settings = loss_curves.default_point(curve).settings
            outcomes[name] = [
                measure(self.trials(predicted_tags=predicted), settings, labels=True)
                for predicted in (False, True)
            ]
            confidences = np.concatenate(
                [loss_curves.confidence_knots(outcome, knots) for outcome in outcomes[name]]
            )
            self.apply(
                {f"curve.{name}": loss_curves.curve_array(curve), f"confidence.{name}": confidences}
            )
        baseline, retagged = outcomes["none"]
        return {
            "held_out": {
                "words": len(baseline.leads),
                "uas": round(baseline.uas, 2),
                "las": round(baseline.las, 2),
                "tags": round(
                    100 * int(retagged.right_tags.sum()) / max(len(baseline.leads), 1), 2
                ),
                "las_predicted_tags": round(retagged.las, 2),
            },
            "calibration": {name: loss_curves.describe_curve(c) for name, c in curves.items()},
        }
