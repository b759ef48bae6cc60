"""The models that a server has loaded. A request can name no other."""

import functools
import itertools
from collections.abc import Sequence
from pathlib import Path

from pydfs._base.errors import InputError, ModelError
from pydfs._io.input import source_name
from pydfs._io.lexicon import Entry, read_lexicon
from pydfs._models.registry import AUTO, find_model, is_auto, language_name, shipped_path
from pydfs._parse import language_choice as choice
from pydfs._parse.parser import Parser, load


class Model:
    def __init__(
        self, given: str, lexicon: Sequence[Entry] = (), refine: str | None = None
    ) -> None:
        """``given`` is a language's code or a file, whose stem becomes the model's name."""
        path = Path(find_model(given))
        is_shipped = path == shipped_path(given)
        self.parser = load(path, lexicon=lexicon or None, refine=refine)
        self.name = given if is_shipped else source_name(path.stem)
        self.title = language_name(given) if is_shipped else self.name
        self.alias = self.title.split()[0].lower() if is_shipped else self.name
        info = self.parser.info()
        self.id: str = info["id"]
        self.credit: str | None = info.get("credit")
        self.language = choice.identifier().find(info["language"] or "")
        self.finds_entities = bool(info["entities"])

    @functools.cached_property
    def page_parser(self) -> Parser:
        """The page shows named entities whenever the model can find them."""
        return self.parser._with(entities=True) if self.finds_entities else self.parser

    @functools.cached_property
    def enhanced_parser(self) -> Parser:
        return self.parser._with(enhanced=True)


class Models:
    def __init__(
        self, given: Sequence[str], lexicon_files: Sequence[str] = (), refine: str | None = None
    ) -> None:
        """The first is the default. With none given, all that are shipped, English first."""
        lexicon = read_lexicon(lexicon_files, None)
        self.by_name: dict[str, Model] = {}
        self._are_chosen = not all(map(is_auto, given))
        names = (choice.default_codes() if is_auto(one) else [one] for one in given or [AUTO])
        for one in dict.fromkeys(itertools.chain.from_iterable(names)):
            model = Model(one, lexicon, refine)
            if self.by_name.setdefault(model.name, model) is not model:
                raise ModelError(
                    f"{source_name(one)}: another model is called {model.name} too; rename the file"
                )
        self.default = next(iter(self.by_name.values()))
        aliases = {model.alias: model for model in self.by_name.values()}
        self._known = {**aliases, **self.by_name}

    def choose(self, name: str, text: str, kind: str) -> Model:
        """Return the model of that name or, if there is no name, that of the text's language."""
        if name in self._known:
            return self._known[name]
        if name not in ("", AUTO):
            raise InputError(f"no model {name!r:.80}; this server has {', '.join(self.by_name)}")
        if self.default.language is None:
            return self.default
        models = [model for model in self.by_name.values() if model.language]
        codes = [*(str(model.language) for model in models), *choice.default_codes()]
        found = choice.identify(text, codes, kind)
        for model in models:
            if model.language == found.code:
                return model
        if self._are_chosen and not name:  # Whoever started the server has named its default.
            return self.default
        if found.code in choice.default_codes():
            raise InputError(
                f"the text is in a language ({language_name(found.code)}) that this server has no "
                "model for; choose a model to parse it anyway"
            )
        raise choice.refusal("data", found, "the field model={}")
