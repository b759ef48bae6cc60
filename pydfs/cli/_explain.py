import argparse

import pydfs
from pydfs import _core
from pydfs._io.conllu import read_stream
from pydfs._io.formats import require_prose, resolve_format
from pydfs._io.input import open_input, source_name
from pydfs._io.output import open_output
from pydfs._parse.language_choice import FLAG
from pydfs._viz.explain import explain
from pydfs.cli import _options


def add_arguments(cli: argparse.ArgumentParser) -> None:
    cli.add_argument(
        "file",
        nargs="?",
        default="-",
        metavar="FILE",
        help="File of running text or CoNLL-U (default: standard input).",
    )
    _options.add_model(cli)
    cli.add_argument(
        "-o", "--output", metavar="OUT.html", help="Page to write (default: standard output)."
    )
    cli.add_argument(
        "--sentence",
        type=_options.positive,
        default=1,
        metavar="N",
        help="Number of the sentence to show, counting from 1 (default: the first).",
    )
    _options.add_encoding(cli)
    _options.add_selection(cli)


def run(options: argparse.Namespace) -> None:
    _options.format_of_output(options, ["html"])
    parser = pydfs.load(options.model, selection=options.selection, max_loss=options.max_loss)
    source, count = source_name(options.file), 0
    with open_input(options.file, options.encoding) as read:
        kind = "conllu" if resolve_format("auto", options.file, read) == "conllu" else "text"
        if kind == "text":
            require_prose(options.file, read)
        parser = parser._for_input(read.peek(1).decode(errors="ignore"), kind, source, FLAG)
        rows = read if kind == "conllu" else _core.TokenizedText(parser._archive, read, source).read
        for count, sentence in enumerate(filter(len, read_stream(rows, source)), 1):
            if count == options.sentence:
                with open_output(options.output) as output:
                    output.write(explain(parser, sentence).encode())
                return
    raise pydfs.InputError(f"{source}: no sentence {options.sentence}; the file has {count}")
