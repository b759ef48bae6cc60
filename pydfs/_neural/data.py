"""Vocabularies and batches."""

import collections
import dataclasses
import random
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import torch

from pydfs._base.sentence import Word
from pydfs._io.iob2 import entity_tag

Words = Sequence[Word]
UNKNOWN = 0
NO_TARGET = -100  # PyTorch's losses skip it.


def joint_tag(word: Word) -> str:
    return "\t".join(column or "_" for column in (word.upos, word.xpos, word.feats))


def shape(form: str) -> str:
    if form.isupper():
        return "AA" if len(form) > 1 else "A"
    return "Aa" if form[0].isupper() else "a" if form == form.lower() else "aA"


FIELDS: dict[str, Callable[[Word], str]] = {
    "form": lambda word: word.form.lower(),
    "prefix": lambda word: word.form.lower()[:3],
    "suffix": lambda word: word.form.lower()[-3:],
    "ending": lambda word: word.form.lower()[-2:],
    "shape": lambda word: shape(word.form),
    "upos": lambda word: word.upos or "_",
    "tag": joint_tag,
}


@dataclasses.dataclass
class Vocabulary:
    """What the treebank holds. A field's values count from 1, after `UNKNOWN`."""

    counts: dict[str, dict[str, int]]
    root_labels: list[str]
    other_labels: list[str]
    entities: list[str] = dataclasses.field(default_factory=list)  # IOB2 tags

    def __post_init__(self) -> None:
        self.ids = {
            field: {value: number for number, value in enumerate(values, 1)}
            for field, values in self.counts.items()
        }
        self.tags = list(self.counts["tag"])
        self.labels = sorted({*self.root_labels, *self.other_labels})
        self.label_ids = {label: number for number, label in enumerate(self.labels)}

    @classmethod
    def of(cls, sentences: Iterable[Words], entities: Iterable[str] = ()) -> "Vocabulary":
        words = [word for sentence in sentences for word in sentence]
        return cls(
            {name: dict(collections.Counter(map(read, words))) for name, read in FIELDS.items()},
            sorted({w.deprel for w in words if w.deprel and w.head == 0}) or ["root"],
            sorted({w.deprel for w in words if w.deprel and w.head}) or ["dep"],
            sorted(entities),
        )

    def label_penalties(self) -> torch.Tensor:
        """Row 1 rules out the labels that the root never gives, and row 0 those only it gives."""
        sides = (set(self.other_labels), set(self.root_labels))
        return torch.tensor([[0.0 if x in side else -1e4 for x in self.labels] for side in sides])


class Batch:
    """Sentences of about one length. Tensors have a row for each, padded on the right."""

    def __init__(
        self, sentences: Sequence[Words], vocabulary: Vocabulary, device: torch.device
    ) -> None:
        self.sentences = sentences
        self.vocabulary = vocabulary
        self.device = device
        self.lengths = [len(sentence) for sentence in sentences]

    def pad(self, rows: Sequence[Sequence[int]], padding: int) -> torch.Tensor:
        padded = np.full((len(rows), max(map(len, rows))), padding, np.int64)
        for target, row in zip(padded, rows, strict=True):
            target[: len(row)] = row
        return torch.from_numpy(padded).to(self.device, non_blocking=self.device.type == "cuda")

    def length_column(self) -> torch.Tensor:
        return self.pad([self.lengths], 0).T

    def _column(self, read: Callable[[Word], int], padding: int) -> torch.Tensor:
        return self.pad([list(map(read, sentence)) for sentence in self.sentences], padding)

    def field(self, name: str) -> torch.Tensor:
        ids, read = self.vocabulary.ids[name], FIELDS[name]
        return self._column(lambda word: ids.get(read(word), UNKNOWN), UNKNOWN)

    def heads(self) -> torch.Tensor:
        return self._column(lambda word: NO_TARGET if word.head is None else word.head, NO_TARGET)

    def labels(self) -> torch.Tensor:
        ids = self.vocabulary.label_ids
        return self._column(
            lambda word: NO_TARGET if word.head is None else ids.get(word.deprel or "", NO_TARGET),
            NO_TARGET,
        )

    def entities(self) -> torch.Tensor:
        ids = {tag: number for number, tag in enumerate(self.vocabulary.entities)}
        return self._column(lambda word: ids.get(entity_tag(word) or "", NO_TARGET), NO_TARGET)


def group_by_length(
    lengths: Sequence[int], most: int, rng: random.Random | None = None
) -> list[list[int]]:
    """Numbers of sentences, in batches whose lengths add up to ``most``; ``rng`` shuffles them."""
    sizes = [length + (rng.random() * 2 if rng else 0) for length in lengths]
    batches: list[list[int]] = []
    for number in sorted(range(len(sizes)), key=sizes.__getitem__):
        # A sentence costs a little more than its words: it has a root, and marks at its ends.
        if not batches or (len(batches[-1]) + 1) * (sizes[number] + 2) > most:
            batches.append([])
        batches[-1].append(number)
    if rng:
        rng.shuffle(batches)
    return batches
