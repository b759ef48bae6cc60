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
_NEIGHBOURS = {-2: 200, -1: 600, 1: 600, 2: 200}  # For each offset: the number of context words.
_DIMENSIONS = 64
_WORDS_IN_CLASS = 12  # Classes have at least this many words on average.
_MIN_COUNT, _MAX_WORDS = 3, 120_000
_CAPITAL_SHARES = (0.05, 0.3, 0.7, 0.95)
_ABBREVIATION = 8

Numbers = NDArray[Any]


def no_classes(normalization: _core.Archive) -> _core.Archive:
    return normalization | _core.Archive({"classes": _core.hash_table({})})


def learn_classes(
    texts: Sequence[tuple[_core.Corpus, Numbers]], seed: int, normalization: _core.Archive
) -> _core.Archive:
    """Cluster the words of the given sentences. Each text is a corpus and sentence numbers."""
    normalize = _core.Normalizer(normalization)
    keys, capitals, first, short, stems, dotted = map(
        np.concatenate, zip(*(_read(*t, normalize) for t in texts), strict=True)
    )
    vocabulary, counts, words = by_frequency(keys)
    size = min(int((counts >= _MIN_COUNT).sum()), _MAX_WORDS)
    if size == 0:
        return no_classes(normalization)

    vectors = context_vectors(words, first, size)
    rng = np.random.default_rng(seed % 2**64)
    fine, coarse = (
        1 + _cluster(vectors, counts[:size], k, rng) for k in (_CLASSES, _COARSE_CLASSES)
    )

    def total(chosen: Numbers) -> Numbers:
        return np.bincount(words[chosen], minlength=size)[:size]

    inside = total(~first)
    capitalization = np.where(
        inside, 1 + np.digitize(total(capitals & ~first) / inside.clip(1), _CAPITAL_SHARES), 0
    )
    class_bits, coarse_bits = _core.CLASS_BITS
    capitalization_shift = class_bits + coarse_bits
    entries = fine | coarse << class_bits | capitalization << capitalization_shift
    table = dict(zip(vocabulary[:size].tolist(), entries.tolist(), strict=True))
    # An abbreviation is a short word that nearly always has a full stop after it. Titles need
    # one only half the time, since British spelling leaves it out.
    candidates, stem_of, uses = np.unique(stems, return_inverse=True, return_counts=True)
    stops, titled = np.bincount(stem_of, dotted), np.bincount(stem_of, capitals[short]) > 0.9 * uses
    for key in candidates[
        (stops >= 0.8 * (uses + 1)) | (titled & (stops >= 0.5 * uses + 5))
    ].tolist():
        table[key] = table.get(key, 0) | _ABBREVIATION << capitalization_shift
    return normalization | _core.Archive({"classes": _core.hash_table(table)})


def by_frequency(keys: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """Return the distinct keys by falling frequency, their counts, and each key's rank."""
    distinct, places, counts = np.unique(keys, return_inverse=True, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    return distinct[order], counts[order], np.argsort(order)[places]


def _read(
    corpus: _core.Corpus, sentences: Numbers, normalize: _core.Normalizer
) -> tuple[Numbers, ...]:
    """For each word: its key, whether it has a capital, starts a sentence and is short. For each
    short word: its key without a full stop, and whether one follows it.
    """
    forms = list(map(normalize, corpus.forms()))
    ids = _core.Sample(corpus, sentences.tolist(), False).form_ids()
    lengths = corpus.counts()[sentences, 0]
    first = np.zeros(len(ids), bool)
    first[lengths.cumsum() - lengths] = True
    stems = [form.removesuffix(".") for form in forms]
    facts = [
        (f[:1].isupper(), s.isalpha() and len(s) <= 5, f != s, f == ".")
        for f, s in zip(forms, stems, strict=True)
    ]
    capitals, short, dotted, stop = np.array(facts, bool).reshape(-1, 4)[ids].T
    dotted = dotted | np.append(stop[1:], False)
    return (
        _core.form_keys(forms)[ids],
        capitals,
        first,
        short,
        _core.form_keys(stems)[ids[short]],
        dotted[short],
    )


def context_vectors(words: Numbers, first: Numbers, size: int) -> Numbers:
    sentence = first.cumsum()
    known = words < size
    blocks = []
    for offset, width in _NEIGHBOURS.items():
        # Two more columns: any rarer word, and the edge of the sentence.
        neighbours = np.roll(words, -offset).clip(max=width)
        neighbours[np.roll(sentence, -offset) != sentence] = width + 1
        cells = (np.ones(known.sum(), np.float32), (words[known], neighbours[known]))
        counts = sparse.csr_matrix(cells, shape=(size, width + 2))
        # Square roots keep the commonest neighbours from deciding everything.
        shares = sparse.diags(1 / np.asarray(counts.sum(1)).ravel()) @ counts
        blocks.append(shares.sqrt() / abs(offset))
    matrix = sparse.hstack(blocks, format="csr")
    matrix = matrix[:, np.unique(matrix.indices)]
    commonest = matrix[:20_000]
    axes = np.linalg.eigh((commonest.T @ commonest).toarray())[1][:, -_DIMENSIONS:]
    vectors: Numbers = matrix @ axes
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    return vectors


def _cluster(vectors: Numbers, counts: Numbers, classes: int, rng: np.random.Generator) -> Numbers:
    """Run k-means on a sample in which common words, whose vectors are more reliable, recur."""
    odds = np.sqrt(counts) / np.sqrt(counts).sum()
    sample = vectors[rng.choice(len(vectors), min(40_000, 20 * len(vectors)), p=odds)]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # An empty class does no harm.
        count = min(
            classes, len(vectors) // _WORDS_IN_CLASS + 1, len(np.unique(sample[:4000], axis=0))
        )
        starts, _ = vq.kmeans2(sample[:4000], count, iter=1, minit="++", seed=rng)
        centres, _ = vq.kmeans2(sample, starts, iter=20, minit="matrix")
    found: Numbers = vq.vq(vectors, centres)[0]
    return found.astype(np.int64)
