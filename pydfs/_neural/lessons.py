"""All that a teacher learns from: its treebank, those of related languages, and entities."""

import dataclasses
import hashlib
import random
from collections.abc import Iterable, Sequence

from pydfs._base.sentence import Sentence, Word
from pydfs._io.input import StrPath
from pydfs._io.iob2 import entity_tag, read_iob2
from pydfs._neural.data import Vocabulary, Words
from pydfs._train.treebank import read_sentences

# In one pass, related languages give at most this many words, and this many for each of our own.
_MOST_RELATED_WORDS, _MOST_RELATED_SHARE = 30_000, 3


@dataclasses.dataclass
class Lessons:
    vocabulary: Vocabulary
    own: Sequence[Words]
    held_out: Sequence[Words]
    digest: str
    related: Sequence[Words] = ()

    def draw(self, rng: random.Random) -> list[Words]:
        """The sentences of one pass."""
        if not self.related:
            return list(self.own)
        words = min(_MOST_RELATED_WORDS, _MOST_RELATED_SHARE * sum(map(len, self.own)))
        share = min(words / sum(map(len, self.related)), 1)
        return [*self.own, *rng.sample(self.related, round(share * len(self.related)))]


def read_lessons(
    paths: Sequence[StrPath],
    dev: StrPath | None,
    *,
    related: Sequence[StrPath] = (),
    entities: Sequence[StrPath] = (),
    dev_entities: Sequence[StrPath] = (),
    encoding: str | None = None,
) -> Lessons:
    """``related`` treebanks teach trees and UPOS, and add no tag or label to the vocabulary."""
    own, held_out = read_sentences(paths, dev, encoding)
    others = read_sentences(related, None, encoding)[0] if related else []
    named, dev_named = (
        [words for path in files for words in read_iob2(path, encoding)]
        for files in (entities, dev_entities)
    )
    tags = {entity_tag(word) or "O" for words in named for word in words}
    vocabulary = Vocabulary.of(own, tags)
    texts = ["".join(map(Sentence.to_conllu, part)) for part in (own, held_out)]
    texts += [sentence.to_conllu() for sentence in others]
    texts += [f"{word.form}\t{word.misc}" for words in named for word in words]
    return Lessons(
        vocabulary,
        _with_entities(own, named),
        _with_entities(held_out, dev_named),
        digest_of(texts),
        [[borrowed(word, vocabulary) for word in sentence] for sentence in others],
    )


def digest_of(texts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()


def borrowed(word: Word, vocabulary: Vocabulary) -> Word:
    """A word of another treebank, with what this vocabulary can learn from it."""
    label = word.deprel
    if label and label not in vocabulary.label_ids:
        label = label.partition(":")[0]
    # No treebank has these FEATS, so the word's whole tag is unknown and only its UPOS counts.
    return word._replace(feats="?", deprel=label, misc=None)


def _with_entities(sentences: Sequence[Sentence], named: Sequence[Words]) -> list[Words]:
    """A sentence that has both a tree and entities is learned once."""
    if not named:
        return [sentence.words for sentence in sentences]
    by_forms = {_forms(words): words for words in named}
    merged: list[Words] = []
    for sentence in sentences:
        twin = by_forms.get(_forms(sentence))
        notes = [word.misc for word in twin] if twin else [None] * len(sentence)
        merged.append([w._replace(misc=note) for w, note in zip(sentence, notes, strict=True)])
    with_trees = set(map(_forms, sentences))
    return merged + [words for words in named if _forms(words) not in with_trees]


def _forms(words: Words) -> tuple[str, ...]:
    return tuple(word.form for word in words)
