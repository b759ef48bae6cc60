"""Align spaCy's tokens with the words and sentences that pydfs finds in the same text."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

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


class Alignment(NamedTuple):
    # The words that the parser sees for each token. White space has none.
    words: list[list[str]]
    # Maps punctuation that spaCy split off a word, and which has no words, to that word's token.
    split_off: dict[int, int]


def align(doc: Doc, document: Document) -> Alignment:
    """Give the parser pydfs's own words wherever each can be assigned to one token.

    A token may hold several words, as "della" does, or a word may lose its punctuation to another
    token, as "l'" does. Wherever else the two tokenizations differ, each token is a word.
    """
    forms = [word.form for sentence in document for word in sentence]
    offsets = [span for sentence in document for span in word_offsets(document.text, sentence)]
    first_word = {start: index for index, (start, _) in reversed(list(enumerate(offsets)))}
    last_word = {end: index for index, (_, end) in enumerate(offsets)}
    words = [[] if token.is_space else [" ".join(token.text.split())] for token in doc]
    split_off: dict[int, int] = {}
    group: list[Token] = []
    for token in doc:
        if token.is_space or token.is_sent_start or token.idx in first_word:
            group = []
        group.append(token)
        first, last = first_word.get(group[0].idx), last_word.get(token.idx + len(token))
        if first is None or last is None or token.is_space or last - first >= _MAX_TOKEN_WORDS:
            continue
        owner, *others = [one for one in group if any(map(str.isalnum, one.text))] or group[:1]
        if not others:
            for one in group:
                words[one.i] = forms[first : last + 1] if one.i == owner.i else []
            split_off |= {one.i: owner.i for one in group if one.i != owner.i}
        group = []
    return Alignment(words, split_off)


def split_sentences(
    doc: Doc, document: Document, token_words: Sequence[Sequence[str]]
) -> Iterator[list[int]]:
    """Yield the tokens of each sentence that have words. Boundaries that are set win."""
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
