"""Start a student from a trained dense model of any language and shape.

Every row and column of a matrix is given a name, such as a label or the place of a hidden unit,
and the weights whose names both networks have are copied. Weights that would disturb those start
at zero, so a wider or deeper student begins by computing what the trained model did. Blocks that
the trained model had pruned stay pruned.
"""

import itertools
from collections.abc import Hashable, Iterable, Sequence

import numpy as np
import torch

from pydfs import _core
from pydfs._base.errors import ModelError
from pydfs._models.archives import stored_lines, stored_tags
from pydfs._teacher.vocabulary import Tag, coarse_tag
from pydfs._train.student.embeddings import Embeddings
from pydfs._train.student.export import PROJECTION_SCALE, matrices
from pydfs._train.student.network import ARC_BINS, Shape, Student
from pydfs._train.student.quantization import VECTOR_SCALE, QuantizedLinear

Names = Sequence[Hashable]
_RIDGE = 0.01
_NEW_SUBTYPE_PENALTY = 1  # In nats.


@torch.no_grad()
def warm_start(
    student: Student, parent: _core.Archive, encoder: str | None, same_language: bool
) -> None:
    if "dense.shape" not in parent:
        raise ModelError("the model to start from must be a dense one")
    shape, tags = stored_shape(parent), stored_tags(parent)
    coarse_tags = dict.fromkeys(map(coarse_tag, tags))
    outputs = (
        stored_lines(parent, name) for name in ("morphology.names", "labels", "entities.tags")
    )
    theirs = _axes(shape, coarse_tags, *outputs)
    vocabulary, attributes = student.vocabulary, list(student.morphology.names)
    own = _axes(
        student.shape, vocabulary.coarse_tags, attributes, vocabulary.labels, vocabulary.entities
    )

    # New layers add nothing at first, and new parts of a key do not change the arcs' scores.
    for exit_ in student.exits:
        exit_.get_parameter("weight").zero_()
        exit_.get_parameter("bias").zero_()
    student.morphology.output.weight.zero_()
    student.start.weight[-student.shape.key :] = 0
    # With random weights, a new tag or label would take words from the known ones.
    for name, matrix in matrices(student):
        if (
            name in ("dense.word", "dense.labels", "entities.output")
            and f"{name}.weights" in parent
        ):
            matrix.weight.zero_()
    for name, matrix in matrices(student):
        if f"{name}.weights" in parent:
            rows, parent_rows = _shared(own[name][0], theirs[name][0])
            columns, parent_columns = _shared(own[name][1], theirs[name][1])
            stored = _int8(parent, f"{name}.weights").view(len(theirs[name][0]), -1) / matrix.scale
            matrix.weight[rows] = 0
            matrix.weight[rows[:, None], columns] = stored[parent_rows[:, None], parent_columns]
            is_copied = torch.zeros_like(matrix.weight, dtype=torch.bool)
            is_copied[rows[:, None], columns] = True
            has_values = matrix.blocks_with(is_copied & (matrix.weight != 0))
            matrix.mask.copy_(has_values | ~matrix.blocks_with(is_copied))
            if isinstance(matrix, QuantizedLinear):
                bias = torch.tensor(parent.array(f"{name}.bias")) / matrix.bias_scale
                matrix.bias[rows] = bias[parent_rows]
    _start_subtypes(student, stored_lines(parent, "labels"))
    if "dense.full_tags.weights" in parent:
        _fit_attributes(student, parent, tags, _vector_names(shape))
    _copy_embeddings(student.embeddings, parent, shape.embedding, encoder, same_language)


def _axes(
    shape: Shape, coarse_tags: Iterable[str], attributes: Names, labels: Names, entities: Names
) -> dict[str, tuple[Names, Names]]:
    """Name the rows and the columns of each matrix."""

    def units(blocks: int, width: int) -> Names:
        return list(itertools.product(range(blocks), range(width)))

    vector = _vector_names(shape)
    pair = [*vector[: -shape.key], *(("head", name) for name in vector[shape.key :])]
    axes: dict[str, tuple[Names, Names]] = {
        "dense.start": (vector, range(shape.embedding)),
        "dense.word": ([*range(ARC_BINS), *coarse_tags], vector),
        "dense.root": ([0], vector),
        "dense.pair": (range(shape.label), pair),
        "dense.pair_bins": (range(ARC_BINS), range(shape.label)),
        "dense.labels": (labels, range(shape.label)),
        "morphology.output": (attributes, vector),
        "entities.layer.inputs": (units(6, shape.entity), vector),
        "entities.layer.recurrent": (units(6, shape.entity), range(shape.entity)),
        "entities.output": (entities, units(2, shape.entity)),
    }
    for number, width in enumerate(shape.layers):
        inputs = vector if number else range(shape.embedding)
        axes[f"dense.layers.{number}.inputs"] = (units(6, width), inputs)
        axes[f"dense.layers.{number}.recurrent"] = (units(6, width), range(width))
        axes[f"dense.exits.{number}"] = (vector, units(2, width))
    return axes


def _vector_names(shape: Shape) -> Names:
    parts = {"query": shape.key, "middle": shape.vector - 2 * shape.key, "key": shape.key}
    return [(part, place) for part, width in parts.items() for place in range(width)]


def _shared(own: Names, theirs: Names) -> torch.Tensor:
    """Return two rows: where the shared names are in ``own``, and where they are in ``theirs``."""
    places = {name: place for place, name in reversed(list(enumerate(theirs)))}
    pairs = [(place, places[name]) for place, name in enumerate(own) if name in places]
    return torch.tensor(pairs, dtype=torch.long).view(-1, 2).T


def _start_subtypes(student: Student, known: Sequence[str]) -> None:
    """A new label such as obl:tmod starts as a less likely copy of obl."""
    layer, labels = student.labels, student.vocabulary.labels
    for row, label in enumerate(labels):
        if label not in known and (base := label.partition(":")[0]) in known and base in labels:
            layer.weight[row] = layer.weight[labels.index(base)]
            layer.bias[row] = layer.bias[labels.index(base)] - _NEW_SUBTYPE_PENALTY


def _fit_attributes(
    student: Student, parent: _core.Archive, tags: list[Tag], vector: Names
) -> None:
    """Fit attribute weights, by ridge regression, to a model that has weights for whole tags."""
    layer, own_tags = student.morphology.output, student.vocabulary.tags
    rows, parent_rows = _shared(own_tags, tags)
    if 2 * len(rows) < min(len(own_tags), len(tags)):  # The treebanks use different XPOS.
        rows, parent_rows = _shared([t[::2] for t in own_tags], [t[::2] for t in tags])
    design = student.morphology.sum_by_tag(torch.eye(len(layer.weight)))[rows]
    fit = torch.linalg.solve(design.T @ design + _RIDGE * torch.eye(design.shape[1]), design.T)
    columns, parent_columns = _shared(_vector_names(student.shape), vector)
    stored = _int8(parent, "dense.full_tags.weights").view(len(tags), -1) / layer.scale
    bias = torch.tensor(parent.array("dense.full_tags.bias")) / layer.bias_scale
    layer.weight[:, columns] = fit @ stored[parent_rows[:, None], parent_columns]
    layer.bias[:] = fit @ bias[parent_rows]


def _copy_embeddings(
    own: Embeddings, parent: _core.Archive, width: int, encoder: str | None, same_language: bool
) -> None:
    shared = slice(min(width, own.weight.shape[1]))
    if stored_lines(parent, "dense.encoder") == [encoder]:
        projection = torch.tensor(parent.array("dense.projection")).view(width, -1)
        own.projection[shared] = projection[shared] / PROJECTION_SCALE
    if same_language:  # The parent treated a key that it lacks as zero.
        own.weight.zero_()
    parent_keys = parent.numbers("dense.keys")
    pairs = _shared(own.keys.view(np.int32).tolist(), parent_keys) + 1
    # In another language, a word's pretrained vector is a better start than its old embedding.
    rows, parent_rows = pairs[:, ~own.is_pretrained[pairs[0]] | same_language]
    stored = _int8(parent, "dense.rows.weights").view(-1, width)[parent_rows] / VECTOR_SCALE
    projected = own.pretrained[rows].float() @ own.projection.T
    own.weight[rows, shared] = stored[:, shared] - projected[:, shared]


def stored_shape(archive: _core.Archive) -> Shape:
    embedding, vector, key, label, entity = archive.numbers("dense.shape")
    return Shape(embedding, vector, key, label, entity, tuple(archive.numbers("dense.widths")))


def _int8(archive: _core.Archive, name: str) -> torch.Tensor:
    return torch.tensor(archive.array(name).view(np.int8))
