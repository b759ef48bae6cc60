"""Train the tokenizer, lemmatizer and tagger, and predict tags for the parser's training data."""

import functools
import logging
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pydfs import _core
from pydfs._io.input import StrPath
from pydfs._models.tokenizer_rules import TokenizerRules
from pydfs._train.job import Job
from pydfs._train.raw_text import read_raw_text
from pydfs._train.sparse.crf import Crf, add_crf_labelled, coarse_tags
from pydfs._train.sparse.word_classes import learn_classes, no_classes
from pydfs._train.text.model import TextModel
from pydfs._train.treebank import Ids, assign_folds

_CRF_LABELLED_WORDS = 2_000_000
_MAX_CRF_TAGS = 100  # The CRF's time grows with the square of the number of tags.
_FOLDS, _FOLDS_WITH_MODEL_LABELS = 5, 3
_log = logging.getLogger("pydfs")


class FrontEnd(NamedTuple):
    """Everything that runs before the parser."""

    archive: _core.Archive
    raw: _core.Corpus | None  # The tokenized raw text, if there is any.


def train_tagger(
    job: Job, templates: str, text: TextModel, classes: _core.Archive, ids: Ids
) -> _core.Archive:
    """Return a tagger together with its tokenizer, lemmatizer and word classes."""
    base = text.with_lemmas(ids) | classes
    return _core.train_tagger(
        base, job.treebank.sample(ids), templates, job.schedule("tagger", ids)
    )


def train_front_end(
    job: Job,
    templates: str,
    raw_text: Sequence[StrPath],
    lexicon: Sequence[StrPath],
    encoding: str | None,
    crf: bool = True,
    rules: TokenizerRules | None = None,
    segmented_text: Sequence[StrPath] = (),
) -> FrontEnd:
    treebank = job.treebank
    text = TextModel(job, templates, raw_text, lexicon, encoding, rules, segmented_text)
    classes, crf_labelled, raw = no_classes(text.normalization), np.zeros(0, np.int32), None
    if raw_text:
        raw = read_raw_text(text.tokenizer, raw_text, encoding)
        classes = learn_classes(
            [(treebank.corpus, treebank.train), (raw, np.arange(len(raw)))],
            job.seed,
            text.normalization,
        )
        tags = set(coarse_tags(treebank.corpus, treebank.train)) - {""}
        # Text that a neural teacher has labelled teaches more than the CRF could.
        if crf and not len(treebank.model_labelled) and 1 < len(tags) <= _MAX_CRF_TAGS:
            crf_labelled = _helpful_crf_labels(job, templates, text, classes, raw)
    elif len(treebank.model_labelled):
        everything = np.concatenate([treebank.train, treebank.model_labelled])
        classes = learn_classes([(treebank.corpus, everything)], job.seed, text.normalization)
    return FrontEnd(_jackknife(job, templates, text, classes, crf_labelled), raw)


def _helpful_crf_labels(
    job: Job, templates: str, text: TextModel, classes: _core.Archive, raw: _core.Corpus
) -> Ids:
    """Tag raw text with a CRF. Return none of it if it hurts a tagger on held-out sentences."""
    treebank, nothing = job.treebank, np.zeros(0, np.int32)
    train, held_out = treebank.train, treebank.dev
    if not len(held_out):
        fold = assign_folds(len(train), _FOLDS)
        train, held_out = train[fold > 0], train[fold == 0]
    if not len(train):
        return nothing
    with job.progress.phase("Learning the CRF", 1, "models"):
        crf = Crf(classes, treebank.corpus, train)
        job.progress.advance()
    words = min(_CRF_LABELLED_WORDS, 20 * treebank.count_words(train))
    labelled = add_crf_labelled(job, crf, raw, words)
    trials = [train, job.mixed(train, labelled)]
    with job.progress.phase(
        "Testing the CRF's tags", sum(job.work("tagger", t) for t in trials), "words"
    ):
        train_on = functools.partial(train_tagger, job, templates, text, classes)
        taggers = job.progress.run([functools.partial(train_on, ids) for ids in trials])
    treebank.corpus.reserve_codes()
    sample, right = treebank.sample(held_out), []
    for tagger in taggers:
        for predicted_tags in (False, True):
            treebank.corpus.encode(tagger, sample, predicted_tags)
        right.append(sample.count_right_tags())
    helps = right[1] >= right[0]  # In a tie, they still teach words that the treebank lacks.
    verdict = "used" if helps else "left out"
    _log.info("the CRF's tags are %s: %d held-out tags right without, %d with", verdict, *right)
    return labelled if helps else nothing


def _jackknife(
    job: Job, templates: str, text: TextModel, classes: _core.Archive, crf_labelled: Ids
) -> _core.Archive:
    """Return the final tagger; give each sentence the tags of one that has not learned from it."""
    treebank = job.treebank
    gold, labelled = treebank.train, treebank.model_labelled
    folds = min(_FOLDS_WITH_MODEL_LABELS if len(labelled) else _FOLDS, len(gold))
    gold_fold, labelled_fold = assign_folds(len(gold), folds), assign_folds(len(labelled), folds)
    # The CRF has seen every fold, so its labels are for the final tagger alone.
    tasks = [(job.mixed(gold, np.concatenate([labelled, crf_labelled])), treebank.dev)]
    for fold in range(folds):
        training = job.mixed(gold[gold_fold != fold], labelled[labelled_fold != fold])
        unseen = np.concatenate([gold[gold_fold == fold], labelled[labelled_fold == fold]])
        tasks.append((training if folds > 1 else gold, unseen))

    def run(training: Ids, unseen: Ids) -> _core.Archive:
        tagger = train_tagger(job, templates, text, classes, training)
        treebank.corpus.encode(tagger, treebank.sample(unseen), True)
        return tagger

    treebank.corpus.reserve_codes()
    with job.progress.phase(
        "Learning tags", sum(job.work("tagger", ids) for ids, _ in tasks), "words"
    ):
        final, *_ = job.progress.run([functools.partial(run, *task) for task in tasks])
    treebank.corpus.encode(
        final, treebank.sample(np.concatenate([gold, treebank.dev, labelled])), False
    )
    return final
