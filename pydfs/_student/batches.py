"""A course on a device, cut into batches that are varied as they are drawn."""

from typing import NamedTuple

import numpy as np
import torch

from pydfs._student.course import FORM, SHAPE, Course
from pydfs._student.lessons import UNKNOWN, Numbers, Row
from pydfs._student.rows import share_hidden

# Shares of the sentences: as they are, in capitals, in lower case, and with a capital on each word.
_CASING_SHARES = (0.9, 0.05, 0.04, 0.01)
# Which of UPOS, XPOS and FEATS are given, and in what share of the sentences.
_GIVEN_TAGS = {(0, 0, 0): 0.74, (1, 1, 1): 0.16, (1, 0, 0): 0.05, (1, 0, 1): 0.02, (1, 1, 0): 0.02}
_GIVEN_TAGS[0, 1, 0] = 1 - sum(_GIVEN_TAGS.values())
_PARTLY_GIVEN = 0.05


class Batch(NamedTuple):
    """By sentence and word."""

    present: torch.Tensor
    rows: torch.Tensor  # of the embedding table
    columns: dict[str, torch.Tensor]  # the fields of `Row`, then "coarse" and "full"


class Batches:
    def __init__(self, course: Course, device: torch.device, row_dropout: float) -> None:
        def tensor(values: Numbers) -> torch.Tensor:
            return torch.as_tensor(np.array(values), device=device)

        self._device = device
        self._lengths = np.diff(course.starts)
        self._words, self._starts = tensor(course.words), tensor(course.starts)
        self._form_rows = tensor(course.form_rows).long()
        self._shape_rows = tensor(course.shape_rows).long()
        self._tag_rows, self._tag_classes = tensor(course.tag_rows), tensor(course.tag_classes)
        self._hidden = share_hidden(tensor(course.uses + course.raw_uses))
        self._dropout = torch.full((course.form_rows.shape[1],), row_dropout / 2, device=device)
        self._dropout[FORM], self._dropout[SHAPE] = row_dropout, 0
        self._casings = tensor(np.cumsum(_CASING_SHARES)[:-1]).float()
        self._givens = tensor(np.cumsum(list(_GIVEN_TAGS.values()))[:-1]).float()
        self._given_columns = tensor(np.array(list(_GIVEN_TAGS), bool))

    def divide(
        self, sentences: Numbers, words: int, rng: np.random.Generator
    ) -> list[tuple[torch.Tensor, int]]:
        """Shuffled batches of about this many words, each with the length of its longest."""
        lengths = self._lengths[sentences]
        order = np.argsort(lengths * rng.uniform(0.96, 1.04, len(lengths)))
        # Very short sentences cost more than their words, and would unbalance a step.
        ends = np.cumsum(np.maximum(lengths[order], 8) * np.maximum(lengths[order] / 100, 1))
        cuts = np.flatnonzero(np.diff(ends // words)) + 1
        numbers = torch.as_tensor(sentences[order], device=self._device).tensor_split(cuts.tolist())
        longest = [int(part.max()) for part in np.split(lengths[order], cuts)]
        return [(numbers[at], longest[at]) for at in rng.permutation(len(longest))]

    def draw(self, sentences: torch.Tensor, longest: int, varied: bool = True) -> Batch:
        places = self._starts[sentences, None] + torch.arange(longest, device=self._device)
        present = places < self._starts[sentences + 1, None]
        cells = _pick(self._words, places * present).long()
        cells = torch.cat([cells, self._tag_classes[cells[..., 1]]], -1)
        cells = cells.masked_fill(~present[..., None], UNKNOWN)
        columns = dict(zip((*Row._fields, "coarse", "full"), cells.unbind(-1), strict=True))
        rows = _pick(self._form_rows, columns["form"] * present) * present[..., None]
        tags = _pick(self._tag_rows, columns["tag"] * present) * present[..., None]
        if not varied:
            return Batch(present, torch.cat([rows, 0 * tags], -1), columns)

        casing, given, partly = torch.rand(3, len(sentences), 1, device=self._device)
        rows[..., SHAPE] = self._shape_rows[columns["form"], torch.bucketize(casing, self._casings)]
        draws = torch.rand(rows.shape, device=self._device)
        rows = rows * (draws >= self._hidden.take(rows) + self._dropout)
        tags = tags * self._given_columns[torch.bucketize(given, self._givens)]
        tags = tags * ((partly > _PARTLY_GIVEN) | (draws[..., SHAPE] < 0.5))[..., None]
        return Batch(present, torch.cat([rows, tags], -1), columns)


def _pick(table: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
    return torch.unflatten(table.index_select(0, rows.flatten()), 0, rows.shape)
