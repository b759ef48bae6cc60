"""A trained student as the arrays of a model file."""

from typing import Any

import numpy as np

from pydfs import _core
from pydfs._student.layers import HIDDEN, STREAM, BiLstm, Linear, Weights
from pydfs._student.lessons import Inventory, Numbers
from pydfs._student.network import Student
from pydfs._training.scorers import as_archive


def export(
    student: Student, keys: Numbers, inventory: Inventory, single_root: bool
) -> _core.Archive:
    """Its thresholds are all off, until it is tuned."""
    shape = student.shape
    arrays: dict[str, Any] = {
        "dense.shape": np.array(
            [shape.row, shape.vector, shape.key, shape.label, shape.entity], np.int32
        ),
        "dense.widths": np.array(shape.layers, np.int32),
        "dense.keys": keys.view(np.int32),
        "dense.tags": _lines(["\t".join(tag) for tag in inventory.tags]),
        "labels": _lines(inventory.labels),
        "labels.sides": bytes(
            (label in inventory.other_labels) + 2 * (label in inventory.root_labels)
            for label in inventory.labels
        ),
        "style": bytes([True, single_root]),
    }

    def add(name: str, part: Any, input_one: int = STREAM) -> None:
        if isinstance(part, Weights):
            arrays[f"{name}.weights"] = part.integers().cpu().numpy().view(np.uint8)
        elif isinstance(part, Linear):
            add(name, part.weights)
            bias = part.bias.detach().cpu().numpy() * input_one * part.weights.one
            arrays[f"{name}.bias"] = bias.round().astype(np.int32)
        elif isinstance(part, BiLstm):
            add(f"{name}.inputs", part.inputs)
            add(f"{name}.recurrent", part.recurrent)

    for name in ("rows", "start", "word", "full_tags", "root", "pair", "pair_bins", "labels"):
        add(f"dense.{name}", getattr(student, name))
    arrays["dense.rows.weights"][0] = 0
    for number, (layer, exit_) in enumerate(zip(student.layers, student.exits, strict=True)):
        add(f"dense.layers.{number}", layer)
        add(f"dense.exits.{number}", exit_, HIDDEN)
    if inventory.entities:
        arrays["entities.tags"] = _lines(inventory.entities)
        add("entities.layer", student.entity_layer)
        add("entities.output", student.entities, HIDDEN)
    return as_archive(arrays) | _core.blank_tuning(len(shape.layers))


def _lines(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
