"""Train a teacher on its treebank, on those of related languages, and on named entities."""

import abc
import dataclasses
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple

import numpy as np
import torch

from pydfs._base.errors import InputError
from pydfs._io.iob2 import entity_f1
from pydfs._teacher import folder as storage
from pydfs._teacher import layout
from pydfs._teacher.batch import Array, Batch
from pydfs._teacher.biaffine import BiaffineParser, pool_scores
from pydfs._teacher.inference import predict
from pydfs._teacher.network import Network
from pydfs._teacher.pretrained import PretrainedEncoder
from pydfs._train.data import Dataset, Targets, soft_cross_entropy
from pydfs._train.examples import Example, merge_entities, read_entities, vocabulary_of
from pydfs._train.loop import Task, TrainConfig, fit
from pydfs._train.options import TrainOptions
from pydfs._train.treebank import read_sentences

_GPU_BATCH_SIZE = 3000
# A pretrained encoder up to this width learns at this rate, and a wider one proportionally slower.
_ENCODER_WIDTH, _ENCODER_RATE = 384, 2e-4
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
        vocabulary, vectors = self.vocabulary, self.encoder(batch)
        tag_scores = self.tag_scores(vectors)
        coarse_of_tag = torch.tensor(vocabulary.coarse_of_tag, device=batch.device)
        coarse_scores = pool_scores(tag_scores, coarse_of_tag, len(vocabulary.coarse_tags))
        loss = (
            soft_cross_entropy(self.arc_scores(vectors, batch), targets.head)
            + soft_cross_entropy(self.label_scores(vectors, targets.head.best), targets.label)
            + soft_cross_entropy(tag_scores, targets.full_tag)
            + soft_cross_entropy(coarse_scores, targets.coarse_tag) * ~targets.full_tag.mask
        )
        if vocabulary.entities:
            loss += soft_cross_entropy(self.entity_tagger(vectors[:, 1:]).float(), targets.entity)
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
    vocabulary = vocabulary_of(data.train)
    # A segmenter never sees the tag O, and an output that is never right slows learning down.
    vocabulary.entities = sorted({tag for one in data.train for tag in one.entities or ()})
    dataset = Dataset(vocabulary)
    own, related = dataset.add(data.train), dataset.add(data.related, related=True)
    is_pretrained = config.encoder != storage.NO_ENCODER
    epochs = config.epochs or (8 if is_pretrained else 20)
    digest = dataset.digest(len(own), data.dev)
    recipe = storage.Recipe(config.architecture.kind, config.encoder, epochs, config.seed, digest)
    if (folder / layout.DESCRIPTION).exists():
        begun = storage.read_description(folder)[0]
        if begun != recipe:
            raise InputError(f"{folder}: holds a model with other data or settings; choose another")
        if (folder / layout.WEIGHTS).exists():
            _log.info("%s is fully trained already", folder)
            return
        recipe = begun
    elif is_pretrained and device.type != "cpu":
        recipe = dataclasses.replace(recipe, batch_size=_GPU_BATCH_SIZE)

    torch.manual_seed(config.seed % 2**63)
    encoder = PretrainedEncoder(config.encoder, vocabulary, True, device) if is_pretrained else None
    network = config.architecture(vocabulary, encoder).to(device)
    folder.mkdir(parents=True, exist_ok=True)
    if encoder:
        encoder.save_description(folder / layout.ENCODER)
    storage.write_description(folder, recipe, vocabulary)
    schedule = TrainConfig(epochs, recipe.batch_size, config.seed)
    optimizers = [_optimizer(network, encoder)]
    task = _TeacherTask(schedule, network, optimizers, dataset, own, related, data.dev)
    fit(task, folder / layout.CHECKPOINT)
    storage.write_tensors(folder / layout.WEIGHTS, network.state_dict())
    (folder / layout.CHECKPOINT).unlink()


def _optimizer(network: TrainableNetwork, encoder: PretrainedEncoder | None) -> torch.optim.AdamW:
    pretrained = set(encoder.model.parameters()) if encoder else set()
    width = max(encoder.width // 2 if encoder else 0, _ENCODER_WIDTH)
    trained = [p for p in network.parameters() if p.requires_grad]
    encoder_rate = _ENCODER_RATE * _ENCODER_WIDTH / width
    groups = [
        {"params": [p for p in trained if p not in pretrained], "lr": network.learning_rate},
        {"params": [p for p in trained if p in pretrained], "lr": encoder_rate},
    ]
    fused = network.device.type in ("cpu", "cuda")
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=fused)


@dataclasses.dataclass
class _TeacherTask(Task):
    network: TrainableNetwork
    related: Array
    dev: Sequence[Example]

    def draw_epoch(self, rng: np.random.Generator) -> tuple[Array, Array]:
        dataset, own = self.dataset, self.sentences
        words = min(_MAX_RELATED_WORDS, _MAX_RELATED_RATIO * dataset.lengths(own).sum())
        related = rng.permutation(self.related)
        drawn = np.concatenate([own, related[dataset.lengths(related).cumsum() <= words]])
        return drawn, np.array([self.network.input_length(dataset.words(at)) for at in drawn])

    def loss(self, sentences: Array, epoch: int) -> torch.Tensor:
        network, dataset = self.network, self.dataset
        batch = Batch([dataset.words(at) for at in sentences], network.vocabulary, network.device)
        with network.mixed_precision():
            return network.loss(batch, dataset.batch(sentences, network.device).targets, epoch)

    def dev_scores(self) -> dict[str, float]:
        right, entities = [], []
        predictions = predict(self.network, [example.words for example in self.dev])
        for example, found in zip(self.dev, predictions, strict=True):
            for word, head, label in zip(example.words, found.heads, found.labels, strict=True):
                if word.head is not None:
                    right.append(word.head == head and word.deprel in (None, label))
            if example.entities and found.entities:
                entities.append((example.entities, found.entities))
        scores = {"LAS with subtypes": 100 * sum(right) / len(right)} if right else {}
        if entities:
            scores["span F1"] = entity_f1(entities)
        return scores
