"""Select the raw sentences that are worth labelling."""

import collections
import logging
import math
import re
import sys
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pydfs import _core
from pydfs._base.word import misc_value
from pydfs._io.conllu import read_conllu, read_stream
from pydfs._io.input import StrPath
from pydfs._teacher.vocabulary import Words
from pydfs._train.options import TrainOptions
from pydfs._train.raw_text import tokenized

MAX_LENGTH = 80  # Longer sentences are mostly lists, or were not split.
_MAX_RAW_WORDS = 35_000_000
_PREFERENCE = 1.5
_log = logging.getLogger("pydfs")


class RawSentence(NamedTuple):
    forms: tuple[str, ...]
    spaces: bytes  # This has 1 for each word that a space follows, and 0 for the others.


def read_raw_sentences(tokenizer: _core.Archive, options: TrainOptions) -> list[RawSentence]:
    blocks = tokenized(tokenizer, options.raw_text, options.encoding)
    sentences, words = [], 0
    for sentence in filter(len, read_stream(lambda: next(blocks, b""), "<raw text>")):
        forms = tuple(sys.intern(word.form) for word in sentence)
        spaces = bytes(misc_value(word.misc, "SpaceAfter") != "No" for word in sentence)
        sentences.append(RawSentence(forms, spaces))
        words += len(forms)
        if words >= _MAX_RAW_WORDS:
            _log.warning("only the first %d words of raw text are used", words)
            break
    return sentences


def text_key(forms: Iterable[str]) -> str:
    """Identify a sentence, whatever its tokens, case and punctuation."""
    return re.sub(r"\W", "", "".join(forms).casefold())


def text_keys(paths: Iterable[StrPath], encoding: str | None = None) -> set[str]:
    """Return the `text_key` of every sentence of some CoNLL-U files."""
    sentences = (one for path in paths for one in read_conllu(path, encoding=encoding))
    return {text_key(word.form for word in sentence) for sentence in sentences}


def select_sentences(
    raw: Sequence[RawSentence], gold: Iterable[Words], words: int, seed: int
) -> list[RawSentence]:
    """Sample without repeats, in favour of the treebank's vocabulary (Moore and Lewis 2010).

    Asking for more words only adds sentences at the end, so existing labels stay useful.
    """
    in_raw = collections.Counter(form.lower() for sentence in raw for form in sentence.forms)
    in_gold = collections.Counter(word.form.lower() for sentence in gold for word in sentence)
    ratio = in_raw.total() / in_gold.total()
    fit = {form: math.log(0.5 + 0.5 * ratio * in_gold[form] / n) for form, n in in_raw.items()}
    distinct = list({one.forms: one for one in raw if len(one.forms) <= MAX_LENGTH}.values())
    lengths = np.array([len(one.forms) for one in distinct])
    totals = np.array([sum(fit[form.lower()] for form in one.forms) for one in distinct])
    noise = np.random.default_rng(seed % 2**64).gumbel(size=len(distinct))
    order = np.argsort(-(_PREFERENCE * totals / np.sqrt(lengths + 5) + noise), kind="stable")
    return [distinct[at] for at in order[lengths[order].cumsum() - lengths[order] < words]]
