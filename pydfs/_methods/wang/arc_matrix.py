"""Candidate arcs as rows of features, and the way from their weights back to a model's tables."""

import numpy as np
from scipy import sparse

from pydfs import _core
from pydfs._models.archives import as_archive
from pydfs._train.sparse.word_classes import Numbers

_MIN_USES = 4  # A feature that no gold arc has is kept only if it occurs this often.
_LARGEST_WEIGHT = 127


def _tables(model: _core.SparseModel) -> dict[str, int]:
    """The size of each arc group's table, by its name."""
    names = (f"weights.arcs.{stage}" for stage in range(model.stages))
    return {name: len(model.archive.array(name)) for name in names}


class ArcMatrix:
    """Arcs go by sentence and then by modifier. Each root and word has a position."""

    def __init__(self, model: _core.SparseModel, sample: _core.Sample) -> None:
        self._table = table = _core.ArcTable(model, sample)
        self._model = model
        self.forms, self.starts = table.forms(), table.sentence_starts()
        self.heads, self.modifiers = table.heads(), table.modifiers()
        self.gold = table.gold().astype(bool)
        self.gold_into = np.full(len(self.forms), -1)  # It is indexed by position.
        self.gold_into[self.modifiers[self.gold]] = np.flatnonzero(self.gold)
        self.known = self.gold_into[self.modifiers] >= 0
        slots, row_starts = table.take_matrix()
        sizes = list(_tables(model).values())
        self.last_table = sum(sizes[:-1])  # This is the last table's first slot.
        self.features = sparse.csr_matrix(
            (np.ones(len(slots), np.float32), slots, row_starts), (len(self.gold), sum(sizes))
        )
        self.slots: Numbers = np.arange(sum(sizes))  # The weight slot of each column.

    def useful_slots(self) -> Numbers:
        uses = self.features.T @ np.where(self.gold, _MIN_USES, self.known).astype(np.float32)
        useful: Numbers = self.slots[uses >= _MIN_USES]
        return useful

    def keep(self, slots: Numbers) -> None:
        """Narrow the matrix to these columns, which come in order."""
        self.features, self.slots = self.features[:, slots], slots

    def best_trees(self, scores: Numbers, first: int = 0, last: int | None = None) -> Numbers:
        """Which arcs of these sentences are in their best projective trees."""
        last = len(self.starts) - 1 if last is None else last
        return self._table.best_trees(first, last, scores).astype(bool)

    def weights_by_slot(self, weights: Numbers) -> Numbers:
        spread = np.zeros(sum(_tables(self._model).values()))
        spread[self.slots] = weights
        return spread


def as_tables(model: _core.SparseModel, weights: Numbers) -> _core.Archive:
    """Quantize a weight for each slot, in nats, into the model's int8 tables."""
    sizes = _tables(model)
    parts = np.split(weights, np.cumsum(list(sizes.values()))[:-1])
    rounded = (
        (part * _core.SCORE_UNIT / unit).round().clip(-_LARGEST_WEIGHT, _LARGEST_WEIGHT)
        for part, unit in zip(parts, model.arc_units(), strict=True)
    )
    return as_archive(
        {n: part.astype(np.int8).view(np.uint8) for n, part in zip(sizes, rounded, strict=True)}
    )
