"""The `Parser` class, and `load`."""

import collections
import functools
import itertools
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, TypeVar, overload

from pydfs import _core
from pydfs._base.document import Document
from pydfs._base.errors import InputError, ModelError
from pydfs._base.sentence import Sentence, find_surrogate, sentence_at, sentence_from_columns
from pydfs._base.tagsets import Tagsets
from pydfs._base.threads import map_batches, thread_count
from pydfs._io.abbreviations import read_abbreviations
from pydfs._io.input import StrPath, source_name
from pydfs._io.lexicon import Lexicon, read_user_lexicon
from pydfs._io.records import Text
from pydfs._models.identity import model_id, shipped_id
from pydfs._models.registry import find_model, is_auto, load_shipped, shipped_path
from pydfs._parse import language_choice as choice
from pydfs._parse.sentence_languages import with_languages
from pydfs._parse.settings import DEFAULT_MAX_LOSS, REFINEMENTS, Settings
from pydfs._parse.tagsets import ANY_SHIPPED, read_tagsets, shipped_tagsets

_TEACHERS_BATCH_DIVISOR = 12  # A batch is then a few seconds of work for each of its threads.

Context = TypeVar("Context")
Item = TypeVar("Item")


class Parser:
    """A model, or one for each language, with its settings.

    It is immutable, pickles, and can be shared between threads. Get one from `load` or `train`;
    the constructor is private.
    """

    __module__ = "pydfs"

    def __init__(
        self, _model: _core.Archive | None, *_settings: Any, _teacher_threads: int = 1
    ) -> None:
        self._model = _model  # With none, each text goes to the shipped model of its language.
        self._settings = settings = Settings(*_settings)
        self._teacher_threads = _teacher_threads
        self._by_language: dict[str, Parser] = {}
        self._codes = choice.default_codes() if _model is None else []
        make_refiner = _refiner_maker(settings.refine, _teacher_threads)
        if _model is None:
            files = [(code, os.fsencode(shipped_path(code))) for code in self._codes]
            self._engine = _core.Engine(choice.identifier(), files, settings, make_refiner)
            if make_refiner:  # A missing extra or encoder is then reported before any work.
                make_refiner(self._archive)
        elif settings.language_field is not None:
            raise ValueError("language_field chooses among the shipped models; name no model")
        else:
            self._engine = _core.Engine(_model, settings, make_refiner)
        language = "" if _model is None else _model.language.decode(errors="replace")
        self._language_check = choice.LanguageCheck(language)

    @functools.cached_property
    def _archive(self) -> _core.Archive:
        """Its model or, if it has one for each language, the English one."""
        return self._engine.model(choice.FALLBACK).archive if self._model is None else self._model

    def _with(self, **changes: Any) -> "Parser":
        """Return a parser with the same models and other settings."""
        settings = self._settings._replace(**changes)
        return Parser(self._model, *settings, _teacher_threads=self._teacher_threads)

    def _with_teacher_threads(self, threads: int) -> "Parser":
        """Return a parser whose teacher, if it has one, uses that many threads for each call."""
        if self._settings.refine is None or threads == self._teacher_threads:
            return self
        parser = Parser(self._model, *self._settings, _teacher_threads=threads)
        parser._language_check = self._language_check
        return parser

    def _for_input(self, text: str, kind: str, source: str, advice: str) -> "Parser":
        """Return a parser with one model for a whole input, of which ``text`` is a sample."""
        if self._model is not None:
            return self
        found = choice.identify(text, self._codes, kind)
        if found.code not in self._codes:
            raise choice.refusal(source, found, advice)
        if found.code not in self._by_language:
            parser = Parser(load_shipped(found.code), *self._settings._replace(language_field=None))
            parser._language_check = choice.LanguageCheck("")
            self._by_language[found.code] = parser
        return self._by_language[found.code]

    def _model_ids(self, used: Iterable[str] | None = None) -> list[str]:
        """The ids of its models, or of those for the languages that were ``used``."""
        if self._model is not None:
            return [model_id(self._model)]
        return [shipped_id(code) for code in self._codes if used is None or code in used]

    def _map_batches(
        self,
        work: Callable[["Parser", list[Item]], Iterable[Any]],
        items: Iterable[Item],
        size: Callable[[Item], int],
        threads: int,
    ) -> Iterator[Any]:
        """A teacher gets all the threads, since it takes nearly all the time."""
        work_on_batch = functools.partial(work, self._with_teacher_threads(threads))
        if self._settings.refine is None:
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
        tagsets = shipped_tagsets(choice.FALLBACK) if self._model is None else self._text_tagsets
        return tagsets.upos or tagsets.xpos or frozenset()

    @functools.cached_property
    def _text_tagsets(self) -> Tagsets:
        """The values that its analysis of raw text can have."""
        tagsets = ANY_SHIPPED if self._model is None else read_tagsets(self._model)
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
            sample = "\n".join(text[: choice.SAMPLE] for text in itertools.islice(texts, 50))
            self._language_check.look(sample, warn, choice.KEYWORD)

    def _refuse_foreign(self, text: str, source: str, words: Mapping[str, int]) -> None:
        if choice.is_refused(words.get(_core.UNDETERMINED, 0), sum(words.values())):
            raise choice.refusal(source, choice.identify(text), choice.KEYWORD)

    def __call__(self, text: str) -> Document:
        """Split raw text into sentences and words, tag them and parse them."""
        _text_size(text)
        self._check_language([text])
        if isinstance(text, Text):  # It is a record, which has one language.
            (columns,) = self._engine.parse_texts([text], self._stated_languages([text]), None)
        else:
            columns = self._engine.parse_text(text)
        document = self._document(text, columns)
        if self._model is None:
            words = _core.words_by_language([columns])
            self._refuse_foreign(text, "<text>", words)
            if _core.UNDETERMINED in words:
                report_unparsed(sum(s.lang == _core.UNDETERMINED for s in document), "sentence")
        return document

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
        unparsed: collections.deque[int] = collections.deque()  # in each batch

        def pause() -> None:  # Without it, Ctrl-C would wait for each thread's long text.
            if abandoned.is_set():
                raise GeneratorExit

        def work(parser: Parser, batch: list[Any]) -> Iterable[Any]:
            texts = [text for text, _ in batch] if as_tuples else batch
            documents = parser._parse_texts(texts, pause)
            if count := parser._count_unparsed([one._columns for one in documents]):
                unparsed.append(count)
            if not as_tuples:
                return documents
            return zip(documents, (context for _, context in batch), strict=True)

        size: Callable[[Any], int] = _pair_size if as_tuples else _text_size
        try:
            yield from self._map_batches(work, items, size, threads)
        finally:
            abandoned.set()
        report_unparsed(sum(unparsed), "text")

    def _parse_texts(self, texts: list[str], pause: Callable[[], None]) -> list[Document]:
        self._check_language(texts)
        parsed = self._engine.parse_texts(texts, self._stated_languages(texts), pause)
        return list(map(self._document, texts, parsed))

    def _stated_languages(self, texts: Sequence[str]) -> list[str]:
        if (field := self._settings.language_field) is None:
            return []
        return [str(text.meta.get(field) or "") if isinstance(text, Text) else "" for text in texts]

    def _document(self, text: str, columns: _core.Columns) -> Document:
        if isinstance(text, Text):
            columns.set_record(text._record())
        return Document(text, columns, self._text_tagsets)

    def _count_unparsed(self, parsed: list[_core.Columns]) -> int:
        """Count the records that no model fitted."""
        languages = _core.words_by_language(parsed) if self._model is None else {}
        if _core.UNDETERMINED not in languages:
            return 0
        return sum(len(one) > 0 and one.language(0) == _core.UNDETERMINED for one in parsed)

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
            return self._parse_alone(words, self._sentence_tagsets)
        forms = words if isinstance(words, str) else list(words)
        given = sentence_from_columns(words=forms, lemmas=lemmas, upos=upos, xpos=xpos, feats=feats)
        tagsets = self._sentence_tagsets if has_columns else self._text_tagsets
        return self._parse_alone(given, tagsets)

    def _parse_alone(self, sentence: Sentence, tagsets: Tagsets) -> Sentence:
        if self._model is not None:
            return self._parse_sentences([(sentence, "")], tagsets)[0]
        place = [(sentence._columns, sentence._index)]
        (language,) = self._engine.choose_languages(place, self._engine.start_file(""))
        if language == _core.UNDETERMINED:
            text = " ".join(word.form for word in sentence)
            self._refuse_foreign(text, sentence._source, {language: len(sentence)})
        return self._parse_sentences([(sentence, language)], tagsets)[0]

    def parse_all(
        self, sentences: Iterable[Sentence], *, threads: int | None = None
    ) -> Iterator[Sentence]:
        """Parse lazily and in order, on all cores unless ``threads`` says otherwise."""
        checked = map(_checked_sentence, sentences)
        items = (
            with_languages(self._engine, checked, lambda n: report_unparsed(n, "sentence"))
            if self._model is None
            else zip(checked, itertools.repeat(""))
        )
        return self._map_batches(Parser._parse_batch, items, _sentence_size, thread_count(threads))

    def _parse_batch(self, batch: list[tuple[Sentence, str]]) -> Iterable[Sentence]:
        tagsets = self._sentence_tagsets
        try:
            return self._parse_sentences(batch, tagsets)
        except InputError:  # The sentences before the bad one are still yielded.
            return (self._parse_sentences([one], tagsets)[0] for one in batch)

    def _parse_sentences(
        self, batch: list[tuple[Sentence, str]], tagsets: Tagsets
    ) -> list[Sentence]:
        """Each sentence comes with its language, unless there is one model."""
        self._check_language(" ".join(word.form for word in sentence) for sentence, _ in batch)
        places = [(one._columns, one._index, one._source) for one, _ in batch]
        parsed = self._engine.parse_sentences(places, [language for _, language in batch])
        return [
            sentence_at(new, 0, old._source, tagsets)
            for new, (old, _) in zip(parsed, batch, strict=True)
        ]

    def save(self, path: StrPath) -> None:
        """Write the model, atomically. The settings given to `load` are not part of it.

        A parser that chooses the language writes the English model.
        """
        from pydfs._io.output import open_atomically  # Parsing starts sooner without it.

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
        if self._model is None:
            return {"settings": settings, "model_ids": self._model_ids()}
        return {"settings": settings, "model": self._model_bytes}

    def __setstate__(self, state: dict[str, Any]) -> None:
        model = _core.Archive.from_bytes(state["model"]) if "model" in state else None
        Parser.__init__(self, model, *Settings(**state["settings"]))
        if model is None and (changed := {*state["model_ids"]} ^ {*self._model_ids()}):
            stored = ", ".join(sorted(changed.intersection(state["model_ids"]))) or "fewer"
            current = ", ".join(sorted(changed.difference(state["model_ids"]))) or "fewer"
            warn(f"this pickle was written with the models {stored}, but now uses {current}")

    def __repr__(self) -> str:
        return "<Parser selection={!r} max_loss={}>".format(*self._settings)


def _refiner_maker(refine: str | None, threads: int) -> Callable[[_core.Archive], object] | None:
    if refine is None:
        return None
    if refine not in REFINEMENTS:
        raise ValueError(f"refine is {refine!r}; choose 'doubtful', 'all' or None")
    from pydfs._parse.refining import Refiner  # It imports NumPy, which parsing does not need.

    return lambda model: Refiner(model, refine == "doubtful", threads)


def report_unparsed(count: int, unit: str) -> None:
    if count:
        warn(choice.unparsed_note(count, unit))


def warn(message: str) -> None:
    import logging  # It is slow to import, and seldom needed.

    logging.getLogger("pydfs").warning("pydfs: %s", message)


def _pair_size(pair: tuple[str, object]) -> int:
    if isinstance(pair, str) or not isinstance(pair, Sequence) or len(pair) != 2:
        raise TypeError(
            f"with as_tuples, pipe takes pairs of a text and a context, not {pair!r:.60}"
        )
    return _text_size(pair[0])


def _checked_sentence(sentence: Sentence) -> Sentence:
    if not isinstance(sentence, Sentence):
        raise TypeError(f"parse_all takes Sentences, not {type(sentence).__name__}")
    return sentence


def _sentence_size(item: tuple[Sentence, str]) -> int:
    return 50 * len(item[0]) + 100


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
    language_field: str | None = None,
) -> Parser:
    """Open a model file, or a shipped model by its code, such as "sv".

    With no model, or with "auto", each text goes to the shipped model of its language.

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
        language_field: the metadata field that states the language of a record from `read`.
    """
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
        language_field=language_field,
    )
    if path is None or is_auto(path):
        return Parser(None, *settings)._with_lexicon(lexicon)
    file = find_model(path)
    try:
        parser = Parser(_core.Archive.load(os.fsencode(file)), *settings)
    except ModelError as error:
        raise ModelError(f"{source_name(file)}: {error}") from None
    return parser._with_lexicon(lexicon)
