"""Convert a trained student to the arrays of a model file, which docs/model-file.md describes."""

import dataclasses
from collections.abc import Iterable, Iterator

import numpy as np
import torch

from pydfs import _core
from pydfs._models.archives import as_archive
from pydfs._teacher.batch import Array
from pydfs._train.student.network import Student
from pydfs._train.student.quantization import VECTOR_SCALE, QuantizedLinear, QuantizedMatrix

PROJECTION_SCALE = 4096
_BLOCK, _TOP_LEVEL = 32, 7


def matrices(student: Student) -> Iterator[tuple[str, QuantizedMatrix]]:
    """Yield each matrix with its name in a model file."""
    for name, module in student.named_modules():
        if isinstance(module, QuantizedMatrix):
            has_section = name.startswith(("entities.", "morphology."))
            yield name if has_section else f"dense.{name}", module


def export(student: Student, single_root: bool, encoder: str | None) -> _core.Archive:
    """The model's thresholds are all off until it is calibrated."""
    vocabulary, embeddings = student.vocabulary, student.embeddings.eval()
    *widths, layers = dataclasses.astuple(student.shape)
    table = embeddings.table(torch.arange(len(embeddings.weight), device=embeddings.weight.device))
    arrays = {
        "dense.shape": np.array(widths, np.int32),
        "dense.widths": np.array(layers, np.int32),
        "dense.rows.weights": _integers(table, VECTOR_SCALE, np.int8).view(np.uint8),
        "dense.keys": embeddings.keys.view(np.int32),
        "dense.tags": _lines("\t".join(tag) for tag in vocabulary.tags),
        "morphology.names": _lines(student.morphology.names),
        "morphology.attributes": student.morphology.attributes.int().cpu().numpy(),
        "morphology.starts": student.morphology.starts.int().cpu().numpy(),
        "labels": _lines(vocabulary.labels),
        "labels.sides": bytes(
            (label in vocabulary.other_labels) + 2 * (label in vocabulary.root_labels)
            for label in vocabulary.labels
        ),
        "style": bytes([True, single_root]),
    }
    for name, matrix in matrices(student):
        weights = _integers(matrix.quantized(), matrix.scale, np.int8)
        arrays[f"{name}.weights"] = weights.view(np.uint8)
        if isinstance(matrix, QuantizedLinear):
            arrays[f"{name}.bias"] = _integers(matrix.bias, matrix.bias_scale, np.int32)
    if vocabulary.entities:
        arrays["entities.tags"] = _lines(vocabulary.entities)
    if encoder:  # Only a warm start from this model reads these two.
        arrays["dense.projection"] = _integers(embeddings.projection, PROJECTION_SCALE, np.int16)
        arrays["dense.encoder"] = _lines([encoder])
    return as_archive(arrays) | _core.blank_tuning(len(layers))


def with_four_bit_embeddings(model: _core.Archive) -> _core.Archive:
    """Round each block of the embeddings to the 15 levels that cpp/base/packing.cpp can pack."""
    values = model.array("dense.rows.weights").view(np.int8)
    blocks = np.pad(values, (0, -len(values) % _BLOCK)).reshape(-1, _BLOCK).astype(np.float32)
    steps = np.abs(blocks).max(1, keepdims=True).clip(min=1) / _TOP_LEVEL
    rounded = (np.rint(blocks / steps) * steps).round().astype(np.int8).ravel()[: len(values)]
    return model | as_archive({"dense.rows.weights": rounded.view(np.uint8)})


def _integers(values: torch.Tensor, scale: int, dtype: type[np.signedinteger]) -> Array:
    limit = np.iinfo(dtype).max
    return (values.detach() * scale).round().clamp(-limit, limit).cpu().numpy().astype(dtype)


def _lines(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
