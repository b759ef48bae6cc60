"""The state that the steps of one training run share."""

import dataclasses
import math

import numpy as np

from pydfs import _core
from pydfs._train.progress import Progress
from pydfs._train.treebank import Ids, Treebank

_EPOCHS = {"tokenizer": 8, "tagger": 8, "arcs": 8, "siblings": 4, "labels": 6, "vine": 3}
_LARGE_CORPUS = 500_000  # With more words than this, there are fewer epochs and less dropout.
_GOLD_SHARE = 1 / 4  # Gold sentences are repeated until they are this share of model-labelled ones.


@dataclasses.dataclass
class Job:
    treebank: Treebank
    seed: int
    progress: Progress

    def mixed(self, gold: Ids, model_labelled: Ids) -> Ids:
        """Join the sentences, with the gold ones repeated so that they are not outweighed."""
        count = self.treebank.count_words
        copies = round(_GOLD_SHARE * count(model_labelled) / max(count(gold), 1))
        return np.concatenate([*[gold] * min(max(copies, 1), 10), model_labelled])

    def _size_factor(self, ids: Ids) -> float:
        return math.sqrt(_LARGE_CORPUS / max(self.treebank.count_words(ids), _LARGE_CORPUS))

    def _epochs(self, step: str, ids: Ids) -> int:
        return math.ceil(_EPOCHS[step] * math.sqrt(self._size_factor(ids)))

    def work(self, step: str, ids: Ids) -> int:
        """How many words the step will report to the progress bar."""
        classifiers = 2 if step == "tagger" else 1
        return classifiers * self._epochs(step, ids) * self.treebank.count_words(ids)

    def schedule(self, step: str, ids: Ids) -> _core.Schedule:
        epochs = self._epochs(step, ids)
        return _core.Schedule(
            self.seed % 2**64, epochs, self._size_factor(ids), self.progress.advance
        )
