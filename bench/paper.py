"""Rerun the table of He, Daumé and Eisner (2013) on Universal Dependencies treebanks.

The paper used the Penn Treebank and CoNLL-X, so its accuracies cannot be compared with these; its
speed-ups, costs and losses can. TREEBANKS holds a folder for each language, with train, dev and
test as .conllu.gz. Models, curves and plots go to OUTPUT; models found there are used again.
"""

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path

import numpy as np
from tables import print_table

import pydfs

# Speed-up, feature cost in percent, UAS with selection and without; at first and second order.
# From the table in Daumé's talk "Better! Faster! Stronger*!".
PAPER = {
    "bg_btb": ((3.11, 45.4, 91.2, 91.3), (5.20, 44.3, 91.9, 92.3)),
    "zh_gsd": ((2.09, 43.5, 91.0, 91.3), (2.72, 49.4, 91.4, 91.7)),
    "en_ewt": ((5.58, 24.8, 91.7, 91.9), (5.27, 49.1, 92.5, 92.7)),
    "de_gsd": ((4.71, 21.0, 89.2, 89.3), (6.02, 36.6, 90.4, 90.2)),
    "ja_gsd": ((5.04, 16.2, 93.7, 93.6), (8.49, 19.9, 93.9, 93.9)),
    "pt_bosque": ((4.36, 32.9, 87.3, 87.1), (6.84, 40.4, 88.0, 88.3)),
    "sv_talbanken": ((3.60, 40.4, 88.8, 89.0), (5.04, 47.1, 89.0, 89.3)),
}
SELECTIONS = {
    "dynamic": ("--selection", "dynamic"),
    "dynamic, `--max-loss 0.5`": ("--max-loss", 0.5),
    "winners": ("--selection", "winners"),
    "vine": ("--selection", "vine"),
}


def command(*arguments: object) -> bytes:
    line = [sys.executable, "-m", "pydfs", *map(str, arguments)]
    return subprocess.run(line, check=True, stdout=subprocess.PIPE).stdout


def trained(treebank: Path, model: Path, *flags: object) -> Path:
    if not model.exists():
        files = (treebank / "train.conllu.gz", "--dev", treebank / "dev.conllu.gz")
        command("train", *files, *flags, "-o", model)
    return model


def time_selections(
    model: Path, test: Path, repetitions: int
) -> dict[str, tuple[float, float, float]]:
    """Return each selection's median speed-up, feature cost in percent, and UAS."""
    stats, parsed = model.with_suffix(".stats"), model.with_suffix(".conllu")
    settings = {"none": ("--selection", "none"), **SELECTIONS}
    seconds: dict[str, list[float]] = {name: [] for name in settings}
    figures = {}
    for _ in range(repetitions):
        for name, times in seconds.items():
            flags = (*settings[name], "--threads", 1, "--stats", stats, "-o", parsed)
            command("parse", "-m", model, test, *flags)
            report = json.loads(stats.read_text())
            times.append(report["parse_seconds"])
            if name not in figures:
                figures[name] = (100 * report["feature_cost"], pydfs.evaluate(test, parsed).uas)
    return {
        name: (float(np.median(np.divide(seconds["none"], times))), *figures[name])
        for name, times in seconds.items()
    }


def lead_over_static(model: Path, test: Path) -> tuple[float, float]:
    """The least UAS by which dynamic selection beats the static curve at equal cost and time."""
    report = command("curve", test, "-m", model, "--json", "-o", model.with_suffix(".png"))
    model.with_suffix(".json").write_bytes(report)
    curves: dict[str, list[dict[str, float]]] = json.loads(report)["curves"]

    def least_lead(axis: str) -> float:
        static = sorted((point[axis], point["uas"]) for point in curves["static"])
        costs, accuracies = zip(*static, strict=True)
        # A setting too conservative to drop any arc is `none` itself, where the curves meet. One
        # cheaper than every static setting has nothing to be compared with.
        points = [p for p in curves["dynamic"] if p["feature_cost"] < 1 and p[axis] >= costs[0]]
        leads = [p["uas"] - float(np.interp(p[axis], costs, accuracies)) for p in points]
        return min(leads, default=float("nan"))

    return least_lead("feature_cost"), least_lead("parse_seconds")


def print_with_mean(header: list[str], rows: dict[str, list[float]], cells: str) -> None:
    rows["mean"] = [statistics.mean(column) for column in zip(*rows.values(), strict=True)]
    print_table(["Treebank", *header], ((name, cells.format(*row)) for name, row in rows.items()))


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("treebanks", type=Path, metavar="TREEBANKS", help="Folder of the treebanks.")
    cli.add_argument("output", type=Path, metavar="OUTPUT", help="Folder for models and plots.")
    cli.add_argument(
        "--only",
        nargs="+",
        choices=PAPER,
        default=list(PAPER),
        help="Treebanks to run (default: all).",
    )
    cli.add_argument(
        "--turns", type=int, default=15, help="Number of repetitions (default: %(default)s)."
    )
    options = cli.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    print("The paper's data differ from these: compare speed-ups, costs and losses, not UAS.")
    print("Each selection's cell is its speed-up, feature cost and UAS lost.\n")

    for order in (1, 2):
        rows = {}
        for name in options.only:
            treebank, path = options.treebanks / name, options.output / f"{name}.mst{order}.pydfs"
            model = trained(treebank, path, "--templates", "mst", "--order", order)
            figures = time_selections(model, treebank / "test.conllu.gz", options.turns)
            full = figures.pop("none")[2]
            speed_up, cost, theirs, their_full = PAPER[name][order - 1]
            rows[name] = [full, figures["dynamic"][2]]
            rows[name] += [x for s, c, uas in figures.values() for x in (s, c, full - uas)]
            rows[name] += [speed_up, cost, their_full - theirs, their_full]
        print(f"Order {order}:\n")
        header = ["UAS, none", "UAS, dynamic", *SELECTIONS, "The paper", "Its UAS, none"]
        cells = "{:.1f} ×, {:.0f}%, {:.2f} | " * (len(SELECTIONS) + 1)
        print_with_mean(header, rows, "{:.2f} | {:.2f} | " + cells + "{:.1f}")

    rows = {}
    for name in options.only:
        treebank, test = options.treebanks / name, options.treebanks / name / "test.conllu.gz"
        parser = pydfs.load(trained(treebank, options.output / f"{name}.default.pydfs"))
        scores = pydfs.evaluate(test, parser.parse_all(pydfs.read_conllu(test)))
        leads = lead_over_static(options.output / f"{name}.mst1.pydfs", test)
        rows[name] = [scores.uas, scores.las, *leads]
    print("Default settings, and the least lead in UAS of dynamic over static selection (mst):\n")
    header = ["UAS", "LAS", "Lead at equal cost", "Lead at equal time"]
    print_with_mean(header, rows, " | ".join(["{:.2f}"] * 4))


if __name__ == "__main__":
    main()
