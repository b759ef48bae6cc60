import argparse
from pathlib import Path

from pydfs.cli import _options, _train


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
    _train.choose_scorer(options, "dense")
    device = options.device = _options.start_torch(options)
    from pydfs._neural.compiling import compile_teacher

    cache = options.cache or Path(f"{options.output}.labels")
    _train.write_model(
        options,
        lambda settings: compile_teacher(
            options.files, options.teacher, options.words, cache, device, settings
        ),
    )
