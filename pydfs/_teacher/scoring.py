"""Give a teacher's scores for every choice in a sentence, for refining a fast model's analysis."""

from collections.abc import Sequence
from pathlib import Path

import torch

from pydfs._base.word import Word
from pydfs._teacher import folder as storage
from pydfs._teacher.adapted import AdaptedParser
from pydfs._teacher.batch import Array, Batch
from pydfs._teacher.devices import choose_device

_BLANK = Word._make([None] * len(Word._fields))


class Scores:
    """Each array has log-probabilities, with a row for each word and a column for each choice."""

    def __init__(self, network: AdaptedParser, forms: Sequence[str], treebank: str) -> None:
        self._network, self._treebank = network, treebank
        words = [_BLANK._replace(form=form) for form in forms]
        vocabulary = network.outputs.treebanks[treebank]
        self._batch = Batch([words], vocabulary, network.device, [network.treebank_ids[treebank]])
        with torch.no_grad(), network.mixed_precision():
            self._vectors = network.encode(self._batch)
            self.arcs = _log_probabilities(network.arc_scores(self._vectors, self._batch))
        self.tags = self._classes("tag")

    @property
    def entities(self) -> Array:
        return self._classes("entity")

    def labels(self, heads: Sequence[int]) -> Array:
        return self._classes("label", self._batch.pad([heads]))

    def _classes(self, output: str, heads: torch.Tensor | None = None) -> Array:
        network = self._network
        with torch.no_grad(), network.mixed_precision():
            by_attribute = network.attribute_scores(output, self._vectors, heads)
            return _log_probabilities(network.scorer(self._treebank, output)(by_attribute))


def _log_probabilities(scores: torch.Tensor) -> Array:
    return scores[0].float().log_softmax(-1).cpu().numpy()


class Teacher:
    """Any thread may use it."""

    def __init__(self, folder: Path) -> None:
        self.device = choose_device(None)
        self._network = storage.load_adapted(folder, self.device)
        self.vocabularies = self._network.outputs.treebanks
        self.id = storage.weights_digest(folder).hex()[:8]

    def cost(self, forms: Sequence[str]) -> int:
        """The time for a sentence grows with this number, which counts its subwords."""
        return self._network.input_length([_BLANK._replace(form=form) for form in forms])

    def score(self, forms: Sequence[str], treebank: str) -> Scores:
        """A sentence goes alone, since its neighbours in a batch would change the last bits."""
        return Scores(self._network, forms, treebank)
