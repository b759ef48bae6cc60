"""Choose a dense model's kind of tree, thresholds and confidences.

The search for thresholds only compares the model with itself, so it runs on model-labelled text,
of which there is plenty. Whether a setting's changes do harm is judged on gold trees alone.
"""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pydfs import _core
from pydfs._train.calibration import loss_curves
from pydfs._train.calibration.measurement import Outcome, Trial, measure, thresholds
from pydfs._train.calibration.search import SearchSpace, search, winner_space
from pydfs._train.calibration.tuner import Tuner
from pydfs._train.calibration.winners import train_winners
from pydfs._train.job import Job
from pydfs._train.treebank import Ids

_MARGINS = (7, 6, 5, 4.5, 4, 3.6, 3.3, 3, 2.6, 2.2, 1.8, 1.4, 1, 0.7, 0.4, 0)  # In nats.
_TAG_SHARE = 0.6  # The margin for tags is this share of the first layer's margin for arcs.
_ALPHAS = (-0.3, 0.1, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9)
_PART_COST = 1000  # Handling one arc takes as long as this many multiplications.
# In the shipped models, a changed head costs 0.15 of a right one where 1% of heads change, and
# more as more of them do. Models differ from that by about 0.1, as a sample of 100 changes would.
_HARM_SLOPE, _MAX_USUAL_HARM, _PRIOR_CHANGES = 15, 0.4, 100
# These thresholds stay fixed under the selections "winners" and "vine".
BASELINES: dict[str, Any] = {"label": 2, "dictionary": 2}


def tune_dense(
    job: Job, archive: _core.Archive, projective: Iterable[bool], coached: bool
) -> tuple[_core.Archive, dict[str, Any]]:
    """Return the tuned model and its figures for the card.

    The model must not have been trained on the treebank's dev or model-labelled sentences.
    """
    treebank = job.treebank
    tuner = Tuner(job, [_core.open_model(archive)], [treebank.dev])
    tuner.choose_style(projective, [tuner.models[0].archive.text("style")[1] != 0])
    text = treebank.model_labelled if len(treebank.model_labelled) else treebank.dev

    def trials(sentences: Ids, predicted_tags: bool = True) -> list[Trial]:
        return [(tuner.models[0], treebank.sample(sentences, predicted_tags))]

    for_classifier = text[::3]
    tuner.apply(train_winners(trials(for_classifier), False, job.progress, coached, **BASELINES))
    # For each selection: the text that guides the search, and the gold sentences.
    sentences = {
        "none": (text[:0], treebank.dev),
        "dynamic": (text, treebank.dev),
        "winners": (text[1::3], np.setdiff1d(treebank.dev, for_classifier)),
        "vine": (text, treebank.dev),
    }
    curves = {}
    with job.progress.phase("Calibrating", len(sentences), "selections"):
        for name, (guide, gold) in sentences.items():
            on_text = trials(guide)
            candidates = _candidate_settings(name, on_text)
            points = _measure_losses(candidates, on_text, trials(gold, False), trials(gold, True))
            curves[name] = loss_curves.loss_curve(points, job.progress)
            job.progress.advance()
    figures = tuner.store(curves)
    return tuner.models[0].archive, figures


def _measure_losses(
    candidates: Iterable[_core.Thresholds],
    text: list[Trial],
    gold_tags: list[Trial],
    predicted_tags: list[Trial],
) -> Iterator[loss_curves.Point]:
    """One curve serves input with and without tags, so the larger of the two losses counts."""
    conditions, unpruned = (gold_tags, predicted_tags), thresholds(text[0][0].stages)
    baselines = [measure(trials, unpruned) for trials in conditions]
    text_heads = measure(text, unpruned).heads
    yield loss_curves.Point(0.0, unpruned, baselines[-1])
    for settings in candidates:
        changes_in_text = measure(text, settings).heads != text_heads
        outcomes = [measure(trials, settings) for trials in conditions]
        loss = max(
            estimate_loss(baseline, outcome, changes_in_text)
            for baseline, outcome in zip(baselines, outcomes, strict=True)
        )
        yield loss_curves.Point(loss, settings, outcomes[-1])


def estimate_loss(baseline: Outcome, outcome: Outcome, changes_in_text: NDArray[np.bool_]) -> float:
    """Return the points of UAS lost, plus one standard error.

    The loss is the share of heads that change, times the net harm of a change. Any text shows the
    share. Only gold trees show the harm, and they may be few, so it is smoothed.
    """
    changes = baseline.heads != outcome.heads
    all_changes = np.concatenate([changes, changes_in_text])
    share = (int(all_changes.sum()) + 1) / (all_changes.size + 1)
    lost = int((baseline.right_heads - outcome.right_heads).sum())
    usual_harm = min(_HARM_SLOPE * share, _MAX_USUAL_HARM)
    evidence = int(changes.sum()) + _PRIOR_CHANGES
    harm = max(lost + _PRIOR_CHANGES * usual_harm, 0) / evidence + 1 / math.sqrt(evidence)
    # A model that loses more than is usual must not hide behind the prior. One word may be chance.
    return max(100 * share * harm, 100 * (lost - 1) / max(changes.size, 1))


def _candidate_settings(selection: str, trials: list[Trial]) -> Iterable[_core.Thresholds]:
    """Return thresholds from the most conservative to the most aggressive."""
    stages = trials[0][0].stages

    def dynamic(steps: list[int]) -> _core.Thresholds:
        margins = [_MARGINS[step] for step in steps[1:]]
        label = _TAG_SHARE * margins[0]
        return thresholds(stages, label=label, dictionary=1 + steps[0], margins=margins)

    if selection == "none":
        return []
    if selection == "vine":
        return [thresholds(stages, cascade=alpha, **BASELINES) for alpha in _ALPHAS]
    if selection == "dynamic":
        max_steps = [_core.DICTIONARIES - 2, *[len(_MARGINS) - 1] * stages]
        space = SearchSpace(max_steps, dynamic, first_stage=1)
    else:
        space = winner_space(stages, stages - 1, **BASELINES)
    space = space._replace(part_cost=_PART_COST, max_changed=1)
    return (settings for settings, _ in search(space, trials, measure(trials, thresholds(stages))))
