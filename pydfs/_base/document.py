"""A parsed text."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pydfs import _core
from pydfs._base.extras import require_extra
from pydfs._base.sentence import Sentence, sentence_at
from pydfs._base.tagsets import UNKNOWN, WITHOUT_ENTITIES, Tagsets


class Document:
    """The sentences of one text. Get one by calling a `Parser`; the constructor is private."""

    __module__ = "pydfs"

    def __init__(self, _text: str, _columns: _core.Columns, _tagsets: Tagsets = UNKNOWN) -> None:
        self._tagsets = _tagsets
        self._text = _text
        self._columns = _columns
        self._sentences: list[Sentence] | None = None

    @property
    def text(self) -> str:
        """The text as it was given, which the words' ``start_char`` and ``end_char`` index."""
        return self._text

    @property
    def sentences(self) -> list[Sentence]:
        if self._sentences is None:
            self._sentences = [
                sentence_at(self._columns, index, "<text>", self._tagsets)
                for index in range(len(self))
            ]
        return self._sentences

    def to_conllu(self) -> str:
        return self._columns.conllu(None)

    def to_spacy(self, vocab: Any = None) -> Any:
        """A spaCy ``Doc`` with exactly this text. ``nlp.vocab`` gives it a language."""
        require_extra("spacy", "conversion to spaCy")
        from pydfs._base.spacy_doc import to_spacy

        return to_spacy(self._text, self.sentences, vocab, not self._tagsets.lacks_entities)

    def __iter__(self) -> Iterator[Sentence]:
        return iter(self.sentences)

    def __len__(self) -> int:
        return len(self._columns)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Document)
            and self.text == other.text
            and self.to_conllu() == other.to_conllu()
        )

    def __hash__(self) -> int:
        return hash(self._text)

    # A pickle holds CoNLL-U, which will outlast any layout of the columns.
    def __getstate__(self) -> dict[str, Any]:
        return {
            "_text": self._text,
            "_conllu": self.to_conllu(),
            "_spans": self._columns.spans(None),
            "_lacks_entities": self._tagsets.lacks_entities,
            "_record": self._columns.record(0) if self else None,
            "_languages": list(map(self._columns.language, range(len(self)))),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        columns = _core.Columns.from_conllu(state["_conllu"], "<text>", 1, state["_spans"])
        if record := state.get("_record"):
            columns.set_record(record)
        columns.set_languages(state.get("_languages", []))
        tagsets = WITHOUT_ENTITIES if state.get("_lacks_entities") else UNKNOWN
        Document.__init__(self, state["_text"], columns, tagsets)

    def __repr__(self) -> str:
        return f"<Document {self._text[:60]!r}, {len(self)} sentences>"

    def _repr_html_(self) -> str:
        pictures = (sentence._repr_svg_() for sentence in self.sentences[:20])
        more = f"<p>and {len(self) - 20} more sentences</p>" if len(self) > 20 else ""
        return "".join(f'<div style="overflow-x: auto">{svg}</div>' for svg in pictures) + more


def word_tables(
    batch: Iterable[Sentence | Document], words: float = math.inf, meta_fields: Sequence[str] = ()
) -> Iterator[bytes]:
    """Yield the buffers of one or more word tables, each with about ``words`` words."""
    table = _core.WordTable(meta_fields)
    for place, item in enumerate([batch] if isinstance(batch, Sentence | Document) else batch):
        if isinstance(item, Document):
            table.add(item._columns, None, str(place))
        elif isinstance(item, Sentence):
            table.add(item._columns, item._index, "")
        else:
            raise TypeError(f"expected Documents or Sentences, not {type(item).__name__}")
        if len(table) >= words:
            yield table.buffers()
            table = _core.WordTable(meta_fields)
    yield table.buffers()
