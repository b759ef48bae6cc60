import argparse
from pathlib import Path

from pydfs.cli import _options, _train
from pydfs.training import train_model


def add_arguments(cli: argparse.ArgumentParser) -> None:
    _train.add_arguments(cli, needs_raw_text=True)
    cli.add_argument("--teacher", required=True, type=Path, metavar="DIR", help="a neural parser")
    cli.add_argument(
        "--words",
        type=_options.positive,
        default=10_000_000,
        metavar="N",
        help="how many to label (default: %(default)s)",
    )
    cli.add_argument(
        "--cache", type=Path, metavar="DIR", help="for its labels (default: MODEL.labels)"
    )


def run(options: argparse.Namespace) -> None:
    training = _train.training_options(options, "dense")
    device = _options.start_torch(options)
    from pydfs._neural.compiling import compile_teacher

    cache = options.cache or Path(f"{options.output}.labels")
    _train.write_model(
        options.output,
        lambda: compile_teacher(
            options.teacher, options.words, cache, device, training, train_model
        ),
    )
