"""The models that come with the package, by language code."""

import os
import re
from pathlib import Path

from pydfs import _core
from pydfs._base.errors import ModelError
from pydfs._io.input import StrPath, source_name

MODELS = Path(__file__).parent.parent / "models"
IDENTIFIER = MODELS / "language-identifier.safetensors"
SCORES = MODELS / "scores.json"  # tools/score_models.py writes it.
AUTO = "auto"
_CODE = r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*"


def shipped_path(code: str) -> Path:
    return MODELS / f"{code}.pydfs"


def shipped_codes() -> list[str]:
    return sorted(path.stem for path in MODELS.glob("*.pydfs"))


def load_shipped(code: str) -> _core.Archive:
    return _core.Archive.load(os.fsencode(shipped_path(code)))


def primary_subtag(code: str) -> str:
    """A code such as pt-BR counts as pt."""
    return re.split("[-_]", code)[0].lower()


def language_name(code: str) -> str:
    """Return the English name of a language that has a language file, or else the code."""
    # Parsing needs a name only for a message, and starts sooner without the TOML reader.
    from pydfs._models.languages import language_codes, load_language

    return load_language(code).name if code in language_codes() else code


def _is_file(name: StrPath) -> bool:
    """A file named like a code wins, but a folder does not."""
    return os.path.exists(name) and not os.path.isdir(name)  # noqa: PTH110, PTH112 (these never raise)


def is_auto(name: StrPath | None) -> bool:
    """Whether the name asks for the model of each text's language."""
    return name is None or (name == AUTO and not _is_file(name))


def find_model(name: StrPath) -> StrPath:
    """Resolve a language code or a path."""
    text = os.fspath(name)
    if _is_file(name):
        return name
    if text in shipped_codes():
        return shipped_path(text)
    names = {code: language_name(code) for code in shipped_codes()}
    first_words = {full.split()[0].lower() for full in names.values()}
    if isinstance(text, str) and (is_language_code(text) or text.lower() in first_words):
        known = ", ".join(f"{code} ({full})" for code, full in names.items())
        raise ModelError(f"{source_name(name)}: no such file or language; the codes are {known}")
    return name


def is_language_code(text: str) -> bool:
    return re.fullmatch(_CODE, text) is not None


def check_code(code: str) -> str:
    """Accept any well-formed code, because a user's own model may be in any language."""
    if not is_language_code(code):
        raise ValueError(f"{code!r} is not a language code, such as de or pt-BR")
    return code
