"""Notice text that is plainly not in the model's language, by the commonest words of each."""

import functools
import math
import re
import unicodedata
from collections.abc import Callable, Iterator

from pydfs._models.registry import MODELS, language_name, primary_subtag, shipped_codes

PROFILES = MODELS / "common-words.tsv"  # tools/make_language_profiles.py writes it.
SAMPLE = 1500  # This many characters of each text are read.

_MAX_SAMPLES = 20
_MIN_LEAD = 14.0  # This is about five common words that the model's language lacks.
_MIN_RATIO = 2.0
_MIN_DENSITY = 0.35  # Lists of names and figures score less than this for each word.
_CONLLU_FORM = re.compile(r"^\d+\t([^\t\n]*)", re.MULTILINE)
_JSON_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\n")


def units(text: str) -> Iterator[str]:
    """Yield words, but single characters in Thai, Chinese, Japanese and Korean."""
    for word in re.findall(r"[^\W\d_]+", unicodedata.normalize("NFC", text).lower()):
        if (last := max(word)) >= "\u3040" or "\u0e00" <= last < "\u0e80":
            yield from (letter for letter in word if not letter.isascii())
        elif len(word) > 1 or word in "aeioyàéå" or not word.isascii():  # This skips initials.
            yield word


@functools.cache
def _profiles() -> dict[str, dict[str, float]]:
    """By Zipf's law, a word's weight is how much likelier it is than one just off the list."""
    rows = [line.split("\t") for line in PROFILES.read_text("utf-8").splitlines()]
    size = max(map(len, rows))
    weights = [1 + math.log(size / (rank + 5)) for rank in range(size)]
    return {code: dict(zip(words, weights, strict=False)) for code, *words in rows}


def other_language(code: str, text: str) -> str | None:
    """Return the language of ``text``, if it is plainly not ``code``."""
    profiles = _profiles()
    if code not in profiles:
        return None
    words = list(units(text[:SAMPLE]))
    # A word counts once, so that no name or refrain decides alone.
    distinct = set(words)
    scores = {
        language: sum(weights[word] for word in distinct.intersection(weights))
        for language, weights in profiles.items()
    }
    best = max(scores, key=scores.__getitem__)
    own = scores[code]
    enough = max(own + _MIN_LEAD, own * _MIN_RATIO, _MIN_DENSITY * len(distinct))
    return best if scores[best] >= enough else None


def running_text(block: bytes, kind: str) -> str:
    """Return a sample of the words at the start of a file in this format."""
    text = block[: 20 * SAMPLE].decode(errors="ignore")
    if kind == "conllu":
        return " ".join(_CONLLU_FORM.findall(text))
    if kind == "jsonl":
        return _JSON_ESCAPE.sub(lambda found: chr(int(found[1] or "20", 16)), text)
    return text


class LanguageCheck:
    """Looks at the first few texts that a model is given, and warns once at most."""

    def __init__(self, language: str) -> None:
        self._code = primary_subtag(language)
        self._left = _MAX_SAMPLES if self._code else 0

    @property
    def is_open(self) -> bool:
        return self._left > 0

    def look(self, text: str, say: Callable[[str], object], advice: str) -> None:
        """``advice`` has {} where the code of the right model goes."""
        self._left -= 1
        if (found := other_language(self._code, text)) and self._left >= 0:
            self._left = 0
            model = f"the model is for {language_name(self._code)}"
            if found in shipped_codes():
                name = language_name(found)
                say(f"the text looks like {name}, but {model}; try {advice.format(found)}")
            else:
                say(f"the text seems to be in another language: {model}, and no shipped one fits")
