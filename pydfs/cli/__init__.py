"""The ``pydfs`` command. Its flags are public; its modules are not."""

import argparse
import errno
import importlib
import os
import signal
import sys
from collections.abc import Sequence

import pydfs
from pydfs._base.extras import MissingExtraError
from pydfs._base.platform import BROKEN_PIPE_STATUS
from pydfs._io.output import as_private_as
from pydfs.cli._overwrites import refuse_overwrites, text_inputs

_COMMANDS = {
    "parse": "Split text into sentences and words, and give them lemmas, tags and trees.",
    "search": "Find the words that match a pattern over trees, parsing the text as needed.",
    "triples": "List the subjects, predicates and objects of a text, as CSV.",
    "collocations": "List the words that a lemma is typically linked to, by relation.",
    "serve": "Parse over HTTP, with UDPipe's REST interface and a page that shows trees.",
    "train": "Train a model on a treebank.",
    "eval": "Score a parse, or a model, against a gold file.",
    "audit": "List the heads, labels and tags of a treebank that a model disputes most.",
    "info": "Describe a model.",
    "languages": "List the models that come with pydfs.",
    "explain": "Show step by step how one sentence is parsed, as an HTML page.",
    "curve": "Plot accuracy against time for each way of selecting features.",
    "neural": "Train or run a slow, accurate neural parser.",
    "compile": "Distil a neural parser into a fast model, through text that it labels.",
}


def _choose(
    cli: argparse.ArgumentParser, commands: dict[str, str], arguments: Sequence[str]
) -> argparse.ArgumentParser:
    """The parser of the command that the first argument names."""
    group = cli.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in commands.items():
        # Abbreviated flags would break whenever a flag is added.
        group.add_parser(name, help=summary, description=summary, allow_abbrev=False)
    if not arguments or arguments[0] not in commands:
        cli.parse_args(arguments[:1])  # Shows the help, the version or an error, and exits.
    return group.choices[arguments[0]]


def _parse_arguments(
    arguments: Sequence[str],
) -> tuple[argparse.ArgumentParser, argparse.Namespace]:
    cli = argparse.ArgumentParser(prog="pydfs", description="A fast dependency parser.")
    cli.add_argument("--version", action="version", version=f"pydfs {pydfs.__version__}")
    command = _choose(cli, _COMMANDS, arguments)
    name, *arguments = arguments
    module = importlib.import_module(f"pydfs.cli._{name}")
    if hasattr(module, "SUBCOMMANDS"):
        command = _choose(command, module.SUBCOMMANDS, arguments)
        name, *arguments = arguments
        module.add_arguments(command, name)
    else:
        module.add_arguments(command)
    list_files: object = getattr(module, "list_files", lambda options: {})
    command.set_defaults(run=module.run, list_files=list_files, refuse=command.error)
    return command, command.parse_intermixed_args(arguments)


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit status: 0 done, 1 bad input or model, 2 bad usage."""
    _replace_closed_streams()
    command, options = _parse_arguments(sys.argv[1:] if arguments is None else arguments)
    try:
        listed = options.list_files(options)
        refuse_overwrites(command, options, listed)
        with as_private_as(text_inputs(command, options, listed)):
            options.run(options)
        sys.stdout.flush()
    except (pydfs.InputError, pydfs.ModelError) as error:
        return _fail(str(error))
    except MissingExtraError as error:
        print(f"{command.prog}: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        _discard_output()
        return BROKEN_PIPE_STATUS
    except OSError as error:
        _discard_output()
        closed = error.errno == errno.EBADF
        cause = "it is closed" if closed else error.strerror or error
        return _fail(f"{error.filename or '<stdout>'}: {cause}")
    except MemoryError:
        return _fail("pydfs: out of memory")
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 0


def _replace_closed_streams() -> None:
    """Python leaves None for each. Using standard input or output must then fail as files do."""
    for name, access, mode in (
        ("stdin", os.O_WRONLY, "r"),
        ("stdout", os.O_RDONLY, "w"),
        ("stderr", os.O_WRONLY, "w"),
    ):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, access), mode, encoding="utf-8"))


def _discard_output() -> None:
    """Keep Python's own last flush from failing again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str) -> int:
    print(message, file=sys.stderr)
    return 1
