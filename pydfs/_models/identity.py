"""A model's id, which says exactly which model made an analysis."""

import functools

from pydfs import _core
from pydfs._models.registry import is_language_code, shipped_path


def model_id(model: _core.Archive) -> str:
    """Return the model's language and eight hexadecimal digits of its checksum: "de-3f9a1c2e".

    The checksum covers the arrays and not the file, so the id survives saving and pickling.
    A model that records no language gets "und", the standard code for an undetermined one.
    """
    return _id(model.language.decode(errors="replace"), model.checksum())


@functools.cache
def shipped_id(code: str) -> str:
    """Return a shipped model's id from the header of its file, without opening the model."""
    import json  # It is slow to import, and parsing does not need it.

    with shipped_path(code).open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
    return _id(code, header["__metadata__"]["checksum"])


def _id(language: str, checksum: str) -> str:
    high, low = divmod(int(checksum), 2**32)
    return f"{language if is_language_code(language) else 'und'}-{high ^ low:08x}"
