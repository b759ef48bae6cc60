"""A fast dependency parser with dynamic feature selection.

The names in ``__all__`` are the public interface; anything with a leading underscore may change.
"""

import importlib
import pkgutil
from typing import TYPE_CHECKING, Any

# Run from a clone, this source folder comes first and has no compiled core: add the installed one.
__path__ = pkgutil.extend_path(__path__, __name__)

from pydfs import _old_pickles  # noqa: F401 (Importing it registers the old module names.)
from pydfs._analysis.arrow import to_arrow
from pydfs._base.document import Document
from pydfs._base.errors import InputError, ModelError
from pydfs._base.sentence import Sentence
from pydfs._base.word import Span, Triple, Word
from pydfs._io.conllu import read_conllu
from pydfs._io.records import Text
from pydfs._parse.catalogue import languages
from pydfs._parse.parser import Parser, load

if TYPE_CHECKING:
    from pydfs import decode
    from pydfs._analysis.arrays import Arrays, to_arrays
    from pydfs._analysis.search import Match, search
    from pydfs._eval.scores import Scores, evaluate
    from pydfs._io.texts import read
    from pydfs.training import train

__version__ = "0.1.0"
__all__ = [
    "Arrays",
    "Document",
    "InputError",
    "Match",
    "ModelError",
    "Parser",
    "Scores",
    "Sentence",
    "Span",
    "Text",
    "Triple",
    "Word",
    "decode",
    "evaluate",
    "languages",
    "load",
    "read",
    "read_conllu",
    "search",
    "to_arrays",
    "to_arrow",
    "train",
]

# Pickles refer to a class or function by its module. Each public class sets that itself.
for _function in (languages, load, read_conllu, to_arrow):
    _function.__module__ = __name__

# These are imported on first use, which keeps NumPy and the training libraries out of start-up.
_HOMES = {
    "Arrays": "_analysis.arrays",
    "to_arrays": "_analysis.arrays",
    "Scores": "_eval.scores",
    "evaluate": "_eval.scores",
    "Match": "_analysis.search",
    "search": "_analysis.search",
    "read": "_io.texts",
    "train": "training",
}


def __getattr__(name: str) -> Any:
    if name in ("decode", "spacy", "spark"):
        return importlib.import_module(f"pydfs.{name}")
    if name in _HOMES:
        found = getattr(importlib.import_module(f"pydfs.{_HOMES[name]}"), name)
        found.__module__ = __name__
        return found
    raise AttributeError(f"module 'pydfs' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
