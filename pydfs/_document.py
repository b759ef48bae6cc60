"""A parsed text."""

import functools
from collections.abc import Iterator
from typing import Any

from pydfs._sentence import Sentence

_SPAN_BYTES = 16


class Document:
    """The sentences of one text. Get one by calling a `Parser`; the constructor is private."""

    def __init__(self, _text: str, _conllu: str, _spans: bytes) -> None:
        self._text = _text
        self._conllu = _conllu
        self._spans = _spans

    @property
    def text(self) -> str:
        """The text as it was given, which the words' ``start_char`` and ``end_char`` index."""
        return self._text

    @functools.cached_property
    def sentences(self) -> list[Sentence]:
        sentences = []
        start = 0
        for rows in self._conllu.split("\n\n")[:-1]:
            last_id = rows[rows.rindex("\n") + 1 :].partition("\t")[0]
            end = start + _SPAN_BYTES * int(last_id)
            sentences.append(Sentence(rows + "\n\n", "<text>", 1, self._spans[start:end]))
            start = end
        return sentences

    def to_conllu(self) -> str:
        return self._conllu

    def to_spacy(self, vocab: Any = None) -> Any:
        """A spaCy ``Doc`` with exactly this text. ``nlp.vocab`` gives it a language."""
        from pydfs._spacy import to_spacy

        return to_spacy(self, vocab)

    def _sentence_starts(self) -> set[int]:
        return {memoryview(sentence._spans).cast("Q")[0] for sentence in self.sentences}

    def __iter__(self) -> Iterator[Sentence]:
        return iter(self.sentences)

    def __len__(self) -> int:
        return len(self.sentences)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Document) and (self.text, self._conllu) == (
            other.text,
            other._conllu,
        )

    def __hash__(self) -> int:
        return hash(self._conllu)

    def __repr__(self) -> str:
        return f"<Document {self._text[:60]!r}, {len(self)} sentences>"

    def _repr_html_(self) -> str:
        pictures = (sentence._repr_svg_() for sentence in self.sentences[:20])
        more = f"<p>and {len(self) - 20} more sentences</p>" if len(self) > 20 else ""
        return "".join(f'<div style="overflow-x: auto">{svg}</div>' for svg in pictures) + more
