"""Train all that comes before the parser, and give the parser's sentences their tags."""

import functools
from collections.abc import Sequence

import numpy as np

from pydfs import _core
from pydfs._io.input import StrPath
from pydfs._training.classes import learn_classes, no_classes
from pydfs._training.crf import Crf, coarse_tags
from pydfs._training.data import Ids, assign_folds
from pydfs._training.job import Job
from pydfs._training.raw_text import add_crf_labelled, read_raw_text
from pydfs._training.text_model import TextModel

_CRF_LABELLED_WORDS = 2_000_000
_MOST_CRF_TAGS = 100  # Its time grows with their square.
_FOLDS, _FOLDS_WITH_MODEL_LABELS = 5, 3


def train_tagger(
    job: Job, templates: str, text: TextModel, classes: _core.Archive, ids: Ids
) -> _core.Archive:
    """The tagger, with the tokenizer, lemmas and classes that go with it."""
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
) -> _core.Archive:
    treebank = job.treebank
    text = TextModel(job, templates, raw_text, lexicon, encoding)
    classes, crf_labelled = no_classes(), np.zeros(0, np.int32)
    if raw_text:
        raw = read_raw_text(text.tokenizer, raw_text, encoding)
        classes = learn_classes(
            [(treebank.corpus, treebank.train), (raw, np.arange(len(raw)))], job.seed
        )
        tags = set(coarse_tags(treebank.corpus, treebank.train)) - {""}
        # Text that a neural teacher has labelled teaches more than the CRF could.
        if not len(treebank.model_labelled) and 1 < len(tags) <= _MOST_CRF_TAGS:
            with job.progress.phase("Learning the CRF", 1, "models"):
                crf = Crf(classes, treebank.corpus, treebank.train)
                job.progress.advance()
            words = min(_CRF_LABELLED_WORDS, 20 * treebank.count_words(treebank.train))
            crf_labelled = add_crf_labelled(job, crf, raw, words)
    elif len(treebank.model_labelled):
        everything = np.concatenate([treebank.train, treebank.model_labelled])
        classes = learn_classes([(treebank.corpus, everything)], job.seed)
    return _jackknife(job, templates, text, classes, crf_labelled)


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
        lessons = job.mixed(gold[gold_fold != fold], labelled[labelled_fold != fold])
        unseen = np.concatenate([gold[gold_fold == fold], labelled[labelled_fold == fold]])
        tasks.append((lessons if folds > 1 else gold, unseen))

    def run(lessons: Ids, unseen: Ids) -> _core.Archive:
        tagger = train_tagger(job, templates, text, classes, lessons)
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
