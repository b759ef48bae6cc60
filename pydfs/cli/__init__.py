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
from pydfs.cli._overwrites import refuse_overwrites

_COMMANDS = {
    "parse": "give text or sentences their tags and trees",
    "search": "find the words that fit a pattern, parsing as needed",
    "serve": "answer requests as UDPipe's REST service does, and show trees on a page",
    "train": "train a model on a treebank",
    "eval": "score a parse against a gold file",
    "audit": "list the heads, labels and tags of a treebank that a model disputes most",
    "info": "describe a model",
    "languages": "list the models that come with pydfs",
    "explain": "show how one sentence is parsed, as an HTML page",
    "curve": "plot accuracy against time for each way of selecting features",
    "neural": "train or run a slow, accurate neural parser",
    "compile": "train a model on a treebank and on text that a neural parser labels",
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
        refuse_overwrites(command, options, options.list_files(options))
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
