"""Train one teacher on many treebanks, each with its own budget of words."""

import dataclasses
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from pydfs._teacher.adapted import AdaptedParser, Outputs
from pydfs._teacher.adapted_encoder import AdaptedEncoder
from pydfs._teacher.batch import Array, Batch
from pydfs._teacher.folder import Recipe
from pydfs._train import adapters
from pydfs._train.data import Dataset
from pydfs._train.examples import Example, vocabulary_of
from pydfs._train.loop import Task, TrainConfig
from pydfs._train.teacher import TeacherConfig, fit_into, input_lengths, score_on, unfinished_run

_log = logging.getLogger("pydfs")


class Share(NamedTuple):
    """One treebank's part in the training."""

    train: Sequence[Example]
    words: int  # The teacher sees this many, so a small treebank repeats and a large one is cut.
    dev: Sequence[Example] = ()


def draw_words(lengths: Array, words: int, rng: np.random.Generator) -> Array:
    """Return sentences with about this many words. None repeats before all have been drawn."""
    rounds = -(-words // int(lengths.sum()))
    order = np.concatenate([rng.permutation(len(lengths)) for _ in range(rounds)])
    return order[: 1 + np.searchsorted(lengths[order].cumsum(), words)]


def train_jointly(
    shares: Mapping[str, Share], config: TeacherConfig, folder: Path, device: torch.device
) -> None:
    """Each epoch has an equal part of every budget. All treebanks get the same entity types."""
    vocabularies = {name: vocabulary_of(share.train, False) for name, share in shares.items()}
    entities = max((vocabulary.entities for vocabulary in vocabularies.values()), key=len)
    epochs, rng = config.epochs or 1, np.random.default_rng(config.seed % 2**64)
    dataset, treebank_of = Dataset(next(iter(vocabularies.values()))), []
    parts: list[list[Array]] = []
    for number, (name, share) in enumerate(shares.items()):
        vocabularies[name].entities = entities
        dataset.use(vocabularies[name])
        drawn = draw_words(np.array([len(one.words) for one in share.train]), share.words, rng)
        parts.append(np.array_split(dataset.add(share.train[at] for at in drawn), epochs))
        treebank_of += [number] * len(drawn)
    size, digest = adapters.batch_size(device), dataset.digest(list(shares))
    wanted = Recipe(AdaptedParser.kind, config.encoder, epochs, config.seed, digest, size)
    if not (recipe := unfinished_run(folder, wanted)):
        return

    torch.manual_seed(config.seed % 2**63)
    encoder = AdaptedEncoder(config.encoder, device)
    network = AdaptedParser(Outputs.of(vocabularies), encoder).to(device)
    sentences = np.arange(len(dataset))
    adapters.calibrate(network, dataset, sentences, config.seed)
    task = _JointTask(
        TrainConfig(epochs, recipe.batch_size, config.seed),
        network,
        adapters.optimizers(network),
        dataset,
        sentences,
        by_epoch=[np.concatenate(drawn) for drawn in zip(*parts, strict=True)],
        treebank_of=treebank_of,
        dev={name: share.dev for name, share in shares.items() if share.dev},
    )
    fit_into(folder, recipe, task, network)


@dataclasses.dataclass
class _JointTask(Task):
    network: AdaptedParser
    by_epoch: Sequence[Array]
    treebank_of: Sequence[int]
    dev: Mapping[str, Sequence[Example]]

    def draw_epoch(self, epoch: int, rng: np.random.Generator) -> tuple[Array, Array]:
        drawn = self.by_epoch[epoch]
        return drawn, input_lengths(self.network, self.dataset, drawn)

    def loss(self, sentences: Array, epoch: int) -> torch.Tensor:
        network, dataset = self.network, self.dataset
        words = [dataset.words(at) for at in sentences]
        treebanks = [self.treebank_of[at] for at in sentences]
        batch = Batch(words, network.vocabulary, network.device, treebanks)
        with network.mixed_precision():
            return adapters.loss(network, batch, dataset.batch(sentences, network.device).targets)

    def dev_scores(self) -> dict[str, float]:
        """The samples are too small to choose an epoch by, so they are only logged."""
        for name, sentences in self.dev.items():
            self.network.use(name)
            scores = score_on(self.network, sentences).items()
            _log.info("%s: %s", name, ", ".join(f"{kind} {score:.1f}" for kind, score in scores))
        return {}
