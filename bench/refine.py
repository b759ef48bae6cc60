"""The accuracy and time of each shipped model with no refining, with doubtful, and with all.

DATA is the folder that tools/build_language.py reads. Time is that of parsing the raw text, once
the model and the teacher are loaded. It needs the neural extra.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from entity_scores import score_entities
from tables import print_table

import pydfs
from pydfs._eval.conditions import raw_text_of

sys.path.append(str(Path(__file__).parent.parent / "tools"))
from language_build.samples import first_words, read_entities, read_trees

_MODES = (None, "doubtful", "all")
_TITLES = ("None", "Doubtful", "All")


class Run(NamedTuple):
    las: float
    seconds: float


def from_raw_text(parser: pydfs.Parser, gold: list[pydfs.Sentence], threads: int | None) -> Run:
    text = raw_text_of(gold)
    parser(gold[0].text)  # The first call sets PyTorch's kernels up.
    start = time.perf_counter()
    (document,) = parser.pipe([text], threads=threads)
    seconds = time.perf_counter() - start
    return Run(pydfs.evaluate(gold, document).las, seconds)


def raw_text_row(name: str, runs: list[Run], words: int) -> tuple[object, ...]:
    none, doubtful, everything = runs
    gain = everything.las - none.las
    return (
        name,
        *(run.las for run in runs),
        f"{(doubtful.las - none.las) / gain:.0%}" if gain > 0 else "",
        f"{doubtful.seconds / everything.seconds:.0%}",
        *(f"{words / run.seconds:,.0f}" for run in runs),
    )


def show_raw_text(gold: dict[str, list[pydfs.Sentence]], threads: int | None) -> None:
    """The last row is for the same number of words in each language."""

    def rows() -> Iterator[tuple[object, ...]]:
        for_each_word = []
        for code, sentences in gold.items():
            parsers = (pydfs.load(code, refine=mode) for mode in _MODES)
            runs = [from_raw_text(parser, sentences, threads) for parser in parsers]
            words = sum(map(len, sentences))
            for_each_word.append([Run(run.las, run.seconds / words) for run in runs])
            yield raw_text_row(f"`{code}`", runs, words)
        by_mode = zip(*for_each_word, strict=True)
        means = [Run(*map(statistics.mean, zip(*runs, strict=True))) for runs in by_mode]
        yield raw_text_row("Mean", means, 1)

    rates = (f"Words/s, {title.lower()}" for title in _TITLES)
    header = ("LAS, raw text", *_TITLES, "Doubtful's share of the gain", "Of the time", *rates)
    print_table(header, rows())


def show_gold_tokens(gold: dict[str, list[pydfs.Sentence]], threads: int | None) -> None:
    def las(code: str, mode: str | None) -> float:
        parsed = pydfs.load(code, retag=True, refine=mode).parse_all(gold[code], threads=threads)
        return pydfs.evaluate(gold[code], parsed).las

    scores = {f"`{code}`": [las(code, mode) for mode in _MODES] for code in gold}
    scores["Mean"] = [statistics.mean(column) for column in zip(*scores.values(), strict=True)]
    print_table(("LAS, gold tokens", *_TITLES), ((name, *row) for name, row in scores.items()))


def show_entities(gold: dict[str, list[list[pydfs.Word]]], threads: int | None) -> None:
    def f1(code: str, mode: str | None) -> float:
        return score_entities(pydfs.load(code, entities=True, refine=mode), gold[code], threads)

    rows = ((f"`{code}`", *(f1(code, mode) for mode in _MODES)) for code in gold if gold[code])
    print_table(("Entity F1, gold tokens", *_TITLES), rows)


def main() -> None:
    tables = ("raw-text", "gold-tokens", "entities")
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("data", type=Path, metavar="DATA", help="The data folder.")
    cli.add_argument(
        "--part",
        choices=("dev", "test"),
        default="test",
        help="Part of each treebank to score on (default: test).",
    )
    cli.add_argument(
        "--words", type=int, metavar="N", help="Take only the first N words of each file."
    )
    cli.add_argument(
        "--only", nargs="+", metavar="CODE", help="Languages to measure (default: all)."
    )
    cli.add_argument(
        "--tables", nargs="+", choices=tables, default=tables, help="Tables to make (default: all)."
    )
    cli.add_argument("--threads", type=int, help="Number of threads (default: all cores).")
    options = cli.parse_args()
    codes = options.only or list(pydfs.languages())
    folder, part, words = options.data, options.part, options.words
    trees = {code: first_words(read_trees(folder, code, part), words) for code in codes}
    if "raw-text" in options.tables:
        show_raw_text(trees, options.threads)
    if "gold-tokens" in options.tables:
        show_gold_tokens(trees, options.threads)
    if "entities" in options.tables:
        named = {code: first_words(read_entities(folder, code, part), words) for code in codes}
        show_entities(named, options.threads)


if __name__ == "__main__":
    main()
