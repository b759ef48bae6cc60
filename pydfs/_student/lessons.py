"""What the student learns from: sentences as columns of numbers."""

import array
import collections
import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pydfs._base.sentence import Word

Numbers = NDArray[Any]
Tag = tuple[str, str, str]  # UPOS, XPOS and FEATS; a blank one is empty
UNKNOWN = -1
OUTSIDE = "O"
_LONGEST_MENU = 128  # of full tags under one coarse tag, each of which costs time on every word


class Row(NamedTuple):
    """One word. A teacher's second choices come with their share of the two, in percent."""

    form: int
    tag: int
    head: int
    label: int
    entity: int = UNKNOWN
    rival_head: int = 0
    rival_head_percent: int = 0
    rival_coarse: int = 0
    rival_coarse_percent: int = 0
    rival_label: int = 0
    rival_label_percent: int = 0


class Numbering(dict[Any, int]):
    """Gives each new value the next number."""

    def __missing__(self, value: Any) -> int:
        number = self[value] = len(self)
        return number


def coarse_tag(tag: Tag) -> str:
    return tag[0] or tag[1]


@dataclasses.dataclass
class Inventory:
    """All that the student can say. The treebank decides it."""

    menus: dict[str, list[Tag]]  # the full tags of each coarse tag, commonest first
    labels: list[str]
    root_labels: set[str]
    other_labels: set[str]
    entities: list[str]  # IOB2 tags, from `OUTSIDE`; empty if none are learned

    @classmethod
    def of(cls, treebank: Iterable[Sequence[Word]], entity_tags: Iterable[str]) -> "Inventory":
        words = [word for sentence in treebank for word in sentence]
        tags = collections.Counter(map(_tag_of, words))
        # Where some words have a UPOS, those without are unannotated.
        fullest = max(bool(tag[0]) + bool(coarse_tag(tag)) for tag in tags)
        menus: dict[str, list[Tag]] = {}
        for tag, _ in tags.most_common():
            if bool(tag[0]) + bool(coarse_tag(tag)) == fullest:
                menus.setdefault(coarse_tag(tag), []).append(tag)
        roots = {word.deprel for word in words if word.deprel and word.head == 0} or {"root"}
        others = {word.deprel for word in words if word.deprel and word.head} or {"dep"}
        kinds = sorted({tag[2:] for tag in entity_tags if tag != OUTSIDE})
        return cls(
            {coarse: menu[:_LONGEST_MENU] for coarse, menu in menus.items()},
            sorted(roots | others),
            roots,
            others,
            [OUTSIDE, *(f"{place}-{kind}" for kind in kinds for place in "BI")] if kinds else [],
        )

    @property
    def tags(self) -> list[Tag]:
        return [tag for menu in self.menus.values() for tag in menu]


def _tag_of(word: Word) -> Tag:
    return word.upos or "", word.xpos or "", word.feats or ""


class Lessons:
    """Sentences end to end. Forms and tags are numbered as they come."""

    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self.forms, self.tags = Numbering(), Numbering()
        self.labels = {label: number for number, label in enumerate(inventory.labels)}
        self._coarse = {tag: number for number, tag in enumerate(inventory.menus)}
        self._entities = {tag: number for number, tag in enumerate(inventory.entities)}
        self._cells = array.array("i")
        self._starts = array.array("q", [0])

    def __len__(self) -> int:
        return len(self._starts) - 1

    def add_rows(self, rows: Sequence[Sequence[int]]) -> None:
        for row in rows:
            self._cells.extend(row)
        self._starts.append(self._starts[-1] + len(rows))

    def add(self, sentences: Iterable[Sequence[Word]]) -> range:
        """Return the sentences' numbers. They teach entities only if some word is in one."""
        first, width = len(self), len(Row._fields)
        for words in filter(len, sentences):
            self.add_rows(list(self._rows(words)))
        column = slice(width * self._starts[first] + Row._fields.index("entity"), None, width)
        if max(self._cells[column], default=1) <= 0:
            self._cells[column] = array.array("i", [UNKNOWN]) * len(self._cells[column])
        return range(first, len(self))

    def _rows(self, words: Sequence[Word]) -> Iterator[Sequence[int]]:
        plain = (0,) * 7
        for word in words:
            head = UNKNOWN if word.head is None or word.head > len(words) else word.head
            yield (
                self.forms[word.form],
                self.tags[_tag_of(word)],
                head,
                UNKNOWN if head == UNKNOWN else self.labels.get(word.deprel or "", UNKNOWN),
                *(self._notes(word.misc, len(words), plain) if word.misc else plain),
            )

    def _notes(self, misc: str, words: int, plain: Sequence[int]) -> Sequence[int]:
        notes = list(plain)
        for item in misc.split("|"):
            key, _, value = item.partition("=")
            if key == "NE":
                notes[0] = self._entities.get(value, UNKNOWN)
            name, _, percent = value.rpartition(":")
            if not percent.isdecimal() or int(percent) > 100:
                continue
            if key == "Rival" and name.isdecimal() and int(name) <= words:
                notes[1:3] = int(name), int(percent)
            elif key == "RivalUpos" and name in self._coarse:
                notes[3:5] = self._coarse[name], int(percent)
            elif key == "RivalLabel" and name in self.labels:
                notes[5:7] = self.labels[name], int(percent)
        return notes

    def rows(self, sentence: int) -> list[Row]:
        width = len(Row._fields)
        places = range(width * self._starts[sentence], width * self._starts[sentence + 1], width)
        return [Row(*self._cells[at : at + width]) for at in places]

    def count_words(self, sentences: range) -> int:
        return self._starts[sentences.stop] - self._starts[sentences.start]

    def arrays(self) -> tuple[Numbers, Numbers]:
        """A `Row` for each word, and where each sentence starts. Nothing can be added after."""
        cells = np.frombuffer(self._cells, np.int32).reshape(-1, len(Row._fields))
        return cells, np.frombuffer(self._starts, np.int64)
