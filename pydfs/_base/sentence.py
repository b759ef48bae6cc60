"""A sentence, with methods that navigate its tree."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, overload

from pydfs import _core
from pydfs._base.errors import InputError
from pydfs._base.spans import Spelling, entity_ranges, noun_chunk_ranges
from pydfs._base.tagsets import UNKNOWN, WITHOUT_ENTITIES, Tagsets
from pydfs._base.word import Span, Triple, Word, misc_value

_SURROGATE = re.compile("[\ud800-\udfff]")


class Sentence(Sequence[Word]):
    """An immutable sequence of words that keeps the rest of its CoNLL-U as it was.

    Get one from `read_conllu` or from a `Parser`; the constructor is private.
    """

    __module__ = "pydfs"
    __slots__ = ("_children", "_columns", "_index", "_source", "_tagsets", "_words")

    def __init__(
        self, _text: str, _source: str = "<words>", _line: int = 1, _spans: bytes = b""
    ) -> None:
        self._bind(_core.Columns.from_conllu(_text, _source, _line, _spans), 0, _source, UNKNOWN)

    def _bind(
        self, columns: _core.Columns, index: int, source: str, tagsets: Tagsets
    ) -> "Sentence":
        self._columns = columns
        self._index = index
        self._source = source
        self._tagsets = tagsets
        self._words: tuple[Word, ...] | None = None
        self._children: dict[int | None, list[Word]] | None = None
        return self

    @property
    def _line(self) -> int:
        return self._columns.line(self._index) or 1

    @property
    def words(self) -> tuple[Word, ...]:
        if self._words is None:
            self._words = self._columns.words(self._index, Word)
        return self._words

    @property
    def heads(self) -> list[int | None]:
        """Each word's head, counting from 1; 0 is the root."""
        return [word.head for word in self.words]

    @property
    def deprels(self) -> list[str | None]:
        return [word.deprel for word in self.words]

    @property
    def id(self) -> str | None:
        """Its ``sent_id``, if it has one."""
        return self._columns.id(self._index) or None

    @property
    def lang(self) -> str | None:
        """The code of its model's language, or "und" if no model fitted it.

        For a sentence that was only read, it is the value of its ``# lang`` comment, if any.
        """
        return self._columns.language(self._index) or None

    @property
    def _is_unparsed(self) -> bool:
        return self.lang == _core.UNDETERMINED and None in self.heads

    @property
    def doc_id(self) -> str | None:
        """The ID of the record or document that it came from, if that has one."""
        return self._columns.record(self._index)[0] or None

    @property
    def meta(self) -> dict[str, Any]:
        """A copy of its record's metadata. Values read from CoNLL-U are always strings."""
        return typed_metadata(*self._columns.record(self._index)[2:])

    @property
    def text(self) -> str:
        """Its ``text`` comment, or else its tokens with the spaces between them."""
        text = self._columns.text(self._index)
        return text if text or not self else self._spelling().span(0, len(self), "").text

    @property
    def root(self) -> Word:
        """The word whose head is 0, or the first of them. Raises ValueError if there is none."""
        for word in self.words:
            if word.head == 0:
                return word
        raise ValueError("the sentence has no root; parse it first")

    def parent(self, word: Word) -> Word | None:
        """The word's head; None for the root, and for a word that has no head."""
        head = self._own(word).head
        if head and head > len(self):
            raise InputError(
                f"{self._source}:{self._line}: HEAD of word {word.id} is {head}, "
                f"but the sentence has {len(self)} words"
            )
        return self.words[head - 1] if head else None

    def children(self, word: Word) -> list[Word]:
        """The words whose head it is, in order."""
        return list(self._by_head().get(self._own(word).id, ()))

    def subtree(self, word: Word) -> list[Word]:
        """The word and all that depend on it at any depth, in order."""
        by_head = self._by_head()
        found = [self._own(word)]
        for above in found:  # In an invalid tree, a cycle leads back to the word.
            found += (child for child in by_head.get(above.id, ()) if child.id != word.id)
        return sorted(found)

    @property
    def noun_chunks(self) -> list[Span]:
        """Each noun, proper noun or pronoun with its modifiers, without preposition or clause."""
        ranges = noun_chunk_ranges(
            [word.upos or "" for word in self],
            [word.deprel or "" for word in self],
            [(word.head or 0) - 1 for word in self],
        )
        spelling = self._spelling()
        return [spelling.span(start, end, "NP") for start, end in ranges]

    @property
    def entities(self) -> list[Span]:
        """The named entities that the parser found, or that ``NE=`` marks in the file's MISC.

        Raises InputError if the sentence came from a parser that did not look for them.
        """
        self._require_entities()
        spelling = self._spelling()
        tags = [misc_value(word.misc, "NE") for word in self]
        return [spelling.span(*found) for found in entity_ranges(tags)]

    @property
    def triples(self) -> list[Triple]:
        """Who did what to whom. Raises InputError if the sentence has no valid tree.

        A sentence that no model fitted has none.
        """
        if self._is_unparsed:
            return []
        by_id = (None, *self.words)
        found = _core.triples(self._columns, self._index, self._source)
        return [
            Triple(
                by_id[subject], self[verb - 1], by_id[obj], negated, passive, by_id[part], *texts
            )
            for subject, verb, obj, negated, passive, part, texts in found
        ]

    def _require_entities(self) -> None:
        if self._tagsets.lacks_entities and not any(misc_value(word.misc, "NE") for word in self):
            raise InputError(
                "the sentence was parsed without named entity recognition; "
                "parse it with pydfs.load(entities=True)"
            )

    def _own(self, word: Word) -> Word:
        if not isinstance(word, Word):
            raise TypeError(f"expected a Word of the sentence, not {type(word).__name__}")
        if not (0 < word.id <= len(self) and self.words[word.id - 1] == word):
            raise ValueError(f"word {word.id}, {word.form!r}, is not one of this sentence's")
        return word

    def _by_head(self) -> dict[int | None, list[Word]]:
        if self._children is None:
            children: dict[int | None, list[Word]] = {}
            for word in self.words:
                children.setdefault(word.head, []).append(word)
            self._children = children
        return self._children

    def _spelling(self) -> Spelling:
        return Spelling(self.words, self._columns.multiwords(self._index))

    def to_conllu(self) -> str:
        """The sentence's rows, with the blank line that ends it."""
        return self._columns.conllu(self._index)

    @overload
    def __getitem__(self, index: int) -> Word: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Word]: ...
    def __getitem__(self, index: int | slice) -> Word | Sequence[Word]:
        return self.words[index]

    def __iter__(self) -> Iterator[Word]:
        return iter(self.words)

    def __len__(self) -> int:
        return self._columns.size(self._index)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sentence) and self.to_conllu() == other.to_conllu()

    def __hash__(self) -> int:
        return hash(self.to_conllu())

    # A pickle holds CoNLL-U, which will outlast any layout of the columns.
    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        return None, {
            "_text": self.to_conllu(),
            "_source": self._source,
            "_line": self._line,
            "_spans": self._columns.spans(self._index),
            "_lacks_entities": self._tagsets.lacks_entities,
            "_record": self._columns.record(self._index),
            "_language": self._columns.language(self._index),
        }

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        Sentence.__init__(self, *(state[1][key] for key in ("_text", "_source", "_line", "_spans")))
        if record := state[1].get("_record"):
            self._columns.set_record(record)
        if language := state[1].get("_language"):
            self._columns.set_languages([language])
        if state[1].get("_lacks_entities"):
            self._tagsets = WITHOUT_ENTITIES

    def __repr__(self) -> str:
        return f"<Sentence {' '.join(word.form for word in self)!r}>"

    def _repr_svg_(self) -> str:
        from pydfs._base.svg import draw_sentence

        return draw_sentence(self)


def sentence_at(
    columns: _core.Columns, index: int, source: str, tagsets: Tagsets = UNKNOWN
) -> Sentence:
    return Sentence.__new__(Sentence)._bind(columns, index, source, tagsets)


def typed_metadata(fields: Sequence[tuple[str, str]], as_json: Sequence[str]) -> dict[str, Any]:
    """Convert a record's fields to a dictionary. ``as_json`` is empty for each string."""
    import json  # It is slow to import, and parsing does not need it.

    return {
        key: json.loads(typed) if typed else value
        for (key, value), typed in itertools.zip_longest(fields, as_json)
    }


def with_words(sentence: Sentence, words: Iterable[Word]) -> Sentence:
    """Return a copy of the sentence with these words, and its other rows unchanged."""
    rows = ("\t".join("_" if cell is None else str(cell) for cell in word[:10]) for word in words)
    text = "\n".join(
        "\t".join([next(rows), *line.split("\t")[10:]])
        if line.partition("\t")[0].isdigit()
        else line
        for line in sentence.to_conllu().split("\n")
    )
    return Sentence(
        text, sentence._source, sentence._line, sentence._columns.spans(sentence._index)
    )


def sentence_from_columns(
    words: Sequence[str], **given_columns: Sequence[str | None] | None
) -> Sentence:
    """Build a sentence from words, and any of lemmas, upos, xpos and feats."""
    columns = {
        "words": words,
        **dict.fromkeys(("lemmas", "upos", "xpos", "feats")),
        **given_columns,
    }
    count = len(words)
    if not 0 < count <= _core.MAX_WORDS:
        raise InputError(f"a sentence needs from 1 to {_core.MAX_WORDS} words, not {count}")
    cells = []
    for name, given in columns.items():
        if isinstance(given, str):
            raise TypeError(f"{name} must be a list of strings, not one string")
        values = [] if given is None else list(given)
        if given is not None and len(values) != count:
            raise InputError(f"{name} has {len(values)} values for {count} words")
        cells.append([_cell(name, index, value) for index, value in enumerate(values)])
    return sentence_at(_core.Columns.from_words(cells, [count]), 0, "<words>")


def _cell(column: str, index: int, value: str | None) -> str:
    if not value and column != "words":
        return ""
    if not isinstance(value, str):
        raise TypeError(f"{column}[{index}] is {value!r}, not a string")
    if not value or "\t" in value or "\n" in value or "\r" in value:
        raise InputError(f"{column}[{index}] is {value!r}: it is empty or has a tab or line break")
    if find_surrogate(value) is not None:
        raise InputError(f"{column}[{index}] is {value!r}: it has a lone surrogate")
    return value


def find_surrogate(text: str) -> int | None:
    """Return the offset of the first lone surrogate, which UTF-8 cannot encode."""
    found = None if text.isascii() else _SURROGATE.search(text)
    return None if found is None else found.start()
