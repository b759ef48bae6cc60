"""The `Parser` class, and `load`."""

import functools
import itertools
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple, TypeVar, overload

from pydfs import _core
from pydfs._base.document import Document
from pydfs._base.errors import InputError, ModelError
from pydfs._base.sentence import Sentence, find_surrogate, sentence_at, sentence_from_columns
from pydfs._base.tagsets import Tagsets
from pydfs._base.threads import map_batches, thread_count
from pydfs._io.abbreviations import read_abbreviations
from pydfs._io.input import StrPath, source_name
from pydfs._io.lexicon import Entry, Lexicon, read_user_lexicon
from pydfs._io.output import open_atomically
from pydfs._io.records import Text
from pydfs._models.identity import model_id
from pydfs._models.registry import find_model, shipped_path
from pydfs._parse.language_check import SAMPLE, LanguageCheck
from pydfs._parse.tagsets import read_tagsets

SELECTIONS = ("dynamic", "winners", "vine", "none")
LINES = ("auto", "wrap", "end", "sentence")
REFINEMENTS = ("doubtful", "all")
DEFAULT_MAX_LOSS = 0.2
_TEACHERS_BATCH_DIVISOR = 12  # A batch is then a few seconds of work for each of its threads.

Context = TypeVar("Context")
Item = TypeVar("Item")


class Settings(NamedTuple):
    """The keywords of `load`. Old pickles and the core give them by position: add at the end."""

    selection: str = "dynamic"
    max_loss: float = DEFAULT_MAX_LOSS
    confidence: bool = False
    keep_heads: bool = False
    retag: bool = False
    entities: bool = False
    lines: str = "auto"
    abbreviations: tuple[str, ...] = ()
    lexicon: tuple[Entry, ...] = ()
    enhanced: bool = False
    refine: str | None = None


class Parser:
    """A model with its settings. It is immutable, pickles, and can be shared between threads.

    Get one from `load` or `train`; the constructor is private.
    """

    __module__ = "pydfs"

    def __init__(
        self,
        _archive: _core.Archive,
        *_settings: Any,
        _is_default: bool = False,
        _teacher_threads: int = 1,
    ) -> None:
        self._archive = _archive
        self._is_default = _is_default  # It came from `load` with no model named.
        self._settings = Settings(*_settings)
        self._teacher_threads = _teacher_threads
        self._refiner = _make_refiner(_archive, self._settings.refine, _teacher_threads)
        self._engine = _core.Engine(_archive, *self._settings._replace(refine=self._refiner))
        self._language_check = LanguageCheck(_archive.language.decode(errors="replace"))

    def _with(self, **changes: Any) -> "Parser":
        """Return a parser with the same model and other settings."""
        settings = self._settings._replace(**changes)
        return Parser(
            self._archive,
            *settings,
            _is_default=self._is_default,
            _teacher_threads=self._teacher_threads,
        )

    def _with_teacher_threads(self, threads: int) -> "Parser":
        """Return a parser whose teacher, if it has one, uses that many threads for each call."""
        if self._refiner is None or threads == self._teacher_threads:
            return self
        parser = Parser(self._archive, *self._settings, _teacher_threads=threads)
        parser._is_default, parser._language_check = self._is_default, self._language_check
        return parser

    def _map_batches(
        self,
        work: Callable[["Parser", list[Item]], Iterable[Any]],
        items: Iterable[Item],
        size: Callable[[Item], int],
        threads: int,
    ) -> Iterator[Any]:
        """A teacher gets all the threads, since it takes nearly all the time."""
        work_on_batch = functools.partial(work, self._with_teacher_threads(threads))
        if self._refiner is None:
            return map_batches(work_on_batch, items, size, threads)
        scale = max(_TEACHERS_BATCH_DIVISOR // threads, 1)
        return map_batches(work_on_batch, items, lambda item: scale * size(item), 1)

    def _with_lexicon(self, lexicon: Lexicon | None, encoding: str | None = None) -> "Parser":
        """Return a parser that uses these lemmas, or this parser if there are none."""
        if lexicon is None or lexicon == ():
            return self
        return self._with(lexicon=read_user_lexicon(lexicon, self._coarse_tags, encoding))

    @property
    def _coarse_tags(self) -> frozenset[str]:
        """The model's UPOS tags, or its XPOS tags if it has no others."""
        return self._text_tagsets.upos or self._text_tagsets.xpos or frozenset()

    @functools.cached_property
    def _text_tagsets(self) -> Tagsets:
        """The values that its analysis of raw text can have."""
        tagsets = read_tagsets(self._archive)
        if self._settings.enhanced:
            tagsets = tagsets._replace(deps=None, enhanced=True)
        return tagsets if self._settings.entities else tagsets._replace(ner=frozenset())

    @functools.cached_property
    def _sentence_tagsets(self) -> Tagsets:
        """The values that its analysis of a sentence can have, which keeps some given columns."""
        tagsets = self._text_tagsets._replace(deps=None)
        if self._settings.keep_heads:
            tagsets = tagsets._replace(deprel=None)
        # Even retagging keeps a column that the model does not predict.
        kept: dict[str, Any] = {
            column: None
            for column in ("upos", "xpos", "feats")
            if not (self._settings.retag and getattr(tagsets, column))
        }
        return tagsets._replace(**kept)

    def _check_language(self, texts: Iterable[str]) -> None:
        if self._language_check.is_open:
            sample = "\n".join(text[:SAMPLE] for text in itertools.islice(texts, 50))
            self._language_check.look(sample, warn, 'pydfs.load("{}")')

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

        def pause() -> None:  # Without it, Ctrl-C would wait for each thread's long text.
            if abandoned.is_set():
                raise GeneratorExit

        def work(parser: Parser, batch: list[Any]) -> Iterable[Any]:
            if not as_tuples:
                return parser._parse_texts(batch, pause)
            documents = parser._parse_texts([text for text, _ in batch], pause)
            return zip(documents, (context for _, context in batch), strict=True)

        size: Callable[[Any], int] = _pair_size if as_tuples else _text_size
        try:
            yield from self._map_batches(work, items, size, threads)
        finally:
            abandoned.set()

    def _parse_texts(
        self, texts: list[str], pause: Callable[[], None] | None = None
    ) -> list[Document]:
        self._check_language(texts)
        documents = []
        for text, columns in zip(texts, self._engine.parse_texts(texts, pause), strict=True):
            if isinstance(text, Text):
                columns.set_record(text._record())
            documents.append(Document(text, columns, self._text_tagsets))
        return documents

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
        has_columns = any(column is not None for column in (upos, xpos, feats, lemmas))
        if isinstance(words, Sentence):
            if has_columns:
                raise TypeError("a Sentence has its own tags; pass a list of words to give others")
            return self._parse_sentences([words], self._sentence_tagsets)[0]
        forms = words if isinstance(words, str) else list(words)
        given = sentence_from_columns(words=forms, lemmas=lemmas, upos=upos, xpos=xpos, feats=feats)
        tagsets = self._sentence_tagsets if has_columns else self._text_tagsets
        return self._parse_sentences([given], tagsets)[0]

    def parse_all(
        self, sentences: Iterable[Sentence], *, threads: int | None = None
    ) -> Iterator[Sentence]:
        """Parse lazily and in order, on all cores unless ``threads`` says otherwise."""
        return self._map_batches(
            Parser._parse_batch, sentences, _sentence_size, thread_count(threads)
        )

    def _parse_batch(self, batch: list[Sentence]) -> Iterable[Sentence]:
        try:
            return self._parse_sentences(batch, self._sentence_tagsets)
        except InputError:
            return map(self.parse, batch)  # The sentences before the bad one are still yielded.

    def _parse_sentences(self, batch: list[Sentence], tagsets: Tagsets) -> list[Sentence]:
        self._check_language(" ".join(word.form for word in sentence) for sentence in batch)
        parsed = self._engine.parse_sentences([(s._columns, s._index, s._source) for s in batch])
        return [
            sentence_at(new, 0, old._source, tagsets)
            for new, old in zip(parsed, batch, strict=True)
        ]

    def save(self, path: StrPath) -> None:
        """Write the model, atomically. The settings given to `load` are not part of it."""
        with open_atomically(path) as file:
            file.write(self._archive.to_bytes())

    def info(self) -> dict[str, Any]:
        """What ``pydfs info --json`` prints: the model's id, architecture, data and calibration."""
        from pydfs._models.info import describe

        return describe(self._archive)

    @functools.cached_property
    def _model_bytes(self) -> bytes:
        """Cached, because a process pool pickles the parser again for each task."""
        return self._archive.to_bytes()

    def __getstate__(self) -> dict[str, Any]:
        settings = self._settings._asdict()
        if self._is_default:
            return {"settings": settings, "model_ids": {"en": model_id(self._archive)}}
        return {"settings": settings, "model": self._model_bytes}

    def __setstate__(self, state: dict[str, Any]) -> None:
        settings = Settings(**state["settings"])
        if "model" in state:
            Parser.__init__(self, _core.Archive.from_bytes(state["model"]), *settings)
            return
        Parser.__init__(self, load_shipped("en"), *settings, _is_default=True)
        stored, current = state["model_ids"]["en"], model_id(self._archive)
        if stored != current:
            warn(f"this pickle was written with the model {stored}, but now uses {current}")

    def __repr__(self) -> str:
        return "<Parser selection={!r} max_loss={}>".format(*self._settings)


def _make_refiner(model: _core.Archive, refine: str | None, threads: int) -> Any:
    if refine is None:
        return None
    if refine not in REFINEMENTS:
        raise ValueError(f"refine is {refine!r}; choose 'doubtful', 'all' or None")
    from pydfs._parse.refining import Refiner  # It imports NumPy, which parsing does not need.

    return Refiner(model, refine == "doubtful", threads)


def warn(message: str) -> None:
    import logging  # It is slow to import, and seldom needed.

    logging.getLogger("pydfs").warning("pydfs: %s", message)


def load_shipped(code: str) -> _core.Archive:
    return _core.Archive.load(os.fsencode(shipped_path(code)))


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
    """Check the text, and estimate the length of its CoNLL-U."""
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
    lexicon: Lexicon | None = None,
    enhanced: bool = False,
    refine: str | None = None,
) -> Parser:
    """Open a model file, or a shipped model by its code, such as "sv". The default is English.

    Args:
        selection: the feature selection strategy: dynamic, winners, vine or none.
        max_loss: the points of UAS to give up for speed, against ``selection="none"``.
        confidence: give each word the probability that its head is right.
        keep_heads: keep the heads that the input has, and complete the tree around them.
        retag: replace the lemmas and tags that the input has.
        entities: recognize named entities, for `Sentence.entities`. Not every model can.
        lines: what a line break in raw text means. It may end a sentence (auto), is a space
            (wrap), always ends a sentence (end), or each line is one sentence (sentence).
        abbreviations: extra abbreviations, as a list or as a file with one per line.
        lexicon: your own lemmas, which replace the model's. It is a file whose lines have a form,
            its lemma and its UPOS separated by tabs, or a list of such files or triples.
        enhanced: fill `Word.deps` with the enhanced dependency graph.
        refine: let the teacher, a far slower transformer, take part in analysing the sentences in
            doubt ("doubtful") or every sentence ("all"). It needs the ``neural`` extra.
    """
    file = find_model(path)
    listed = read_abbreviations(abbreviations)
    settings = Settings(
        selection,
        max_loss,
        confidence,
        keep_heads,
        retag,
        entities,
        lines,
        listed,
        enhanced=enhanced,
        refine=refine,
    )
    try:
        parser = Parser(_core.Archive.load(os.fsencode(file)), *settings, _is_default=path is None)
    except ModelError as error:
        raise ModelError(f"{source_name(file)}: {error}") from None
    return parser._with_lexicon(lexicon)
