"""A teacher for languages without spaces: it reads characters, and marks each word as a span."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from pydfs._base.sentence import Sentence, Word
from pydfs._io.conllu import read_conllu
from pydfs._io.input import StrPath
from pydfs._io.iob2 import tagged_word
from pydfs._neural.biaffine import BiaffineParser
from pydfs._neural.data import Vocabulary
from pydfs._neural.lessons import Lessons, digest_of
from pydfs._neural.parsing import in_batches

_FIRST, _LATER = "B-WORD", "I-WORD"
_SENTENCES_AT_ONCE = 8000


def _characters(sentence: Sentence) -> list[Word]:
    return [
        tagged_word(0, character, _LATER if at else _FIRST)
        for word in sentence
        for at, character in enumerate(word.form)
    ]


def segmenter_lessons(train: StrPath, dev: StrPath) -> Lessons:
    own, held_out = ([_characters(s) for s in read_conllu(path) if s] for path in (train, dev))
    digest = digest_of(f"{word.form}{word.misc}" for words in own for word in words)
    return Lessons(Vocabulary.of(own, (_FIRST, _LATER)), own, held_out, digest)


def resegment(network: BiaffineParser, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """The same sentences with the same spaces, cut into words anew."""
    source, first = iter(sentences), network.vocabulary.entities.index(_FIRST)
    while some := list(itertools.islice(source, _SENTENCES_AT_ONCE)):
        found = in_batches(network, network.predict_entities, list(map(_characters, some)))
        for sentence, tags in zip(some, found, strict=True):
            yield _cut(sentence, [tag == first for tag in tags])


def _cut(sentence: Sentence, starts: Sequence[bool]) -> Sentence:
    forms: list[str] = []
    spaced: list[bool] = []
    marks = iter(starts)
    for word in sentence:
        for character, start in zip(word.form, marks, strict=False):
            if start or not forms or spaced[-1]:
                forms.append("")
                spaced.append(False)
            forms[-1] += character
        spaced[-1] = "SpaceAfter=No" not in (word.misc or "")
    rows = (
        "\t".join((str(number), form, *"_______", "_" if space else "SpaceAfter=No"))
        for number, (form, space) in enumerate(zip(forms, spaced, strict=True), 1)
    )
    return Sentence("\n".join(rows) + "\n\n")
