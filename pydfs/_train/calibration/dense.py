"""Choose a dense model's kind of tree, thresholds and confidences.

A dev file is often too small to show a loss of a tenth of a point. So the losses are measured on
held-out text that a teacher or the model itself has labelled, and then scaled by how far the later
layers' gain on that text overstates their gain on the dev file.
"""

from collections.abc import Iterable
from typing import Any

from pydfs import _core
from pydfs._train.calibration import loss_curves
from pydfs._train.calibration.measurement import Outcome, Trial, measure, thresholds
from pydfs._train.calibration.search import Knobs, search, winner_knobs
from pydfs._train.calibration.tuner import Tuner
from pydfs._train.calibration.winners import train_winners
from pydfs._train.job import Job

_MARGINS = (7, 6, 5, 4.5, 4, 3.6, 3.3, 3, 2.6, 2.2, 1.8, 1.4, 1, 0.7, 0.4, 0)  # in nats
_TAG_SHARE = 0.6  # of the first margin, within which a second tag keeps a word in doubt
_ALPHAS = (-0.3, 0.1, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9)
_PART_COST = 1000  # multiplications
BASELINES: dict[str, Any] = {"label": 2, "dictionary": 2}  # what winners and vine leave alone
_LEAST_SCALE, _GREATEST_SCALE = 0.25, 1.2


def tune_dense(
    job: Job, archive: _core.Archive, projective: Iterable[bool], coached: bool
) -> tuple[_core.Archive, dict[str, Any]]:
    """Return the tuned model, and its figures for the card. It has learned from neither the
    treebank's dev sentences nor its model-labelled ones."""
    treebank = job.treebank
    tuner = Tuner(job, [_core.open_model(archive)], [treebank.dev])
    tuner.choose_style(projective, [tuner.models[0].archive.text("style")[1] != 0])
    stages = tuner.models[0].stages
    plenty = treebank.model_labelled if len(treebank.model_labelled) else treebank.dev

    def trials(part: slice = slice(None)) -> list[Trial]:
        return [(tuner.models[0], treebank.sample(plenty[part], True))]

    def gain(of: list[Trial]) -> float:
        full, first = (measure(of, thresholds(stages, unused_stages=n)) for n in (0, stages - 1))
        return full.uas - first.uas

    lessons = trials(slice(0, None, 3))
    tuner.apply(train_winners(lessons, False, job.progress, coached, **BASELINES))
    gold = tuner.trials(guessed=True)
    scale = min(max(gain(gold) / max(gain(trials()), 1e-9), _LEAST_SCALE), _GREATEST_SCALE)
    curves = {"none": [loss_curves.Point(0, thresholds(stages), measure(gold, thresholds(stages)))]}
    parts = {"dynamic": slice(None), "winners": slice(1, None, 3), "vine": slice(1, None, 3)}
    with job.progress.phase("Calibrating", len(parts), "selections"):
        for name, part in parts.items():
            baseline = measure(trials(part), thresholds(stages))
            measured = _try_settings(name, trials(part), baseline)
            curves[name] = [
                loss_curves.Point(scale * loss, settings, measure(gold, settings))
                for loss, settings, _ in loss_curves.loss_curve(
                    measured, baseline, stages, job.progress
                )
            ]
            job.progress.advance()
    figures = tuner.store(curves)
    return tuner.models[0].archive, figures


def _try_settings(selection: str, trials: list[Trial], baseline: Outcome) -> loss_curves.Measured:
    stages = trials[0][0].stages

    def dynamic(steps: list[int]) -> _core.Thresholds:
        margins = [_MARGINS[step] for step in steps[1:]]
        label = _TAG_SHARE * margins[0]
        return thresholds(stages, label=label, dictionary=1 + steps[0], margins=margins)

    if selection == "vine":
        settings = (thresholds(stages, cascade=alpha, **BASELINES) for alpha in _ALPHAS)
        return ((one, measure(trials, one)) for one in settings)
    knobs = (
        Knobs([_core.DICTIONARIES - 2, *[len(_MARGINS) - 1] * stages], dynamic, first_stage=1)
        if selection == "dynamic"
        else winner_knobs(stages, stages - 1, **BASELINES)
    )
    return search(knobs._replace(part_cost=_PART_COST, most_changed=1), trials, baseline)
