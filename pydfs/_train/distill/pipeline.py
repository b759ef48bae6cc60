"""Make a dense model, for `pydfs compile`, `pydfs train` and the language builds.

The steps are to select raw sentences, label them, train the student, export it and calibrate it.
Without a teacher, the first two are skipped.
"""

import collections
import dataclasses
import functools
import logging
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from pydfs import _core
from pydfs._base.errors import InputError
from pydfs._base.sentence import Sentence
from pydfs._io.conllu import read_conllu
from pydfs._io.lexicon import read_inflections
from pydfs._models.archives import with_card
from pydfs._models.card import ModelCard
from pydfs._models.registry import language_name, shipped_path
from pydfs._parse.parser import Parser, load
from pydfs._teacher.vocabulary import FIELDS, Vocabulary, Words
from pydfs._train import examples
from pydfs._train.calibration.dense import tune_dense
from pydfs._train.data import Dataset
from pydfs._train.distill.adaptation import teachers_encoder
from pydfs._train.distill.dictionary_tags import TagCorrector
from pydfs._train.distill.entities import with_teachers_entities
from pydfs._train.distill.fine_tuning import (
    InitialModel,
    complete_tags,
    make_text_model,
)
from pydfs._train.distill.labelling import LabelConfig, as_conllu, label_raw_text
from pydfs._train.distill.lexicon_features import FeatureCorrector
from pydfs._train.distill.nearest import nearest_model
from pydfs._train.distill.novelty import rate_scales
from pydfs._train.distill.selection import read_raw_sentences
from pydfs._train.job import Job
from pydfs._train.options import TREES, TrainOptions, file_names
from pydfs._train.progress import Progress
from pydfs._train.student.export import export, with_four_bit_embeddings
from pydfs._train.student.training import StudentConfig, expected_seconds, train_student
from pydfs._train.student.warm_start import stored_shape
from pydfs._train.treebank import Treebank, assign_folds, read_sentences

_FOLDS = 12  # Without a dev file, one of these is held out.
_SILVER_DEV_WORDS = 40_000  # Calibration also uses up to this many model-labelled words.
_RUN, _RUNS = 5, 25  # They are one run of neighbouring sentences in this many runs.
_COMPARED_WORDS = 3000
_log = logging.getLogger("pydfs")


@dataclasses.dataclass(frozen=True)
class DistillConfig:
    """The settings that `TrainOptions` does not have."""

    labelling: LabelConfig | None = None
    student: StudentConfig | None = None
    checkpoints: Path | None = None  # A folder, from which a stopped run resumes.
    trees_only: tuple[Path, ...] = ()  # Gold files that the tokenizer must not learn from.


def distill(options: TrainOptions, config: DistillConfig) -> Parser:
    files, encoding = [*options.files, *config.trees_only], options.encoding
    single_root = not options.multiple_roots
    train, dev = read_sentences(files, options.dev, encoding, single_root)
    if not dev:
        train, dev = _hold_out(train)
    initial = InitialModel.of(options)
    if initial and initial.is_fine_tuned:
        if options.raw_text and not config.labelling:
            raise InputError(f"{options.init}: fine-tuning can use raw text only through a teacher")
        train = complete_tags(train, options)
    gold = examples.merge_entities(train, examples.read_entities(options.entities, encoding))
    has_gold_entities = any(example.entities for example in gold)
    if config.labelling and not config.labelling.teacher:
        gold = with_teachers_entities(gold, options, config.labelling.cache)
    vocabulary, student_config = examples.vocabulary_of(gold), config.student or StudentConfig()
    if initial:
        shape, fine_tunes = stored_shape(initial.archive), initial.is_fine_tuned
        student_config = StudentConfig(shape, start=options.init, fine_tunes=fine_tunes)
        if fine_tunes:
            vocabulary = initial.extend(vocabulary)
        if fine_tunes and not config.labelling and not options.model_labelled:
            scales = rate_scales(initial.archive, train)
            student_config = dataclasses.replace(student_config, scales=scales)
    elif config.labelling and not config.labelling.teacher and not config.student:
        initial, student_config = _start_from_nearest(train)
    if config.labelling:
        seconds = functools.partial(expected_seconds, vocabulary, gold, options, student_config)
        options = label_raw_text(options, config.labelling, gold, seconds)
    text_model = make_text_model(options)

    inflections = read_inflections(options.lexicon, encoding) if options.model_labelled else []
    fix_upos = TagCorrector(text_model)
    fix_features = FeatureCorrector(inflections, (sentence.words for sentence in train))
    if inflections:
        vocabulary = _with_corrected_tags(vocabulary, options, fix_features)
    dataset = Dataset(vocabulary)
    gold_ids = dataset.add(gold)
    silver_dev: list[Sentence] = []
    silver = _silver_examples(options, lambda s: fix_features(list(map(fix_upos, s))), silver_dev)
    silver_ids = dataset.add(silver)
    encoder = student_config.encoder
    raw = read_raw_sentences(text_model, options) if encoder else []
    raw_counts = collections.Counter(form for sentence in raw for form in sentence.forms)
    student = train_student(
        dataset,
        gold_ids,
        silver_ids,
        raw_counts,
        options,
        student_config,
        config.checkpoints,
        _core.Normalizer(text_model),
    )
    model = text_model | export(student, single_root, encoder)
    if not student_config.fine_tunes:  # Rounding would undo fine-tuning's small changes.
        model = with_four_bit_embeddings(model)
    if initial and initial.is_fine_tuned and options.trees == "auto":
        options = dataclasses.replace(options, trees=initial.trees(train))
    model, figures = _calibrate(model, dev, silver_dev, options)
    card = ModelCard(
        trained_on=file_names(files),
        sentences=len(train),
        words=sum(map(len, train)),
        raw_text=file_names(options.raw_text),
        model_labelled=file_names(options.model_labelled),
        model_labelled_words=int(dataset.lengths(silver_ids).sum()),
        lexicon=file_names(options.lexicon),
        entities_unchecked=bool(config.labelling and vocabulary.entities) and not has_gold_entities,
        imitation=options.imitation,
        seed=options.seed,
        credit=options.credit,
        notes=options.notes,
        **figures,
    )
    if initial:
        card = initial.credit(card)
        if initial.is_fine_tuned:
            initial.report_gain(model, dev)
    return Parser(with_card(model, card, options.language))


def _start_from_nearest(gold: Sequence[Sentence]) -> tuple[InitialModel, StudentConfig]:
    """The student's word embeddings start from those of the shipped teacher's encoder."""
    encoder = teachers_encoder()
    code = nearest_model(examples.spread_words(gold, _COMPARED_WORDS))
    _log.info("the student starts from the %s model", language_name(code))
    path = shipped_path(code)
    return InitialModel(load(path)._archive, False), StudentConfig(encoder=encoder, start=path)


def _hold_out(sentences: list[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    folds = list(zip(sentences, assign_folds(len(sentences), _FOLDS), strict=True))
    train = [sentence for sentence, fold in folds if fold != 0]
    return train or sentences, [sentence for sentence, fold in folds if fold == 0]


def _with_corrected_tags(
    vocabulary: Vocabulary, options: TrainOptions, correct: FeatureCorrector
) -> Vocabulary:
    """Add the tags that the treebank lacks and the lexicon gives to model-labelled words."""
    counts = collections.Counter(vocabulary.counts["tag"])
    for path in options.model_labelled:
        for sentence in read_conllu(path, encoding=options.encoding):
            corrected = set(correct(sentence.words)).difference(sentence.words)
            tags = (FIELDS["tag"](new) for new in corrected if new.upos in vocabulary.coarse_tags)
            counts.update(sorted(tag for tag in tags if tag not in vocabulary.counts["tag"]))
    labels = vocabulary.root_labels, vocabulary.other_labels
    return Vocabulary.from_counts(vocabulary.counts | {"tag": counts}, *labels, vocabulary.entities)


def _silver_examples(
    options: TrainOptions, correct: Callable[[Words], Words], held_out: list[Sentence]
) -> Iterator[examples.Example]:
    """Yield the model-labelled sentences, except for a few that are appended to ``held_out``."""
    held_out_words = 0
    for path in options.model_labelled:
        # A model that marked entities in some sentences of a file has looked for them in all.
        read = functools.partial(read_conllu, path, encoding=options.encoding)
        has_entities = any(map(examples.marks_entities, read()))
        for number, sentence in enumerate(filter(len, read())):
            if number // _RUN % _RUNS == _RUNS - 1 and held_out_words < _SILVER_DEV_WORDS:
                held_out.append(sentence)
                held_out_words += len(sentence)
            else:
                entities = examples.entity_tags(sentence) if has_entities else None
                yield examples.Example(correct(sentence.words), entities)


def _calibrate(
    model: _core.Archive, dev: Sequence[Sentence], silver: Sequence[Sentence], options: TrainOptions
) -> tuple[_core.Archive, dict[str, Any]]:
    corpus = _core.Corpus(False)
    empty = corpus.counts()[:, 0]
    treebank = Treebank(corpus, empty, empty, empty)
    treebank.dev = treebank.add(iter([as_conllu(dev), b""]).__next__, "<held out>")
    treebank.model_labelled = treebank.add(iter([as_conllu(silver), b""]).__next__, "<held out>")
    job = Job(treebank, options.seed, Progress(1))
    return tune_dense(job, model, TREES[options.trees], options.imitation == "coaching")
