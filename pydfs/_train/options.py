"""The options of `pydfs.train`, which every kind of training reads."""

import dataclasses
import os
from collections.abc import Collection, Iterable
from pathlib import PurePath
from typing import Any

from pydfs._io.input import StrPath, source_name
from pydfs._models.registry import check_code
from pydfs._models.tokenizer_rules import TokenizerRules
from pydfs._models.validator_rules import ValidatorRules

Files = StrPath | Iterable[StrPath]

# For each value of `trees`, the settings of "projective" that are tried on held-out sentences.
TREES = {"auto": (True, False), "projective": (True,), "non-projective": (False,)}
CHOICES: dict[str, Collection[object]] = {
    "order": (1, 2),
    "trees": TREES,
    "learner": ("softmax", "local-margin", "boosting", "semi-convex", "lexical"),
    "imitation": ("dagger", "coaching"),
}
# Changing one of these options from its default selects that kind of model.
_EXCLUSIVE_OPTIONS = {
    "sparse": ("order", "templates", "rank", "learner"),
    "dense": ("entities", "passes", "init"),
}


@dataclasses.dataclass(frozen=True, kw_only=True)
class TrainOptions:
    """`pydfs.train` documents the fields. Invalid or conflicting values raise ValueError."""

    files: tuple[StrPath, ...]
    dev: StrPath | None = None
    raw_text: tuple[StrPath, ...] = ()
    model_labelled: tuple[StrPath, ...] = ()
    lexicon: tuple[StrPath, ...] = ()
    segmented_text: tuple[StrPath, ...] = ()
    tokenizer_rules: TokenizerRules = dataclasses.field(default_factory=TokenizerRules)
    entities: tuple[StrPath, ...] = ()
    validator_rules: ValidatorRules = dataclasses.field(default_factory=ValidatorRules)
    init: StrPath | None = None
    scorer: str | None = None
    passes: int | None = None
    device: Any = None  # A torch.device or its name. Sparse training must not import PyTorch.
    order: int = 1
    trees: str = "auto"
    templates: StrPath = "default"
    rank: bool = False
    learner: str = "softmax"
    imitation: str = "dagger"
    multiple_roots: bool = False
    seed: int = 0
    threads: int | None = None
    encoding: str | None = None
    language: str | None = None
    credit: str | None = None
    notes: str | None = None

    def __post_init__(self) -> None:
        if not self.files:
            raise ValueError("there are no training files")
        if self.language is not None:
            check_code(self.language)
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                *others, last = map(str, choices)
                raise ValueError(f"{name} is {value!r}; choose {', '.join(others)} or {last}")
        if self.learner != "softmax" and (self.order == 2 or self.rank):
            raise ValueError(f"order 2 and rank need the learner softmax, not {self.learner}")
        if self.scorer not in (None, *_EXCLUSIVE_OPTIONS):
            raise ValueError(f"scorer is {self.scorer!r}; choose sparse or dense")
        sparse, dense = self._options_for("sparse"), self._options_for("dense")
        if sparse and dense:
            raise ValueError(
                f"{sparse[0]} is for a sparse model, and {dense[0]} for a dense one; leave one out"
            )

    def model_kind(self, default: str) -> str:
        """Return "sparse" or "dense" if any option selects one, and otherwise ``default``."""
        return next((kind for kind in _EXCLUSIVE_OPTIONS if self._options_for(kind)), default)

    def _options_for(self, kind: str) -> list[str]:
        """The given options that select this kind of model."""
        names = [n for n in _EXCLUSIVE_OPTIONS[kind] if getattr(self, n) != getattr(type(self), n)]
        if self.scorer == kind:
            names.append(f"scorer {kind}")
        return names


def listed(files: Files | None) -> tuple[StrPath, ...]:
    """Accept one path, several, or none."""
    return (files,) if isinstance(files, str | os.PathLike) else tuple(files or ())


def file_names(paths: Iterable[StrPath]) -> list[str]:
    """A model card records these, because folders may be private."""
    return [PurePath(source_name(path)).name for path in paths]
