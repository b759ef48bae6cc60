"""Store a neural parser in a folder, as JSON and safetensors, so that opening it runs no code."""

import dataclasses
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

import safetensors.torch
import torch

from pydfs._base.errors import ModelError
from pydfs._io.output import open_atomically
from pydfs._teacher.adapted import AdaptedParser, Outputs
from pydfs._teacher.adapted_encoder import AdaptedEncoder
from pydfs._teacher.biaffine import BiaffineParser
from pydfs._teacher.format_1 import FineTunedEncoder
from pydfs._teacher.layout import DESCRIPTION, ENCODER, WEIGHTS
from pydfs._teacher.network import Network
from pydfs._teacher.pretrained import source_of
from pydfs._teacher.vocabulary import Vocabulary

NO_ENCODER = "bilstm"  # The value of `--encoder` for a network that learns its own embeddings.
FORMAT_VERSION = 2
_STEPS = ".steps"  # An int8 matrix has a tensor with this suffix, which holds its rows' scales.
_MAX_LEVEL = 127


@dataclasses.dataclass(frozen=True)
class Recipe:
    """The settings and data of a training run. A run resumes only if they are unchanged."""

    kind: str
    encoder: str
    passes: int
    seed: int
    data: str  # A digest of the sentences.
    # This depends on the device that the run began on, so it does not prevent resuming.
    batch_size: int = dataclasses.field(default=560, compare=False)


@dataclasses.dataclass(frozen=True)
class Description:
    """A network with adapters has ``outputs`` and a ``fingerprint``, and others a vocabulary."""

    recipe: Recipe
    vocabulary: Vocabulary | None = None
    outputs: Outputs | None = None
    fingerprint: str | None = None


def write_description(folder: Path, recipe: Recipe, network: Network) -> None:
    if isinstance(network, AdaptedParser):
        description = Description(recipe, None, network.outputs, network.encoder.fingerprint)
    else:
        description = Description(recipe, network.vocabulary)
    fields = {"format_version": FORMAT_VERSION, **dataclasses.asdict(description)}
    with open_atomically(folder / DESCRIPTION) as file:
        file.write(json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode())


def read_description(folder: Path) -> Description:
    path = folder / DESCRIPTION
    try:
        fields = json.loads(path.read_bytes())
        if fields["format_version"] <= FORMAT_VERSION:
            recipe = Recipe(**fields["recipe"])
            if not (outputs := fields.get("outputs")):
                return Description(recipe, Vocabulary(**fields["vocabulary"]))
            treebanks = {name: Vocabulary(**one) for name, one in outputs["treebanks"].items()}
            outputs = Outputs(treebanks, outputs["attributes"])
            return Description(recipe, None, outputs, fields["fingerprint"])
    except OSError as error:
        raise ModelError(f"{path}: {error.strerror}; make one with `pydfs neural train`") from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ModelError(f"{path}: damaged, or not from `pydfs neural train`") from None
    raise ModelError(f"{path}: the model is newer than this pydfs; upgrade pydfs")


def quantized(tensors: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    """Round each matrix to int8, with a scale for each row. `read_tensors` reverses this."""
    result = dict(tensors)
    for name, matrix in tensors.items():
        if matrix.dim() == 2 and matrix.numel():
            steps = matrix.abs().amax(1, keepdim=True).clamp(min=1e-12) / _MAX_LEVEL
            result |= {name: (matrix / steps).round().to(torch.int8), name + _STEPS: steps}
    return result


def write_tensors(path: Path, tensors: dict[str, torch.Tensor]) -> None:
    # On a GPU an LSTM's weights share one buffer, which safetensors refuses; copies do not.
    copies = {name: tensor.detach().to("cpu", copy=True) for name, tensor in tensors.items()}
    with open_atomically(path) as file:
        file.write(safetensors.torch.save(copies))


def read_tensors(path: Path) -> dict[str, torch.Tensor]:
    try:
        tensors = safetensors.torch.load_file(path)
    except (OSError, safetensors.SafetensorError) as error:
        raise ModelError(f"{path}: missing or damaged weights ({error})") from None
    for name in [name.removesuffix(_STEPS) for name in tensors if name.endswith(_STEPS)]:
        tensors[name] = tensors[name] * tensors.pop(name + _STEPS)
    return tensors


def weights_digest(folder: Path) -> bytes:
    return hashlib.sha256((folder / WEIGHTS).read_bytes()).digest()


def load(
    folder: Path, device: torch.device, architectures: Sequence[type[Network]] = (BiaffineParser,)
) -> Network:
    """Open a model, whose kind must be that of one of the ``architectures``."""
    description = read_description(folder)
    try:
        network = _build(folder, description, device, architectures)
        network.load_weights(read_tensors(folder / WEIGHTS))
    except (RuntimeError, KeyError):
        raise ModelError(f"{folder / WEIGHTS}: the weights do not fit {DESCRIPTION}") from None
    return network.to(device).eval()


def load_adapted(folder: Path, device: torch.device) -> AdaptedParser:
    network = load(folder, device)
    if not isinstance(network, AdaptedParser):
        raise ModelError(f"{folder}: not a teacher with adapters")
    return network


def _open_adapted_encoder(
    folder: Path, description: Description, device: torch.device
) -> AdaptedEncoder:
    """A folder without its own copy of the encoder names one, which must be unchanged."""
    if (folder / ENCODER).is_dir():
        name = str((folder / ENCODER).resolve())
        encoder = AdaptedEncoder(name, device, depth=1)
    else:
        name = source_of(description.recipe.encoder)
        encoder = AdaptedEncoder(description.recipe.encoder, device)
    if encoder.fingerprint != description.fingerprint:
        wanted = description.recipe.encoder
        raise ModelError(f"{name}: not the weights of {wanted} that the teacher was trained with")
    return encoder


def _build(
    folder: Path,
    description: Description,
    device: torch.device,
    architectures: Sequence[type[Network]],
) -> Network:
    if description.outputs:
        encoder = _open_adapted_encoder(folder, description, device)
        return AdaptedParser(description.outputs, encoder)
    vocabulary = description.vocabulary
    assert vocabulary
    if description.recipe.encoder != NO_ENCODER:
        fine_tuned = FineTunedEncoder(str((folder / ENCODER).resolve()), vocabulary, device)
        return BiaffineParser(vocabulary, fine_tuned)
    by_kind = {architecture.kind: architecture for architecture in architectures}
    return by_kind[description.recipe.kind](vocabulary)
