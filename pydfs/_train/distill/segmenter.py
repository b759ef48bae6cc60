"""A teacher that segments unspaced text. It reads characters, and tags each word as an entity."""

from collections.abc import Iterator, Sequence

from pydfs._base.word import Word
from pydfs._teacher.inference import predict
from pydfs._teacher.network import Network
from pydfs._train.distill.selection import RawSentence
from pydfs._train.examples import Example
from pydfs._train.teacher import TeacherData

_FIRST, _LATER = "B-WORD", "I-WORD"


def segmenter_data(data: TeacherData) -> TeacherData:
    def by_character(example: Example) -> Example:
        forms = [word.form for word in example.words]
        tags = [_LATER if at else _FIRST for form in forms for at in range(len(form))]
        return Example(_characters(forms), tags)

    return TeacherData(list(map(by_character, data.train)), list(map(by_character, data.dev)))


def resegment(segmenter: Network, sentences: Sequence[RawSentence]) -> Iterator[list[str]]:
    """Yield each sentence's new words. A space always ends a word."""
    predictions = predict(segmenter, [_characters(sentence.forms) for sentence in sentences])
    for sentence, prediction in zip(sentences, predictions, strict=True):
        tags = iter(prediction.entities)
        forms: list[str] = []
        follows_space = True
        for form, has_space_after in zip(sentence.forms, sentence.spaces, strict=True):
            for character in form:
                if next(tags) != _LATER or follows_space:
                    forms.append("")
                forms[-1] += character
                follows_space = False
            follows_space = bool(has_space_after)
        yield forms


def _characters(forms: Sequence[str]) -> list[Word]:
    blank = Word._make([None] * len(Word._fields))
    return [blank._replace(id=at, form=form) for at, form in enumerate("".join(forms), 1)]
