import argparse
import json
import unicodedata
from collections.abc import Iterator
from typing import IO

import pydfs
from pydfs import _core
from pydfs._analysis.collocations import Collocation, score_collocations
from pydfs._analysis.word_sketch import word_sketch
from pydfs._base.sentence import find_surrogate
from pydfs._io.identity import File
from pydfs._io.reading import Source
from pydfs._io.sinks import Sink
from pydfs.cli import _options, _tasks

_FORMATS = ("csv", "tsv", "jsonl", "html")
_META = "meta."


def _word(text: str) -> str:
    if not text or find_surrogate(text) is not None:
        raise argparse.ArgumentTypeError(f"{text!r} is empty, or is not valid Unicode")
    return text


def _meta_field(text: str) -> str:
    if not _word(text).startswith(_META) or text == _META:
        raise argparse.ArgumentTypeError(f"{text!r} is not meta.KEY, such as meta.party")
    return text


def add_arguments(cli: argparse.ArgumentParser) -> None:
    cli.add_argument(
        "lemma", type=_word, metavar="LEMMA", help="Lemma whose collocates to list, such as sell."
    )
    _options.add_run_arguments(cli)
    _options.add_where(cli)
    cli.add_argument(
        "--upos",
        type=_word,
        metavar="TAG",
        help="Count only the uses of LEMMA that have this part of speech, such as VERB.",
    )
    cli.add_argument(
        "--min-count",
        type=_options.positive,
        default=2,
        metavar="N",
        help="Leave out collocates that occur fewer than N times in a relation "
        "(default: %(default)s).",
    )
    cli.add_argument(
        "--by",
        action="append",
        type=_meta_field,
        default=[],
        metavar="meta.KEY",
        help="Count and score separately for each value of this metadata field. Repeat the "
        "option for combinations.",
    )
    cli.add_argument(
        "--to",
        choices=_FORMATS,
        help="Output format; html draws a word sketch (default: the one that the suffix of -o "
        "names, or csv).",
    )
    cli.set_defaults(keep_heads=True)


def list_files(options: argparse.Namespace) -> dict[str, list[File]]:
    options.to = options.to or _options.format_of_output(options, _FORMATS) or "csv"
    if options.meta:
        options.refuse("a row counts many records, so --meta has no meaning; use --by meta.KEY")
    options.by = list(dict.fromkeys(options.by))
    options.used_fields = [name.removeprefix(_META) for name in options.by]
    return _tasks.plan_run(options, may_replace_input=False)


def run(options: argparse.Namespace) -> None:
    def check_tag(parser: pydfs.Parser, source: Source) -> pydfs.Parser:
        """CoNLL-U may bring tags of its own, but any other input gets the model's."""
        if options.upos and options.upos not in parser._coarse_tags and source.format != "conllu":
            known = ", ".join(sorted(parser._coarse_tags))
            options.refuse(f"--upos: the model never gives {options.upos!r}, only {known}")
        return parser

    _tasks.run_tasks(options, lambda file: _Collocations(file, options), check_tag)


class _Collocations(Sink):
    def __init__(self, file: IO[bytes], options: argparse.Namespace) -> None:
        spellings = {
            options.lemma,
            *(unicodedata.normalize(n, options.lemma) for n in ("NFC", "NFD")),
        }
        writer = _core.CollocationWriter(list(spellings), options.upos or "", options.used_fields)
        super().__init__(file, writer)
        self._options = options
        self._counts = _core.CollocationCounts()

    def write(self, piece: memoryview) -> None:
        self._counts.add(bytes(piece))

    def close(self) -> None:
        options = self._options
        found = score_collocations(self._counts.totals(), options.min_count)
        if options.to == "html":
            headword = f"{options.lemma} ({options.upos})" if options.upos else options.lemma
            self._file.write(word_sketch(headword, options.by, found).encode())
        else:
            self._file.writelines(self._table(found))

    def _table(self, found: list[Collocation]) -> Iterator[bytes]:
        names = [*self._options.by, "relation", "lemma", "count", "logdice"]
        rows = (
            [*one.group, one.relation, one.lemma, one.frequency, round(one.logdice, 2)]
            for one in found
        )
        if self._options.to == "jsonl":
            for row in rows:
                yield json.dumps(dict(zip(names, row, strict=True))).encode() + b"\n"
            return
        separator = "," if self._options.to == "csv" else "\t"
        for cells in (names, *([str(cell) for cell in row] for row in rows)):
            yield _core.csv_row(cells, separator)
