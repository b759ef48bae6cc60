"""The parser that users hold."""

import itertools
import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pydfs import _core
from pydfs._document import Document
from pydfs._errors import InputError, ModelError
from pydfs._io.input import StrPath, source_name
from pydfs._io.output import open_atomically
from pydfs._language_check import SAMPLE, LanguageCheck, running_text
from pydfs._languages import find_model, shipped_path
from pydfs._sentence import Sentence, sentence_from_columns
from pydfs._threads import map_batches, thread_count

SELECTIONS = ("dynamic", "winners", "vine", "none")
DEFAULT_MAX_LOSS = 0.2
DEFAULT_MODEL = shipped_path("en")

_SURROGATE = re.compile("[\ud800-\udfff]")


class Parser:
    """A model with its settings. It is immutable, pickles, and can be shared between threads.

    Get one from `load` or `train`; the constructor is private.
    """

    def __init__(
        self,
        _archive: _core.Archive,
        _selection: str = "dynamic",
        _max_loss: float = DEFAULT_MAX_LOSS,
        _confidence: bool = False,
        _keep_heads: bool = False,
        _retag: bool = False,
    ) -> None:
        self._archive = _archive
        self._settings = (_selection, _max_loss, _confidence, _keep_heads, _retag)
        self._engine = _core.Engine(_archive, *self._settings)
        self._language_check = LanguageCheck(_archive.language.decode(errors="replace"))

    def _check_language(self, texts: Iterable[str], kind: str) -> None:
        if self._language_check.is_open:
            sample = "\n".join(text[: 20 * SAMPLE] for text in itertools.islice(texts, 50))
            words = running_text(sample.encode(errors="ignore"), kind)
            self._language_check.look(words, _warn, 'pydfs.load("{}")')

    def __call__(self, text: str) -> Document:
        """Split raw text into sentences and words, tag them and parse them."""
        _text_size(text)
        return self._parse_texts([text])[0]

    def pipe(self, texts: Iterable[str], *, threads: int | None = None) -> Iterator[Document]:
        """One `Document` for each text, lazily and in order."""
        if isinstance(texts, str):
            raise TypeError("pipe takes many texts; for one, call the parser itself")
        return map_batches(self._parse_texts, texts, _text_size, thread_count(threads))

    def _parse_texts(self, texts: list[str]) -> list[Document]:
        self._check_language(texts, "text")
        results = zip(texts, self._engine.parse_texts(texts, False), strict=True)
        return [Document(text, *result) for text, result in results]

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
        self._check_language([words._text], "conllu")
        return words._rewritten(self._engine.parse(words._text, words._source, words._line))

    def parse_all(
        self, sentences: Iterable[Sentence], *, threads: int | None = None
    ) -> Iterator[Sentence]:
        """Parse lazily and in order, on all cores unless ``threads`` says otherwise."""
        return map_batches(self._parse_batch, sentences, _sentence_size, thread_count(threads))

    def _parse_batch(self, batch: list[Sentence]) -> Iterable[Sentence]:
        self._check_language((sentence._text for sentence in batch), "conllu")
        try:
            text = self._engine.parse("".join(sentence._text for sentence in batch), "", 1)
        except InputError:
            return map(self.parse, batch)  # One by one, the error comes with its own place.
        parsed = zip(text.split("\n\n"), batch, strict=False)
        return [old._rewritten(rows + "\n\n") for rows, old in parsed]

    def save(self, path: StrPath) -> None:
        """Write the model, atomically. The settings given to `load` are not part of it."""
        with open_atomically(path) as file:
            file.write(self._archive.to_bytes())

    def info(self) -> dict[str, Any]:
        """What ``pydfs info --json`` prints: the model's make-up, data and calibration."""
        from pydfs._info import describe

        return describe(self._archive)

    def __reduce__(self) -> tuple[Any, ...]:
        # The model travels along, since its file may not exist where the pickle is opened.
        return _unpickle, (self._archive.to_bytes(), *self._settings)

    def __repr__(self) -> str:
        return "<Parser selection={!r} max_loss={}>".format(*self._settings)


def _warn(message: str) -> None:
    import logging  # It is slow to import, and seldom needed.

    logging.getLogger("pydfs").warning("pydfs: %s", message)


def _unpickle(model: bytes, *settings: Any) -> Parser:
    return Parser(_core.Archive.from_bytes(model), *settings)


def _sentence_size(sentence: Sentence) -> int:
    if not isinstance(sentence, Sentence):
        raise TypeError(f"parse_all takes Sentences, not {type(sentence).__name__}")
    return len(sentence._text)


def _text_size(text: str) -> int:
    """About the length of its CoNLL-U."""
    if not isinstance(text, str):
        raise TypeError(f"a text must be a string, not {type(text).__name__}")
    if not text.isascii() and (found := _SURROGATE.search(text)):
        raise InputError(f"the text has a lone surrogate at character {found.start()}")
    return 10 * len(text) + 100


def read_card(model: _core.Archive) -> dict[str, Any]:
    """What training recorded about the model."""
    try:
        card = json.loads(model.text("card"))
    except (ValueError, RecursionError):
        card = None
    if not isinstance(card, dict):
        raise ModelError("damaged model: its card cannot be read")
    return card


def load(
    path: StrPath | None = None,
    *,
    selection: str = "dynamic",
    max_loss: float = DEFAULT_MAX_LOSS,
    confidence: bool = False,
    keep_heads: bool = False,
    retag: bool = False,
) -> Parser:
    """Open a model file, or a shipped model by its code, such as "sv". The default is English.

    Args:
        selection: how features are chosen: dynamic, winners, vine or none.
        max_loss: the points of UAS to give up for speed, against ``selection="none"``.
        confidence: give each word the probability that its head is right.
        keep_heads: keep the heads that the input has, and complete the tree around them.
        retag: replace the lemmas and tags that the input has.
    """
    path = find_model(path)
    try:
        archive = _core.Archive.load(os.fsencode(path))
        return Parser(archive, selection, max_loss, confidence, keep_heads, retag)
    except ModelError as error:
        raise ModelError(f"{source_name(path)}: {error}") from None
