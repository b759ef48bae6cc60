import argparse
from pathlib import Path
from typing import TYPE_CHECKING

import pydfs
from pydfs._io.output import open_output
from pydfs.cli import _options

if TYPE_CHECKING:
    from pydfs._train.teacher import TrainableNetwork

SUBCOMMANDS = {
    "train": "Train a neural parser, such as a teacher for `pydfs compile`.",
    "parse": "Parse CoNLL-U with a neural parser.",
}


def add_arguments(cli: argparse.ArgumentParser, subcommand: str) -> None:
    if subcommand == "train":
        _add_train_arguments(cli)
    else:
        _add_parse_arguments(cli)
    _options.add_device(cli)
    _options.add_threads(cli)
    _options.add_encoding(cli)
    cli.set_defaults(subcommand=subcommand)


def _add_train_arguments(cli: argparse.ArgumentParser) -> None:
    cli.add_argument("files", nargs="+", metavar="FILE", help="CoNLL-U files with gold trees.")
    cli.add_argument(
        "-o", "--output", required=True, type=Path, metavar="DIR", help="Folder for the model."
    )
    cli.add_argument("--dev", metavar="FILE", help="CoNLL-U file on which to pick the best epoch.")
    for flag, summary in (
        ("--related", "Treebanks of related languages, from which to learn trees and UPOS."),
        ("--entities", "IOB2 files of named entities for a biaffine parser to learn."),
    ):
        cli.add_argument(flag, nargs="+", action="extend", default=[], metavar="FILE", help=summary)
    cli.add_argument(
        "--kind",
        choices=("graph", "transition", "biaffine"),
        default="biaffine",
        help="Architecture of the parser (default: %(default)s).",
    )
    cli.add_argument(
        "--encoder",
        default="bilstm",
        metavar="bilstm|NAME|DIR",
        help="Hugging Face name or folder of a pretrained encoder for a biaffine parser to "
        "adapt (default: bilstm, which uses none).",
    )
    cli.add_argument(
        "--passes",
        type=_options.positive,
        metavar="N",
        help="Number of epochs (default: 20, or 8 with a pretrained encoder).",
    )
    cli.add_argument("--seed", type=int, default=0, help="Random seed (default: %(default)s).")


def _add_parse_arguments(cli: argparse.ArgumentParser) -> None:
    cli.add_argument(
        "files", nargs="*", metavar="FILE", help="CoNLL-U files to parse (default: standard input)."
    )
    cli.add_argument(
        "-m", "--model", required=True, type=Path, metavar="DIR", help="Folder of the model."
    )
    cli.add_argument(
        "-o", "--output", metavar="OUT", help="File to write (default: standard output)."
    )
    cli.add_argument(
        "--retag", action="store_true", help="Replace the input's tags with predicted ones."
    )


def architectures() -> dict[str, type["TrainableNetwork"]]:
    """Return the network of each `--kind`. This imports PyTorch."""
    from pydfs._methods.neural.graph import GraphParser
    from pydfs._methods.neural.transition import TransitionParser
    from pydfs._train.teacher import TrainableBiaffine

    return {network.kind: network for network in (GraphParser, TransitionParser, TrainableBiaffine)}


def run(options: argparse.Namespace) -> None:
    if options.subcommand == "train":
        _train(options)
    else:
        _parse(options)


def _train(options: argparse.Namespace) -> None:
    if options.encoder != "bilstm" and options.kind != "biaffine":
        options.refuse("only --kind biaffine takes a pretrained --encoder")
    if options.entities and options.kind != "biaffine":
        options.refuse("only --kind biaffine learns --entities")
    device = _options.start_torch(options)
    from pydfs._train.options import TrainOptions
    from pydfs._train.teacher import TeacherConfig, read_teacher_data, train_teacher

    files = TrainOptions(
        files=tuple(options.files),
        dev=options.dev,
        entities=tuple(options.entities),
        encoding=options.encoding,
    )
    architecture = architectures()[options.kind]
    config = TeacherConfig(architecture, options.encoder, options.passes, options.seed)
    train_teacher(read_teacher_data(files, options.related), config, options.output, device)


def _parse(options: argparse.Namespace) -> None:
    _options.format_of_output(options, ("conllu",))
    device = _options.start_torch(options)
    from pydfs._teacher import folder, inference

    network = folder.load(options.model, device, tuple(architectures().values()))
    with open_output(options.output) as output:
        for path in options.files or ["-"]:
            sentences = pydfs.read_conllu(path, encoding=options.encoding)
            for sentence in inference.parse(network, sentences, retag=options.retag):
                output.write(sentence.to_conllu().encode())
