"""The private names that the pickles of earlier releases refer to.

This one module stands in for all their modules. Today's pickles use only public names.
"""

import importlib
import sys
from typing import Any

from pydfs import _core
from pydfs._models.identity import model_id
from pydfs._models.registry import load_shipped, shipped_codes
from pydfs._parse.parser import Parser, warn
from pydfs._parse.settings import Settings

_MODULES = (
    *("_arrays", "_catalogue", "_document", "_evaluation", "_parser", "_search", "_sentence"),
    *("_spacy", "_word", "_integrations.arrow", "_integrations.spacy_doc"),
)
sys.modules.update({f"pydfs.{name}": sys.modules[__name__] for name in _MODULES})


def __getattr__(name: str) -> Any:
    if name == "_noun_chunks":
        return importlib.import_module("pydfs.spacy").noun_chunks
    if name in sys.modules["pydfs"].__all__:
        return getattr(sys.modules["pydfs"], name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def _unpickle(model: bytes, *settings: Any) -> Parser:
    return Parser(_core.Archive.from_bytes(model), *settings)


def _unpickle_shipped(file_name: str, checksum: str | None, *settings: Any) -> Parser:
    code = file_name.removesuffix(".pydfs").replace("english", "en")
    parser = Parser(load_shipped(code), *settings)
    which = "the same as" if parser._archive.checksum() == checksum else "not"
    warn(
        f"this pickle holds no model, so it uses the shipped model {model_id(parser._archive)}"
        + (f", which is {which} the one that it was written with" if checksum else "")
    )
    return parser


class Component:
    """Turns into today's spaCy component. One that had not run yet was pickled with no model."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        source, parser = state["_source"] or "en", state["_loaded"]
        settings = Settings(*state["_settings"])._replace(entities=state.get("_entities", False))
        if parser is None and source in shipped_codes():
            parser = _unpickle_shipped(source, None, *settings)
        self.__class__ = importlib.import_module("pydfs.spacy").Component
        vars(self).update(_model=source, _settings=settings, _loaded=parser)
