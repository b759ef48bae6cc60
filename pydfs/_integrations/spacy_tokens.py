"""Align spaCy's tokens with the words and sentences that pydfs finds in the same text."""

import itertools
from collections.abc import Iterator, Sequence

from spacy.tokens import Doc, Span

from pydfs import _core
from pydfs._base.document import Document
from pydfs._base.spacy_doc import word_offsets

_MAX_TOKEN_WORDS = 1000


def merge_characters(doc: Doc, document: Document) -> None:
    """Join characters into words, if the tokens are those of spaCy's default for Chinese."""
    if doc.lang_ != "zh" or any(len(token) > 1 and not token.is_space for token in doc):
        return
    with doc.retokenize() as retokenizer:
        for sentence in document:
            for start, end in dict.fromkeys(word_offsets(document.text, sentence)):
                span = doc.char_span(start, end)
                if span is not None and len(span) > 1 and not _crosses_boundary(span):
                    retokenizer.merge(span)


def _crosses_boundary(span: Span) -> bool:
    """Return whether an earlier component has set a sentence or entity boundary inside it."""
    return any(
        right.is_sent_start or right.ent_iob_ == "B" or right.ent_type != left.ent_type
        for left, right in itertools.pairwise(span)
    )


def words_by_token(doc: Doc, document: Document) -> list[list[str]]:
    """Return the words that the parser should see for each token. White space has none.

    A token that pydfs splits, such as the contraction "della", gives those words. A token whose
    boundaries pydfs does not share is one word.
    """
    text = document.text
    forms = [word.form for sentence in document for word in sentence]
    offsets = [span for sentence in document for span in word_offsets(text, sentence)]
    first_word = {start: index for index, (start, _) in reversed(list(enumerate(offsets)))}
    last_word = {end: index for index, (_, end) in enumerate(offsets)}
    words = []
    for token in doc:
        first, last = first_word.get(token.idx), last_word.get(token.idx + len(token))
        if token.is_space:
            words.append([])
        elif first is None or last is None or last - first >= _MAX_TOKEN_WORDS:
            words.append([" ".join(token.text.split())])
        else:
            words.append(forms[first : last + 1])
    return words


def split_sentences(
    doc: Doc, document: Document, token_words: Sequence[Sequence[str]]
) -> Iterator[list[int]]:
    """Yield the tokens of each sentence, without white space. Boundaries that are set win."""
    starts = {sentence[0].start_char for sentence in document}
    sentence: list[int] = []
    length = 0
    starts_sentence = False
    for token, words in zip(doc, token_words, strict=True):
        is_start = token.is_sent_start
        starts_sentence |= token.idx in starts if is_start is None else is_start
        if not words:
            continue
        if sentence and (starts_sentence or length + len(words) > _core.MAX_WORDS):
            yield sentence
            sentence, length = [], 0
        sentence.append(token.i)
        length += len(words)
        starts_sentence = False
    if sentence:
        yield sentence
