"""The dataset that teachers and students learn from, with explicit masks and soft targets."""

import array
import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch

from pydfs._base.word import Word, misc_value
from pydfs._teacher.batch import Array
from pydfs._teacher.tagging import pool_scores
from pydfs._teacher.vocabulary import Tag, Vocabulary, coarse_tag, numbered, tag_of
from pydfs._train.examples import Example

MISSING = -1  # A `Row` stores this for an unannotated target. A `Target` has a mask instead.


class Row(NamedTuple):
    """One word. ``form`` and ``tag`` are inputs, and the other fields are targets."""

    form: int
    tag: int
    head: int = MISSING
    label: int = MISSING
    coarse_tag: int = MISSING
    full_tag: int = MISSING
    entity: int = MISSING
    # A teacher's second choices, each with its share of the probability of the best two.
    second_head: int = 0
    second_head_percent: int = 0
    second_label: int = 0
    second_label_percent: int = 0
    second_coarse_tag: int = 0
    second_coarse_tag_percent: int = 0


class Target(NamedTuple):
    """The right class of each word. A soft target gives part of its probability to a second."""

    best: torch.Tensor
    mask: torch.Tensor  # This is true where the word is annotated.
    second: torch.Tensor
    second_share: torch.Tensor

    def select(self, words: torch.Tensor) -> "Target":
        return Target(*(values[words] for values in self))


class Targets(NamedTuple):
    head: Target
    label: Target
    coarse_tag: Target
    full_tag: Target
    entity: Target


class EncodedBatch(NamedTuple):
    """Each tensor is indexed by sentence and word."""

    present: torch.Tensor  # This is false at padding.
    forms: torch.Tensor
    tags: torch.Tensor
    targets: Targets


def soft_cross_entropy(scores: torch.Tensor, target: Target) -> torch.Tensor:
    """Return each word's loss, which is zero where the target is masked."""
    classes = torch.stack([target.best, target.second], -1)
    best, second = scores.log_softmax(-1).gather(-1, classes).unbind(-1)
    return -(best * (1 - target.second_share) + second * target.second_share) * target.mask


def tag_loss(scores: torch.Tensor, targets: Targets, vocabulary: Vocabulary) -> torch.Tensor:
    """A word whose full tag is unknown still teaches its coarse tag."""
    coarse_of_tag = torch.tensor(vocabulary.coarse_of_tag, device=scores.device)
    coarse_scores = pool_scores(scores, coarse_of_tag, len(vocabulary.coarse_tags))
    coarse = soft_cross_entropy(coarse_scores, targets.coarse_tag) * ~targets.full_tag.mask
    return soft_cross_entropy(scores, targets.full_tag) + coarse


class Dataset:
    """Sentences end to end, as integers. Input forms and tags are numbered as they appear."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.use(vocabulary)
        self.forms: list[str] = []
        self.tags: list[Tag] = []
        self._form_ids: dict[str, int] = {}
        self._tag_ids: dict[Tag, int] = {}
        self._cells = array.array("i")
        self._starts = array.array("q", [0])

    def use(self, vocabulary: Vocabulary) -> None:
        """Number the targets of later sentences by this vocabulary."""
        self.vocabulary = vocabulary
        self._labels = numbered(vocabulary.labels)
        self._coarse_tags = numbered(vocabulary.coarse_tags)
        self._full_tags = {tag: number for number, tag in enumerate(vocabulary.tags)}
        self._entities = numbered(vocabulary.entities)

    def __len__(self) -> int:
        return len(self._starts) - 1

    def form_id(self, form: str) -> int:
        if form not in self._form_ids:
            self._form_ids[form] = len(self.forms)
            self.forms.append(form)
        return self._form_ids[form]

    def tag_id(self, tag: Tag) -> int:
        if tag not in self._tag_ids:
            self._tag_ids[tag] = len(self.tags)
            self.tags.append(tag)
        return self._tag_ids[tag]

    def add(self, examples: Iterable[Example], related: bool = False) -> Array:
        """Return the new sentences' numbers. A target that the vocabulary lacks is masked.

        Sentences of a ``related`` language teach no XPOS, FEATS or unknown label subtype.
        """
        first = len(self)
        for example in examples:
            self.add_rows(list(self._encode(example, related)))
        return np.arange(first, len(self))

    def add_rows(self, rows: Sequence[Row]) -> None:
        for row in rows:
            self._cells.extend(row)
        self._starts.append(self._starts[-1] + len(rows))

    def _encode(self, example: Example, related: bool) -> Iterator[Row]:
        heads = {str(head): head for head in range(len(example.words) + 1)}
        for at, word in enumerate(example.words):
            tag, label = tag_of(word), word.deprel or ""
            if related and label not in self._labels:
                label = label.partition(":")[0]
            head = heads.get(str(word.head), MISSING)
            yield Row(
                self.form_id(word.form),
                self.tag_id(tag),
                head,
                MISSING if head == MISSING else self._labels.get(label, MISSING),
                self._coarse_tags.get(coarse_tag(tag), MISSING),
                MISSING if related else self._full_tags.get(tag, MISSING),
                self._entities.get(example.entities[at], MISSING) if example.entities else MISSING,
                *_second_choice(word, "Rival", heads),
                *_second_choice(word, "RivalLabel", self._labels),
                *_second_choice(word, "RivalUpos", self._coarse_tags),
            )

    def table(self) -> Array:
        """Return a view with a `Row` for each word. Nothing can be added while it exists."""
        return np.frombuffer(self._cells, np.int32).reshape(-1, len(Row._fields))

    def lengths(self, sentences: Array) -> Array:
        starts = np.frombuffer(self._starts, np.int64)
        lengths: Array = starts[sentences + 1] - starts[sentences]
        return lengths

    def rows(self, sentence: int) -> list[Row]:
        cells = self.table()[self._starts[sentence] : self._starts[sentence + 1]]
        return [Row(*row) for row in cells.tolist()]

    def words(self, sentence: int) -> list[Word]:
        """Return the sentence's inputs, without its targets."""
        return [
            Word(number, self.forms[row.form], None, *self.tags[row.tag], None, None, None, None)
            for number, row in enumerate(self.rows(sentence), 1)
        ]

    def batch(self, sentences: Array, device: torch.device) -> EncodedBatch:
        lengths = self.lengths(sentences)
        offsets = np.arange(lengths.max())
        inside = offsets < lengths[:, None]
        places = np.frombuffer(self._starts, np.int64)[sentences, None] + offsets * inside
        cells = torch.as_tensor(self.table()[places], device=device).long()
        columns = dict(zip(Row._fields, cells.unbind(-1), strict=True))
        present = torch.as_tensor(inside, device=device)
        zeros = torch.zeros_like(columns["form"])
        targets = (
            Target(
                best=columns[name].clamp(min=0),
                mask=present & (columns[name] != MISSING),
                second=columns.get(f"second_{name}", zeros),
                second_share=columns.get(f"second_{name}_percent", zeros) / 100,
            )
            for name in Targets._fields
        )
        return EncodedBatch(present, columns["form"], columns["tag"], Targets(*targets))

    def digest(self, *settings: object) -> str:
        """Identify the data and the ``settings``, so that only the same run resumes from them."""
        digest = hashlib.sha256(repr((self.vocabulary, self.forms, self.tags, settings)).encode())
        digest.update(self._cells)
        digest.update(self._starts)
        return digest.hexdigest()


def _second_choice(word: Word, key: str, classes: Mapping[str, int]) -> tuple[int, int]:
    """Read KEY=CLASS:PERCENT from MISC. Without a valid one, the second choice gets 0 percent."""
    if word.misc and key in word.misc:
        name, _, percent = (misc_value(word.misc, key) or "").rpartition(":")
        if name in classes and percent.isdecimal() and int(percent) <= 100:
            return classes[name], int(percent)
    return 0, 0
