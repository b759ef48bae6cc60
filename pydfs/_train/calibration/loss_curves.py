"""Measure, on held-out sentences, what each selection loses as its thresholds tighten."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize

from pydfs import _core
from pydfs._parse.parser import DEFAULT_MAX_LOSS
from pydfs._train.calibration.measurement import Outcome, Trial, loss_bound, measure, thresholds
from pydfs._train.calibration.search import dynamic_knobs, search, winner_knobs
from pydfs._train.calibration.winners import winner_stages
from pydfs._train.progress import Progress

# Each runs from careful to eager.
_VINE_ALPHAS = (-0.5, -0.1, 0.1, 0.2, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.75)
_LABEL_MARGINS = (7, 5, 4, 3, 2.5, 2, 1.5, 1)
_LABEL_SHARE = 0.25  # Labels may lose this share of the heads' loss on top.
_CASCADE_LEAD = 0.3  # The first-order pass is surer than the vine, so it prunes harder.


class Point(NamedTuple):
    loss: float  # an upper estimate, in points of UAS
    settings: _core.Thresholds
    outcome: Outcome


Measured = Iterator[tuple[_core.Thresholds, Outcome]]


def loss_curve(
    measured: Measured, baseline: Outcome, stages: int, progress: Progress
) -> list[Point]:
    """From no selection at all to the most eager. A point never claims less than those before."""
    curve = [Point(0.0, thresholds(stages), baseline)]
    for settings, outcome in measured:
        progress.advance(0)  # It raises if the user has interrupted.
        loss = loss_bound(baseline.right_heads, outcome.right_heads)
        if len(curve) > 1 and loss <= curve[-1].loss:
            loss = curve.pop().loss  # No `max_loss` would choose the slower of the two.
        curve.append(Point(loss, settings, outcome))
    return curve


def try_settings(
    selection: str, trials: Sequence[Trial], baseline: Outcome, second_order: bool
) -> Measured:
    stages = trials[0][0].stages
    if selection == "dynamic":
        yield from search(dynamic_knobs(trials[0][0]), trials, baseline)
    elif selection == "winners":
        yield from search(
            winner_knobs(stages, winner_stages(stages, second_order)), trials, baseline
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
    """The points that some ``max_loss`` selects."""
    reachable = {int(np.ceil(1000 * point.loss)): point.outcome for point in curve}
    return [
        {"max_loss": loss / 1000, "uas": round(o.uas, 2), "feature_cost": round(o.feature_cost, 4)}
        for loss, o in reachable.items()
    ]


def confidence_knots(outcome: Outcome, count: int) -> NDArray[np.int16]:
    """Isotonic regression of being right on an arc's lead, in thousandths."""
    place = np.clip((outcome.leads - _core.CONFIDENCE_START) / _core.CONFIDENCE_STEP, 0, count - 1)
    nearest = place.round().astype(int)
    # A few imagined words at each knot keep thin evidence from giving 0 or 1.
    leads = (_core.CONFIDENCE_START + _core.CONFIDENCE_STEP * np.arange(count)) / _core.SCORE_UNIT
    imagined, prior = 2, 0.1 + 0.8 / (1 + np.exp(-leads / 2))
    words = np.bincount(nearest, minlength=count) + imagined
    right = np.bincount(nearest, outcome.right_heads, minlength=count) + imagined * prior
    fitted: NDArray[np.float64] = optimize.isotonic_regression(right / words, weights=words).x
    return (1000 * fitted).round().astype(np.int16)
