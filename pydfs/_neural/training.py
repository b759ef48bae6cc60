"""The training loop that every kind shares, with checkpoints."""

import collections
import hashlib
import logging
import random
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from pydfs._errors import InputError
from pydfs._io.input import StrPath
from pydfs._neural import folder as files
from pydfs._neural.data import Batch, Vocabulary, Words, group_by_length
from pydfs._neural.network import Network
from pydfs._neural.parsing import fast_arithmetic, predict
from pydfs._neural.pretrained import PretrainedEncoder
from pydfs._training.data import read_sentences
from pydfs._training.progress import Progress

_BATCH_WORDS = 560
_RATE, _PRETRAINED_RATE, _SMALL_NETWORK_RATE = 2e-3, 2e-4, 5e-3
_WARM_UP = 0.04
_CHECKPOINT_SECONDS = 180
_log = logging.getLogger("pydfs")


def train(
    paths: Sequence[StrPath],
    folder: Path,
    *,
    dev: StrPath | None,
    kind: str,
    encoder: str,
    passes: int | None,
    seed: int,
    device: torch.device,
    encoding: str | None,
) -> None:
    """Train into ``folder``, going on from its checkpoint if it has one."""
    parts = read_sentences(paths, dev, encoding)
    sentences, held_out = ([sentence.words for sentence in part] for part in parts)
    texts = ("".join(sentence.to_conllu() for sentence in part) for part in parts)
    digest = hashlib.sha256("\0".join(texts).encode()).hexdigest()
    recipe = files.Recipe(kind, encoder, passes or (20 if encoder == "bilstm" else 8), seed, digest)
    if (folder / files.DESCRIPTION).exists():
        if files.read_description(folder)[0] != recipe:
            raise InputError(
                f"{folder}: holds a model with other data or settings; choose another folder"
            )
        if (folder / files.WEIGHTS).exists() and not (folder / files.CHECKPOINT).exists():
            _log.info("%s is fully trained already", folder)
            return

    torch.manual_seed(seed % 2**63)
    vocabulary = Vocabulary.of(sentences)
    pretrained = PretrainedEncoder(encoder, vocabulary, True) if recipe.pretrained else None
    network = files.build(kind, vocabulary, pretrained).to(device)
    folder.mkdir(parents=True, exist_ok=True)
    if pretrained:
        pretrained.save_description(folder / files.ENCODER)
    files.write_description(folder, recipe, vocabulary)
    _Run(network, pretrained, recipe, folder).finish(sentences, held_out)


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
        slow = set(pretrained.model.parameters()) if pretrained else set()
        self._rates = (
            _RATE if recipe.kind == "biaffine" else _SMALL_NETWORK_RATE,
            _PRETRAINED_RATE,
        )
        groups = [
            {"params": [p for p in network.parameters() if p.requires_grad and (p in slow) == side]}
            for side in (False, True)
        ]
        fused = network.label_penalties.device.type in ("cpu", "cuda")
        self._optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=fused)
        if (folder / files.CHECKPOINT).exists():
            self._resume()

    def finish(self, sentences: Sequence[Words], held_out: Sequence[Words]) -> None:
        rng = random.Random(self._recipe.seed)
        passes = [group_by_length(sentences, _BATCH_WORDS, rng) for _ in range(self._recipe.passes)]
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
                    self._learn([sentences[at] for at in batch], total, number == 1)
                    progress.advance()
            self._end_pass(number, held_out)
        (self._folder / files.CHECKPOINT).unlink()

    def _learn(self, sentences: list[Words], total: int, first_pass: bool) -> None:
        network = self._network.train()
        # Seeded by step, so that a resumed run draws what an unbroken one would.
        torch.manual_seed((self._recipe.seed * 1_000_003 + self._step) % 2**63)
        share = min((self._step + 1) / (_WARM_UP * total), 1) * (1 - self._step / total)
        for group, rate in zip(self._optimizer.param_groups, self._rates, strict=True):
            group["lr"] = rate * share
        batch = Batch(sentences, network.vocabulary, network.label_penalties.device)
        with fast_arithmetic(network):
            loss: Any = network.loss(batch, first_pass) / _BATCH_WORDS
        self._optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        self._optimizer.step()
        self._step += 1

    def _end_pass(self, number: int, held_out: Sequence[Words]) -> None:
        score = _las(self._network, held_out)
        figure = f": dev LAS {score:.2f}, with subtypes" if held_out else ""
        _log.info("pass %d of %d%s", number, self._recipe.passes, figure)
        better = score >= self._best
        self._best = max(score, self._best)
        # Weights with no checkpoint beside them mean a finished run, so one comes first.
        if not (self._folder / files.CHECKPOINT).exists():
            self._checkpoint()
        if better:
            files.write_tensors(self._folder / files.WEIGHTS, self._network.state_dict())
        self._checkpoint()

    def _checkpoint(self) -> None:
        tensors = {f"network/{name}": value for name, value in self._network.state_dict().items()}
        for number, moments in self._optimizer.state_dict()["state"].items():
            tensors |= {f"{number}/{name}": value for name, value in moments.items()}
        tensors["run/place"] = torch.tensor([self._step, self._best], dtype=torch.float64)
        files.write_tensors(self._folder / files.CHECKPOINT, tensors)

    def _resume(self) -> None:
        parts: dict[str, dict[str, Any]] = collections.defaultdict(dict)
        for key, value in files.read_tensors(self._folder / files.CHECKPOINT).items():
            owner, _, name = key.partition("/")
            parts[owner][name] = value
        step, self._best = parts.pop("run")["place"].tolist()
        self._step = int(step)
        self._network.load_state_dict(parts.pop("network"))
        state = {int(number): moments for number, moments in parts.items()}
        self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": state})
        _log.info("resuming after batch %d", self._step)


def _las(network: Network, sentences: Sequence[Words]) -> float:
    labels = network.vocabulary.labels
    right = [
        word.head == head and word.deprel in (None, labels[label])
        for words, found in zip(sentences, predict(network, sentences), strict=True)
        for word, head, label in zip(words, found.heads, found.labels, strict=True)
        if word.head is not None
    ]
    return 100 * sum(right) / max(len(right), 1)
