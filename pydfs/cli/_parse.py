import argparse
import sys
from typing import IO

from pydfs._base.extras import require_extra
from pydfs._io.formats import format_by_suffix
from pydfs._io.identity import File
from pydfs._io.sinks import OUTPUT_FORMATS, ParquetSink, Sink, open_text_sink
from pydfs.cli import _options, _tasks
from pydfs.cli._metadata import meta_columns


def add_arguments(cli: argparse.ArgumentParser) -> None:
    _options.add_run_arguments(cli)
    cli.add_argument(
        "--to",
        choices=OUTPUT_FORMATS,
        help="Format of the output (default: the one that the suffix of -o names, or conllu).",
    )


def list_files(options: argparse.Namespace) -> dict[str, list[File]]:
    # CoNLL-U that is parsed in place stays CoNLL-U under a name such as treebank.tsv.
    named = options.to or format_by_suffix(options.output or "")
    may_be_conllu = named in (None, "conllu") or (not options.to and named in ("csv", "tsv"))
    files = _tasks.plan_run(options, may_replace_input=may_be_conllu)
    if options.plan.in_place:
        options.to = "conllu"
    options.to = options.to or _options.format_of_output(options, OUTPUT_FORMATS) or "conllu"
    if options.to == "parquet":
        require_extra("arrow", "Parquet output")
        if options.output in (None, "-") and sys.stdout.isatty():
            options.refuse("Parquet is not for a terminal; add -o FILE.parquet")
    return files


def _open_sink(file: IO[bytes], format: str, meta_fields: list[str]) -> Sink:
    if format == "parquet":
        return ParquetSink(file, meta_fields)
    return open_text_sink(file, format, meta_fields)


def run(options: argparse.Namespace) -> None:
    fields = meta_columns(options)
    _tasks.run_tasks(options, lambda file: _open_sink(file, options.to, fields))
