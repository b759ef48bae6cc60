"""The words, tags and labels of a treebank. Teachers and students number their outputs by it."""

import collections
import dataclasses
from collections.abc import Callable, Iterable, Sequence

from pydfs._base.word import Word

Words = Sequence[Word]
Tag = tuple[str, str, str]  # UPOS, XPOS and FEATS. A blank column is an empty string.
UNKNOWN = 0  # The number of an input value that the treebank lacks.
OUTSIDE = "O"  # The IOB2 tag of a word that is in no named entity.


def tag_of(word: Word) -> Tag:
    return word.upos or "", word.xpos or "", word.feats or ""


def coarse_tag(tag: Tag) -> str:
    """The coarse tag is the UPOS, or the XPOS in a treebank that has no UPOS."""
    return tag[0] or tag[1]


def word_shape(form: str) -> str:
    if form.isupper():
        return "AA" if len(form) > 1 else "A"
    if form[0].isupper():
        return "Aa"
    return "a" if form == form.lower() else "aA"


FIELDS: dict[str, Callable[[Word], str]] = {
    "form": lambda word: word.form.lower(),
    "prefix": lambda word: word.form.lower()[:3],
    "suffix": lambda word: word.form.lower()[-3:],
    "ending": lambda word: word.form.lower()[-2:],
    "shape": lambda word: word_shape(word.form),
    "upos": lambda word: word.upos or "_",
    "tag": lambda word: "\t".join(column or "_" for column in tag_of(word)),
}


@dataclasses.dataclass
class Vocabulary:
    """A teacher's folder stores these fields. Input values are numbered from 1, outputs from 0."""

    counts: dict[str, dict[str, int]]  # How often each value of each of the `FIELDS` occurs.
    root_labels: list[str]
    other_labels: list[str]
    entities: list[str] = dataclasses.field(default_factory=list)  # IOB2 tags

    def __post_init__(self) -> None:
        self.input_ids = {field: numbered(values, 1) for field, values in self.counts.items()}
        self.tags = [_split_tag(text) for text in self.counts["tag"]]
        self.coarse_tags = list(dict.fromkeys(map(coarse_tag, self.tags)))
        self.coarse_of_tag = [self.coarse_tags.index(coarse_tag(tag)) for tag in self.tags]
        upos_ids = self.input_ids.get("upos", {})
        self.upos_of_tag = [upos_ids.get(upos or "_", UNKNOWN) for upos, _, _ in self.tags]
        self.labels = sorted({*self.root_labels, *self.other_labels})
        # Row 0 has the labels of arcs from a word, and row 1 those of arcs from the root.
        sides = (self.other_labels, self.root_labels)
        self.allowed_labels = [[label in side for label in self.labels] for side in sides]

    @classmethod
    def of(
        cls,
        treebank: Iterable[Words],
        entity_tags: Iterable[str] = (),
        fields: Iterable[str] = tuple(FIELDS),
    ) -> "Vocabulary":
        words = [word for sentence in treebank for word in sentence]
        counts = {name: dict(collections.Counter(map(FIELDS[name], words))) for name in fields}
        # If some words have a UPOS, or else an XPOS, then the words without one are unannotated.
        tagged = [w for w in words if w.upos] or [w for w in words if w.xpos] or words
        counts["tag"] = collections.Counter(map(FIELDS["tag"], tagged))
        roots = {word.deprel for word in words if word.deprel and word.head == 0}
        others = {word.deprel for word in words if word.deprel and word.head}
        return cls.from_counts(counts, roots or {"root"}, others or {"dep"}, entity_tags)

    @classmethod
    def from_counts(
        cls,
        counts: dict[str, dict[str, int]],
        root_labels: Iterable[str],
        other_labels: Iterable[str],
        entity_tags: Iterable[str],
    ) -> "Vocabulary":
        """A model file needs the tags of each coarse tag together, with the most frequent first."""
        tags = sorted(counts["tag"].items(), key=lambda t: (coarse_tag(_split_tag(t[0])), -t[1]))
        types = sorted({tag[2:] for tag in entity_tags if tag != OUTSIDE})
        entities = [OUTSIDE, *(f"{p}-{name}" for name in types for p in "BI")] if types else []
        return cls(
            counts | {"tag": dict(tags)}, sorted(root_labels), sorted(other_labels), entities
        )


def numbered(values: Iterable[str], start: int = 0) -> dict[str, int]:
    return {value: number for number, value in enumerate(values, start)}


def _split_tag(text: str) -> Tag:
    upos, xpos, feats = ("" if column == "_" else column for column in text.split("\t"))
    return upos, xpos, feats
