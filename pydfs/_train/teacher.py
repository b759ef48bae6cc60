"""Train a teacher on its treebank, on those of related languages, and on named entities."""

import abc
import dataclasses
import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple

import numpy as np
import torch

from pydfs._base.errors import InputError
from pydfs._io.iob2 import entity_f1
from pydfs._teacher import folder as storage
from pydfs._teacher import layout
from pydfs._teacher.adapted import AdaptedParser, Outputs
from pydfs._teacher.adapted_encoder import AdaptedEncoder
from pydfs._teacher.batch import Array, Batch
from pydfs._teacher.biaffine import BiaffineParser
from pydfs._teacher.inference import predict
from pydfs._teacher.network import Network
from pydfs._train import adapters
from pydfs._train.data import Dataset, Targets, soft_cross_entropy, tag_loss
from pydfs._train.examples import Example, merge_entities, read_entities, vocabulary_of
from pydfs._train.loop import Task, TrainConfig, fit
from pydfs._train.options import TrainOptions
from pydfs._train.treebank import read_sentences

# In an epoch, related languages give at most this many words, and this many for each treebank word.
_MAX_RELATED_WORDS, _MAX_RELATED_RATIO = 30_000, 3
_log = logging.getLogger("pydfs")


class TrainableNetwork(Network):
    learning_rate: ClassVar[float]

    @abc.abstractmethod
    def loss(self, batch: Batch, targets: Targets, epoch: int) -> torch.Tensor:
        """Return the loss, summed over the words. Epochs count from 0."""


class TrainableBiaffine(BiaffineParser, TrainableNetwork):
    learning_rate = 2e-3

    def loss(self, batch: Batch, targets: Targets, epoch: int) -> torch.Tensor:
        vectors = self.encode(batch)
        loss = (
            soft_cross_entropy(self.arc_scores(vectors, batch), targets.head)
            + soft_cross_entropy(self.label_scores(vectors, targets.head.best), targets.label)
            + tag_loss(self.tag_scores(vectors), targets, self.vocabulary)
        )
        if self.vocabulary.entities:
            loss += soft_cross_entropy(self.entity_scores(vectors), targets.entity)
        return loss.sum()


@dataclasses.dataclass(frozen=True)
class TeacherConfig:
    architecture: type[TrainableNetwork] = TrainableBiaffine
    encoder: str = storage.NO_ENCODER
    epochs: int | None = None  # The default is 20, or 8 with a pretrained encoder.
    seed: int = 0


class TeacherData(NamedTuple):
    train: Sequence[Example]
    dev: Sequence[Example] = ()
    related: Sequence[Example] = ()


def read_teacher_data(
    options: TrainOptions, related: Sequence[Path] = (), dev_entities: Sequence[Path] = ()
) -> TeacherData:
    encoding = options.encoding
    train, dev = read_sentences(options.files, options.dev, encoding)
    others = read_sentences(related, None, encoding)[0] if related else []
    return TeacherData(
        merge_entities(train, read_entities(options.entities, encoding)),
        merge_entities(dev, read_entities(dev_entities, encoding)),
        [Example(sentence.words) for sentence in others],
    )


def train_teacher(
    data: TeacherData, config: TeacherConfig, folder: Path, device: torch.device
) -> None:
    """Train into ``folder``, and resume from its checkpoint if it has one."""
    is_pretrained = config.encoder != storage.NO_ENCODER
    vocabulary = vocabulary_of(data.train, not is_pretrained)
    dataset = Dataset(vocabulary)
    own, related = dataset.add(data.train), dataset.add(data.related, related=True)
    epochs = config.epochs or (8 if is_pretrained else 20)
    digest = dataset.digest(len(own), data.dev)
    wanted = storage.Recipe(config.architecture.kind, config.encoder, epochs, config.seed, digest)
    if is_pretrained:
        wanted = dataclasses.replace(wanted, batch_size=adapters.batch_size(device))
    if not (recipe := unfinished_run(folder, wanted)):
        return

    torch.manual_seed(config.seed % 2**63)
    network: AdaptedParser | TrainableNetwork
    if is_pretrained:
        encoder = AdaptedEncoder(config.encoder, device)
        if not (folder / layout.DESCRIPTION).exists():
            encoder.save_pretrained(folder / layout.ENCODER)
        network = AdaptedParser(Outputs.of({adapters.OWN: vocabulary}), encoder).to(device)
        adapters.calibrate(network, dataset, own, config.seed)
        optimizers = adapters.optimizers(network)
    else:
        network = config.architecture(vocabulary).to(device)
        rate, fused = network.learning_rate, device.type in ("cpu", "cuda")
        optimizers = [torch.optim.AdamW(network.parameters(), rate, (0.9, 0.98), fused=fused)]
    schedule = TrainConfig(epochs, recipe.batch_size, config.seed)
    task = TeacherTask(schedule, network, optimizers, dataset, own, related, data.dev)
    fit_into(folder, recipe, task, network)


def unfinished_run(folder: Path, recipe: storage.Recipe) -> storage.Recipe | None:
    """Return the recipe to train by, or None if the folder has the finished model."""
    if not (folder / layout.DESCRIPTION).exists():
        return recipe
    begun = storage.read_description(folder).recipe
    if begun != recipe:
        raise InputError(f"{folder}: holds a model with other data or settings; choose another")
    if (folder / layout.WEIGHTS).exists():
        _log.info("%s is fully trained already", folder)
        return None
    return begun


def fit_into(folder: Path, recipe: storage.Recipe, task: Task, network: Network) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    storage.write_description(folder, recipe, network)
    fit(task, folder / layout.CHECKPOINT)
    storage.write_tensors(folder / layout.WEIGHTS, network.weights())
    (folder / layout.CHECKPOINT).unlink()


def input_lengths(network: Network, dataset: Dataset, sentences: Iterable[int]) -> Array:
    return np.array([network.input_length(dataset.words(at)) for at in sentences])


def score_on(network: Network, dev: Sequence[Example]) -> dict[str, float]:
    right, entities = [], []
    predictions = predict(network, [example.words for example in dev])
    for example, found in zip(dev, predictions, strict=True):
        for word, head, label in zip(example.words, found.heads, found.labels, strict=True):
            if word.head is not None:
                right.append(word.head == head and word.deprel in (None, label))
        if example.entities and found.entities:
            entities.append((example.entities, found.entities))
    scores = {"LAS with subtypes": 100 * sum(right) / len(right)} if right else {}
    if entities:
        scores["span F1"] = entity_f1(entities)
    return scores


@dataclasses.dataclass
class TeacherTask(Task):
    network: AdaptedParser | TrainableNetwork
    related: Array
    dev: Sequence[Example]

    def draw_epoch(self, epoch: int, rng: np.random.Generator) -> tuple[Array, Array]:
        dataset, own = self.dataset, self.sentences
        words = min(_MAX_RELATED_WORDS, _MAX_RELATED_RATIO * dataset.lengths(own).sum())
        related = rng.permutation(self.related)
        drawn = np.concatenate([own, related[dataset.lengths(related).cumsum() <= words]])
        return drawn, input_lengths(self.network, dataset, drawn)

    def loss(self, sentences: Array, epoch: int) -> torch.Tensor:
        network, dataset = self.network, self.dataset
        batch = Batch([dataset.words(at) for at in sentences], network.vocabulary, network.device)
        targets = dataset.batch(sentences, network.device).targets
        with network.mixed_precision():
            if isinstance(network, AdaptedParser):
                return adapters.loss(network, batch, targets)
            return network.loss(batch, targets, epoch)

    def dev_scores(self) -> dict[str, float]:
        return score_on(self.network, self.dev)
