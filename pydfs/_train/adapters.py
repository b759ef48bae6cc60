"""Train the adapters and output layers of a teacher over a pretrained encoder."""

import collections
from collections.abc import Sequence

import numpy as np
import torch

from pydfs._teacher.adapted import AdaptedParser
from pydfs._teacher.batch import Array, Batch
from pydfs._train.data import Dataset, Targets, soft_cross_entropy, tag_loss
from pydfs._train.student.muon import Muon

OWN = "own"  # The name under which a teacher knows the treebank that a user gave it.
_BATCH_SIZE, _GPU_BATCH_SIZE = 900, 3000
_ADAPTER_RATE, _MATRIX_RATE, _OTHER_RATE = 1.5e-3, 2e-3, 2.5e-3
_WEIGHT_DECAY = 0.05
_CALIBRATION_WORDS = 1000


def batch_size(device: torch.device) -> int:
    return _BATCH_SIZE if device.type == "cpu" else _GPU_BATCH_SIZE


def calibrate(network: AdaptedParser, dataset: Dataset, sentences: Array, seed: int) -> None:
    sample = np.random.default_rng(seed % 2**64).permutation(sentences)
    sample = sample[: 1 + np.searchsorted(dataset.lengths(sample).cumsum(), _CALIBRATION_WORDS)]
    network.calibrate([[word.form for word in dataset.words(at)] for at in sample])


def optimizers(network: AdaptedParser, rate: float = 1) -> list[torch.optim.Optimizer]:
    """``rate`` multiplies every learning rate."""
    trained = {name: p for name, p in network.named_parameters() if p.requires_grad}
    adapters = [p for name, p in trained.items() if name.endswith((".down", ".up"))]
    matrices = [p for name, p in trained.items() if "weight" in name and p.dim() == 2]
    others = [p for p in trained.values() if p not in {*adapters, *matrices}]
    fused = network.device.type in ("cpu", "cuda")
    adam = torch.optim.AdamW(others, rate * _OTHER_RATE, (0.9, 0.98), weight_decay=0, fused=fused)
    groups = ((adapters, _ADAPTER_RATE), (matrices, _MATRIX_RATE))
    return [adam, *(Muon(group, rate * peak, _WEIGHT_DECAY) for group, peak in groups if group)]


def loss(network: AdaptedParser, batch: Batch, targets: Targets) -> torch.Tensor:
    """The sentences may come from several treebanks, each with its own numbering of classes."""
    vectors = network.encode(batch)
    total = soft_cross_entropy(network.arc_scores(vectors, batch), targets.head).sum()
    labels = network.attribute_scores("label", vectors, targets.head.best)
    tags = network.attribute_scores("tag", vectors)
    entities = network.attribute_scores("entity", vectors)
    names = list(network.outputs.treebanks)
    numbers = batch.treebanks or [names.index(network.treebank)] * len(vectors)
    groups = _rows_by_treebank(numbers)
    order = [row for rows in groups.values() for row in rows]
    sizes = [len(rows) for rows in groups.values()]
    # One split has a much cheaper gradient than a selection for each treebank.
    splits = (torch.split(scores[order], sizes) for scores in (labels, tags, entities))
    parts = zip(*splits, strict=True)
    for (number, rows), (label, tag, entity) in zip(groups.items(), parts, strict=True):
        name = names[number]
        own = Targets(*(target.select(torch.tensor(rows)) for target in targets))
        losses = soft_cross_entropy(network.scorer(name, "label")(label), own.label)
        vocabulary = network.outputs.treebanks[name]
        losses = losses + tag_loss(network.scorer(name, "tag")(tag), own, vocabulary)
        if own.entity.mask.any():
            losses = losses + soft_cross_entropy(network.scorer(name, "entity")(entity), own.entity)
        total = total + losses.sum()
    return total


def _rows_by_treebank(treebanks: Sequence[int]) -> dict[int, list[int]]:
    rows = collections.defaultdict(list)
    for row, treebank in enumerate(treebanks):
        rows[treebank].append(row)
    return rows
