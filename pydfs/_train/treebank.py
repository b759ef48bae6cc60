"""Read the treebank, and decide which sentences each model may learn from."""

import dataclasses
import logging
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pydfs import _core
from pydfs._base.errors import InputError
from pydfs._base.sentence import Sentence
from pydfs._io.conllu import read_conllu
from pydfs._io.input import Read, StrPath, open_input, source_name

Ids = NDArray[np.int32]  # The numbers of sentences in a corpus.

_FOLDS = 8
_RUN = 25  # This many consecutive sentences are held out together, since they share words.
_HELD_OUT_WORDS = 45_000  # This is enough to measure a loss to about 0.05 points.
_STRAY_ROOTS = 0.001  # Published treebanks have a second root in up to this share of sentences.
_log = logging.getLogger("pydfs")


@dataclasses.dataclass
class Split:
    train: Ids
    held_out: Ids


@dataclasses.dataclass
class Treebank:
    corpus: _core.Corpus
    words: Ids  # The number of words in each sentence.
    train: Ids
    dev: Ids
    model_labelled: Ids = dataclasses.field(default_factory=lambda: np.zeros(0, np.int32))

    def sample(self, ids: Ids, predicted_tags: bool = False) -> _core.Sample:
        return _core.Sample(self.corpus, ids.tolist(), predicted_tags)

    def add(self, read: Read, source: str) -> Ids:
        """Read model-labelled sentences, and return their numbers."""
        start, known = len(self.corpus), len(self.corpus.errors)
        self.corpus.read(read, source, True)
        if errors := self.corpus.errors[known:]:
            _log.warning("%s (the first of %d errors; training continues)", errors[0], len(errors))
        self.words = self.corpus.counts()[:, 0]
        return np.arange(start, len(self.corpus), dtype=np.int32)

    def add_model_labelled(self, path: StrPath, encoding: str | None) -> None:
        with open_input(path, encoding) as read:
            added = self.add(read, source_name(path))
        if not self.corpus.counts()[added, 1].any():
            raise _nothing_annotated(path, [], "learn from")
        self.model_labelled = np.concatenate([self.model_labelled, added])

    def count_words(self, ids: Ids) -> int:
        return int(self.words[ids].sum())

    def splits(self) -> list[Split]:
        """Return the final model's split, and then enough folds to calibrate on."""
        splits = [Split(self.train, self.dev)]
        folds = max(_FOLDS, math.ceil(self.count_words(self.train) / _HELD_OUT_WORDS))
        fold_of = assign_folds(len(self.train), folds)
        # With model-labelled text, one more model costs many minutes.
        wanted = _HELD_OUT_WORDS // 3 if len(self.model_labelled) else _HELD_OUT_WORDS
        for fold in range(min(folds, len(self.train)) if len(self.train) > 1 else 0):
            if sum(self.count_words(split.held_out) for split in splits) >= wanted:
                break
            splits.append(Split(self.train[fold_of != fold], self.train[fold_of == fold]))
        return splits


def assign_folds(sentences: int, folds: int) -> NDArray[np.int64]:
    run = min(_RUN, max(sentences // folds, 1))
    return np.arange(sentences) // run % folds


def read_treebank(
    files: Sequence[StrPath],
    dev: StrPath | None,
    single_root: bool,
    encoding: str | None,
    purpose: str = "learn from",
) -> Treebank:
    corpus = _core.Corpus(single_root)
    ends, errors = [], []
    for path in [*files, dev] if dev is not None else files:
        with open_input(path, encoding) as read:
            corpus.read(read, source_name(path), False)
        ends.append(len(corpus))
        errors.append(len(corpus.errors))
    # Nothing is learned from the dev file, so its second roots do no harm.
    if corpus.broken or errors[len(files) - 1] > _STRAY_ROOTS * ends[len(files) - 1]:
        raise InputError("\n".join(corpus.errors))
    for error in corpus.errors:
        _log.warning("%s (training continues)", error)

    words, heads, labels = corpus.counts().T
    usable = np.flatnonzero(heads).astype(np.int32)
    in_train = usable < ends[len(files) - 1]
    if not in_train.any():
        raise _nothing_annotated(files[0], corpus.lines[: ends[0]], purpose)
    if dev is not None and in_train.all():
        raise _nothing_annotated(dev, corpus.lines[ends[-2] :], "tune on")
    if (labels < words).any():
        _log.warning(
            "partly annotated: %d of %d words have no HEAD and %d more no DEPREL; "
            "%d sentences have no HEAD at all. Only what is annotated counts.",
            *((words - heads).sum(), words.sum(), (heads - labels).sum(), (heads == 0).sum()),
        )
    return Treebank(corpus, words, usable[in_train], usable[~in_train])


def _nothing_annotated(path: StrPath, lines: list[int], purpose: str) -> InputError:
    place = f"{source_name(path)}:{lines[0] if lines else 1}"
    return InputError(f"{place}: no word has a HEAD, so there is nothing to {purpose}")


def read_sentences(
    files: Sequence[StrPath], dev: StrPath | None, encoding: str | None, single_root: bool = True
) -> tuple[list[Sentence], list[Sentence]]:
    """Check the training and dev files, and return their sentences that have heads."""
    read_treebank(files, dev, single_root, encoding)

    def annotated(paths: Sequence[StrPath]) -> list[Sentence]:
        sentences = (s for path in paths for s in read_conllu(path, encoding=encoding))
        return [s for s in sentences if any(word.head is not None for word in s)]

    return annotated(files), annotated([] if dev is None else [dev])
