"""Tokenize unlabelled text, and take samples of it."""

import itertools
import logging
from collections.abc import Iterator, Sequence

import numpy as np

from pydfs import _core
from pydfs._base.errors import InputError
from pydfs._io.formats import require_prose
from pydfs._io.input import StrPath, open_input, source_name
from pydfs._train.treebank import Ids

_MAX_BYTES = 1 << 30  # This much tokenized CoNLL-U holds about 35 million words.
_log = logging.getLogger("pydfs")


def tokenized(
    tokenizer: _core.Archive, paths: Sequence[StrPath], encoding: str | None
) -> Iterator[bytes]:
    """Yield blocks of whole sentences, as untagged CoNLL-U."""
    for path in paths:
        with open_input(path, encoding) as read:
            require_prose(path, read)
            yield from iter(_core.TokenizedText(tokenizer, read, source_name(path)).read, b"")


def read_raw_text(
    tokenizer: _core.Archive, paths: Sequence[StrPath], encoding: str | None
) -> _core.Corpus:
    corpus = _core.Corpus(False)
    blocks, size = tokenized(tokenizer, paths, encoding), 0

    def read() -> bytes:
        nonlocal size
        block = next(blocks, b"") if size < _MAX_BYTES else b""
        size += len(block)
        return block

    corpus.read(read, "<raw text>", True)
    if not len(corpus):
        raise InputError(f"{source_name(paths[0])}:1: the raw text has no words")
    if size >= _MAX_BYTES:
        _log.warning("only the first %d words of raw text are used", corpus.counts()[:, 0].sum())
    return corpus


def spread_evenly(lengths: Ids, words: int) -> Ids:
    """Choose evenly spaced sentences that have about this many words in all."""
    count = min(len(lengths), round(len(lengths) * words / int(lengths.sum())))
    return np.linspace(0, len(lengths) - 1, count).astype(np.int32)


def untagged_rows(raw: _core.Corpus, sentences: Ids) -> bytes:
    return conllu_rows(raw, raw.forms(), sentences, itertools.repeat("_\t_\t_"))


def conllu_rows(raw: _core.Corpus, forms: list[str], sentences: Ids, tags: Iterator[str]) -> bytes:
    """Write sentences as CoNLL-U. ``tags`` gives each word's UPOS, XPOS and FEATS columns."""
    ids = iter(_core.Sample(raw, sentences.tolist(), False).form_ids().tolist())
    return "".join(
        f"{number}\t{forms[next(ids)]}\t_\t{next(tags)}\t_\t_\t_\t_\n" + "\n" * (number == length)
        for length in raw.counts()[sentences, 0].tolist()
        for number in range(1, length + 1)
    ).encode()
