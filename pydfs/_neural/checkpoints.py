"""A network, its optimizers and its place in a run, in one file."""

import collections
import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from torch.optim import Optimizer

from pydfs._neural.folder import read_tensors, write_tensors


def save(
    path: Path, network: torch.nn.Module, optimizers: Sequence[Optimizer], place: Sequence[float]
) -> None:
    tensors = {f"network/{name}": value for name, value in network.state_dict().items()}
    for first, optimizer in _numbered(optimizers):
        for number, moments in optimizer.state_dict()["state"].items():
            tensors |= {f"{first + number}/{name}": value for name, value in moments.items()}
    write_tensors(path, tensors | {"run/place": torch.tensor(place, dtype=torch.float64)})


def resume(path: Path, network: torch.nn.Module, optimizers: Sequence[Optimizer]) -> list[float]:
    """Return the place that was saved."""
    parts: dict[str, dict[str, Any]] = collections.defaultdict(dict)
    for key, value in read_tensors(path).items():
        owner, _, name = key.partition("/")
        parts[owner][name] = value
    network.load_state_dict(parts["network"])
    for first, optimizer in _numbered(optimizers):
        own = (n for n in range(_count(optimizer)) if str(first + n) in parts)
        state = {number: parts[str(first + number)] for number in own}
        optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
    place: list[float] = parts["run"]["place"].tolist()
    return place


def _count(optimizer: Optimizer) -> int:
    return sum(len(group["params"]) for group in optimizer.param_groups)


def _numbered(optimizers: Sequence[Optimizer]) -> Iterator[tuple[int, Optimizer]]:
    """Each with the number of its first parameter, counting through them all."""
    return zip(itertools.accumulate(map(_count, optimizers), initial=0), optimizers, strict=False)
