"""Build a model's archive, which is its set of named arrays, from Python values."""

from typing import Any

import numpy as np

from pydfs import _core


def as_archive(arrays: dict[str, Any]) -> _core.Archive:
    """Each value is a NumPy array or a byte string."""
    return _core.Archive(
        {k: np.frombuffer(v, np.uint8) if isinstance(v, bytes) else v for k, v in arrays.items()}
    )


def with_arrays(model: _core.Model, arrays: dict[str, Any]) -> _core.Model:
    """Return a copy of the model in which these arrays are added or replaced."""
    return _core.open_model(model.archive | as_archive(arrays))
