import argparse
import collections
import contextlib
import json
import time

import pydfs
from pydfs._formats import FORMATS, resolve_format
from pydfs._input import open_input, source_name
from pydfs._output import open_atomically, open_output
from pydfs._threads import thread_count
from pydfs.cli import _options


def add_arguments(cli: argparse.ArgumentParser) -> None:
    cli.add_argument(
        "files", nargs="*", metavar="FILE", help="text or CoNLL-U (default: standard input)"
    )
    _options.add_model(cli)
    cli.add_argument("-o", "--output", metavar="OUT", help="(default: standard output)")
    cli.add_argument("--from", dest="format", choices=FORMATS, default="auto")
    cli.add_argument("--to", choices=("conllu", "jsonl"), default="conllu")
    cli.add_argument("--retag", action="store_true", help="replace the input's lemmas and tags")
    _options.add_threads(cli)
    _options.add_encoding(cli)
    _options.add_selection(cli)
    cli.add_argument("--confidence", action="store_true", help="add each arc's probability to MISC")
    cli.add_argument("--keep-heads", action="store_true", help="complete partly annotated trees")
    cli.add_argument("--stats", metavar="FILE.json", help="write counts, times and feature cost")


def run(options: argparse.Namespace) -> None:
    start = time.perf_counter()
    parser = pydfs.load(
        options.model,
        selection=options.selection,
        max_loss=options.max_loss,
        confidence=options.confidence,
        keep_heads=options.keep_heads,
        retag=options.retag,
    )
    threads = thread_count(options.threads)
    totals: collections.Counter[str] = collections.Counter()
    # Both files are opened first, so that a wrong path fails before the work.
    with open_atomically(options.stats) if options.stats else contextlib.nullcontext() as stats:
        with open_output(options.output) as output:
            for path in options.files or ["-"]:
                with open_input(path, options.encoding) as read:
                    kind, read = resolve_format(options.format, path, read)
                    layout = (kind, options.to == "jsonl", totals["sentences"] + 1)
                    totals.update(
                        parser._engine.parse_stream(
                            read, source_name(path), *layout, output.write, threads
                        )
                    )
        if stats:
            unpruned = totals.pop("templates_unpruned")
            report = {
                **totals,
                "seconds": time.perf_counter() - start,
                "feature_cost": totals["templates_evaluated"] / unpruned if unpruned else 0.0,
                "threads": threads,
            }
            stats.write(json.dumps(report, indent=2).encode() + b"\n")
