import argparse
import collections
import functools
import json
import sys
import unicodedata
from typing import IO

from pydfs import _core
from pydfs._analysis.search import compile_pattern
from pydfs._analysis.tagset_check import tests_entities
from pydfs._base.errors import InputError
from pydfs._io.identity import File
from pydfs._io.reading import Source
from pydfs._io.sinks import EnoughError, Sink
from pydfs.cli import _options, _tasks
from pydfs.cli._metadata import meta_columns
from pydfs.cli._search_inputs import PatternError, parser_for_input


def add_arguments(cli: argparse.ArgumentParser) -> None:
    cli.add_argument(
        "pattern",
        metavar="PATTERN",
        help="Semgrex pattern to find, such as '{lemma:sell} >obj {}=what'.",
    )
    _options.add_run_arguments(cli)
    _options.add_where(cli)
    results = cli.add_mutually_exclusive_group()
    results.add_argument(
        "--to",
        choices=("conllu", "jsonl", "csv", "kwic"),
        help="Output format for the matches; kwic is a concordance (default: the one that the "
        "suffix of -o names, or each match on one line, in its context).",
    )
    results.add_argument(
        "--count",
        action="append",
        metavar="NAME.COLUMN",
        help="Count the values that a named word has in a column, such as what.lemma, or "
        "the values of a metadata field, such as meta.year. Repeat the option to count "
        "combinations.",
    )
    cli.add_argument(
        "--limit",
        type=_options.positive,
        metavar="N",
        help="Stop after N matches. With --count, show only the N most frequent values.",
    )
    cli.set_defaults(keep_heads=True)


def list_files(options: argparse.Namespace) -> dict[str, list[File]]:
    # Without --to, matches in their context and counts are both lines with tabs.
    formats = ("tsv", "csv", "jsonl") if options.count else ("conllu", "tsv", "csv", "jsonl")
    options.to = options.to or _options.format_of_output(options, formats)
    if options.to == "kwic" and (table := _options.format_of_output(options, ("csv", "tsv"))):
        options.to = f"kwic-{table}"
    limit = min(options.limit, sys.maxsize) if options.limit and not options.count else sys.maxsize
    try:
        options.query = compile_pattern(options.pattern, options.enhanced)
        options.writer = _core.MatchWriter(
            options.query, options.to or "", options.count or [], limit, meta_columns(options)
        )
        options.used_fields = options.writer.counted_meta_fields()
    except (InputError, ValueError) as error:
        options.refuse(str(error))
    return _tasks.plan_run(options, may_replace_input=False)


def run(options: argparse.Namespace) -> None:
    kind = _Counts if options.count else _Matches
    query = options.query
    counted_columns = {*(options.count or ())} - {f"meta.{key}" for key in options.used_fields}
    counts_entities = any(name.lower().endswith(".ner") for name in counted_columns)
    choose = functools.partial(parser_for_input, query, counts_entities or tests_entities(query))
    try:
        _tasks.run_tasks(options, lambda file: kind(file, options), choose)
    except PatternError as error:
        options.refuse(str(error))


def _split(piece: memoryview) -> tuple[memoryview, memoryview]:
    """Return the text of the matches, and the offset at which each one ends."""
    size = 4 * (piece[-4:].cast("I")[0] + 1)
    return piece[:-size], piece[-size:-4].cast("B").cast("I") if size > 4 else piece[:0]


class _Matches(Sink):
    def __init__(self, file: IO[bytes], options: argparse.Namespace) -> None:
        super().__init__(file, options.writer)
        self._left = options.limit or sys.maxsize
        self._is_conllu = options.to == "conllu"
        self._columns_comment: bytes | None = None
        file.write(options.writer.header())

    def start_input(self, source: Source) -> None:
        if self._is_conllu:
            comment = self.require_same_conllu_columns(source)
            if self._columns_comment is None:
                self._columns_comment = comment

    def write(self, piece: memoryview) -> None:
        text, ends = _split(piece)
        if text and self._columns_comment:  # The sentence that declared the columns may not match.
            if text[: len(self._columns_comment)] != self._columns_comment:
                self._file.write(self._columns_comment + b"\n")
            self._columns_comment = b""
        if len(ends) >= self._left:
            super().write(text[: ends[self._left - 1]])
            raise EnoughError
        super().write(text)
        self._left -= len(ends)


class _Counts(Sink):
    def __init__(self, file: IO[bytes], options: argparse.Namespace) -> None:
        super().__init__(file, options.writer)
        self._limit, self._to, self._names = options.limit, options.to, options.count
        self._counts: collections.Counter[bytes] = collections.Counter()

    def write(self, piece: memoryview) -> None:
        self._counts.update(bytes(_split(piece)[0]).splitlines())

    def close(self) -> None:
        # Spellings that differ only in Unicode normalization are counted together, in NFC.
        merged: collections.Counter[str] = collections.Counter()
        for value, count in self._counts.items():
            merged[unicodedata.normalize("NFC", value.decode())] += count
        ranked = sorted(merged.items(), key=lambda pair: (-pair[1], pair[0]))
        if self._to == "csv":
            self._file.write(_core.csv_row(["count", *self._names]))
        self._file.writelines(self._line(values, count) for values, count in ranked[: self._limit])

    def _line(self, values: str, count: int) -> bytes:
        if self._to in ("csv", "tsv"):
            separator = "," if self._to == "csv" else "\t"
            return _core.csv_row([str(count), *values.split("\t")], separator)
        if self._to == "jsonl":
            named = dict(zip(self._names, values.split("\t"), strict=True))
            return json.dumps({"count": count, **named}).encode() + b"\n"
        return f"{count}\t{values}\n".encode()
