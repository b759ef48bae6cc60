"""Distributional similarity and co-occurrence of the words in a treebank and raw text."""

import functools
from collections.abc import Sequence

import numpy as np

from pydfs import _core
from pydfs._train.sparse.word_classes import Numbers, by_frequency, context_vectors

_MIN_COUNT, _MAX_WORDS = 2, 60_000
_SHARPNESS = 8  # Cosines are raised to this power, since even unlike words have a high one.
_WINDOW = 3
_WORDS_AT_ONCE = 2000


class WordSpace:
    """Words are numbered from the commonest. The first text is the treebank."""

    def __init__(self, texts: Sequence[tuple[_core.Corpus, Numbers]]) -> None:
        parts = [
            _core.form_keys(corpus.forms())[_core.Sample(corpus, ids.tolist(), False).form_ids()]
            for corpus, ids in texts
        ]
        lengths = np.concatenate([corpus.counts()[ids, 0] for corpus, ids in texts])
        self.keys, self.counts, self._text = by_frequency(np.concatenate(parts))
        self._first = np.zeros(len(self._text), bool)
        self._first[lengths.cumsum() - lengths] = True
        self._in_treebank = np.unique(self._text[: len(parts[0])])

    def numbers(self, keys: Numbers) -> Numbers:
        """Return each word's number, or -1 for a word that the texts lack."""
        order = np.argsort(self.keys)
        found = order[np.searchsorted(self.keys, keys, sorter=order).clip(max=len(order) - 1)]
        return np.where(self.keys[found] == keys, found, -1)

    def most_similar(self, count: int, in_treebank: bool) -> tuple[Numbers, Numbers]:
        """Return each common word's ``count`` nearest neighbours, and their similarities."""
        vectors = self._vectors
        choices = np.arange(len(vectors))
        if in_treebank:
            choices = self._in_treebank[self._in_treebank < len(vectors)]
        words = np.zeros((len(vectors), count), np.int64)
        cosines = np.zeros(words.shape)
        found = min(count, len(choices))
        for start in range(0, len(vectors) if found else 0, _WORDS_AT_ONCE):
            rows = np.arange(start, min(start + _WORDS_AT_ONCE, len(vectors)))
            scores = vectors[rows] @ vectors[choices].T
            scores[rows[:, None] == choices] = 0
            best = np.argpartition(scores, -found)[:, -found:]
            words[rows, :found] = choices[best]
            cosines[rows, :found] = np.take_along_axis(scores, best, 1)
        return words, cosines.clip(0, 1) ** _SHARPNESS

    @functools.cached_property
    def _vectors(self) -> Numbers:
        size = min(max(int((self.counts >= _MIN_COUNT).sum()), 1), _MAX_WORDS)
        return context_vectors(self._text, self._first, size).astype(np.float32)

    @functools.cached_property
    def near_pairs(self) -> tuple[Numbers, Numbers]:
        """Each pair that stands close in a sentence, as `left * words + right`, and how often."""
        sentence, text = self._first.cumsum(), self._text.astype(np.int64)
        pairs = [
            (text[:-gap] * len(self.keys) + text[gap:])[sentence[:-gap] == sentence[gap:]]
            for gap in range(1, _WINDOW + 1)
        ]
        return np.unique(np.concatenate(pairs), return_counts=True)

    def mutual_information(self, min_count: int) -> tuple[Numbers, Numbers, Numbers]:
        """The left and right words of the pairs that are seen this often, and each one's PMI."""
        pairs, counts = self.near_pairs
        left, right = np.divmod(pairs[counts >= min_count], len(self.keys))
        expected = _WINDOW * self.counts[left] / len(self._text) * self.counts[right]
        return left, right, np.log(counts[counts >= min_count] / expected)
