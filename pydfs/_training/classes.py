"""Classes of distributionally similar words, after Wang, Schuurmans and Lin (2005).

Words are alike if the cosine of their neighbours' distributions is high.
"""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.cluster import vq

from pydfs import _core

_CLASSES, _COARSE_CLASSES = 400, 29  # The coarse ones stand in for tags, of which there can be 30.
_NEIGHBOURS = {-2: 200, -1: 600, 1: 600, 2: 200}  # how many of the commonest words count at each
_DIMENSIONS = 64
_LEAST_COUNT, _MOST_WORDS = 3, 120_000
_CAPITAL_SHARES = (0.05, 0.3, 0.7, 0.95)
_ABBREVIATION = 8

Numbers = NDArray[Any]


def no_classes() -> _core.Archive:
    return _core.Archive({"classes": _core.hash_table({})})


def learn_classes(texts: Sequence[tuple[_core.Corpus, Numbers]], seed: int) -> _core.Archive:
    """From some sentences of each corpus."""
    keys, capitals, first, short, stop = map(np.concatenate, zip(*(_read(*t) for t in texts), strict=True))
    vocabulary, words, counts = np.unique(keys, return_inverse=True, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    vocabulary, counts, words = vocabulary[order], counts[order], np.argsort(order)[words]
    size = min(int((counts >= _LEAST_COUNT).sum()), _MOST_WORDS)
    if size == 0:
        return no_classes()

    vectors = _context_vectors(words, first, size)
    rng = np.random.default_rng(seed % 2**64)
    fine, coarse = (1 + _cluster(vectors, counts[:size], k, rng) for k in (_CLASSES, _COARSE_CLASSES))

    def total(chosen: Numbers) -> Numbers:
        return np.bincount(words[chosen], minlength=size)[:size]

    inside = total(~first)
    habits = np.where(inside, 1 + np.digitize(total(capitals & ~first) / inside.clip(1), _CAPITAL_SHARES), 0)
    dotted = total(short & np.append(stop[1:], False))
    habits += _ABBREVIATION * (dotted >= 0.85 * (counts[:size] + 1))
    class_bits, coarse_bits = _core.CLASS_BITS
    entries = fine | coarse << class_bits | habits << (class_bits + coarse_bits)
    table = dict(zip(vocabulary[:size].tolist(), entries.tolist(), strict=True))
    return _core.Archive({"classes": _core.hash_table(table)})


def _read(corpus: _core.Corpus, sentences: Numbers) -> tuple[Numbers, ...]:
    """For each word: its key, and whether it has a capital, starts a sentence, is short, is a stop."""
    forms = corpus.forms()
    ids = _core.Sample(corpus, sentences.tolist(), False).form_ids()
    lengths = corpus.counts()[sentences, 0]
    first = np.zeros(len(ids), bool)
    first[lengths.cumsum() - lengths] = True
    facts = [(f[:1].isupper(), f.isalpha() and len(f) <= 5, f == ".") for f in forms]
    capitals, short, stop = np.array(facts, bool).reshape(-1, 3)[ids].T
    return corpus.form_keys()[ids], capitals, first, short, stop


def _context_vectors(words: Numbers, first: Numbers, size: int) -> Numbers:
    sentence = first.cumsum()
    known = words < size
    blocks = []
    for offset, width in _NEIGHBOURS.items():
        # Two more columns: any rarer word, and the edge of the sentence.
        neighbours = np.roll(words, -offset).clip(max=width)
        neighbours[np.roll(sentence, -offset) != sentence] = width + 1
        cells = (np.ones(known.sum(), np.float32), (words[known], neighbours[known]))
        counts = sparse.csr_matrix(cells, shape=(size, width + 2))
        # Roots keep the commonest neighbours from deciding everything.
        shares = sparse.diags(1 / np.asarray(counts.sum(1)).ravel()) @ counts
        blocks.append(shares.sqrt() / abs(offset))
    matrix = sparse.hstack(blocks, format="csr")
    surest = matrix[:20_000]
    axes = np.linalg.eigh((surest.T @ surest).toarray())[1][:, -_DIMENSIONS:]
    vectors: Numbers = matrix @ axes
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)


def _cluster(vectors: Numbers, counts: Numbers, classes: int, rng: np.random.Generator) -> Numbers:
    """k-means on a sample in which common words, whose vectors are surer, come more often."""
    odds = np.sqrt(counts) / np.sqrt(counts).sum()
    starts = rng.choice(len(vectors), min(classes, len(vectors)), replace=False, p=odds)
    sample = vectors[rng.choice(len(vectors), min(40_000, 20 * len(vectors)), p=odds)]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # An empty class does no harm.
        centres, _ = vq.kmeans2(sample, vectors[starts], iter=20, minit="matrix")
    found: Numbers = vq.vq(vectors, centres)[0]
    return found.astype(np.int64)
