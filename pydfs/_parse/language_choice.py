"""Identify the language of a whole input, and word what is said when no model fits it.

The core chooses for each record, paragraph and sentence; see docs/languages.md.
"""

import collections
import functools
import os
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pydfs import _core
from pydfs._base.errors import InputError, ModelError
from pydfs._models.registry import IDENTIFIER, language_name, shipped_codes

FALLBACK = "en"  # for text that is too short to judge
FLAG, KEYWORD = "-m {}", 'pydfs.load("{}")'  # how each interface names a model
SAMPLE = 1500  # The check of a chosen model reads this many characters of each text.

# An input is refused if no more than this share and this number of its words got a tree.
_REFUSED_SHARE, _REFUSED_WORDS = 0.1, 1000
_MAX_SAMPLES = 20
_BENEFIT_OF_DOUBT = 1e9  # A chosen model's language counts as that of so many earlier words.
_CONLLU_FORM = re.compile(r"^\d+\t([^\t\n]*)", re.MULTILINE)
_CONLLU_LANGUAGE = re.compile(r"^# *lang *= *(?!und\b)(\S+)", re.MULTILINE)
_VERTICAL_FORM = re.compile(r"^[^<\t\r\n][^\t\r\n]*", re.MULTILINE)
_JSON_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\n")


class Identified(NamedTuple):
    code: str
    name: str | None  # None for a language that the identifier does not know


@functools.cache
def identifier() -> _core.LanguageIdentifier:
    try:
        return _core.LanguageIdentifier(os.fsencode(IDENTIFIER))
    except ModelError as error:
        raise ModelError(f"{IDENTIFIER}: {error}") from None


def default_codes() -> list[str]:
    """The shipped languages, with the fallback first."""
    return sorted(shipped_codes(), key=lambda code: code != FALLBACK)


def identify(text: str, codes: Sequence[str] = (), kind: str = "text") -> Identified:
    """``codes`` are the languages that have models, with the one for short text first."""
    stated = collections.Counter(_CONLLU_LANGUAGE.findall(text) if kind == "conllu" else ())
    if 2 * stated.total() > text.count("\n1\t"):
        return Identified(identifier().find(stated.most_common(1)[0][0]) or "und", None)
    chooser = _core.LanguageChooser(identifier(), codes or default_codes())
    return Identified(*chooser.identify(running_text(text, kind).encode(errors="replace")))


def running_text(text: str, kind: str) -> str:
    """Return the words of some text in this format."""
    if kind == "conllu":
        return " ".join(_CONLLU_FORM.findall(text))
    if kind in ("vertical", "vrt"):
        return " ".join(_VERTICAL_FORM.findall(text))
    if kind == "jsonl":
        return _JSON_ESCAPE.sub(lambda found: chr(int(found[1] or "20", 16)), text)
    return text


def is_refused(unparsed_words: int, words: int) -> bool:
    """Whether an input is plainly in no shipped language, rather than a mix."""
    parsed = words - unparsed_words
    return unparsed_words > 0 and parsed <= min(_REFUSED_SHARE * words, _REFUSED_WORDS)


def refusal(source: str, found: Identified, advice: str) -> InputError:
    is_named = found.name and found.code not in shipped_codes()
    language = f"looks like {found.name}, for which" if is_named else "is in a language for which"
    return InputError(
        f"{source}: the text {language} pydfs has no model; make one with `pydfs compile`, "
        f"or choose one with {advice.format('CODE')}"
    )


def unparsed_note(count: int, unit: str) -> str:
    texts = f"1 {unit} is" if count == 1 else f"{count:,} {unit}s are"
    return f"{texts} in no shipped language, and got tokens and the language und, but no tree"


class LanguageCheck:
    """Looks at the first few texts that a chosen model is given, and warns once at most."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._left = _MAX_SAMPLES if language else 0

    @property
    def is_open(self) -> bool:
        return self._left > 0

    def look(self, text: str, say: Callable[[str], object], advice: str) -> None:
        """``advice`` has {} where the code of the right model goes."""
        self._left -= 1
        if (own := identifier().find(self._language)) is None:
            return
        chooser = _core.LanguageChooser(identifier(), [own, *shipped_codes()])
        code, name = chooser.identify(text.encode(errors="replace"), _BENEFIT_OF_DOUBT)
        if code != own and self._left >= 0:
            self._left = 0
            model = f"the model is for {language_name(own)}"
            if code in shipped_codes():
                say(f"the text looks like {name}, but {model}; try {advice.format(code)}")
            else:
                say(f"the text seems to be in another language: {model}, and no shipped one fits")
