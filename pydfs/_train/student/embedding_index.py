"""Decide which words, affixes, shapes and tags get an embedding, and find their first values."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping

import numpy as np
import torch

from pydfs import _core
from pydfs._teacher.batch import Array
from pydfs._teacher.pretrained import open_encoder
from pydfs._teacher.subwords import subword_splitter
from pydfs._train.data import Dataset, Row

# These are columns of `_core.word_keys`. The keys of given tags follow those of the spelling.
FORM, SHAPE, _SPELLING_KEYS = 0, 1, 13
_MIN_VALUE = 3
_VECTOR_NORM = 2
_KEPT_COUNT = 20  # A kept embedding counts as this frequent, so that dropout spares it.


@dataclasses.dataclass
class EmbeddingIndex:
    """Embedding 0 is zero, and stands for every key that has no embedding."""

    keys: Array  # The hash that each embedding stands for, from embedding 1.
    counts: Array  # How often each embedding occurs in the dataset.
    raw_counts: Array  # How often each occurs in the raw text.
    by_form: Array  # The embeddings of each form of the dataset.
    by_casing: Array  # The shape of each form: unchanged, and in upper, lower and title case.
    by_tag: Array  # The embeddings of each tag's UPOS, XPOS and FEATS.
    pretrained: Array  # Each embedding's pretrained vector, which is zero unless it is a word's.


def build_index(
    dataset: Dataset,
    size: int,
    raw_counts: Mapping[str, int],
    encoder: str | None,
    kept: Array,
    normalize: Callable[[str], str] = str,
) -> EmbeddingIndex:
    """With an ``encoder``, words that only the raw text has can get useful embeddings too.

    The ``kept`` keys, which are those of a model being fine-tuned, come first and are extra.
    """
    forms = list(dict.fromkeys([*dataset.forms, *raw_counts]))
    form_counts = np.bincount(dataset.table()[:, Row._fields.index("form")], minlength=len(forms))
    tag_counts = np.bincount(dataset.table()[:, Row._fields.index("tag")])
    in_raw_text = np.array([raw_counts.get(form, 0) for form in forms])
    # As in the parser, a word that has an embedding as it is written keeps it.
    is_kept = np.isin(_spelling_keys(forms)[:, FORM], kept)
    forms = [form if stays else normalize(form) for form, stays in zip(forms, is_kept, strict=True)]
    form_keys = _spelling_keys(forms)
    recased = [_spelling_keys(map(case, forms)) for case in (str.upper, str.lower, str.title)]
    shape_keys = np.stack([one[:, SHAPE] for one in (form_keys, *recased)], 1)
    tag_keys = _core.word_keys([("", *tag) for tag in dataset.tags])[:, _SPELLING_KEYS:]
    keys = np.unique(np.concatenate([form_keys, shape_keys, tag_keys, kept], None))

    def total(table: Array, weights: Array) -> Array:
        """Sum ``weights`` by key. Both arrays have a row for each form or tag."""
        spread = np.broadcast_to(weights[:, None], table.shape)
        return np.bincount(np.searchsorted(keys, table).ravel(), spread.ravel(), len(keys))

    # Forms that differ only in case or digits share their key, and count as one word.
    _, firsts, word_of_form = np.unique(form_keys[:, FORM], return_index=True, return_inverse=True)
    word_counts, word_keys = np.bincount(word_of_form, form_counts), form_keys[firsts]
    # An affix is valued by the number of words that have it, since frequent words do not need it.
    values = total(word_keys[:, SHAPE + 1 :], 0.6 * np.minimum(word_counts, 2))
    values += total(form_keys[:, [FORM]], form_counts + in_raw_text + (2 if encoder else 0))
    # Shapes and tags are few, and come first.
    counts = total(shape_keys, form_counts) + total(tag_keys, tag_counts)
    values[counts >= _MIN_VALUE] = np.inf
    values[keys == 0] = 0
    counts += total(np.delete(word_keys, SHAPE, 1), word_counts)

    # Frequent embeddings lie together, which keeps them in the CPU's cache. Ties are broken by a
    # key's low bits, because the parser's hash table needs the high bits evenly spread.
    chosen = np.lexsort((keys & 0x3FFF, -values))[: min(size, (values >= _MIN_VALUE).sum())]
    kept_places = np.searchsorted(keys, kept)
    chosen = np.concatenate([kept_places, chosen[~np.isin(chosen, kept_places)]])
    counts[kept_places] += _KEPT_COUNT
    embedding_of_key = np.zeros(len(keys), np.int64)
    embedding_of_key[chosen] = np.arange(1, len(chosen) + 1)
    by_form, by_casing, by_tag = (
        embedding_of_key[np.searchsorted(keys, table)]
        for table in (form_keys, shape_keys, tag_keys)
    )
    pretrained = np.zeros((len(chosen) + 1, 0), np.float16)
    if encoder:
        by_frequency = np.argsort(form_counts + in_raw_text, kind="stable")
        spellings = {by_form[at, FORM]: forms[at] for at in by_frequency if by_form[at, FORM]}
        pretrained = _pretrained_vectors(encoder, spellings, len(chosen) + 1)
    return EmbeddingIndex(
        keys=keys[chosen],
        counts=np.concatenate([[0], counts[chosen]]),
        raw_counts=np.bincount(by_form[:, FORM], in_raw_text, len(chosen) + 1),
        by_form=by_form,
        by_casing=by_casing,
        by_tag=by_tag,
        pretrained=pretrained,
    )


def _spelling_keys(forms: Iterable[str]) -> Array:
    return _core.word_keys([(form, "", "", "") for form in forms])[:, :_SPELLING_KEYS]


def _pretrained_vectors(encoder: str, spellings: Mapping[int, str], size: int) -> Array:
    """Average the encoder's embeddings of each word's subwords. The first and last count twice."""
    tokenizer, model = open_encoder(encoder, True, torch.device("cpu"))
    table, split = model.get_input_embeddings().weight.detach(), subword_splitter(tokenizer)
    subwords = map(split, spellings.values())
    means = torch.stack([table[[ids[0], *ids, ids[-1]]].mean(0) for ids in subwords])
    vectors = torch.zeros(size, table.shape[1])
    # Centring removes what all the words share, such as their language.
    vectors[list(spellings)] = _VECTOR_NORM * torch.nn.functional.normalize(means - means.mean(0))
    return vectors.half().numpy()
