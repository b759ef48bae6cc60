"""A neural model on disk: JSON and safetensors, so that opening one runs no code."""

import dataclasses
import json
from pathlib import Path
from typing import Any

import safetensors.torch
import torch

from pydfs._base.errors import ModelError
from pydfs._io.output import open_atomically
from pydfs._neural.biaffine import BiaffineParser, words_in_context
from pydfs._neural.data import Vocabulary
from pydfs._neural.graph import GraphParser
from pydfs._neural.layout import DESCRIPTION, ENCODER, WEIGHTS
from pydfs._neural.network import Network
from pydfs._neural.pretrained import PretrainedEncoder
from pydfs._neural.transition import TransitionParser

FORMAT_VERSION = 1


@dataclasses.dataclass(frozen=True)
class Recipe:
    """All that decides a training run; a checkpoint resumes only under the same one."""

    kind: str
    encoder: str
    passes: int
    seed: int
    data: str  # a digest of the sentences
    batch_size: int = 560  # in words, or in a pretrained encoder's pieces

    @property
    def pretrained(self) -> bool:
        return self.encoder != "bilstm"


def build(kind: str, vocabulary: Vocabulary, pretrained: PretrainedEncoder | None) -> Network:
    if kind == "biaffine":
        return BiaffineParser(vocabulary, words_in_context(vocabulary, pretrained))
    return {"graph": GraphParser, "transition": TransitionParser}[kind](vocabulary)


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


def read_tensors(path: Path) -> dict[str, Any]:
    try:
        return safetensors.torch.load_file(path)
    except (OSError, safetensors.SafetensorError) as error:
        raise ModelError(f"{path}: missing or damaged weights ({error})") from None


def load(folder: Path, device: torch.device) -> Network:
    recipe, vocabulary = read_description(folder)
    encoder = None
    if recipe.pretrained:
        encoder = PretrainedEncoder(str((folder / ENCODER).resolve()), vocabulary, False, device)
    try:
        network = build(recipe.kind, vocabulary, encoder)
        network.load_state_dict(read_tensors(folder / WEIGHTS))
    except (RuntimeError, KeyError):
        raise ModelError(f"{folder / WEIGHTS}: the weights do not fit {DESCRIPTION}") from None
    return network.to(device).eval()
