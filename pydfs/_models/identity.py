"""A model's id, which says exactly which model made an analysis."""

from pydfs import _core
from pydfs._models.registry import is_language_code


def model_id(model: _core.Archive) -> str:
    """Return the model's language and eight hexadecimal digits of its checksum: "de-3f9a1c2e".

    The checksum covers the arrays and not the file, so the id survives saving and pickling.
    A model that records no language gets "und", the standard code for an undetermined one.
    """
    language = model.language.decode(errors="replace")
    high, low = divmod(int(model.checksum()), 2**32)
    return f"{language if is_language_code(language) else 'und'}-{high ^ low:08x}"
