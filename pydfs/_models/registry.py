"""The models that come with the package, by language code."""

import os
import re
from pathlib import Path

from pydfs._base.errors import ModelError
from pydfs._io.input import StrPath, source_name

MODELS = Path(__file__).parent.parent / "models"
NAMES = {
    "de": "German",
    "en": "English",
    "es": "Spanish",
    "fr": "French",
    "it": "Italian",
    "ja": "Japanese",
    "ko": "Korean",
    "nb": "Norwegian Bokmål",
    "nl": "Dutch",
    "pt": "Portuguese",
    "ru": "Russian",
    "sv": "Swedish",
    "zh": "Chinese",
}

_CODE = r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*"


def shipped_path(code: str) -> Path:
    return MODELS / f"{code}.pydfs"


def shipped_codes() -> list[str]:
    return [code for code in NAMES if shipped_path(code).is_file()]


def find_model(name: StrPath | None) -> StrPath:
    """A file of that name wins over a language's code, but a folder does not."""
    if name is None:
        return shipped_path("en")
    text = os.fspath(name)
    if os.path.exists(text) and not os.path.isdir(text):  # noqa: PTH110, PTH112 (these never raise)
        return name
    if text in NAMES:
        return shipped_path(text)
    names = {full.split()[0].lower() for full in NAMES.values()}
    if isinstance(text, str) and (is_language_code(text) or text.lower() in names):
        known = ", ".join(f"{code} ({NAMES[code]})" for code in shipped_codes())
        raise ModelError(f"{source_name(name)}: no such file or language; the codes are {known}")
    return name


def is_language_code(text: str) -> bool:
    return re.fullmatch(_CODE, text) is not None


def check_code(code: str) -> str:
    """For a model of one's own, which may be in any language."""
    if not is_language_code(code):
        raise ValueError(f"{code!r} is not a language code, such as de or pt-BR")
    return code
