"""The training loop that every kind shares, with checkpoints."""

import dataclasses
import logging
import random
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from pydfs._base.errors import InputError
from pydfs._io.iob2 import entity_f1, entity_tag, well_formed
from pydfs._neural import checkpoints, layout
from pydfs._neural import folder as files
from pydfs._neural.data import Batch, Words, group_by_length
from pydfs._neural.lessons import Lessons
from pydfs._neural.network import Network
from pydfs._neural.parsing import fast_arithmetic, predict
from pydfs._neural.pretrained import PretrainedEncoder
from pydfs._train.progress import Progress

_GPU_BATCH_SIZE = 3000
_RATE, _PRETRAINED_RATE, _SMALL_NETWORK_RATE = 2e-3, 2e-4, 5e-3
_NARROW_ENCODER = 384  # A wider one learns at a rate lower in proportion.
_WARM_UP = 0.04
_CHECKPOINT_SECONDS = 180
_log = logging.getLogger("pydfs")


def train(
    lessons: Lessons,
    folder: Path,
    *,
    kind: str = "biaffine",
    encoder: str,
    passes: int | None,
    seed: int = 0,
    device: torch.device,
) -> None:
    """Train into ``folder``, going on from its checkpoint if it has one."""
    passes = passes or (20 if encoder == "bilstm" else 8)
    recipe = files.Recipe(kind, encoder, passes, seed, lessons.digest)
    if (folder / layout.DESCRIPTION).exists():
        begun = files.read_description(folder)[0]
        recipe = dataclasses.replace(recipe, batch_size=begun.batch_size)
        if begun != recipe:
            raise InputError(
                f"{folder}: holds a model with other data or settings; choose another folder"
            )
        if (folder / layout.WEIGHTS).exists() and not (folder / layout.CHECKPOINT).exists():
            _log.info("%s is fully trained already", folder)
            return
    elif device.type != "cpu" and recipe.pretrained:
        recipe = dataclasses.replace(recipe, batch_size=_GPU_BATCH_SIZE)
    _start(lessons, recipe, folder, device).finish(lessons)


def _start(lessons: Lessons, recipe: files.Recipe, folder: Path, device: torch.device) -> "_Run":
    torch.manual_seed(recipe.seed % 2**63)
    vocabulary, pretrained = lessons.vocabulary, None
    if recipe.pretrained:
        pretrained = PretrainedEncoder(recipe.encoder, vocabulary, True, device)
    network = files.build(recipe.kind, vocabulary, pretrained).to(device)
    folder.mkdir(parents=True, exist_ok=True)
    if pretrained:
        pretrained.save_description(folder / layout.ENCODER)
    files.write_description(folder, recipe, vocabulary)
    return _Run(network, pretrained, recipe, folder)


class _Run:
    def __init__(
        self,
        network: Network,
        pretrained: PretrainedEncoder | None,
        recipe: files.Recipe,
        folder: Path,
    ) -> None:
        self._network, self._recipe, self._folder = network, recipe, folder
        self._step, self._best = 0, -1.0
        self._unsaved: dict[str, torch.Tensor] = {}  # the best pass's weights
        slow = set(pretrained.model.parameters()) if pretrained else set()
        width = pretrained.width // 2 if pretrained else 0
        self._rates = (
            _RATE if recipe.kind == "biaffine" else _SMALL_NETWORK_RATE,
            _PRETRAINED_RATE * _NARROW_ENCODER / max(width, _NARROW_ENCODER),
        )
        groups = [
            {"params": [p for p in network.parameters() if p.requires_grad and (p in slow) == side]}
            for side in (False, True)
        ]
        fused = network.device.type in ("cpu", "cuda")
        self._optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=fused)
        if (folder / layout.CHECKPOINT).exists():
            self._resume()

    def _plan_pass(self, lessons: Lessons, rng: random.Random) -> list[list[Words]]:
        sentences = lessons.draw(rng)
        batches = group_by_length(self._network.sizes(sentences), self._recipe.batch_size, rng)
        return [[sentences[at] for at in batch] for batch in batches]

    def finish(self, lessons: Lessons) -> None:
        rng = random.Random(self._recipe.seed)
        passes = [self._plan_pass(lessons, rng) for _ in range(self._recipe.passes)]
        total, done = sum(map(len, passes)), 0
        progress = Progress(1)
        saved = time.monotonic()
        for number, batches in enumerate(passes, 1):
            left = batches[max(self._step - done, 0) :]
            done += len(batches)
            if not left:
                continue
            with progress.phase(f"Pass {number}", len(left), "batches"):
                for batch in left:
                    if time.monotonic() - saved > _CHECKPOINT_SECONDS:
                        self._checkpoint()
                        saved = time.monotonic()
                    self._learn(batch, total, number == 1)
                    progress.advance()
            self._end_pass(number, lessons.held_out)
        self._save_best()
        (self._folder / layout.CHECKPOINT).unlink(missing_ok=True)

    def _learn(self, sentences: list[Words], total: int, first_pass: bool) -> None:
        network = self._network.train()
        # Seeded by step, so that a resumed run draws what an unbroken one would.
        torch.manual_seed((self._recipe.seed * 1_000_003 + self._step) % 2**63)
        share = min((self._step + 1) / (_WARM_UP * total), 1) * (1 - self._step / total)
        for group, rate in zip(self._optimizer.param_groups, self._rates, strict=True):
            group["lr"] = rate * share
        batch = Batch(sentences, network.vocabulary, network.device)
        with fast_arithmetic(network):
            loss: Any = network.loss(batch, first_pass) / self._recipe.batch_size
        self._optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        self._optimizer.step()
        self._step += 1

    def _end_pass(self, number: int, held_out: Sequence[Words]) -> None:
        scores = dev_scores(self._network, held_out)
        figures = "".join(f", dev {name} {score:.2f}" for name, score in scores.items())
        _log.info("pass %d of %d%s", number, self._recipe.passes, figures)
        score = next(iter(scores.values()), 0.0)
        if score >= self._best:
            self._best = score
            weights = self._network.state_dict().items()
            self._unsaved = {name: value.to("cpu", copy=True) for name, value in weights}

    def _save_best(self) -> None:
        if self._unsaved:
            files.write_tensors(self._folder / layout.WEIGHTS, self._unsaved)
            self._unsaved = {}

    def _checkpoint(self) -> None:
        path = self._folder / layout.CHECKPOINT
        # Weights with no checkpoint beside them mean a finished run, so one comes first.
        if self._unsaved and not path.exists():
            checkpoints.save(path, self._network, [self._optimizer], [self._step, -1.0])
        self._save_best()
        checkpoints.save(path, self._network, [self._optimizer], [self._step, self._best])

    def _resume(self) -> None:
        path = self._folder / layout.CHECKPOINT
        step, self._best = checkpoints.resume(path, self._network, [self._optimizer])
        self._step = int(step)
        _log.info("resuming after batch %d", self._step)


def dev_scores(network: Network, sentences: Sequence[Words]) -> dict[str, float]:
    """Those that the sentences allow. The first chooses the best pass."""
    vocabulary, scores = network.vocabulary, {}
    pairs = list(zip(sentences, predict(network, sentences), strict=True))
    right = [
        word.head == head and word.deprel in (None, vocabulary.labels[label])
        for words, found in pairs
        for word, head, label in zip(words, found.heads, found.labels, strict=True)
        if word.head is not None
    ]
    if right:
        scores["LAS with subtypes"] = 100 * sum(right) / len(right)
    named = [
        (
            [entity_tag(word) or "O" for word in words],
            well_formed(vocabulary.entities[tag] for tag in found.entities),
        )
        for words, found in pairs
        if found.entities and entity_tag(words[0])
    ]
    if named:
        scores["span F1"] = entity_f1(named)
    return scores
