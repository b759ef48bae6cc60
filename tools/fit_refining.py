"""Fit the constants of --refine to the teacher and the shipped models, on held-out dev sentences.

Run it whenever either changes; it rewrites pydfs/models/refine.json. The weights of the two models'
scores get the greatest likelihood, first for all languages together and then for each, drawn
towards the common ones. The thresholds of doubt then spend a fixed share of the teacher's time
where it repairs most. DATA is the folder that tools/build_language.py reads.
"""

import argparse
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from language_build.samples import read_entities, read_trees
from scipy import optimize, special

import pydfs
from pydfs import _core
from pydfs._base.sentence import sentence_from_columns
from pydfs._io.iob2 import entity_tag
from pydfs._io.output import open_atomically
from pydfs._parse.joint_scores import KINDS, Matrix, Opinion, Weights, choices_of, make_translations
from pydfs._parse.refining import CALIBRATION_FILE, treebank_of
from pydfs._teacher import shipped
from pydfs._train.examples import spread_words

_TIME_SHARE = 0.3  # of the subwords go to the teacher, in the mean of the languages
_SPREAD = 0.15  # the prior's standard deviation of a language's weight around the common one
_FIRST_WEIGHTS = dict.fromkeys(KINDS, (0.6, 0.5))
_KEPT_CHOICES = 10  # The likelihood needs only each word's best choices.

Words = Sequence[pydfs.Word]
Forms = tuple[str, ...]


class RecordingOpinion(Opinion):
    """Keeps both models' scores for each kind of choice."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.scores: dict[str, Matrix] = {}

    def combine(self, kind: str, fast: Matrix, heads: list[int]) -> Matrix:
        self.scores[kind] = np.stack([self.teachers(kind, fast, heads), fast], -1)
        return super().combine(kind, fast, heads)


class Trial:
    """Stands in for a model's refiner, and runs the teacher only once on each sentence."""

    def __init__(self, code: str, entities: bool) -> None:
        self.fast = pydfs.load(code, entities=entities)
        self.treebank = treebank_of(self.fast._archive)
        self.opinions: dict[Forms, RecordingOpinion] = {}
        self.expected_errors: dict[Forms, float] = {}
        vocabulary = shipped.load().vocabularies[self.treebank]
        self._translations = make_translations(vocabulary, self.fast._archive)
        self._scores: dict[Forms, Any] = {}
        self._weights: Weights = _FIRST_WEIGHTS

    def refine(self, gold: Sequence[Words], weights: Weights) -> list[pydfs.Sentence]:
        self._weights = weights
        parser = self.fast._with()
        parser._engine = _core.Engine(parser._archive, parser._settings, lambda model: self)
        return parse_forms(parser, gold)

    def consult(
        self, candidates: list[tuple[list[str], float]], use: Callable[[int, Opinion], None]
    ) -> None:
        for number, (listed, expected_errors) in enumerate(candidates):
            if (forms := tuple(listed)) not in self._scores:
                self._scores[forms] = shipped.load().score(forms, self.treebank)
            opinion = RecordingOpinion(self._scores[forms], self._translations, self._weights)
            self.opinions[forms], self.expected_errors[forms] = opinion, expected_errors
            use(number, opinion)


def forms_of(words: Words) -> Forms:
    return tuple(word.form for word in words)


def parse_forms(parser: pydfs.Parser, gold: Sequence[Words]) -> list[pydfs.Sentence]:
    return list(parser.parse_all((sentence_from_columns(forms_of(s)) for s in gold), threads=1))


def collect(trial: Trial, gold: Sequence[Words], kinds: Sequence[str]) -> dict[str, Matrix]:
    """For each kind, return scores by word, choice and model. The right choice comes first."""
    choices = choices_of(trial.fast._archive)
    numbers = {kind: {name: at for at, name in enumerate(choices[kind])} for kind in choices}
    has_xpos = any(xpos for _, xpos, _ in choices["full_tags"])
    rows: dict[str, list[Matrix]] = {kind: [] for kind in kinds}
    for words, parsed in zip(gold, trial.refine(gold, _FIRST_WEIGHTS), strict=True):
        if (opinion := trial.opinions.get(forms_of(words))) is None:  # It was cut into windows.
            continue
        for at, word in enumerate(words):
            names = {
                "labels": word.deprel if parsed[at].head == word.head else None,
                "coarse_tags": word.upos,
                "full_tags": (word.upos, (has_xpos and word.xpos) or "", word.feats or ""),
                "entities": entity_tag(word),
            }
            for kind in kinds:
                right = word.head if kind == "heads" else numbers[kind].get(names[kind])
                scores = opinion.scores[kind][at]
                if right is not None and scores[right, 1] > -np.inf:
                    rows[kind].append(_best_choices(scores, right))
    return {kind: np.array(found, np.float64) for kind, found in rows.items()}


def _best_choices(scores: Matrix, right: int) -> Matrix:
    """Scores are relative to the right choice. Padding lies far behind in both models."""
    others = np.delete(scores, right, 0) - scores[right]
    others = others[np.argsort(-others.sum(1))[:_KEPT_CHOICES]]
    padding = np.full((_KEPT_CHOICES - len(others), 2), -np.inf)
    rows = np.concatenate([np.zeros((1, 2)), others, padding])
    return np.asarray(np.nan_to_num(rows, neginf=-1000))


def fit_weights(scores: Matrix, prior: Sequence[float]) -> list[float]:
    def loss(weights: Matrix) -> tuple[float, Matrix]:
        totals, away = scores @ weights, (weights - prior) / _SPREAD
        gradient = np.einsum("wc,wcm->m", special.softmax(totals, 1), scores) + away / _SPREAD
        return special.logsumexp(totals, 1).sum() + away @ away / 2, gradient

    found = optimize.minimize(loss, prior, jac=True, bounds=[(0.05, None)] * 2)
    return [round(float(weight), 2) for weight in found.x]


class Outcome(NamedTuple):
    """Each array has a value for each sentence."""

    words: Any
    cost: Any
    expected_errors: Any
    fast_right: Any  # the words with the right head and label
    gain: Any  # how many more of those there are after refining


def measure(trial: Trial, gold: Sequence[Words], weights: Weights) -> Outcome:
    def arcs(words: Words) -> set[tuple[int, int | None, str]]:
        return {(word.id, word.head, (word.deprel or "").partition(":")[0]) for word in words}

    rows = []
    parses = zip(gold, parse_forms(trial.fast, gold), trial.refine(gold, weights), strict=True)
    for words, fast, refined in parses:
        if (errors := trial.expected_errors.get(forms_of(words))) is not None:
            before, after = (len(arcs(words) & arcs(one.words)) for one in (fast, refined))
            cost = shipped.load().cost(forms_of(words))
            rows.append((len(words), cost, errors, before, after - before))
    return Outcome(*np.array(rows).T)


def fit_thresholds(outcomes: dict[str, Outcome]) -> dict[str, float]:
    """A language's threshold is lower if the teacher repairs more of its expected errors."""
    rates = {name: max(o.gain.sum() / o.expected_errors.sum(), 0) for name, o in outcomes.items()}
    common = max(float(np.mean(list(rates.values()))), 1e-3)
    # A sample measures a rate only roughly, so each is drawn halfway to the common one.
    scales = {name: 2 * common / (rate + common) for name, rate in rates.items()}

    def excess(threshold: float) -> float:
        shares = [share_sent(o, o.cost, threshold * scales[name]) for name, o in outcomes.items()]
        return float(np.mean(shares)) - _TIME_SHARE

    threshold = optimize.bisect(excess, 0, 2)
    return {name: round(threshold * scale, 4) for name, scale in ({"default": 1} | scales).items()}


def share_sent(outcome: Outcome, values: Any, threshold: float) -> float:
    return float(sum_sent(outcome, values, threshold) / values.sum())


def sum_sent(outcome: Outcome, values: Any, threshold: float) -> float:
    return float(values[outcome.expected_errors >= threshold * outcome.cost].sum())


def report(outcomes: dict[str, Outcome], thresholds: dict[str, float]) -> None:
    rows = {}
    for name, one in outcomes.items():
        gains = 0, sum_sent(one, one.gain, thresholds[name]), one.gain.sum()
        rows[name] = [100 * (one.fast_right.sum() + gain) / one.words.sum() for gain in gains]
        rows[name].append(100 * share_sent(one, one.cost, thresholds[name]))
    rows["mean"] = list(np.mean(list(rows.values()), 0))
    print(f"{'LAS, gold tokens':<16}{'none':>10}{'doubtful':>10}{'all':>10}{'% sent':>10}")
    for name, row in rows.items():
        print(f"{name:<16}" + "".join(f"{figure:10.1f}" for figure in row))


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("data", type=Path, metavar="DATA", help="The data folder.")
    cli.add_argument(
        "--words",
        type=int,
        default=3000,
        metavar="N",
        help="Words to take from each dev file (default: %(default)s).",
    )
    cli.add_argument(
        "--only", nargs="+", metavar="CODE", help="Languages to fit (default: all shipped ones)."
    )
    cli.add_argument(
        "-o", "--output", default=CALIBRATION_FILE, help="File to write (default: the shipped one)."
    )
    options = cli.parse_args()

    trials, gold, scores = {}, {}, {}
    for code in options.only or pydfs.languages():
        trial = Trial(code, entities=False)
        name = trial.treebank
        trials[name] = trial
        gold[name] = [
            s.words for s in spread_words(read_trees(options.data, code, "dev"), options.words)
        ]
        scores[name] = collect(trial, gold[name], [kind for kind in KINDS if kind != "entities"])
        if named := spread_words(read_entities(options.data, code, "dev"), options.words):
            scores[name] |= collect(Trial(code, entities=True), named, ["entities"])

    common = {}
    for kind in KINDS:
        pooled = [found[kind] for found in scores.values() if kind in found]
        first = _FIRST_WEIGHTS[kind]
        common[kind] = fit_weights(np.concatenate(pooled), first) if pooled else list(first)
    weights = {"default": common}
    for name, found in scores.items():
        weights[name] = common | {kind: fit_weights(found[kind], common[kind]) for kind in found}
    outcomes = {name: measure(trials[name], gold[name], weights[name]) for name in trials}
    thresholds = fit_thresholds(outcomes)
    report(outcomes, thresholds)

    entries = (
        f'  "{name}": ' + json.dumps({"threshold": thresholds[name], "weights": weights[name]})
        for name in weights
    )
    with open_atomically(options.output) as file:
        file.write(("{\n" + ",\n".join(entries) + "\n}\n").encode())


if __name__ == "__main__":
    main()
