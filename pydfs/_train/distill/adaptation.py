"""Adapt the shipped teacher to a user's treebank."""

import logging
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
import torch

from pydfs._models.registry import primary_subtag
from pydfs._teacher import folder as storage
from pydfs._teacher import layout, shipped
from pydfs._teacher.adapted import AdaptedParser
from pydfs._teacher.segmenter import load_segmenter, stored_treebanks, word_f1
from pydfs._train import adapters
from pydfs._train.data import Dataset
from pydfs._train.distill.selection import RawSentence
from pydfs._train.examples import Example, spread_words, vocabulary_of
from pydfs._train.loop import TrainConfig, seconds_per_word
from pydfs._train.options import TrainOptions
from pydfs._train.segmenter import spaced_text, text_of
from pydfs._train.teacher import TeacherTask, fit_into, unfinished_run

# A small treebank is repeated to about this many words, and a large one is cut to twice as many.
_WORDS_TO_SEE, _MAX_EPOCHS = 200_000, 8
_RATE_FACTOR = 0.7
# The segmenter is used if it cuts so many of the treebank's words as the treebank does.
_MIN_WORD_F1, _TRIAL_WORDS = 90, 5000
# It doubles the time of labelling, so it must be clearly better than the tokenizer.
_MIN_GAIN = 0.5
_log = logging.getLogger("pydfs")

Resegment = Callable[[Sequence[RawSentence]], list[list[str]]]


def adapt_teacher(
    gold: Sequence[Example],
    options: TrainOptions,
    cache: Path,
    device: torch.device,
    announce: Callable[[AdaptedParser, float], None],
) -> Path:
    """Return the adapted teacher's folder, which lies in ``cache``.

    Before any training, ``announce`` gets the network and the seconds that it is expected to take.
    """
    source = shipped.find()
    vocabulary = vocabulary_of(gold, with_inputs=False)
    dataset = Dataset(vocabulary)
    own = dataset.add(spread_words(gold, 2 * _WORDS_TO_SEE))
    words = int(dataset.lengths(own).sum())
    epochs = min(max(round(_WORDS_TO_SEE / words), 1), _MAX_EPOCHS)
    start = storage.weights_digest(source).hex()
    digest = dataset.digest(start, options.language, options.seed)
    folder, encoder = cache / f"teacher-{digest[:16]}", teachers_encoder()
    size = adapters.batch_size(device)
    wanted = storage.Recipe(AdaptedParser.kind, encoder, epochs, options.seed, digest, size)
    if not (recipe := unfinished_run(folder, wanted)):
        return folder

    network = storage.load_adapted(source, device)
    like = next(iter(treebanks_of_language(network.outputs.treebanks, options.language)), None)
    network.add_treebank(adapters.OWN, vocabulary, like)

    def task(rate: float) -> TeacherTask:
        schedule = TrainConfig(epochs, recipe.batch_size, options.seed)
        optimizers = adapters.optimizers(network, rate)
        return TeacherTask(schedule, network, optimizers, dataset, own, np.zeros(0, int), ())

    announce(network, epochs * words * seconds_per_word(task(0)))
    fit_into(folder, recipe, task(_RATE_FACTOR), network)
    return folder


def find_segmenter(
    gold: Sequence[Example],
    language: str | None,
    device: torch.device,
    tokenize: Callable[[str], list[str]] | None = None,
) -> Resegment | None:
    """Return the shipped teacher's segmenter, if it cuts words as this treebank does.

    It must also do better than ``tokenize``, which must not have learned from these sentences.
    """
    path = shipped.find() / layout.SEGMENTER
    known = stored_treebanks(storage.read_tensors(path)) if path.exists() else []
    if not (names := treebanks_of_language(known, language)):
        return None
    segmenter = load_segmenter(path, teachers_encoder(), device)
    joins_spaces = any(" " in word.form for example in gold for word in example.words)
    trial = [example.words for example in spread_words(gold, _TRIAL_WORDS)]
    texts, forms = list(map(text_of, trial)), [[word.form for word in words] for words in trial]
    score, best = max(
        (word_f1(zip(forms, segmenter.cut(texts, name, joins_spaces), strict=True)), name)
        for name in names
    )
    rival = word_f1(zip(forms, map(tokenize, texts), strict=True)) if tokenize else 0
    if score < max(_MIN_WORD_F1, rival + _MIN_GAIN):
        _log.info("the tokenizer cuts the raw text, as the teacher's word F1 is only %.1f", score)
        return None
    return lambda raw: segmenter.cut([spaced_text(*one) for one in raw], best, joins_spaces)


def teachers_encoder() -> str:
    return storage.read_description(shipped.find()).recipe.encoder


def treebanks_of_language(treebanks: Iterable[str], language: str | None) -> list[str]:
    """The reference treebank comes first."""
    code = primary_subtag(language or "")
    return [name for name in treebanks if name.partition("_")[0] == code]
