"""The ``pydfs`` component for spaCy."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from pydfs import _core
from pydfs._base.errors import InputError, ModelError
from pydfs._base.spacy_doc import (
    AlignedSentence,
    add_enhanced_arcs,
    add_entities,
    annotate,
    supply_noun_chunks,
)
from pydfs._integrations.spacy_tokens import align, merge_characters, split_sentences
from pydfs._io.lexicon import Lexicon
from pydfs._models.registry import AUTO, shipped_codes, shipped_path
from pydfs._parse.parser import Parser, load, report_unparsed
from pydfs._parse.settings import DEFAULT_MAX_LOSS, Settings

_MODEL_FILE, _LEXICON_FILE = "model.pydfs", "lexicon.json"
# If the component has a lexicon, its bytes start with this line and a line of JSON.
_LEXICON_HEADER = b"pydfs lexicon\n"
# These are spaCy's codes for a pipeline in no particular language.
_NO_LANGUAGE = (None, "xx", "mul")


@Language.factory(
    "pydfs",
    default_config={
        "model": None,
        "selection": "dynamic",
        "max_loss": DEFAULT_MAX_LOSS,
        "entities": False,
        "lexicon": None,
        "enhanced": False,
        "refine": None,
    },
    assigns=[
        f"token.{name}" for name in ("lemma", "pos", "tag", "morph", "head", "dep", "is_sent_start")
    ],
)
class Component:
    """Tags and parses spaCy's own tokens, within the sentences that are set or that pydfs finds."""

    __module__ = "pydfs.spacy"
    _lexicon: Lexicon | None = None  # An unpickled component's entries are in its settings.

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: str | None,
        selection: str,
        max_loss: float,
        entities: bool,
        lexicon: str | list[str] | None,
        enhanced: bool,
        refine: str | None,
    ) -> None:
        self._model, self._lexicon = model, lexicon
        self._language = AUTO if nlp.lang in _NO_LANGUAGE else nlp.lang
        self._settings = Settings(
            selection, max_loss, entities=entities, enhanced=enhanced, refine=refine
        )
        self._loaded: Parser | None = None
        supply_noun_chunks(nlp.vocab)

    @property
    def _parser(self) -> Parser:
        # The model is opened on first use, because a saved pipeline brings its own copy.
        if self._loaded is None:
            self._loaded = self._load(self._model or self._language_model(), self._lexicon)
        return self._loaded

    def _language_model(self) -> str | Path:
        if self._language == AUTO:
            return AUTO
        if self._language not in shipped_codes():
            raise ModelError(
                f"pydfs has no model for the pipeline's language, {self._language!r}; "
                'name one with config={"model": ...}'
            )
        return shipped_path(str(self._language))

    def _load(self, model: str | Path, lexicon: Lexicon | None) -> Parser:
        return load(model, **self._settings._asdict())._with_lexicon(lexicon)

    def _parser_for(self, doc: Doc) -> Parser:
        return self._parser._for_input(doc.text, "text", "<text>", 'config={{"model": "{}"}}')

    def __call__(self, doc: Doc) -> Doc:
        return self._annotate(doc, self._parser_for(doc))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 0) -> Iterator[Doc]:
        """Among others, a text in no shipped language is passed on as it is."""
        unparsed = 0
        for doc in docs:
            try:
                parser = self._parser_for(doc)
            except InputError:
                unparsed += 1
                yield doc
            else:
                yield self._annotate(doc, parser)
        report_unparsed(unparsed, "text")

    def _annotate(self, doc: Doc, parser: Parser) -> Doc:
        # The model's own tokenizer decides the words, since it was trained on such words.
        document = parser(doc.text)
        merge_characters(doc, document)
        token_words, split_off = align(doc, document)
        parsed = {tuple(word.form for word in sentence): sentence for sentence in document}
        sentences = []
        for tokens in split_sentences(doc, document, token_words):
            forms = tuple(form for token in tokens for form in token_words[token])
            sentence = parsed.get(forms) or parser.parse(forms)
            owners = [token for token in tokens for _ in token_words[token]]
            sentences.append(AlignedSentence(owners, sentence.words))
        annotate(doc, sentences, split_off)
        if self._settings.entities:
            add_entities(doc, sentences)
        if self._settings.enhanced:
            add_enhanced_arcs(doc, sentences)
        return doc

    def __getstate__(self) -> dict[str, Any]:
        return {"parser": self._parser}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._loaded = state["parser"]
        self._settings = state["parser"]._settings

    def _lexicon_json(self) -> bytes:
        return json.dumps(self._parser._settings.lexicon).encode()

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        # A component that chooses the language stores no model, as `pydfs.load()` pickles none.
        model = b"" if self._parser._model is None else self._parser._model_bytes
        if not self._parser._settings.lexicon:
            return model
        return _LEXICON_HEADER + self._lexicon_json() + b"\n" + model

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Component":
        lexicon: Lexicon | None = self._lexicon
        if data.startswith(_LEXICON_HEADER):
            _, entries, data = data.split(b"\n", 2)
            lexicon = json.loads(entries)
        parser = Parser(_core.Archive.from_bytes(data) if data else None, *self._settings)
        self._loaded = parser._with_lexicon(lexicon)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        if self._parser._model is None:
            Path(path, _MODEL_FILE).unlink(missing_ok=True)
        else:
            self._parser.save(Path(path, _MODEL_FILE))
        Path(path, _LEXICON_FILE).write_bytes(self._lexicon_json())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Component":
        saved = Path(path, _LEXICON_FILE)  # Pipelines that earlier releases saved have none.
        entries = json.loads(saved.read_bytes()) if saved.exists() else None
        model = Path(path, _MODEL_FILE)
        chooses = (self._model or self._language) == AUTO and not model.exists()
        self._loaded = self._load(AUTO if chooses else model, entries or self._lexicon)
        return self
