"""Flags that several commands share."""

import argparse
import math
from typing import Any

from pydfs._base.extras import require_extra
from pydfs._base.threads import thread_count
from pydfs._io.input import check_encoding
from pydfs._models.registry import check_code
from pydfs._parse.parser import DEFAULT_MAX_LOSS, SELECTIONS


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


def language_code(text: str) -> str:
    try:
        return check_code(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_model(cli: argparse.ArgumentParser) -> None:
    cli.add_argument(
        "-m", "--model", help="a model file, or a code from `pydfs languages` (default: en)"
    )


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


def add_device(cli: argparse.ArgumentParser) -> None:
    cli.add_argument("--device", help="such as cpu or cuda:1 (default: a GPU if there is one)")


def show_progress() -> None:
    import logging

    logging.basicConfig(format="%(message)s")
    logging.getLogger("pydfs").setLevel(logging.INFO)


def start_torch(options: argparse.Namespace) -> Any:
    """Set PyTorch up as the flags say, and return its device."""
    require_extra("neural", "this command")
    import torch

    from pydfs._neural.parsing import choose_device

    show_progress()
    torch.set_num_threads(thread_count(options.threads))
    return choose_device(options.device)
