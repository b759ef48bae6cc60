"""Train the teacher's word segmenter."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn

from pydfs._base.word import misc_value
from pydfs._teacher.batch import Array
from pydfs._teacher.segmenter import Characters, Reader, Segmenter, word_starts
from pydfs._teacher.vocabulary import Vocabulary, Words
from pydfs._train.data import Dataset
from pydfs._train.loop import Task, TrainConfig, fit
from pydfs._train.student.muon import Muon

_BATCH_SIZE = 1200  # characters
_MATRIX_RATE, _OTHER_RATE, _HASHED_RATE, _WEIGHT_DECAY = 4e-3, 3e-3, 2e-2, 0.1


def spaced_text(forms: Iterable[str], has_space_after: Iterable[int]) -> str:
    return "".join(form + " " * space for form, space in zip(forms, has_space_after, strict=True))


def text_of(words: Words) -> str:
    spaces = (misc_value(word.misc, "SpaceAfter") != "No" for word in words)
    return spaced_text((word.form for word in words), spaces).strip()


def train_segmenter(
    treebanks: Mapping[str, Sequence[Words]],
    reader: Reader,
    epochs: int,
    checkpoint: Path | None = None,
) -> Segmenter:
    sentences = [words for one in treebanks.values() for words in one]
    torch.manual_seed(0)
    network = Segmenter(reader, treebanks).to(reader.table.device)
    matrices = [
        weight
        for name, weight in network.named_parameters()
        if weight.dim() == 2 and not name.startswith(("hashed.", "output.2."))
    ]
    others = [p for p in network.parameters() if p not in {*matrices, network.hashed.weight}]
    adam = torch.optim.AdamW(others, _OTHER_RATE)
    adam.add_param_group({"params": [network.hashed.weight], "lr": _HASHED_RATE})
    task = _SegmenterTask(
        TrainConfig(epochs, _BATCH_SIZE),
        network,
        [adam, Muon(matrices, _MATRIX_RATE, _WEIGHT_DECAY)],
        Dataset(Vocabulary.of([])),
        np.arange(len(sentences)),
        inputs=reader.read(list(map(text_of, sentences))),
        targets=[torch.tensor(word_starts(word.form for word in words)) for words in sentences],
        treebank_of=[name for name, one in treebanks.items() for _ in one],
    )
    fit(task, checkpoint)
    return network


@dataclasses.dataclass
class _SegmenterTask(Task):
    inputs: Sequence[Characters]
    targets: Sequence[torch.Tensor]
    treebank_of: Sequence[str]

    def draw_epoch(self, epoch: int, rng: np.random.Generator) -> tuple[Array, Array]:
        return self.sentences, np.array(list(map(len, self.targets)))

    def loss(self, sentences: Array, epoch: int) -> torch.Tensor:
        inputs, targets = ([one[at] for at in sentences] for one in (self.inputs, self.targets))
        scores = self.network(inputs, [self.treebank_of[at] for at in sentences])
        scores = torch.cat([row[: len(one)] for row, one in zip(scores, targets, strict=True)])
        wanted = torch.cat(targets).to(scores)
        return nn.functional.binary_cross_entropy_with_logits(scores, wanted, reduction="sum")
