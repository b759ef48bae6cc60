import argparse
import contextlib
import dataclasses
import signal
import sys
from collections.abc import Callable, Iterator
from typing import Any

import pydfs
from pydfs._io.output import open_atomically
from pydfs._train.options import CHOICES, TrainOptions
from pydfs.cli import _options
from pydfs.training import train_model


def add_arguments(cli: argparse.ArgumentParser, needs_raw_text: bool = False) -> None:
    def add_files(flag: str, description: str, required: bool = False) -> None:
        cli.add_argument(
            flag, nargs="+", action="extend", required=required, metavar="FILE", help=description
        )

    cli.add_argument("files", nargs="+", metavar="FILE", help="CoNLL-U files with gold trees.")
    cli.add_argument(
        "-o", "--output", required=True, metavar="MODEL", help="File to write the model to."
    )
    cli.add_argument(
        "--dev",
        metavar="FILE",
        help="CoNLL-U file that is used to tune and calibrate the model, but not to train it.",
    )
    add_files(
        "--raw-text",
        "Files of plain text in the same language, from which the model learns about words that "
        "the treebank lacks.",
        required=needs_raw_text,
    )
    add_files(
        "--model-labelled",
        "CoNLL-U files that a slower, more accurate parser has labelled (silver data).",
    )
    add_files(
        "--lexicon",
        "Files of extra lemmas. Each line has a form, its lemma, its UPOS and optionally its "
        "FEATS, separated by tabs.",
    )
    add_files("--entities", "IOB2 files with named entities for a dense model to learn.")
    cli.add_argument(
        "--init",
        metavar="MODEL",
        help="Dense model to fine-tune, as a file or a shipped model's code, such as de.",
    )
    cli.add_argument(
        "--scorer",
        choices=("sparse", "dense"),
        help="Kind of model: sparse is linear over hashed features, and dense is a neural network, "
        "which needs PyTorch to train (default: sparse for train, dense for compile).",
    )
    cli.add_argument(
        "--passes",
        type=_options.positive,
        metavar="N",
        help="Number of training epochs for a dense model (default: set by the amount of text).",
    )
    _options.add_device(cli)
    cli.add_argument(
        "--order",
        type=int,
        choices=CHOICES["order"],
        default=1,
        help="Order of a sparse model: 1 scores each arc alone, and 2 also scores pairs of "
        "siblings (default: %(default)s).",
    )
    cli.add_argument(
        "--trees",
        choices=CHOICES["trees"],
        default="auto",
        help="Kind of tree to predict. Arcs may cross only in non-projective trees, and auto takes "
        "the kind that is more accurate on held-out sentences (default: %(default)s).",
    )
    cli.add_argument(
        "--templates",
        default="default",
        metavar="default|mst|FILE",
        help="Feature templates for a sparse model: a built-in set or a template file.",
    )
    cli.add_argument(
        "--rank",
        action="store_true",
        help="Reorder and regroup the feature templates by their usefulness on this treebank.",
    )
    cli.add_argument(
        "--learner",
        choices=CHOICES["learner"],
        default="softmax",
        help="Learning algorithm for a sparse model's arc scores (default: %(default)s).",
    )
    cli.add_argument(
        "--imitation",
        choices=CHOICES["imitation"],
        default="dagger",
        help="Imitation learning algorithm for the classifier that `parse --selection winners` "
        "uses (default: %(default)s).",
    )
    cli.add_argument(
        "--multiple-roots",
        action="store_true",
        help="Accept training sentences that have more than one root.",
    )
    cli.add_argument(
        "--seed", type=int, default=0, help="Seed for random numbers (default: %(default)s)."
    )
    cli.add_argument(
        "--language",
        type=_options.language_code,
        metavar="CODE",
        help="Language code to store in the model, such as de. The model then warns about text "
        "in other languages.",
    )
    cli.add_argument(
        "--credit",
        metavar="TEXT",
        help="Text for the model card that says who made the data and under what licence.",
    )
    cli.add_argument(
        "--notes", metavar="TEXT", help="Other text for the model card, such as known weaknesses."
    )
    _options.add_threads(cli)
    _options.add_encoding(cli)


def run(options: argparse.Namespace) -> None:
    training = training_options(options, "sparse")
    if training.scorer == "dense":
        training = dataclasses.replace(training, device=_options.start_torch(options))
    write_model(options.output, lambda: train_model(training))


def training_options(options: argparse.Namespace, default_scorer: str) -> TrainOptions:
    """Convert the flags, and settle the kind of model. Conflicting flags are a usage error."""
    values: dict[str, Any] = {}
    for field in dataclasses.fields(TrainOptions):
        if (value := getattr(options, field.name, None)) is not None:
            values[field.name] = tuple(value) if isinstance(value, list) else value
    try:
        training = TrainOptions(**values)
    except ValueError as error:
        options.refuse(str(error))
    return dataclasses.replace(training, scorer=training.model_kind(default_scorer))


@contextlib.contextmanager
def _instant_interrupt() -> Iterator[None]:
    """Let Ctrl-C end the process at once. Python acts on it only between library calls."""
    handler = signal.getsignal(signal.SIGINT)
    if handler is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def write_model(path: str, train: Callable[[], pydfs.Parser]) -> None:
    """Run the training, save its model, and report the model's held-out accuracy."""
    _options.show_progress()
    # The output is opened first, so that a wrong path fails before the training starts.
    with open_atomically(path) as output, _instant_interrupt():
        parser = train()
        output.write(parser._archive.to_bytes())
    held_out = parser.info()["held_out"]
    summary = (
        "; UAS {uas:.1f} and LAS {las:.1f} on {words:,} held-out words with gold tags, "
        "and LAS {las_predicted_tags:.1f} with its own tags"
    ).format(**held_out)
    print(f"wrote {path}{summary if held_out['words'] else ''}", file=sys.stderr)
