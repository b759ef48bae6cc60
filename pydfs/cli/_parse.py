import argparse
import contextlib
import errno
import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO

import pydfs
from pydfs._base.extras import require_extra
from pydfs._base.threads import thread_count
from pydfs._io.abbreviations import read_abbreviations
from pydfs._io.formats import FORMATS, format_by_suffix, resolve_format
from pydfs._io.identity import STDIN, STDOUT, File, identity
from pydfs._io.input import open_input, source_name
from pydfs._io.output import open_atomically, open_output
from pydfs._io.plan import PLACEHOLDER, SKIPPED_SUFFIX, Task, plan
from pydfs._io.records import Prefixes
from pydfs._io.sinks import OUTPUT_FORMATS, EnoughError, Sink, open_sink
from pydfs._parse.parser import LINES
from pydfs.cli import _options
from pydfs.cli._runs import ChooseParser, Meter, Output, Reading, remove_old_skipped

_TOTALS = (
    "sentences",
    "words",
    "skipped",
    "read_seconds",
    "tag_seconds",
    "parse_seconds",
    "templates_evaluated",
    "templates_unpruned",
)
# The next output may well be written after these, unlike after a full disk.
_FAULTS_OF_ONE_NAME = frozenset(
    {errno.ENAMETOOLONG, errno.EISDIR, errno.ENOTDIR, errno.EEXIST, errno.EACCES}
    | {errno.EINVAL, errno.EILSEQ, errno.ELOOP, errno.ENOENT}
)


MakeSink = Callable[[IO[bytes]], Sink]


def add_arguments(cli: argparse.ArgumentParser) -> None:
    add_run_arguments(cli)
    cli.add_argument("--to", choices=OUTPUT_FORMATS, help="(default: conllu)")


def add_run_arguments(cli: argparse.ArgumentParser) -> None:
    """Those that `search` takes too."""
    cli.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="text, CoNLL-U, a corpus, or a folder of them (default: standard input)",
    )
    _options.add_model(cli)
    cli.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        help="with {} in it, one file for each input (default: standard output)",
    )
    cli.add_argument("--resume", action="store_true", help="skip the outputs that exist")
    cli.add_argument(
        "--on-error",
        choices=("stop", "skip"),
        default="stop",
        help="skip saves bad sentences to OUT.skipped",
    )
    cli.add_argument("--from", dest="format", choices=FORMATS, default="auto")
    cli.add_argument(
        "--text-field", default="text", metavar="NAME", help="of JSON lines or CSV (default: text)"
    )
    cli.add_argument("--id-field", metavar="NAME", help="(default: id, where there is one)")
    cli.add_argument(
        "--lines",
        choices=LINES,
        default="auto",
        help="a line break is evidence, is a space, ends a sentence, or bounds exactly one",
    )
    cli.add_argument("--abbreviations", metavar="FILE", help="more of them, one on each line")
    cli.add_argument("--retag", action="store_true", help="replace the input's lemmas and tags")
    _options.add_threads(cli)
    _options.add_encoding(cli)
    _options.add_selection(cli)
    cli.add_argument("--confidence", action="store_true", help="add probabilities to MISC")
    cli.add_argument("--entities", action="store_true", help="mark names in MISC, as NE=B-PER")
    cli.add_argument("--keep-heads", action="store_true", help="complete partly annotated trees")
    cli.add_argument("--stats", metavar="FILE.json", help="write counts, times and feature cost")


def list_files(options: argparse.Namespace) -> dict[str, list[File]]:
    if options.to == "parquet":
        require_extra("arrow", "Parquet output")
    if options.to == "parquet" and options.output in (None, "-") and sys.stdout.isatty():
        options.refuse("Parquet is not for a terminal; add -o FILE.parquet")
    return plan_run(options, may_replace_input=options.to in (None, "conllu"))


def plan_run(options: argparse.Namespace, may_replace_input: bool) -> dict[str, list[File]]:
    """Plan the run, which ``options`` then holds, and say what it reads and writes."""
    if options.resume and options.output in (None, "-"):
        options.refuse("--resume needs -o, such as -o 'out/{}.conllu'")
    tasks = options.tasks = plan(options.files, options.output, options.resume)
    options.in_place = may_replace_input and _is_in_place(options)
    outputs = [task.output for task in tasks if task.output not in (None, "-")]
    read: list[File] = [STDIN if path == "-" else path for task in tasks for path in task.inputs]
    written: list[File] = [STDOUT] if options.output in (None, "-") else [*map(str, outputs)]
    set_aside: list[File] = [f"{output}{SKIPPED_SUFFIX}" for output in outputs]
    if options.in_place:  # Its side file is then the only copy of the sentences skipped before.
        read = set_aside
    if options.resume:  # The inputs that are done are as much to be kept.
        read += plan(options.files, None)[0].inputs
    options.inputs = set(map(identity, read))
    return {"files": read, "output": written + set_aside * (options.on_error == "skip")}


def _is_in_place(options: argparse.Namespace) -> bool:
    """Whether one CoNLL-U file is to be replaced by itself with new trees."""
    if len(options.tasks) != 1 or len(options.files) > 1:
        return False
    output, (path,) = options.tasks[0].output, options.files or ["-"]
    key = identity(STDIN if path == "-" else path)
    if not key or output in (None, "-") or key != identity(output):
        return False
    with open_input(output, options.encoding) as read:
        name = output if path == "-" else path
        return resolve_format(options.format, name, read) == "conllu"


def run(options: argparse.Namespace) -> None:
    if (
        not options.to
        and (meant := format_by_suffix(options.output or ""))
        and not options.in_place
    ):
        print(
            f"pydfs: {source_name(options.output)} gets CoNLL-U; for {meant}, add --to {meant}",
            file=sys.stderr,
        )
    run_tasks(options, lambda file: open_sink(file, options.to or "conllu"))


def run_tasks(
    options: argparse.Namespace, make_sink: MakeSink, choose_parser: ChooseParser | None = None
) -> None:
    start = time.perf_counter()
    parser = pydfs.load(
        options.model,
        selection=options.selection,
        max_loss=options.max_loss,
        confidence=options.confidence,
        keep_heads=options.keep_heads,
        retag=options.retag,
        entities=options.entities,
        lines=options.lines,
        abbreviations=read_abbreviations(options.abbreviations, options.encoding),
    )
    apart = PLACEHOLDER in (options.output or "")
    options.make_sink = make_sink
    options.reading = Reading(
        Prefixes(),
        options.format,
        options.encoding,
        options.text_field,
        options.id_field,
        several_files=apart or any(len(task.inputs) > 1 for task in options.tasks),
        outputs_apart=apart,
        choose_parser=choose_parser,
    )
    threads = thread_count(options.threads)
    tasks = options.tasks
    meter = Meter(sys.stderr.isatty() and (options.output is not None or not sys.stdout.isatty()))
    # It is opened first, so that a wrong path fails before the work.
    with open_atomically(options.stats) if options.stats else contextlib.nullcontext() as stats:
        with contextlib.closing(meter), contextlib.closing(options.reading.prefixes):
            failures = sum(_finish(task, parser, options, meter) for task in tasks)
        if stats:
            totals = dict.fromkeys(_TOTALS, 0) | meter.totals
            unpruned = totals.pop("templates_unpruned")
            report = {
                **totals,
                "seconds": time.perf_counter() - start,
                "feature_cost": totals["templates_evaluated"] / unpruned if unpruned else 0.0,
                "threads": threads,
            }
            stats.write(json.dumps(report, indent=2).encode() + b"\n")
    if failures:
        files = sum(len(task.inputs) for task in tasks)
        raise pydfs.InputError(f"{failures} of {files} files failed, as reported above")


def _finish(task: Task, parser: pydfs.Parser, options: argparse.Namespace, meter: Meter) -> int:
    """How many of the task's files failed, in a run that may go on after them."""
    each_apart = options.reading.outputs_apart
    try:
        if task.output and each_apart:
            Path(task.output).parent.mkdir(parents=True, exist_ok=True)
        return _write(task, parser, options, meter)
    except (pydfs.InputError, OSError) as error:
        if not (each_apart and options.on_error == "skip"):
            raise
        if not isinstance(error, OSError):
            meter.say(str(error))
        elif error.errno in _FAULTS_OF_ONE_NAME:
            meter.say(
                f"{source_name(task.inputs[0])}: no output {error.filename}: {error.strerror}"
            )
        else:
            raise
        return 1


def _write(task: Task, parser: pydfs.Parser, options: argparse.Namespace, meter: Meter) -> int:
    skipped = _skipped_path(task.output)
    failures = 0
    # The side file is finished first, so that a finished output always has it.
    with open_output(task.output) as file, contextlib.ExitStack() as files:
        sink = files.enter_context(contextlib.closing(options.make_sink(file)))
        output = Output(
            sink,
            meter,
            threads=thread_count(options.threads),
            skipped=skipped if options.on_error == "skip" else None,
            files=files,
        )
        for path in task.inputs:
            try:
                output.parse(parser, path, options.reading)
            except EnoughError:
                break
            except pydfs.InputError as error:
                failures += 1
                if not output.skip_errors or failures == len(task.inputs):
                    raise
                output.skip(str(error).encode(errors="replace"), b"")
    if output.skipped_count:
        meter.totals["skipped"] += output.skipped_count
        meter.say(f"skipped {output.skipped_count} bad sentences or lines; they are in {skipped}")
    elif not options.in_place and (key := identity(skipped)) and key not in options.inputs:
        remove_old_skipped(skipped)
    return failures


def _skipped_path(output: str | None) -> str:
    if output is None or output == "-" or (Path(output).exists() and not Path(output).is_file()):
        return f"pydfs-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}{SKIPPED_SUFFIX}"
    return f"{output}{SKIPPED_SUFFIX}"
