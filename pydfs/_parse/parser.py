"""The parser that users hold."""

import itertools
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar, overload

from pydfs import _core
from pydfs._base.document import Document
from pydfs._base.errors import InputError, ModelError
from pydfs._base.sentence import Sentence, find_surrogate, sentence_at, sentence_from_columns
from pydfs._base.threads import map_batches, thread_count
from pydfs._io.abbreviations import read_abbreviations
from pydfs._io.input import StrPath, source_name
from pydfs._io.output import open_atomically
from pydfs._models.registry import MODELS, find_model, shipped_path
from pydfs._parse.language_check import SAMPLE, LanguageCheck

SELECTIONS = ("dynamic", "winners", "vine", "none")
LINES = ("auto", "wrap", "end", "sentence")
DEFAULT_MAX_LOSS = 0.2
DEFAULT_MODEL = shipped_path("en")

Context = TypeVar("Context")


class Settings(NamedTuple):
    """The keywords of `load`. Pickles and the core take them by position, so new ones go last."""

    selection: str = "dynamic"
    max_loss: float = DEFAULT_MAX_LOSS
    confidence: bool = False
    keep_heads: bool = False
    retag: bool = False
    entities: bool = False
    lines: str = "auto"
    abbreviations: tuple[str, ...] = ()


class Parser:
    """A model with its settings. It is immutable, pickles, and can be shared between threads.

    Get one from `load` or `train`; the constructor is private.
    """

    def __init__(
        self, _archive: _core.Archive, *_settings: Any, _shipped_name: str | None = None
    ) -> None:
        self._archive = _archive
        self._shipped_name = _shipped_name
        self._settings = Settings(*_settings)
        self._engine = _core.Engine(_archive, *self._settings)
        self._language_check = LanguageCheck(_archive.language.decode(errors="replace"))

    def _with(self, **changes: Any) -> "Parser":
        """The same model with other settings."""
        settings = self._settings._replace(**changes)
        return Parser(self._archive, *settings, _shipped_name=self._shipped_name)

    def _check_language(self, texts: Iterable[str]) -> None:
        if self._language_check.is_open:
            sample = "\n".join(text[:SAMPLE] for text in itertools.islice(texts, 50))
            self._language_check.look(sample, _warn, 'pydfs.load("{}")')

    def __call__(self, text: str) -> Document:
        """Split raw text into sentences and words, tag them and parse them."""
        _text_size(text)
        return self._parse_texts([text])[0]

    @overload
    def pipe(
        self, texts: Iterable[str], *, threads: int | None = None, as_tuples: Literal[False] = False
    ) -> Iterator[Document]: ...
    @overload
    def pipe(
        self,
        texts: Iterable[tuple[str, Context]],
        *,
        threads: int | None = None,
        as_tuples: Literal[True],
    ) -> Iterator[tuple[Document, Context]]: ...
    def pipe(
        self, texts: Iterable[Any], *, threads: int | None = None, as_tuples: bool = False
    ) -> Iterator[Any]:
        """One `Document` for each text, lazily and in order.

        With ``as_tuples``, each text comes with a context of any type, and so does its document.
        """
        if isinstance(texts, str):
            raise TypeError("pipe takes many texts; for one, call the parser itself")
        return self._pipe(texts, thread_count(threads), as_tuples)

    def _pipe(self, items: Iterable[Any], threads: int, as_tuples: bool) -> Iterator[Any]:
        abandoned = threading.Event()

        def pause() -> None:  # After Ctrl-C, Python would wait for the threads' long texts.
            if abandoned.is_set():
                raise GeneratorExit

        def work(batch: list[Any]) -> Iterable[Any]:
            if not as_tuples:
                return self._parse_texts(batch, pause)
            documents = self._parse_texts([text for text, _ in batch], pause)
            return zip(documents, (context for _, context in batch), strict=True)

        size: Callable[[Any], int] = _pair_size if as_tuples else _text_size
        try:
            yield from map_batches(work, items, size, threads)
        finally:
            abandoned.set()

    def _parse_texts(
        self, texts: list[str], pause: Callable[[], None] | None = None
    ) -> list[Document]:
        self._check_language(texts)
        return list(map(Document, texts, self._engine.parse_texts(texts, pause)))

    def parse(
        self,
        words: Sequence[str] | Sentence,
        *,
        upos: Sequence[str | None] | None = None,
        xpos: Sequence[str | None] | None = None,
        feats: Sequence[str | None] | None = None,
        lemmas: Sequence[str | None] | None = None,
    ) -> Sentence:
        """Parse one sentence: a list of words or a `Sentence`. Tags that it lacks are predicted."""
        if not isinstance(words, Sentence):
            forms = words if isinstance(words, str) else list(words)
            words = sentence_from_columns(
                words=forms, lemmas=lemmas, upos=upos, xpos=xpos, feats=feats
            )
        elif any(column is not None for column in (upos, xpos, feats, lemmas)):
            raise TypeError("a Sentence brings its own tags; pass a list of words to give others")
        return self._parse_sentences([words])[0]

    def parse_all(
        self, sentences: Iterable[Sentence], *, threads: int | None = None
    ) -> Iterator[Sentence]:
        """Parse lazily and in order, on all cores unless ``threads`` says otherwise."""
        return map_batches(self._parse_batch, sentences, _sentence_size, thread_count(threads))

    def _parse_batch(self, batch: list[Sentence]) -> Iterable[Sentence]:
        try:
            return self._parse_sentences(batch)
        except InputError:
            return map(self.parse, batch)  # Those before the faulty one still come out.

    def _parse_sentences(self, batch: list[Sentence]) -> list[Sentence]:
        self._check_language(" ".join(word.form for word in sentence) for sentence in batch)
        parsed = self._engine.parse_sentences([(s._columns, s._index, s._source) for s in batch])
        return [sentence_at(new, 0, old._source) for new, old in zip(parsed, batch, strict=True)]

    def save(self, path: StrPath) -> None:
        """Write the model, atomically. The settings given to `load` are not part of it."""
        with open_atomically(path) as file:
            file.write(self._archive.to_bytes())

    def info(self) -> dict[str, Any]:
        """What ``pydfs info --json`` prints: the model's make-up, data and calibration."""
        from pydfs._models.info import describe

        return describe(self._archive)

    def __reduce__(self) -> tuple[Any, ...]:
        if self._shipped_name:
            return _unpickle_shipped, (
                self._shipped_name,
                self._archive.checksum(),
                *self._settings,
            )
        # The model travels along, since its file may not exist where the pickle is opened.
        return _unpickle, (self._archive.to_bytes(), *self._settings)

    def __repr__(self) -> str:
        return "<Parser selection={!r} max_loss={}>".format(*self._settings)


def _warn(message: str) -> None:
    import logging  # It is slow to import, and seldom needed.

    logging.getLogger("pydfs").warning("pydfs: %s", message)


def _unpickle(model: bytes, *settings: Any) -> Parser:
    return Parser(_core.Archive.from_bytes(model), *settings)


def _unpickle_shipped(name: str, checksum: str, *settings: Any) -> Parser:
    path = MODELS / name
    archive = _core.Archive.load(os.fsencode(path)) if path.is_file() else None
    if archive is None or archive.checksum() != checksum:
        raise ModelError(
            f"the pickle names the model {name} of another release of pydfs; open it with that "
            "release, or call pydfs.load again"
        )
    return Parser(archive, *settings, _shipped_name=name)


def _pair_size(pair: tuple[str, object]) -> int:
    if isinstance(pair, str) or not isinstance(pair, Sequence) or len(pair) != 2:
        raise TypeError(
            f"with as_tuples, pipe takes pairs of a text and a context, not {pair!r:.60}"
        )
    return _text_size(pair[0])


def _sentence_size(sentence: Sentence) -> int:
    if not isinstance(sentence, Sentence):
        raise TypeError(f"parse_all takes Sentences, not {type(sentence).__name__}")
    return 50 * len(sentence) + 100


def _text_size(text: str) -> int:
    """About the length of its CoNLL-U."""
    if not isinstance(text, str):
        raise TypeError(f"a text must be a string, not {type(text).__name__}")
    if (place := find_surrogate(text)) is not None:
        raise InputError(f"the text has a lone surrogate at character {place}")
    return 10 * len(text) + 100


def load(
    path: StrPath | None = None,
    *,
    selection: str = "dynamic",
    max_loss: float = DEFAULT_MAX_LOSS,
    confidence: bool = False,
    keep_heads: bool = False,
    retag: bool = False,
    entities: bool = False,
    lines: str = "auto",
    abbreviations: StrPath | Iterable[str] | None = None,
) -> Parser:
    """Open a model file, or a shipped model by its code, such as "sv". The default is English.

    Args:
        selection: how features are chosen: dynamic, winners, vine or none.
        max_loss: the points of UAS to give up for speed, against ``selection="none"``.
        confidence: give each word the probability that its head is right.
        keep_heads: keep the heads that the input has, and complete the tree around them.
        retag: replace the lemmas and tags that the input has.
        entities: find names, for `Sentence.entities`. Not every model can.
        lines: a line break in raw text is evidence (auto), is a space (wrap), always ends a
            sentence (end), or bounds exactly one (sentence).
        abbreviations: more of them, as a list or as a file with one on each line.
    """
    path = find_model(path)
    listed = read_abbreviations(abbreviations)
    settings = Settings(selection, max_loss, confidence, keep_heads, retag, entities, lines, listed)
    try:
        archive = _core.Archive.load(os.fsencode(path))
        file = Path(os.fsdecode(path)).resolve()
        shipped_name = file.name if file.parent == MODELS.resolve() else None
        return Parser(archive, *settings, _shipped_name=shipped_name)
    except ModelError as error:
        raise ModelError(f"{source_name(path)}: {error}") from None
