"""Time the whole `pydfs parse` command against the calls of UDPipe 1 and spaCy.

TREEBANK holds train and test as .conllu.gz. Inputs, briefly trained peers and the plot go to
OUTPUT. It needs Linux, to pin processes to a core.
"""

import argparse
import collections
import json
import multiprocessing
import os
import statistics
import subprocess
import sys
import time
from concurrent.futures import Executor, ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import peers
from speed_inputs import LENGTHS, write_inputs
from speed_plot import Curve, plot
from tables import print_table

import pydfs
from pydfs._eval.conditions import raw_text_of

LOSSES = (0.2, 1.0, 2.0)
DEFAULT_LOSS = 0.2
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

    def repeat(self, with_slow_peers: bool) -> None:
        for kind in KINDS:
            self._theirs("UDPipe, greedy", kind)
            for loss in LOSSES:
                self._ours("corpus", kind, loss)
            self._ours("corpus", kind, threads=2)
            if with_slow_peers:
                self._theirs("UDPipe, beam", kind)
            self._ours("corpus", kind, note=AVX2)
        self._ours("corpus", "txt", max(LOSSES), note=AVX2)
        for note in (NONE, *[EARLIER, EARLIER + AVX2] * bool(self._earlier)):
            self._ours("corpus", "txt", note=note)
        if with_slow_peers:
            self._theirs("spaCy", "txt")
        for length in LENGTHS:
            self._ours(str(length), "conllu")
        for _ in range(START_UP_RUNS):
            ours = self._seconds("-m", "pydfs", "parse", "one.txt", "-o", "out")
            self.delays.append(ours - self._seconds("-c", "import numpy"))


def label(loss: float = DEFAULT_LOSS, threads: int = 1) -> str:
    flags = f", `--max-loss {loss:g}`" * (loss != DEFAULT_LOSS)
    return "pydfs" + flags + f", {threads} threads" * (threads > 1)


def ratio(figures: list[float], baseline: list[float]) -> str:
    ratios = np.divide(figures, baseline)
    return f"{np.median(ratios):.2f} × ({ratios.min():.2f} to {ratios.max():.2f})"


def measure_las(gold: list[pydfs.Sentence], loss: float, kind: str) -> float:
    parser = pydfs.load(max_loss=loss)
    parsed = parser.parse_all(gold) if kind == "conllu" else iter(parser(raw_text_of(gold)))
    return pydfs.evaluate(gold, parsed).las


def report(timings: Timings, sizes: dict[str, int], curves: dict[str, Curve]) -> None:
    scores = {(label(loss), k): f"{las:.2f}" for k in KINDS for loss, (_, las) in curves[k].items()}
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
    for ours, theirs in (("", NONE), ("", EARLIER), (AVX2, EARLIER + AVX2)):
        one, other = (
            timings.rates.get((label() + note, "txt", "corpus")) for note in (ours, theirs)
        )
        if one and other:
            print(f"| Raw text, against pydfs{theirs} | {ratio(one, other)} |")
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
    cli.add_argument("--brief", action="store_true", help="Skip UDPipe's beam search and spaCy.")
    cli.add_argument(
        "--turns", type=int, default=5, help="Number of repetitions (default: %(default)s)."
    )
    options = cli.parse_args()
    folder = options.output.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    train = options.treebank / "train.conllu.gz"
    test = list(pydfs.read_conllu(options.treebank / "test.conllu.gz"))
    sizes = write_inputs(folder, options.texts, options.words)

    # The peers' process starts pinned, so that their libraries choose one thread.
    os.sched_setaffinity(0, ONE_CORE)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(peers.prepare, folder, train, options.udpipe).result()
        timings = Timings(folder, sizes, pool, options.earlier and options.earlier.resolve())
        for _ in range(options.turns):
            timings.repeat(not options.brief)
    medians = {key[:2]: statistics.median(r) for key, r in timings.rates.items() if "corpus" in key}
    curves = {
        kind: {loss: (medians[label(loss), kind], measure_las(test, loss, kind)) for loss in LOSSES}
        for kind in KINDS
    }
    report(timings, sizes, curves)
    theirs = {(kind, name): rate for (name, kind), rate in medians.items() if "pydfs" not in name}
    plot(curves, theirs, folder / "speed.png")


if __name__ == "__main__":
    main()
