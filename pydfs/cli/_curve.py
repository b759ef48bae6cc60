import argparse
import contextlib
import json
from pathlib import Path, PurePath
from typing import Any

import pydfs
from pydfs._base.extras import require_extra
from pydfs._io.output import open_atomically
from pydfs._parse.language_choice import FALLBACK
from pydfs._train.calibration.trade_offs import measure_curves
from pydfs.cli import _options
from pydfs.cli._one_model import for_sentences


def _plot_path(text: str) -> PurePath:
    if PurePath(text).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise argparse.ArgumentTypeError(f"{text!r} must end in .png, .svg or .pdf")
    return PurePath(text)


def add_arguments(cli: argparse.ArgumentParser) -> None:
    cli.add_argument("gold", metavar="GOLD", help="CoNLL-U file with gold trees to measure on.")
    _options.add_model(cli)
    cli.add_argument(
        "-o",
        "--output",
        type=_plot_path,
        metavar="OUT.png",
        help="Also draw the curves, into this PNG, SVG or PDF file.",
    )
    cli.add_argument(
        "--json",
        action="store_true",
        help="Print JSON instead of a table, with the time of each stage too.",
    )
    _options.add_encoding(cli)


def run(options: argparse.Namespace) -> None:
    if options.output:
        require_extra("plot", "drawing a plot")
    with open_atomically(options.output) if options.output else contextlib.nullcontext() as image:
        report = measure_curves(_parser(options), options.gold, options.encoding)
        if image:
            from pydfs._viz.curve import plot_curves

            plot_curves(report, image, options.output.suffix[1:].lower())
    print(json.dumps(report, indent=2) if options.json else _table(report["curves"]))


def _parser(options: argparse.Namespace) -> pydfs.Parser:
    parser = pydfs.load(options.model)
    if parser._model is not None:
        return parser
    if not Path(options.gold).is_file():  # A pipe cannot be read twice.
        return pydfs.load(FALLBACK)
    gold = list(pydfs.read_conllu(options.gold, encoding=options.encoding))
    return for_sentences(parser, gold, options.gold)


def _table(curves: dict[str, Any]) -> str:
    rows = [f"{'selection':<10}{'setting':<16}{'UAS':>7}{'LAS':>7}{'cost':>7}{'speed-up':>10}"]
    for name, points in curves.items():
        for point in points:
            setting = "".join(
                f"{key} {point[key]}" for key in ("max_loss", "templates", "layers") if key in point
            )
            speed_up = curves["none"][0]["parse_seconds"] / max(point["parse_seconds"], 1e-9)
            figures = "{uas:7.2f}{las:7.2f}{feature_cost:7.3f}".format(**point)
            rows.append(f"{name:<10}{setting:<16}{figures}{speed_up:10.2f}")
    return "\n".join(rows)
