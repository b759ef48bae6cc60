"""Time the whole `pydfs parse` command against the calls of UDPipe 1 and spaCy.

TREEBANK holds train and test as .conllu.gz. Inputs, briefly trained peers and the plot go to
OUTPUT. It needs Linux, to pin processes to a core. Refining is timed as the peers are: on a sample,
once its models are loaded.
"""

import argparse
import collections
import functools
import json
import multiprocessing
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import peers
from speed_inputs import LENGTHS, write_inputs
from speed_plot import Curve, plot
from tables import print_table

import pydfs
from pydfs import _core
from pydfs._eval.conditions import raw_text_of

LOSSES = (0.2, 1.0, 2.0)
DEFAULT_LOSS = 0.2
REFINE_MODES = ("all", "doubtful")
VNNI_LEVELS = ("avxvnni", "avx512", "amx")
KINDS = {"conllu": "Tagged CoNLL-U", "txt": "Raw text"}
BASELINE = ("UDPipe, greedy", "conllu")
NONE, AVX2, EARLIER = ", `--selection none`", ", held to AVX2", ", the earlier version"
START_UP_RUNS = 5
CORES = os.sched_getaffinity(0)
ONE_CORE = {max(CORES)}


class Timings:
    """Each repetition adds one figure to every list, so that ratios can be taken within one."""

    def __init__(
        self, folder: Path, sizes: dict[str, int], pool: Executor, earlier: Path | None
    ) -> None:
        self._folder, self._sizes, self._pool, self._earlier = folder, sizes, pool, earlier
        self.rates: dict[tuple[Any, ...], list[float]] = collections.defaultdict(list)
        self.parse_rates: dict[tuple[Any, ...], list[float]] = collections.defaultdict(list)
        self.delays: list[float] = []

    def _seconds(self, *arguments: object, cores: set[int] = ONE_CORE, **environment: str) -> float:
        (self._folder / "out").unlink(missing_ok=True)
        os.sched_setaffinity(0, cores)
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, *map(str, arguments)],
            check=True,
            cwd=self._folder,
            env=os.environ | environment,
        )
        seconds = time.perf_counter() - start
        os.sched_setaffinity(0, ONE_CORE)
        return seconds

    def _ours(
        self, text: str, kind: str, loss: float = DEFAULT_LOSS, threads: int = 1, note: str = ""
    ) -> None:
        flags = ["-o", "out", "--stats", "stats", "--max-loss", loss, "--threads", threads]
        flags += ["--selection", "none"] * (note == NONE)
        environment = {"PYDFS_INSTRUCTIONS": "avx2"} if AVX2 in note else {}
        environment |= {"PYTHONPATH": str(self._earlier)} if EARLIER in note else {}
        cores = ONE_CORE if threads == 1 else CORES
        command = ("-m", "pydfs", "parse", f"{text}.{kind}", *flags)
        seconds = self._seconds(*command, cores=cores, **environment)
        stats = json.loads((self._folder / "stats").read_text())
        key = (label(loss, threads) + note, kind, text)
        self.rates[key].append(stats["words"] / seconds)
        self.parse_rates[key].append(stats["words"] / stats["parse_seconds"])

    def _theirs(self, name: str, kind: str) -> None:
        paths = (self._folder, self._folder / f"sample.{kind}")
        if name == "spaCy":
            seconds = self._pool.submit(peers.spacy_seconds, *paths)
        else:
            seconds = self._pool.submit(peers.udpipe_seconds, *paths, name == BASELINE[0])
        self.rates[name, kind, "corpus"].append(self._sizes["sample"] / seconds.result())

    def _refined(self, mode: str) -> None:
        rate = self._pool.submit(refining_rate, mode, self._folder / "excerpt.txt")
        self.rates[named(f"--refine {mode}"), "txt", "corpus"].append(rate.result())

    def repeat(self, with_beam: bool, refine_modes: Sequence[str]) -> None:
        has_vnni = _core.instructions() in VNNI_LEVELS
        for kind in KINDS:
            self._theirs("UDPipe, greedy", kind)
            for loss in LOSSES:
                self._ours("corpus", kind, loss)
                if self._earlier and kind == "txt" and loss in (DEFAULT_LOSS, max(LOSSES)):
                    self._ours("corpus", kind, loss, note=EARLIER)
            self._ours("corpus", kind, threads=2)
            if with_beam:
                self._theirs("UDPipe, beam", kind)
            if has_vnni:
                self._ours("corpus", kind, note=AVX2)
        if has_vnni:
            if self._earlier:
                self._ours("corpus", "txt", note=EARLIER + AVX2)
            self._ours("corpus", "txt", max(LOSSES), note=AVX2)
        self._ours("corpus", "txt", note=NONE)
        self._theirs("spaCy", "txt")
        for mode in refine_modes:
            self._refined(mode)
        for length in LENGTHS:
            self._ours(str(length), "conllu")
        for _ in range(START_UP_RUNS):
            ours = self._seconds("-m", "pydfs", "parse", "one.txt", "-o", "out")
            self.delays.append(ours - self._seconds("-c", "import numpy"))


def named(flags: str) -> str:
    return f"pydfs, `{flags}`" if flags else "pydfs"


def loss_flags(loss: float) -> str:
    return f"--max-loss {loss:g}" * (loss != DEFAULT_LOSS)


def label(loss: float = DEFAULT_LOSS, threads: int = 1) -> str:
    return named(loss_flags(loss)) + f", {threads} threads" * (threads > 1)


@functools.cache
def refining_parser(mode: str) -> pydfs.Parser:
    # The first call sets PyTorch's kernels up, and the two modes share their teacher.
    pydfs.load("en", refine="all")("We sold the boat.")
    return pydfs.load("en", refine=mode)


def refining_rate(mode: str, source: Path) -> float:
    parser, text = refining_parser(mode), source.read_text("utf-8")
    start = time.perf_counter()
    (document,) = parser.pipe([text], threads=1)
    return sum(map(len, document)) / (time.perf_counter() - start)


def ratio(figures: list[float], baseline: list[float]) -> str:
    ratios = np.divide(figures, baseline)
    return f"{np.median(ratios):.2f} × ({ratios.min():.2f} to {ratios.max():.2f})"


def measure_las(gold: list[pydfs.Sentence], kind: str, **settings: Any) -> float:
    parser = pydfs.load(**settings)
    parsed = parser.parse_all(gold) if kind == "conllu" else iter(parser(raw_text_of(gold)))
    return pydfs.evaluate(gold, parsed).las


def measure_curve(
    gold: list[pydfs.Sentence], kind: str, rates: dict[Any, float], refine_modes: Sequence[str]
) -> Curve:
    points: dict[str, dict[str, Any]] = {f"--refine {m}": {"refine": m} for m in refine_modes}
    points |= {loss_flags(loss): {"max_loss": loss} for loss in LOSSES}
    return {
        flags: (rates[named(flags), kind], measure_las(gold, kind, **settings))
        for flags, settings in points.items()
        if (named(flags), kind) in rates
    }


def report(timings: Timings, sizes: dict[str, int], curves: dict[str, Curve]) -> None:
    scores = {(named(f), k): f"{las:.2f}" for k in KINDS for f, (_, las) in curves[k].items()}
    print(f"{sizes['corpus']:,} words:\n")
    rows = (
        (
            *(KINDS[kind], name, f"{statistics.median(rates):,.0f}"),
            *(ratio(rates, timings.rates[(*BASELINE, text)]), scores.get((name, kind), "")),
        )
        for (name, kind, text), rates in list(timings.rates.items())
        if text == "corpus"
    )
    print_table(("Input", "Parser", "Words a second", "Against greedy parse calls", "LAS"), rows)
    short, long = (timings.parse_rates[label(), "conllu", str(length)] for length in LENGTHS)
    print("| Comparison | Figure |\n| --- | ---: |")
    default, fastest = label(), label(max(LOSSES))
    for ours, theirs in (
        (default, default + NONE),
        (default, default + EARLIER),
        (fastest, fastest + EARLIER),
        (default + AVX2, default + EARLIER + AVX2),
    ):
        one, other = (timings.rates.get((name, "txt", "corpus")) for name in (ours, theirs))
        if one and other:
            print(f"| Raw text, against {theirs} | {ratio(one, other)} |")
    for kind, name in KINDS.items():
        two, one = (timings.rates[label(threads=threads), kind, "corpus"] for threads in (2, 1))
        print(f"| {name}, two threads over one | {ratio(two, one)} |")
    print(f"| Time a word, sentences of {LENGTHS[1]} over {LENGTHS[0]} | {ratio(short, long)} |")
    print(f"| One sentence, less `import numpy` | {statistics.median(timings.delays):.3f} s |")


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument(
        "treebank", type=Path, metavar="TREEBANK", help="Folder of the English treebank."
    )
    cli.add_argument("output", type=Path, metavar="OUTPUT", help="Folder for the files written.")
    cli.add_argument(
        "texts", nargs="+", metavar="TEXT", help="Files with a paragraph on each line."
    )
    cli.add_argument(
        "--udpipe", type=Path, help="UDPipe parser model (default: train one briefly)."
    )
    cli.add_argument(
        "--earlier", type=Path, help="Folder with another build of pydfs to compare with."
    )
    cli.add_argument(
        "--words", type=int, default=2_000_000, help="Approximate number of words to time."
    )
    cli.add_argument("--brief", action="store_true", help="Skip UDPipe's beam search.")
    cli.add_argument("--refine", action="store_true", help="Time `--refine` too, and score it.")
    cli.add_argument(
        "--turns", type=int, default=5, help="Number of repetitions (default: %(default)s)."
    )
    options = cli.parse_args()
    folder = options.output.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    train = options.treebank / "train.conllu.gz"
    test = list(pydfs.read_conllu(options.treebank / "test.conllu.gz"))
    sizes = write_inputs(folder, options.texts, options.words)

    refine_modes = REFINE_MODES if options.refine else ()

    # The peers' process starts pinned, so that their libraries choose one thread.
    os.sched_setaffinity(0, ONE_CORE)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(peers.prepare, folder, train, options.udpipe).result()
        timings = Timings(folder, sizes, pool, options.earlier and options.earlier.resolve())
        for _ in range(options.turns):
            timings.repeat(not options.brief, refine_modes)
    os.sched_setaffinity(0, CORES)
    medians = {key[:2]: statistics.median(r) for key, r in timings.rates.items() if "corpus" in key}
    curves = {kind: measure_curve(test, kind, medians, refine_modes) for kind in KINDS}
    report(timings, sizes, curves)
    theirs = {(kind, name): rate for (name, kind), rate in medians.items() if "pydfs" not in name}
    plot(curves, theirs, folder / "speed.png")


if __name__ == "__main__":
    main()
