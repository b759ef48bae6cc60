"""The keywords of `pydfs.train`, as every kind of training reads them."""

import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import PurePath
from typing import Any

from pydfs._io.input import StrPath, source_name

Files = StrPath | Iterable[StrPath]

TREES = {"auto": (True, False), "projective": (True,), "non-projective": (False,)}
CHOICES: dict[str, Collection[object]] = {
    "order": (1, 2),
    "trees": TREES,
    "learner": ("softmax", "local-margin", "boosting", "semi-convex", "lexical"),
    "imitation": ("dagger", "coaching"),
}
_SPARSE_DEFAULTS = {"order": 1, "templates": "default", "rank": False, "learner": "softmax"}


def scorer_for(settings: Mapping[str, Any], default: str) -> str:
    """The kind of model that the keywords ask for. Raises ValueError if they do not agree."""
    for name, choices in CHOICES.items():
        if settings[name] not in choices:
            *others, last = map(str, choices)
            raise ValueError(f"{name} is {settings[name]!r}; choose {', '.join(others)} or {last}")
    if settings["learner"] != "softmax" and (settings["order"] == 2 or settings["rank"]):
        raise ValueError(f"order 2 and rank need the learner softmax, not {settings['learner']}")
    reasons = {
        "sparse": [name for name, usual in _SPARSE_DEFAULTS.items() if settings[name] != usual],
        "dense": [name for name in ("entities", "passes") if settings[name]],
    }
    if (scorer := settings["scorer"]) is not None:
        if scorer not in reasons:
            raise ValueError(f"scorer is {scorer!r}; choose sparse or dense")
        reasons[scorer].append(f"scorer {scorer}")
    if all(reasons.values()):
        raise ValueError(
            f"{reasons['sparse'][0]} is for a sparse model, and {reasons['dense'][0]} "
            "for a dense one; leave one out"
        )
    return next((kind for kind, why in reasons.items() if why), default)


def listed(files: Files | None) -> list[StrPath]:
    return [files] if isinstance(files, str | os.PathLike) else list(files or ())


def file_names(paths: Iterable[StrPath]) -> list[str]:
    return [PurePath(source_name(path)).name for path in paths]
