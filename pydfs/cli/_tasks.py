"""Plan a run of `parse` or `search`, and carry it out one output at a time."""

import argparse
import contextlib
import errno
import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, NamedTuple

import pydfs
from pydfs._base.threads import thread_count
from pydfs._io.abbreviations import read_abbreviations
from pydfs._io.formats import resolve_format
from pydfs._io.identity import STDIN, STDOUT, File, identity
from pydfs._io.input import open_input, source_name
from pydfs._io.journal import Journal, journal_path
from pydfs._io.output import open_atomically, open_output
from pydfs._io.plan import PLACEHOLDER, SKIPPED_SUFFIX, Task, list_inputs, plan
from pydfs._io.prefixes import Prefixes
from pydfs._io.reading import Reading
from pydfs._io.sinks import EnoughError, Sink
from pydfs._models.registry import is_auto
from pydfs._parse.language_choice import unparsed_note
from pydfs.cli._metadata import Metadata
from pydfs.cli._resume import Resumer, is_earlier_output, needs_journal
from pydfs.cli._runs import ChooseParser, Meter, Output, remove_old_skipped

_TOTALS = (
    "sentences",
    "words",
    "refined_words",
    "skipped",
    "unparsed_texts",
    "up_to_date",
    "read_seconds",
    "tag_seconds",
    "parse_seconds",
    "templates_evaluated",
    "templates_unpruned",
)
# The next output may well be written after these, unlike after a full disk.
_ERRORS_OF_ONE_NAME = frozenset(
    {errno.ENAMETOOLONG, errno.EISDIR, errno.ENOTDIR, errno.EEXIST, errno.EACCES}
    | {errno.EINVAL, errno.EILSEQ, errno.ELOOP, errno.ENOENT}
)

MakeSink = Callable[[IO[bytes]], Sink]


class Plan(NamedTuple):
    tasks: list[Task]
    in_place: bool
    read: frozenset[object]  # the identities of the files that must not be touched
    journal: Journal | None


def plan_run(options: argparse.Namespace, may_replace_input: bool) -> dict[str, list[File]]:
    """Set ``options.plan``, and say which files the run reads and writes."""
    to_stdout = options.output in (None, "-")
    if options.resume and to_stdout:
        options.refuse("--resume needs -o, such as -o 'out/{}.conllu'")
    if options.language_field and not is_auto(options.model):
        options.refuse("--language-field chooses among the shipped models, so it cannot go with -m")
    journal = Journal() if not to_stdout and needs_journal(options) else None
    tasks = plan(
        list_inputs(options.files, options.output, options.on_error == "skip"),
        options.output,
        lambda path: bool(options.resume and journal and is_earlier_output(path, journal)),
    )
    in_place = may_replace_input and _is_in_place(options, tasks)
    outputs = [] if to_stdout else [str(task.output) for task in tasks]
    read: list[File] = [STDIN if path == "-" else path for task in tasks for path in task.inputs]
    written: list[File] = [STDOUT] if to_stdout else [*outputs]
    set_aside: list[File] = [f"{output}{SKIPPED_SUFFIX}" for output in outputs]
    if in_place:  # Its side file is then the only copy of the sentences skipped before.
        read = set_aside
    if options.on_error == "skip":
        written += set_aside
    if journal:
        written += set(map(journal_path, outputs))
    options.plan = Plan(tasks, in_place, frozenset(map(identity, read)), journal)
    return {"files": read, "output": written}


def _is_in_place(options: argparse.Namespace, tasks: list[Task]) -> bool:
    """Whether one CoNLL-U file is to be replaced by itself with new trees."""
    if len(tasks) != 1 or len(options.files) > 1:
        return False
    output, (path,) = tasks[0].output or "-", options.files or ["-"]
    key = identity(STDIN if path == "-" else path)
    if not key or output == "-" or key != identity(output):
        return False
    with contextlib.suppress(pydfs.InputError), open_input(output, options.encoding) as read:
        name = output if path == "-" else path
        is_corpus = options.text_field is not None
        return resolve_format(options.format, name, read, is_corpus=is_corpus) == "conllu"
    return False


def load_parser(options: argparse.Namespace) -> pydfs.Parser:
    parser = pydfs.load(
        options.model,
        selection=options.selection,
        max_loss=options.max_loss,
        confidence=options.confidence,
        keep_heads=options.keep_heads,
        retag=options.retag,
        entities=options.entities,
        enhanced=options.enhanced,
        refine=options.refine,
        lines=options.lines,
        language_field=options.language_field,
        abbreviations=read_abbreviations(options.abbreviations, options.encoding),
    )
    parser = parser._with_teacher_threads(thread_count(options.threads))
    return parser._with_lexicon(options.lexicon, options.encoding)


def run_tasks(
    options: argparse.Namespace,
    make_sink: MakeSink,
    choose_parser: ChooseParser = lambda parser, source: parser,
) -> None:
    start, thread_start = time.perf_counter(), time.thread_time()
    parser = load_parser(options)
    meter = Meter(sys.stderr.isatty() and (options.output is not None or not sys.stdout.isatty()))
    run = _Run(options, parser, make_sink, choose_parser, meter)
    tasks = options.plan.tasks
    files = sum(len(task.inputs) for task in tasks)
    # It is opened first, so that a wrong path fails before the work.
    with open_atomically(options.stats) if options.stats else contextlib.nullcontext() as stats:
        with contextlib.closing(meter), contextlib.closing(run.reading.prefixes):
            failures = sum(map(run.finish, tasks))
        for unit, count in meter.unparsed.items():
            meter.say(f"pydfs: {unparsed_note(count, unit)}")
        if options.resume:
            done = meter.totals["up_to_date"]
            meter.say(f"pydfs: skipped {done} of {files} inputs, whose outputs were up to date")
        if stats:
            totals = dict.fromkeys(_TOTALS, 0) | meter.totals
            unpruned = totals.pop("templates_unpruned")
            report = {
                **totals,
                "seconds": time.perf_counter() - start,
                "serial_seconds": time.thread_time() - thread_start,
                "feature_cost": totals["templates_evaluated"] / unpruned if unpruned else 0.0,
                "threads": thread_count(options.threads),
                "models": parser._model_ids(meter.languages),
            }
            stats.write(json.dumps(report, indent=2).encode() + b"\n")
    if failures:
        raise pydfs.InputError(f"{failures} of {files} files failed, as reported above")
    # With an output for each input, a field need only be in one of them.
    if run.reading.outputs_apart and not meter.totals["up_to_date"]:
        run.metadata.require_named_fields()


class _Run:
    def __init__(
        self,
        options: argparse.Namespace,
        parser: pydfs.Parser,
        make_sink: MakeSink,
        choose_parser: ChooseParser,
        meter: Meter,
    ) -> None:
        self._plan: Plan = options.plan
        self._parser, self._make_sink, self._meter = parser, make_sink, meter
        self._choose_parser = choose_parser
        self._skips_errors = options.on_error == "skip"
        self._threads = thread_count(options.threads)
        self.metadata = Metadata(options)
        apart = PLACEHOLDER in (options.output or "")
        self.reading = Reading(
            Prefixes(),
            options.format,
            options.encoding,
            options.text_field,
            options.id_field,
            options.quoting,
            several_files=apart or any(len(task.inputs) > 1 for task in self._plan.tasks),
            outputs_apart=apart,
        )
        journal = self._plan.journal
        self._resumer = Resumer(options, parser, self.reading, journal) if journal else None

    def finish(self, task: Task) -> int:
        """How many of the task's files failed, in a run that may go on after them."""
        try:
            failures = self._bring_up_to_date(task)
        except (pydfs.InputError, OSError) as error:
            if not (self.reading.outputs_apart and self._skips_errors):
                raise
            if not isinstance(error, OSError):
                self._meter.say(str(error))
            elif error.errno in _ERRORS_OF_ONE_NAME:
                name = source_name(task.inputs[0])
                self._meter.say(f"{name}: no output {error.filename}: {error.strerror}")
            else:
                raise
            # How far a failed file was read must not change the IDs in later outputs.
            self.reading.prefixes.rollback()
            return 1
        self.reading.prefixes.commit()
        return failures

    def _bring_up_to_date(self, task: Task) -> int:
        if self._resumer is None:
            return self._write(task)[0]
        source = self._resumer.source_of(task)
        if self._resumer.can_skip(task, source):
            self._meter.totals["up_to_date"] += len(task.inputs)
            return 0
        if self.reading.outputs_apart:
            Path(str(task.output)).parent.mkdir(parents=True, exist_ok=True)
        failures, skipped = self._write(task)
        self._resumer.record(task, "" if failures else source, has_skipped=skipped > 0)
        return failures

    def _write(self, task: Task) -> tuple[int, int]:
        """How many files failed, and how many sentences or lines were skipped."""
        skipped = _skipped_path(task.output)
        failures = 0
        # The side file is finished first, so that a finished output always has it.
        with open_output(task.output) as file, contextlib.ExitStack() as files:
            sink = files.enter_context(contextlib.closing(self._make_sink(file)))

            def open_skipped() -> IO[bytes]:
                return files.enter_context(open_atomically(skipped, private_as=task.output or ""))

            sink.model_ids = self._parser._model_ids(())
            output = Output(
                sink,
                self._meter,
                self._threads,
                self.metadata,
                open_skipped if self._skips_errors else None,
            )
            for path in task.inputs:
                try:
                    is_whole = output.parse(self._parser, path, self.reading, self._choose_parser)
                    failures += not is_whole
                except EnoughError:
                    break
                except pydfs.InputError as error:
                    failures += 1
                    if not self._skips_errors or failures == len(task.inputs):
                        raise
                    output.skip(str(error).encode(errors="replace"), b"")
            else:
                if not self.reading.outputs_apart:
                    self.metadata.require_named_fields()
        if count := output.skipped_count:
            self._meter.totals["skipped"] += count
            self._meter.say(f"skipped {count} bad sentences or lines; they are in {skipped}")
        elif not self._plan.in_place and (key := identity(skipped)) and key not in self._plan.read:
            remove_old_skipped(skipped)
        return failures, count


def _skipped_path(output: str | None) -> str:
    is_device = output is not None and os.path.exists(output) and not os.path.isfile(output)  # noqa: PTH110, PTH113 (Path raises if the name is too long)
    if output is None or output == "-" or is_device:
        return f"pydfs-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}{SKIPPED_SUFFIX}"
    return f"{output}{SKIPPED_SUFFIX}"
