"""The ``pydfs`` component for spaCy, and documents as spaCy's."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc, Span

from pydfs import _core
from pydfs._document import Document
from pydfs._parser import DEFAULT_MAX_LOSS, Parser, load
from pydfs._sentence import Word, sentence_from_columns

_MODEL_FILE = "model.pydfs"
_NOMINALS = ("NOUN", "PROPN", "PRON")
_INSIDE_CHUNKS = (
    "det",
    "det:predet",
    "amod",
    "nummod",
    "compound",
    "nmod:poss",
    "nmod:desc",
    "flat",
)


@Language.factory(
    "pydfs",
    default_config={"model": None, "selection": "dynamic", "max_loss": DEFAULT_MAX_LOSS},
    assigns=[
        f"token.{name}" for name in ("lemma", "pos", "tag", "morph", "head", "dep", "is_sent_start")
    ],
)
class Component:
    """Tags and parses spaCy's own tokens, within the sentences that are set or that pydfs finds."""

    def __init__(
        self, nlp: Language, name: str, model: str | None, selection: str, max_loss: float
    ) -> None:
        self._source = model
        self._settings = (selection, max_loss)
        self._loaded: Parser | None = None

    @property
    def _parser(self) -> Parser:
        # Opened late: a saved pipeline brings its own copy, and the first path may be gone.
        if self._loaded is None:
            self._loaded = load(
                self._source, selection=self._settings[0], max_loss=self._settings[1]
            )
        return self._loaded

    def __call__(self, doc: Doc) -> Doc:
        sentences = [
            (
                tokens,
                self._parser.parse(
                    sentence_from_columns(words=[" ".join(doc[i].text.split()) for i in tokens])
                ).words,
            )
            for tokens in self._sentences(doc)
        ]
        _annotate(doc, sentences)
        return doc

    def _sentences(self, doc: Doc) -> Iterator[list[int]]:
        """Each sentence's tokens, less those that are white space."""
        marks = [token.is_sent_start for token in doc]
        starts = set() if None not in marks else self._parser(doc.text)._sentence_starts()
        sentence: list[int] = []
        due = False
        for token, mark in zip(doc, marks, strict=True):
            due |= token.idx in starts if mark is None else mark
            if token.is_space:
                continue
            if sentence and (due or len(sentence) == _core.MAX_WORDS):
                yield sentence
                sentence = []
            sentence.append(token.i)
            due = False
        if sentence:
            yield sentence

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self._parser._archive.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Component":
        self._loaded = Parser(_core.Archive.from_bytes(data), *self._settings)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        self._parser.save(Path(path, _MODEL_FILE))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Component":
        selection, max_loss = self._settings
        self._loaded = load(Path(path, _MODEL_FILE), selection=selection, max_loss=max_loss)
        return self


def _annotate(doc: Doc, sentences: Iterable[tuple[Sequence[int], Sequence[Word]]]) -> None:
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
    if doc.lang_ == "en":  # spaCy's own looks for labels such as dobj and pobj.
        doc.noun_chunks_iterator = _noun_chunks  # type: ignore[attr-defined]


def _noun_chunks(span: Doc | Span) -> Iterator[tuple[int, int, int]]:
    """Each nominal with the modifiers on its left and the rest of its name, but no preposition."""
    label, done = span.doc.vocab.strings.add("NP"), 0
    for token in span:
        if token.pos_ not in _NOMINALS or token.dep_ in _INSIDE_CHUNKS or token.i < done:
            continue
        starts = [child.left_edge.i for child in token.lefts if child.dep_ in _INSIDE_CHUNKS]
        start = max(min([token.i, *starts]), done)
        start += span.doc[start].is_space
        done = 1 + max([token.i, *(child.i for child in token.rights if child.dep_ == "flat")])
        yield start, done, label


def to_spacy(document: Document, vocab: Any) -> Doc:
    text = document.text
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
    for sentence in document:
        words = _spelt_out(text, sentence.words)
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
    _annotate(doc, sentences)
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
