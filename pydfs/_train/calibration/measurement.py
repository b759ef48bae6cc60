"""Measure settings on annotated sentences."""

import dataclasses
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pydfs import _core

# A trial pairs a model with sentences that it was not trained on.
Trial = tuple[_core.Model, _core.Sample]


def thresholds(
    stages: int,
    *,
    label: float | None = None,
    vine: float | None = None,
    cascade: float | None = None,
    dictionary: int = 0,
    unused_stages: int = 0,
    margins: Sequence[float | None] = (),
    winners: Sequence[float | None] = (),
) -> _core.Thresholds:
    """Convert margins in nats, and alphas from 0 to 1, to the core's units. None turns one off."""

    def scaled(value: float | None, unit: int = _core.SCORE_UNIT) -> int:
        return _core.OFF if value is None else round(value * unit)

    made = _core.Thresholds(stages)
    made.label_margin = scaled(label)
    made.vine, made.cascade = scaled(vine, 1024), scaled(cascade, 1024)
    made.dictionary, made.unused_stages = dictionary, unused_stages
    made.margins = [*map(scaled, margins), *made.margins[len(margins) :]]
    made.winners = [*map(scaled, winners), *made.winners[len(winners) :]]
    return made


@dataclasses.dataclass
class Outcome:
    """The result of parsing. Each array has one entry for each word that has a gold head."""

    right_heads: NDArray[np.int8]
    right_labels: NDArray[np.int8]
    right_tags: NDArray[np.int8]  # Whether the predicted coarse tag is the gold one.
    heads: NDArray[np.int32]
    leads: NDArray[np.int32]  # The margin of the chosen head's score over the next best.
    spent: int  # The scoring work that was done.
    unpruned: int  # The work that it would have taken with no selection.
    parts: int  # The number of arcs and sibling pairs that were handled.
    seconds: float

    @property
    def feature_cost(self) -> float:
        return self.spent / self.unpruned if self.unpruned else 1.0

    @property
    def uas(self) -> float:
        return 100 * int(self.right_heads.sum()) / max(len(self.right_heads), 1)

    @property
    def las(self) -> float:
        return 100 * int(self.right_labels.sum()) / max(len(self.right_labels), 1)


def measure(
    trials: Sequence[Trial],
    settings: _core.Thresholds,
    *,
    labels: bool = False,
    gold_wins: bool = False,
) -> Outcome:
    runs = [_core.measure(model, sample, settings, labels, gold_wins) for model, sample in trials]
    return Outcome(
        np.concatenate([run.right_heads for run in runs]),
        np.concatenate([run.right_labels for run in runs]),
        np.concatenate([run.right_tags for run in runs]),
        np.concatenate([run.heads for run in runs]),
        np.concatenate([run.leads for run in runs]),
        sum(run.spent for run in runs),
        sum(run.unpruned for run in runs),
        sum(run.parts for run in runs),
        sum(run.seconds for run in runs),
    )


def loss_bound(baseline: NDArray[np.int8], right: NDArray[np.int8]) -> float:
    """Return the points lost plus one standard error, so that a small sample is conservative."""
    lost, changed = int((baseline - right).sum()), int((baseline != right).sum())
    return 100 * (max(lost, 0) + math.sqrt(changed + 1)) / max(len(right), 1)
