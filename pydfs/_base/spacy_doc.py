"""Put trees on spaCy's documents."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from pydfs._base.extras import require_extra

# ruff: noqa: E402
require_extra("spacy", "conversion to spaCy")

import numpy as np
import spacy
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc, Span

from pydfs._base.spans import entity_ranges, noun_chunk_ranges
from pydfs._base.word import Word, misc_value

Chunks = Iterator[tuple[int, int, int]]

# The commonest labels that spaCy's English and German models have, and Universal Dependencies lack.
_SPACYS_LABELS = frozenset(
    ("dobj", "pobj", "prep", "attr", "acomp", "nsubjpass", "poss", "sb", "oa", "nk", "mo")
)


def annotate(doc: Doc, sentences: Sequence[tuple[Sequence[int], Sequence[Word]]]) -> None:
    """The other tokens are white space, which hangs on the word before it, or the first."""
    heads: list[int | None] = [None] * len(doc)
    rows = [(token.text, "SPACE", "_SP", "", "dep") for token in doc]
    for tokens, words in sentences:
        for at, word in zip(tokens, words, strict=True):
            heads[at] = tokens[word.head - 1] if word.head else at
            upos = word.upos if word.upos in UNIVERSAL_TAGS else "X" if word.upos else ""
            label = (word.deprel or "dep") if word.head else "ROOT"
            rows[at] = (
                word.lemma or word.form,
                upos or "",
                word.xpos or word.upos or "",
                word.feats or "",
                label,
            )
    anchor = next((at for at, head in enumerate(heads) if head is not None), 0)
    strings, morphology = doc.vocab.strings, doc.vocab.morphology
    table: Any = np.empty((len(doc), 6), np.uint64)
    for at, (head, (lemma, upos, tag, feats, label)) in enumerate(zip(heads, rows, strict=True)):
        anchor = anchor if head is None else at
        offset = (anchor if head is None else head) - at
        analysis = morphology.add(feats if all("=" in item for item in feats.split("|")) else "")
        label = label if offset else "ROOT"
        table[at] = (
            strings.add(lemma),
            UNIVERSAL_TAGS[upos],
            strings.add(tag),
            analysis,
            strings.add(label),
            offset % 2**64,
        )
    doc.from_array(["LEMMA", "POS", "TAG", "MORPH", "DEP", "HEAD"], table)
    doc.noun_chunks_iterator = supply_noun_chunks(doc.vocab)  # type: ignore[attr-defined]


def add_entities(doc: Doc, sentences: Sequence[tuple[Sequence[int], Sequence[Word]]]) -> None:
    """Names that another component has set stay, and win over those that they overlap."""
    names = [
        Span(doc, tokens[start], tokens[end - 1] + 1, label)
        for tokens, words in sentences
        for start, end, label in entity_ranges([misc_value(word.misc, "NE") for word in words])
    ]
    if new := [name for name in names if not any(token.ent_type for token in name)]:
        doc.set_ents([*doc.ents, *new])


def supply_noun_chunks(vocab: Any) -> Any:
    """On the vocabulary, since every copy of a document takes its way of chunking from there."""
    if getattr(vocab.get_noun_chunks, "func", None) is not _noun_chunks:
        vocab.get_noun_chunks = functools.partial(_noun_chunks, vocab.get_noun_chunks)
    return vocab.get_noun_chunks


def _noun_chunks(spacys_own: Callable[[Any], Chunks] | None, span: Doc | Span) -> Chunks:
    """The vocabulary may also serve one of spaCy's parsers, whose trees keep spaCy's chunks."""
    doc = span.doc
    labels = [token.dep_ for token in span]
    if spacys_own and not (doc.has_annotation("DEP") and _SPACYS_LABELS.isdisjoint(labels)):
        yield from spacys_own(span)
        return
    first = span[0].i if labels else 0
    heads = [-1 if token.head.i == token.i else token.head.i - first for token in span]
    for start, end in noun_chunk_ranges([token.pos_ for token in span], labels, heads):
        yield first + start + span[start].is_space, first + end, doc.vocab.strings.add("NP")


def to_spacy(text: str, parsed: Iterable[Sequence[Word]], vocab: Any) -> Doc:
    forms: list[str] = []
    spaces: list[bool] = []
    done = 0

    def add_gap(end: int) -> None:
        gap = text[done:end]
        if forms and gap.startswith(" "):
            spaces[-1], gap = True, gap[1:]
        if gap:
            forms.append(gap)
            spaces.append(False)

    sentences = []
    for sentence in parsed:
        words = _spelt_out(text, tuple(sentence))
        tokens = []
        for word in words:
            add_gap(word.start_char or 0)
            tokens.append(len(forms))
            forms.append(word.form)
            spaces.append(False)
            done = word.end_char or 0
        sentences.append((tokens, words))
    add_gap(len(text))
    doc = Doc(spacy.blank("xx").vocab if vocab is None else vocab, words=forms, spaces=spaces)
    annotate(doc, sentences)
    add_entities(doc, sentences)
    return doc


def _spelt_out(text: str, words: Sequence[Word]) -> list[Word]:
    """Words that are slices of the text. Those that do not spell their token become one word."""
    by_token: dict[tuple[int, int], list[Word]] = {}
    for word in words:
        by_token.setdefault((word.start_char or 0, word.end_char or 0), []).append(word)

    def depth(word: Word) -> int:
        steps = 0
        while word.head:
            word, steps = words[word.head - 1], steps + 1
        return steps

    kept: list[Word] = []
    numbers = {0: 0}
    for (start, end), parts in by_token.items():
        if "".join(word.form for word in parts) != text[start:end]:
            numbers |= {word.id: len(kept) + 1 for word in parts}
            kept.append(min(parts, key=depth)._replace(form=text[start:end]))
            continue
        for word in parts:
            numbers[word.id] = len(kept) + 1
            kept.append(word._replace(start_char=start, end_char=(start := start + len(word.form))))
    return [word._replace(head=numbers[word.head or 0]) for word in kept]
