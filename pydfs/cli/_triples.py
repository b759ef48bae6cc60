import argparse
from typing import IO

from pydfs import _core
from pydfs._io.identity import File
from pydfs._io.sinks import Sink
from pydfs.cli import _options, _tasks
from pydfs.cli._metadata import meta_columns


def add_arguments(cli: argparse.ArgumentParser) -> None:
    _options.add_run_arguments(cli)
    _options.add_where(cli)
    cli.set_defaults(keep_heads=True)


def list_files(options: argparse.Namespace) -> dict[str, list[File]]:
    _options.format_of_output(options, ("csv",))
    return _tasks.plan_run(options, may_replace_input=False)


def run(options: argparse.Namespace) -> None:
    writer = _core.TripleWriter(meta_columns(options))

    def open_table(file: IO[bytes]) -> Sink:
        file.write(writer.header())
        return Sink(file, writer)

    _tasks.run_tasks(options, open_table)
