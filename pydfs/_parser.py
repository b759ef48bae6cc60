"""The parser that users hold."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from pydfs import _core
from pydfs._errors import InputError, ModelError
from pydfs._input import StrPath
from pydfs._output import open_atomically
from pydfs._sentence import Sentence, sentence_from_columns
from pydfs._threads import map_in_order, thread_count

SELECTIONS = ("dynamic", "winners", "vine", "none")
DEFAULT_MAX_LOSS = 0.2
DEFAULT_MODEL = Path(__file__).parent / "models" / "english.pydfs"

_BATCH_CHARACTERS = 1 << 16


class Parser:
    """A model with its settings. It is immutable, pickles, and can be shared between threads.

    Get one from `load` or `train`; the constructor is private.
    """

    def __init__(
        self,
        _model: _core.Model,
        _selection: str = "dynamic",
        _max_loss: float = DEFAULT_MAX_LOSS,
        _confidence: bool = False,
        _keep_heads: bool = False,
    ) -> None:
        self._model = _model
        self._settings = (_selection, _max_loss, _confidence, _keep_heads)
        self._engine = _core.Engine(_model, *self._settings)

    def parse(
        self,
        words: Sequence[str] | Sentence,
        *,
        upos: Sequence[str | None] | None = None,
        xpos: Sequence[str | None] | None = None,
        feats: Sequence[str | None] | None = None,
        lemmas: Sequence[str | None] | None = None,
    ) -> Sentence:
        """Parse one sentence: a list of words with their tags, or a `Sentence`."""
        if not isinstance(words, Sentence):
            forms = words if isinstance(words, str) else list(words)
            words = sentence_from_columns(
                words=forms, lemmas=lemmas, upos=upos, xpos=xpos, feats=feats
            )
        elif any(column is not None for column in (upos, xpos, feats, lemmas)):
            raise TypeError("a Sentence brings its own tags; pass a list of words to give others")
        place = (words._source, words._line)
        return Sentence(self._engine.parse(words._text, *place), *place)

    def parse_all(
        self, sentences: Iterable[Sentence], *, threads: int | None = None
    ) -> Iterator[Sentence]:
        """Parse lazily and in order, on all cores unless ``threads`` says otherwise."""
        batches = map_in_order(self._parse_batch, _batches(sentences), thread_count(threads))
        return (sentence for batch in batches for sentence in batch)

    def _parse_batch(self, batch: list[Sentence]) -> Iterable[Sentence]:
        try:
            text = self._engine.parse("".join(sentence._text for sentence in batch), "", 1)
        except InputError:
            return map(self.parse, batch)  # One by one, the error comes with its own place.
        parsed = zip(text.split("\n\n"), batch, strict=False)
        return [Sentence(rows + "\n\n", old._source, old._line) for rows, old in parsed]

    def save(self, path: StrPath) -> None:
        """Write the model, atomically. The settings given to `load` are not part of it."""
        with open_atomically(path) as file:
            file.write(self._model.to_bytes())

    def info(self) -> dict[str, Any]:
        """What ``pydfs info --json`` prints: the model's make-up, data and calibration."""
        from pydfs._info import describe

        return describe(self._model)

    def __reduce__(self) -> tuple[Any, ...]:
        # The model travels along, since its file may not exist where the pickle is opened.
        return _unpickle, (self._model.to_bytes(), *self._settings)

    def __repr__(self) -> str:
        return "<Parser selection={!r} max_loss={}>".format(*self._settings)


def _unpickle(model: bytes, *settings: Any) -> Parser:
    return Parser(_core.Model.from_bytes(model), *settings)


def _batches(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    batch: list[Sentence] = []
    size = 0
    try:
        for sentence in sentences:
            if not isinstance(sentence, Sentence):
                raise TypeError(f"parse_all takes Sentences, not {type(sentence).__name__}")
            batch.append(sentence)
            size += len(sentence._text)
            if size >= _BATCH_CHARACTERS:
                yield batch
                batch, size = [], 0
    except Exception:
        yield batch  # What was read before the fault is still parsed.
        raise
    yield batch


def read_card(model: _core.Model) -> dict[str, Any]:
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
) -> Parser:
    """Open a model; by default, the English one that comes with the package.

    Args:
        selection: how features are chosen: dynamic, winners, vine or none.
        max_loss: the points of UAS to give up for speed, against ``selection="none"``.
        confidence: give each word the probability that its head is right.
        keep_heads: keep the heads that the input has, and complete the tree around them.
    """
    model = _core.Model.load(os.fsencode(DEFAULT_MODEL if path is None else path))
    return Parser(model, selection, max_loss, confidence, keep_heads)
