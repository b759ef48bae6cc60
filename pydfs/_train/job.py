"""What the steps of one training run share."""

import dataclasses
import math

import numpy as np

from pydfs import _core
from pydfs._train.progress import Progress
from pydfs._train.treebank import Ids, Treebank

_PASSES = {"tokenizer": 8, "tagger": 8, "arcs": 8, "siblings": 4, "labels": 6, "vine": 3}
_PLENTY = 500_000  # Past this many words, passes and dropout shrink.
_GOLD_SHARE = 1 / 4  # Gold sentences are repeated until they are this share of model-labelled ones.


@dataclasses.dataclass
class Job:
    treebank: Treebank
    seed: int
    progress: Progress

    def mixed(self, gold: Ids, model_labelled: Ids) -> Ids:
        count = self.treebank.count_words
        copies = round(_GOLD_SHARE * count(model_labelled) / max(count(gold), 1))
        return np.concatenate([*[gold] * min(max(copies, 1), 10), model_labelled])

    def _restraint(self, ids: Ids) -> float:
        return math.sqrt(_PLENTY / max(self.treebank.count_words(ids), _PLENTY))

    def _passes(self, step: str, ids: Ids) -> int:
        return math.ceil(_PASSES[step] * math.sqrt(self._restraint(ids)))

    def work(self, step: str, ids: Ids) -> int:
        """How many words the step will report to the progress bar."""
        classifiers = 2 if step == "tagger" else 1
        return classifiers * self._passes(step, ids) * self.treebank.count_words(ids)

    def schedule(self, step: str, ids: Ids) -> _core.Schedule:
        passes = self._passes(step, ids)
        return _core.Schedule(
            self.seed % 2**64, passes, self._restraint(ids), self.progress.advance
        )
