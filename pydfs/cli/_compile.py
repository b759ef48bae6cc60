import argparse
import dataclasses
from pathlib import Path

import pydfs
from pydfs.cli import _neural, _options, _train
from pydfs.training import train_model


def add_arguments(cli: argparse.ArgumentParser) -> None:
    _train.add_arguments(cli, needs_raw_text=True)
    cli.add_argument(
        "--teacher",
        type=Path,
        metavar="DIR",
        help="Folder of the neural parser that labels the raw text, from `pydfs neural train` "
        "(default: the teacher of many languages, adapted to your treebank).",
    )
    cli.add_argument(
        "--words",
        type=_options.positive,
        metavar="N",
        help="Number of words of raw text for the teacher to label (default: a million, or ten "
        "million with --teacher).",
    )
    cli.add_argument(
        "--cache",
        type=Path,
        metavar="DIR",
        help="Folder for the teacher's labels and for checkpoints (default: MODEL.labels).",
    )


def run(options: argparse.Namespace) -> None:
    training = _train.training_options(options, "dense")
    training = dataclasses.replace(training, device=_options.start_torch(options))
    from pydfs._train.distill.labelling import LabelConfig, label_raw_text
    from pydfs._train.distill.pipeline import DistillConfig, distill

    cache = options.cache or Path(f"{options.output}.labels")
    architectures = tuple(_neural.architectures().values())
    labelling = LabelConfig(options.teacher, cache, options.words, architectures)

    def train() -> pydfs.Parser:
        if training.scorer == "dense":
            return distill(training, DistillConfig(labelling, checkpoints=cache))
        return train_model(label_raw_text(training, labelling))

    _train.write_model(options.output, train)
