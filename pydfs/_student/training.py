"""The student's training loop, with checkpoints."""

import dataclasses
import hashlib
import logging
import math
import time
from pathlib import Path

import numpy as np
import torch

from pydfs._neural import checkpoints
from pydfs._student.batches import Batches
from pydfs._student.course import Course
from pydfs._student.layers import Weights
from pydfs._student.network import Shape, Student
from pydfs._training.progress import Progress

_WARM_UP = 0.03
_CHECKPOINT_SECONDS = 120
_log = logging.getLogger("pydfs")


@dataclasses.dataclass(frozen=True)
class Regime:
    passes: int
    batch_words: int
    dropout: float
    row_dropout: float
    rate: float = 4e-3
    row_rate: float = 8e-3
    decay: float = 0.02
    seed: int = 0

    @classmethod
    def suited_to(cls, words: int, passes: int, seed: int) -> "Regime":
        """Less text needs more dropout, and a short run needs small batches."""
        scarcity = min(max(math.log10(1e7 / words), 0), 2)
        return cls(
            passes,
            batch_words=round(min(max(words * passes / 6000, 300), 16_000)),
            dropout=0.02 + 0.1 * scarcity,
            row_dropout=0.05 + 0.1 * scarcity,
            seed=seed % 2**63,
        )


def train_student(
    course: Course, shape: Shape, regime: Regime, device: torch.device, work: Path | None
) -> Student:
    """A checkpoint in ``work`` from the same course, shape and regime is gone on from."""
    torch.manual_seed(regime.seed)
    student = Student(shape, course, regime.dropout).to(device).train()
    others = [value for value in student.parameters() if value is not student.rows.values]
    optimizer = torch.optim.AdamW(
        [{"params": others}, {"params": [student.rows.values]}],
        betas=(0.9, 0.99),
        weight_decay=regime.decay,
        fused=device.type in ("cpu", "cuda"),
    )
    checkpoint = work and work / f"student-{_digest(course, shape, regime)}.safetensors"
    done = 0
    if checkpoint and checkpoint.exists():
        done = int(checkpoints.resume(checkpoint, student, optimizer)[0])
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
                rates = (regime.rate, regime.row_rate)
                for group, rate in zip(optimizer.param_groups, rates, strict=True):
                    group["lr"] = rate * min(along / _WARM_UP, 1) * (1 - along)
                loss = student.loss(batches.draw(*part)) / regime.batch_words
                optimizer.zero_grad()
                torch.autograd.backward(loss)
                torch.nn.utils.clip_grad_norm_(student.parameters(), 1.0)
                optimizer.step()
                for matrix in matrices:
                    matrix.clamp()
                total += loss.detach()
                progress.advance()
        _log.info("pass %d of %d: loss %.3f", number + 1, regime.passes, total / len(parts))
        due = time.monotonic() - saved > _CHECKPOINT_SECONDS or number + 1 == regime.passes
        if checkpoint and due:
            checkpoint.parent.mkdir(parents=True, exist_ok=True)
            checkpoints.save(checkpoint, student, optimizer, [number + 1])
            saved = time.monotonic()
    return student.eval()


def _digest(course: Course, *settings: object) -> str:
    digest = hashlib.sha256(repr(settings).encode())
    for values in vars(course).values():
        digest.update(np.ascontiguousarray(values).data)
    return digest.hexdigest()[:16]
