"""Train a student on gold and model-labelled sentences."""

import dataclasses
import logging
import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch

from pydfs._io.input import StrPath
from pydfs._parse.parser import load
from pydfs._teacher.batch import Array
from pydfs._teacher.devices import choose_device, single_threaded
from pydfs._teacher.vocabulary import Vocabulary
from pydfs._train.data import Dataset
from pydfs._train.examples import Example
from pydfs._train.loop import Task, TrainConfig, fit, seconds_per_word
from pydfs._train.options import TrainOptions
from pydfs._train.student.augmentation import Augmentation
from pydfs._train.student.embedding_index import build_index
from pydfs._train.student.embeddings import Embeddings
from pydfs._train.student.muon import Muon
from pydfs._train.student.network import Shape, Student
from pydfs._train.student.pruning import BlockPruner, Densities
from pydfs._train.student.warm_start import warm_start

# Gold sentences are repeated, at most so many times, up to this share of the model-labelled words.
_MAX_GOLD_COPIES, _GOLD_SHARE = 5, 0.25
_AUGMENTED_SHARE = 0.1
_WORDS_TO_SEE, _WARM_START_WORDS_TO_SEE, _MIN_EPOCHS, _MAX_EPOCHS = 30_000_000, 10_000_000, 4, 30
_MIN_STEPS, _MIN_BATCH, _MAX_BATCH, _MAX_GPU_BATCH = 2000, 300, 2500, 16_000
_OUTPUT_RATE, _HIDDEN_RATE, _EMBEDDING_RATE, _WEIGHT_DECAY = 0.01, 0.014, 0.08, 0.05
_WARM_START_RATE_FACTOR, _LAST_EPOCH_RATE_FACTOR = 0.4, 0.1
# Fine-tuning is short and gentle, because longer or faster training forgets more than it gains.
_FINE_TUNING_MAX_EPOCHS, _FINE_TUNING_RATE_FACTOR = 10, 0.03
_TRAINED_EMBEDDING_RATE = 0.03  # for embeddings that have already learned this language
_log = logging.getLogger("pydfs")


@dataclasses.dataclass(frozen=True)
class RateScales:
    """Factors for the learning rates: of the layers that choose labels, and of all the others."""

    others: float = 1
    labels: float = 1


@dataclasses.dataclass(frozen=True)
class StudentConfig:
    shape: Shape = dataclasses.field(default_factory=Shape)
    densities: Densities = dataclasses.field(default_factory=Densities)
    embeddings: int = 60_000  # The maximum number. Each takes 38 bytes at the default width.
    encoder: str | None = None  # A pretrained encoder, which gives the words' first embeddings.
    start: StrPath | None = None  # A dense model for a warm start.
    fine_tunes: bool = False  # Whether to keep all its embeddings, and to change it only gently.
    scales: RateScales = dataclasses.field(default_factory=RateScales)


def train_student(
    dataset: Dataset,
    gold: Array,
    labelled: Array,
    raw_counts: Mapping[str, int],
    options: TrainOptions,
    config: StudentConfig,
    checkpoints: Path | None = None,
    normalize: Callable[[str], str] = str,
) -> Student:
    """``gold`` and ``labelled`` are sentences of the dataset, which also gets augmented copies."""
    device = choose_device(options.device)
    copies = round(_GOLD_SHARE * dataset.lengths(labelled).sum() / dataset.lengths(gold).sum())
    repeated = np.tile(gold, np.clip(copies, 1, _MAX_GOLD_COPIES))
    augmented = Augmentation(dataset, options.seed).add_copies(_AUGMENTED_SHARE)
    sentences = np.concatenate([repeated, labelled, augmented])
    words = int(dataset.lengths(sentences).sum())
    schedule = _schedule(words, options, config)

    parent = load(config.start)._archive if config.start else None
    kept = np.zeros(0, np.uint32)
    if parent and config.fine_tunes:
        kept = parent.array("dense.keys").view(np.uint32)
    index = build_index(dataset, config.embeddings, raw_counts, config.encoder, kept, normalize)
    _log.info("the student has %d embeddings, and sees %d words an epoch", len(index.keys), words)
    torch.manual_seed(options.seed % 2**63)
    # Dropout rises by 0.1 for each tenfold fall in the amount of text below ten million words.
    dropout = 0.1 * min(max(math.log10(1e7 / words), 0), 2)
    embeddings = Embeddings(index, config.shape.embedding, 0.05 + dropout)
    student = Student(config.shape, dataset.vocabulary, embeddings, 0.02 + dropout)
    rate_factor, same_language = 1.0, False
    if parent:
        same_language = config.fine_tunes or parent.language.decode() == options.language
        warm_start(student, parent, config.encoder, same_language)
        rate_factor = _FINE_TUNING_RATE_FACTOR if config.fine_tunes else _WARM_START_RATE_FACTOR
    student.to(device)
    digest = dataset.digest(len(gold), raw_counts, schedule, config, parent and parent.checksum())
    checkpoint = checkpoints and checkpoints / f"student-{digest[:16]}.safetensors"

    # AdaGrad is shared with the last epoch, because without its history it would take huge steps.
    embedding_rate = _TRAINED_EMBEDDING_RATE if same_language else _EMBEDDING_RATE
    adagrad = torch.optim.Adagrad(
        [embeddings.weight], embedding_rate * config.scales.others, eps=1e-5
    )
    optimizers = [adagrad, *_dense_optimizers(student, rate_factor, config.scales)]
    if not config.fine_tunes:
        steps = words * schedule.epochs // schedule.batch_size
        optimizers.append(BlockPruner(student, config.densities, steps))
    with single_threaded():  # A step is many small operations, which more threads only slow down.
        fit(_StudentTask(schedule, student, optimizers, dataset, sentences), checkpoint)
        if len(labelled):  # A last epoch on the gold data undoes some of the teacher's errors.
            rate_factor *= _LAST_EPOCH_RATE_FACTOR
            # The masks get no optimizer here, and so stay as they are.
            optimizers[1:] = _dense_optimizers(student, rate_factor, config.scales)
            one_epoch = dataclasses.replace(schedule, epochs=1)
            fit(_StudentTask(one_epoch, student, optimizers, dataset, gold))
    return student


def _schedule(words: int, options: TrainOptions, config: StudentConfig) -> TrainConfig:
    to_see = _WARM_START_WORDS_TO_SEE if config.start else _WORDS_TO_SEE
    max_epochs = _FINE_TUNING_MAX_EPOCHS if config.fine_tunes else _MAX_EPOCHS
    epochs = options.passes or int(np.clip(to_see // words, _MIN_EPOCHS, max_epochs))
    max_batch = _MAX_BATCH if choose_device(options.device).type == "cpu" else _MAX_GPU_BATCH
    batch_size = int(np.clip(words * epochs // _MIN_STEPS, _MIN_BATCH, max_batch))
    return TrainConfig(epochs, batch_size, options.seed)


def expected_seconds(
    vocabulary: Vocabulary,
    examples: Sequence[Example],
    options: TrainOptions,
    config: StudentConfig,
    labelled_words: int,
) -> float:
    """Estimate the time of `train_student`, from a step of a small stand-in on the gold data."""
    dataset = Dataset(vocabulary)
    gold = dataset.add(examples)
    gold_words = max(_GOLD_SHARE * labelled_words, dataset.lengths(gold).sum())
    words = int((labelled_words + gold_words) * (1 + _AUGMENTED_SHARE))
    schedule = _schedule(words, options, config)
    index = build_index(dataset, config.embeddings, {}, None, np.zeros(0, np.uint32))
    embeddings = Embeddings(index, config.shape.embedding, 0.1)
    student = Student(config.shape, dataset.vocabulary, embeddings, 0.1)
    student.to(choose_device(options.device))
    dense = _dense_optimizers(student, 0, config.scales)
    optimizers = [torch.optim.Adagrad([embeddings.weight], 0), *dense]
    with single_threaded():
        seconds = seconds_per_word(_StudentTask(schedule, student, optimizers, dataset, gold))
    return schedule.epochs * words * seconds


def _dense_optimizers(
    student: Student, factor: float, scales: RateScales
) -> list[torch.optim.Optimizer]:
    """Muon learns more from each step, but suits only the matrices between hidden values."""
    table = student.embeddings.weight
    inner = ("start.", "layers.", "exits.", "pair.", "entities.layer.")
    fused = table.device.type in ("cpu", "cuda")
    optimizers: list[torch.optim.Optimizer] = []
    for for_labels, scale in ((False, scales.others), (True, scales.labels)):
        named = {
            name: weight
            for name, weight in student.named_parameters()
            if weight is not table
            and not name.endswith(".mask")
            and name.startswith(("pair", "labels.")) == for_labels
        }
        hidden = [p for n, p in named.items() if n.startswith(inner) and p.dim() == 2]
        rest = [p for p in named.values() if p not in {*hidden}]
        rate = factor * scale * _OUTPUT_RATE
        optimizers += [
            torch.optim.AdamW(rest, rate, (0.9, 0.99), weight_decay=_WEIGHT_DECAY, fused=fused),
            Muon(hidden, factor * scale * _HIDDEN_RATE, _WEIGHT_DECAY),
        ]
    return optimizers


class _StudentTask(Task):
    network: Student

    def loss(self, sentences: Array, epoch: int) -> torch.Tensor:
        return self.network.loss(self.dataset.batch(sentences, self.network.word.weight.device))
