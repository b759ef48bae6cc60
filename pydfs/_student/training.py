"""The student's training loop, with checkpoints."""

import contextlib
import dataclasses
import hashlib
import logging
import math
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

from pydfs._neural import checkpoints
from pydfs._student.batches import Batches
from pydfs._student.course import Course
from pydfs._student.layers import Weights
from pydfs._student.muon import Muon
from pydfs._student.network import Student
from pydfs._train.progress import Progress

_WARM_UP = 0.03
_CHECKPOINT_SECONDS = 120
_log = logging.getLogger("pydfs")


@dataclasses.dataclass(frozen=True)
class Regime:
    passes: int
    batch_words: int
    dropout: float
    row_dropout: float
    rate: float = 0.01
    hidden_rate: float = 0.014
    row_rate: float = 0.08
    decay: float = 0.05
    seed: int = 0

    @classmethod
    def suited_to(
        cls, words: int, passes: int, seed: int, device: torch.device, inherits: bool = False
    ) -> "Regime":
        """Less text needs more dropout, and a short run needs small batches. A network that
        inherits its weights takes smaller steps, so as to keep what they know."""
        pace = 0.4 if inherits else 1
        scarcity = min(max(math.log10(1e7 / words), 0), 2)
        return cls(
            passes,
            batch_words=round(
                min(max(words * passes / 2000, 300), 2500 if device.type == "cpu" else 16_000)
            ),
            dropout=0.02 + 0.1 * scarcity,
            row_dropout=0.05 + 0.1 * scarcity,
            rate=pace * cls.rate,
            hidden_rate=pace * cls.hidden_rate,
            seed=seed % 2**63,
        )

    def for_last_pass(self) -> "Regime":
        return dataclasses.replace(
            self, passes=1, rate=self.rate / 10, hidden_rate=self.hidden_rate / 10
        )


@contextlib.contextmanager
def _on_one_thread() -> Iterator[None]:
    """PyTorch's share of a step is many small operations, which more threads only hold up."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@_on_one_thread()
def train_student(
    student: Student, course: Course, regime: Regime, device: torch.device, work: Path | None
) -> None:
    """A checkpoint in ``work`` from the same start, course and regime is gone on from."""
    checkpoint = work and work / f"student-{_digest(student, course, regime)}.safetensors"
    student.to(device).train()
    optimizers = _optimizers(student, regime, device)
    done = 0
    if checkpoint and checkpoint.exists():
        done = int(checkpoints.resume(checkpoint, student, optimizers)[0])
        _log.info("resuming after pass %d", done)

    batches = Batches(course, device, regime.row_dropout)
    matrices = [module for module in student.modules() if isinstance(module, Weights)]
    progress, saved = Progress(1), time.monotonic()
    for number in range(done, regime.passes):
        # Seeded by pass, so that a resumed run draws what an unbroken one would.
        rng = np.random.default_rng([regime.seed, number])
        torch.manual_seed(rng.integers(2**63))
        parts = batches.divide(course.schedule, regime.batch_words, rng)
        total = torch.zeros((), device=device)
        with progress.phase(f"Pass {number + 1}", len(parts), "batches"):
            for step, part in enumerate(parts):
                along = (number + (step + 0.5) / len(parts)) / regime.passes
                share = min(along / _WARM_UP, 1) * (1 - along)
                loss = student.loss(batches.draw(*part)) / regime.batch_words
                student.zero_grad()
                torch.autograd.backward(loss)
                torch.nn.utils.clip_grad_norm_(student.parameters(), 1.0, foreach=True)
                for optimizer in optimizers:
                    optimizer.param_groups[0]["lr"] = optimizer.defaults["lr"] * share
                    optimizer.step()
                student.rows.step(regime.row_rate * share)
                for matrix in matrices:
                    matrix.clamp()
                total += loss.detach()
                progress.advance()
        _log.info("pass %d of %d: loss %.3f", number + 1, regime.passes, total / len(parts))
        due = time.monotonic() - saved > _CHECKPOINT_SECONDS or number + 1 == regime.passes
        if checkpoint and due:
            checkpoint.parent.mkdir(parents=True, exist_ok=True)
            checkpoints.save(checkpoint, student, optimizers, [number + 1])
            saved = time.monotonic()
    student.eval()


def _optimizers(
    student: Student, regime: Regime, device: torch.device
) -> list[torch.optim.Optimizer]:
    """Muon, which learns more from each step, suits only the matrices between hidden values."""
    parts = (student.start, student.layers, student.exits, student.pair, student.entity_layer)
    hidden = [p for part in parts if part for p in part.parameters() if p.dim() == 2]
    rest = [p for p in student.parameters() if p not in set(hidden)]
    fused = device.type in ("cpu", "cuda")
    return [
        torch.optim.AdamW(rest, regime.rate, (0.9, 0.99), weight_decay=regime.decay, fused=fused),
        Muon(hidden, regime.hidden_rate, regime.decay),
    ]


def _digest(student: Student, course: Course, regime: Regime) -> str:
    digest = hashlib.sha256(repr(regime).encode())
    for values in (*vars(course).values(), *student.state_dict().values()):
        digest.update(np.asarray(values).tobytes())
    return digest.hexdigest()[:16]
