"""Choose the sentences that go to the teacher, and run it on them. The core does the rest."""

import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pydfs import _core
from pydfs._base.errors import ModelError
from pydfs._base.threads import map_in_order
from pydfs._models.card import read_card
from pydfs._models.languages import language_codes, load_language
from pydfs._models.registry import MODELS
from pydfs._parse.joint_scores import Opinion, Weights, make_translations
from pydfs._teacher import shipped

CALIBRATION_FILE = MODELS / "refine.json"

Forms = Sequence[str]


class Calibration(NamedTuple):
    """What tools/fit_refining.py measured for one treebank."""

    weights: Weights
    threshold: float  # A sentence is in doubt from this many expected errors for each subword.


def read_calibration(treebank: str) -> Calibration:
    stored = json.loads(CALIBRATION_FILE.read_bytes())
    return Calibration(**stored.get(treebank, stored["default"]))


def treebank_of(model: _core.Archive) -> str:
    """Return the teacher's name for the model's treebank. Raises ModelError if it has none."""
    language = model.language.decode(errors="replace")
    card = read_card(model)
    treebank = load_language(language).data.treebank if language in language_codes() else None
    # A source is written "UD Swedish-Talbanken 2.8", and the model's main treebank comes first.
    sources = [credit.source for credit in card.credits if credit.role == "Treebanks"]
    name = sources[0].rpartition(" ")[0].rpartition("-")[2].lower() if sources else None
    if not language:
        cause = "it was trained on a treebank of its own, in no stated language"
    elif treebank is None:
        cause = f"the teacher has not learned its language, {language}"
    elif name != treebank.partition("_")[2] or "dense" not in model.sections():
        cause = f"it was trained on a treebank of its own, and the teacher follows {treebank}"
    else:
        return treebank
    raise _no_teacher(cause)


def _no_teacher(cause: str) -> ModelError:
    return ModelError(
        f"this model has no teacher to refine with: {cause}; use a model from `pydfs languages`, "
        "or parse without refining"
    )


class Refiner:
    """The teacher of one model. It is immutable, and the core may call it from any thread."""

    def __init__(self, model: _core.Archive, only_doubtful: bool, threads: int) -> None:
        self._treebank = treebank_of(model)
        self.teacher = shipped.load()
        if (vocabulary := self.teacher.vocabularies.get(self._treebank)) is None:
            raise _no_teacher(f"the teacher has not learned {self._treebank}")
        self._translations = make_translations(vocabulary, model)
        self._calibration = read_calibration(self._treebank)
        self._only_doubtful = only_doubtful
        self._threads = threads if self.teacher.device.type == "cpu" else 1

    def consult(
        self, candidates: list[tuple[Forms, float]], use: Callable[[int, Opinion], None]
    ) -> None:
        """Each candidate is a sentence and its expected errors. ``use`` gets the chosen ones."""
        from pydfs._teacher.devices import single_threaded

        threshold = self._calibration.threshold if self._only_doubtful else 0
        chosen = [
            number
            for number, (forms, expected_errors) in enumerate(candidates)
            if expected_errors >= threshold * self.teacher.cost(forms)
        ]

        def score(number: int) -> Any:
            return self.teacher.score(candidates[number][0], self._treebank)

        # PyTorch's own threads would multiply ours, change the last bits, and hang after a fork.
        with single_threaded():
            scored = map_in_order(score, chosen, max(min(self._threads, len(chosen)), 1))
            for number, scores in zip(chosen, scored, strict=True):
                use(number, Opinion(scores, self._translations, self._calibration.weights))
