"""Train the winner classifier with LibLinear, by DAgger (Ross, Gordon and Bagnell 2011) or by
coaching (He, Daumé and Eisner 2012)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from pydfs import _core
from pydfs._models.archives import with_arrays
from pydfs._train.calibration.measurement import Trial, thresholds
from pydfs._train.progress import Progress

_ROUNDS = 3
_ROLL_OUT_THRESHOLD = 3.0  # In log-odds. Calibration usually chooses about this value.
# Parsing features are many and rare, so they are regularised harder than the meta-features.
_FEATURE_SCALE = 0.05
_COST_OF_WAITING = 0.2  # Not fixing a right arc costs this much, and fixing a wrong one costs 1.
_FIRST_LENIENCE = 0.1  # The weight of the classifier's score for the coach. It halves each round.


def winner_stages(stages: int, second_order: bool) -> int:
    """After the last group, winners save nothing unless siblings follow."""
    return stages if second_order else stages - 1


def train_winners(
    trials: Sequence[Trial],
    second_order: bool,
    progress: Progress,
    coached: bool = False,
    **common: Any,
) -> dict[str, NDArray[Any]]:
    """The oracle makes the first round's decisions, and the classifier so far the later ones.

    ``common`` has the other keywords of `thresholds`.
    """
    first = trials[0][0]
    names = [name for name in ("winners.meta", "winners.weights") if name in first.archive]
    blanks = [first.archive.array(name) for name in names]
    metas, size = len(blanks[0]), sum(map(len, blanks))
    log_odds = [_ROLL_OUT_THRESHOLD] * winner_stages(first.stages, second_order)
    settings = thresholds(first.stages, winners=log_odds, **common)
    examples = _core.WinnerExamples()
    arrays: dict[str, NDArray[Any]] = {}
    weights, targets = np.zeros(size), np.zeros(0, bool)
    with progress.phase("Learning winners", _ROUNDS, "rounds"):
        for number in range(_ROUNDS):
            for model, sample in trials:
                _core.measure(
                    with_arrays(model, arrays), sample, settings, False, number == 0, examples
                )
            values, columns, row_starts, correct = examples.arrays()
            matrix = sparse.csr_matrix((values, columns, row_starts), (len(correct), size))
            lenience = _FIRST_LENIENCE / 2 ** (number - 1) if coached and number else 0
            decisions = coach(correct, matrix @ weights - _ROLL_OUT_THRESHOLD, lenience)
            targets = np.append(targets, decisions[len(targets) :])
            weights = _fit(matrix, targets, metas)
            rounded = np.split((weights * _core.SCORE_UNIT).round(), [metas])
            parts = zip(names, rounded, blanks, strict=False)
            arrays = {name: values.astype(blank.dtype) for name, values, blank in parts}
            progress.advance()
    return arrays


def coach(correct: NDArray[Any], scores: NDArray[Any], lenience: float) -> NDArray[np.bool_]:
    """Return whether each arc should win, by the sum of its reward and the classifier's score.

    With no lenience, this is the oracle's decision.
    """
    value: NDArray[np.float64] = lenience * scores + np.where(correct, _COST_OF_WAITING, -1)
    return value > 0


def _fit(matrix: sparse.csr_matrix, wins: NDArray[np.bool_], metas: int) -> NDArray[np.float64]:
    if wins.all() or not wins.any():
        return np.zeros(matrix.shape[1])
    scale = np.where(np.arange(matrix.shape[1]) < metas, 1.0, _FEATURE_SCALE)
    # LibLinear's own package needs a compiler, so scikit-learn's copy is used. It never shuffles.
    learner = LogisticRegression(solver="liblinear", tol=0.01, fit_intercept=False, random_state=0)
    weights: NDArray[np.float64] = learner.fit(matrix @ sparse.diags(scale), wins).coef_[0]
    return weights * scale
