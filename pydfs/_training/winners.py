"""Train the winner classifier by DAgger (Ross, Gordon and Bagnell 2011), with LibLinear."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from pydfs import _core
from pydfs._training.measurement import Trial, thresholds
from pydfs._training.progress import Progress
from pydfs._training.scorers import with_arrays

_ROUNDS = 3
_ROLL_OUT_THRESHOLD = 3.0  # log-odds; near where calibration ends up
# Parsing features are many and rare, so they are regularised harder than the meta-features.
_FEATURE_SCALE = 0.05


def winner_stages(stages: int, second_order: bool) -> int:
    """After the last group, winners save nothing unless siblings follow."""
    return stages if second_order else stages - 1


def train_winners(
    trials: Sequence[Trial], second_order: bool, progress: Progress, **common: Any
) -> dict[str, NDArray[Any]]:
    """The oracle makes the first round's decisions, and the classifier so far the later ones.

    ``common`` has the other keywords of `thresholds`.
    """
    first = trials[0][0]
    names = [name for name in ("winners.meta", "winners.weights") if name in first.archive]
    blanks = [first.archive.array(name) for name in names]
    metas, size = len(blanks[0]), sum(map(len, blanks))
    eagerness = [_ROLL_OUT_THRESHOLD] * winner_stages(first.stages, second_order)
    settings = thresholds(first.stages, winners=eagerness, **common)
    examples = _core.WinnerExamples()
    arrays: dict[str, NDArray[Any]] = {}
    with progress.phase("Learning winners", _ROUNDS, "rounds"):
        for number in range(_ROUNDS):
            for model, sample in trials:
                _core.measure(
                    with_arrays(model, arrays), sample, settings, False, number == 0, examples
                )
            weights = np.split((_fit(examples, metas, size) * _core.SCORE_UNIT).round(), [metas])
            parts = zip(names, weights, blanks, strict=False)
            arrays = {name: values.astype(blank.dtype) for name, values, blank in parts}
            progress.advance()
    return arrays


def _fit(examples: _core.WinnerExamples, metas: int, size: int) -> NDArray[np.float64]:
    values, columns, row_starts, correct = examples.arrays()
    weights = np.zeros(size)
    if correct.all() or not correct.any():
        return weights
    scale = np.where(np.arange(size) < metas, 1.0, _FEATURE_SCALE)
    matrix = sparse.csr_matrix(
        (values * scale[columns], columns, row_starts), shape=(len(correct), len(weights))
    )
    matrix.sum_duplicates()
    # This is LibLinear, as a wheel: its own package needs a compiler. The solver does not shuffle.
    learner = LogisticRegression(solver="liblinear", tol=0.01, fit_intercept=False, random_state=0)
    weights[:] = learner.fit(matrix, correct.astype(bool)).coef_[0]
    return weights * scale
