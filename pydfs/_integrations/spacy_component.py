"""The ``pydfs`` component for spaCy."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from pydfs import _core
from pydfs._base.errors import ModelError
from pydfs._base.spacy_doc import AlignedSentence, add_entities, annotate, supply_noun_chunks
from pydfs._integrations.spacy_tokens import align, merge_characters, split_sentences
from pydfs._models.registry import shipped_codes, shipped_path
from pydfs._parse.parser import DEFAULT_MAX_LOSS, Parser, Settings, load

_MODEL_FILE = "model.pydfs"
# These are spaCy's codes for a pipeline in no particular language.
_NO_LANGUAGE = (None, "xx", "mul")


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

    __module__ = "pydfs.spacy"

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: str | None,
        selection: str,
        max_loss: float,
        entities: bool,
    ) -> None:
        self._model = model
        self._language = "en" if nlp.lang in _NO_LANGUAGE else nlp.lang
        self._settings = Settings(selection, max_loss, entities=entities)
        self._loaded: Parser | None = None
        supply_noun_chunks(nlp.vocab)

    @property
    def _parser(self) -> Parser:
        # The model is opened on first use, because a saved pipeline brings its own copy.
        if self._loaded is None:
            self._loaded = self._load(self._model or self._language_model())
        return self._loaded

    def _language_model(self) -> Path:
        if self._language not in shipped_codes():
            raise ModelError(
                f"pydfs has no model for the pipeline's language, {self._language!r}; "
                'name one with config={"model": ...}'
            )
        return shipped_path(str(self._language))

    def _load(self, model: str | Path) -> Parser:
        return load(model, **self._settings._asdict())

    def __call__(self, doc: Doc) -> Doc:
        # The model's own tokenizer decides the words, since it was trained on such words.
        document = self._parser(doc.text)
        merge_characters(doc, document)
        token_words, split_off = align(doc, document)
        parsed = {tuple(word.form for word in sentence): sentence for sentence in document}
        sentences = []
        for tokens in split_sentences(doc, document, token_words):
            forms = tuple(form for token in tokens for form in token_words[token])
            sentence = parsed.get(forms) or self._parser.parse(forms)
            owners = [token for token in tokens for _ in token_words[token]]
            sentences.append(AlignedSentence(owners, sentence.words))
        annotate(doc, sentences, split_off)
        if self._settings.entities:
            add_entities(doc, sentences)
        return doc

    def __getstate__(self) -> dict[str, Any]:
        return {"parser": self._parser}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._loaded = state["parser"]
        self._settings = state["parser"]._settings

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self._parser._archive.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Component":
        self._loaded = Parser(_core.Archive.from_bytes(data), *self._settings)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        self._parser.save(Path(path, _MODEL_FILE))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Component":
        self._loaded = self._load(Path(path, _MODEL_FILE))
        return self
