"""Train the arrays of cpp/language/identifier.h on short runs of words from each language."""

import logging
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse
import torch
from numpy.typing import NDArray

from pydfs._core import LanguageIdentifier

_BATCH, _LONGEST_RUN = 4096, 6
_EMBEDDING_RATE, _OUTPUT_RATE = 0.06, 0.01
# These languages are drawn so many times as often as one with little text.
_RICH_WORDS, _RICH_WEIGHT, _ENGLISH_WEIGHT = 200_000, 20, 40
# Real text borrows, so some words and more names are replaced by another language's.
_FOREIGN_WORDS, _FOREIGN_NAMES, _ENGLISH_LOANS = 0.03, 0.3, 0.5
_COMMON_WORDS, _FILTER_BITS_PER_WORD, _HELD_OUT = 12_000, 8, 20
# Short sentences are the hard ones, and have words of their own, but few of a text's.
_SHORT_CHARACTERS, _SHORT_COPIES = 40, 3
_SENTENCE_END = re.compile(r"(?<=\w\w[.!?:]) +")
_LATIN, _MIN_LATIN_SHARE = re.compile("[A-Za-zÀ-ɏＡ-ｚ]+"), 0.15
_log = logging.getLogger("pydfs")

Array = NDArray[Any]


class EncodedText(NamedTuple):
    """The words of one language, as indices of its word types."""

    words: Array
    is_name: Array  # for each word
    hashes: Array  # for each type
    features: Any  # a sparse matrix, with a row for each type
    alphabets: int  # in which the whole text is written out


def _sentences(lines: Sequence[str]) -> list[str]:
    """A text gives each of its words once, so a paragraph would understate the common ones."""
    sentences = [sentence for line in lines for sentence in _SENTENCE_END.split(line)]
    return sentences + [one for one in sentences if len(one) < _SHORT_CHARACTERS] * _SHORT_COPIES


def encode(lines: Sequence[str], alphabets: int = 1) -> EncodedText:
    """In another script, Latin letters are dropped, since alone they never mean that language."""
    sample = "".join(lines[:: len(lines) // 1000 + 1])
    if len(_LATIN.sub("", sample)) > (1 - _MIN_LATIN_SHARE) * len(sample):
        lines = [_LATIN.sub(" ", line) for line in lines]
    _, hashes, is_name, counts, features = LanguageIdentifier.sample_words(_sentences(lines))
    types, first, words = np.unique(hashes, return_index=True, return_inverse=True)
    starts = np.concatenate([[0], counts.cumsum()])
    shape = len(hashes), 2**LanguageIdentifier.FEATURE_BITS
    matrix = scipy.sparse.csr_array((np.ones(len(features), np.float32), features, starts), shape)
    return EncodedText(
        words.astype(np.int32), is_name.astype(bool), types, matrix[first], alphabets
    )


class _Sampler:
    def __init__(self, texts: Mapping[str, EncodedText]) -> None:
        self._rng = np.random.default_rng(0)
        self._english = list(texts).index("en")
        all_texts = texts.values()
        type_starts = np.cumsum([0, *(len(text.hashes) for text in all_texts)])
        self._words = np.concatenate(
            [text.words + start for text, start in zip(all_texts, type_starts, strict=False)]
        )
        self._is_name = np.concatenate([text.is_name for text in all_texts])
        self._features = scipy.sparse.vstack([text.features for text in all_texts], "csr")
        self._sizes = np.array([len(text.words) for text in all_texts])
        self._starts = self._sizes.cumsum() - self._sizes
        names = np.flatnonzero(self._is_name)
        self._next_names = names[self._is_name.cumsum() % len(names)]
        weights = np.where(self._sizes >= _RICH_WORDS, _RICH_WEIGHT, 1)
        weights[self._english] = _ENGLISH_WEIGHT
        self.priors = weights / weights.sum()
        # Each alphabet is drawn as often as a whole language, and so loses nothing to a relative.
        draws = weights * [text.alphabets for text in all_texts]
        self._shares = draws / draws.sum()

    def _places(self, languages: Array) -> Array:
        places: Array = self._starts[languages] + self._rng.integers(self._sizes[languages])
        return places

    def _languages(self, count: int) -> Array:
        return self._rng.choice(len(self.priors), count, p=self._shares)

    def batch(self) -> tuple[Any, Array]:
        """Return a sparse matrix of the runs' weighted features, and their languages."""
        rng, languages = self._rng, self._languages(_BATCH)
        lengths = np.exp(rng.uniform(0, np.log(_LONGEST_RUN + 1), _BATCH)).astype(int)
        runs = np.repeat(np.arange(_BATCH), lengths)
        offsets = np.arange(len(runs)) - (lengths.cumsum() - lengths)[runs]
        own, first = languages[runs], self._places(languages)[runs]
        places = self._starts[own] + (first - self._starts[own] + offsets) % self._sizes[own]

        is_name, draws = self._is_name[places], rng.random(len(places))
        lenders = self._languages(len(places))
        lenders[rng.random(len(places)) < _ENGLISH_LOANS] = self._english
        loans = self._places(lenders)
        is_borrowed = draws < np.where(is_name, _FOREIGN_NAMES, _FOREIGN_WORDS)
        is_borrowed &= lengths[runs] > 1
        places = np.where(is_borrowed, np.where(is_name, self._next_names[loans], loans), places)

        rows = self._features[self._words[places]]
        weights = np.where(is_name, LanguageIdentifier.NAME_WEIGHT, 1).astype(np.float32)
        values = np.repeat(weights, np.diff(rows.indptr))
        starts = rows.indptr[np.concatenate([[0], lengths.cumsum()])]
        shape = _BATCH, rows.shape[1]
        return scipy.sparse.csr_array((values, rows.indices, starts), shape), languages


def _fit(sampler: _Sampler, steps: int) -> tuple[Array, Array]:
    torch.manual_seed(0)
    width = LanguageIdentifier.WIDTH
    embeddings = torch.zeros(2**LanguageIdentifier.FEATURE_BITS, width)
    outputs = (torch.randn(len(sampler.priors), width) / width**0.5).requires_grad_()
    optimizers = [torch.optim.Adagrad([embeddings]), torch.optim.Adam([outputs])]
    # With the priors added here, the scores that are learned are log-likelihoods.
    log_priors = torch.tensor(np.log(sampler.priors), dtype=torch.float32)
    limit = 127 / LanguageIdentifier.EMBEDDING_SCALE
    for step in range(steps):
        features, languages = sampler.batch()
        vectors = torch.from_numpy(features @ embeddings.numpy()).requires_grad_()
        scores = vectors @ outputs.T + log_priors
        loss = torch.nn.functional.cross_entropy(scores, torch.from_numpy(languages))
        by_vector, outputs.grad = torch.autograd.grad(loss, [vectors, outputs])
        embeddings.grad = torch.from_numpy(features.T @ by_vector.numpy())
        for optimizer, rate in zip(optimizers, (_EMBEDDING_RATE, _OUTPUT_RATE), strict=True):
            optimizer.param_groups[0]["lr"] = rate * min(1, 2 * (1 - step / steps))
            optimizer.step()
        embeddings.clamp_(-limit, limit)
        if step % 250 == 0:
            _log.info("step %d of %d: loss %.3f", step, steps, loss.item())
    return embeddings.numpy(), outputs.detach().numpy()


def _common_words(text: EncodedText) -> tuple[list[int], float]:
    """Return their hashes, and their share of held-out words. A small text gives none."""
    if len(text.words) < _RICH_WORDS:
        return [], 0
    is_held_out = np.arange(len(text.words)) // 1000 % _HELD_OUT == 0
    counts = np.bincount(text.words[~is_held_out], minlength=len(text.hashes))
    size = min(_COMMON_WORDS * text.alphabets, (counts > 1).sum())
    common = np.argsort(-counts, kind="stable")[:size]
    coverage = np.isin(text.words[is_held_out & ~text.is_name], common).mean()
    return text.hashes[common].tolist(), float(coverage)


def train(texts: Mapping[str, EncodedText], steps: int) -> dict[str, Array]:
    embeddings, outputs = _fit(_Sampler(texts), steps)
    words, coverages = zip(*map(_common_words, texts.values()), strict=True)
    size = sum(map(len, words)) * _FILTER_BITS_PER_WORD // 32

    def integers(values: Any, scale: int, dtype: type[np.signedinteger]) -> Array:
        limit = np.iinfo(dtype).max
        return np.rint(np.multiply(values, scale)).clip(-limit, limit).astype(dtype)  # type: ignore[no-any-return]

    scales = LanguageIdentifier
    arrays = {
        "embeddings": integers(embeddings, scales.EMBEDDING_SCALE, np.int8).view(np.uint8),
        "outputs": integers(outputs, scales.OUTPUT_SCALE, np.int16),
        "coverage": integers(coverages, scales.COVERAGE_SCALE, np.int16),
        "common_words": LanguageIdentifier.common_word_filter(list(words), size).view(np.int32),
    }
    return {f"identifier.{name}": values for name, values in arrays.items()}
