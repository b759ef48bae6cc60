"""Flags that several commands share."""

import argparse
import math

from pydfs._input import check_encoding
from pydfs._parser import DEFAULT_MAX_LOSS, SELECTIONS


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _points(text: str) -> float:
    try:
        points = float(text)
    except ValueError:
        points = math.nan
    if not 0 <= points < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 up")
    return points


def _encoding(text: str) -> str:
    try:
        return check_encoding(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_model(cli: argparse.ArgumentParser) -> None:
    cli.add_argument("-m", "--model", help="a model file (default: the English model)")


def add_encoding(cli: argparse.ArgumentParser) -> None:
    cli.add_argument("--encoding", type=_encoding, help="of the input, if not UTF-8 or UTF-16")


def add_threads(cli: argparse.ArgumentParser) -> None:
    cli.add_argument("--threads", type=positive, metavar="N", help="(default: all cores)")


def add_selection(cli: argparse.ArgumentParser) -> None:
    cli.add_argument(
        "--selection",
        choices=SELECTIONS,
        default="dynamic",
        help="how features are chosen (default: %(default)s)",
    )
    cli.add_argument(
        "--max-loss",
        type=_points,
        default=DEFAULT_MAX_LOSS,
        metavar="POINTS",
        help="the UAS to give up for speed, against --selection none (default: %(default)s)",
    )
