"""Plot what `measure_curves` found. The only importer of matplotlib."""

from typing import IO, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

# Colours that stay apart for colour-blind readers, each with its own marker.
_STYLES = {
    "dynamic": ("#0072b2", "o"),
    "winners": ("#009e73", "s"),
    "vine": ("#e69f00", "^"),
    "static": ("#777777", "v"),
    "none": ("#000000", "*"),
}
_POINTS_SHOWN = 8  # of UAS below the best; weaker settings would flatten the rest


def plot_curves(report: dict[str, Any], file: IO[bytes], image_format: str) -> None:
    figure = Figure(figsize=(11, 8), dpi=100, layout="constrained")
    (by_time, by_cost), (arcs, times) = figure.subplots(2, 2)
    curves = report["curves"]
    _plot_accuracy(by_time, curves, "parse_seconds", 1e6 / report["words"])
    by_time.set(title="Accuracy against time", xlabel="microseconds a word")
    _plot_accuracy(by_cost, curves, "feature_cost", 1)
    oracle = "gold arcs always win: UAS {uas:.1f} at cost {feature_cost:.2f}".format(
        **curves["oracle"][0]
    )
    by_cost.set(title="Accuracy against feature cost", xlabel=f"share of templates ({oracle})")
    _plot_stages(arcs, report["average_parse"], "undetermined_arcs", 1)
    arcs.set(title="The average parse: undetermined arcs", ylabel="arcs left after the stage")
    _plot_stages(times, report["average_parse"], "seconds", 1e6)
    times.set(title="The average parse: time", ylabel="microseconds in the stage")
    figure.savefig(file, format=image_format)


def _plot_accuracy(axes: Axes, curves: dict[str, Any], cost: str, scale: float) -> None:
    for name, (colour, marker) in _STYLES.items():
        points = sorted((point[cost] * scale, point["uas"]) for point in curves[name])
        axes.plot(*zip(*points, strict=True), color=colour, marker=marker, label=name, markersize=5)
    accuracies = [point["uas"] for name in _STYLES for point in curves[name]]
    best = max(accuracies)
    axes.set(ylabel="UAS", ylim=(max(min(accuracies), best - _POINTS_SHOWN) - 0.3, best + 0.3))
    axes.set_xscale("log")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")


def _plot_stages(axes: Axes, stages: dict[str, Any], field: str, scale: float) -> None:
    for side, (name, steps) in enumerate(stages.items()):
        places = np.arange(len(steps))
        heights = [step[field] * scale for step in steps]
        axes.bar(places + 0.4 * side - 0.2, heights, 0.4, color=_STYLES[name][0], label=name)
        axes.set_xticks(places, [step["stage"] for step in steps], rotation=30, ha="right")
    axes.grid(alpha=0.3, axis="y")
    axes.legend()
