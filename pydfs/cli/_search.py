import argparse
import collections
import functools
import sys
import unicodedata
from typing import IO

from pydfs import _core
from pydfs._analysis.search import compile_pattern
from pydfs._analysis.tagset_check import tests_entities
from pydfs._base.errors import InputError
from pydfs._io.identity import File
from pydfs._io.sinks import EnoughError, Sink
from pydfs.cli import _options, _parse
from pydfs.cli._search_inputs import PatternError, parser_for_input


def add_arguments(cli: argparse.ArgumentParser) -> None:
    cli.add_argument(
        "pattern",
        metavar="PATTERN",
        help="Semgrex pattern to find, such as '{lemma:sell} >obj {}=what'.",
    )
    _parse.add_run_arguments(cli)
    results = cli.add_mutually_exclusive_group()
    results.add_argument(
        "--to",
        choices=("conllu", "jsonl", "csv"),
        help="Output format for the matches (default: each match on one line, in its context).",
    )
    results.add_argument(
        "--count",
        action="append",
        metavar="NAME.COLUMN",
        help="Count the values that a named word has in a column, such as what.lemma. "
        "Repeat the option to count combinations.",
    )
    cli.add_argument(
        "--limit",
        type=_options.positive,
        metavar="N",
        help="Stop after N matches. With --count, show only the N most frequent values.",
    )
    cli.set_defaults(keep_heads=True)


def list_files(options: argparse.Namespace) -> dict[str, list[File]]:
    limit = min(options.limit, sys.maxsize) if options.limit and not options.count else sys.maxsize
    try:
        query = compile_pattern(options.pattern)
        options.writer = _core.MatchWriter(query, options.to or "", options.count or [], limit)
    except (InputError, ValueError) as error:
        options.refuse(str(error))
    return _parse.plan_run(options, may_replace_input=False)


def run(options: argparse.Namespace) -> None:
    kind = _Counts if options.count else _Matches
    query = compile_pattern(options.pattern)
    counts_entities = any(name.lower().endswith(".ner") for name in options.count or ())
    choose = functools.partial(parser_for_input, query, counts_entities or tests_entities(query))
    try:
        _parse.run_tasks(options, lambda file: kind(file, options.writer, options.limit), choose)
    except PatternError as error:
        options.refuse(str(error))


def _split(piece: memoryview) -> tuple[memoryview, memoryview]:
    """Return the text of the matches, and the offset at which each one ends."""
    size = 4 * (piece[-4:].cast("I")[0] + 1)
    return piece[:-size], piece[-size:-4].cast("B").cast("I") if size > 4 else piece[:0]


class _Matches(Sink):
    def __init__(self, file: IO[bytes], writer: _core.MatchWriter, limit: int | None) -> None:
        super().__init__(file, writer)
        self._left = limit or sys.maxsize
        file.write(writer.header())

    def write(self, piece: memoryview) -> None:
        text, ends = _split(piece)
        if len(ends) >= self._left:
            super().write(text[: ends[self._left - 1]])
            raise EnoughError
        super().write(text)
        self._left -= len(ends)


class _Counts(Sink):
    def __init__(self, file: IO[bytes], writer: _core.MatchWriter, limit: int | None) -> None:
        super().__init__(file, writer)
        self._limit = limit
        self._counts: collections.Counter[bytes] = collections.Counter()

    def write(self, piece: memoryview) -> None:
        self._counts.update(bytes(_split(piece)[0]).splitlines())

    def close(self) -> None:
        # Spellings that differ only in Unicode normalization are counted together, in NFC.
        merged: collections.Counter[bytes] = collections.Counter()
        for value, count in self._counts.items():
            text = unicodedata.normalize("NFC", value.decode(errors="surrogateescape"))
            merged[text.encode(errors="surrogateescape")] += count
        ranked = sorted(merged.items(), key=lambda pair: (-pair[1], pair[0]))
        self._file.writelines(b"%d\t%s\n" % (n, value) for value, n in ranked[: self._limit])
