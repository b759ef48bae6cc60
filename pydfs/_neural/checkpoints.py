"""A network, its optimizer and its place in a run, in one file."""

import collections
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from pydfs._neural.folder import read_tensors, write_tensors


def save(
    path: Path, network: torch.nn.Module, optimizer: torch.optim.Optimizer, place: Sequence[float]
) -> None:
    tensors = {f"network/{name}": value for name, value in network.state_dict().items()}
    for number, moments in optimizer.state_dict()["state"].items():
        tensors |= {f"{number}/{name}": value for name, value in moments.items()}
    write_tensors(path, tensors | {"run/place": torch.tensor(place, dtype=torch.float64)})


def resume(path: Path, network: torch.nn.Module, optimizer: torch.optim.Optimizer) -> list[float]:
    """Return the place that was saved."""
    parts: dict[str, dict[str, Any]] = collections.defaultdict(dict)
    for key, value in read_tensors(path).items():
        owner, _, name = key.partition("/")
        parts[owner][name] = value
    place: list[float] = parts.pop("run")["place"].tolist()
    network.load_state_dict(parts.pop("network"))
    state = {int(number): moments for number, moments in parts.items()}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
    return place
