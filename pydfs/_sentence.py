"""Sentences and words."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, overload

from pydfs import _core
from pydfs._errors import InputError
from pydfs._io.input import Read, StrPath, open_input, source_name


class Word(NamedTuple):
    """One syntactic word. A column that is ``_`` is None, except for ``form``."""

    id: int
    form: str
    lemma: str | None
    upos: str | None
    xpos: str | None
    feats: str | None
    head: int | None
    deprel: str | None
    deps: str | None
    misc: str | None
    # Where its token lies in the raw text, in code points; None if it came as a token.
    start_char: int | None = None
    end_char: int | None = None

    @property
    def confidence(self) -> float | None:
        """The probability that the head is right, if the parser was asked for it."""
        value = _misc_value(self.misc, "Confidence")
        return None if value is None else float(value)


def _misc_value(misc: str | None, key: str) -> str | None:
    items = (item.partition("=") for item in (misc or "").split("|"))
    return next((value for name, _, value in items if name == key), None)


def _is_word(row: str) -> bool:
    return row.partition("\t")[0].strip().isdigit()


def _read_word(row: str, start: int | None, end: int | None) -> Word:
    number, form, *rest = row.split("\t")[:10]
    lemma, upos, xpos, feats, head, deprel, deps, misc = (
        None if cell in ("_", "") else cell for cell in map(str.strip, rest)
    )
    head_id = None if head is None else int(head)
    return Word(
        int(number), form, lemma, upos, xpos, feats, head_id, deprel, deps, misc, start, end
    )


class Sentence(Sequence[Word]):
    """An immutable sequence of words that keeps the rest of its CoNLL-U as it was.

    Get one from `read_conllu` or from a `Parser`; the constructor is private.
    """

    __slots__ = ("_line", "_source", "_spans", "_text", "_words")

    def __init__(
        self, _text: str, _source: str = "<words>", _line: int = 1, _spans: bytes = b""
    ) -> None:
        self._text = _text
        self._source = _source
        self._line = _line
        self._spans = _spans
        self._words: tuple[Word, ...] | None = None

    @property
    def words(self) -> tuple[Word, ...]:
        if self._words is None:
            rows = filter(_is_word, self._text.split("\n"))
            spans = iter(memoryview(self._spans).cast("Q"))
            self._words = tuple(
                _read_word(row, next(spans, None), next(spans, None)) for row in rows
            )
        return self._words

    @property
    def heads(self) -> list[int | None]:
        """Each word's head, counting from 1; 0 is the root."""
        return [word.head for word in self.words]

    @property
    def deprels(self) -> list[str | None]:
        return [word.deprel for word in self.words]

    def _rewritten(self, text: str) -> "Sentence":
        return Sentence(text, self._source, self._line, self._spans)

    def to_conllu(self) -> str:
        """The sentence's rows, with the blank line that ends it."""
        return self._text

    @overload
    def __getitem__(self, index: int) -> Word: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Word]: ...
    def __getitem__(self, index: int | slice) -> Word | Sequence[Word]:
        return self.words[index]

    def __iter__(self) -> Iterator[Word]:
        return iter(self.words)

    def __len__(self) -> int:
        return len(self.words)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sentence) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)

    def __repr__(self) -> str:
        return f"<Sentence {' '.join(word.form for word in self)!r}>"

    def _repr_svg_(self) -> str:
        from pydfs._pictures.svg import draw_sentence

        return draw_sentence(self)


def with_words(sentence: Sentence, words: Iterable[Word]) -> Sentence:
    """The sentence with these words in place of its own, and its other rows as they were."""
    rows = ("\t".join("_" if cell is None else str(cell) for cell in word[:10]) for word in words)
    lines = sentence._text.split("\n")
    text = "\n".join(
        "\t".join([next(rows), *line.split("\t")[10:]]) if _is_word(line) else line
        for line in lines
    )
    return sentence._rewritten(text)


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
        values = [None] * count if given is None else list(given)
        if len(values) != count:
            raise InputError(f"{name} has {len(values)} values for {count} words")
        cells.append([_cell(name, index, value) for index, value in enumerate(values)])
    rows = ("\t".join((str(n), *row, *"____")) for n, row in enumerate(zip(*cells, strict=True), 1))
    return Sentence("\n".join(rows) + "\n\n")


def _cell(column: str, index: int, value: str | None) -> str:
    if not value and column != "words":
        return "_"
    if not isinstance(value, str):
        raise TypeError(f"{column}[{index}] is {value!r}, not a string")
    if not value or "\t" in value or "\n" in value or "\r" in value:
        raise InputError(f"{column}[{index}] is {value!r}: it is empty or has a tab or line break")
    if not value.isascii() and any("\ud800" <= char <= "\udfff" for char in value):
        raise InputError(f"{column}[{index}] is {value!r}: it has a lone surrogate")
    return value


def read_conllu(path: StrPath, *, encoding: str | None = None) -> Iterator[Sentence]:
    """Read a CoNLL-U file lazily. It may be compressed, and ``-`` is standard input."""
    with open_input(path, encoding) as read:
        yield from read_stream(read, source_name(path))


def read_stream(read: Read, source: str) -> Iterator[Sentence]:
    reader = _core.SentenceReader(read, source)
    while batch := reader.next():
        for text, line in batch:
            yield Sentence(text, source, line)
