"""Unlabelled text: its tokens, and the CRF's tags for them."""

import itertools
import logging
from collections.abc import Iterator, Sequence

import numpy as np

from pydfs import _core
from pydfs._base.errors import InputError
from pydfs._io.input import StrPath, open_input, source_name
from pydfs._training.crf import Crf
from pydfs._training.data import Ids
from pydfs._training.job import Job

_MOST_BYTES = 1 << 30  # of tokens as CoNLL-U: about 35 million words
_SENTENCES_AT_ONCE = 5000
_log = logging.getLogger("pydfs")


def tokenized(
    tokenizer: _core.Archive, paths: Sequence[StrPath], encoding: str | None
) -> Iterator[bytes]:
    """Blocks of whole sentences, as untagged CoNLL-U."""
    for path in paths:
        with open_input(path, encoding) as read:
            yield from iter(_core.TokenizedText(tokenizer, read, source_name(path)).read, b"")


def read_raw_text(
    tokenizer: _core.Archive, paths: Sequence[StrPath], encoding: str | None
) -> _core.Corpus:
    corpus = _core.Corpus(False)
    blocks, size = tokenized(tokenizer, paths, encoding), 0

    def read() -> bytes:
        nonlocal size
        block = next(blocks, b"") if size < _MOST_BYTES else b""
        size += len(block)
        return block

    corpus.read(read, "<raw text>", True)
    if not len(corpus):
        raise InputError(f"{source_name(paths[0])}:1: the raw text has no words")
    if size >= _MOST_BYTES:
        _log.warning("only the first %d words of raw text are used", corpus.counts()[:, 0].sum())
    return corpus


def spread_evenly(lengths: Ids, words: int) -> Ids:
    """Sentences from all over the text, with about this many words."""
    count = min(len(lengths), round(len(lengths) * words / int(lengths.sum())))
    return np.linspace(0, len(lengths) - 1, count).astype(np.int32)


def untagged_rows(raw: _core.Corpus, sentences: Ids) -> bytes:
    return _rows(raw, raw.forms(), sentences, itertools.repeat("_\t_\t_"))


def _rows(raw: _core.Corpus, forms: list[str], sentences: Ids, tags: Iterator[str]) -> bytes:
    """CoNLL-U. ``tags`` has each word's UPOS, XPOS and FEATS."""
    ids = iter(_core.Sample(raw, sentences.tolist(), False).form_ids().tolist())
    return "".join(
        f"{number}\t{forms[next(ids)]}\t_\t{next(tags)}\t_\t_\t_\t_\n" + "\n" * (number == length)
        for length in raw.counts()[sentences, 0].tolist()
        for number in range(1, length + 1)
    ).encode()


def add_crf_labelled(job: Job, crf: Crf, raw: _core.Corpus, words: int) -> Ids:
    """Label some of the raw text, add it to the treebank's corpus, and return its sentences."""
    chosen, forms = spread_evenly(raw.counts()[:, 0], words), raw.forms()

    def label(sentences: Ids) -> bytes:
        tags = (tag for features in crf.features(raw, sentences) for tag in crf.tag(features))
        # No treebank has these FEATS, so the sentence teaches coarse tags alone.
        rows = _rows(raw, forms, sentences, (f"{tag}\t_\t?" for tag in tags))
        job.progress.advance(len(sentences))
        return rows

    parts = (
        chosen[at : at + _SENTENCES_AT_ONCE] for at in range(0, len(chosen), _SENTENCES_AT_ONCE)
    )
    with job.progress.phase("Tagging raw text", len(chosen), "sentences"):
        return job.treebank.add(itertools.chain(map(label, parts), [b""]).__next__, "<raw text>")
