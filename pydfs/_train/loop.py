"""The PyTorch training loop of every teacher and student, with checkpoints."""

import abc
import collections
import dataclasses
import logging
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from pydfs._teacher.batch import Array, group_by_length
from pydfs._teacher.devices import fast_products
from pydfs._teacher.folder import read_tensors, write_tensors
from pydfs._train.data import Dataset
from pydfs._train.progress import Progress

_WARM_UP = 0.035  # The learning rate rises over this share of a run, and then decays linearly.
_CHECKPOINT_SECONDS = 180
_log = logging.getLogger("pydfs")


@dataclasses.dataclass(frozen=True)
class TrainConfig:
    epochs: int
    batch_size: int  # This counts words, or the subwords of a pretrained encoder.
    seed: int = 0


@dataclasses.dataclass
class Task(abc.ABC):
    """A network, with its optimizers, its data and its loss."""

    config: TrainConfig
    network: torch.nn.Module
    optimizers: Sequence[torch.optim.Optimizer]
    dataset: Dataset
    sentences: Array  # The numbers of the dataset's sentences that make up an epoch.

    def draw_epoch(self, epoch: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """Return the sentences of an epoch, and their lengths in the unit of the batch size."""
        return self.sentences, self.dataset.lengths(self.sentences)

    @abc.abstractmethod
    def loss(self, sentences: Array, epoch: int) -> torch.Tensor:
        """Return the loss of a batch, summed over its words."""

    def dev_scores(self) -> dict[str, float]:
        """The first score chooses the best epoch. If there is none, the last epoch is kept."""
        return {}


@dataclasses.dataclass
class _State:
    epoch: int = 0
    step: int = 0  # This counts within the epoch.
    best_score: float = -1
    best_weights: dict[str, torch.Tensor] = dataclasses.field(default_factory=dict)


def fit(task: Task, checkpoint: Path | None = None) -> None:
    """Train the task's network. A run that resumes from ``checkpoint`` ends as an unbroken one."""
    config, network = task.config, task.network
    state = _resume(checkpoint, task) if checkpoint and checkpoint.exists() else _State()
    groups = [group for optimizer in task.optimizers for group in optimizer.param_groups]
    progress, saved = Progress(1), time.monotonic()
    while state.epoch < config.epochs:
        rng = np.random.default_rng([config.seed % 2**64, state.epoch])
        sentences, lengths = task.draw_epoch(state.epoch, rng)
        batches = [sentences[at] for at in group_by_length(lengths, config.batch_size, rng)]
        seeds = rng.integers(2**63, size=len(batches))
        network.train()
        with progress.phase(f"Epoch {state.epoch + 1}", len(batches) - state.step, "batches"):
            while state.step < len(batches):
                if checkpoint and time.monotonic() - saved > _CHECKPOINT_SECONDS:
                    _save(checkpoint, task, state)
                    saved = time.monotonic()
                done = (state.epoch + (state.step + 0.5) / len(batches)) / config.epochs
                for group in groups:
                    peak_rate = group.setdefault("initial_lr", group["lr"])
                    group["lr"] = peak_rate * min(done / _WARM_UP, 1) * (1 - done)
                torch.manual_seed(seeds[state.step])
                _step(task, batches[state.step], state.epoch)
                state.step += 1
                progress.advance()
        _finish_epoch(task, state)
        if checkpoint and state.epoch == config.epochs:
            _save(checkpoint, task, state)
    network.load_state_dict(state.best_weights, strict=False)
    network.eval()


def seconds_per_word(task: Task) -> float:
    """Time one step, after another to warm up. The task's learning rates should be zero."""
    rng = np.random.default_rng(0)
    sentences, lengths = task.draw_epoch(0, rng)
    batch = sentences[max(group_by_length(lengths, task.config.batch_size, rng)[:3], key=len)]
    task.network.train()
    for _ in range(2):
        start = time.perf_counter()
        _step(task, batch, 0)
    return (time.perf_counter() - start) / int(task.dataset.lengths(batch).sum())


def _step(task: Task, sentences: Array, epoch: int) -> None:
    with fast_products(next(task.network.parameters()).device):
        _update(task, task.loss(sentences, epoch) / task.config.batch_size)


def _update(task: Task, loss: torch.Tensor) -> None:
    task.network.zero_grad()
    torch.autograd.backward(loss)
    # Only embedding tables have sparse gradients, and AdaGrad already bounds their steps.
    dense = [p for p in task.network.parameters() if p.grad is not None and not p.grad.is_sparse]
    torch.nn.utils.clip_grad_norm_(dense, 1.0)
    # AdaGrad warns unless this is set.
    with torch.sparse.check_sparse_tensor_invariants(False):  # type: ignore[no-untyped-call]
        for optimizer in task.optimizers:
            optimizer.step()


def _finish_epoch(task: Task, state: _State) -> None:
    state.epoch, state.step = state.epoch + 1, 0
    scores = task.dev_scores()
    figures = "".join(f", dev {name} {score:.2f}" for name, score in scores.items())
    _log.info("epoch %d of %d%s", state.epoch, task.config.epochs, figures)
    if scores and (score := next(iter(scores.values()))) >= state.best_score:
        state.best_score = score
        state.best_weights = {name: p.to("cpu", copy=True) for name, p in _weights(task).items()}


def _weights(task: Task) -> dict[str, torch.Tensor]:
    """Frozen weights are left out, since a resumed run builds the same ones."""
    return {name: p.detach() for name, p in task.network.named_parameters() if p.requires_grad}


def _save(path: Path, task: Task, state: _State) -> None:
    position = torch.tensor([state.epoch, state.step, state.best_score], dtype=torch.float64)
    parts = {"run": {"position": position}, "network": _weights(task), "best": state.best_weights}
    for number, optimizer in enumerate(task.optimizers):
        for parameter, moments in optimizer.state_dict()["state"].items():
            parts[f"optimizer {number} {parameter}"] = moments
    path.parent.mkdir(parents=True, exist_ok=True)
    write_tensors(path, {f"{part}/{name}": t for part in parts for name, t in parts[part].items()})


def _resume(path: Path, task: Task) -> _State:
    parts: dict[str, dict[str, torch.Tensor]] = collections.defaultdict(dict)
    for key, tensor in read_tensors(path).items():
        part, _, name = key.partition("/")
        parts[part][name] = tensor
    task.network.load_state_dict(parts["network"], strict=False)
    for number, optimizer in enumerate(task.optimizers):
        prefix = f"optimizer {number} "
        moments = {int(p.removeprefix(prefix)): parts[p] for p in parts if p.startswith(prefix)}
        optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
    epoch, step, best_score = parts["run"]["position"].tolist()
    _log.info("resuming after %d epochs and %d batches", epoch, step)
    return _State(int(epoch), int(step), best_score, parts["best"])
