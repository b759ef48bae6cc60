"""Rerun the experiments of Daumé's talk on speed and accuracy: learned priorities, and coaching.

The arcs' scores are MODEL's. Priorities and the winner classifier learn from DEV, which the model
must not have learned from, and are measured on TEST. The frontier is drawn to OUTPUT.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from tables import print_table

import pydfs
from pydfs import _core
from pydfs._methods import priorities
from pydfs._methods.priorities import Outcome
from pydfs._models.archives import with_arrays
from pydfs._train.calibration.dense import BASELINES
from pydfs._train.calibration.measurement import Trial, measure, thresholds
from pydfs._train.calibration.winners import train_winners
from pydfs._train.progress import Progress
from pydfs._train.treebank import read_treebank

PRICES = (0.003, 0.01, 0.1)  # Each is the price of a pop, in right heads.
BEAMS = (6, 4, 2, 1)  # In nats.
PUBLISHED = {
    "Uniform cost": "93.3 at 1.0 ×",
    "Pruned": "92.0 at 0.33 ×",
    "Apprenticeship": "84.2 at 0.85 ×",
    "Policy gradient": "56.4 at 0.46 ×",
    "Oracle-infused": "91.2 at 0.46 ×",
}


def searches(
    dev: _core.AgendaExamples, test: _core.AgendaExamples
) -> Iterator[tuple[str, str, Outcome]]:
    uniform = priorities.by_feature("surprise")
    yield "Uniform cost", "", priorities.evaluate(test, uniform)
    yield "By regret", "", priorities.evaluate(test, priorities.by_feature("regret"))
    for beam in BEAMS:
        yield "Pruned", f"beam {beam}", priorities.evaluate(test, uniform, beam)
    yield "Apprenticeship", "", priorities.evaluate(test, priorities.apprenticeship(dev))
    for name, infused in (("Policy gradient", False), ("Oracle-infused", True)):
        for price in PRICES:
            weights = priorities.policy_gradient(dev, price, infused)
            yield name, f"λ {price}", priorities.evaluate(test, weights)


def draw(found: list[tuple[str, str, Outcome]], path: Path) -> None:
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots()
    for method in dict.fromkeys(name for name, _, _ in found):
        points = [(o.pops / found[0][2].pops, o.uas) for name, _, o in found if name == method]
        axes.plot(*zip(*points, strict=True), "o-", label=method)
    axes.set(xscale="log", xlabel="Pops, against uniform-cost search", ylabel="UAS")
    axes.legend(frameon=False)
    figure.savefig(path, dpi=110)


def imitation_rows(dev: Trial, test: Trial) -> Iterator[tuple[object, ...]]:
    stages = dev[0].stages
    common = {} if isinstance(dev[0], _core.SparseModel) else BASELINES
    for name, coached in (("DAgger", False), ("Coaching", True)):
        model = with_arrays(dev[0], train_winners([dev], False, Progress(1), coached, **common))
        outcomes = (
            measure([(model, test[1])], thresholds(stages, winners=[odds] * (stages - 1), **common))
            for odds in (3, 2, 1)
        )
        yield name, *(f"{one.uas:.2f} at {100 * one.feature_cost:.0f}%" for one in outcomes)


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("model", metavar="MODEL", help="Model file or language code.")
    cli.add_argument("dev", metavar="DEV", help="CoNLL-U file to learn from.")
    cli.add_argument("test", metavar="TEST", help="CoNLL-U file to measure on.")
    cli.add_argument("output", type=Path, metavar="OUTPUT", help="Image file for the plot.")
    options = cli.parse_args()
    archive = pydfs.load(options.model)._archive
    model = _core.open_model(archive)
    treebank = read_treebank([options.dev], options.test, False, None)
    dev, test = treebank.sample(treebank.train), treebank.sample(treebank.dev)
    if isinstance(model, _core.SparseModel):
        treebank.corpus.reserve_codes()
        for sample, predicted_tags in ((dev, False), (dev, True), (test, False), (test, True)):
            treebank.corpus.encode(archive, sample, predicted_tags)

    examples = [_core.AgendaExamples(model, part, thresholds(model.stages)) for part in (dev, test)]
    found = list(searches(*examples))
    rows = (
        (f"{name} {setting}", o.uas, f"{o.pops / found[0][2].pops:.3f} ×", PUBLISHED.get(name, ""))
        for name, setting, o in found
    )
    floor = 2 * sum(map(examples[1].words, range(len(examples[1])))) / found[0][2].pops
    print(f"A tree takes at least two pops a word, which is {floor:.3f} ×.\n")
    print_table(("Search", "UAS", "Pops", "Published recall and pops"), rows)
    draw(found, options.output)

    pruned = _core.AgendaExamples(model, test, model.thresholds("dynamic", 0.2))
    timings = {
        f"{arcs}, from {words} words": [one.time_decoders(words) for _ in range(5)]
        for arcs, one in (("All arcs", examples[1]), ("The loop's arcs", pruned))
        for words in (1, 40)
    }
    best = {name: np.min(repetitions, 0).clip(1e-9) for name, repetitions in timings.items()}
    header: tuple[str, ...] = ("Sentences", "The agenda's time, over the chart's")
    print_table(header, ((name, float(agenda / chart)) for name, (chart, agenda) in best.items()))

    header = ("UAS and feature cost", *(f"Winning at log-odds {odds}" for odds in (3, 2, 1)))
    print_table(header, imitation_rows((model, dev), (model, test)))


if __name__ == "__main__":
    main()
