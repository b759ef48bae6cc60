"""Learn which of Eisner's items to pop first (Jiang, Teichert, Daumé and Eisner 2012).

A run's reward is its number of right heads less a price for each pop, divided by sentence length.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pydfs import _core

Weights = NDArray[np.float64]

_EPOCHS, _RUNS, _SENTENCES_IN_STEP = 8, 4, 10
_LEARNING_RATE = 0.06
_ORACLE_DECAY = 0.8  # The oracle's share of the steps is multiplied by this in each epoch.
_MAX_WORDS = 25  # Longer sentences are skipped: exploration is quadratic in the number of pops.
_INITIAL_SCALE = 2


class Outcome(NamedTuple):
    uas: float
    pops: int


def by_feature(name: str) -> Weights:
    """Return the weights that pop the item with the lowest value of one feature first."""
    return -np.array([feature == name for feature in _core.PRIORITY_FEATURES], float)


def evaluate(examples: _core.AgendaExamples, weights: Weights, beam: float = math.inf) -> Outcome:
    sentences = range(len(examples))
    runs = [examples.run(at, weights.tolist(), beam, False, 0, 0) for at in sentences]
    words = sum(map(examples.words, sentences))
    return Outcome(100 * sum(run[1] for run in runs) / words, sum(run[0] for run in runs))


def apprenticeship(examples: _core.AgendaExamples, seed: int = 0) -> Weights:
    """Follow the oracle, and make its steps likely."""
    return _ascend(examples, None, [1.0] * _EPOCHS, seed)


def policy_gradient(
    examples: _core.AgendaExamples, price: float, oracle_infused: bool, seed: int = 0
) -> Weights:
    shares = [oracle_infused * _ORACLE_DECAY ** (number + 1) for number in range(_EPOCHS)]
    return _ascend(examples, price, shares, seed)


def _ascend(
    examples: _core.AgendaExamples, price: float | None, oracle_shares: list[float], seed: int
) -> Weights:
    rng = np.random.default_rng(seed)
    weights = _INITIAL_SCALE * by_feature("surprise")
    squares = np.full(len(weights), 1e-12)
    short = [at for at in range(len(examples)) if 1 < examples.words(at) <= _MAX_WORDS]

    def gradient(sentence: int, oracle_share: float) -> Weights:
        runs = [
            examples.run(sentence, weights.tolist(), math.inf, True, oracle_share, seed)
            for seed in rng.integers(2**63, size=1 if price is None else _RUNS).tolist()
        ]
        pops, right, gradients = (np.array(column) for column in zip(*runs, strict=True))
        rewards = (right - (price or 0) * pops) / examples.words(sentence)
        # The runs' mean is a baseline for the policy's own steps. The oracle's are to be imitated.
        gains = np.ones(1) if price is None else rewards - (1 - oracle_share) * rewards.mean()
        found: Weights = gains @ gradients
        return found

    for share in oracle_shares:
        order = rng.permutation(short).tolist()
        for first in range(0, len(order), _SENTENCES_IN_STEP):
            step = np.sum([gradient(at, share) for at in order[first:][:_SENTENCES_IN_STEP]], 0)
            # Early gradients are far larger than late ones, so they are forgotten.
            squares += 0.05 * (step**2 - squares)
            weights += _LEARNING_RATE * step / np.sqrt(squares)
    return weights
