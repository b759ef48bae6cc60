"""The ``pydfs`` component for spaCy. Pickled pipelines name this module."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from pydfs import _core
from pydfs._base.sentence import sentence_from_columns
from pydfs._base.spacy_doc import add_entities, annotate, supply_noun_chunks
from pydfs._parse.parser import DEFAULT_MAX_LOSS, Parser, Settings, load

_MODEL_FILE = "model.pydfs"


@Language.factory(
    "pydfs",
    default_config={
        "model": None,
        "selection": "dynamic",
        "max_loss": DEFAULT_MAX_LOSS,
        "entities": False,
    },
    assigns=[
        f"token.{name}" for name in ("lemma", "pos", "tag", "morph", "head", "dep", "is_sent_start")
    ],
)
class Component:
    """Tags and parses spaCy's own tokens, within the sentences that are set or that pydfs finds."""

    _entities = False  # in a pickle of the first release

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: str | None,
        selection: str,
        max_loss: float,
        entities: bool,
    ) -> None:
        self._source = model
        self._settings = (selection, max_loss)
        self._entities = entities
        self._loaded: Parser | None = None
        supply_noun_chunks(nlp.vocab)

    @property
    def _parser(self) -> Parser:
        # Opened late: a saved pipeline brings its own copy, and the first path may be gone.
        if self._loaded is None:
            self._loaded = self._load(self._source)
        return self._loaded

    def _load(self, model: str | Path | None) -> Parser:
        selection, max_loss = self._settings
        return load(model, selection=selection, max_loss=max_loss, entities=self._entities)

    def __call__(self, doc: Doc) -> Doc:
        places = list(self._sentences(doc))
        forms = [" ".join(token.text.split()) for token in doc]
        given = [sentence_from_columns([forms[at] for at in tokens]) for tokens in places]
        parsed = (sentence.words for sentence in self._parser.parse_all(given, threads=1))
        sentences = list(zip(places, parsed, strict=True))
        annotate(doc, sentences)
        add_entities(doc, sentences)
        return doc

    def _sentences(self, doc: Doc) -> Iterator[list[int]]:
        """Each sentence's tokens, less those that are white space."""
        marks = [token.is_sent_start for token in doc]
        starts = {s[0].start_char for s in self._parser(doc.text)} if None in marks else set()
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
        settings = Settings(*self._settings, entities=self._entities)
        self._loaded = Parser(_core.Archive.from_bytes(data), *settings)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        self._parser.save(Path(path, _MODEL_FILE))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Component":
        self._loaded = self._load(Path(path, _MODEL_FILE))
        return self
