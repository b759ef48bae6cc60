"""A trained student as the arrays of a model file."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pydfs import _core
from pydfs._models.archives import as_archive
from pydfs._student.layers import HIDDEN, STREAM, Linear, Weights
from pydfs._student.lessons import Inventory, Numbers
from pydfs._student.network import Shape, Student

PROJECTION_ONE = 4096


def shape_arrays(shape: Shape) -> dict[str, Numbers]:
    widths = [shape.row, shape.vector, shape.key, shape.label, shape.entity]
    return {
        "dense.shape": np.array(widths, np.int32),
        "dense.widths": np.array(shape.layers, np.int32),
    }


def matrices(student: Student) -> Iterator[tuple[str, Weights | Linear, int]]:
    """Each with its name in a model file, and what 1.0 is in its inputs."""

    def lstm(name: str, layer: Any) -> Iterator[tuple[str, Weights | Linear, int]]:
        yield f"{name}.inputs", layer.inputs, STREAM
        yield f"{name}.recurrent", layer.recurrent, HIDDEN

    for name in ("start", "word", "full_tags", "root", "pair", "pair_bins", "labels"):
        yield f"dense.{name}", getattr(student, name), STREAM
    for number, (layer, exit_) in enumerate(zip(student.layers, student.exits, strict=True)):
        assert isinstance(exit_, Linear)
        yield from lstm(f"dense.layers.{number}", layer)
        yield f"dense.exits.{number}", exit_, HIDDEN
    if student.entities:
        yield from lstm("entities.layer", student.entity_layer)
        yield "entities.output", student.entities, HIDDEN


def export(
    student: Student, keys: Numbers, inventory: Inventory, single_root: bool, encoder: str | None
) -> _core.Archive:
    """Its thresholds are all off, until it is tuned."""
    arrays: dict[str, Any] = {
        **shape_arrays(student.shape),
        "dense.rows.weights": student.rows.integers().cpu().numpy().view(np.uint8),
        "dense.keys": keys.view(np.int32),
        "dense.tags": _lines(["\t".join(tag) for tag in inventory.tags]),
        "labels": _lines(inventory.labels),
        "labels.sides": bytes(
            (label in inventory.other_labels) + 2 * (label in inventory.root_labels)
            for label in inventory.labels
        ),
        "style": bytes([True, single_root]),
    }
    for name, part, input_one in matrices(student):
        weights = part if isinstance(part, Weights) else part.weights
        arrays[f"{name}.weights"] = weights.integers().cpu().numpy().view(np.uint8)
        if isinstance(part, Linear):
            bias = part.bias.detach().cpu().numpy() * input_one * weights.one
            arrays[f"{name}.bias"] = bias.round().astype(np.int32)
    if inventory.entities:
        arrays["entities.tags"] = _lines(inventory.entities)
    if encoder:  # Parsing does not read these. A student that starts from this model does.
        projection = student.rows.projection.detach().cpu().numpy() * PROJECTION_ONE
        arrays["dense.projection"] = projection.round().clip(-32767, 32767).astype(np.int16)
        arrays["dense.encoder"] = _lines([encoder])
    return as_archive(arrays) | _core.blank_tuning(len(student.layers))


def _lines(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
