"""Pair sentences with their named entities, and record which sentences have none annotated."""

import collections
import math
import re
from collections.abc import Iterable, Sequence, Sized
from typing import NamedTuple, TypeVar

from pydfs._base.sentence import Sentence
from pydfs._base.word import Word, misc_value
from pydfs._io.input import StrPath
from pydfs._io.iob2 import read_iob2
from pydfs._teacher.vocabulary import FIELDS, OUTSIDE, Vocabulary, Words


class Example(NamedTuple):
    words: Words
    # An IOB2 tag for each word. None means "not annotated", which is not "has no entities".
    entities: Sequence[str] | None = None


Item = TypeVar("Item", bound=Example | Sized)


def spread_words(sentences: Sequence[Item], words: int) -> list[Item]:
    """Return up to about that many words, in sentences from all over the list."""
    total = sum(len(one.words if isinstance(one, Example) else one) for one in sentences)
    step = max(total / words, 1)
    return [sentences[int(at * step)] for at in range(math.ceil(len(sentences) / step))]


def read_entities(paths: Sequence[StrPath], encoding: str | None) -> list[Example]:
    sentences = (words for path in paths for words in read_iob2(path, encoding))
    return [Example(words, entity_tags(words)) for words in sentences]


def merge_entities(treebank: Iterable[Sentence], annotated: Sequence[Example]) -> list[Example]:
    """Give each treebank sentence the entities of the annotated sentence with the same words.

    Repeated sentences are paired in order, and extra copies take the last annotation. A sentence
    with no match keeps any entities in its own MISC. Unpaired annotated sentences come last.
    """
    matches = collections.defaultdict(list)
    for example in annotated:
        matches[tuple(word.form for word in example.words)].append(example)
    paired: collections.Counter[tuple[str, ...]] = collections.Counter()
    merged = []
    for sentence in treebank:
        words = sentence.words
        forms = tuple(word.form for word in words)
        if copies := matches.get(forms):
            merged.append(Example(words, copies[min(paired[forms], len(copies) - 1)].entities))
            paired[forms] += 1
        else:
            is_marked = bool(annotated) and marks_entities(sentence)
            merged.append(Example(words, entity_tags(words) if is_marked else None))
    return merged + [one for forms, copies in matches.items() for one in copies[paired[forms] :]]


def marks_entities(sentence: Sentence) -> bool:
    return re.search(r"[\t|]NE=([BI]-|O\b)", sentence.to_conllu()) is not None


def entity_tags(words: Iterable[Word]) -> list[str]:
    return [misc_value(word.misc, "NE") or OUTSIDE for word in words]


def vocabulary_of(examples: Sequence[Example], with_inputs: bool = True) -> Vocabulary:
    """A network with a pretrained encoder needs no counts of the words."""
    tags = {tag for example in examples for tag in example.entities or ()}
    fields = FIELDS if with_inputs else ["upos"]
    return Vocabulary.of((example.words for example in examples), tags, fields)
