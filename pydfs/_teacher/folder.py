"""Store a neural parser in a folder, as JSON and safetensors, so that opening it runs no code."""

import dataclasses
import json
from collections.abc import Sequence
from pathlib import Path

import safetensors.torch
import torch

from pydfs._base.errors import ModelError
from pydfs._io.output import open_atomically
from pydfs._teacher.biaffine import BiaffineParser
from pydfs._teacher.layout import DESCRIPTION, ENCODER, WEIGHTS
from pydfs._teacher.network import Network
from pydfs._teacher.pretrained import PretrainedEncoder
from pydfs._teacher.vocabulary import Vocabulary

NO_ENCODER = "bilstm"  # The value of `--encoder` for a network that learns its own embeddings.
FORMAT_VERSION = 1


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


def write_description(folder: Path, recipe: Recipe, vocabulary: Vocabulary) -> None:
    description = {
        "format_version": FORMAT_VERSION,
        "recipe": dataclasses.asdict(recipe),
        "vocabulary": dataclasses.asdict(vocabulary),
    }
    with open_atomically(folder / DESCRIPTION) as file:
        file.write(json.dumps(description).encode())


def read_description(folder: Path) -> tuple[Recipe, Vocabulary]:
    path = folder / DESCRIPTION
    try:
        description = json.loads(path.read_bytes())
        if description["format_version"] <= FORMAT_VERSION:
            return Recipe(**description["recipe"]), Vocabulary(**description["vocabulary"])
    except OSError as error:
        raise ModelError(f"{path}: {error.strerror}; make one with `pydfs neural train`") from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ModelError(f"{path}: damaged, or not from `pydfs neural train`") from None
    raise ModelError(f"{path}: the model is newer than this pydfs; upgrade pydfs")


def write_tensors(path: Path, tensors: dict[str, torch.Tensor]) -> None:
    # On a GPU an LSTM's weights share one buffer, which safetensors refuses; copies do not.
    copies = {name: tensor.detach().to("cpu", copy=True) for name, tensor in tensors.items()}
    with open_atomically(path) as file:
        file.write(safetensors.torch.save(copies))


def read_tensors(path: Path) -> dict[str, torch.Tensor]:
    try:
        return safetensors.torch.load_file(path)
    except (OSError, safetensors.SafetensorError) as error:
        raise ModelError(f"{path}: missing or damaged weights ({error})") from None


def load(
    folder: Path, device: torch.device, architectures: Sequence[type[Network]] = (BiaffineParser,)
) -> Network:
    """Open a model, whose kind must be that of one of the ``architectures``."""
    recipe, vocabulary = read_description(folder)
    by_kind = {architecture.kind: architecture for architecture in architectures}
    encoder = None
    if recipe.encoder != NO_ENCODER:
        encoder = PretrainedEncoder(str((folder / ENCODER).resolve()), vocabulary, False, device)
    try:
        network = by_kind[recipe.kind](vocabulary, encoder)
        network.load_state_dict(read_tensors(folder / WEIGHTS))
    except (RuntimeError, KeyError):
        raise ModelError(f"{folder / WEIGHTS}: the weights do not fit {DESCRIPTION}") from None
    return network.to(device).eval()
