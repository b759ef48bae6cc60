"""Convert between Python values and a model's archive, which is its set of named arrays."""

from typing import Any

import numpy as np

from pydfs import _core
from pydfs._models.card import ModelCard


def as_archive(arrays: dict[str, Any]) -> _core.Archive:
    """Each value is a NumPy array or a byte string."""
    return _core.Archive(
        {k: np.frombuffer(v, np.uint8) if isinstance(v, bytes) else v for k, v in arrays.items()}
    )


def stored_lines(archive: _core.Archive, name: str) -> list[str]:
    return archive.text(name).decode().split("\n")[:-1] if name in archive else []


def stored_tags(archive: _core.Archive) -> list[tuple[str, str, str]]:
    """Return the UPOS, XPOS and FEATS of each of a dense model's tags."""
    lines = (line.split("\t") for line in stored_lines(archive, "dense.tags"))
    return [(upos, xpos, feats) for upos, xpos, feats in lines]


def with_arrays(model: _core.Model, arrays: dict[str, Any]) -> _core.Model:
    """Return a copy of the model in which these arrays are added or replaced."""
    return _core.open_model(model.archive | as_archive(arrays))


def with_card(model: _core.Archive, card: ModelCard, language: str | None = None) -> _core.Archive:
    """Return a copy of the model with this card, and with this language code if one is given."""
    arrays = {"card": card.to_json()}
    if language:
        arrays["language"] = language.encode()
    return model | as_archive(arrays)
