import argparse
from pathlib import Path

import pydfs
from pydfs._io.output import open_output
from pydfs.cli import _options

SUBCOMMANDS = {"train": "train a neural parser", "parse": "parse CoNLL-U with a neural parser"}
_MORE_FILES = {
    "--related": "treebanks of related languages, which teach trees and UPOS",
    "--entities": "for biaffine: named entities as IOB2",
}


def add_arguments(cli: argparse.ArgumentParser, subcommand: str) -> None:
    if subcommand == "train":
        cli.add_argument("files", nargs="+", metavar="FILE", help="CoNLL-U with trees")
        cli.add_argument("-o", "--output", required=True, type=Path, metavar="DIR")
        cli.add_argument("--dev", metavar="FILE", help="sentences that choose the best pass")
        for flag, summary in _MORE_FILES.items():
            cli.add_argument(
                flag, nargs="+", action="extend", default=[], metavar="FILE", help=summary
            )
        cli.add_argument("--kind", choices=("graph", "transition", "biaffine"), default="biaffine")
        cli.add_argument(
            "--encoder",
            default="bilstm",
            metavar="bilstm|NAME|DIR",
            help="for biaffine: a Hugging Face name or a folder",
        )
        cli.add_argument("--passes", type=_options.positive, help="(default: 20; pretrained, 8)")
        cli.add_argument("--seed", type=int, default=0)
    else:
        cli.add_argument("files", nargs="*", metavar="FILE", help="(default: standard input)")
        cli.add_argument("-m", "--model", required=True, type=Path, metavar="DIR")
        cli.add_argument("-o", "--output", metavar="OUT", help="(default: standard output)")
        cli.add_argument("--retag", action="store_true", help="replace the input's tags")
    _options.add_device(cli)
    _options.add_threads(cli)
    _options.add_encoding(cli)
    cli.set_defaults(subcommand=subcommand)


def run(options: argparse.Namespace) -> None:
    if options.subcommand == "train" and options.encoder != "bilstm" and options.kind != "biaffine":
        options.refuse("only --kind biaffine takes a pretrained --encoder")
    if options.subcommand == "train" and options.entities and options.kind != "biaffine":
        options.refuse("only --kind biaffine learns --entities")
    device = _options.start_torch(options)
    from pydfs._neural import folder, parsing, training
    from pydfs._neural.lessons import read_lessons

    if options.subcommand == "train":
        lessons = read_lessons(
            options.files,
            options.dev,
            related=options.related,
            entities=options.entities,
            encoding=options.encoding,
        )
        settings = {name: getattr(options, name) for name in ("kind", "encoder", "passes", "seed")}
        training.train(lessons, options.output, device=device, **settings)
        return
    network = folder.load(options.model, device)
    with open_output(options.output) as output:
        for path in options.files or ["-"]:
            sentences = pydfs.read_conllu(path, encoding=options.encoding)
            for sentence in parsing.parse(network, sentences, retag=options.retag):
                output.write(sentence.to_conllu().encode())
