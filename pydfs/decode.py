"""Exact decoders for arc scores of your own.

``scores[head, modifier]`` is a square matrix with the root at 0; its first column and diagonal are
not used. The result has one head for each word, so ``heads[0]`` is the head of word 1, as in
`Sentence.heads`.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pydfs import _core

__all__ = ["agenda", "chu_liu_edmonds", "eisner"]


def eisner(
    scores: ArrayLike, single_root: bool = True, *, allowed: ArrayLike | None = None
) -> list[int]:
    """The best projective tree. ``allowed`` is a Boolean matrix of the arcs that it may use."""
    return _decode(_core.eisner, scores, single_root, allowed)


def agenda(
    scores: ArrayLike, single_root: bool = True, *, allowed: ArrayLike | None = None
) -> list[int]:
    """As `eisner`, but it builds the most promising spans first, and stops at the first tree."""
    return _decode(_core.agenda, scores, single_root, allowed)


def chu_liu_edmonds(
    scores: ArrayLike, single_root: bool = True, *, allowed: ArrayLike | None = None
) -> list[int]:
    """The best tree, whose arcs may cross. The arguments are those of `eisner`."""
    return _decode(_core.chu_liu_edmonds, scores, single_root, allowed)


def _decode(
    decoder: Callable[[NDArray[np.float64], bool], list[int]],
    scores: ArrayLike,
    single_root: bool,
    allowed: ArrayLike | None,
) -> list[int]:
    matrix = np.asarray(scores)
    if matrix.dtype.kind not in "biuf":
        raise ValueError(f"scores must be real numbers, not {matrix.dtype}")
    if matrix.ndim != 2 or not 0 < matrix.shape[0] == matrix.shape[1] <= _core.MAX_WHOLE_WORDS + 1:
        raise ValueError(
            f"scores must be a square matrix of a root and up to {_core.MAX_WHOLE_WORDS} words, "
            f"not of shape {matrix.shape}"
        )
    mask = np.ones(matrix.shape, bool) if allowed is None else np.asarray(allowed, bool)
    if mask.shape != matrix.shape:
        raise ValueError(f"allowed has shape {mask.shape}, but scores has {matrix.shape}")
    matrix = np.where(mask, matrix, 0).astype(np.float64)
    if not np.isfinite(matrix).all():
        raise ValueError("scores must be finite; rule arcs out with allowed=")
    # Scaling by a power of two is exact, and keeps sums of huge scores finite.
    matrix = np.ldexp(matrix, -np.frexp(np.abs(matrix).max())[1])
    heads = decoder(np.where(mask, matrix, -np.inf), single_root)
    if len(heads) != len(matrix) - 1:
        raise ValueError("the allowed arcs hold no such tree")
    return heads
