"""Measure, on held-out sentences, what each selection loses as its thresholds tighten."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize

from pydfs import _core
from pydfs._parse.settings import DEFAULT_MAX_LOSS
from pydfs._train.calibration.measurement import Outcome, Trial, loss_bound, measure, thresholds
from pydfs._train.calibration.search import dynamic_space, search, winner_space
from pydfs._train.calibration.winners import winner_stages
from pydfs._train.progress import Progress

# Each list runs from conservative to aggressive.
_VINE_ALPHAS = (-0.5, -0.1, 0.1, 0.2, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.75)
_LABEL_MARGINS = (7, 5, 4, 3, 2.5, 2, 1.5, 1)
_LABEL_SHARE = 0.25  # Labels may add this share of the loss that is allowed for heads.
_CASCADE_LEAD = 0.3  # The first-order pass is more accurate than the vine, so it prunes more.


class Point(NamedTuple):
    loss: float  # An upper estimate, in points of UAS.
    settings: _core.Thresholds
    outcome: Outcome


def loss_curve(points: Iterable[Point], progress: Progress) -> list[Point]:
    """Keep the points that some ``max_loss`` can choose, so that the losses rise along the curve.

    The points come from no selection at all to the most aggressive. One that measures no more
    loss than the point before it replaces that point, and inherits its larger loss.
    """
    curve: list[Point] = []
    for point in points:
        progress.advance(0)  # This raises if the user has interrupted.
        if len(curve) > 1 and point.loss <= curve[-1].loss:
            point = point._replace(loss=curve.pop().loss)
        curve.append(point)
    return curve


def measure_losses(
    selection: str, trials: Sequence[Trial], baseline: Outcome, second_order: bool
) -> Iterator[Point]:
    """Search for a sparse model's thresholds on gold sentences, and give each setting's loss."""
    yield Point(0.0, thresholds(trials[0][0].stages), baseline)
    for settings, outcome in _try_settings(selection, trials, baseline, second_order):
        yield Point(loss_bound(baseline.right_heads, outcome.right_heads), settings, outcome)


def _try_settings(
    selection: str, trials: Sequence[Trial], baseline: Outcome, second_order: bool
) -> Iterator[tuple[_core.Thresholds, Outcome]]:
    stages = trials[0][0].stages
    if selection == "dynamic":
        yield from search(dynamic_space(trials[0][0]), trials, baseline)
    elif selection == "winners":
        yield from search(
            winner_space(stages, winner_stages(stages, second_order)), trials, baseline
        )
    elif selection == "vine":
        for alpha in _VINE_ALPHAS:
            settings = thresholds(stages, vine=alpha, cascade=min(alpha + _CASCADE_LEAD, 0.9))
            yield settings, measure(trials, settings)


def default_point(curve: list[Point]) -> Point:
    return [point for point in curve if point.loss <= DEFAULT_MAX_LOSS][-1]


def add_label_margins(trials: Sequence[Trial], curve: list[Point], progress: Progress) -> None:
    """Let each point's labeller stop as early as its share of the loss allows."""
    options = [default_point(curve).settings.copy() for _ in range(1 + len(_LABEL_MARGINS))]
    for option, margin in zip(options[1:], _LABEL_MARGINS, strict=True):
        option.label_margin = round(margin * _core.SCORE_UNIT)
    full, *outcomes = progress.run(
        [functools.partial(measure, trials, option, labels=True) for option in options]
    )
    losses = np.maximum.accumulate(
        [loss_bound(full.right_labels, o.right_labels) for o in outcomes]
    )
    for point in curve:
        allowed = int((losses <= _LABEL_SHARE * point.loss).sum())
        point.settings.label_margin = options[allowed].label_margin


def curve_array(curve: list[Point]) -> NDArray[np.int32]:
    return np.array(
        [[np.ceil(1000 * point.loss), *point.settings.to_row()] for point in curve], np.int32
    )


def describe_curve(curve: list[Point]) -> list[dict[str, Any]]:
    """Describe, for the model card, the points that some ``max_loss`` selects."""
    reachable = {int(np.ceil(1000 * point.loss)): point.outcome for point in curve}
    return [
        {"max_loss": loss / 1000, "uas": round(o.uas, 2), "feature_cost": round(o.feature_cost, 4)}
        for loss, o in reachable.items()
    ]


def confidence_knots(outcome: Outcome, count: int) -> NDArray[np.int16]:
    """Fit the probability of a right head, in thousandths, as a rising function of its margin."""
    place = np.clip((outcome.leads - _core.CONFIDENCE_START) / _core.CONFIDENCE_STEP, 0, count - 1)
    nearest = place.round().astype(int)
    # Pseudo-counts at each knot keep a small sample from giving a probability of 0 or 1.
    leads = (_core.CONFIDENCE_START + _core.CONFIDENCE_STEP * np.arange(count)) / _core.SCORE_UNIT
    pseudo_count, prior = 2, 0.1 + 0.8 / (1 + np.exp(-leads / 2))
    words = np.bincount(nearest, minlength=count) + pseudo_count
    right = np.bincount(nearest, outcome.right_heads, minlength=count) + pseudo_count * prior
    fitted: NDArray[np.float64] = optimize.isotonic_regression(right / words, weights=words).x
    return (1000 * fitted).round().astype(np.int16)
