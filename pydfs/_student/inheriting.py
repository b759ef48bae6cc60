"""Start a student from a trained model, of any language: it then needs far less text and time."""

import numpy as np
import torch

from pydfs import _core
from pydfs._base.errors import ModelError
from pydfs._student.course import Course
from pydfs._student.export import PROJECTION_ONE, matrices, shape_arrays
from pydfs._student.layers import STREAM, Linear, Weights
from pydfs._student.lessons import Inventory, coarse_tag
from pydfs._student.network import ARC_BINS, Student


@torch.no_grad()
def inherit(
    student: Student,
    parent: _core.Archive,
    course: Course,
    inventory: Inventory,
    encoder: str | None,
    same_language: bool,
) -> None:
    """Outputs are matched by name. Those that the parent lacks start as they are."""
    if any(
        name not in parent or parent.array(name).tolist() != widths.tolist()
        for name, widths in shape_arrays(student.shape).items()
    ):
        raise ModelError("the model to start from must be a dense one of the same shape")

    def lines(name: str) -> list[str]:
        return parent.text(name).decode().splitlines() if name in parent else []

    tags = [
        (upos, xpos, feats) for upos, xpos, feats in (t.split("\t") for t in lines("dense.tags"))
    ]
    bins = list(range(ARC_BINS))
    outputs: dict[str, tuple[list[object], list[object]]] = {
        "dense.word": ([*bins, *inventory.menus], [*bins, *dict.fromkeys(map(coarse_tag, tags))]),
        "dense.full_tags": ([t[::2] for t in inventory.tags], [t[::2] for t in tags]),
        "dense.labels": ([*inventory.labels], [*lines("labels")]),
        "entities.output": ([*inventory.entities], [*lines("entities.tags")]),
    }
    for name, part, input_one in matrices(student):
        if f"{name}.weights" not in parent:
            continue
        weights = part if isinstance(part, Weights) else part.weights
        every = [*range(len(weights.values))]
        own, theirs = outputs.get(name, (every, every))
        places = {output: at for at, output in reversed([*enumerate(theirs)])}
        shared = [at for at, output in enumerate(own) if output in places]
        source = [places[own[at]] for at in shared]
        stored = _signed(parent, f"{name}.weights").view(len(theirs), -1)
        weights.values[shared] = stored[source] / weights.one
        if isinstance(part, Linear):
            bias = torch.from_numpy(parent.array(f"{name}.bias"))
            part.bias[shared] = bias[source] / (input_one * weights.one)

    rows = student.rows
    _, to_rows, from_rows = np.intersect1d(
        course.keys.view(np.int32), parent.array("dense.keys"), return_indices=True
    )
    if lines("dense.encoder") == [encoder]:
        projection = torch.from_numpy(parent.array("dense.projection"))
        rows.projection[:] = projection.view_as(rows.projection) / PROJECTION_ONE
    # A whole word means something else in another language, and its pretrained vector knows better.
    kept = (course.vector_of_row[to_rows + 1] < 0) | same_language
    to, origin = (torch.from_numpy(places[kept] + 1) for places in (to_rows, from_rows))
    stored = _signed(parent, "dense.rows.weights").view(-1, student.shape.row)
    rows.own[to] = stored[origin] / STREAM - rows.table(to, torch.zeros_like(rows.own[to]))


def _signed(archive: _core.Archive, name: str) -> torch.Tensor:
    return torch.from_numpy(archive.array(name).view(np.int8))
