"""Accuracy against time and feature cost, for each way of selecting features."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any

from pydfs import _core
from pydfs._io.input import StrPath
from pydfs._parse.parser import Parser
from pydfs._parse.settings import DEFAULT_MAX_LOSS
from pydfs._train.calibration.measurement import Outcome, measure, thresholds
from pydfs._train.treebank import read_treebank

_MAX_LOSSES = (0.05, 0.1, 0.2, 0.3, 0.5, 1, 2, 4, 8)
_REPEATS = 3


@dataclasses.dataclass
class _Setting:
    series: str
    label: dict[str, float]
    run: Callable[[], Outcome]


def measure_curves(parser: Parser, gold: StrPath, encoding: str | None = None) -> dict[str, Any]:
    """Each time is the best of a few repetitions, each of which runs every setting once."""
    model = parser._engine.model()
    treebank = read_treebank([gold], None, single_root=False, encoding=encoding, purpose="score")
    if isinstance(model, _core.SparseModel):
        treebank.corpus.reserve_codes()
        treebank.corpus.encode(parser._archive, treebank.sample(treebank.train), False)
    sample, words = treebank.sample(treebank.train), treebank.count_words(treebank.train)
    settings = _settings(model, parser.info(), sample)
    repetitions = [[setting.run() for setting in settings] for _ in range(_REPEATS)]
    baseline = repetitions[0][0]
    curves: dict[str, list[dict[str, float]]] = {}
    for setting, outcomes in zip(settings, zip(*repetitions, strict=True), strict=True):
        curves.setdefault(setting.series, []).append(
            setting.label
            | {
                "uas": outcomes[0].uas,
                "las": outcomes[0].las,
                "feature_cost": outcomes[0].spent / baseline.spent if baseline.spent else 1.0,
                "parse_seconds": min(outcome.seconds for outcome in outcomes),
            }
        )
    sentences = len(treebank.train)
    stages = {
        name: _average_parse(model, sample, name, sentences) for name in ("dynamic", "winners")
    }
    return {"sentences": sentences, "words": words, "curves": curves, "average_parse": stages}


def _settings(model: _core.Model, info: dict[str, Any], sample: _core.Sample) -> list[_Setting]:
    def runner(
        scorer: _core.Model, values: _core.Thresholds, **options: bool
    ) -> Callable[[], Outcome]:
        return functools.partial(measure, [(scorer, sample)], values, labels=True, **options)

    settings = [_Setting("none", {}, runner(model, thresholds(model.stages)))]
    for name in ("dynamic", "winners", "vine"):
        rows = {tuple(model.thresholds(name, loss).to_row()): loss for loss in _MAX_LOSSES[::-1]}
        settings += [
            _Setting(name, {"max_loss": loss}, runner(model, model.thresholds(name, loss)))
            for loss in reversed(rows.values())
        ]
    oracle = thresholds(model.stages, winners=[0] * model.stages)
    if isinstance(model, _core.SparseModel):
        for count in _static_counts(info):
            static = model.with_first_templates(count)
            run = runner(static, thresholds(static.stages))
            settings.append(_Setting("static", {"templates": count}, run))
    else:
        oracle.label_margin = 0
        for count in range(1, model.stages + 1):
            run = runner(model, thresholds(model.stages, unused_stages=model.stages - count))
            settings.append(_Setting("static", {"layers": count}, run))
    return [*settings, _Setting("oracle", {}, runner(model, oracle, gold_wins=True))]


def _static_counts(info: dict[str, Any]) -> list[int]:
    """Return the template counts at the middle and the end of each arc group."""
    counts, total = {info["templates"]}, 0
    for group in info["groups"]:
        if group["kind"] == "arcs":
            size = len(group["templates"])
            counts |= {total + (size + 1) // 2, total + size}
            total += size
    return sorted(counts)


def _average_parse(
    model: _core.Model, sample: _core.Sample, selection: str, sentences: int
) -> list[dict[str, Any]]:
    values = model.thresholds(selection, DEFAULT_MAX_LOSS)
    runs = [_core.profile_stages(model, sample, values) for _ in range(_REPEATS)]
    stage = "group" if isinstance(model, _core.SparseModel) else "layer"
    names = ["candidates", *(f"{stage} {n + 1}" for n in range(model.stages)), "decode, label"]
    return [
        {
            "stage": name,
            "seconds": seconds / sentences,
            "undetermined_arcs": arcs / sentences,
            "undetermined_words": words / sentences,
        }
        for name, seconds, arcs, words in zip(
            names, *min(runs, key=lambda r: sum(r[0])), strict=True
        )
    ]
